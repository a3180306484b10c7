// Every context of this file shares a memory of 32 MiB.
import { expect, test } from 'vitest'
import { createQuadProgram, createTestContext, drawQuad, expectError, readPixel } from '../fixtures.ts'
import { clearTo } from './support.ts'

const maxMemory = 32 << 20

test('an allocation that does not fit is OUT_OF_MEMORY, and the context stays usable', () => {
  const gl = createTestContext(2, { maxMemory })
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer())
  expectError(gl, gl.OUT_OF_MEMORY, () => gl.bufferData(gl.ARRAY_BUFFER, maxMemory, gl.STATIC_DRAW))
  clearTo(gl, 0, 1, 0, 1)
  expect([gl.isContextLost(), readPixel(gl)]).toEqual([false, [0, 255, 0, 255]])
})

test('a drawing buffer that would not fit is scaled down', () => {
  const gl = createTestContext(2, { maxMemory, width: 4096, height: 2048 })
  clearTo(gl, 1, 0, 0, 1)
  expect([gl.drawingBufferWidth, gl.drawingBufferHeight, readPixel(gl)]).toEqual([2048, 1024, [255, 0, 0, 255]])
})

test('a frame that does not fit is OUT_OF_MEMORY, and is drawn once there is room', () => {
  const gl = createTestContext(2, { maxMemory, width: 1024, height: 1024 })
  const buffer = gl.createBuffer()
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer)
  gl.bufferData(gl.ARRAY_BUFFER, maxMemory - (3 << 20), gl.STATIC_DRAW)
  clearTo(gl, 1, 0, 0, 1)
  expectError(gl, gl.OUT_OF_MEMORY, () => readPixel(gl))
  gl.deleteBuffer(buffer)
  clearTo(gl, 0, 1, 0, 1)
  expect(readPixel(gl)).toEqual([0, 255, 0, 255])
})

test.each([
  ['more contexts than stay resident', 40, 2],
  ['contexts that together exceed the memory', 6, 1500],
])('%s keep their buffers, textures and frames', (_, contextCount, textureSize) => {
  const contexts = Array.from({ length: contextCount }, (_, index) => {
    const gl = createTestContext(2, { maxMemory })
    const texels = new Uint8Array(4 * textureSize * textureSize).fill(index + 1)
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture())
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, textureSize, textureSize, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels)
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
    createQuadProgram(gl, 'uniform sampler2D map; void main() { gl_FragColor = texture2D(map, vec2(0)); }')
    drawQuad(gl)
    gl.enable(gl.BLEND)
    gl.blendFunc(gl.ONE, gl.ONE)
    return gl
  })
  for (const [index, gl] of contexts.entries()) {
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4)
    expect(readPixel(gl)).toEqual(Array(4).fill(2 * (index + 1)))
    expectError(gl, gl.NO_ERROR)
  }
})
