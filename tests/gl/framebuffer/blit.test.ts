import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createQuadProgram, createTestContext, drawQuad, expectError, readPixel, readPixels } from '../fixtures.ts'
import { attachRenderbuffer, bindNewFramebuffer, clearColorBuffer, GREEN, RED, TRANSPARENT } from './fixtures.ts'

type Bounds = [x0: number, y0: number, x1: number, y1: number]
const ALL: Bounds = [0, 0, 4, 4]

/** Blits to the bound framebuffer, and leaves that bound for reading too. */
function blitFrom(
  gl: WebGL2RenderingContext,
  source: WebGLFramebuffer | null,
  mask: GLbitfield = gl.COLOR_BUFFER_BIT,
  from = ALL,
  to = ALL,
  filter: GLenum = gl.NEAREST,
): void {
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, source)
  gl.blitFramebuffer(...from, ...to, mask, filter)
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING))
}

test('a blit scales and mirrors, and skips pixels whose source is outside the image', async () => {
  const gl = createTestContext(2)
  for (let index = 0; index < 16; index++)
    clearColorBuffer(gl, [index & 3, index >> 2, 0, 255], [index & 3, index >> 2, 1, 1])
  bindNewFramebuffer(gl, gl.RGBA8)
  const coordinate = fc.integer({ min: -3, max: 7 })
  const bounds = fc.tuple(coordinate, coordinate, coordinate, coordinate)
  const property = fc.property(bounds, bounds, (from, to) => {
    clearColorBuffer(gl, TRANSPARENT)
    blitFrom(gl, null, gl.COLOR_BUFFER_BIT, from, to)
    const pixels = readPixels(gl)
    for (let index = 0; index < 16; index++) {
      const fractions = [index & 3, index >> 2].map(
        (pixel, axis) => (pixel + 0.5 - to[axis]) / (to[axis + 2] - to[axis]),
      )
      const source = fractions.map((fraction, axis) => from[axis] + fraction * (from[axis + 2] - from[axis]))
      // A center on the edge between two texels may select either.
      if (source.some((position) => Math.abs(position - Math.round(position)) < 1e-6)) continue
      const isWritten = fractions.every((each) => each > 0 && each < 1) && source.every((each) => each > 0 && each < 4)
      expect(pixels.slice(4 * index, 4 * index + 4)).toEqual(
        isWritten ? [...source.map(Math.floor), 0, 255] : TRANSPARENT,
      )
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})

test('a linear blit interpolates, within the scissor and regardless of the color mask', () => {
  const gl = createTestContext(2)
  clearColorBuffer(gl, [200, 0, 0, 0], [1, 0, 1, 4])
  bindNewFramebuffer(gl, gl.RGBA8)
  gl.colorMask(false, false, false, false)
  gl.enable(gl.SCISSOR_TEST)
  gl.scissor(0, 0, 3, 4)
  blitFrom(gl, null, gl.COLOR_BUFFER_BIT, [0, 0, 2, 4], ALL, gl.LINEAR)
  expect([0, 1, 2, 3].map((x) => readPixel(gl, x)[0])).toEqual([0, 50, 150, 0])
})

test('a resolve needs one format and one rectangle, and writes every draw buffer', () => {
  const gl = createTestContext(2)
  const multisampled = bindNewFramebuffer(gl, gl.RGBA8, 4, 4)
  clearColorBuffer(gl, GREEN)
  expectError(gl, gl.INVALID_OPERATION, () => blitFrom(gl, null))
  bindNewFramebuffer(gl, gl.RGBA4)
  expectError(gl, gl.INVALID_OPERATION, () => blitFrom(gl, multisampled))
  bindNewFramebuffer(gl, gl.RGBA8)
  attachRenderbuffer(gl, gl.COLOR_ATTACHMENT1, gl.RGBA8)
  gl.drawBuffers([gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1])
  expectError(gl, gl.INVALID_OPERATION, () => blitFrom(gl, multisampled, gl.COLOR_BUFFER_BIT, ALL, [0, 0, 2, 2]))
  blitFrom(gl, multisampled, gl.COLOR_BUFFER_BIT, [1, 0, 9, 9], [1, 0, 9, 9])
  for (const buffer of [gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1]) {
    gl.readBuffer(buffer)
    expect(readPixels(gl, 0, 0, 2, 1)).toEqual([...TRANSPARENT, ...GREEN])
  }
})

test.each([0, 4])('depth and stencil are copied from %i samples, and new depth is 1', (samples) => {
  const gl = createTestContext(2)
  const source = bindNewFramebuffer(gl)
  attachRenderbuffer(gl, gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH24_STENCIL8, 4, samples)
  gl.enable(gl.SCISSOR_TEST)
  gl.scissor(1, 0, 1, 4)
  gl.clearBufferfi(gl.DEPTH_STENCIL, 0, 0.25, 0)
  gl.scissor(2, 0, 1, 4)
  gl.clearBufferiv(gl.STENCIL, 0, [5])
  gl.disable(gl.SCISSOR_TEST)
  bindNewFramebuffer(gl, gl.RGBA8)
  attachRenderbuffer(gl, gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH24_STENCIL8)
  gl.clearBufferfi(gl.DEPTH_STENCIL, 0, 0, 1)
  blitFrom(gl, source, gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT)
  gl.enable(gl.DEPTH_TEST)
  gl.enable(gl.STENCIL_TEST)
  gl.stencilFunc(gl.EQUAL, 0, 255)
  createQuadProgram(gl, 'void main() { gl_FragColor = vec4(1, 0, 0, 1); }')
  drawQuad(gl, 0.99)
  expect(readPixels(gl, 0, 0, 4, 1)).toEqual([RED, TRANSPARENT, TRANSPARENT, RED].flat())
})

test('a blit validates its arguments and images', () => {
  const gl = createTestContext(2)
  const integers = bindNewFramebuffer(gl, gl.R8UI)
  const framebuffer = bindNewFramebuffer(gl, gl.RGBA8)
  attachRenderbuffer(gl, gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT16)
  expectError(gl, gl.INVALID_OPERATION, () => blitFrom(gl, integers))
  expectError(gl, gl.INVALID_OPERATION, () => blitFrom(gl, integers, gl.DEPTH_BUFFER_BIT))
  expectError(gl, gl.INVALID_OPERATION, () => blitFrom(gl, null, gl.DEPTH_BUFFER_BIT))
  expectError(gl, gl.INVALID_OPERATION, () => blitFrom(gl, framebuffer))
  expectError(gl, gl.NO_ERROR, () => blitFrom(gl, null, gl.STENCIL_BUFFER_BIT))
  expectError(gl, gl.INVALID_VALUE, () => blitFrom(gl, null, 1))
  expectError(gl, gl.INVALID_VALUE, () => blitFrom(gl, null, gl.COLOR_BUFFER_BIT, [-1, 0, 0x7fffffff, 4]))
  expectError(gl, gl.INVALID_ENUM, () => blitFrom(gl, null, gl.COLOR_BUFFER_BIT, ALL, ALL, gl.NONE))
  expectError(gl, gl.INVALID_FRAMEBUFFER_OPERATION, () => blitFrom(gl, gl.createFramebuffer()))
})
