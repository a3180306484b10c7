import { describe, expect, test } from 'vitest'
import * as GL from '../../../src/gl/constants/index.ts'
import { createTestContext, expectError } from '../fixtures.ts'
import { bindNewTexture, drawLookup, evaluateLookup } from './fixtures.ts'

const expectClose = (actual: number[], expected: number[]): void =>
  expect(actual).toEqual(expected.map((value) => expect.closeTo(value, 4)))

const FETCH = 'texelFetch(tex, ivec2(0), 0)'
const [R16_EXT, RGBA16_SNORM_EXT] = [0x822a, 0x8f9b]

describe('WebGL 2', () => {
  // biome-ignore format: one format a line
  test.each<[string, GLenum, GLenum, GLenum, ArrayBufferView, number[], string?]>([
    ['R8', GL.R8, GL.RED, GL.UNSIGNED_BYTE, Uint8Array.of(51), [0.2, 0, 0, 1]],
    ['RG8_SNORM', GL.RG8_SNORM, GL.RG, GL.BYTE, Int8Array.of(-128, 127), [-1, 1, 0, 1]],
    ['SRGB8', GL.SRGB8, GL.RGB, GL.UNSIGNED_BYTE, Uint8Array.of(0, 128, 255), [0, 0.21586, 1, 1]],
    ['RGB565 from bytes', GL.RGB565, GL.RGB, GL.UNSIGNED_BYTE, Uint8Array.of(100, 100, 255), [12 / 31, 25 / 63, 1, 1]],
    ['RGBA4', GL.RGBA4, GL.RGBA, GL.UNSIGNED_SHORT_4_4_4_4, Uint16Array.of(0x369c), [0.2, 0.4, 0.6, 0.8]],
    ['RGB10_A2', GL.RGB10_A2, GL.RGBA, GL.UNSIGNED_INT_2_10_10_10_REV, Uint32Array.of(0x400003ff), [1, 0, 0, 1 / 3]],
    ['RG16F from halves', GL.RG16F, GL.RG, GL.HALF_FLOAT, Uint16Array.of(0x3c00, 0xc100), [1, -2.5, 0, 1]],
    ['R16F from floats', GL.R16F, GL.RED, GL.FLOAT, Float32Array.of(2049), [2048, 0, 0, 1]],
    ['RGB32F', GL.RGB32F, GL.RGB, GL.FLOAT, Float32Array.of(-1, 2049, 0.5), [-1, 2049, 0.5, 1]],
    ['R11F_G11F_B10F', GL.R11F_G11F_B10F, GL.RGB, GL.FLOAT, Float32Array.of(-1, 2, 0.5), [0, 2, 0.5, 1]],
    ['RGB9_E5', GL.RGB9_E5, GL.RGB, GL.UNSIGNED_INT_5_9_9_9_REV, Uint32Array.of((24 << 27) | (3 << 9) | 1), [1, 3, 0, 1]],
    ['LUMINANCE_ALPHA', GL.LUMINANCE_ALPHA, GL.LUMINANCE_ALPHA, GL.UNSIGNED_BYTE, Uint8Array.of(51, 102), [0.2, 0.2, 0.2, 0.4]],
    ['ALPHA', GL.ALPHA, GL.ALPHA, GL.UNSIGNED_BYTE, Uint8Array.of(51), [0, 0, 0, 0.2]],
    ['RGB16I', GL.RGB16I, GL.RGB_INTEGER, GL.SHORT, Int16Array.of(-300, 0, 7), [-300, 0, 7, 1], 'isampler2D'],
    ['R32UI', GL.R32UI, GL.RED_INTEGER, GL.UNSIGNED_INT, Uint32Array.of(0x80000000), [0x80000000, 0, 0, 1], 'usampler2D'],
    ['RGB10_A2UI', GL.RGB10_A2UI, GL.RGBA_INTEGER, GL.UNSIGNED_INT_2_10_10_10_REV, Uint32Array.of(0xc0000402), [2, 1, 0, 3], 'usampler2D'],
    ['R16_EXT', R16_EXT, GL.RED, GL.UNSIGNED_SHORT, Uint16Array.of(13107), [0.2, 0, 0, 1]],
    ['RGBA16_SNORM_EXT', RGBA16_SNORM_EXT, GL.RGBA, GL.SHORT, Int16Array.of(-32768, 0, 32767, 0), [-1, 0, 1, 0]],
    ['DEPTH_COMPONENT16', GL.DEPTH_COMPONENT16, GL.DEPTH_COMPONENT, GL.UNSIGNED_SHORT, Uint16Array.of(13107), [0.2, 0, 0, 1]],
    ['DEPTH_COMPONENT24', GL.DEPTH_COMPONENT24, GL.DEPTH_COMPONENT, GL.UNSIGNED_INT, Uint32Array.of(0x33333333), [0.2, 0, 0, 1]],
    ['DEPTH_COMPONENT32F, clamped', GL.DEPTH_COMPONENT32F, GL.DEPTH_COMPONENT, GL.FLOAT, Float32Array.of(3), [1, 0, 0, 1]],
    ['DEPTH24_STENCIL8', GL.DEPTH24_STENCIL8, GL.DEPTH_STENCIL, GL.UNSIGNED_INT_24_8, Uint32Array.of(0x333333ff), [0.2, 0, 0, 1]],
  ])('samples %s', (_, internalformat, format, type, data, expected, samplerType) => {
    const gl = createTestContext(2)
    gl.getExtension('EXT_texture_norm16')
    bindNewTexture(gl)
    gl.texImage2D(gl.TEXTURE_2D, 0, internalformat, 1, 1, 0, format, type, data)
    expectClose(evaluateLookup(gl, FETCH, samplerType), expected)
    expectError(gl, gl.NO_ERROR)
  })

  // biome-ignore format: one case a line
  test.each<[string, GLenum, GLenum, GLenum, GLenum]>([
    ['an unknown internal format', 0, GL.RGBA, GL.UNSIGNED_BYTE, GL.INVALID_VALUE],
    ['a format of a disabled extension', R16_EXT, GL.RED, GL.UNSIGNED_SHORT, GL.INVALID_VALUE],
    ['an unknown format', GL.RGBA, GL.RGBA8, GL.UNSIGNED_BYTE, GL.INVALID_ENUM],
    ['HALF_FLOAT_OES', GL.RGBA16F, GL.RGBA, 0x8d61, GL.INVALID_ENUM],
    ['an unsized float format', GL.RGBA, GL.RGBA, GL.FLOAT, GL.INVALID_OPERATION],
    ['normalized data for an integer format', GL.RGBA8UI, GL.RGBA, GL.UNSIGNED_BYTE, GL.INVALID_OPERATION],
    ['a type of the wrong sign', GL.R8I, GL.RED_INTEGER, GL.UNSIGNED_BYTE, GL.INVALID_OPERATION],
  ])('rejects %s', (_, internalformat, format, type, error) => {
    const gl = createTestContext(2)
    bindNewTexture(gl)
    expectError(gl, error, () => gl.texImage2D(gl.TEXTURE_2D, 0, internalformat, 1, 1, 0, format, type, null))
  })

  test('clamps the reference of a comparison only for fixed-point depth', () => {
    const gl = createTestContext(2)
    bindNewTexture(gl)
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE)
    const compare = () => evaluateLookup(gl, 'texture(tex, vec3(0.5, 0.5, 2))', 'sampler2DShadow')[0]
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      gl.DEPTH_COMPONENT16,
      1,
      1,
      0,
      gl.DEPTH_COMPONENT,
      gl.UNSIGNED_SHORT,
      Uint16Array.of(65535),
    )
    expect(compare()).toBe(1)
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.DEPTH_COMPONENT32F, 1, 1, 0, gl.DEPTH_COMPONENT, gl.FLOAT, Float32Array.of(1))
    expect(compare()).toBe(0)
  })
})

describe('WebGL 1', () => {
  // biome-ignore format: one extension a line
  test.each<[string, GLenum, GLenum, ArrayBufferView | null, number[], GLenum]>([
    ['OES_texture_float', GL.LUMINANCE, GL.FLOAT, Float32Array.of(0.2), [51, 51, 51, 255], GL.INVALID_ENUM],
    ['OES_texture_half_float', GL.ALPHA, 0x8d61, Uint16Array.of(0x3400), [0, 0, 0, 64], GL.INVALID_ENUM],
    ['EXT_sRGB', 0x8c42, GL.UNSIGNED_BYTE, Uint8Array.of(128, 0, 255, 128), [55, 0, 255, 128], GL.INVALID_VALUE],
    ['WEBGL_depth_texture', GL.DEPTH_COMPONENT, GL.UNSIGNED_SHORT, null, [0, 0, 0, 255], GL.INVALID_VALUE],
  ])('%s adds its format', (extension, format, type, data, expected, error) => {
    const gl = createTestContext(1)
    bindNewTexture(gl)
    const upload = () => gl.texImage2D(gl.TEXTURE_2D, 0, format, 1, 1, 0, format, type, data)
    expectError(gl, error, upload)
    gl.getExtension(extension)
    expectError(gl, gl.NO_ERROR, upload)
    expect(drawLookup(gl)).toEqual(expected)
  })

  test('a depth texture has one 2D level, without data', () => {
    const gl = createTestContext(1)
    gl.getExtension('WEBGL_depth_texture')
    bindNewTexture(gl)
    bindNewTexture(gl, gl.TEXTURE_CUBE_MAP)
    const upload = (target: GLenum, level: number, data: Uint16Array | null) => () =>
      gl.texImage2D(target, level, gl.DEPTH_COMPONENT, 1, 1, 0, gl.DEPTH_COMPONENT, gl.UNSIGNED_SHORT, data)
    expectError(gl, gl.INVALID_OPERATION, upload(gl.TEXTURE_2D, 1, null))
    expectError(gl, gl.INVALID_OPERATION, upload(gl.TEXTURE_2D, 0, new Uint16Array(1)))
    expectError(gl, gl.INVALID_OPERATION, upload(gl.TEXTURE_CUBE_MAP_POSITIVE_X, 0, null))
  })

  test("a sub-image needs the image's type", () => {
    const gl = createTestContext(1)
    bindNewTexture(gl)
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_SHORT_4_4_4_4, null)
    expectError(gl, gl.INVALID_OPERATION, () =>
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)),
    )
  })
})
