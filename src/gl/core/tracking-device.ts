import type { DeviceBuffer } from '../../device/buffer/buffer.ts'
import { Device } from '../../device/device.ts'
import type { DrawParameters, DrawState } from '../../device/draw/draw-state.ts'
import type { BlitOptions } from '../../device/pass/blit.ts'
import type { ClearOptions } from '../../device/pass/clear.ts'
import type { Framebuffer } from '../../device/pass/framebuffer.ts'
import type { MipmapOptions } from '../../device/texture/mipmaps.ts'
import type { DeviceTexture } from '../../device/texture/texture.ts'

/** A device that records when each resource was last written, so that a past draw can be checked before its replay. */
export class TrackingDevice extends Device {
  /** Increases with each write. */
  time = 0
  /** The textures that a draw, a clear or a blit has written since their last upload. */
  readonly renderedTextures = new WeakSet<object>()
  private readonly writeTimes = new WeakMap<DeviceBuffer | DeviceTexture, number>()
  private lastTarget: Framebuffer | null = null

  isWrittenAfter(resource: DeviceBuffer | DeviceTexture, time: number): boolean {
    return (this.writeTimes.get(resource) ?? 0) > time
  }

  override writeBuffer(buffer: DeviceBuffer, byteOffset: number, data: ArrayBufferView): void {
    this.trackWrite(buffer)
    super.writeBuffer(buffer, byteOffset, data)
  }

  override copyBuffer(...parameters: Parameters<Device['copyBuffer']>): void {
    this.trackWrite(parameters[1].buffer)
    super.copyBuffer(...parameters)
  }

  override writeTexture(...parameters: Parameters<Device['writeTexture']>): void {
    this.trackWrite(parameters[0].texture)
    this.renderedTextures.delete(parameters[0].texture)
    this.lastTarget = null
    super.writeTexture(...parameters)
  }

  override generateMipmaps(texture: DeviceTexture, options?: MipmapOptions): void {
    for (const written of options?.mipTextures ?? [texture]) this.trackWrite(written)
    super.generateMipmaps(texture, options)
  }

  override blit(options: BlitOptions): void {
    this.trackRender(options.destination.texture)
    super.blit(options)
  }

  override clear(framebuffer: Framebuffer, options: ClearOptions): void {
    this.trackTarget(framebuffer)
    super.clear(framebuffer, options)
  }

  override draw(state: DrawState, parameters: DrawParameters): void {
    this.trackTarget(state.framebuffer)
    if (state.feedbackBuffers) for (const { buffer } of state.feedbackBuffers) this.trackWrite(buffer)
    super.draw(state, parameters)
  }

  private trackWrite(resource: DeviceBuffer | DeviceTexture): void {
    this.writeTimes.set(resource, ++this.time)
  }

  private trackRender(texture: DeviceTexture): void {
    this.trackWrite(texture)
    this.renderedTextures.add(texture)
  }

  /** No draw samples its own attachments, so consecutive writes to one framebuffer count as one. */
  private trackTarget(framebuffer: Framebuffer): void {
    if (framebuffer === this.lastTarget) return
    this.lastTarget = framebuffer
    for (const { texture } of framebuffer.attachments) this.trackRender(texture)
  }
}
