import { expect, test } from 'vitest'
import { createProgram, createTestContext, drawQuad, expectError, type TestContextOptions } from '../fixtures.ts'
import { EMPTY, FULL, readRed, setPixelPositions, takeCoverage } from './fixtures.ts'

const CLIP_DISTANCE0 = 0x3000
const HEADER = '#version 300 es\n#extension GL_ANGLE_clip_cull_distance : require\nprecision highp float;\n'

/** A context whose program runs `statements` after it has set `gl_Position` to the attribute `p`. */
function createDistanceContext(statements: string, red = '1.0', options?: TestContextOptions): WebGL2RenderingContext {
  const gl = createTestContext(2, options)
  gl.getExtension('WEBGL_clip_cull_distance')
  createProgram(
    gl,
    `${HEADER} in vec4 p; void main() { gl_Position = p; ${statements} }`,
    `${HEADER} out vec4 color; void main() { color = vec4(${red}); }`,
  )
  return gl
}

test('the capabilities need the extension', () => {
  const gl = createTestContext(2)
  expectError(gl, gl.INVALID_ENUM, () => gl.enable(CLIP_DISTANCE0))
  gl.getExtension('WEBGL_clip_cull_distance')
  expectError(gl, gl.NO_ERROR, () => gl.enable(CLIP_DISTANCE0 + 7))
  expectError(gl, gl.INVALID_ENUM, () => gl.enable(CLIP_DISTANCE0 + 8))
  expect(gl.getParameter(CLIP_DISTANCE0 + 7)).toBe(true)
})

test('only the enabled clip distances clip, and clipped fragments write no depth', () => {
  const gl = createDistanceContext('gl_ClipDistance[0] = p.x; gl_ClipDistance[7] = p.y + 0.5;')
  const draw = (): string => {
    drawQuad(gl)
    return takeCoverage(gl)
  }
  expect(draw()).toBe(FULL)
  gl.enable(CLIP_DISTANCE0 + 7)
  expect(draw()).toBe('#### #### #### ....')
  gl.enable(CLIP_DISTANCE0)
  gl.enable(gl.DEPTH_TEST)
  expect(draw()).toBe('..## ..## ..## ....')
  gl.disable(CLIP_DISTANCE0)
  expect(draw()).toBe('##.. ##.. ##.. ....')
})

test('points and lines are clipped', () => {
  const gl = createDistanceContext('gl_ClipDistance[0] = p.x; gl_PointSize = 2.0;')
  gl.enable(CLIP_DISTANCE0)
  setPixelPositions(gl, [1.75, 1, 2.25, 3, 0, 0.5, 4, 0.5])
  gl.drawArrays(gl.POINTS, 0, 2)
  gl.drawArrays(gl.LINES, 2, 2)
  expect(takeCoverage(gl)).toBe('.##. .##. .... ..##')
})

test('a clip distance of zero along an edge removes none of its samples', () => {
  const gl = createDistanceContext('gl_ClipDistance[0] = gl_VertexID == 2 ? 1.0 : 0.0;', '1.0', { antialias: true })
  setPixelPositions(gl, [0, 0.7, 4, 0.7, 0, 4])
  gl.drawArrays(gl.TRIANGLES, 0, 3)
  const expected = readRed(gl)
  expect(expected[0]).toBe(64)
  gl.clear(gl.COLOR_BUFFER_BIT)
  gl.enable(CLIP_DISTANCE0)
  gl.drawArrays(gl.TRIANGLES, 0, 3)
  expect(readRed(gl)).toEqual(expected)
})

test('a primitive is culled only if one distance is negative at all its vertices', () => {
  const draw = (negativeVertices: number[]): string => {
    const statements = negativeVertices.map(
      (bits, index) => `gl_CullDistance[${index}] = -float((${bits} >> gl_VertexID) & 1);`,
    )
    const gl = createDistanceContext(statements.join(''))
    // The left edge passes through pixel centers, where one barycentric weight is 0.
    setPixelPositions(gl, [0.5, -8, 20, 0.5, 0.5, 20])
    gl.drawArrays(gl.TRIANGLES, 0, 3)
    return takeCoverage(gl)
  }
  expect([[0], [0b101], [0b011, 0b110], [0, 0b111]].map(draw)).toEqual([FULL, FULL, FULL, EMPTY])
})

test('the fragment shader reads interpolated distances, from arrays of the same length', () => {
  const statements = 'gl_ClipDistance[0] = p.x; gl_CullDistance[1] = 2.0 - p.x;'
  const gl = createDistanceContext(statements, '(gl_ClipDistance[0] + 5.0 * gl_CullDistance[1]) / 255.0', { height: 1 })
  drawQuad(gl)
  expect(readRed(gl)).toEqual([13, 11, 9, 7])
  expect(() => createDistanceContext(statements, 'gl_ClipDistance[1]')).toThrow('gl_ClipDistance has length 1')
})
