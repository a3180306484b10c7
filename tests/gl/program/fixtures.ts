import { compileShader, createQuadProgram, createTestContext, drawQuad, type Gl } from '../fixtures.ts'

export const VERSION_300 = '#version 300 es\n'
export const PRECISION = 'precision highp float; precision highp int;\n'

/** Links two shaders that compile, without using the program. */
export function linkProgram(gl: Gl, vertex: string, fragment: string, beforeLink?: (program: WebGLProgram) => void) {
  const program = gl.createProgram()
  gl.attachShader(program, compileShader(gl, gl.VERTEX_SHADER, vertex))
  gl.attachShader(program, compileShader(gl, gl.FRAGMENT_SHADER, fragment))
  beforeLink?.(program)
  gl.linkProgram(program)
  return program
}

/** Binds a new framebuffer with one texture of `format` for each draw buffer. */
export function bindTarget(gl: WebGL2RenderingContext, format: GLenum, size = 1, count = 1): void {
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer())
  const attachments = Array.from({ length: count }, (_, index) => gl.COLOR_ATTACHMENT0 + index)
  for (const attachment of attachments) {
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture())
    gl.texStorage2D(gl.TEXTURE_2D, 1, format, size, size)
    gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, gl.getParameter(gl.TEXTURE_BINDING_2D), 0)
  }
  gl.bindTexture(gl.TEXTURE_2D, null)
  gl.drawBuffers(attachments)
  gl.viewport(0, 0, size, size)
}

export function createFloatContext(size = 1): WebGL2RenderingContext {
  const gl = createTestContext(2)
  gl.getExtension('EXT_color_buffer_float')
  bindTarget(gl, gl.RGBA32F, size)
  return gl
}

export function readFloats(gl: WebGL2RenderingContext, x = 0, y = 0): number[] {
  const pixel = new Float32Array(4)
  gl.readPixels(x, y, 1, 1, gl.RGBA, gl.FLOAT, pixel)
  return [...pixel]
}

/** A program for `drawQuad` whose output is `vec4(components)`. */
export function createExpressionProgram(gl: Gl, declarations: string, components: string): WebGLProgram {
  const main = `out vec4 result; void main() { result = vec4(${components}); }`
  return createQuadProgram(gl, `${VERSION_300}${PRECISION}${declarations} ${main}`)
}

export function drawAndRead(gl: WebGL2RenderingContext): number[] {
  drawQuad(gl)
  return readFloats(gl)
}

export const createRange = (length: number): number[] => Array.from({ length }, (_, index) => index)
