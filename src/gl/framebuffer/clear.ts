// `clear` and `clearBuffer*`.

import type { Rect } from '../../base/values.ts'
import type { ClearOptions } from '../../device/pass/clear.ts'
import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { checkRange, formatEnum, throwInvalidEnum, throwInvalidOperation, throwInvalidValue } from '../core/error.ts'
import { GL_LIMITS } from '../core/limits.ts'
import { getComponentClass } from './component-class.ts'
import { getAttachedImage } from './framebuffer.ts'
import { type DrawTarget, prepareDraw, resolveDrawTarget } from './resolve.ts'

export const getScissor = ({ render }: Context): Rect | undefined =>
  render.capabilities.has(GL.SCISSOR_TEST) ? render.scissor : undefined

export function checkBufferMask(mask: GLbitfield): void {
  if (mask & ~(GL.COLOR_BUFFER_BIT | GL.DEPTH_BUFFER_BIT | GL.STENCIL_BUFFER_BIT))
    throwInvalidValue(`mask is ${formatEnum(mask)}, which has bits that name no buffer`)
}

/** Applies the scissor test, the write masks and rasterizer discard. */
function clearTarget(context: Context, target: DrawTarget, { colors, depth, stencil }: ClearOptions): void {
  const { render } = context
  if (render.capabilities.has(GL.RASTERIZER_DISCARD)) return
  prepareDraw(context, target)
  const options = {
    colors,
    depth: render.depthMask ? depth : undefined,
    stencil,
    scissor: getScissor(context),
    colorMasks: render.drawBuffers.map(({ colorMask }) => colorMask),
    stencilMask: render.stencilFront.writeMask & 255,
  }
  const { framebuffer } = target
  context.device.clear(framebuffer, options)
  if (!target.isDrawingBuffer) return
  context.drawingBuffer.frameReader.releaseRetainedPass()
  context.drawingBuffer.journal.addClear({ kind: 'clear', call: context.call, framebuffer, options })
}

export function clear(context: Context, mask: GLbitfield): void {
  checkBufferMask(mask)
  const target = resolveDrawTarget(context)
  const { clearColor, clearDepth, clearStencil } = context.framebuffers
  const formats = mask & GL.COLOR_BUFFER_BIT ? target.colorFormats : []
  if (formats.some((format) => format?.isInteger)) throwInvalidOperation('a draw buffer has an integer format')
  clearTarget(context, target, {
    colors: formats.map(() => clearColor),
    depth: mask & GL.DEPTH_BUFFER_BIT ? clearDepth : undefined,
    stencil: mask & GL.STENCIL_BUFFER_BIT ? clearStencil : undefined,
  })
}

/** The buffer besides COLOR that each of `clearBuffer{fv,iv,uiv}` can clear. */
const SCALAR_BUFFERS: Record<GLenum, GLenum> = { [GL.FLOAT]: GL.DEPTH, [GL.INT]: GL.STENCIL }

/** `valueType` is FLOAT, INT or UNSIGNED_INT. */
export function clearBuffer(
  context: Context,
  valueType: GLenum,
  buffer: GLenum,
  drawBuffer: number,
  values: ArrayLike<number>,
  sourceOffset: number,
): void {
  const isColor = buffer === GL.COLOR
  if (!isColor && buffer !== GL.DEPTH && buffer !== GL.STENCIL) throwInvalidEnum('buffer', buffer)
  checkRange('values.length', values.length, sourceOffset + (isColor ? 4 : 1))
  if (!isColor && buffer !== SCALAR_BUFFERS[valueType]) throwInvalidEnum('buffer', buffer)
  checkRange('drawbuffer', drawBuffer, 0, isColor ? GL_LIMITS.drawBuffers - 1 : 0)
  const { draw } = context.framebuffers
  const attachment = isColor && draw.attachments.get(draw.drawBuffers[drawBuffer])
  const format = attachment && getAttachedImage(attachment)?.format
  // As in Chromium, this precedes the check of completeness, and an undefined image counts as float.
  if (attachment && (format ? getComponentClass(format) : GL.FLOAT) !== valueType)
    throwInvalidOperation(`the values' type ${formatEnum(valueType)} is not that of draw buffer ${drawBuffer}`)
  const target = resolveDrawTarget(context)
  if (!isColor) {
    clearTarget(context, target, { [buffer === GL.DEPTH ? 'depth' : 'stencil']: values[sourceOffset] })
    return
  }
  const color = Array.from({ length: 4 }, (_, channel) => values[sourceOffset + channel])
  clearTarget(context, target, { colors: target.colorFormats.map((_, index) => (index === drawBuffer ? color : null)) })
}

export function clearBufferfi(
  context: Context,
  buffer: GLenum,
  drawBuffer: number,
  depth: number,
  stencil: number,
): void {
  if (buffer !== GL.DEPTH_STENCIL) throwInvalidEnum('buffer', buffer)
  checkRange('drawbuffer', drawBuffer, 0, 0)
  clearTarget(context, resolveDrawTarget(context), { depth, stencil })
}

/** NaN gives 0. */
const saturate = (value: number): number => Math.min(Math.max(value || 0, 0), 1)

/** As in Chromium, a NaN is 0 for a color and 1 for alpha. */
export function setClearColor(context: Context, red: number, green: number, blue: number, alpha: number): void {
  const isClamped = !context.supports({
    requires: ['webgl2', 'EXT_color_buffer_half_float', 'WEBGL_color_buffer_float'],
  })
  const convert = (value: number, fallback = 0): number =>
    Number.isNaN(value) ? fallback : isClamped ? saturate(value) : value
  context.framebuffers.clearColor = [convert(red), convert(green), convert(blue), convert(alpha, 1)]
}

export function setClearDepth({ framebuffers }: Context, depth: number): void {
  framebuffers.clearDepth = saturate(depth)
}

export function setClearStencil({ framebuffers }: Context, stencil: number): void {
  framebuffers.clearStencil = stencil
}
