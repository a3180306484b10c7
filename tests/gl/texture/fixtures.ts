import { createQuadProgram, drawQuad, type Gl, readPixel } from '../fixtures.ts'

export const BLACK = [0, 0, 0, 255]
export const RED = [255, 0, 0, 255]
export const GREEN = [0, 255, 0, 255]
export const BLUE = [0, 0, 255, 255]

/** Binds a new texture with nearest filters and no mipmaps. */
export function bindNewTexture(gl: Gl, target: GLenum = gl.TEXTURE_2D): WebGLTexture {
  const texture = gl.createTexture()
  gl.bindTexture(target, texture)
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
  return texture
}

export const repeatColor = (color: readonly number[], count: number): Uint8Array =>
  Uint8Array.from({ length: color.length * count }, (_, index) => color[index % color.length])

/** Defines an RGBA image of one color. */
export function fillImage(gl: Gl, target: GLenum, level: number, width: number, height: number, color: number[]): void {
  gl.texImage2D(target, level, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, repeatColor(color, width * height))
}

/** Draws `expression`, in GLSL ES 1.00, in which `tex` is the sampler of unit 0. Returns the bytes of pixel (0, 0). */
export function drawLookup(gl: Gl, expression = 'texture2D(tex, vec2(0.5))', samplerType = 'sampler2D'): number[] {
  createQuadProgram(
    gl,
    `precision highp float; varying vec2 uv; uniform ${samplerType} tex; void main() { gl_FragColor = ${expression}; }`,
  )
  drawQuad(gl)
  return readPixel(gl)
}

/** The four components of `expression`, in GLSL ES 3.00, as floats. `tex` is the sampler of unit 0. */
export function evaluateLookup(gl: WebGL2RenderingContext, expression: string, samplerType = 'sampler2D'): number[] {
  const framebuffer = gl.createFramebuffer()
  const previous = gl.getParameter(gl.FRAMEBUFFER_BINDING)
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
  const renderbuffer = gl.createRenderbuffer()
  gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer)
  gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA32UI, 1, 1)
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, renderbuffer)
  createQuadProgram(
    gl,
    `#version 300 es
    precision highp float; precision highp int; uniform highp ${samplerType} tex; out uvec4 bits;
    void main() { bits = floatBitsToUint(vec4(${expression})); }`,
  )
  drawQuad(gl)
  const bits = new Uint32Array(4)
  gl.readPixels(0, 0, 1, 1, gl.RGBA_INTEGER, gl.UNSIGNED_INT, bits)
  gl.bindFramebuffer(gl.FRAMEBUFFER, previous)
  return [...new Float32Array(bits.buffer)]
}

/** The RGBA bytes of one slice of a color-renderable texture, bottom row first. */
export function readImage(
  gl: WebGL2RenderingContext,
  texture: WebGLTexture,
  width: number,
  height: number,
  { level = 0, layer = -1, target = gl.TEXTURE_2D as GLenum } = {},
): number[] {
  const previous = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING)
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, gl.createFramebuffer())
  if (layer < 0) gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, target, texture, level)
  else gl.framebufferTextureLayer(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, level, layer)
  const pixels = new Uint8Array(4 * width * height)
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels)
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, previous)
  return [...pixels]
}
