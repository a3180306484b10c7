import { expect, test } from 'vitest'
import * as GL from '../../../src/gl/constants/index.ts'
import { createTestContext, expectError, type Gl } from '../fixtures.ts'
import { bindNewTexture, drawLookup, fillImage, GREEN, RED, readImage } from './fixtures.ts'

function clearTo(gl: Gl, [red, green, blue, alpha]: number[]): void {
  gl.clearColor(red / 255, green / 255, blue / 255, alpha / 255)
  gl.clear(gl.COLOR_BUFFER_BIT)
}

test.each([
  ['RGBA', GL.RGBA, [10, 20, 30, 40]],
  ['RGB', GL.RGB, [10, 20, 30, 255]],
  ['LUMINANCE_ALPHA', GL.LUMINANCE_ALPHA, [10, 10, 10, 40]],
  ['LUMINANCE', GL.LUMINANCE, [10, 10, 10, 255]],
  ['ALPHA', GL.ALPHA, [0, 0, 0, 40]],
])('copies the channels of %s from a multisampled drawing buffer', (_, internalformat, expected) => {
  const gl = createTestContext(1, { antialias: true })
  clearTo(gl, [10, 20, 30, 40])
  bindNewTexture(gl)
  gl.copyTexImage2D(gl.TEXTURE_2D, 0, internalformat, 1, 1, 2, 2, 0)
  expect(drawLookup(gl)).toEqual(expected)
})

test('pixels outside the read buffer give zero in a new image, and leave a sub-image unchanged', () => {
  const gl = createTestContext(2)
  clearTo(gl, GREEN)
  const texture = bindNewTexture(gl)
  fillImage(gl, gl.TEXTURE_2D, 0, 2, 1, RED)
  gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, -1, 0, 2, 1)
  expect(readImage(gl, texture, 2, 1)).toEqual([...RED, ...GREEN])
  gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 3, 0, 2, 1, 0)
  expect(readImage(gl, texture, 2, 1)).toEqual([...GREEN, 0, 0, 0, 0])
})

test('copies between the layers of one texture, but not onto the source', () => {
  const gl = createTestContext(2)
  const texture = bindNewTexture(gl, gl.TEXTURE_3D)
  gl.texImage3D(gl.TEXTURE_3D, 0, gl.RGBA8, 1, 1, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(...RED, ...GREEN))
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer())
  gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 0, 1)
  gl.copyTexSubImage3D(gl.TEXTURE_3D, 0, 0, 0, 0, 0, 0, 1, 1)
  expect(readImage(gl, texture, 1, 1, { layer: 0 })).toEqual(GREEN)
  expectError(gl, gl.INVALID_OPERATION, () => gl.copyTexSubImage3D(gl.TEXTURE_3D, 0, 0, 0, 1, 0, 0, 1, 1))
})

test('needs the channels, sizes, component type and encoding of the read buffer', () => {
  const gl = createTestContext(2, { alpha: false })
  bindNewTexture(gl)
  const copy = (internalformat: GLenum) => () => gl.copyTexImage2D(gl.TEXTURE_2D, 0, internalformat, 0, 0, 1, 1, 0)
  expectError(gl, gl.NO_ERROR, copy(gl.RG8))
  for (const internalformat of [gl.RGBA8, gl.ALPHA, gl.RGB565, gl.R8UI, gl.SRGB8])
    expectError(gl, gl.INVALID_OPERATION, copy(internalformat))
  for (const internalformat of [gl.RED, gl.R8_SNORM, gl.R16F, gl.DEPTH_COMPONENT16])
    expectError(gl, gl.INVALID_ENUM, copy(internalformat))
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer())
  expectError(gl, gl.INVALID_FRAMEBUFFER_OPERATION, copy(gl.RG8))
})
