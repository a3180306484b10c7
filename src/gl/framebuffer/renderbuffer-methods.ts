// The storage of renderbuffers and of the drawing buffer, and its queries.

import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import type { Gated } from '../core/context-base.ts'
import { checkRange, formatEnum, throwInvalidEnum, throwInvalidOperation } from '../core/error.ts'
import { GL_LIMITS } from '../core/limits.ts'
import { INTERNAL_FORMATS, type InternalFormat } from '../texture/formats.ts'
import type { GlRenderbuffer } from './renderbuffer.ts'

function checkTarget(target: GLenum): void {
  if (target !== GL.RENDERBUFFER) throwInvalidEnum('target', target)
}

export function bindRenderbuffer(context: Context, target: GLenum, renderbuffer: GlRenderbuffer | null): void {
  context.checkObject(renderbuffer)
  checkTarget(target)
  context.framebuffers.renderbuffer = renderbuffer
  if (renderbuffer) renderbuffer.hasBeenBound = true
}

export function unbindRenderbuffer({ framebuffers }: Context, renderbuffer: GlRenderbuffer): void {
  if (framebuffers.renderbuffer === renderbuffer) framebuffers.renderbuffer = null
  framebuffers.detach(renderbuffer)
}

function getBoundRenderbuffer({ framebuffers }: Context, target: GLenum): GlRenderbuffer {
  checkTarget(target)
  return framebuffers.renderbuffer ?? throwInvalidOperation('no renderbuffer is bound')
}

function lookUpFormat(context: Context, internalformat: GLenum): InternalFormat {
  const format: InternalFormat | undefined = INTERNAL_FORMATS[internalformat]
  return format?.isRenderbufferFormat(context) ? format : throwInvalidEnum('internalformat', internalformat)
}

/** Any nonzero count of samples gives 4. */
export function renderbufferStorageMultisample(
  context: Context,
  target: GLenum,
  samples: number,
  internalformat: GLenum,
  width: number,
  height: number,
): void {
  const renderbuffer = getBoundRenderbuffer(context, target)
  checkRange('samples', samples, 0)
  checkRange('width', width, 0)
  checkRange('height', height, 0)
  const isUnsized = internalformat === GL.DEPTH_STENCIL
  const format = isUnsized ? INTERNAL_FORMATS[GL.DEPTH24_STENCIL8] : lookUpFormat(context, internalformat)
  if (samples > 0 && (isUnsized || format.isInteger))
    throwInvalidOperation(`samples is ${samples}, and must be 0 for internalformat ${formatEnum(internalformat)}`)
  checkRange('width', width, 0, GL_LIMITS.renderbufferSize)
  checkRange('height', height, 0, GL_LIMITS.renderbufferSize)
  if (samples > GL_LIMITS.samples)
    throwInvalidOperation(`samples is ${samples}, and must be at most ${GL_LIMITS.samples}`)
  renderbuffer.defineStorage(format, width, height, samples && GL_LIMITS.samples)
  if (context.version === 1) renderbuffer.internalformat = internalformat
}

const defineSize = (getBits: (format: InternalFormat) => number) => ({
  get: ({ isDefined, format }: GlRenderbuffer) => (isDefined ? getBits(format) : 0),
})

const PARAMETERS: Record<GLenum, Gated & { get(renderbuffer: GlRenderbuffer): number }> = {
  [GL.RENDERBUFFER_WIDTH]: { get: ({ width }) => width },
  [GL.RENDERBUFFER_HEIGHT]: { get: ({ height }) => height },
  [GL.RENDERBUFFER_INTERNAL_FORMAT]: { get: ({ internalformat }) => internalformat },
  [GL.RENDERBUFFER_SAMPLES]: { requires: ['webgl2'], get: ({ samples }) => samples },
  [GL.RENDERBUFFER_RED_SIZE]: defineSize(({ colorBits }) => colorBits[0]),
  [GL.RENDERBUFFER_GREEN_SIZE]: defineSize(({ colorBits }) => colorBits[1]),
  [GL.RENDERBUFFER_BLUE_SIZE]: defineSize(({ colorBits }) => colorBits[2]),
  [GL.RENDERBUFFER_ALPHA_SIZE]: defineSize(({ colorBits }) => colorBits[3]),
  [GL.RENDERBUFFER_DEPTH_SIZE]: defineSize(({ depthBits }) => depthBits),
  [GL.RENDERBUFFER_STENCIL_SIZE]: defineSize(({ stencilBits }) => stencilBits),
}

export function getRenderbufferParameter(context: Context, target: GLenum, pname: GLenum): number {
  const renderbuffer = getBoundRenderbuffer(context, target)
  return context.lookUpEnum(PARAMETERS, 'pname', pname).get(renderbuffer)
}

export function getInternalformatParameter(
  context: Context,
  target: GLenum,
  internalformat: GLenum,
  pname: GLenum,
): Int32Array {
  checkTarget(target)
  const isUnsized = internalformat === GL.RGB || internalformat === GL.RGBA
  if (isUnsized || lookUpFormat(context, internalformat).isInteger) return Int32Array.of()
  if (pname !== GL.SAMPLES) throwInvalidEnum('pname', pname)
  return Int32Array.of(GL_LIMITS.samples)
}

export function drawingBufferStorage(context: Context, sizedFormat: GLenum, width: number, height: number): void {
  const { drawingBuffer, attributes, host } = context
  checkRange('width', width, 1, GL_LIMITS.renderbufferSize)
  checkRange('height', height, 1, GL_LIMITS.renderbufferSize)
  if (!attributes.alpha) throwInvalidOperation('the context attribute alpha is false')
  const isListed = sizedFormat === GL.RGBA8 || sizedFormat === GL.SRGB8_ALPHA8 || sizedFormat === GL.RGBA16F
  if (!isListed || !INTERNAL_FORMATS[sizedFormat].isRenderable(context)) throwInvalidEnum('sizedFormat', sizedFormat)
  drawingBuffer.format = INTERNAL_FORMATS[sizedFormat]
  drawingBuffer.resize(width, height)
  host.onDrawingBufferWrite()
}
