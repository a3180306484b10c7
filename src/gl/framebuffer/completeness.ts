import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { formatEnum, GlError } from '../core/error.ts'
import type { InternalFormat } from '../texture/formats.ts'
import { findBaseFaces, findMipChain } from '../texture/mip-chain.ts'
import type { GlTexture } from '../texture/state.ts'
import {
  type AttachedImage,
  type Attachment,
  type GlFramebuffer,
  getAttachedImage,
  getFormat,
  getSamples,
  isSameImage,
} from './framebuffer.ts'
import { GlRenderbuffer } from './renderbuffer.ts'

export const isColorPoint = (point: GLenum): boolean => point >= GL.COLOR_ATTACHMENT0 && point < GL.DEPTH_ATTACHMENT

/** In WebGL 1, a depth or stencil point takes only a format with exactly its aspects. */
function matchesPoint(
  { version }: Context,
  { isColor, depthBits, stencilBits }: InternalFormat,
  point: GLenum,
): boolean {
  if (isColorPoint(point)) return isColor
  const [hasDepth, hasStencil] = [depthBits > 0, stencilBits > 0]
  if (version === 2) return point === GL.DEPTH_ATTACHMENT ? hasDepth : hasStencil
  return hasDepth === (point !== GL.STENCIL_ATTACHMENT) && hasStencil === (point !== GL.DEPTH_ATTACHMENT)
}

/** Section 4.4.4.1 of OpenGL ES 3.0. */
function isLevelAttachable(texture: GlTexture, level: number): boolean {
  if (texture.immutableLevelCount > 0) return true
  const levelOffset = level - texture.baseLevel
  if (levelOffset === 0) return level <= texture.maxLevel && findBaseFaces(texture) !== undefined
  return findMipChain(texture)?.[levelOffset] !== undefined
}

function isAttachmentComplete(context: Context, attachment: Attachment, point: GLenum): boolean {
  const { object, level, layer } = attachment
  const image = getAttachedImage(attachment)
  if (!image?.width || !image.height || !matchesPoint(context, image.format, point)) return false
  if (object instanceof GlRenderbuffer) return true
  const layerCount = object.faceCount * (object.getImage(level)?.depth ?? 0)
  return layer < layerCount && image.format.isRenderable(context) && isLevelAttachable(object, level)
}

/** WebGL 1 allows only one of the depth, stencil and depth-stencil attachments. */
const hasConflictingPoints = ({ version, drawingBuffer }: Context, framebuffer: GlFramebuffer): boolean =>
  version === 1 &&
  framebuffer !== drawingBuffer &&
  [...framebuffer.attachments.keys()].filter((point) => !isColorPoint(point)).length > 1

/** Chromium reports this one cause of incompleteness before it checks a call's other arguments. */
export function checkAttachmentPoints(context: Context, framebuffer: GlFramebuffer): void {
  if (hasConflictingPoints(context, framebuffer)) checkComplete(context, framebuffer)
}

const countColorBits = (attachment: Attachment): number =>
  getFormat(attachment).colorBits.reduce((sum, bitCount) => sum + bitCount)

export function getFramebufferStatus(context: Context, framebuffer: GlFramebuffer): GLenum {
  if (framebuffer === context.drawingBuffer) return GL.FRAMEBUFFER_COMPLETE
  const colors: Attachment[] = []
  const others: Attachment[] = []
  for (const [point, attachment] of framebuffer.attachments) (isColorPoint(point) ? colors : others).push(attachment)
  if (hasConflictingPoints(context, framebuffer)) return GL.FRAMEBUFFER_UNSUPPORTED
  // OpenGL ES 2.0 needs equal pixel sizes in the color attachments.
  const hasCompleteColors =
    context.version === 1 &&
    colors.length > 1 &&
    colors.every((color) => isAttachmentComplete(context, color, GL.COLOR_ATTACHMENT0))
  if (hasCompleteColors && new Set(colors.map(countColorBits)).size > 1) return GL.FRAMEBUFFER_UNSUPPORTED
  for (const [point, attachment] of framebuffer.attachments)
    if (!isAttachmentComplete(context, attachment, point)) return GL.FRAMEBUFFER_INCOMPLETE_ATTACHMENT

  const attachments = [...colors, ...others]
  if (attachments.length === 0) return GL.FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT
  if (attachments.some((attachment) => getSamples(attachment) !== getSamples(attachments[0])))
    return GL.FRAMEBUFFER_INCOMPLETE_MULTISAMPLE
  const hasDuplicate = colors.some((color, index) => colors.findIndex((other) => isSameImage(color, other)) < index)
  if (hasDuplicate || (others.length > 1 && !isSameImage(others[0], others[1]))) return GL.FRAMEBUFFER_UNSUPPORTED
  const images = attachments.map(getAttachedImage) as AttachedImage[]
  const hasOneSize = images.every(({ width, height }) => width === images[0].width && height === images[0].height)
  return hasOneSize ? GL.FRAMEBUFFER_COMPLETE : GL.FRAMEBUFFER_INCOMPLETE_DIMENSIONS
}

export const isComplete = (context: Context, framebuffer: GlFramebuffer): boolean =>
  getFramebufferStatus(context, framebuffer) === GL.FRAMEBUFFER_COMPLETE

/** Raises INVALID_FRAMEBUFFER_OPERATION unless it is complete. Returns an attachment, whose size and samples all share. */
export function checkComplete(context: Context, framebuffer: GlFramebuffer): Attachment {
  const status = getFramebufferStatus(context, framebuffer)
  if (status !== GL.FRAMEBUFFER_COMPLETE)
    throw new GlError(
      GL.INVALID_FRAMEBUFFER_OPERATION,
      `the framebuffer is incomplete, with status ${formatEnum(status)}`,
    )
  const [attachment] = framebuffer.attachments.values()
  return attachment
}
