// Binding framebuffers, attaching images to them, and selecting their draw and read buffers.

import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import type { Gated } from '../core/context-base.ts'
import { checkRange, formatEnum, throwInvalidEnum, throwInvalidOperation } from '../core/error.ts'
import { GL_LIMITS } from '../core/limits.ts'
import type { GlTexture } from '../texture/state.ts'
import { isColorPoint } from './completeness.ts'
import type { Attachment, GlFramebuffer } from './framebuffer.ts'
import type { GlRenderbuffer } from './renderbuffer.ts'

/** The bindings that each target sets. It reads the first. */
const TARGETS: Record<GLenum, Gated & { readonly bindings: readonly ('draw' | 'read')[] }> = {
  [GL.FRAMEBUFFER]: { bindings: ['draw', 'read'] },
  [GL.DRAW_FRAMEBUFFER]: { requires: ['webgl2'], bindings: ['draw'] },
  [GL.READ_FRAMEBUFFER]: { requires: ['webgl2'], bindings: ['read'] },
}

export const MULTIPLE_DRAW_BUFFERS: Gated = { requires: ['webgl2', 'WEBGL_draw_buffers'] }

export const getBoundFramebuffer = (context: Context, target: GLenum): GlFramebuffer =>
  context.framebuffers[context.lookUpEnum(TARGETS, 'target', target).bindings[0]]

export function bindFramebuffer(context: Context, target: GLenum, framebuffer: GlFramebuffer | null): void {
  context.checkObject(framebuffer)
  for (const binding of context.lookUpEnum(TARGETS, 'target', target).bindings)
    context.framebuffers[binding] = framebuffer ?? context.drawingBuffer
  if (framebuffer) framebuffer.hasBeenBound = true
}

export function unbindFramebuffer({ framebuffers, drawingBuffer }: Context, framebuffer: GlFramebuffer): void {
  if (framebuffers.draw === framebuffer) framebuffers.draw = drawingBuffer
  if (framebuffers.read === framebuffer) framebuffers.read = drawingBuffer
}

export const isDepthOrStencilPoint = (point: GLenum): boolean =>
  point === GL.DEPTH_ATTACHMENT || point === GL.STENCIL_ATTACHMENT || point === GL.DEPTH_STENCIL_ATTACHMENT

/** Raises INVALID_ENUM unless `point` is an attachment point of framebuffer objects. */
export function checkAttachmentPoint(context: Context, point: GLenum): void {
  const colorCount = context.supports(MULTIPLE_DRAW_BUFFERS) ? GL_LIMITS.drawBuffers : 1
  const isColor = point >= GL.COLOR_ATTACHMENT0 && point < GL.COLOR_ATTACHMENT0 + colorCount
  if (!isColor && !isDepthOrStencilPoint(point)) throwInvalidEnum('attachment', point)
}

/** Raises INVALID_OPERATION for a color attachment past the limit. */
export function checkColorIndex(point: GLenum): void {
  if (isColorPoint(point) && point >= GL.COLOR_ATTACHMENT0 + GL_LIMITS.drawBuffers)
    throwInvalidOperation(`COLOR_ATTACHMENT${point - GL.COLOR_ATTACHMENT0} exceeds MAX_COLOR_ATTACHMENTS`)
}

function checkFramebufferObject(context: Context, framebuffer: GlFramebuffer): void {
  if (framebuffer === context.drawingBuffer) throwInvalidOperation('no framebuffer object is bound')
}

function attach({ version }: Context, framebuffer: GlFramebuffer, point: GLenum, attachment: Attachment | null): void {
  const isAlias = version === 2 && point === GL.DEPTH_STENCIL_ATTACHMENT
  for (const each of isAlias ? [GL.DEPTH_ATTACHMENT, GL.STENCIL_ATTACHMENT] : [point])
    framebuffer.setAttachment(each, attachment)
}

export function framebufferRenderbuffer(
  context: Context,
  target: GLenum,
  point: GLenum,
  renderbufferTarget: GLenum,
  renderbuffer: GlRenderbuffer | null,
): void {
  const framebuffer = getBoundFramebuffer(context, target)
  checkAttachmentPoint(context, point)
  if (renderbufferTarget !== GL.RENDERBUFFER) throwInvalidEnum('renderbuffertarget', renderbufferTarget)
  context.checkObject(renderbuffer)
  if (renderbuffer && !renderbuffer.hasBeenBound) throwInvalidOperation('the renderbuffer has never been bound')
  checkFramebufferObject(context, framebuffer)
  attach(context, framebuffer, point, renderbuffer && { object: renderbuffer, level: 0, layer: 0 })
}

const getMaxLevel = (maxSize: number): number => 31 - Math.clz32(maxSize)

export function framebufferTexture2D(
  context: Context,
  target: GLenum,
  point: GLenum,
  textureTarget: GLenum,
  texture: GlTexture | null,
  level: number,
): void {
  const framebuffer = getBoundFramebuffer(context, target)
  checkAttachmentPoint(context, point)
  context.checkObject(texture)
  checkFramebufferObject(context, framebuffer)
  const hasLevels = context.supports({ requires: ['webgl2', 'OES_fbo_render_mipmap'] })
  if (texture && !hasLevels) checkRange('level', level, 0, 0)
  const face = textureTarget - GL.TEXTURE_CUBE_MAP_POSITIVE_X
  const isFace = face >= 0 && face < 6
  if (texture) {
    if (!texture.hasBeenBound) throwInvalidOperation('the texture has never been bound')
    checkRange('level', level, 0)
    if (!isFace && textureTarget !== GL.TEXTURE_2D) throwInvalidEnum('textarget', textureTarget)
    checkRange('level', level, 0, getMaxLevel(isFace ? GL_LIMITS.cubeMapTextureSize : GL_LIMITS.textureSize))
    if (texture.target !== (isFace ? GL.TEXTURE_CUBE_MAP : GL.TEXTURE_2D))
      throwInvalidOperation(
        `textarget is ${formatEnum(textureTarget)}, and the texture's is ${formatEnum(texture.target)}`,
      )
  }
  attach(context, framebuffer, point, texture && { object: texture, level, layer: isFace ? face : 0 })
}

export function framebufferTextureLayer(
  context: Context,
  target: GLenum,
  point: GLenum,
  texture: GlTexture | null,
  level: number,
  layer: number,
): void {
  const framebuffer = getBoundFramebuffer(context, target)
  checkAttachmentPoint(context, point)
  context.checkObject(texture)
  if (texture) {
    const is3d = texture.target === GL.TEXTURE_3D
    if (!is3d && texture.target !== GL.TEXTURE_2D_ARRAY)
      throwInvalidOperation('the texture is neither 3D nor a 2D array')
    checkRange('layer', layer, 0, (is3d ? GL_LIMITS.texture3dSize : GL_LIMITS.arrayTextureLayers) - 1)
    checkRange('level', level, 0, getMaxLevel(is3d ? GL_LIMITS.texture3dSize : GL_LIMITS.textureSize))
  }
  checkFramebufferObject(context, framebuffer)
  if (texture?.getImage(level)?.format.isCompressed)
    throwInvalidOperation(`level ${level} of the texture is compressed`)
  attach(context, framebuffer, point, texture && { object: texture, level, layer })
}

export function drawBuffers(context: Context, buffers: GLenum[]): void {
  const { draw } = context.framebuffers
  const isDrawingBuffer = draw === context.drawingBuffer
  if (context.version === 2) {
    for (const buffer of buffers) {
      // As in Chromium, only the first attachment past the limit is a valid enum.
      const isColor = isColorPoint(buffer) && buffer <= GL.COLOR_ATTACHMENT0 + GL_LIMITS.drawBuffers
      const isValid = buffer === GL.NONE || buffer === GL.BACK || isColor
      if (!isValid) throwInvalidEnum('an element of buffers', buffer)
    }
  }
  if (isDrawingBuffer) {
    if (buffers.length !== 1 || (buffers[0] !== GL.NONE && buffers[0] !== GL.BACK))
      throwInvalidOperation('buffers must be [BACK] or [NONE] for the default framebuffer')
    draw.drawBuffers = [buffers[0] === GL.BACK ? GL.COLOR_ATTACHMENT0 : GL.NONE]
    return
  }
  checkRange('buffers.length', buffers.length, 0, GL_LIMITS.drawBuffers)
  for (const [index, buffer] of buffers.entries()) {
    if (buffer !== GL.NONE && buffer !== GL.COLOR_ATTACHMENT0 + index)
      throwInvalidOperation(`buffers[${index}] is ${formatEnum(buffer)}, and must be NONE or COLOR_ATTACHMENT${index}`)
  }
  draw.drawBuffers = buffers
}

export function readBuffer(context: Context, source: GLenum): void {
  const { read } = context.framebuffers
  if (source !== GL.NONE && source !== GL.BACK && !isColorPoint(source)) throwInvalidEnum('src', source)
  if (source !== GL.NONE && (source === GL.BACK) !== (read === context.drawingBuffer))
    throwInvalidOperation(`src is ${formatEnum(source)}, which the read framebuffer does not have`)
  checkColorIndex(source)
  read.readBuffer = source === GL.BACK ? GL.COLOR_ATTACHMENT0 : source
}
