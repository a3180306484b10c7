// `blitFramebuffer`.

import { intersect, type Rect } from '../../base/values.ts'
import type { TextureSlice } from '../../device/texture/texture.ts'
import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { checkRange, formatEnum, throwInvalidEnum, throwInvalidOperation } from '../core/error.ts'
import { checkBufferMask, getScissor } from './clear.ts'
import { checkComplete } from './completeness.ts'
import { getComponentClass } from './component-class.ts'
import {
  type AttachedImage,
  type Attachment,
  type GlFramebuffer,
  getAttachedImage,
  getFormat,
  getSamples,
  getSlices,
  isSameImage,
} from './framebuffer.ts'
import { type Aspect, GlRenderbuffer } from './renderbuffer.ts'
import { prepareDraw, resolveDrawTarget } from './resolve.ts'

const MAX_INT32 = 0x7fffffff

interface Copy {
  readonly aspect: Aspect
  readonly source: Attachment
  readonly destination: Attachment
}

/** A destination that has no source is an error; a source that has no destination is ignored. */
function listCopies(read: GlFramebuffer, draw: GlFramebuffer, mask: GLbitfield): Copy[] {
  const copies: Copy[] = []
  const addCopy = (aspect: Aspect, source?: Attachment, destination?: Attachment): void => {
    if (!destination) return
    if (!source) throwInvalidOperation(`the read framebuffer has no ${aspect} image`)
    copies.push({ aspect, source, destination })
  }
  for (const destination of mask & GL.COLOR_BUFFER_BIT ? draw.listDrawAttachments() : [])
    addCopy('color', read.attachments.get(read.readBuffer), destination)
  if (mask & GL.DEPTH_BUFFER_BIT) addCopy('depth', read.getDepthOrStencil('depth'), draw.getDepthOrStencil('depth'))
  if (mask & GL.STENCIL_BUFFER_BIT)
    addCopy('stencil', read.getDepthOrStencil('stencil'), draw.getDepthOrStencil('stencil'))
  return copies
}

function checkCopy({ features }: Context, { aspect, source, destination }: Copy, hasSameRects: boolean): void {
  const [from, to] = [getFormat(source), getFormat(destination)]
  const isResolve = getSamples(source) > 0
  // Only EXT_color_buffer_float allows conversions between normalized and floating-point color.
  const hasSameType = features.has('EXT_color_buffer_float')
    ? getComponentClass(from) === getComponentClass(to)
    : from.componentType === to.componentType
  const isConvertible = aspect === 'color' && !isResolve && hasSameType
  if (from !== to && !isConvertible)
    throwInvalidOperation(
      `${aspect} cannot be copied from ${formatEnum(from.sizedFormat)} to ${formatEnum(to.sizedFormat)}`,
    )
  if (isResolve && !hasSameRects)
    throwInvalidOperation('a multisampled source needs equal source and destination bounds')
  if (isSameImage(source, destination))
    throwInvalidOperation(`the source and destination ${aspect} images are the same`)
}

/** The destination pixels whose centers map into the source image. The others are not written. */
function getCoveredPixels(sourceRect: Rect, destinationRect: Rect, image: AttachedImage): Rect {
  const getRange = (start: 'x' | 'y', size: 'width' | 'height'): number[] => {
    const edges = [0, image[size]].map((edge) => {
      const position = destinationRect[start] + ((edge - sourceRect[start]) * destinationRect[size]) / sourceRect[size]
      return Math.ceil(position - 0.5)
    })
    return [Math.min(...edges), Math.abs(edges[1] - edges[0])]
  }
  const [[x, width], [y, height]] = [getRange('x', 'width'), getRange('y', 'height')]
  return { x, y, width, height }
}

/** The size of a mirrored rectangle is negative. */
export function blitFramebuffer(
  context: Context,
  sourceRect: Rect,
  destinationRect: Rect,
  mask: GLbitfield,
  filter: GLenum,
): void {
  const { read, draw } = context.framebuffers
  for (const { width, height } of [sourceRect, destinationRect]) {
    checkRange("a rectangle's width", width, -MAX_INT32, MAX_INT32)
    checkRange("a rectangle's height", height, -MAX_INT32, MAX_INT32)
  }
  if (filter !== GL.NEAREST && filter !== GL.LINEAR) throwInvalidEnum('filter', filter)
  checkBufferMask(mask)
  const isLinear = filter === GL.LINEAR
  if (isLinear && mask & ~GL.COLOR_BUFFER_BIT) throwInvalidOperation('filter must be NEAREST for depth and stencil')
  const sourceImage = getAttachedImage(checkComplete(context, read)) as AttachedImage
  const target = resolveDrawTarget(context)
  if (read === draw) throwInvalidOperation('the read and draw framebuffers are the same')
  if (target.samples > 0) throwInvalidOperation('the draw framebuffer is multisampled')
  const readColor = mask & GL.COLOR_BUFFER_BIT ? read.attachments.get(read.readBuffer) : undefined
  if (isLinear && readColor && getFormat(readColor).isInteger)
    throwInvalidOperation('filter must be NEAREST for an integer format')
  const copies = listCopies(read, draw, mask)
  const hasSameRects = (['x', 'y', 'width', 'height'] as const).every((key) => sourceRect[key] === destinationRect[key])
  for (const copy of copies) checkCopy(context, copy, hasSameRects)

  if (copies.length === 0 || sourceRect.width === 0 || sourceRect.height === 0) return
  const covered = getCoveredPixels(sourceRect, destinationRect, sourceImage)
  const scissor = intersect(intersect(target.framebuffer.area, covered), getScissor(context) ?? covered)
  prepareDraw(context, target)
  for (const { aspect, source, destination } of copies) {
    if (aspect === 'depth' && source.object instanceof GlRenderbuffer) source.object.initializeDepth()
    context.device.blit({
      source: getSlices(source)[aspect] as TextureSlice,
      sourceRect,
      destination: getSlices(destination)[aspect] as TextureSlice,
      destinationRect,
      filter: isLinear ? 'linear' : 'nearest',
      scissor,
    })
    if (!target.isDrawingBuffer) continue
    const { journal } = context.drawingBuffer
    const framebuffer = read.handle
    journal.add({ kind: 'blit', call: context.call, aspect, framebuffer, source, sourceRect, destinationRect, scissor })
  }
}
