import { describe, expect, test } from 'vitest'
import { createFeedbackBuffer, createFeedbackProgram, readFeedbackBuffer } from '../feedback/fixtures.ts'
import { createProgram, createTestContext, expectError, type Gl, readPixels } from '../fixtures.ts'

const ARRAY_TYPES = { vec4: Float32Array, ivec4: Int32Array, uvec4: Uint32Array }

function bindArray(gl: Gl, data: ArrayBufferView, index = 0): WebGLBuffer {
  const buffer = gl.createBuffer()
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer)
  gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW)
  gl.enableVertexAttribArray(index)
  return buffer
}

/** What a shader receives for attribute 0. */
function captureAttribute(gl: WebGL2RenderingContext, type: keyof typeof ARRAY_TYPES, count = 1, instanceCount = 1) {
  createFeedbackProgram(gl, `in ${type} source; flat out ${type} result; void main() { result = source; }`, ['result'])
  const buffer = createFeedbackBuffer(gl, 4 * count * instanceCount)
  gl.beginTransformFeedback(gl.POINTS)
  gl.drawArraysInstanced(gl.POINTS, 0, count, instanceCount)
  gl.endTransformFeedback()
  return readFeedbackBuffer(gl, buffer, ARRAY_TYPES[type])
}

describe('attribute arrays', () => {
  test.each([
    ['BYTE', true, Int8Array.of(-128, -127, 127), [-1, -1, 1, 1]],
    ['UNSIGNED_BYTE', true, Uint8Array.of(51, 255), [0.2, 1, 0, 1]],
    ['SHORT', false, Int16Array.of(-300), [-300, 0, 0, 1]],
    ['UNSIGNED_SHORT', true, Uint16Array.of(0, 65535, 13107, 0), [0, 1, 0.2, 0]],
    ['INT', false, Int32Array.of(-70000, 3), [-70000, 3, 0, 1]],
    ['UNSIGNED_INT', true, Uint32Array.of(0xffffffff), [1, 0, 0, 1]],
    ['HALF_FLOAT', false, Uint16Array.of(0x3800, 0xc000), [0.5, -2, 0, 1]],
    ['FLOAT', true, Float32Array.of(3, -4), [3, -4, 0, 1]],
    ['INT_2_10_10_10_REV', false, Uint32Array.of(0x802ffc01), [1, -1, 2, -2]],
    ['UNSIGNED_INT_2_10_10_10_REV', true, Uint32Array.of(0x400003ff), [1, 0, 0, 1 / 3]],
  ] as const)('converts %s, normalized: %s', (type, isNormalized, data, expected) => {
    const gl = createTestContext(2)
    bindArray(gl, data)
    gl.vertexAttribPointer(0, type.endsWith('REV') ? 4 : data.length, gl[type], isNormalized, 0, 0)
    expect(captureAttribute(gl, 'vec4')).toEqual(expected.map(Math.fround))
  })

  test('integer arrays follow their stride, offset and divisor', () => {
    const gl = createTestContext(2)
    bindArray(gl, Int16Array.of(9, -1, -2, 9, -3, -4))
    gl.vertexAttribIPointer(0, 2, gl.SHORT, 6, 2)
    const [first, second] = [
      [-1, -2, 0, 1],
      [-3, -4, 0, 1],
    ]
    expect(captureAttribute(gl, 'ivec4', 2)).toEqual([first, second].flat())
    gl.vertexAttribDivisor(0, 2)
    expect(captureAttribute(gl, 'ivec4', 1, 3)).toEqual([first, first, second].flat())
  })

  test('an element that is not entirely inside its buffer reads as zero', () => {
    const gl = createTestContext(2)
    bindArray(gl, Float32Array.of(1, 2, 3))
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0)
    expect(captureAttribute(gl, 'vec4', 2)).toEqual([1, 2, 0, 1, 0, 0, 0, 1])
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer())
    gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 0, 0x7ffffffc)
    expect(captureAttribute(gl, 'vec4')).toEqual([0, 0, 0, 0])
    expectError(gl, gl.NO_ERROR)
  })

  test('each draw reads the bytes that its buffer had at the call', () => {
    const gl = createTestContext(1, { width: 4, height: 1 })
    createProgram(
      gl,
      'attribute vec2 point; varying float red; void main() { gl_Position = vec4(point.x, 0, 0, 1); red = point.y; gl_PointSize = 1.0; }',
      'varying mediump float red; void main() { gl_FragColor = vec4(red, 0, 0, 1); }',
    )
    bindArray(gl, Float32Array.of(-0.75, 0.2))
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0)
    gl.drawArrays(gl.POINTS, 0, 1)
    gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-0.25, 0.4), gl.STREAM_DRAW)
    gl.drawArrays(gl.POINTS, 0, 1)
    gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(0.25, 0.6, 0), gl.STREAM_DRAW)
    gl.drawArrays(gl.POINTS, 0, 1)
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, Float32Array.of(0.75, 0.8))
    gl.drawArrays(gl.POINTS, 0, 1)
    expect(readPixels(gl).filter((_, index) => index % 4 === 0)).toEqual([51, 102, 153, 204])
  })

  test.each([
    ['INVALID_VALUE', 16, 4, 'FLOAT', 0, 0],
    ['INVALID_VALUE', 0, 5, 'FLOAT', 0, 0],
    ['INVALID_VALUE', 0, 4, 'FLOAT', 256, 0],
    ['INVALID_VALUE', 0, 4, 'FLOAT', 0, -4],
    ['INVALID_ENUM', 0, 4, 'FLOAT_VEC4', 0, 0],
    ['INVALID_OPERATION', 0, 4, 'FLOAT', 6, 0],
    ['INVALID_OPERATION', 0, 4, 'SHORT', 0, 1],
    ['INVALID_OPERATION', 0, 3, 'INT_2_10_10_10_REV', 0, 0],
  ] as const)('%s for index %i, size %i, %s, stride %i, offset %i', (error, index, size, type, stride, offset) => {
    const gl = createTestContext(2)
    bindArray(gl, new Uint8Array(4))
    expectError(gl, gl[error], () => gl.vertexAttribPointer(index, size, gl[type], false, stride, offset))
    expect(gl.getVertexAttrib(0, gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING)).toBe(null)
  })

  test('a draw needs a buffer for each enabled array, and the base types of its shader', () => {
    const gl = createTestContext(2)
    const expectDrawError = (type: keyof typeof ARRAY_TYPES, error: GLenum) =>
      expectError(gl, error, () => captureAttribute(gl, type))
    expectDrawError('ivec4', gl.INVALID_OPERATION)
    bindArray(gl, new Uint8Array(4))
    expectDrawError('vec4', gl.INVALID_OPERATION)
    gl.vertexAttribIPointer(0, 4, gl.UNSIGNED_BYTE, 0, 0)
    expectDrawError('ivec4', gl.INVALID_OPERATION)
    expectDrawError('uvec4', gl.NO_ERROR)
    gl.enableVertexAttribArray(5)
    expectDrawError('uvec4', gl.INVALID_OPERATION)
  })
})

test('current values keep their base type, and reach the shader', () => {
  const gl = createTestContext(2)
  const cases = [
    ['vec4', () => gl.vertexAttrib2f(0, 0.5, -0), [0.5, -0, 0, 1]],
    ['vec4', () => gl.vertexAttrib3fv(0, [1, 2, 3, 4]), [1, 2, 3, 1]],
    ['ivec4', () => gl.vertexAttribI4i(0, -1, 2, 3, 4), [-1, 2, 3, 4]],
    ['uvec4', () => gl.vertexAttribI4uiv(0, [0xffffffff, 2, 3, 4]), [0xffffffff, 2, 3, 4]],
  ] as const
  for (const [type, setValue, expected] of cases) {
    setValue()
    expect(gl.getVertexAttrib(0, gl.CURRENT_VERTEX_ATTRIB)).toEqual(new ARRAY_TYPES[type](expected))
    expect(captureAttribute(gl, type)).toEqual(expected)
  }
  expectError(gl, gl.INVALID_VALUE, () => gl.vertexAttrib4fv(0, [1, 2, 3]))
})

describe('vertex array objects', () => {
  test('one that is not bound keeps a deleted buffer', () => {
    const gl = createTestContext(2)
    const array = gl.createVertexArray()
    gl.bindVertexArray(array)
    const buffer = bindArray(gl, Float32Array.of(5))
    gl.vertexAttribPointer(0, 1, gl.FLOAT, false, 0, 0)
    gl.bindVertexArray(null)
    expect(captureAttribute(gl, 'vec4')).toEqual([0, 0, 0, 1])
    gl.deleteBuffer(buffer)
    gl.bindVertexArray(array)
    expect(gl.getVertexAttrib(0, gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING)).toBe(buffer)
    expect(captureAttribute(gl, 'vec4')).toEqual([5, 0, 0, 1])
  })

  test('WebGL 1 has them, and divisors, through extensions', () => {
    const gl = createTestContext(1)
    const { VERTEX_ARRAY_BINDING, VERTEX_ATTRIB_ARRAY_DIVISOR } = createTestContext(2)
    expectError(gl, gl.INVALID_ENUM, () => gl.getParameter(VERTEX_ARRAY_BINDING))
    expectError(gl, gl.INVALID_ENUM, () => gl.getVertexAttrib(0, VERTEX_ATTRIB_ARRAY_DIVISOR))
    const extension = gl.getExtension('OES_vertex_array_object') as OES_vertex_array_object
    const [array, indices] = [extension.createVertexArrayOES(), gl.createBuffer()]
    const getState = () => [
      extension.isVertexArrayOES(array),
      gl.getParameter(VERTEX_ARRAY_BINDING),
      gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING),
      gl.getVertexAttrib(1, VERTEX_ATTRIB_ARRAY_DIVISOR),
    ]
    extension.bindVertexArrayOES(array)
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices)
    gl.getExtension('ANGLE_instanced_arrays')?.vertexAttribDivisorANGLE(1, 3)
    expect(getState()).toEqual([true, array, indices, 3])
    extension.deleteVertexArrayOES(array)
    expect(getState()).toEqual([false, null, null, 0])
    expectError(gl, gl.INVALID_OPERATION, () => extension.bindVertexArrayOES(array))
  })
})
