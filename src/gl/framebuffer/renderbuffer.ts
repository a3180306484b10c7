import { TexelithError } from '../../base/error.ts'
import { describeOutOfMemory } from '../../device/memory/heap.ts'
import type { Framebuffer } from '../../device/pass/framebuffer.ts'
import type { DeviceFormat } from '../../device/texture/format.ts'
import { invalidateTexture } from '../../device/texture/invalidate.ts'
import type { DeviceTexture, TextureSlice } from '../../device/texture/texture.ts'
import * as GL from '../constants/index.ts'
import { GlObject } from '../core/object.ts'
import { INTERNAL_FORMATS, type InternalFormat } from '../texture/formats.ts'
import type { ImageAttachment } from '../texture/state.ts'

export type Aspect = keyof ImageAttachment

const NO_SLICES: ImageAttachment = { color: null, depth: null, stencil: null }

/** Its memory is allocated when a pass first stores it. Color and stencil start as 0, and depth as 1. */
export class GlRenderbuffer extends GlObject {
  static readonly interfaceName = 'WebGLRenderbuffer'
  /** The enum that defined the storage, which may be the unsized DEPTH_STENCIL. */
  internalformat: GLenum = GL.RGBA4
  format: InternalFormat = INTERNAL_FORMATS[GL.RGBA4]
  /** Whether storage has been defined, even with no pixels. */
  isDefined = false
  width = 0
  height = 0
  /** 0 or 4. */
  samples = 0
  slices = NO_SLICES
  /** Whether depth has yet to be cleared to 1. */
  private needsDepthClear = false

  /** After OUT_OF_MEMORY it has no pixels. */
  defineStorage(format: InternalFormat, width: number, height: number, samples: number): void {
    this.resources.destroyAll()
    this.internalformat = format.sizedFormat
    this.format = format
    this.isDefined = true
    this.width = this.height = this.samples = 0
    this.slices = NO_SLICES
    if (width > 0 && height > 0) {
      const createSlice = (format: DeviceFormat): TextureSlice => ({
        texture: this.createTexture(format, width, height, samples ? 4 : 1),
      })
      this.slices = {
        color: format.isColor ? createSlice(format.deviceFormat) : null,
        depth: format.depthBits ? createSlice(format.deviceFormat) : null,
        stencil: format.stencilBits ? createSlice('stencil8') : null,
      }
    }
    this.width = width
    this.height = height
    this.samples = samples
    this.needsDepthClear = this.slices.depth !== null
  }

  /** Must precede each use of its depth. On the `framebuffer` of that use, the clear is the pass's load operation. */
  initializeDepth(framebuffer?: Framebuffer): void {
    if (!this.needsDepthClear) return
    const { device } = this.owner
    device.clear(framebuffer ?? device.createFramebuffer({ depth: this.slices.depth }), { depth: 1 })
    this.needsDepthClear = false
  }

  /** Returns one aspect to its initial value, so that recorded passes need not store it. */
  invalidate(aspect: Aspect): void {
    const slice = this.slices[aspect]
    if (!slice) return
    invalidateTexture(this.owner.device.context, slice.texture)
    this.needsDepthClear ||= aspect === 'depth'
  }

  private createTexture(format: DeviceFormat, width: number, height: number, sampleCount: 1 | 4): DeviceTexture {
    const { device } = this.owner
    const texture = device.createTexture({ kind: '2d', format, width, height, depth: 1, sampleCount })
    const { byteLength } = texture.getLevel(0)
    const { maxBytes } = device.context.heap
    if (byteLength > maxBytes) throw new TexelithError('out-of-memory', describeOutOfMemory(byteLength, maxBytes))
    return this.resources.add(texture)
  }
}
