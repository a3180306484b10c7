import { describe, expect, test } from 'vitest'
import { createTestContext, expectError, readPixel } from '../fixtures.ts'
import { attachRenderbuffer, bindNewFramebuffer, clearColorBuffer, GREEN, RED, TRANSPARENT } from './fixtures.ts'

describe.each([1, 2] as const)('WebGL %i', (version) => {
  test('a framebuffer is complete once its attachments have renderable images of one size', () => {
    const gl = createTestContext(version)
    const getStatus = () => gl.checkFramebufferStatus(gl.FRAMEBUFFER)
    expect(getStatus()).toBe(gl.FRAMEBUFFER_COMPLETE)
    bindNewFramebuffer(gl)
    expect(getStatus()).toBe(gl.FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT)
    attachRenderbuffer(gl, gl.COLOR_ATTACHMENT0, gl.DEPTH_COMPONENT16)
    expect(getStatus()).toBe(gl.FRAMEBUFFER_INCOMPLETE_ATTACHMENT)
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA4, 0, 4)
    expect(getStatus()).toBe(gl.FRAMEBUFFER_INCOMPLETE_ATTACHMENT)
    expectError(gl, gl.INVALID_FRAMEBUFFER_OPERATION, () => gl.clear(gl.COLOR_BUFFER_BIT))
    expectError(gl, gl.INVALID_FRAMEBUFFER_OPERATION, () => readPixel(gl))
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA4, 4, 4)
    attachRenderbuffer(gl, gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT16, 8)
    expect(getStatus()).toBe(gl.FRAMEBUFFER_INCOMPLETE_DIMENSIONS)
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT16, 4, 4)
    expect(getStatus()).toBe(gl.FRAMEBUFFER_COMPLETE)
    attachRenderbuffer(gl, gl.STENCIL_ATTACHMENT, gl.STENCIL_INDEX8)
    expect(getStatus()).toBe(gl.FRAMEBUFFER_UNSUPPORTED)
  })

  test('the bit counts are those of the draw framebuffer', () => {
    const gl = createTestContext(version, { alpha: false, stencil: true, depth: false, antialias: true })
    const names = [
      'RED_BITS',
      'GREEN_BITS',
      'ALPHA_BITS',
      'DEPTH_BITS',
      'STENCIL_BITS',
      'SAMPLES',
      'SAMPLE_BUFFERS',
    ] as const
    const getBits = () => names.map((name) => gl.getParameter(gl[name]))
    expect(getBits()).toEqual([8, 8, 0, 0, 8, 4, 1])
    bindNewFramebuffer(gl, gl.RGB565)
    attachRenderbuffer(gl, gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH_STENCIL)
    expect(getBits()).toEqual([5, 6, 0, 24, 8, 0, 0])
    expect(gl.getRenderbufferParameter(gl.RENDERBUFFER, gl.RENDERBUFFER_INTERNAL_FORMAT)).toBe(
      version === 1 ? gl.DEPTH_STENCIL : 0x88f0,
    )
  })

  test('a deleted renderbuffer leaves the bound framebuffer, and stays in the others', () => {
    const gl = createTestContext(version)
    const unbound = bindNewFramebuffer(gl)
    const renderbuffer = attachRenderbuffer(gl, gl.COLOR_ATTACHMENT0, gl.RGBA4)
    clearColorBuffer(gl, GREEN)
    bindNewFramebuffer(gl)
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, renderbuffer)
    gl.deleteRenderbuffer(renderbuffer)
    expect(gl.checkFramebufferStatus(gl.FRAMEBUFFER)).toBe(gl.FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT)
    expect(gl.getParameter(gl.RENDERBUFFER_BINDING)).toBeNull()
    gl.bindFramebuffer(gl.FRAMEBUFFER, unbound)
    expect(readPixel(gl)).toEqual(GREEN)
    gl.deleteFramebuffer(unbound)
    expect(gl.getParameter(gl.FRAMEBUFFER_BINDING)).toBeNull()
    expectError(gl, gl.INVALID_OPERATION, () => gl.bindFramebuffer(gl.FRAMEBUFFER, unbound))
  })

  test('new storage reads as zero', () => {
    const gl = createTestContext(version)
    bindNewFramebuffer(gl, gl.RGBA4)
    clearColorBuffer(gl, RED)
    expect(readPixel(gl)).toEqual(RED)
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA4, 4, 4)
    expect(readPixel(gl)).toEqual(TRANSPARENT)
    clearColorBuffer(gl, GREEN)
    expect(readPixel(gl)).toEqual(GREEN)
  })

  test('a texture attachment follows its image', () => {
    const gl = createTestContext(version)
    const texture = gl.createTexture()
    gl.bindTexture(gl.TEXTURE_CUBE_MAP, texture)
    const defineFace = (face: number) =>
      gl.texImage2D(gl.TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, gl.RGBA, 2, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, null)
    const attachFace = (face: number) =>
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_CUBE_MAP_POSITIVE_X + face, texture, 0)
    bindNewFramebuffer(gl)
    defineFace(3)
    attachFace(3)
    expect(gl.checkFramebufferStatus(gl.FRAMEBUFFER)).toBe(gl.FRAMEBUFFER_INCOMPLETE_ATTACHMENT)
    for (const face of [0, 1, 2, 4, 5]) defineFace(face)
    clearColorBuffer(gl, RED)
    expect(readPixel(gl)).toEqual(RED)
    attachFace(2)
    expect(readPixel(gl)).toEqual(TRANSPARENT)
    attachFace(3)
    defineFace(3)
    expect(readPixel(gl)).toEqual(TRANSPARENT)
    const getParameter = (pname: GLenum) =>
      gl.getFramebufferAttachmentParameter(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, pname)
    expect(getParameter(gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)).toBe(gl.TEXTURE)
    expect(getParameter(gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME)).toBe(texture)
    expect(getParameter(gl.FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE)).toBe(gl.TEXTURE_CUBE_MAP_NEGATIVE_Y)
    expectError(gl, gl.INVALID_OPERATION, () =>
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0),
    )
    gl.deleteTexture(texture)
    expect(getParameter(gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)).toBe(gl.NONE)
  })
})

test('WebGL 1 gains attachment points, levels and formats from extensions', () => {
  const gl = createTestContext(1)
  const texture = gl.createTexture()
  gl.bindTexture(gl.TEXTURE_2D, texture)
  bindNewFramebuffer(gl)
  const cases: [string, GLenum, () => unknown][] = [
    ['WEBGL_draw_buffers', gl.INVALID_ENUM, () => attachRenderbuffer(gl, gl.COLOR_ATTACHMENT0 + 1, gl.RGBA4)],
    ['WEBGL_color_buffer_float', gl.INVALID_ENUM, () => gl.renderbufferStorage(gl.RENDERBUFFER, 0x8814, 1, 1)],
    ['EXT_color_buffer_half_float', gl.INVALID_ENUM, () => gl.renderbufferStorage(gl.RENDERBUFFER, 0x881a, 1, 1)],
    [
      'OES_fbo_render_mipmap',
      gl.INVALID_VALUE,
      () => gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 1),
    ],
  ]
  for (const [name, error, call] of cases) {
    expectError(gl, error, call)
    gl.getExtension(name)
    expectError(gl, gl.NO_ERROR, call)
  }
})

test('a level other than the base needs a complete mip chain', () => {
  const gl = createTestContext(2)
  const texture = gl.createTexture()
  gl.bindTexture(gl.TEXTURE_2D_ARRAY, texture)
  const defineLevel = (level: number) =>
    gl.texImage3D(gl.TEXTURE_2D_ARRAY, level, gl.RGBA8, 4 >> level, 4 >> level, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, null)
  const getStatus = (level: number, layer: number) => {
    gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, level, layer)
    return gl.checkFramebufferStatus(gl.FRAMEBUFFER) === gl.FRAMEBUFFER_COMPLETE
  }
  bindNewFramebuffer(gl)
  defineLevel(0)
  defineLevel(1)
  expect([getStatus(0, 1), getStatus(0, 2), getStatus(1, 1)]).toEqual([true, false, false])
  defineLevel(2)
  expect(getStatus(1, 1)).toBe(true)
  gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_BASE_LEVEL, 1)
  expect([getStatus(0, 0), getStatus(2, 0)]).toEqual([false, true])
})

test('multisampled storage has 4 samples, and integer formats have none', () => {
  const gl = createTestContext(2)
  const getSampleCounts = (format: GLenum) => gl.getInternalformatParameter(gl.RENDERBUFFER, format, gl.SAMPLES)
  expect([getSampleCounts(gl.RGBA8), getSampleCounts(gl.R8UI)]).toEqual([Int32Array.of(4), Int32Array.of()])
  expectError(gl, gl.INVALID_ENUM, () => getSampleCounts(gl.RGBA16F))
  bindNewFramebuffer(gl, gl.RGBA8, 4, 2)
  expect(gl.getRenderbufferParameter(gl.RENDERBUFFER, gl.RENDERBUFFER_SAMPLES)).toBe(4)
  expectError(gl, gl.INVALID_OPERATION, () => readPixel(gl))
  expectError(gl, gl.INVALID_OPERATION, () => gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 5, gl.RGBA8, 1, 1))
  expectError(gl, gl.INVALID_OPERATION, () => gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 1, gl.R8UI, 1, 1))
  expectError(gl, gl.INVALID_VALUE, () => gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, 16385, 1))
  attachRenderbuffer(gl, gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24)
  expect(gl.checkFramebufferStatus(gl.FRAMEBUFFER)).toBe(gl.FRAMEBUFFER_INCOMPLETE_MULTISAMPLE)
  expectError(gl, gl.OUT_OF_MEMORY, () => gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 4, gl.RGBA4, 16384, 16384))
  expect(gl.getRenderbufferParameter(gl.RENDERBUFFER, gl.RENDERBUFFER_WIDTH)).toBe(0)
})

test('draw and read buffers select the attachments', () => {
  const gl = createTestContext(2)
  expect([gl.getParameter(gl.DRAW_BUFFER0), gl.getParameter(gl.READ_BUFFER)]).toEqual([gl.BACK, gl.BACK])
  expectError(gl, gl.INVALID_OPERATION, () => gl.drawBuffers([gl.COLOR_ATTACHMENT0]))
  expectError(gl, gl.INVALID_OPERATION, () => gl.readBuffer(gl.COLOR_ATTACHMENT0))
  bindNewFramebuffer(gl, gl.RGBA8)
  attachRenderbuffer(gl, gl.COLOR_ATTACHMENT2, gl.RGBA8)
  expectError(gl, gl.INVALID_OPERATION, () => gl.drawBuffers([gl.COLOR_ATTACHMENT2]))
  gl.drawBuffers([gl.NONE, gl.COLOR_ATTACHMENT1, gl.COLOR_ATTACHMENT2])
  clearColorBuffer(gl, RED)
  gl.drawBuffers([])
  clearColorBuffer(gl, GREEN)
  expect(readPixel(gl)).toEqual(TRANSPARENT)
  gl.readBuffer(gl.COLOR_ATTACHMENT2)
  expect(readPixel(gl)).toEqual(RED)
  gl.readBuffer(gl.COLOR_ATTACHMENT1)
  expectError(gl, gl.INVALID_OPERATION, () => readPixel(gl))
})

test('WebGL 2 describes the default framebuffer and empty attachment points', () => {
  const gl = createTestContext(2)
  const getParameter = (point: GLenum, pname: GLenum) =>
    gl.getFramebufferAttachmentParameter(gl.FRAMEBUFFER, point, pname)
  expect(getParameter(gl.BACK, gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)).toBe(gl.FRAMEBUFFER_DEFAULT)
  expect(getParameter(gl.STENCIL, gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)).toBe(gl.NONE)
  expect(getParameter(gl.DEPTH, gl.FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE)).toBe(24)
  expect(getParameter(gl.DEPTH, gl.FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE)).toBe(0)
  expectError(gl, gl.INVALID_ENUM, () => getParameter(gl.BACK, gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME))
  bindNewFramebuffer(gl, gl.SRGB8_ALPHA8)
  expect(getParameter(gl.COLOR_ATTACHMENT0, gl.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING)).toBe(gl.SRGB)
  expect(getParameter(gl.DEPTH_ATTACHMENT, gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME)).toBeNull()
  expectError(gl, gl.INVALID_OPERATION, () => getParameter(gl.DEPTH_ATTACHMENT, gl.FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE))
})

test('invalidation resets only a whole renderbuffer', () => {
  const gl = createTestContext(2)
  bindNewFramebuffer(gl, gl.RGBA8)
  clearColorBuffer(gl, RED)
  gl.invalidateSubFramebuffer(gl.FRAMEBUFFER, [gl.COLOR_ATTACHMENT0], 0, 0, 3, 4)
  expect(readPixel(gl)).toEqual(RED)
  clearColorBuffer(gl, RED)
  gl.invalidateFramebuffer(gl.FRAMEBUFFER, [gl.COLOR_ATTACHMENT0, gl.DEPTH_ATTACHMENT])
  clearColorBuffer(gl, GREEN, [1, 0, 1, 1])
  expect([readPixel(gl, 0, 0), readPixel(gl, 1, 0)]).toEqual([TRANSPARENT, GREEN])
  expectError(gl, gl.INVALID_ENUM, () => gl.invalidateFramebuffer(gl.FRAMEBUFFER, [gl.COLOR]))
  expectError(gl, gl.INVALID_OPERATION, () => gl.invalidateFramebuffer(gl.FRAMEBUFFER, [gl.COLOR_ATTACHMENT8]))
})
