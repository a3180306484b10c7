import { expect, test } from 'vitest'
import { createTestContext, expectError } from '../fixtures.ts'
import { BLACK, bindNewTexture, drawLookup, evaluateLookup, RED } from './fixtures.ts'

const [RGB_DXT1, RGBA_DXT1, RGBA_DXT5, RGB8_ETC2] = [0x83f0, 0x83f1, 0x83f3, 0x9274]
const S3TC = 'WEBGL_compressed_texture_s3tc'
const RED_BC1_BLOCK = [0, 0xf8, 0, 0, 0, 0, 0, 0]
const TRANSPARENT_BC1_BLOCK = [0, 0, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff]

// biome-ignore format: one format a line
test.each<[string, string, GLenum, number[], number[]]>([
  ['RGB DXT1', S3TC, RGB_DXT1, TRANSPARENT_BC1_BLOCK, BLACK],
  ['RGBA DXT1', S3TC, RGBA_DXT1, TRANSPARENT_BC1_BLOCK, [0, 0, 0, 0]],
  ['DXT5', S3TC, RGBA_DXT5, [51, 0, 0, 0, 0, 0, 0, 0, ...RED_BC1_BLOCK], [255, 0, 0, 51]],
  // Red is 16 / 31, which is the sRGB byte 132.
  ['sRGB DXT1', `${S3TC}_srgb`, 0x8c4c, [0, 0x80, 0, 0, 0, 0, 0, 0], [59, 0, 0, 255]],
  ['RGTC2', 'EXT_texture_compression_rgtc', 0x8dbd, [51, 0, 0, 0, 0, 0, 0, 0, 102, 0, 0, 0, 0, 0, 0, 0], [51, 102, 0, 255]],
  // Mode 6, with every endpoint bit set.
  ['BPTC', 'EXT_texture_compression_bptc', 0x8e8c, [0xc0, ...new Array(15).fill(255)], [255, 255, 255, 255]],
  // The base color (0x88, 0x44, 0) plus the first modifier, 2.
  ['ETC1', 'WEBGL_compressed_texture_etc1', 0x8d64, [0x88, 0x44, 0, 0, 0, 0, 0, 0], [138, 70, 2, 255]],
  ['ETC2', 'WEBGL_compressed_texture_etc', RGB8_ETC2, [0x88, 0x44, 0, 0, 0, 0, 0, 0], [138, 70, 2, 255]],
])('decodes %s once its extension is enabled', (_, extension, format, block, expected) => {
  const gl = createTestContext(1)
  bindNewTexture(gl)
  const upload = () => gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, 4, 4, 0, Uint8Array.from(block))
  expectError(gl, gl.INVALID_ENUM, upload)
  gl.getExtension(extension)
  expect(gl.getParameter(gl.COMPRESSED_TEXTURE_FORMATS)).toContain(format)
  upload()
  expect(drawLookup(gl)).toEqual(expected)
})

test('texStorage decodes zero blocks, and a sub-image from a buffer replaces some of them', () => {
  const gl = createTestContext(2)
  gl.getExtension(S3TC)
  bindNewTexture(gl, gl.TEXTURE_2D_ARRAY)
  gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, RGBA_DXT1, 8, 4, 2)
  gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.createBuffer())
  gl.bufferData(gl.PIXEL_UNPACK_BUFFER, Uint8Array.of(9, ...RED_BC1_BLOCK), gl.STATIC_DRAW)
  const upload = (offset: number) =>
    gl.compressedTexSubImage3D(gl.TEXTURE_2D_ARRAY, 0, 4, 0, 1, 4, 4, 1, RGBA_DXT1, 8, offset)
  upload(1)
  const fetchTexel = (position: string) =>
    evaluateLookup(gl, `texelFetch(tex, ivec3(${position}), 0)`, 'sampler2DArray')
  expect([fetchTexel('4, 0, 1'), fetchTexel('3, 0, 1')]).toEqual([
    [1, 0, 0, 1],
    [0, 0, 0, 1],
  ])
  expectError(gl, gl.INVALID_OPERATION, () => upload(2))
})

test('checks sizes, alignment and targets', () => {
  const gl = createTestContext(2)
  gl.getExtension(S3TC)
  gl.getExtension('WEBGL_compressed_texture_etc')
  bindNewTexture(gl)
  bindNewTexture(gl, gl.TEXTURE_3D)
  const block = Uint8Array.from(RED_BC1_BLOCK)
  const define = (level: number, format: GLenum, size: number) => () =>
    gl.compressedTexImage2D(gl.TEXTURE_2D, level, format, size, size, 0, block)
  expectError(gl, gl.INVALID_VALUE, define(0, RGB_DXT1, 8))
  expectError(gl, gl.INVALID_OPERATION, define(0, RGB_DXT1, 2))
  expectError(gl, gl.NO_ERROR, define(1, RGB_DXT1, 2))
  expectError(gl, gl.NO_ERROR, define(0, RGB8_ETC2, 3))
  gl.compressedTexImage2D(gl.TEXTURE_2D, 0, RGB_DXT1, 4, 4, 0, Uint16Array.of(1, 0xf800, 0, 0, 0, 1), 1, 4)
  expect(drawLookup(gl)).toEqual(RED)
  const update = (format: GLenum, x: number, width: number) => () =>
    gl.compressedTexSubImage2D(gl.TEXTURE_2D, 0, x, 0, width, 4, format, block)
  expectError(gl, gl.INVALID_OPERATION, update(RGBA_DXT1, 0, 4))
  expectError(gl, gl.INVALID_OPERATION, update(RGB_DXT1, 2, 2))
  expectError(gl, gl.INVALID_VALUE, update(RGB_DXT1, 4, 4))
  expectError(gl, gl.INVALID_OPERATION, () => gl.generateMipmap(gl.TEXTURE_2D))
  expectError(gl, gl.INVALID_OPERATION, () => gl.texStorage3D(gl.TEXTURE_3D, 1, RGB8_ETC2, 4, 4, 1))
})
