// Sample files with their expected results. `expected` is checked against the texture; `texels` is level 0.

import {
  createAvifFile,
  createBmpFile,
  createDdsFile,
  createFlatJpegFile,
  createHdrFile,
  createJpegFile,
  createKtx2File,
  createKtxFile,
  createPngFile,
  createTgaFile,
  createUastcFile,
  createWebpFile,
  f32,
  join,
  u16,
  u32,
} from './samples.ts'
import { createNoiseBytes, createPhoto } from './test-images.ts'

const [RED, GREEN, BLUE, WHITE] = [0xff0000ff, 0xff00ff00, 0xffff0000, 0xffffffff].map((word) => [...u32(word)])
const TRANSPARENT = [0, 0, 0, 0]
const createGray = (value, alpha = 255) => [value, value, value, alpha]
const repeat = (texel, createRange) => Array.from({ length: createRange }, () => texel).flat()
const createRange = (length, from = 0) => Array.from({ length }, (_, i) => from + i)
const size = (width, height) => ({ width, height })
const [ONE, TWO, SQUARE, BLOCK] = [size(1, 1), size(2, 1), size(2, 2), size(4, 4)]
const PALETTE_BGRX = [0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 0]
/** Three-color BC1 between black and white: the rows are black, white, gray and transparent. */
const BC1 = join(u16(0, 0xffff), 0, 0x55, 0xaa, 0xff)
const BC1_OPAQUE = [createGray(0), WHITE, createGray(128), createGray(0)].flatMap((texel) => repeat(texel, 4))
const [GL_RGB8, GL_R8] = [0x1907, 0x1903].map((format) => [0x1401, 1, format, format])
const noise = { ...size(5, 3), data: createNoiseBytes(60).map((byte, i) => (i % 8 === 3 ? 0 : byte)) }

const createCase = (name, bytes, texels, expected = {}) => ({ name, bytes, texels: texels?.flat(), expected })

// biome-ignore format: one case a line or two
export const CASES = [
  createCase('PNG with color under zero alpha', createPngFile({ ...ONE, chunks: { gAMA: [0, 1, 0, 0] }, rows: [0, 200, 100, 50, 0] }), [200, 100, 50, 0]),
  createCase('PNG with a transparent color', createPngFile({ ...TWO, colorType: 2, chunks: { tRNS: [0, 1, 0, 2, 0, 3] }, rows: [0, 1, 2, 3, 1, 2, 4] }),
    [1, 2, 3, 0, 1, 2, 4, 255]),
  createCase('PNG with a 2-bit palette', createPngFile({ ...size(3, 1), depth: 2, colorType: 3, chunks: { PLTE: createRange(9), tRNS: [7] }, rows: [0, 0b10000100] }),
    [6, 7, 8, 255, 0, 1, 2, 7, 3, 4, 5, 255]),
  createCase('PNG of interlaced 4-bit gray', createPngFile({ ...SQUARE, depth: 4, colorType: 0, interlace: 1, rows: [0, 0x10, 0, 0x20, 0, 0x34] }),
    [17, 34, 51, 68].map((value) => createGray(value))),
  createCase('PNG of 16 bits', createPngFile({ ...ONE, depth: 16, colorType: 4, rows: [0, 0x12, 0x34, 255, 255] }),
    createGray(Math.fround(0x1234 / 65535), 1), { format: 'rgba32float' }),

  createCase('JPEG in gray', createFlatJpegFile([200]), repeat(createGray(200), 64)),
  createCase('JPEG in CMYK', createFlatJpegFile([255, 170, 204, 255]), repeat([255, 170, 204, 255], 64)),
  createCase('JPEG with EXIF', createJpegFile(createPhoto(24, 16), 6), undefined, size(16, 24)),
  createCase('AVIF, lossless', await createAvifFile(noise, { lossless: true }), [...noise.data], size(5, 3)),
  createCase('AVIF, lossy with alpha', await createAvifFile(createPhoto(24, 16), {}), undefined, size(24, 16)),
  createCase('WebP, lossless', await createWebpFile(noise, { lossless: 1, exact: 1 }), [...noise.data], size(5, 3)),
  createCase('WebP, lossy with alpha', await createWebpFile(createPhoto(24, 16), {}), undefined, size(24, 16)),

  createCase('TGA from the bottom', createTgaFile({ ...size(1, 2), descriptor: 0, data: [0, 0, 255, 255, 0, 0] }), [BLUE, RED]),
  createCase('TGA from the right, 16 bits', createTgaFile({ ...TWO, bits: 16, descriptor: 0x31, data: u16(0xfc00, 0x1f) }), [0, 0, 255, 0, RED]),
  createCase('TGA with runs across rows', createTgaFile({ ...SQUARE, type: 10, bits: 32, data: [0x82, 1, 2, 3, 4, 0, 5, 6, 7, 8] }),
    [repeat([3, 2, 1, 4], 3), 7, 6, 5, 8]),
  createCase('TGA with a palette', createTgaFile({ ...TWO, type: 1, bits: 8, firstEntry: 4, palette: [0, 0, 255, 0, 255, 0], data: [5, 4] }), [GREEN, RED]),
  createCase('TGA in gray', createTgaFile({ ...ONE, type: 3, bits: 8, data: [90] }), createGray(90)),
  createCase('TGA whose alpha is unused', createTgaFile({ ...ONE, bits: 32, data: [0, 0, 255, 0] }), RED),
  createCase('TGA, premultiplied', createTgaFile({ ...ONE, bits: 32, alphaType: 4, data: [51, 0, 17, 51] }), [85, 0, 255, 51]),

  createCase('BMP with padded rows', createBmpFile({ ...size(1, 2), data: [0, 0, 255, 9, 255, 0, 0] }), [BLUE, RED]),
  createCase('BMP from the top, alpha unused', createBmpFile({ ...size(1, -2), bits: 32, data: [0, 0, 255, 0, 255, 0, 0, 0] }), [RED, BLUE]),
  createCase('BMP with 565 masks', createBmpFile({ ...ONE, bits: 16, method: 3, table: u32(0xf800, 0x7e0, 0x1f), data: u16(0x0c1f) }), [8, 130, 255, 255]),
  createCase('BMP with an alpha mask', createBmpFile({ ...ONE, bits: 32, method: 3, headerBytes: 56, table: u32(0xff00, 0xff0000, 0xff000000, 0xff), data: [4, 1, 2, 3] }),
    [1, 2, 3, 4]),
  createCase('BMP from OS/2, 1 bit', createBmpFile({ ...TWO, bits: 1, headerBytes: 12, table: [0, 0, 255, 0, 255, 0], data: [0x80] }), [GREEN, RED]),
  createCase('BMP with 8-bit runs', createBmpFile({ ...size(3, 2), bits: 8, method: 1, table: PALETTE_BGRX, data: [0, 3, 0, 1, 2, 0, 0, 0, 0, 2, 1, 0, 2, 1, 0, 1] }),
    [TRANSPARENT, GREEN, GREEN, RED, GREEN, BLUE]),
  createCase('BMP with 4-bit runs', createBmpFile({ ...size(6, 1), bits: 4, method: 2, table: PALETTE_BGRX, data: [3, 0x12, 0, 3, 0x02, 0x10, 0, 1] }),
    [GREEN, BLUE, GREEN, RED, BLUE, GREEN]),

  createCase('HDR with CRLF', createHdrFile('-Y 1 +X 2', [128, 64, 0, 129, 9, 9, 9, 0], '\r\n'), [1, 0.5, 0, 1, 0, 0, 0, 1], { format: 'rgba32float' }),
  createCase('HDR with runs by channel', createHdrFile('-Y 1 +X 8', [2, 2, 0, 8, 8, ...createRange(8), 136, 1, 136, 2, 136, 137]), createRange(8).map((x) => [2 * x, 2, 4, 1])),
  createCase('HDR with repeats, from the bottom', createHdrFile('+Y 2 +X 2', [2, 0, 0, 136, 1, 1, 1, 1, 3, 0, 0, 136, 4, 0, 0, 136]), [3, 4, 2, 2].map((r) => [r, 0, 0, 1])),
  createCase('HDR by columns', createHdrFile('+X 2 -Y 2', createRange(4, 4).flatMap((r) => [r, 0, 0, 136])), [4, 6, 5, 7].map((r) => [r, 0, 0, 1])),

  createCase('DDS in BC1', createDdsFile({ ...BLOCK, fourCC: 'DXT1', data: BC1 }), [...BC1], { format: 'bc1-rgba-unorm' }),
  createCase('DDS by masks', createDdsFile({ ...ONE, masks: [0x41, 16, 0xf00, 0xf0, 0xf, 0xf000], data: u16(0x4123) }), [17, 34, 51, 68]),
  createCase('DDS in gray and alpha', createDdsFile({ ...ONE, masks: [0x20001, 16, 0xff, 0, 0, 0xff00], data: [7, 9] }), createGray(7, 9)),
  createCase('DDS of signed bytes', createDdsFile({ ...ONE, masks: [0x80000, 16, 0xff, 0xff00, 0, 0], data: [0x80, 127] }), [-1, 1], { format: 'rg32float' }),
  createCase('DDS of Direct3D 9 floats', createDdsFile({ ...ONE, fourCC: 'r\0\0\0', data: f32(2.5) }), [2.5], { format: 'r32float' }),
  createCase('DDS of 11-bit floats', createDdsFile({ ...ONE, dx10: [26, 3, 0, 1, 0], data: u32(0x3c0 | (0x400 << 11) | (0x1c0 << 22)) }),
    [0x3c00, 0x4000, 0x3800, 0x3c00], { format: 'rgba16float' }),
  createCase('DDS with a shared exponent', createDdsFile({ ...ONE, dx10: [67, 3, 0, 1, 0], data: u32(256 | (128 << 9) | (16 << 27)) }), [0x3c00, 0x3800, 0, 0x3c00]),
  createCase('DDS array with mips', createDdsFile({ ...TWO, levels: 2, dx10: [61, 3, 0, 2, 0], data: createRange(6) }), undefined,
    { kind: '2d-array', depth: 2, levels: [join(0, 1, 3, 4), join(2, 5)] }),
  createCase('DDS cube', createDdsFile({ ...ONE, caps2: 0xfe00, masks: [0x40, 8, 0xff, 0, 0, 0], data: createRange(6) }), createRange(6), { kind: 'cube' }),
  createCase('DDS volume with mips', createDdsFile({ ...TWO, depth: 2, levels: 2, dx10: [61, 4, 0, 1, 0], data: createRange(5) }), undefined,
    { kind: '3d', levels: [join(0, 1, 2, 3), join(4)] }),

  createCase('KTX with padded rows, from the bottom', createKtxFile({ ...size(1, 2), gl: GL_RGB8, orientation: 'S=r,T=u', levels: [[255, 0, 0, 9, 0, 0, 255, 9]] }), [BLUE, RED]),
  createCase('KTX with tight rows', createKtxFile({ ...size(1, 4), gl: GL_R8, levels: [createRange(4)] }), createRange(4), { format: 'r8unorm' }),
  createCase('KTX, big-endian', createKtxFile({ ...TWO, gl: [0x140b, 2, 0x1903, 0x822d], bigEndian: true, levels: [[0x3c, 0, 0x40, 1]] }), [0x3c00, 0x4001], { format: 'r16float' }),
  createCase('KTX cube', createKtxFile({ ...ONE, faces: 6, gl: [0x1401, 1, 0x1908, 0x8c43], levels: [createRange(24)] }), createRange(24), { kind: 'cube', format: 'rgba8unorm-srgb' }),
  createCase('KTX in ETC1 with mips', createKtxFile({ ...SQUARE, gl: [0, 1, 0, 0x8d64], levels: [createRange(8), createRange(8, 8)] }), undefined,
    { format: 'etc2-rgb8unorm', levels: [join(createRange(8)), join(createRange(8, 8))] }),
  createCase('KTX in BC1 without alpha', createKtxFile({ ...BLOCK, gl: [0, 1, 0, 0x83f0], levels: [BC1] }), BC1_OPAQUE),

  createCase('KTX2 in sRGB BGR', createKtx2File({ ...ONE, vkFormat: 36, levels: [[1, 2, 3]] }), [3, 2, 1, 255], { format: 'rgba8unorm-srgb' }),
  createCase('KTX2 in BC7', createKtx2File({ ...BLOCK, vkFormat: 146, levels: [createRange(16)] }), createRange(16), { format: 'bc7-rgba-unorm-srgb' }),
  createCase('KTX2 with a swizzle', createKtx2File({ ...ONE, vkFormat: 16, keyValue: { KTXswizzle: 'rrrg' }, levels: [[5, 6]] }), createGray(5, 6)),
  createCase('KTX2 cube from the bottom', createKtx2File({ ...ONE, faces: 6, vkFormat: 9, keyValue: { KTXorientation: 'ru' }, levels: [createRange(6)] }), [0, 1, 3, 2, 4, 5]),
  createCase('KTX2 volume with Zstandard', createKtx2File({ ...SQUARE, depth: 2, vkFormat: 9, scheme: 2, levels: [createRange(8), [9]] }), undefined,
    { kind: '3d', levels: [join(createRange(8)), join(9)] }),
  createCase('KTX2 array with zlib', createKtx2File({ ...ONE, layers: 2, vkFormat: 100, scheme: 3, levels: [f32(1.5, -2)] }), [1.5, -2], { kind: '2d-array' }),
  createCase('KTX2 in Basis', createUastcFile([[10, 20, 30, 40], RED]), [repeat([10, 20, 30, 40], 16), repeat(RED, 16)], { format: 'rgba8unorm-srgb', depth: 2 }),
  createCase('KTX2 in Basis with Zstandard, two channels', createUastcFile([createGray(10, 40)], { scheme: 2, channelType: 5 }), repeat([10, 40, 0, 255], 16)),
]
