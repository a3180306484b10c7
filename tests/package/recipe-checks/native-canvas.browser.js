// Canvases that this copy of texelith/gl does not own. An iframe's have the browser's own WebGL.

import { hashImage } from 'texelith/testing'
import { expect, test } from 'vitest'

const hashPixel = (...data) => hashImage({ width: 1, height: 1, data: Uint8Array.from(data) })
const createFrame = () => document.body.appendChild(document.createElement('iframe')).contentDocument
const UNREADABLE = expect.objectContaining({ code: 'unreadable-canvas' })

function createCanvas(frame) {
  return frame.body.appendChild(Object.assign(frame.createElement('canvas'), { width: 1, height: 1 }))
}

function clearToRed(frame, attributes) {
  const gl = createCanvas(frame).getContext('webgl2', attributes)
  gl.clearColor(1, 0, 0, 1)
  gl.clear(gl.COLOR_BUFFER_BIT)
  return gl
}

async function waitUntilComposited() {
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame)
}

test("gl-inject.js's canvas gives its last frame after compositing", async () => {
  const frame = createFrame()
  const script = frame.head.appendChild(Object.assign(frame.createElement('script'), { src: '/gl-inject.js' }))
  await new Promise((resolve) => script.addEventListener('load', resolve))
  const gl = clearToRed(frame)
  await waitUntilComposited()
  expect(gl.getParameter(gl.RENDERER)).toBe('texelith')
  expect([gl, gl.canvas].map(hashImage)).toEqual(Array(2).fill(hashPixel(255, 0, 0, 255)))
})

test('a native WebGL canvas gives its pixels until the browser clears it', async () => {
  const frame = createFrame()
  const contexts = [{ preserveDrawingBuffer: true }, {}, { alpha: false }].map((value) => clearToRed(frame, value))
  expect(contexts[0].getParameter(contexts[0].RENDERER)).not.toBe('texelith')
  expect(contexts.map(hashImage)).toEqual(Array(3).fill(hashPixel(255, 0, 0, 255)))
  await waitUntilComposited()
  expect(hashImage(contexts[0].canvas)).toBe(hashPixel(255, 0, 0, 255))
  for (const gl of contexts.slice(1)) expect(() => hashImage(gl)).toThrow(UNREADABLE)
})

test('a 2D canvas gives its pixels, and a canvas without a context stays free to get one', () => {
  const [canvas, unusedCanvas] = [createCanvas(document), createCanvas(document)]
  canvas.getContext('2d').fillRect(0, 0, 1, 1)
  expect(hashImage(canvas)).toBe(hashPixel(0, 0, 0, 255))
  expect(() => hashImage(unusedCanvas)).toThrow(UNREADABLE)
  expect(unusedCanvas.getContext('webgl2')).not.toBeNull()
})
