import { type ContextOptions, createContext } from 'texelith/gl'
import { expect, onTestFinished, vi } from 'vitest'

export type Gl = WebGLRenderingContext | WebGL2RenderingContext
export type TestContextOptions = ContextOptions & { width?: number; height?: number }

/** Keeps GL's warnings off the console until the test ends, and returns the array that collects them. */
export function captureWarnings(): string[] {
  const warnings: string[] = []
  const spy = vi.spyOn(console, 'warn').mockImplementation((message) => warnings.push(String(message)))
  onTestFinished(() => spy.mockRestore())
  return warnings
}

/** A context, 4x4 and not antialiased by default, that is destroyed when the test ends. Its warnings are silenced. */
export function createTestContext(version: 1, options?: TestContextOptions): WebGLRenderingContext
export function createTestContext(version: 2, options?: TestContextOptions): WebGL2RenderingContext
export function createTestContext(version: 1 | 2, options?: TestContextOptions): Gl
export function createTestContext(version: 1 | 2, { width = 4, height = 4, ...options }: TestContextOptions = {}): Gl {
  if (!vi.isMockFunction(console.warn)) captureWarnings()
  const gl = createContext(width, height, { ...options, createWebGL2Context: version === 2 })
  onTestFinished(() => gl.getExtension('WEBGL_lose_context')?.loseContext())
  return gl
}

/** Throws the info log if compilation fails. */
export function compileShader(gl: Gl, type: GLenum, source: string): WebGLShader {
  const shader = gl.createShader(type) as WebGLShader
  gl.shaderSource(shader, source)
  gl.compileShader(shader)
  if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader) ?? '')
  return shader
}

/** Compiles, links and uses a program, or throws its info log. */
export function createProgram(
  gl: Gl,
  vertexSource: string,
  fragmentSource: string,
  beforeLink?: (program: WebGLProgram) => void,
): WebGLProgram {
  const program = gl.createProgram()
  gl.attachShader(program, compileShader(gl, gl.VERTEX_SHADER, vertexSource))
  gl.attachShader(program, compileShader(gl, gl.FRAGMENT_SHADER, fragmentSource))
  beforeLink?.(program)
  gl.linkProgram(program)
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program) ?? '')
  gl.useProgram(program)
  return program
}

/** A program for `drawQuad`, in the GLSL version of `fragmentSource`, which may read `vec2 uv`: (0, 0) at the bottom left. */
export function createQuadProgram(gl: Gl, fragmentSource: string): WebGLProgram {
  const declarations = fragmentSource.startsWith('#version 300 es')
    ? '#version 300 es\nin vec4 position; out vec2 uv;'
    : 'attribute vec4 position; varying vec2 uv;'
  const vertexSource = `${declarations} void main() { uv = position.xy * 0.5 + 0.5; gl_Position = position; }`
  return createProgram(gl, vertexSource, fragmentSource, (program) => gl.bindAttribLocation(program, 0, 'position'))
}

/** Covers the viewport with two counterclockwise triangles at clip depth `z`. It changes attribute 0 and ARRAY_BUFFER. */
export function drawQuad(gl: Gl, z = 0): void {
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer())
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, z, 1, -1, z, -1, 1, z, 1, 1, z), gl.STATIC_DRAW)
  gl.enableVertexAttribArray(0)
  gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0)
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4)
}

/** RGBA bytes of the read framebuffer, bottom row first. Default: the size of the drawing buffer. */
export function readPixels(
  gl: Gl,
  x = 0,
  y = 0,
  width = gl.drawingBufferWidth,
  height = gl.drawingBufferHeight,
): number[] {
  const pixels = new Uint8Array(4 * width * height)
  gl.readPixels(x, y, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels)
  return [...pixels]
}

export const readPixel = (gl: Gl, x = 0, y = 0): number[] => readPixels(gl, x, y, 1, 1)

const ERROR_NAMES = [
  'NO_ERROR',
  'INVALID_ENUM',
  'INVALID_VALUE',
  'INVALID_OPERATION',
  'INVALID_FRAMEBUFFER_OPERATION',
  'OUT_OF_MEMORY',
  'CONTEXT_LOST_WEBGL',
] as const

/** Expects that `expected`, such as `gl.INVALID_ENUM` or `gl.NO_ERROR`, is the only error: since the last check, or from `action`. */
export function expectError(gl: Gl, expected: GLenum, action?: () => unknown): void {
  if (action) {
    expectError(gl, gl.NO_ERROR)
    action()
  }
  const getName = (code: GLenum) => ERROR_NAMES.find((name) => gl[name] === code)
  expect([gl.getError(), gl.getError()].map(getName)).toEqual([getName(expected), 'NO_ERROR'])
}
