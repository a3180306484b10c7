import type { Gl } from '../fixtures.ts'

export const RED = [255, 0, 0, 255]
export const GREEN = [0, 255, 0, 255]
export const TRANSPARENT = [0, 0, 0, 0]

/** Creates a renderbuffer, leaves it bound, and attaches it to the draw framebuffer. */
export function attachRenderbuffer(gl: Gl, point: GLenum, format: GLenum, size = 4, samples = 0): WebGLRenderbuffer {
  const renderbuffer = gl.createRenderbuffer()
  gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer)
  if (samples)
    (gl as WebGL2RenderingContext).renderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, size, size)
  else gl.renderbufferStorage(gl.RENDERBUFFER, format, size, size)
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, renderbuffer)
  return renderbuffer
}

/** Binds a new framebuffer, with a color renderbuffer if there is a `format`. */
export function bindNewFramebuffer(gl: Gl, format?: GLenum, size = 4, samples = 0): WebGLFramebuffer {
  const framebuffer = gl.createFramebuffer()
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
  if (format) attachRenderbuffer(gl, gl.COLOR_ATTACHMENT0, format, size, samples)
  return framebuffer
}

/** `color` is in bytes. `scissor` is x, y, width and height. */
export function clearColorBuffer(gl: Gl, color: number[], scissor?: [number, number, number, number]): void {
  gl.clearColor(color[0] / 255, color[1] / 255, color[2] / 255, color[3] / 255)
  if (scissor) {
    gl.enable(gl.SCISSOR_TEST)
    gl.scissor(...scissor)
  }
  gl.clear(gl.COLOR_BUFFER_BIT)
  gl.disable(gl.SCISSOR_TEST)
}
