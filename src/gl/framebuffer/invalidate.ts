// Invalidation returns a renderbuffer or the drawing buffer to its initial value, which saves storing it. A texture, or
// an image that is invalidated only in part, keeps its contents.

import { containsRect, type Rect } from '../../base/values.ts'
import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { checkRange, throwInvalidEnum } from '../core/error.ts'
import { DEFAULT_BUFFER_POINTS } from './attachment-parameters.ts'
import { checkColorIndex, getBoundFramebuffer, isDepthOrStencilPoint } from './bindings.ts'
import { isColorPoint, isComplete } from './completeness.ts'
import { GlRenderbuffer } from './renderbuffer.ts'

function toAttachmentPoints(name: GLenum, isDrawingBuffer: boolean): GLenum[] {
  if (isDrawingBuffer) {
    const point = name === GL.COLOR ? GL.COLOR_ATTACHMENT0 : DEFAULT_BUFFER_POINTS[name]
    return [point ?? throwInvalidEnum('an element of attachments', name)]
  }
  if (!isColorPoint(name) && !isDepthOrStencilPoint(name)) throwInvalidEnum('an element of attachments', name)
  checkColorIndex(name)
  return name === GL.DEPTH_STENCIL_ATTACHMENT ? [GL.DEPTH_ATTACHMENT, GL.STENCIL_ATTACHMENT] : [name]
}

export function invalidateFramebuffer(context: Context, target: GLenum, names: GLenum[], rect?: Rect): void {
  const framebuffer = getBoundFramebuffer(context, target)
  const isDrawingBuffer = framebuffer === context.drawingBuffer
  const listPoints = (): GLenum[] => names.flatMap((name) => toAttachmentPoints(name, isDrawingBuffer))
  // As in Chromium, the default framebuffer's names are checked before the size, and the others after it.
  const defaultPoints = isDrawingBuffer ? listPoints() : null
  checkRange('width', rect?.width ?? 0, 0)
  checkRange('height', rect?.height ?? 0, 0)
  const points = new Set(defaultPoints ?? listPoints())
  if (!isComplete(context, framebuffer)) return
  // The drawing buffer's color stays, since it may have yet to be presented.
  if (isDrawingBuffer) points.delete(GL.COLOR_ATTACHMENT0)
  for (const point of points) {
    const object = framebuffer.attachments.get(point)?.object
    if (!(object instanceof GlRenderbuffer)) continue
    if (rect && !containsRect(rect, { x: 0, y: 0, width: object.width, height: object.height })) continue
    const aspect = isColorPoint(point) ? 'color' : point === GL.DEPTH_ATTACHMENT ? 'depth' : 'stencil'
    object.invalidate(aspect)
    if (isDrawingBuffer && aspect !== 'color') context.drawingBuffer.journal.add({ kind: 'invalidate', aspect })
  }
}
