import { createProgram, type Gl, readPixels } from '../fixtures.ts'

/** A program that draws the attribute `position`, at location 0, in one color. Returns the color's setter. */
export function useColorProgram(gl: Gl): (...color: [number, number, number, number]) => void {
  const program = createProgram(
    gl,
    'attribute vec4 position; void main() { gl_Position = position; gl_PointSize = 1.0; }',
    'precision highp float; uniform vec4 color; void main() { gl_FragColor = color; }',
    (created) => gl.bindAttribLocation(created, 0, 'position'),
  )
  const location = gl.getUniformLocation(program, 'color')
  gl.uniform4f(location, 1, 1, 1, 1)
  return (...color) => gl.uniform4f(location, ...color)
}

export function setAttribute(gl: Gl, location: number, size: number, values: readonly number[]): void {
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer())
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.from(values), gl.STATIC_DRAW)
  gl.enableVertexAttribArray(location)
  gl.vertexAttribPointer(location, size, gl.FLOAT, false, 0, 0)
}

/** Sets attribute 0 from x and y in pixels of the drawing buffer. */
export function setPixelPositions(gl: Gl, coordinates: readonly number[]): void {
  const sizes = [gl.drawingBufferWidth, gl.drawingBufferHeight]
  setAttribute(
    gl,
    0,
    2,
    coordinates.map((value, index) => (2 * value) / sizes[index % 2] - 1),
  )
}

export function setIndices(gl: Gl, indices: Uint8Array | Uint16Array | Uint32Array): void {
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer())
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW)
}

/** The red byte of each pixel, bottom row first. */
export const readRed = (gl: Gl): number[] => readPixels(gl).filter((_, index) => index % 4 === 0)

/** Rows from top to bottom, separated by spaces, with `#` where red is not 0. It then clears the color buffer. */
export function takeCoverage(gl: Gl): string {
  const cells = readRed(gl).map((red) => (red ? '#' : '.'))
  const width = gl.drawingBufferWidth
  gl.clear(gl.COLOR_BUFFER_BIT)
  return Array.from({ length: cells.length / width }, (_, row) => cells.slice(row * width, (row + 1) * width).join(''))
    .reverse()
    .join(' ')
}

export const EMPTY = '.... .... .... ....'
export const FULL = '#### #### #### ####'

/** Binds a framebuffer with a 4x4 renderbuffer of each format, and draws to all of them. */
export function bindColorBuffers(gl: WebGL2RenderingContext, formats: readonly GLenum[]): void {
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer())
  for (const [index, format] of formats.entries()) {
    const renderbuffer = gl.createRenderbuffer()
    gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer)
    gl.renderbufferStorage(gl.RENDERBUFFER, format, 4, 4)
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + index, gl.RENDERBUFFER, renderbuffer)
  }
  gl.drawBuffers(formats.map((_, index) => gl.COLOR_ATTACHMENT0 + index))
}

/** An extension with the type `Extension`, which lib.dom may not declare. */
export const getExtension = <Extension>(gl: Gl, name: string): Extension => gl.getExtension(name)
