// Uniform blocks. Expected offsets follow OpenGL ES 3.0, section 2.12.6.4.
import { expect, test } from 'vitest'
import { createProgram, drawQuad, expectError } from '../fixtures.ts'
import {
  createExpressionProgram,
  createFloatContext,
  createRange,
  drawAndRead,
  PRECISION,
  VERSION_300,
} from './fixtures.ts'

/** Each float in the buffer of block i equals 1000 * i plus its byte offset. */
function bindBuffers(gl: WebGL2RenderingContext, program: WebGLProgram): void {
  for (const block of createRange(gl.getProgramParameter(program, gl.ACTIVE_UNIFORM_BLOCKS))) {
    const byteLength = gl.getActiveUniformBlockParameter(program, block, gl.UNIFORM_BLOCK_DATA_SIZE)
    gl.uniformBlockBinding(program, block, block)
    gl.bindBufferBase(gl.UNIFORM_BUFFER, block, gl.createBuffer())
    const data = Float32Array.from(createRange(byteLength / 4), (word) => 1000 * block + 4 * word)
    gl.bufferData(gl.UNIFORM_BUFFER, data, gl.STATIC_DRAW)
  }
}

const MATRICES = 'mat2x3 a; layout(row_major) mat2x3 b; layout(column_major) mat2x3 c; float end;'
const MATRIX_ELEMENTS = 'a[1][2], b[1][2], c[1][2], end'

test.each([
  ['vectors', 'uniform B { float a; vec2 b; vec3 c; float d; };', 'a, b.x, c.z, d', [0, 8, 24, 28]],
  ['arrays', 'uniform B { float a; float b[3]; vec2 c[2]; float d; };', 'b[0], b[2], c[1].y, d', [16, 48, 84, 96]],
  ['a dynamic index', 'uniform B { float a, b; float c[9]; };', 'c[int(b)], a, a, a', [80, 0, 0, 0]],
  ['bools', 'uniform B { bool a; bvec2 b; bool c; };', 'a, b.x == b.y, c, !c', [0, 1, 1, 0]],
  ['member matrix layouts', `layout(std140) uniform B { ${MATRICES} };`, MATRIX_ELEMENTS, [24, 68, 104, 112]],
  ['a row-major block', `layout(row_major) uniform B { ${MATRICES} };`, MATRIX_ELEMENTS, [36, 84, 120, 128]],
  ['a row-major default', `layout(row_major) uniform; uniform B { ${MATRICES} };`, MATRIX_ELEMENTS, [36, 84, 120, 128]],
  [
    'the last of two layouts',
    `layout(row_major) uniform; layout(row_major, column_major) uniform B { ${MATRICES} };`,
    MATRIX_ELEMENTS,
    [24, 68, 104, 112],
  ],
  ['an instance name', `uniform B { ${MATRICES} } u;`, 'u.a[1][2], u.b[1][2], u.c[1][2], u.end', [24, 68, 104, 112]],
  [
    'nested structs, which inherit row_major',
    'struct I { float x; }; struct S { I i; float y; mat2 m; }; uniform B { float a; layout(row_major) S s[2]; float b; } u;',
    'u.s[0].i.x, u.s[0].y, u.s[1].m[1][0], u.b',
    [16, 32, 116, 144],
  ],
  [
    'an array of blocks, then another block',
    'uniform A { float x; layout(row_major) mat2 m; } a[2]; uniform float plain; uniform B { float y, z; };',
    'a[0].m[0][1], a[1].m[1][0], z, plain',
    [32, 1020, 2004, 0],
  ],
])('a block with %s', (_, declarations, components, expected) => {
  const gl = createFloatContext()
  bindBuffers(gl, createExpressionProgram(gl, declarations, components))
  expect(drawAndRead(gl)).toEqual(expected)
  const vertex = `in vec4 position; flat out vec4 v; void main() { gl_Position = position; v = vec4(${components}); }`
  const fragment = 'flat in vec4 v; out vec4 result; void main() { result = v; }'
  bindBuffers(gl, createProgram(gl, VERSION_300 + declarations + vertex, VERSION_300 + PRECISION + fragment))
  expect(drawAndRead(gl)).toEqual(expected)
})

test('introspection reports the layout, and blocks that no shader references', () => {
  const gl = createFloatContext()
  const program = createExpressionProgram(
    gl,
    `struct S { int id; }; uniform float plain;
    uniform A { vec3 v; float f[2]; layout(row_major) mat2x3 m; S s[2]; } a[2]; uniform B { float unused; };`,
    'a[1].v, plain',
  )
  const indices = gl.getUniformIndices(program, ['A.v', 'A.f[0]', 'A.m', 'A.s[1].id', 'unused', 'plain'])
  const query = (pname: GLenum) => gl.getActiveUniforms(program, indices, pname)
  expect(query(gl.UNIFORM_OFFSET)).toEqual([0, 16, 48, 112, 0, -1])
  expect(query(gl.UNIFORM_ARRAY_STRIDE)).toEqual([0, 16, 0, 0, 0, -1])
  expect(query(gl.UNIFORM_MATRIX_STRIDE)).toEqual([0, 0, 16, 0, 0, -1])
  expect(query(gl.UNIFORM_BLOCK_INDEX)).toEqual([0, 0, 0, 0, 2, -1])
  expect(query(gl.UNIFORM_IS_ROW_MAJOR)).toEqual([false, false, true, false, false, false])
  expect(['A', 'A[1]', 'B', 'a'].map((name) => gl.getUniformBlockIndex(program, name))).toEqual([
    0,
    1,
    2,
    gl.INVALID_INDEX,
  ])
  expect(gl.getActiveUniformBlockName(program, 1)).toBe('A[1]')
  const pnames = [
    gl.UNIFORM_BLOCK_DATA_SIZE,
    gl.UNIFORM_BLOCK_ACTIVE_UNIFORMS,
    gl.UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER,
  ]
  const describeBlock = (index: number) =>
    pnames.map((pname) => gl.getActiveUniformBlockParameter(program, index, pname))
  expect([1, 2].map(describeBlock)).toEqual([
    [128, 5, true],
    [16, 1, false],
  ])
  expect(gl.getUniformLocation(program, 'unused')).toBeNull()
  expectError(gl, gl.INVALID_VALUE, () => gl.uniformBlockBinding(program, 3, 0))
  expectError(gl, gl.INVALID_VALUE, () => gl.uniformBlockBinding(program, 0, 24))
  expectError(gl, gl.INVALID_VALUE, () => gl.getActiveUniforms(program, [99], gl.UNIFORM_TYPE))
})

test('a draw needs a large enough range for each block', () => {
  const gl = createFloatContext()
  createExpressionProgram(gl, 'uniform B { vec4 a, b; };', 'b')
  expectError(gl, gl.INVALID_OPERATION, () => drawQuad(gl))
  const buffer = gl.createBuffer()
  gl.bindBuffer(gl.UNIFORM_BUFFER, buffer)
  gl.bufferData(gl.UNIFORM_BUFFER, Float32Array.from(createRange(72)), gl.STATIC_DRAW)
  gl.bindBufferRange(gl.UNIFORM_BUFFER, 0, buffer, 256, 28)
  expectError(gl, gl.INVALID_OPERATION, () => drawQuad(gl))
  gl.bindBufferRange(gl.UNIFORM_BUFFER, 0, buffer, 256, 32)
  expect(drawAndRead(gl)).toEqual([68, 69, 70, 71])
})

test('draws with a block of 64 KB see it as it was, and an index stays inside its array', () => {
  const gl = createFloatContext()
  const declarations = 'struct S { mat4 m; }; uniform B { S bones[1023]; mat4 last; }; uniform int i;'
  const program = createExpressionProgram(gl, declarations, 'bones[i].m[3]')
  bindBuffers(gl, program)
  gl.uniform1i(gl.getUniformLocation(program, 'i'), 5000)
  gl.enable(gl.BLEND)
  gl.blendFunc(gl.ONE, gl.ONE)
  const byteOffset = 1022 * 64 + 48
  drawQuad(gl)
  gl.bufferSubData(gl.UNIFORM_BUFFER, byteOffset, Float32Array.of(1, 1, 1, 1))
  expect(drawAndRead(gl)).toEqual([0, 4, 8, 12].map((component) => byteOffset + component + 1))
})
