import { expect, test } from 'vitest'
import { createTestContext, expectError } from '../fixtures.ts'
import { createFeedbackBuffer, createFeedbackProgram, readFeedbackBuffer } from './fixtures.ts'

const INDEX_SHADER = `out float vertex; flat out int instance;
  void main() { vertex = float(gl_VertexID); instance = -gl_InstanceID; }`

function createIndexCapture(wordCount: number) {
  const gl = createTestContext(2)
  const program = createFeedbackProgram(gl, INDEX_SHADER, ['vertex'])
  return { gl, program, buffer: createFeedbackBuffer(gl, wordCount) }
}

test('draws append whole primitives from the offset of the range, except while paused', () => {
  const { gl, buffer } = createIndexCapture(8)
  gl.bindBufferRange(gl.TRANSFORM_FEEDBACK_BUFFER, 0, buffer, 4, 24)
  gl.beginTransformFeedback(gl.LINES)
  gl.drawArrays(gl.LINES, 1, 3)
  gl.pauseTransformFeedback()
  gl.drawArrays(gl.TRIANGLES, 20, 3)
  gl.resumeTransformFeedback()
  gl.drawArraysInstanced(gl.LINES, 5, 2, 2)
  expectError(gl, gl.INVALID_OPERATION, () => gl.drawArrays(gl.LINES, 0, 2))
  gl.endTransformFeedback()
  expect(readFeedbackBuffer(gl, buffer)).toEqual([0, 1, 2, 5, 6, 5, 6, 0])
})

test('a multi-draw that does not fit captures nothing', () => {
  const { gl, buffer } = createIndexCapture(3)
  const extension = gl.getExtension('WEBGL_multi_draw')
  gl.beginTransformFeedback(gl.POINTS)
  expectError(gl, gl.INVALID_OPERATION, () => extension?.multiDrawArraysWEBGL(gl.POINTS, [1, 5], 0, [2, 2], 0, 2))
  gl.endTransformFeedback()
  expect(readFeedbackBuffer(gl, buffer)).toEqual([0, 0, 0])
})

test('SEPARATE_ATTRIBS writes each varying to its own buffer', () => {
  const gl = createTestContext(2)
  createFeedbackProgram(gl, INDEX_SHADER, ['vertex', 'instance'], gl.SEPARATE_ATTRIBS)
  const vertices = createFeedbackBuffer(gl, 4)
  expectError(gl, gl.INVALID_OPERATION, () => gl.beginTransformFeedback(gl.POINTS))
  gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 1, vertices)
  expectError(gl, gl.INVALID_OPERATION, () => gl.beginTransformFeedback(gl.POINTS))
  const instances = createFeedbackBuffer(gl, 4, 1)
  gl.beginTransformFeedback(gl.POINTS)
  gl.drawArraysInstanced(gl.POINTS, 3, 2, 2)
  gl.endTransformFeedback()
  expect(readFeedbackBuffer(gl, vertices)).toEqual([3, 4, 3, 4])
  expect(readFeedbackBuffer(gl, instances, Int32Array)).toEqual([0, 0, -1, -1])
})

test('captured vertices are the input of the next draw', () => {
  const gl = createTestContext(2)
  createFeedbackProgram(gl, 'in float source; out float result; void main() { result = 2.0 * source + 1.0; }', [
    'result',
  ])
  const buffers = [createFeedbackBuffer(gl, 1), createFeedbackBuffer(gl, 1)]
  gl.enableVertexAttribArray(0)
  for (let step = 0; step < 5; step++) {
    gl.bindBuffer(gl.ARRAY_BUFFER, buffers[step % 2])
    gl.vertexAttribPointer(0, 1, gl.FLOAT, false, 0, 0)
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, buffers[1 - (step % 2)])
    gl.beginTransformFeedback(gl.POINTS)
    gl.drawArrays(gl.POINTS, 0, 1)
    gl.endTransformFeedback()
  }
  expect(readFeedbackBuffer(gl, buffers[1])).toEqual([31])
})

test('each call is valid only in its states', () => {
  const { gl, program, buffer } = createIndexCapture(8)
  const expectInvalid = (...actions: (() => void)[]) => {
    for (const action of actions) expectError(gl, gl.INVALID_OPERATION, action)
  }
  const getState = () =>
    [gl.TRANSFORM_FEEDBACK_ACTIVE, gl.TRANSFORM_FEEDBACK_PAUSED].map((pname) => gl.getParameter(pname))
  expectInvalid(
    () => gl.endTransformFeedback(),
    () => gl.pauseTransformFeedback(),
    () => gl.resumeTransformFeedback(),
  )
  expectError(gl, gl.INVALID_ENUM, () => gl.beginTransformFeedback(gl.LINE_STRIP))
  gl.beginTransformFeedback(gl.POINTS)
  expect(getState()).toEqual([true, false])
  expectInvalid(
    () => gl.beginTransformFeedback(gl.POINTS),
    () => gl.resumeTransformFeedback(),
    () => gl.drawArrays(gl.LINES, 0, 2),
    () => gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, null),
    () => gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, buffer),
    () => gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, new Uint8Array(4)),
    () => gl.useProgram(null),
  )
  gl.pauseTransformFeedback()
  expect(getState()).toEqual([true, true])
  gl.useProgram(null)
  expectInvalid(
    () => gl.pauseTransformFeedback(),
    () => gl.resumeTransformFeedback(),
    () => gl.linkProgram(program),
  )
  gl.endTransformFeedback()
  expect(getState()).toEqual([false, false])
  expectError(gl, gl.NO_ERROR, () => gl.linkProgram(program))
})

test('each object has its own bindings and progress, and cannot be deleted while active', () => {
  const { gl, buffer } = createIndexCapture(2)
  const object = gl.createTransformFeedback()
  gl.beginTransformFeedback(gl.POINTS)
  gl.drawArrays(gl.POINTS, 1, 1)
  gl.pauseTransformFeedback()
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, object)
  expect(gl.getIndexedParameter(gl.TRANSFORM_FEEDBACK_BUFFER_BINDING, 0)).toBe(null)
  const otherBuffer = createFeedbackBuffer(gl, 1)
  gl.beginTransformFeedback(gl.POINTS)
  gl.drawArrays(gl.POINTS, 7, 1)
  expectError(gl, gl.INVALID_OPERATION, () => gl.deleteTransformFeedback(object))
  gl.endTransformFeedback()
  gl.deleteTransformFeedback(object)
  expect([gl.isTransformFeedback(object), gl.getParameter(gl.TRANSFORM_FEEDBACK_BINDING)]).toEqual([false, null])
  gl.resumeTransformFeedback()
  gl.drawArrays(gl.POINTS, 2, 1)
  gl.endTransformFeedback()
  expect([readFeedbackBuffer(gl, buffer), readFeedbackBuffer(gl, otherBuffer)]).toEqual([[1, 2], [7]])
})

test('a buffer that is also bound elsewhere cannot be used', () => {
  const { gl, buffer } = createIndexCapture(4)
  gl.bindBuffer(gl.COPY_READ_BUFFER, buffer)
  expectError(gl, gl.INVALID_OPERATION, () => gl.bufferData(gl.COPY_READ_BUFFER, 4, gl.STATIC_DRAW))
  gl.beginTransformFeedback(gl.POINTS)
  expectError(gl, gl.INVALID_OPERATION, () => gl.drawArrays(gl.POINTS, 0, 1))
  gl.bindBuffer(gl.COPY_READ_BUFFER, null)
  expectError(gl, gl.NO_ERROR, () => gl.drawArrays(gl.POINTS, 0, 1))
})

test('a buffer cannot be redefined during capture, and deleting it makes draws invalid', () => {
  const { gl, buffer } = createIndexCapture(4)
  const writeWord = () => gl.bufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, Float32Array.of(1))
  gl.beginTransformFeedback(gl.POINTS)
  expectError(gl, gl.INVALID_OPERATION, writeWord)
  gl.pauseTransformFeedback()
  expectError(gl, gl.NO_ERROR, writeWord)
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, gl.createTransformFeedback())
  expectError(gl, gl.INVALID_OPERATION, () => gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 8, gl.STREAM_READ))
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, null)
  gl.resumeTransformFeedback()
  expectError(gl, gl.INVALID_OPERATION, () => gl.drawArraysInstanced(gl.POINTS, 0, 0x7fffffff, 0x7fffffff))
  gl.deleteBuffer(buffer)
  expectError(gl, gl.INVALID_OPERATION, () => gl.drawArrays(gl.POINTS, 0, 1))
})
