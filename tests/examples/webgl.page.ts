import { drawExample, webglExamples } from '../../examples/webgl/index.ts'

/** RGBA bytes, bottom row first. The default is a canvas with the browser's own WebGL. */
export function drawAndRead(name: string, width: number, height: number, canvas = document.createElement('canvas')) {
  const gl = drawExample(webglExamples[name], Object.assign(canvas, { width, height }))
  const data = new Uint8Array(4 * width * height)
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data)
  return { width, height, data }
}
