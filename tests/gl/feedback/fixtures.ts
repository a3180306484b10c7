import { createProgram } from '../fixtures.ts'

/** Uses a program that captures the `varyings` of a GLSL ES 3.00 vertex shader. */
export function createFeedbackProgram(
  gl: WebGL2RenderingContext,
  vertexSource: string,
  varyings: string[],
  mode: GLenum = gl.INTERLEAVED_ATTRIBS,
): WebGLProgram {
  gl.enable(gl.RASTERIZER_DISCARD)
  return createProgram(gl, `#version 300 es\n${vertexSource}`, '#version 300 es\nvoid main() {}', (program) =>
    gl.transformFeedbackVaryings(program, varyings, mode),
  )
}

export function createFeedbackBuffer(gl: WebGL2RenderingContext, wordCount: number, index = 0): WebGLBuffer {
  const buffer = gl.createBuffer()
  gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, index, buffer)
  gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 4 * wordCount, gl.STREAM_READ)
  return buffer
}

export function readFeedbackBuffer(
  gl: WebGL2RenderingContext,
  buffer: WebGLBuffer,
  ArrayType: new (length: number) => Float32Array | Int32Array | Uint32Array = Float32Array,
): number[] {
  gl.bindBuffer(gl.TRANSFORM_FEEDBACK_BUFFER, buffer)
  const words = new ArrayType(gl.getBufferParameter(gl.TRANSFORM_FEEDBACK_BUFFER, gl.BUFFER_SIZE) / 4)
  gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, words)
  return [...words]
}
