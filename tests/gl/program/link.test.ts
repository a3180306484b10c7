// Link-time checks, attribute locations and transform feedback varyings.
import { describe, expect, test } from 'vitest'
import { createTestContext, expectError } from '../fixtures.ts'
import { createRange, linkProgram, PRECISION, VERSION_300 } from './fixtures.ts'

/** `shader` is its declarations and, after a bar, the body of `main`. */
function createSource(version: number, shader: string): string {
  const [declarations, body = ''] = shader.split('|')
  return `${version === 300 ? VERSION_300 : ''}${PRECISION}${declarations} void main() { ${body} }`
}

function getLinkLog(version: number, vertex: string, fragment: string): string {
  const gl = createTestContext(2)
  const program = linkProgram(gl, createSource(version, vertex), createSource(version, fragment))
  const log = gl.getProgramInfoLog(program)
  expect(gl.getProgramParameter(program, gl.LINK_STATUS)).toBe(log === '')
  return log
}

const declareSamplers = (name: string, count: number) =>
  `uniform sampler2D ${name}[${count}];|texture2D(${name}[0], vec2(0));`
const declareBlocks = (count: number) => `uniform B { float x; } b[${count}];`
const VEC3_AND_FLOAT = 'varying vec3 a[30]; varying float b[30];|a[0]; b[0];'

test.each([
  ['an unused varying that only the fragment shader declares', 100, '', 'varying float v;'],
  ['varyings of different precision', 100, 'varying lowp float v;', 'varying float v;|v;'],
  ['an unused uniform of different precision', 100, 'uniform lowp float u;', 'uniform float u;|u;'],
  ['an attribute and a uniform of one name', 100, 'attribute vec4 a;|a;', 'uniform float a;|a;'],
  ['invariance in only the vertex shader', 300, 'invariant out float v;', 'in float v;|v;'],
  ['centroid in only one shader', 300, 'centroid out float v;', 'in float v;|v;'],
  ['varyings that share rows', 100, VEC3_AND_FLOAT, VEC3_AND_FLOAT],
  ['two columns of vec2 uniforms', 100, 'uniform vec2 a[1024], b[1024];|a[0]; b[0];', ''],
  ['16 samplers in each stage', 100, declareSamplers('a', 16), declareSamplers('b', 16)],
  ['blocks with different instance names', 300, 'uniform B { float x; } a;', 'uniform B { float x; } b;'],
])('%s links', (_, version, vertex, fragment) => {
  expect(getLinkLog(version, vertex, fragment)).toBe('')
})

test.each([
  [100, '', 'varying float v;|v;', /does not declare the varying 'v'/],
  [100, 'varying vec2 v;', 'varying float v;', /'v' differs in type/],
  [100, 'varying float v[2];', 'varying float v[3];', /'v' differs in type/],
  [300, 'flat out float v;', 'in float v;', /'v' differs in 'flat'/],
  [100, 'invariant varying float v;', 'varying float v;', /invariant in only one/],
  [100, '', 'invariant gl_FragCoord;', /gl_Position is not/],
  [100, 'uniform float u;', 'uniform int u;', /'u' differs in type/],
  [100, 'uniform lowp float u;|u;', 'uniform float u;|u;', /'u' differs in 'lowp'/],
  [100, 'struct A { float x; }; uniform A u;', 'struct B { float x; }; uniform B u;', /'u' differs in type/],
  [300, 'uniform B { mat2 m; };', 'uniform B { mat2 n; };', /'B' differs in type/],
  [300, 'uniform B { mat2 m; };', 'uniform B { layout(row_major) mat2 m; };', /'B' differs in 'row_major'/],
  [300, 'uniform B { float x; };', 'uniform B { float x; } b;', /instance name in only one/],
  [300, 'uniform B { float x; };', 'uniform float x;', /'x' in different blocks/],
  [300, declareBlocks(13), '', /uniform blocks in the vertex shader is 13/],
  [300, 'uniform B { float x[4097]; };', '', /bytes in the uniform block 'B' is 65552/],
  [100, '', 'uniform float a[1025];|a[0];', /uniforms of the fragment shader do not fit/],
  [100, 'uniform mat2 a[512]; uniform float b;|a[0]; b;', '', /uniforms of the vertex shader do not fit/],
  [100, 'varying vec3 a[30]; varying vec2 b;', 'varying vec3 a[30]; varying vec2 b;|a[0]; b;', /varyings do not fit/],
  [100, '', declareSamplers('a', 17), /samplers in the fragment shader is 17/],
  [100, 'attribute mat4 a, b, c, d; attribute float e;|a; b; c; d; e;', '', /attribute locations is 17/],
  [300, 'layout(location = 1) in float a; layout(location = 0) in mat2 b;', '', /'a' and 'b' have the same location/],
])('version %i: `%s` does not link with `%s`', (version, vertex, fragment, expected) => {
  expect(getLinkLog(version, vertex, fragment)).toMatch(expected)
})

test('shaders of different versions do not link', () => {
  const gl = createTestContext(2)
  expect(gl.getProgramInfoLog(linkProgram(gl, createSource(100, ''), createSource(300, '')))).toMatch(/version 100/)
})

describe('attributes', () => {
  const VERTEX = createSource(
    300,
    'in vec2 a; in mat3 b; layout(location = 1) in ivec4 c; in float d, unused;|a; b; c; d; gl_VertexID;',
  )

  test('take layout locations, then bindings, then the first free locations', () => {
    const gl = createTestContext(2)
    const program = linkProgram(gl, VERTEX, createSource(300, ''), (program) => {
      gl.bindAttribLocation(program, 9, 'c')
      gl.bindAttribLocation(program, 3, 'd')
    })
    gl.bindAttribLocation(program, 12, 'a')
    const names = ['a', 'b', 'c', 'd', 'unused', 'gl_VertexID']
    expect(names.map((name) => gl.getAttribLocation(program, name))).toEqual([0, 4, 1, 3, -1, -1])
    const infos = createRange(gl.getProgramParameter(program, gl.ACTIVE_ATTRIBUTES)).map((index) =>
      gl.getActiveAttrib(program, index),
    )
    expect(infos.map(({ name, type }) => [name, type])).toEqual([
      ['a', gl.FLOAT_VEC2],
      ['b', gl.FLOAT_MAT3],
      ['c', gl.INT_VEC4],
      ['d', gl.FLOAT],
      ['gl_VertexID', gl.INT],
    ])
    expectError(gl, gl.INVALID_VALUE, () => gl.getActiveAttrib(program, 5))
  })

  test('a matrix must fit below the last location', () => {
    const gl = createTestContext(2)
    const program = linkProgram(gl, VERTEX, createSource(300, ''), (program) => gl.bindAttribLocation(program, 14, 'b'))
    expect(gl.getProgramInfoLog(program)).toMatch(/'b' does not fit/)
  })

  test('names and indices are validated', () => {
    const gl = createTestContext(1)
    const program = gl.createProgram()
    expectError(gl, gl.INVALID_VALUE, () => gl.bindAttribLocation(program, 16, 'a'))
    expectError(gl, gl.INVALID_VALUE, () => gl.bindAttribLocation(program, 0, 'a$'))
    expectError(gl, gl.INVALID_VALUE, () => gl.bindAttribLocation(program, 0, 'a'.repeat(257)))
    expectError(gl, gl.INVALID_OPERATION, () => gl.bindAttribLocation(program, 0, 'webgl_a'))
    expectError(gl, gl.INVALID_OPERATION, () => gl.getAttribLocation(program, 'a'))
  })
})

describe('transform feedback varyings', () => {
  const VERTEX = createSource(
    300,
    'out float a[3]; flat out int b; out mat3 m; out vec2 unwritten;|a = float[](1., 2., 3.); b = -1; gl_Position = vec4(4, 5, 6, 7);',
  )
  const link = (gl: WebGL2RenderingContext, names: string[], mode: GLenum) =>
    linkProgram(gl, VERTEX, createSource(300, ''), (program) => gl.transformFeedbackVaryings(program, names, mode))

  function capturePoint(gl: WebGL2RenderingContext, wordCount: number, whileActive?: () => void): Int32Array {
    const words = new Int32Array(wordCount).fill(9)
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.createBuffer())
    gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, words, gl.STREAM_READ)
    gl.enable(gl.RASTERIZER_DISCARD)
    gl.beginTransformFeedback(gl.POINTS)
    gl.drawArrays(gl.POINTS, 0, 1)
    whileActive?.()
    gl.endTransformFeedback()
    gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, words)
    return words
  }

  test('are captured although the fragment shader does not read them', () => {
    const gl = createTestContext(2)
    const program = link(gl, ['a[2]', 'b', 'unwritten', 'gl_Position'], gl.INTERLEAVED_ATTRIBS)
    expect({ ...gl.getTransformFeedbackVarying(program, 2) }).toEqual({
      name: 'unwritten',
      size: 1,
      type: gl.FLOAT_VEC2,
    })
    gl.useProgram(program)
    const words = capturePoint(gl, 8, () => {
      expectError(gl, gl.INVALID_OPERATION, () => gl.linkProgram(program))
      expectError(gl, gl.INVALID_OPERATION, () => gl.useProgram(null))
    })
    const floats = new Float32Array(words.buffer)
    expect([floats[0], words[1], ...floats.slice(2)]).toEqual([3, -1, 0, 0, 4, 5, 6, 7])
  })

  test('keep the bits of an integer in a float, and have one pattern for a computed NaN', () => {
    const gl = createTestContext(2)
    const vertex = createSource(300, 'out vec2 v;|float x = intBitsToFloat(gl_VertexID - 5); v = vec2(x, x + 1.0);')
    const fragment = createSource(300, 'in vec2 v; out vec2 result;|result = v;')
    gl.useProgram(
      linkProgram(gl, vertex, fragment, (program) => gl.transformFeedbackVaryings(program, ['v'], gl.SEPARATE_ATTRIBS)),
    )
    expect([...capturePoint(gl, 2)]).toEqual([-5, 0x7fc00000])
  })

  test.each([
    [['missing'], /not a numeric output/],
    [['a[3]'], /not a numeric output/],
    [['a', 'a[1]'], /captures 'a\[1\]' twice/],
    [['m'], /components of 'm' is 9/],
  ])('%j do not link', (names, expected) => {
    const gl = createTestContext(2)
    expect(gl.getProgramInfoLog(link(gl, names, gl.SEPARATE_ATTRIBS))).toMatch(expected)
  })

  test('the mode and the count of separate buffers are validated', () => {
    const gl = createTestContext(2)
    const program = gl.createProgram()
    expectError(gl, gl.INVALID_ENUM, () => gl.transformFeedbackVaryings(program, [], gl.POINTS))
    expectError(gl, gl.INVALID_VALUE, () => gl.transformFeedbackVaryings(program, [...'abcde'], gl.SEPARATE_ATTRIBS))
  })
})
