import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createQuadProgram, createTestContext, drawQuad, expectError, readPixel } from '../fixtures.ts'
import {
  BLACK,
  BLUE,
  bindNewTexture,
  drawLookup,
  evaluateLookup,
  fillImage,
  GREEN,
  RED,
  readImage,
  repeatColor,
} from './fixtures.ts'

test('keeps every face and level, in whatever order and through whatever sizes they are defined', async () => {
  const gl = createTestContext(2)
  const images = [0, 1, 2].flatMap((level) => [0, 1, 2, 3, 4, 5].map((face) => ({ level, face })))
  const orders = fc.shuffledSubarray(images, { minLength: images.length })
  const property = fc.property(orders, fc.subarray(images), (order, redefined) => {
    const texture = bindNewTexture(gl, gl.TEXTURE_CUBE_MAP)
    const define = ({ level, face }: (typeof images)[number], size = 4 >> level) =>
      fillImage(gl, gl.TEXTURE_CUBE_MAP_POSITIVE_X + face, level, size, size, [level, face, size, 255])
    for (const image of order) define(image)
    for (const image of redefined) define(image, 3)
    for (const image of redefined) define(image)
    for (const { level, face } of images) {
      const target = gl.TEXTURE_CUBE_MAP_POSITIVE_X + face
      expect(readImage(gl, texture, 1, 1, { level, target })).toEqual([level, face, 4 >> level, 255])
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 10 })
})

test('an image that is redefined without data reads as zero, and the other faces keep their texels', () => {
  const gl = createTestContext(2)
  const texture = bindNewTexture(gl, gl.TEXTURE_CUBE_MAP)
  for (let face = 0; face < 6; face++) fillImage(gl, gl.TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, 1, 1, RED)
  gl.texImage2D(gl.TEXTURE_CUBE_MAP_NEGATIVE_X, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, null)
  expect(drawLookup(gl, 'textureCube(tex, vec3(-1, 0, 0))', 'samplerCube')).toEqual([0, 0, 0, 0])
  expect(readImage(gl, texture, 1, 1, { target: gl.TEXTURE_CUBE_MAP_POSITIVE_X })).toEqual(RED)
})

test('a recorded draw keeps the texels from before an upload', () => {
  const gl = createTestContext(1, { width: 2, height: 1 })
  bindNewTexture(gl)
  createQuadProgram(gl, 'uniform sampler2D tex; void main() { gl_FragColor = texture2D(tex, vec2(0)); }')
  for (const [x, color] of [RED, GREEN].entries()) {
    fillImage(gl, gl.TEXTURE_2D, 0, 1, 1, color)
    gl.viewport(x, 0, 1, 1)
    drawQuad(gl)
  }
  expect([readPixel(gl, 0), readPixel(gl, 1)]).toEqual([RED, GREEN])
})

test('generateMipmap filters the levels from the base level to the maximum level', () => {
  const gl = createTestContext(2)
  const texture = bindNewTexture(gl)
  gl.texImage2D(gl.TEXTURE_2D, 1, gl.R8, 4, 1, 0, gl.RED, gl.UNSIGNED_BYTE, Uint8Array.of(0, 20, 100, 200))
  fillImage(gl, gl.TEXTURE_2D, 3, 1, 1, BLUE)
  expectError(gl, gl.INVALID_OPERATION, () => gl.generateMipmap(gl.TEXTURE_2D))
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, 1)
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, 2)
  gl.generateMipmap(gl.TEXTURE_2D)
  expect(readImage(gl, texture, 2, 1, { level: 2 })).toEqual([10, 0, 0, 255, 150, 0, 0, 255])
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, 3)
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, 3)
  expect(drawLookup(gl)).toEqual(BLUE)
})

test('generateMipmap halves the depth of a 3D texture, and keeps the layers of an array', () => {
  const gl = createTestContext(2)
  const data = Uint8Array.of(...repeatColor([100, 0, 0, 0], 4), ...repeatColor([200, 0, 0, 0], 4))
  const getMips = (target: GLenum, layers: number[]) => {
    const texture = bindNewTexture(gl, target)
    gl.texImage3D(target, 0, gl.RGBA8, 2, 2, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, data)
    gl.generateMipmap(target)
    return layers.map((layer) => readImage(gl, texture, 1, 1, { level: 1, layer })[0])
  }
  expect(getMips(gl.TEXTURE_3D, [0])).toEqual([150])
  expect(getMips(gl.TEXTURE_2D_ARRAY, [0, 1])).toEqual([100, 200])
})

test('generateMipmap needs a renderable and filterable format, and in WebGL 1 a power of two', () => {
  const gl = createTestContext(2)
  for (const internalformat of [gl.R8UI, gl.R8_SNORM, gl.R32F, gl.DEPTH_COMPONENT16]) {
    bindNewTexture(gl)
    gl.texStorage2D(gl.TEXTURE_2D, 2, internalformat, 2, 2)
    expectError(gl, gl.INVALID_OPERATION, () => gl.generateMipmap(gl.TEXTURE_2D))
  }
  const gl1 = createTestContext(1)
  bindNewTexture(gl1)
  fillImage(gl1, gl1.TEXTURE_2D, 0, 3, 2, RED)
  expectError(gl1, gl1.INVALID_OPERATION, () => gl1.generateMipmap(gl1.TEXTURE_2D))
  expectError(gl1, gl1.INVALID_VALUE, () => fillImage(gl1, gl1.TEXTURE_2D, 1, 3, 2, RED))
})

test('texStorage2D replaces every image with immutable zeros, and clamps the base level', () => {
  const gl = createTestContext(2)
  bindNewTexture(gl)
  fillImage(gl, gl.TEXTURE_2D, 0, 8, 4, RED)
  expectError(gl, gl.INVALID_OPERATION, () => gl.texStorage2D(gl.TEXTURE_2D, 5, gl.RGB8, 8, 4))
  expectError(gl, gl.INVALID_VALUE, () => gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGB8, 0, 4))
  expectError(gl, gl.INVALID_ENUM, () => gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGB, 8, 4))
  gl.texStorage2D(gl.TEXTURE_2D, 2, gl.RGB8, 8, 4)
  expect(drawLookup(gl)).toEqual(BLACK)
  expect(gl.getTexParameter(gl.TEXTURE_2D, gl.TEXTURE_IMMUTABLE_LEVELS)).toBe(2)
  expectError(gl, gl.INVALID_OPERATION, () => fillImage(gl, gl.TEXTURE_2D, 0, 8, 4, RED))
  expectError(gl, gl.INVALID_OPERATION, () => gl.texStorage2D(gl.TEXTURE_2D, 2, gl.RGB8, 8, 4))
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, 7)
  expect(evaluateLookup(gl, 'textureSize(tex, 0), 0, 0')).toEqual([4, 2, 0, 0])
})

test('rejects levels, sizes and boxes that are out of range', () => {
  const gl = createTestContext(2)
  const define = (target: GLenum, level: number, width: number, height: number) => () =>
    gl.texImage2D(target, level, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, null)
  const update = (level: number, x: number) => () =>
    gl.texSubImage2D(gl.TEXTURE_2D, level, x, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
  expectError(gl, gl.INVALID_OPERATION, define(gl.TEXTURE_2D, 0, 1, 1))
  bindNewTexture(gl)
  bindNewTexture(gl, gl.TEXTURE_CUBE_MAP)
  expectError(gl, gl.INVALID_ENUM, define(gl.TEXTURE_CUBE_MAP, 0, 1, 1))
  expectError(gl, gl.INVALID_VALUE, define(gl.TEXTURE_CUBE_MAP_POSITIVE_X, 0, 1, 2))
  expectError(gl, gl.INVALID_VALUE, define(gl.TEXTURE_2D, 15, 0, 0))
  expectError(gl, gl.INVALID_VALUE, define(gl.TEXTURE_2D, 14, 2, 1))
  expectError(gl, gl.NO_ERROR, define(gl.TEXTURE_2D, 14, 1, 1))
  expectError(gl, gl.INVALID_OPERATION, update(0, 0))
  expectError(gl, gl.INVALID_VALUE, update(14, 1))
  expectError(gl, gl.INVALID_VALUE, update(14, -1))
})

test('an image that can never fit is OUT_OF_MEMORY', () => {
  const gl = createTestContext(2)
  bindNewTexture(gl, gl.TEXTURE_3D)
  expectError(gl, gl.OUT_OF_MEMORY, () => gl.texStorage3D(gl.TEXTURE_3D, 1, gl.RGBA32F, 2048, 2048, 2048))
  expect(gl.getTexParameter(gl.TEXTURE_3D, gl.TEXTURE_IMMUTABLE_FORMAT)).toBe(false)
})
