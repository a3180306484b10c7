// `getFramebufferAttachmentParameter`.

import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import type { Feature, Gated } from '../core/context-base.ts'
import { throwInvalidEnum, throwInvalidOperation } from '../core/error.ts'
import type { InternalFormat } from '../texture/formats.ts'
import { GlTexture } from '../texture/state.ts'
import { checkAttachmentPoint, getBoundFramebuffer } from './bindings.ts'
import { type Attachment, type GlFramebuffer, getAttachedImage } from './framebuffer.ts'

/** The attachment points that have the default framebuffer's buffers, by their names in the API. */
export const DEFAULT_BUFFER_POINTS: Record<GLenum, GLenum | undefined> = {
  [GL.DEPTH]: GL.DEPTH_ATTACHMENT,
  [GL.STENCIL]: GL.STENCIL_ATTACHMENT,
}

interface AttachmentParameter extends Gated {
  /** What it applies to. Default: every attachment. */
  readonly scope?: 'objects' | 'textures'
  get(attachment: Attachment, point: GLenum): unknown
}

const WEBGL2: Feature[] = ['webgl2']

const defineFormatParameter = (
  getValue: (format: InternalFormat) => number,
  requires = WEBGL2,
): AttachmentParameter => ({
  requires,
  get(attachment) {
    const image = getAttachedImage(attachment)
    return image ? getValue(image.format) : 0
  },
})

const isCubeFace = ({ object }: Attachment): boolean => object instanceof GlTexture && object.faceCount > 1

const PARAMETERS: Record<GLenum, AttachmentParameter> = {
  [GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME]: { scope: 'objects', get: ({ object }) => object.handle },
  [GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL]: { scope: 'textures', get: ({ level }) => level },
  [GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE]: {
    scope: 'textures',
    get: (attachment) => (isCubeFace(attachment) ? GL.TEXTURE_CUBE_MAP_POSITIVE_X + attachment.layer : 0),
  },
  [GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER]: {
    requires: WEBGL2,
    scope: 'textures',
    get: (attachment) => (isCubeFace(attachment) ? 0 : attachment.layer),
  },
  [GL.FRAMEBUFFER_ATTACHMENT_RED_SIZE]: defineFormatParameter(({ colorBits }) => colorBits[0]),
  [GL.FRAMEBUFFER_ATTACHMENT_GREEN_SIZE]: defineFormatParameter(({ colorBits }) => colorBits[1]),
  [GL.FRAMEBUFFER_ATTACHMENT_BLUE_SIZE]: defineFormatParameter(({ colorBits }) => colorBits[2]),
  [GL.FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE]: defineFormatParameter(({ colorBits }) => colorBits[3]),
  [GL.FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE]: defineFormatParameter(({ depthBits }) => depthBits),
  [GL.FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE]: defineFormatParameter(({ stencilBits }) => stencilBits),
  [GL.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING]: {
    requires: ['webgl2', 'EXT_sRGB'],
    get: (attachment) => (getAttachedImage(attachment)?.format.isSrgb ? GL.SRGB : GL.LINEAR),
  },
  [GL.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE]: {
    requires: ['webgl2', 'EXT_color_buffer_half_float', 'WEBGL_color_buffer_float'],
    get(attachment, point) {
      if (point === GL.DEPTH_STENCIL_ATTACHMENT)
        throwInvalidOperation('depth and stencil have different component types')
      return getAttachedImage(attachment)?.format.componentType ?? GL.NONE
    },
  },
}

function findAttachment(context: Context, framebuffer: GlFramebuffer, point: GLenum): Attachment | undefined {
  const { attachments } = framebuffer
  const isDrawingBuffer = framebuffer === context.drawingBuffer
  if (isDrawingBuffer && context.version === 2) {
    const defaultPoint = point === GL.BACK ? GL.COLOR_ATTACHMENT0 : DEFAULT_BUFFER_POINTS[point]
    return attachments.get(defaultPoint ?? throwInvalidEnum('attachment', point))
  }
  checkAttachmentPoint(context, point)
  if (isDrawingBuffer) throwInvalidOperation('no framebuffer object is bound')
  if (context.version === 1 || point !== GL.DEPTH_STENCIL_ATTACHMENT) return attachments.get(point)
  const depth = attachments.get(GL.DEPTH_ATTACHMENT)
  if (depth?.object !== attachments.get(GL.STENCIL_ATTACHMENT)?.object)
    throwInvalidOperation('the depth and stencil attachments are different objects')
  return depth
}

export function getFramebufferAttachmentParameter(
  context: Context,
  target: GLenum,
  point: GLenum,
  pname: GLenum,
): unknown {
  const framebuffer = getBoundFramebuffer(context, target)
  const attachment = findAttachment(context, framebuffer, point)
  const isDrawingBuffer = framebuffer === context.drawingBuffer
  const isTexture = attachment?.object instanceof GlTexture
  if (pname === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) {
    if (!attachment) return GL.NONE
    return isDrawingBuffer ? GL.FRAMEBUFFER_DEFAULT : isTexture ? GL.TEXTURE : GL.RENDERBUFFER
  }
  if (!attachment) {
    if (context.version === 1) throwInvalidEnum('pname', pname)
    if (pname === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME && !isDrawingBuffer) return null
    throwInvalidOperation('the attachment point has no image')
  }
  const { scope, get } = context.lookUpEnum(PARAMETERS, 'pname', pname)
  if (scope && (isDrawingBuffer || (scope === 'textures' && !isTexture))) throwInvalidEnum('pname', pname)
  // The drawing buffer's depth and stencil are reported as separate buffers.
  const otherSize = point === GL.DEPTH ? GL.FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE : GL.FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE
  return isDrawingBuffer && pname === otherSize ? 0 : get(attachment, point)
}
