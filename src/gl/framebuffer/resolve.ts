// The bound framebuffers, as the commands that write or read them need them.

import type { Rect } from '../../base/values.ts'
import type { Framebuffer, ResolvedAttachment } from '../../device/pass/framebuffer.ts'
import type { TextureSlice } from '../../device/texture/texture.ts'
import type { Context } from '../context.ts'
import { Dirty } from '../core/context-base.ts'
import { throwInvalidOperation } from '../core/error.ts'
import type { GlTexture } from '../texture/state.ts'
import { checkComplete } from './completeness.ts'
import {
  type AttachedImage,
  type Attachment,
  type DrawTarget,
  getAttachedImage,
  getFormat,
  getSamples,
  getSlices,
} from './framebuffer.ts'
import { GlRenderbuffer } from './renderbuffer.ts'

export type { DrawTarget }

interface Slices {
  readonly colors: readonly (TextureSlice | null)[]
  readonly depth: TextureSlice | null
  readonly stencil: TextureSlice | null
}

/** The level and layer are the same too, since changing an attachment drops the cached target. */
const hasTexture = (view: ResolvedAttachment | null, slice: TextureSlice | null): boolean =>
  view?.texture === slice?.texture

function isCurrent(target: DrawTarget, { colors, depth, stencil }: Slices, { width, height }: AttachedImage): boolean {
  const { framebuffer } = target
  return (
    target.width === width &&
    target.height === height &&
    framebuffer.colors.length === colors.length &&
    colors.every((color, index) => hasTexture(framebuffer.colors[index], color)) &&
    hasTexture(framebuffer.depth, depth) &&
    hasTexture(framebuffer.stencil, stencil)
  )
}

function createFramebuffer({ device }: Context, slices: Slices, anyAttachment: Attachment): Framebuffer {
  if (slices.colors.length > 0 || slices.depth || slices.stencil)
    return device.createFramebuffer({ ...slices, yOrigin: 'bottom' })
  // Every draw buffer is NONE. Queries and transform feedback still need the render area and the sample count.
  const framebuffer = device.createFramebuffer({ colors: [getSlices(anyAttachment).color], yOrigin: 'bottom' })
  return { ...framebuffer, colors: [], attachments: [] }
}

/** Raises INVALID_FRAMEBUFFER_OPERATION. Returns the same object for a framebuffer until its images or draw buffers change. */
export function resolveDrawTarget(context: Context): DrawTarget {
  const { draw } = context.framebuffers
  if (draw.drawTarget && !(context.dirty & Dirty.Framebuffer)) return draw.drawTarget
  const anyAttachment = checkComplete(context, draw)
  const image = getAttachedImage(anyAttachment) as AttachedImage
  const colors = draw.listDrawAttachments()
  const depth = draw.getDepthOrStencil('depth')
  const stencil = draw.getDepthOrStencil('stencil')
  const slices = {
    colors: colors.map((color) => (color ? getSlices(color).color : null)),
    depth: depth ? getSlices(depth).depth : null,
    stencil: stencil ? getSlices(stencil).stencil : null,
  }
  const samples = getSamples(anyAttachment)
  if (draw.drawTarget?.samples === samples && isCurrent(draw.drawTarget, slices, image)) return draw.drawTarget
  draw.drawTarget = {
    framebuffer: createFramebuffer(context, slices, anyAttachment),
    width: image.width,
    height: image.height,
    colorFormats: colors.map((color) => (color ? getFormat(color) : null)),
    samples,
    isDrawingBuffer: draw === context.drawingBuffer,
    textureAttachments: [...draw.attachments.values()].filter(({ object }) => !(object instanceof GlRenderbuffer)),
    depthRenderbuffer: depth?.object instanceof GlRenderbuffer ? depth.object : null,
  }
  return draw.drawTarget
}

/** Whether a draw to `target` that samples these levels of `texture` is a feedback loop. */
export function hasFeedbackLoop(
  target: DrawTarget,
  texture: GlTexture,
  firstLevel: number,
  lastLevel: number,
): boolean {
  return target.textureAttachments.some(
    ({ object, level }) => object === texture && level >= firstLevel && level <= lastLevel,
  )
}

/** Must precede each draw, clear or blit to `target`, after its validation. */
export function prepareDraw(context: Context, target: DrawTarget): void {
  target.depthRenderbuffer?.initializeDepth(target.framebuffer)
  if (!target.isDrawingBuffer) return
  context.drawingBuffer.prepareWrite(target.framebuffer)
  context.host.onDrawingBufferWrite()
}

/** The read buffer of a complete framebuffer. */
export interface ReadSource extends AttachedImage {
  readonly attachment: Attachment
  readonly isDrawingBuffer: boolean
  /** A single-sampled slice that has the image's pixels in `rect`, which must be within the image and not empty. */
  getSlice(rect: Rect): TextureSlice
}

/** Raises the errors of a read operation: for an incomplete or multisampled framebuffer, or a missing read buffer. */
export function resolveReadSource(context: Context): ReadSource {
  const { framebuffers, drawingBuffer } = context
  const { read } = framebuffers
  const isDrawingBuffer = read === drawingBuffer
  if (getSamples(checkComplete(context, read)) > 0 && !isDrawingBuffer)
    throwInvalidOperation('the read framebuffer is multisampled')
  const attachment = read.attachments.get(read.readBuffer) ?? throwInvalidOperation('the read buffer has no image')
  const { width, height, format } = getAttachedImage(attachment) as AttachedImage
  const getSlice = (rect: Rect): TextureSlice =>
    isDrawingBuffer ? drawingBuffer.resolveColor(rect) : (getSlices(attachment).color as TextureSlice)
  return { width, height, format, attachment, isDrawingBuffer, getSlice }
}
