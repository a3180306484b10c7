import { describe, expect, test } from 'vitest'
import { createProgram, createQuadProgram, createTestContext, drawQuad, expectError } from '../fixtures.ts'
import {
  bindColorBuffers,
  EMPTY,
  FULL,
  getExtension,
  readRed,
  setAttribute,
  setIndices,
  setPixelPositions,
  takeCoverage,
  useColorProgram,
} from './fixtures.ts'

/** The centers of the corner pixels, counterclockwise from the bottom left. */
const CORNER_CENTERS = [0.5, 0.5, 3.5, 0.5, 3.5, 3.5, 0.5, 3.5]
/** The centers of the pixels of the bottom row. */
const ROW_CENTERS = [0.5, 0.5, 1.5, 0.5, 2.5, 0.5, 3.5, 0.5]

const INSTANCED_VERTEX_SOURCE = `attribute vec4 position; attribute float row;
  void main() { gl_Position = position + vec4(0, row / 2.0, 0, 0); gl_PointSize = 1.0; }`
const WHITE_FRAGMENT_SOURCE = 'void main() { gl_FragColor = vec4(1); }'

describe.each([1, 2] as const)('WebGL %i', (version) => {
  test.each([
    ['POINTS', CORNER_CENTERS, '#..# .... .... #..#'],
    ['LINES', [0, 0.5, 4, 0.5, 2.5, 2, 2.5, 4, 0, 0], '..#. ..#. .... ####'],
    ['LINE_STRIP', [0, 0.5, 3.75, 0.5, 3.75, 4], '...# ...# ...# ####'],
    ['LINE_LOOP', [0.25, 0.25, 3.75, 0.25, 3.75, 3.75, 0.25, 3.75], '#### #..# #..# ####'],
    ['TRIANGLES', [0, 0, 4.5, 0, 0, 4.5, 4, 4], '#... ##.. ###. ####'],
    ['TRIANGLE_STRIP', [0, 0, 2, 0, 0, 4, 2, 4], '##.. ##.. ##.. ##..'],
    ['TRIANGLE_FAN', [0, 0, 4, 0, 4, 2, 0, 2], '.... .... #### ####'],
  ] as const)('%s is drawn from arrays and from indices', (mode, coordinates, expected) => {
    const gl = createTestContext(version)
    const count = coordinates.length / 2
    useColorProgram(gl)
    setPixelPositions(gl, [9, 9, ...coordinates])
    gl.drawArrays(gl[mode], 1, count)
    expect(takeCoverage(gl)).toBe(expected)
    gl.getExtension('OES_element_index_uint')
    for (const [type, ArrayType] of [
      [gl.UNSIGNED_BYTE, Uint8Array],
      [gl.UNSIGNED_SHORT, Uint16Array],
      [gl.UNSIGNED_INT, Uint32Array],
    ] as const) {
      setIndices(
        gl,
        new ArrayType(count + 1).map((_, index) => index),
      )
      gl.drawElements(gl[mode], count, type, ArrayType.BYTES_PER_ELEMENT)
      expect(takeCoverage(gl)).toBe(expected)
    }
  })

  test('the largest index restarts a strip in WebGL 2 only', () => {
    const gl = createTestContext(version)
    useColorProgram(gl)
    setIndices(gl, Uint8Array.of(0, 1, 255, 3, 2))
    setPixelPositions(gl, [0, 0.5, 3.75, 0.5, 0, 3.5, 3.75, 3.5, ...new Array(2 * 251).fill(0), 3.75, 2])
    gl.drawElements(gl.LINE_STRIP, 5, gl.UNSIGNED_BYTE, 0)
    expect(takeCoverage(gl)).toBe(version === 1 ? '#### ...# ...# ####' : '#### .... .... ####')
  })

  test('invalid draws raise their errors and draw nothing', () => {
    const gl = createTestContext(version)
    expectError(gl, gl.INVALID_OPERATION, () => gl.drawArrays(gl.POINTS, 0, 0))
    useColorProgram(gl)
    gl.enableVertexAttribArray(5)
    expectError(gl, gl.INVALID_OPERATION, () => gl.drawArrays(gl.POINTS, 0, -1))
    gl.disableVertexAttribArray(5)
    setPixelPositions(gl, CORNER_CENTERS)
    expectError(gl, gl.INVALID_ENUM, () => gl.drawArrays(7, 0, 0))
    expectError(gl, gl.INVALID_VALUE, () => gl.drawArrays(gl.POINTS, -1, 1))
    expectError(gl, gl.INVALID_VALUE, () => gl.drawArrays(gl.POINTS, 0, -1))
    expectError(gl, gl.INVALID_OPERATION, () => gl.drawElements(gl.POINTS, 0, gl.UNSIGNED_SHORT, 0))
    setIndices(gl, Uint16Array.of(0, 1, 2))
    expectError(gl, gl.INVALID_ENUM, () => gl.drawElements(gl.POINTS, 1, gl.FLOAT, 0))
    expectError(gl, version === 1 ? gl.INVALID_ENUM : gl.NO_ERROR, () =>
      gl.drawElements(gl.POINTS, 0, gl.UNSIGNED_INT, 0),
    )
    expectError(gl, gl.INVALID_VALUE, () => gl.drawElements(gl.POINTS, 1, gl.UNSIGNED_SHORT, -2))
    for (const [count, offset] of [
      [1, 1],
      [4, 0],
      [3, 2],
      [1, 0x100000000],
      [0x7fffffff, 0],
    ])
      expectError(gl, gl.INVALID_OPERATION, () => gl.drawElements(gl.POINTS, count, gl.UNSIGNED_SHORT, offset))
    expectError(gl, gl.NO_ERROR, () => gl.drawElements(gl.POINTS, 0, gl.UNSIGNED_SHORT, 100))
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer())
    expectError(gl, gl.INVALID_FRAMEBUFFER_OPERATION, () => gl.drawArrays(gl.POINTS, 0, 0))
    gl.bindFramebuffer(gl.FRAMEBUFFER, null)
    expect(takeCoverage(gl)).toBe(EMPTY)
  })

  test('stencil faces must agree in their low 8 bits while the test is enabled', () => {
    const gl = createTestContext(version, { stencil: true })
    useColorProgram(gl)
    gl.stencilMaskSeparate(gl.BACK, 1)
    expectError(gl, gl.NO_ERROR, () => drawQuad(gl))
    gl.enable(gl.STENCIL_TEST)
    for (let attempt = 0; attempt < 2; attempt++)
      expectError(gl, gl.INVALID_OPERATION, () => gl.drawArrays(gl.POINTS, 0, 1))
    gl.stencilMaskSeparate(gl.BACK, 255)
    expectError(gl, gl.NO_ERROR, () => drawQuad(gl))
    gl.stencilFuncSeparate(gl.FRONT, gl.ALWAYS, 1, 255)
    expectError(gl, gl.INVALID_OPERATION, () => drawQuad(gl))
  })

  test('a vertex outside its buffer reads as zero', () => {
    const gl = createTestContext(version, { width: 3, height: 3 })
    useColorProgram(gl)
    setPixelPositions(gl, [0.5, 0.5])
    for (const first of [1, 0x7fffffff]) {
      expectError(gl, gl.NO_ERROR, () => gl.drawArrays(gl.POINTS, first, 3))
      expect(takeCoverage(gl)).toBe('... .#. ...')
    }
  })

  test('multi-draw numbers its draws, and draws nothing if one is invalid', () => {
    const gl = createTestContext(version)
    const extension = getExtension<WEBGL_multi_draw>(gl, 'WEBGL_multi_draw')
    createProgram(
      gl,
      `#extension GL_ANGLE_multi_draw : require
      attribute vec4 position;
      void main() { gl_Position = position + vec4(0, float(gl_DrawID) / 2.0, 0, 0); gl_PointSize = 1.0; }`,
      WHITE_FRAGMENT_SOURCE,
    )
    setPixelPositions(gl, ROW_CENTERS)
    setIndices(gl, Uint8Array.of(0, 1, 2, 3))
    const [starts, counts, instanceCounts] = [[9, 0, 0, 2], Int32Array.of(1, 0, 2), [9, 9, 0, 1, 1]]
    extension.multiDrawArraysWEBGL(gl.POINTS, starts, 1, counts, 0, 3)
    expect(takeCoverage(gl)).toBe('.... ..## .... #...')
    extension.multiDrawElementsWEBGL(gl.POINTS, counts, 0, gl.UNSIGNED_BYTE, starts, 1, 3)
    expect(takeCoverage(gl)).toBe('.... ..## .... #...')
    extension.multiDrawArraysInstancedWEBGL(gl.POINTS, starts, 1, counts, 0, instanceCounts, 2, 3)
    expect(takeCoverage(gl)).toBe('.... ..## .... ....')
    extension.multiDrawElementsInstancedWEBGL(gl.POINTS, counts, 0, gl.UNSIGNED_BYTE, starts, 1, instanceCounts, 2, 3)
    expect(takeCoverage(gl)).toBe('.... ..## .... ....')
    expectError(gl, gl.INVALID_VALUE, () => extension.multiDrawArraysWEBGL(gl.POINTS, [0, 0], 0, [4, -1], 0, 2))
    expectError(gl, gl.INVALID_VALUE, () => extension.multiDrawArraysWEBGL(gl.POINTS, [0], 0, [4], 0, -1))
    expectError(gl, gl.INVALID_OPERATION, () => extension.multiDrawArraysWEBGL(gl.POINTS, [0, 0], 1, [4, 4], 0, 2))
    gl.drawArrays(gl.POINTS, 1, 1)
    expect(takeCoverage(gl)).toBe('.... .... .... .#..')
  })
})

test('ANGLE_instanced_arrays needs a per-vertex attribute, and instances inside their buffer', () => {
  const gl = createTestContext(1)
  const extension = getExtension<ANGLE_instanced_arrays>(gl, 'ANGLE_instanced_arrays')
  createProgram(gl, INSTANCED_VERTEX_SOURCE, WHITE_FRAGMENT_SOURCE, (program) =>
    gl.bindAttribLocation(program, 1, 'row'),
  )
  setPixelPositions(gl, ROW_CENTERS)
  setAttribute(gl, 1, 1, [1, 3])
  setIndices(gl, Uint8Array.of(3))
  extension.vertexAttribDivisorANGLE(1, 2)
  extension.drawArraysInstancedANGLE(gl.POINTS, 0, 2, 2)
  extension.drawElementsInstancedANGLE(gl.POINTS, 1, gl.UNSIGNED_BYTE, 0, 4)
  expect(takeCoverage(gl)).toBe('...# .... ##.# ....')
  expectError(gl, gl.INVALID_OPERATION, () => extension.drawArraysInstancedANGLE(gl.POINTS, 0, 2, 5))
  expectError(gl, gl.INVALID_VALUE, () => extension.drawArraysInstancedANGLE(gl.POINTS, 0, 2, -1))
  extension.vertexAttribDivisorANGLE(0, 1)
  expectError(gl, gl.INVALID_OPERATION, () => extension.drawArraysInstancedANGLE(gl.POINTS, 0, 1, 1))
})

test('gl_VertexID starts at `first`, and gl_InstanceID at 0', () => {
  const gl = createTestContext(2)
  createProgram(
    gl,
    `#version 300 es
    void main() { gl_Position = vec4(vec2(gl_VertexID, gl_InstanceID) / 2.0 - 0.75, 0, 1); }`,
    '#version 300 es\nout lowp vec4 color; void main() { color = vec4(1); }',
  )
  gl.drawArraysInstanced(gl.POINTS, 1, 2, 3)
  expect(takeCoverage(gl)).toBe('.... .##. .##. .##.')
  setIndices(gl, Uint16Array.of(3, 0))
  gl.drawElementsInstanced(gl.POINTS, 2, gl.UNSIGNED_SHORT, 0, 2)
  expect(takeCoverage(gl)).toBe('.... .... #..# #..#')
  gl.drawRangeElements(gl.POINTS, 0, 0, 2, gl.UNSIGNED_SHORT, 0)
  expect(takeCoverage(gl)).toBe('.... .... .... #..#')
  expectError(gl, gl.INVALID_VALUE, () => gl.drawRangeElements(gl.POINTS, 1, 0, 2, gl.UNSIGNED_SHORT, 0))
})

test('a huge draw is rejected, and the context stays usable', () => {
  const gl = createTestContext(2)
  useColorProgram(gl)
  expectError(gl, gl.OUT_OF_MEMORY, () => gl.drawArrays(gl.TRIANGLES, 0, 0x7fffffff))
  expectError(gl, gl.OUT_OF_MEMORY, () => gl.drawArraysInstanced(gl.POINTS, 0, 1, 0x7fffffff))
  expectError(gl, gl.OUT_OF_MEMORY, () => gl.drawArraysInstanced(gl.POINTS, 0, 1 << 20, 1 << 20))
  drawQuad(gl)
  expectError(gl, gl.INVALID_OPERATION, () => gl.drawArrays(gl.TRIANGLES, 0, 0x7fffffff))
  expect(takeCoverage(gl)).toBe(FULL)
})

test('every written draw buffer needs an output of its type', () => {
  const gl = createTestContext(2)
  createQuadProgram(gl, '#version 300 es\nout lowp vec4 color; void main() { color = vec4(1); }')
  for (const formats of [[gl.RGBA8UI], [gl.RGBA8, gl.RGBA8]]) {
    bindColorBuffers(gl, formats)
    expectError(gl, gl.INVALID_OPERATION, () => drawQuad(gl))
    gl.colorMask(false, false, false, false)
    expectError(gl, gl.NO_ERROR, () => drawQuad(gl))
    gl.colorMask(true, true, true, true)
    gl.enable(gl.RASTERIZER_DISCARD)
    expectError(gl, gl.NO_ERROR, () => drawQuad(gl))
    gl.disable(gl.RASTERIZER_DISCARD)
  }
  expect(takeCoverage(gl)).toBe(EMPTY)
  gl.drawBuffers([gl.COLOR_ATTACHMENT0, gl.NONE])
  drawQuad(gl)
  expect(takeCoverage(gl)).toBe(FULL)
})

test('each of many index ranges of one buffer draws its own points', () => {
  const gl = createTestContext(2, { width: 4, height: 1 })
  useColorProgram(gl)(1 / 255, 0, 0, 0)
  setPixelPositions(gl, ROW_CENTERS)
  // In a key of 24 bits, the range (256, 1) has the hash of (0, 16129).
  const indices = new Uint8Array(20_000).fill(255)
  indices.set([0, 1], 256)
  indices[16_000] = 3
  setIndices(gl, indices)
  gl.enable(gl.BLEND)
  gl.blendFunc(gl.ONE, gl.ONE)
  for (let offset = 0; offset < 1500; offset++) gl.drawElements(gl.POINTS, 1, gl.UNSIGNED_BYTE, offset)
  for (const [offset, count] of [
    [256, 1],
    [0, 16_129],
    [256, 1],
  ])
    gl.drawElements(gl.POINTS, count, gl.UNSIGNED_BYTE, offset)
  expect(readRed(gl)).toEqual([4, 2, 0, 1])
})
