// The framebuffers' values of `getParameter`.

import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { throwInvalidOperation } from '../core/error.ts'
import { GL_LIMITS } from '../core/limits.ts'
import type { ParameterTable } from '../method.ts'
import type { InternalFormat } from '../texture/formats.ts'
import { MULTIPLE_DRAW_BUFFERS } from './bindings.ts'
import { checkComplete, isColorPoint, isComplete } from './completeness.ts'
import { type Attachment, type GlFramebuffer, getAttachedImage, getFormat, getSamples } from './framebuffer.ts'
import { getImplementationFormat } from './read-pixels.ts'

const getHandle = ({ drawingBuffer }: Context, framebuffer: GlFramebuffer): object | null =>
  framebuffer === drawingBuffer ? null : framebuffer.handle

const getBufferName = ({ drawingBuffer }: Context, framebuffer: GlFramebuffer, point: GLenum = GL.NONE): GLenum =>
  framebuffer === drawingBuffer && point !== GL.NONE ? GL.BACK : point

/** An image without pixels has no bits. */
function findFormat(attachment?: Attachment): InternalFormat | undefined {
  const image = attachment && getAttachedImage(attachment)
  return image?.width && image.height ? image.format : undefined
}

/** Of the color attachment with the lowest index. */
const defineColorBits = (channel: number) => ({
  get({ framebuffers: { draw } }: Context): number {
    const point = Math.min(...[...draw.attachments.keys()].filter(isColorPoint))
    return findFormat(draw.attachments.get(point))?.colorBits[channel] ?? 0
  },
})

function getDrawSamples(context: Context): number {
  const { draw } = context.framebuffers
  return isComplete(context, draw) ? getSamples(checkComplete(context, draw)) : 0
}

function getReadFormat(context: Context): { format: GLenum; type: GLenum } {
  const { read } = context.framebuffers
  const attachment = isComplete(context, read) && read.attachments.get(read.readBuffer)
  if (!attachment) throwInvalidOperation('the read framebuffer is incomplete, or its read buffer has no image')
  return getImplementationFormat(context, getFormat(attachment))
}

const DRAW_BUFFER_PARAMETERS = Array.from({ length: GL_LIMITS.drawBuffers }, (_, index) => {
  const get = (context: Context): GLenum => {
    const { draw } = context.framebuffers
    return getBufferName(context, draw, draw.drawBuffers[index])
  }
  return [GL.DRAW_BUFFER0 + index, { ...MULTIPLE_DRAW_BUFFERS, get }]
})

export const FRAMEBUFFER_PARAMETERS: ParameterTable = {
  [GL.FRAMEBUFFER_BINDING]: { get: (context) => getHandle(context, context.framebuffers.draw) },
  [GL.READ_FRAMEBUFFER_BINDING]: {
    requires: ['webgl2'],
    get: (context) => getHandle(context, context.framebuffers.read),
  },
  [GL.RENDERBUFFER_BINDING]: { get: ({ framebuffers }) => framebuffers.renderbuffer?.handle ?? null },
  [GL.COLOR_CLEAR_VALUE]: { get: ({ framebuffers }) => Float32Array.from(framebuffers.clearColor) },
  [GL.DEPTH_CLEAR_VALUE]: { get: ({ framebuffers }) => framebuffers.clearDepth },
  [GL.STENCIL_CLEAR_VALUE]: { get: ({ framebuffers }) => framebuffers.clearStencil },
  [GL.RED_BITS]: defineColorBits(0),
  [GL.GREEN_BITS]: defineColorBits(1),
  [GL.BLUE_BITS]: defineColorBits(2),
  [GL.ALPHA_BITS]: defineColorBits(3),
  [GL.DEPTH_BITS]: {
    get: ({ framebuffers }) => findFormat(framebuffers.draw.getDepthOrStencil('depth'))?.depthBits ?? 0,
  },
  [GL.STENCIL_BITS]: {
    get: ({ framebuffers }) => findFormat(framebuffers.draw.getDepthOrStencil('stencil'))?.stencilBits ?? 0,
  },
  [GL.SAMPLES]: { get: getDrawSamples },
  [GL.SAMPLE_BUFFERS]: { get: (context) => Math.sign(getDrawSamples(context)) },
  [GL.IMPLEMENTATION_COLOR_READ_FORMAT]: { get: (context) => getReadFormat(context).format },
  [GL.IMPLEMENTATION_COLOR_READ_TYPE]: { get: (context) => getReadFormat(context).type },
  [GL.READ_BUFFER]: {
    requires: ['webgl2'],
    get: (context) => getBufferName(context, context.framebuffers.read, context.framebuffers.read.readBuffer),
  },
  ...Object.fromEntries(DRAW_BUFFER_PARAMETERS),
}
