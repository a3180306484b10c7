// The default uniform block (OpenGL ES 3.0, section 2.12.6).
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createQuadProgram, createTestContext, drawQuad, expectError } from '../fixtures.ts'
import { createExpressionProgram, createFloatContext, createRange, drawAndRead } from './fixtures.ts'

function setUp(declarations: string, components: string) {
  const gl = createFloatContext()
  const program = createExpressionProgram(gl, declarations, components)
  const locate = (name: string) => gl.getUniformLocation(program, name)
  return { gl, program, locate, getUniform: (name: string) => gl.getUniform(program, locate(name)) }
}

test('the active uniforms are those that main references, split into leaves', () => {
  const { gl, program, locate } = setUp(
    `struct S { vec2 a; bool b[2]; sampler2D c; }; uniform S s[2]; uniform float unused, uncalled; uniform mat3x2 m;
    float f() { return uncalled; }`,
    's[1].a, m[0]',
  )
  const infos = createRange(gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS)).map((index) =>
    gl.getActiveUniform(program, index),
  )
  expect(infos.map(({ name, size, type }) => [name, size, type])).toEqual([
    ...[0, 1].flatMap((index) => [
      [`s[${index}].a`, 1, gl.FLOAT_VEC2],
      [`s[${index}].b[0]`, 2, gl.BOOL],
      [`s[${index}].c`, 1, gl.SAMPLER_2D],
    ]),
    ['m', 1, gl.FLOAT_MAT3x2],
  ])
  expect(['s[1].b', 's[1].b[0]', 's[1].b[1]'].map(locate)).not.toContain(null)
  expect(['s', 's[1]', 's[1].b[2]', 's[1].b[-1]', 'm[0]', 'unused'].map(locate)).toEqual(new Array(6).fill(null))
  expect(gl.getUniformIndices(program, ['m', 's[0].b', 's[0].b[1]'])).toEqual([6, 1, gl.INVALID_INDEX])
})

test('each scalar type reaches the shader and getUniform', () => {
  const { gl, locate, getUniform } = setUp(
    'uniform vec2 f; uniform int i; uniform uvec2 u; uniform bvec2 b;',
    'f.y, i, u.x >> 24, b.y',
  )
  expect(drawAndRead(gl)).toEqual([0, 0, 0, 0])
  gl.uniform2f(locate('f'), 1, 0.5)
  gl.uniform1i(locate('i'), -3)
  gl.uniform2uiv(locate('u'), [0xffffffff, 2])
  gl.uniform2f(locate('b'), 0, 0.25)
  expect(drawAndRead(gl)).toEqual([0.5, -3, 255, 1])
  expect([...'fiub'].map(getUniform)).toEqual([
    Float32Array.of(1, 0.5),
    -3,
    Uint32Array.of(0xffffffff, 2),
    [false, true],
  ])
})

test('a transposed matrix is given by rows', () => {
  const { gl, locate, getUniform } = setUp('uniform mat2x3 m[2];', 'm[1][1], 0')
  gl.uniformMatrix2x3fv(locate('m'), true, createRange(13), 1)
  expect([...getUniform('m[1]')]).toEqual([7, 9, 11, 8, 10, 12])
  expect(drawAndRead(gl)).toEqual([8, 10, 12, 0])
})

test('a list writes from its element to the end of the array, and no further', async () => {
  const { gl, locate, getUniform } = setUp('struct S { float a[4]; float next; }; uniform S s;', 's.next')
  await fc.assert(
    fc.property(fc.nat(3), fc.nat(3), fc.integer({ min: 1, max: 6 }), (element, srcOffset, srcLength) => {
      gl.uniform1fv(locate('s.a'), [-1, -1, -1, -1])
      gl.uniform1fv(locate(`s.a[${element}]`), createRange(10), srcOffset, srcLength)
      const expected = createRange(4).map((index) =>
        index >= element && index < element + srcLength ? index - element + srcOffset : -1,
      )
      expect(createRange(4).map((index) => getUniform(`s.a[${index}]`))).toEqual(expected)
      expect(getUniform('s.next')).toBe(0)
    }),
    { seed: 1, numRuns: 40 },
  )
})

test('invalid calls change nothing', () => {
  const { gl, program, locate, getUniform } = setUp('uniform vec2 v; uniform sampler2D s[2];', 'texture(s[0], v)')
  const location = locate('v')
  expectError(gl, gl.NO_ERROR, () => gl.uniform1f(null, 1))
  expectError(gl, gl.INVALID_OPERATION, () => gl.uniform1f(location, 1))
  expectError(gl, gl.INVALID_OPERATION, () => gl.uniform2i(location, 1, 1))
  expectError(gl, gl.INVALID_OPERATION, () => gl.uniform2fv(location, [1, 1, 1, 1]))
  expectError(gl, gl.INVALID_VALUE, () => gl.uniform2fv(location, [1, 1, 1]))
  expectError(gl, gl.INVALID_VALUE, () => gl.uniform2fv(location, []))
  expectError(gl, gl.INVALID_VALUE, () => gl.uniform2fv(location, [1, 1], 1, 2))
  expectError(gl, gl.INVALID_OPERATION, () => gl.uniform1f(locate('s'), 1))
  expectError(gl, gl.INVALID_VALUE, () => gl.uniform1iv(locate('s'), [1, 32]))
  expect([...getUniform('v'), getUniform('s')]).toEqual([0, 0, 0])
  gl.uniform2f(location, 1, 1)
  gl.linkProgram(program)
  expectError(gl, gl.INVALID_OPERATION, () => gl.uniform2f(location, 2, 2))
  expectError(gl, gl.INVALID_OPERATION, () => gl.getUniform(program, location))
  expect([...getUniform('v')]).toEqual([0, 0])
})

test('WebGL 1 does not transpose', () => {
  const gl = createTestContext(1)
  const program = createQuadProgram(gl, 'uniform highp mat2 m; void main() { gl_FragColor = vec4(m); }')
  expectError(gl, gl.INVALID_VALUE, () => gl.uniformMatrix2fv(gl.getUniformLocation(program, 'm'), true, [1, 2, 3, 4]))
})

test('programs with the same source have their own uniforms', () => {
  const { gl, program, locate } = setUp('uniform float x;', 'x')
  gl.uniform1f(locate('x'), 2)
  createExpressionProgram(gl, 'uniform float x;', 'x')
  expect(drawAndRead(gl)).toEqual([0, 0, 0, 0])
  gl.useProgram(program)
  expect(drawAndRead(gl)).toEqual([2, 2, 2, 2])
})

test('samplers of different types cannot share a unit', () => {
  const { gl, program, locate } = setUp(
    'uniform sampler2D a; uniform samplerCube b;',
    'texture(a, vec2(0)) + texture(b, vec3(1))',
  )
  const validate = () => {
    gl.validateProgram(program)
    return gl.getProgramParameter(program, gl.VALIDATE_STATUS)
  }
  expect(validate()).toBe(false)
  expectError(gl, gl.INVALID_OPERATION, () => drawQuad(gl))
  gl.uniform1i(locate('b'), 31)
  expect(validate()).toBe(true)
  expect(drawAndRead(gl)).toEqual([0, 0, 0, 2])
})

test.each([
  [-1, 1],
  [1, 2],
  [2, 2],
  [0x7fffffff, 2],
])('the index %i stays inside its own array', (index, expected) => {
  const { gl, locate } = setUp(
    'struct S { float before, a[2], after; }; uniform S s[2]; uniform int i; float pick() { float a[2] = s[0].a; return a[i]; }',
    's[0].a[i], s[i].a[i], pick(), s[i].after',
  )
  for (const element of ['s[0]', 's[1]']) gl.uniform1fv(locate(`${element}.a`), [1, 2])
  gl.uniform1f(locate('s[0].after'), 1)
  gl.uniform1f(locate('s[1].after'), 2)
  gl.uniform1i(locate('i'), index)
  expect(drawAndRead(gl)).toEqual(new Array(4).fill(expected))
})
