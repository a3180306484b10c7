import { containsRect, intersect, type Rect } from '../../base/values.ts'
import * as core from '../../device/generated/layout.ts'
import type { HostImage } from '../../device/pass/command-list.ts'
import { FrameReader } from '../../device/pass/frame-reader.ts'
import type { Framebuffer } from '../../device/pass/framebuffer.ts'
import { countTiles } from '../../device/pass/readback.ts'
import type { DeviceFormat } from '../../device/texture/format.ts'
import { readPackedTexels } from '../../device/texture/read-packed.ts'
import type { DeviceTexture, TextureSlice } from '../../device/texture/texture.ts'
import * as GL from '../constants/index.ts'
import { GL_LIMITS } from '../core/limits.ts'
import type { ObjectOwner } from '../core/object.ts'
import { FrameJournal } from '../debug/journal.ts'
import { INTERNAL_FORMATS, type InternalFormat } from '../texture/formats.ts'
import { GlFramebuffer } from './framebuffer.ts'
import { GlRenderbuffer } from './renderbuffer.ts'

/** The context attributes, with defaults applied. */
export type ContextAttributes = Readonly<Required<WebGLContextAttributes>>

/** A larger drawing buffer is scaled down to this many samples. */
const MAX_SAMPLE_COUNT = 8192 * 8192
/** Color, depth, stencil and a resolved copy. A drawing buffer is also scaled down to fit the memory. */
const BYTES_PER_SAMPLE = 16

const EMPTY_RECT: Rect = { x: 0, y: 0, width: 0, height: 0 }

function clampSize(requestedSize: readonly number[], samplesPerPixel: number, maxBytes: number): number[] {
  const [width, height] = requestedSize.map((size) => Math.min(Math.max(size, 1), GL_LIMITS.renderbufferSize))
  const maxSampleCount = Math.min(MAX_SAMPLE_COUNT, maxBytes / BYTES_PER_SAMPLE)
  const scale = Math.min(1, Math.sqrt(maxSampleCount / (width * height * samplesPerPixel)))
  return [Math.floor(width * scale), Math.floor(height * scale)]
}

function expandToTiles({ x, y, width, height }: Rect): Rect {
  return {
    x: x & -core.TILE_SIZE,
    y: y & -core.TILE_SIZE,
    width: countTiles(x, width) * core.TILE_SIZE,
    height: countTiles(y, height) * core.TILE_SIZE,
  }
}

/** The default framebuffer. As in every framebuffer, row 0 is the bottom one. */
export class DrawingBuffer extends GlFramebuffer {
  readonly attributes: ContextAttributes
  readonly frameReader: FrameReader
  readonly journal = new FrameJournal()
  format: InternalFormat
  readonly color: GlRenderbuffer
  readonly depthStencil: GlRenderbuffer
  /** With antialiasing, the resolved color. It is current within `resolvedRect`. */
  private resolved: DeviceTexture | null = null
  private resolvedRect = EMPTY_RECT
  /** The color that the implicit clear replaced, until the next write. */
  private presented: DeviceTexture | null = null

  constructor(owner: ObjectOwner, attributes: ContextAttributes, width: number, height: number) {
    super(owner)
    this.attributes = attributes
    this.frameReader = new FrameReader(owner.device.context)
    this.format = INTERNAL_FORMATS[attributes.alpha ? GL.RGBA8 : GL.RGB8]
    this.color = new GlRenderbuffer(owner)
    this.depthStencil = new GlRenderbuffer(owner)
    const attach = (point: GLenum, object: GlRenderbuffer) => this.setAttachment(point, { object, level: 0, layer: 0 })
    attach(GL.COLOR_ATTACHMENT0, this.color)
    if (attributes.depth) attach(GL.DEPTH_ATTACHMENT, this.depthStencil)
    if (attributes.stencil) attach(GL.STENCIL_ATTACHMENT, this.depthStencil)
    this.resize(width, height)
  }

  get width(): number {
    return this.color.width
  }

  get height(): number {
    return this.color.height
  }

  private get bounds(): Rect {
    return { x: 0, y: 0, width: this.width, height: this.height }
  }

  /** Also clears it. The size is clamped to the limits. The caller must set the context's `dirty` bits. */
  resize(requestedWidth: number, requestedHeight: number): void {
    const samples = this.attributes.antialias ? GL_LIMITS.samples : 0
    // A float format stores four times the bytes.
    const weight = (samples || 1) * (this.format.componentType === GL.FLOAT ? 4 : 1)
    const [width, height] = clampSize(
      [requestedWidth, requestedHeight],
      weight,
      this.owner.device.context.heap.maxBytes,
    )
    this.resources.destroyAll()
    this.journal.reset()
    this.drawTarget = this.resolved = this.presented = null
    this.resolvedRect = EMPTY_RECT
    this.color.defineStorage(this.format, width, height, samples)
    this.depthStencil.defineStorage(INTERNAL_FORMATS[GL.DEPTH24_STENCIL8], width, height, samples)
  }

  /** Must precede each write through `framebuffer`. */
  prepareWrite(framebuffer: Framebuffer): void {
    this.resolvedRect = EMPTY_RECT
    if (!this.presented) return
    this.resources.destroy(this.presented)
    this.presented = null
    this.journal.reset()
    // The color is already zero. An explicit clear lets `frameReader` omit this frame's stores.
    this.owner.device.clear(framebuffer, { colors: [[0, 0, 0, 0]] })
    this.frameReader.releaseRetainedPass()
  }

  /** The implicit clear. If it precedes the frame's `readFrame`, depth, stencil and multisamples are never stored. */
  markPresented(): void {
    if (this.attributes.preserveDrawingBuffer || this.presented) return
    this.presented = this.createColorTexture(this.resolveColor(this.bounds).texture)
    this.resources.destroy(this.resolved)
    this.resolved = null
    this.resolvedRect = EMPTY_RECT
    this.color.invalidate('color')
    this.depthStencil.invalidate('depth')
    this.depthStencil.invalidate('stencil')
  }

  /** The last frame drawn, even after `markPresented`: RGBA bytes as they are stored, top row first. */
  readFrame(into: ArrayBufferView): void {
    const format = this.format.isSrgb ? 'rgba8unorm-srgb' : 'rgba8unorm'
    const image = { data: into, flipY: true }
    if (!this.presented) this.readColor(this.bounds, format, image)
    else readPackedTexels(this.owner.device.context, { texture: this.presented }, this.bounds, format, image)
  }

  /** `rect` is within the bounds, and not empty. */
  readColor(rect: Rect, format: DeviceFormat, image: HostImage): void {
    this.journal.markFrameEnd()
    const framebuffer = this.drawTarget?.framebuffer
    const isTileFormat = format.startsWith('rgba8') && this.format.componentType !== GL.FLOAT
    const canReadTiles = framebuffer?.colors[0] && isTileFormat && containsRect(rect, this.bounds)
    if (canReadTiles && this.frameReader.readLastPass(framebuffer, image)) return
    readPackedTexels(this.owner.device.context, this.resolveColor(rect), rect, format, image)
  }

  /** A single-sampled slice that has the current color within `rect`, which is within the bounds and not empty. */
  resolveColor(rect: Rect): TextureSlice {
    const source = this.color.slices.color as TextureSlice
    if (!this.attributes.antialias) return source
    this.resolved ??= this.createColorTexture()
    const destination = { texture: this.resolved }
    if (containsRect(this.resolvedRect, rect)) return destination
    const area = intersect(expandToTiles(rect), this.bounds)
    this.owner.device.blit({ source, sourceRect: area, destination, destinationRect: area })
    this.resolvedRect = area
    return destination
  }

  private createColorTexture(baseLevelSource?: DeviceTexture): DeviceTexture {
    const { width, height } = this
    const shape = { kind: '2d', format: this.format.deviceFormat, width, height, depth: 1 } as const
    return this.resources.add(this.owner.device.createTexture({ ...shape, baseLevelSource }))
  }
}
