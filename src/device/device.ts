import type { Sampler } from '../base/sampler.ts'
import { BaseDevice } from './base-device.ts'
import type { DeviceBuffer, PrimitiveList } from './buffer/buffer.ts'
import { finishBufferWrites, prepareBufferWrite } from './buffer/buffer-access.ts'
import { getCachedPrimitives, type PrimitiveRange } from './buffer/primitive-list.ts'
import type { BufferRange, OcclusionQuery } from './draw/draw-state.ts'
import { QUERY_BYTES } from './draw/record-draw.ts'
import { toBytes } from './memory/heap.ts'
import { type BlitOptions, checkBlit } from './pass/blit.ts'
import { runTaskSync } from './task.ts'
import type { MipmapOptions } from './texture/mipmaps.ts'
import type { DeviceTexture } from './texture/texture.ts'
import { DEFAULT_SAMPLER } from './texture/unit.ts'

/** The software GPU with all the resources and commands of OpenGL ES 3.0, and synchronous forms of its tasks. */
export class Device extends BaseDevice {
  writeBuffer(buffer: DeviceBuffer, byteOffset: number, data: ArrayBufferView): void {
    prepareBufferWrite(this.context, buffer, byteOffset, data.byteLength)
    this.context.heap.bytes.set(toBytes(data), buffer.address + byteOffset)
  }

  readBuffer(buffer: DeviceBuffer, byteOffset: number, into: ArrayBufferView): void {
    buffer.checkRange(byteOffset, into.byteLength)
    finishBufferWrites(this.context, buffer)
    const start = buffer.address + byteOffset
    toBytes(into).set(this.context.heap.bytes.subarray(start, start + into.byteLength))
  }

  copyBuffer(
    { buffer: source, byteOffset: from = 0 }: BufferRange,
    { buffer, byteOffset = 0 }: BufferRange,
    byteLength: number,
  ): void {
    source.checkRange(from, byteLength)
    finishBufferWrites(this.context, source)
    prepareBufferWrite(this.context, buffer, byteOffset, byteLength)
    this.context.heap.bytes.copyWithin(
      buffer.address + byteOffset,
      source.address + from,
      source.address + from + byteLength,
    )
  }

  /** Assembles a range through a cache. The list must be drawn before the next call or write to the index buffer. */
  getPrimitiveList(range: PrimitiveRange): PrimitiveList {
    return getCachedPrimitives(this.context, range)
  }

  /** Converts the data to the texture's format, with that format's rounding. */
  writeTexture(...parameters: Parameters<Device['tasks']['writeTexture']>): void {
    runTaskSync(this.tasks.writeTexture(...parameters))
  }

  readTexture(...parameters: Parameters<Device['tasks']['readTexture']>): void {
    runTaskSync(this.tasks.readTexture(...parameters))
  }

  generateMipmaps(texture: DeviceTexture, options?: MipmapOptions): void {
    runTaskSync(this.tasks.generateMipmaps(texture, options))
  }

  /** Also validates `options`, which in a scene are always valid. */
  override blit(options: BlitOptions): void {
    checkBlit(options)
    super.blit(options)
  }

  /** Equal states give the same object. */
  getSampler(state: Partial<Sampler> = {}): Sampler {
    const sampler = { ...DEFAULT_SAMPLER, ...state }
    return this.context.samplers.intern(JSON.stringify(sampler), sampler)
  }

  /** A query that starts at zero. Destroy its `buffer` to free it. */
  createOcclusionQuery(): OcclusionQuery {
    return { buffer: this.createBuffer(QUERY_BYTES) }
  }

  /** The count of samples that have passed in all the draws with this query. */
  readOcclusionQuery({ buffer }: OcclusionQuery): number {
    const sampleCount = new BigUint64Array(1)
    this.readBuffer(buffer, 0, sampleCount)
    return Number(sampleCount[0])
  }

  flush(): void {
    runTaskSync(this.tasks.flush())
  }
}
