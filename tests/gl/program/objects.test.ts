// The life cycle of shaders and programs (OpenGL ES 3.0, section 2.12; WebGL 1.0, section 5.14.9).
import { expect, test } from 'vitest'
import { BoundedCache } from '../../../src/gl/program/cache.ts'
import { compileShader, createQuadProgram, createTestContext, drawQuad, expectError, readPixel } from '../fixtures.ts'
import { linkProgram } from './fixtures.ts'

const VERTEX = 'void main() { gl_Position = vec4(0); }'
const FRAGMENT = 'void main() { gl_FragColor = vec4(0, 1, 0, 1); }'

test('a shader keeps its source, and its info log names the line of the error', () => {
  const gl = createTestContext(1)
  const shader = gl.createShader(gl.VERTEX_SHADER)
  const source = '// é\nvoid main() {\n  gl_Position = missing;\n}'
  gl.shaderSource(shader, source)
  expect([gl.getShaderSource(shader), gl.getShaderInfoLog(shader)]).toEqual([source, ''])
  gl.compileShader(shader)
  expect(gl.getShaderParameter(shader, gl.COMPILE_STATUS)).toBe(false)
  expect(gl.getShaderInfoLog(shader)).toMatch(/^ERROR: 0:3: .*missing/)
  expect(gl.getShaderParameter(shader, gl.SHADER_TYPE)).toBe(gl.VERTEX_SHADER)
  expectError(gl, gl.INVALID_ENUM, () => expect(gl.createShader(gl.FLOAT)).toBeNull())
})

test('the result of compiling one source depends on the enabled extensions', () => {
  const gl = createTestContext(1)
  const source = '#extension GL_EXT_frag_depth : require\nvoid main() { gl_FragDepthEXT = 0.5; }'
  expect(() => compileShader(gl, gl.FRAGMENT_SHADER, source)).toThrow(/^ERROR: 0:1: /)
  gl.getExtension('EXT_frag_depth')
  expect(gl.isShader(compileShader(gl, gl.FRAGMENT_SHADER, source))).toBe(true)
})

test('a program has at most one shader of each type', () => {
  const gl = createTestContext(1)
  const program = gl.createProgram()
  const [first, second] = [0, 1].map(() => compileShader(gl, gl.VERTEX_SHADER, VERTEX))
  gl.attachShader(program, first)
  expectError(gl, gl.INVALID_OPERATION, () => gl.attachShader(program, second))
  expectError(gl, gl.INVALID_OPERATION, () => gl.detachShader(program, second))
  expect(gl.getAttachedShaders(program)[0]).toBe(first)
  gl.linkProgram(program)
  expect(gl.getProgramInfoLog(program)).toMatch(/no compiled fragment shader/)
  expectError(gl, gl.INVALID_OPERATION, () => gl.useProgram(program))
})

test('a deleted program lasts while it is current, and its deleted shaders with it', () => {
  const gl = createTestContext(1)
  const program = createQuadProgram(gl, FRAGMENT)
  const [shader] = gl.getAttachedShaders(program)
  gl.deleteShader(shader)
  gl.deleteProgram(program)
  drawQuad(gl)
  expect(readPixel(gl)).toEqual([0, 255, 0, 255])
  expect([gl.isProgram(program), gl.isShader(shader), gl.getProgramParameter(program, gl.DELETE_STATUS)]).toEqual([
    true,
    true,
    true,
  ])
  gl.useProgram(null)
  expect([gl.isProgram(program), gl.isShader(shader)]).toEqual([false, false])
  expectError(gl, gl.INVALID_VALUE, () => gl.linkProgram(program))
  expectError(gl, gl.INVALID_VALUE, () => gl.compileShader(shader))
})

test('only a link changes the executable, and a failed one invalidates it', () => {
  const gl = createTestContext(1)
  const program = createQuadProgram(gl, FRAGMENT)
  const [, shader] = gl.getAttachedShaders(program)
  gl.shaderSource(shader, 'invalid')
  gl.compileShader(shader)
  drawQuad(gl)
  expect(readPixel(gl)).toEqual([0, 255, 0, 255])
  gl.linkProgram(program)
  expectError(gl, gl.INVALID_OPERATION, () => drawQuad(gl))
  expect(gl.getParameter(gl.CURRENT_PROGRAM)).toBe(program)
  gl.shaderSource(shader, 'void main() { gl_FragColor = vec4(1); }')
  gl.compileShader(shader)
  gl.linkProgram(program)
  drawQuad(gl)
  expect(readPixel(gl)).toEqual([255, 255, 255, 255])
})

test('objects of another context are rejected', () => {
  const [gl, other] = [createTestContext(1), createTestContext(1)]
  const program = linkProgram(other, VERTEX, FRAGMENT)
  expectError(gl, gl.INVALID_OPERATION, () => gl.useProgram(program))
  expectError(gl, gl.INVALID_OPERATION, () => expect(gl.getAttribLocation(program, 'a')).toBe(-1))
})

test('COMPLETION_STATUS_KHR needs its extension, and is true even in a lost context', () => {
  const gl = createTestContext(1)
  const program = linkProgram(gl, VERTEX, FRAGMENT)
  expectError(gl, gl.INVALID_ENUM, () => gl.getProgramParameter(program, 0x91b1))
  const { COMPLETION_STATUS_KHR } = gl.getExtension('KHR_parallel_shader_compile')
  expect(gl.getProgramParameter(program, COMPLETION_STATUS_KHR)).toBe(true)
  gl.getExtension('WEBGL_lose_context').loseContext()
  expect([COMPLETION_STATUS_KHR, gl.LINK_STATUS].map((pname) => gl.getProgramParameter(program, pname))).toEqual([
    true,
    null,
  ])
})

test('every precision is 32 bits', () => {
  const gl = createTestContext(1)
  expect({ ...gl.getShaderPrecisionFormat(gl.FRAGMENT_SHADER, gl.LOW_FLOAT) }).toEqual({
    rangeMin: 127,
    rangeMax: 127,
    precision: 23,
  })
  expect({ ...gl.getShaderPrecisionFormat(gl.VERTEX_SHADER, gl.HIGH_INT) }).toEqual({
    rangeMin: 31,
    rangeMax: 30,
    precision: 0,
  })
  expectError(gl, gl.INVALID_ENUM, () => gl.getShaderPrecisionFormat(gl.VERTEX_SHADER, gl.FLOAT))
})

test('the cache evicts the least recently used entries past either bound', () => {
  const cache = new BoundedCache<object>(2, 8, (key) => key.length)
  const created: string[] = []
  for (const key of ['a', 'b', 'a', 'c', 'a', 'b', '12345678', 'b']) cache.getOrCreate(key, () => [created.push(key)])
  expect(created).toEqual(['a', 'b', 'c', 'b', '12345678', 'b'])
})
