import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createTestContext, expectError, readPixel, readPixels } from '../fixtures.ts'
import { bindNewFramebuffer, clearColorBuffer, GREEN, RED } from './fixtures.ts'

test.each([false, true])(
  'clears obey the scissor, the color mask and rasterizer discard (antialias %s)',
  (antialias) => {
    const gl = createTestContext(2, { antialias })
    clearColorBuffer(gl, [10, 20, 30, 40])
    gl.colorMask(true, false, false, true)
    clearColorBuffer(gl, [50, 60, 70, 80], [1, 0, 1, 1])
    gl.enable(gl.RASTERIZER_DISCARD)
    clearColorBuffer(gl, RED)
    expect(readPixels(gl, 0, 0, 2, 1)).toEqual([10, 20, 30, 40, 50, 20, 30, 80])
    expectError(gl, gl.INVALID_VALUE, () => gl.clear(1))
  },
)

test('WebGL 1 clamps the clear color until it can render to floats', () => {
  const gl = createTestContext(1)
  gl.clearColor(-1, 2, 0.5, 1)
  expect([...gl.getParameter(gl.COLOR_CLEAR_VALUE)]).toEqual([0, 1, 0.5, 1])
  gl.getExtension('WEBGL_color_buffer_float')
  gl.clearColor(-1, 2, 0.5, 1)
  expect([...gl.getParameter(gl.COLOR_CLEAR_VALUE)]).toEqual([-1, 2, 0.5, 1])
})

test('clearBuffer needs the type of the draw buffer, and enough values', () => {
  const gl = createTestContext(2)
  bindNewFramebuffer(gl, gl.RGBA32UI)
  expectError(gl, gl.INVALID_OPERATION, () => gl.clear(gl.COLOR_BUFFER_BIT))
  expectError(gl, gl.INVALID_OPERATION, () => gl.clearBufferiv(gl.COLOR, 0, [0, 0, 0, 0]))
  expectError(gl, gl.INVALID_VALUE, () => gl.clearBufferuiv(gl.COLOR, 0, [0, 0, 0, 0], 1))
  expectError(gl, gl.INVALID_VALUE, () => gl.clearBufferuiv(gl.COLOR, 8, [0, 0, 0, 0]))
  expectError(gl, gl.INVALID_ENUM, () => gl.clearBufferfv(gl.STENCIL, 0, [0]))
  expectError(gl, gl.INVALID_VALUE, () => gl.clearBufferfi(gl.DEPTH_STENCIL, 1, 0, 0))
  gl.clearBufferuiv(gl.COLOR, 0, [9, 1, 2, 3, 0xffffffff], 1)
  const pixel = new Uint32Array(4)
  gl.readPixels(0, 0, 1, 1, gl.RGBA_INTEGER, gl.UNSIGNED_INT, pixel)
  expect([...pixel]).toEqual([1, 2, 3, 0xffffffff])
})

// biome-ignore format: one case a line
test.each([
  ['R8', 'RED', 'UNSIGNED_BYTE', [0.2, 0, 0, 0], Uint8Array.of(51)],
  ['RGB8', 'RGBA', 'UNSIGNED_BYTE', [1, 0.2, 0.4, 0], Uint8Array.of(255, 51, 102, 255)],
  ['SRGB8_ALPHA8', 'RGBA', 'UNSIGNED_BYTE', [0.5, 0, 1, 0.2], Uint8Array.of(188, 0, 255, 51)],
  ['RGB565', 'RGB', 'UNSIGNED_SHORT_5_6_5', [1, 1 / 63, 2 / 31, 0], Uint16Array.of(0xf822)],
  ['RGBA4', 'RGBA', 'UNSIGNED_SHORT_4_4_4_4', [1 / 15, 2 / 15, 3 / 15, 1], Uint16Array.of(0x123f)],
  ['RGB5_A1', 'RGBA', 'UNSIGNED_SHORT_5_5_5_1', [0, 1, 0, 1], Uint16Array.of(0x07c1)],
  ['RGB10_A2', 'RGBA', 'UNSIGNED_INT_2_10_10_10_REV', [1, 0, 1 / 1023, 1], Uint32Array.of(0xc01003ff)],
  ['RGB10_A2UI', 'RGBA_INTEGER', 'UNSIGNED_INT_2_10_10_10_REV', [1, 1023, 0, 2], Uint32Array.of(0x800ffc01)],
  ['RG8I', 'RG_INTEGER', 'BYTE', [-128, 127, 0, 0], Int8Array.of(-128, 127)],
  ['R16UI', 'RED_INTEGER', 'UNSIGNED_SHORT', [65535, 0, 0, 0], Uint16Array.of(65535)],
  ['RG32UI', 'RG_INTEGER', 'UNSIGNED_INT', [0xffffffff, 7, 0, 0], Uint32Array.of(0xffffffff, 7)],
  ['RGBA16F', 'RGBA', 'HALF_FLOAT', [1, -2, 65504, 0.5], Uint16Array.of(0x3c00, 0xc000, 0x7bff, 0x3800)],
  ['R32F', 'RED', 'FLOAT', [-1.5, 0, 0, 0], Float32Array.of(-1.5)],
  ['R11F_G11F_B10F', 'RGB', 'UNSIGNED_INT_10F_11F_11F_REV', [1, 2, 0.5, 0], Uint32Array.of(0x3c0 | (0x400 << 11) | (0x1c0 << 22))],
] as const)('%s is read in its own format and type', (internalformat, format, type, color, expected) => {
  const gl = createTestContext(2)
  gl.getExtension('EXT_color_buffer_float')
  bindNewFramebuffer(gl, gl[internalformat])
  const method = internalformat.endsWith('UI') ? 'clearBufferuiv' : internalformat.endsWith('I') ? 'clearBufferiv' : 'clearBufferfv'
  gl[method](gl.COLOR, 0, [...color])
  expect(gl.getParameter(gl.IMPLEMENTATION_COLOR_READ_FORMAT)).toBe(gl[format])
  expect(gl.getParameter(gl.IMPLEMENTATION_COLOR_READ_TYPE)).toBe(gl[type])
  const pixel = expected.slice().fill(1)
  gl.readPixels(1, 1, 1, 1, gl[format], gl[type], pixel)
  expect(pixel).toEqual(expected)
})

test('readPixels validates its format, type and destination', () => {
  const gl = createTestContext(2)
  const bytes = new Uint8Array(4)
  const read =
    (format: GLenum, type: GLenum, pixels: ArrayBufferView | null, width = 1) =>
    () =>
      gl.readPixels(0, 0, width, 1, format, type, pixels)
  expectError(gl, gl.INVALID_ENUM, read(gl.DEPTH_COMPONENT, gl.UNSIGNED_BYTE, bytes))
  expectError(gl, gl.INVALID_ENUM, read(gl.LUMINANCE, gl.UNSIGNED_BYTE, bytes))
  expectError(gl, gl.INVALID_OPERATION, read(gl.RGB, gl.UNSIGNED_BYTE, bytes))
  expectError(gl, gl.INVALID_OPERATION, read(gl.RGBA, gl.FLOAT, new Float32Array(4)))
  expectError(gl, gl.INVALID_OPERATION, read(gl.RGBA, gl.UNSIGNED_BYTE, new Int8Array(4)))
  expectError(gl, gl.INVALID_OPERATION, read(gl.RGBA, gl.UNSIGNED_BYTE, bytes, 2))
  expectError(gl, gl.INVALID_VALUE, read(gl.RGBA, gl.UNSIGNED_BYTE, bytes, -1))
  expectError(gl, gl.INVALID_VALUE, read(gl.RGBA, gl.UNSIGNED_BYTE, null))
  expectError(gl, gl.INVALID_OPERATION, () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, 0))
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, gl.createBuffer())
  expectError(gl, gl.INVALID_OPERATION, read(gl.RGBA, gl.UNSIGNED_BYTE, bytes))
  expectError(gl, gl.INVALID_OPERATION, () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, 0))
})

test('readPixels writes only the pixels inside the framebuffer, where the pack parameters put them', async () => {
  const gl = createTestContext(2, { antialias: true })
  const buffer = gl.createBuffer()
  const [position, size, small] = [fc.integer({ min: -2, max: 4 }), fc.nat(7), fc.nat(2)]
  const parameters = { x: position, y: position, width: size, height: size, skipPixels: small, skipRows: small }
  const options = { offset: small, alignment: fc.constantFrom(1, 8), usesBuffer: fc.boolean() }
  const property = fc.property(fc.record({ ...parameters, ...options }), (input) => {
    const { x, y, width, height, skipPixels, skipRows, offset, alignment, usesBuffer } = input
    clearColorBuffer(gl, RED)
    clearColorBuffer(gl, GREEN, [1, 2, 3, 1])
    gl.pixelStorei(gl.PACK_ROW_LENGTH, 9)
    gl.pixelStorei(gl.PACK_SKIP_PIXELS, skipPixels)
    gl.pixelStorei(gl.PACK_SKIP_ROWS, skipRows)
    gl.pixelStorei(gl.PACK_ALIGNMENT, alignment)
    const actual = new Uint8Array(400).fill(7)
    const expected = actual.slice()
    for (let row = Math.max(y, 0); row < Math.min(y + height, 4); row++) {
      for (let column = Math.max(x, 0); column < Math.min(x + width, 4); column++) {
        const start = offset + (skipRows + row - y) * (alignment === 8 ? 40 : 36) + 4 * (skipPixels + column - x)
        expected.set(row === 2 && column > 0 ? GREEN : RED, start)
      }
    }
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, usesBuffer ? buffer : null)
    if (usesBuffer) {
      gl.bufferData(gl.PIXEL_PACK_BUFFER, actual, gl.STREAM_READ)
      gl.readPixels(x, y, width, height, gl.RGBA, gl.UNSIGNED_BYTE, offset)
      gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, actual)
    } else gl.readPixels(x, y, width, height, gl.RGBA, gl.UNSIGNED_BYTE, actual, offset)
    expect(actual).toEqual(expected)
  })
  await fc.assert(property, { seed: 1, numRuns: 200 })
  expectError(gl, gl.NO_ERROR)
})

test('a format without alpha reads as opaque', () => {
  const gl = createTestContext(1, { alpha: false })
  expect(readPixel(gl)).toEqual([0, 0, 0, 255])
  clearColorBuffer(gl, [1, 2, 3, 4])
  expect(readPixel(gl)).toEqual([1, 2, 3, 255])
})
