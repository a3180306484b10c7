// Differences from Chromium that random sequences found, and that the seeds in the other tests may not reach.

import { expect, test } from 'vitest'
import { createQuadProgram, createTestContext, drawQuad, expectError, type Gl } from '../fixtures.ts'

function bindNewTexture(gl: Gl): WebGLTexture {
  const texture = gl.createTexture()
  gl.bindTexture(gl.TEXTURE_2D, texture)
  return texture
}

function attachRenderbuffer(gl: Gl, target: GLenum, attachment: GLenum, format: GLenum): void {
  const renderbuffer = gl.createRenderbuffer()
  gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer)
  gl.renderbufferStorage(gl.RENDERBUFFER, format, 4, 4)
  gl.framebufferRenderbuffer(target, attachment, gl.RENDERBUFFER, renderbuffer)
}

test("an incomplete texture's format must match its sampler", () => {
  const gl = createTestContext(2)
  createQuadProgram(gl, 'uniform sampler2D map; void main() { gl_FragColor = texture2D(map, vec2(0)); }')
  bindNewTexture(gl)
  expectError(gl, gl.NO_ERROR, () => drawQuad(gl))
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R8UI, 4, 4)
  expectError(gl, gl.INVALID_OPERATION, () => drawQuad(gl))
})

test('a blit converts between normalized and float color only with EXT_color_buffer_float', () => {
  const gl = createTestContext(2)
  const blit = () => gl.blitFramebuffer(0, 0, 4, 4, 0, 0, 4, 4, gl.COLOR_BUFFER_BIT, gl.NEAREST)
  gl.getExtension('EXT_color_buffer_half_float')
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, gl.createFramebuffer())
  attachRenderbuffer(gl, gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RGBA16F)
  expectError(gl, gl.INVALID_OPERATION, blit)
  gl.getExtension('EXT_color_buffer_float')
  expectError(gl, gl.NO_ERROR, blit)
})

test("WebGL 1's color attachments need equal pixel sizes", () => {
  const gl = createTestContext(1)
  gl.getExtension('WEBGL_draw_buffers')
  gl.getExtension('EXT_sRGB')
  const { SRGB8_ALPHA8, COLOR_ATTACHMENT1 } = createTestContext(2)
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer())
  attachRenderbuffer(gl, gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RGBA4)
  const statuses = [gl.RGB565, SRGB8_ALPHA8].map((format) => {
    attachRenderbuffer(gl, gl.FRAMEBUFFER, COLOR_ATTACHMENT1, format)
    return gl.checkFramebufferStatus(gl.FRAMEBUFFER)
  })
  expect(statuses).toEqual([gl.FRAMEBUFFER_COMPLETE, gl.FRAMEBUFFER_UNSUPPORTED])
})

test('a sub-image of an unsized format needs a type of its effective format', () => {
  const gl = createTestContext(2)
  const update = (type: GLenum, pixels: ArrayBufferView) => () =>
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGBA, type, pixels)
  bindNewTexture(gl)
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_SHORT_4_4_4_4, null)
  expectError(gl, gl.NO_ERROR, update(gl.UNSIGNED_BYTE, new Uint8Array(4)))
  expectError(gl, gl.INVALID_OPERATION, update(gl.UNSIGNED_SHORT_5_5_5_1, new Uint16Array(1)))
})

test('WebGL 1 generates mipmaps of half floats without linear filtering, and has no empty mip levels', () => {
  const gl = createTestContext(1)
  const { HALF_FLOAT_OES } = gl.getExtension('OES_texture_half_float') as OES_texture_half_float
  bindNewTexture(gl)
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 4, 4, 0, gl.RGBA, HALF_FLOAT_OES, null)
  expectError(gl, gl.NO_ERROR, () => gl.generateMipmap(gl.TEXTURE_2D))
  expectError(gl, gl.INVALID_VALUE, () =>
    gl.texImage2D(gl.TEXTURE_2D, 1, gl.RGBA, 2, 0, 0, gl.RGBA, HALF_FLOAT_OES, null),
  )
})

test('an anisotropy above the limit and an empty drawing buffer are INVALID_VALUE', () => {
  const gl = createTestContext(2)
  const { TEXTURE_MAX_ANISOTROPY_EXT } = gl.getExtension(
    'EXT_texture_filter_anisotropic',
  ) as EXT_texture_filter_anisotropic
  bindNewTexture(gl)
  expectError(gl, gl.INVALID_VALUE, () => gl.texParameterf(gl.TEXTURE_2D, TEXTURE_MAX_ANISOTROPY_EXT, 17))
  expectError(gl, gl.INVALID_VALUE, () => Reflect.get(gl, 'drawingBufferStorage').call(gl, gl.RGBA8, 0, 4))
})
