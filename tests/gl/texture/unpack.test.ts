import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createTestContext, expectError } from '../fixtures.ts'
import { BLUE, bindNewTexture, drawLookup, evaluateLookup, GREEN, RED, readImage } from './fixtures.ts'

const integer = (min: number, max: number) => fc.integer({ min, max })

test('reads the bytes that the unpack parameters select, from a view or a buffer', async () => {
  const gl = createTestContext(2)
  const texture = bindNewTexture(gl, gl.TEXTURE_3D)
  const buffer = gl.createBuffer()
  const data = Uint8Array.from({ length: 4096 }, (_, index) => (index * 37 + (index >> 8)) & 255)
  const [sizes, counts] = [integer(1, 3), integer(0, 2)]
  const layouts = fc.record({
    size: fc.tuple(sizes, sizes, sizes),
    skip: fc.tuple(counts, counts, counts),
    padding: fc.tuple(counts, counts),
    alignment: fc.constantFrom(1, 2, 4, 8),
    offset: integer(0, 9),
    usesBuffer: fc.boolean(),
  })
  const property = fc.property(layouts, ({ size, skip, padding, alignment, offset, usesBuffer }) => {
    const [width, height, depth] = size
    const [rowLength, imageHeight] = [width + skip[0] + padding[0], height + skip[1] + padding[1]]
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, alignment)
    gl.pixelStorei(gl.UNPACK_ROW_LENGTH, rowLength)
    gl.pixelStorei(gl.UNPACK_IMAGE_HEIGHT, imageHeight)
    gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, skip[0])
    gl.pixelStorei(gl.UNPACK_SKIP_ROWS, skip[1])
    gl.pixelStorei(gl.UNPACK_SKIP_IMAGES, skip[2])
    const leading = [gl.TEXTURE_3D, 0, gl.RGB8, width, height, depth, 0, gl.RGB, gl.UNSIGNED_BYTE] as const
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, usesBuffer ? buffer : null)
    if (usesBuffer) {
      gl.bufferData(gl.PIXEL_UNPACK_BUFFER, data, gl.STATIC_DRAW)
      gl.texImage3D(...leading, offset)
    } else gl.texImage3D(...leading, data, offset)

    const rowBytes = Math.ceil((3 * rowLength) / alignment) * alignment
    for (let layer = 0; layer < depth; layer++) {
      const expected = Array.from({ length: width * height }, (_, index) => {
        const row = (skip[2] + layer) * imageHeight + skip[1] + Math.floor(index / width)
        const start = offset + row * rowBytes + 3 * (skip[0] + (index % width))
        return [...data.subarray(start, start + 3), 255]
      })
      expect(readImage(gl, texture, width, height, { layer })).toEqual(expected.flat())
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 60 })
})

test('flips and premultiplies a typed array', () => {
  const gl = createTestContext(2)
  const texture = bindNewTexture(gl)
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true)
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 8)
  const data = Uint8Array.of(255, 100, 0, 51, 9, 9, 9, 9, ...GREEN)
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, data)
  expect(readImage(gl, texture, 1, 2)).toEqual([...GREEN, 255, 100, 0, 51])
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true)
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 2, gl.RGBA, gl.UNSIGNED_BYTE, data)
  expect(readImage(gl, texture, 1, 2)).toEqual([...GREEN, 51, 20, 0, 51])
  gl.texImage2D(
    gl.TEXTURE_2D,
    0,
    gl.RGBA16F,
    1,
    1,
    0,
    gl.RGBA,
    gl.HALF_FLOAT,
    Uint16Array.of(0x4400, 0x3c00, 0, 0x3800),
  )
  expect(evaluateLookup(gl, 'texelFetch(tex, ivec2(0), 0)')).toEqual([2, 0.5, 0, 0.5])
})

const createImage = (width: number, ...pixels: number[][]) =>
  ({ width, height: pixels.length / width, data: Uint8ClampedArray.from(pixels.flat()) }) as ImageData

test('selects a rectangle of an image source after flipping it', () => {
  const gl = createTestContext(2)
  const texture = bindNewTexture(gl)
  const image = createImage(2, RED, GREEN, RED, BLUE, RED, RED)
  gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, 1)
  gl.pixelStorei(gl.UNPACK_SKIP_ROWS, 1)
  const upload = (height: number) =>
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB8, 1, height, 0, gl.RGB, gl.UNSIGNED_BYTE, image)
  upload(2)
  expect(readImage(gl, texture, 1, 2)).toEqual([...BLUE, ...RED])
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true)
  upload(2)
  expect(readImage(gl, texture, 1, 2)).toEqual([...BLUE, ...GREEN])
  expectError(gl, gl.INVALID_OPERATION, () => upload(3))
})

test('slices an image source into layers', () => {
  const gl = createTestContext(2)
  const texture = bindNewTexture(gl, gl.TEXTURE_2D_ARRAY)
  gl.pixelStorei(gl.UNPACK_IMAGE_HEIGHT, 2)
  gl.texImage3D(
    gl.TEXTURE_2D_ARRAY,
    0,
    gl.RGBA8,
    1,
    1,
    2,
    0,
    gl.RGBA,
    gl.UNSIGNED_BYTE,
    createImage(1, RED, GREEN, BLUE),
  )
  expect([0, 1].map((layer) => readImage(gl, texture, 1, 1, { layer }))).toEqual([RED, BLUE])
})

test("takes luminance from an image source's red channel", () => {
  const gl = createTestContext(1)
  bindNewTexture(gl)
  gl.texImage2D(
    gl.TEXTURE_2D,
    0,
    gl.LUMINANCE_ALPHA,
    gl.LUMINANCE_ALPHA,
    gl.UNSIGNED_BYTE,
    createImage(1, [10, 20, 30, 40]),
  )
  expect(drawLookup(gl)).toEqual([10, 10, 10, 40])
})

test('rejects data that is too short, of the wrong type, or from the wrong source', () => {
  const gl = createTestContext(2)
  bindNewTexture(gl)
  const leading = [gl.TEXTURE_2D, 0, gl.R16UI, 1, 2, 0, gl.RED_INTEGER, gl.UNSIGNED_SHORT] as const
  expectError(gl, gl.NO_ERROR, () => gl.texImage2D(...leading, new Uint16Array(3)))
  expectError(gl, gl.INVALID_OPERATION, () => gl.texImage2D(...leading, new Uint16Array(3), 1))
  expectError(gl, gl.INVALID_OPERATION, () => gl.texImage2D(...leading, new Int16Array(3)))
  expectError(gl, gl.INVALID_OPERATION, () => gl.texImage2D(...leading, 0))
  gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.createBuffer())
  gl.bufferData(gl.PIXEL_UNPACK_BUFFER, 8, gl.STATIC_DRAW)
  expectError(gl, gl.NO_ERROR, () => gl.texImage2D(...leading, 2))
  expectError(gl, gl.INVALID_OPERATION, () => gl.texImage2D(...leading, 1))
  expectError(gl, gl.INVALID_OPERATION, () => gl.texImage2D(...leading, 4))
  expectError(gl, gl.INVALID_VALUE, () => gl.texImage2D(...leading, -2))
  expectError(gl, gl.INVALID_OPERATION, () => gl.texImage2D(...leading, null))
  gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, 1)
  expectError(gl, gl.INVALID_OPERATION, () => gl.texImage2D(...leading, 0))
})

test('validates pixelStorei', () => {
  const gl = createTestContext(1)
  expectError(gl, gl.INVALID_VALUE, () => gl.pixelStorei(gl.UNPACK_ALIGNMENT, 3))
  expectError(gl, gl.INVALID_VALUE, () => gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, 1))
  expectError(gl, gl.INVALID_ENUM, () => gl.pixelStorei(0x0cf2, 1))
  gl.pixelStorei(gl.PACK_ALIGNMENT, 2)
  expect(
    [gl.PACK_ALIGNMENT, gl.UNPACK_ALIGNMENT, gl.UNPACK_FLIP_Y_WEBGL].map((pname) => gl.getParameter(pname)),
  ).toEqual([2, 4, false])
})
