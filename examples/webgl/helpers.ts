// What the WebGL examples share. They use only the standard API, so they also run on a browser's own context.

import { cos, sin } from 'texelith'

export type Gl = WebGLRenderingContext | WebGL2RenderingContext

/** Draws one frame into a new context that has `attributes`. */
export type WebGLExample = { readonly attributes: WebGLContextAttributes } & (
  | { readonly version: 1; draw(gl: WebGLRenderingContext): void }
  | { readonly version: 2; draw(gl: WebGL2RenderingContext): void }
)

/** Compiles, links and uses a program. Returns it with a function that finds its uniforms. */
export function useNewProgram(gl: Gl, vertex: string, fragment: string, beforeLink?: (program: WebGLProgram) => void) {
  const program = gl.createProgram()
  for (const [type, source] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ] as const) {
    const shader = gl.createShader(type) as WebGLShader
    gl.shaderSource(shader, source)
    gl.compileShader(shader)
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`${gl.getShaderInfoLog(shader)}`)
    gl.attachShader(program, shader)
  }
  beforeLink?.(program)
  gl.linkProgram(program)
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`${gl.getProgramInfoLog(program)}`)
  gl.useProgram(program)
  return { program, getLocation: (name: string) => gl.getUniformLocation(program, name) }
}

export function bindNewBuffer(gl: Gl, target: GLenum, data: ArrayBufferView): WebGLBuffer {
  const buffer = gl.createBuffer()
  gl.bindBuffer(target, buffer)
  gl.bufferData(target, data, gl.STATIC_DRAW)
  return buffer
}

export function bindNewTexture(
  gl: Gl,
  unit: number,
  target: GLenum,
  minFilter: GLenum,
  magFilter = minFilter,
): WebGLTexture {
  const texture = gl.createTexture()
  gl.activeTexture(gl.TEXTURE0 + unit)
  gl.bindTexture(target, texture)
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, minFilter)
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, magFilter)
  return texture
}

/** RGBA bytes of a square checkerboard whose light cells change color along both axes. */
export function createCheckerboard(size: number): Uint8Array {
  const texels = new Uint8Array(4 * size * size)
  for (let index = 0; index < size * size; index++) {
    const [u, v] = [(index % size) / size, Math.floor(index / size) / size]
    const isLight = ((4 * u) ^ (4 * v)) & 1
    texels.set(isLight ? [255, 120 + 120 * u, 60 + 180 * v, 255] : [90, 50, 60, 255], 4 * index)
  }
  return texels
}

/** Binds a torus to the attributes 0 (position), 1 (normal, as bytes) and 2 (uv, as shorts). Returns its index count. */
export function bindTorus(gl: Gl): number {
  const [columnCount, rowCount] = [33, 17]
  const [positions, normals, uvs, indices]: number[][] = [[], [], [], []]
  for (let vertex = 0; vertex < columnCount * rowCount; vertex++) {
    const [u, v] = [(vertex % columnCount) / (columnCount - 1), Math.floor(vertex / columnCount) / (rowCount - 1)]
    const [x, z, radial, y] = [cos(2 * Math.PI * u), sin(2 * Math.PI * u), cos(2 * Math.PI * v), sin(2 * Math.PI * v)]
    positions.push(x * (0.7 + 0.3 * radial), 0.3 * y, z * (0.7 + 0.3 * radial))
    normals.push(127 * x * radial, 127 * y, 127 * z * radial, 0)
    uvs.push(65535 * u, 65535 * v)
    const above = vertex + columnCount
    if (u < 1 && v < 1) indices.push(vertex, above, vertex + 1, vertex + 1, above, above + 1)
  }
  const attributes = [
    [new Float32Array(positions), 3, gl.FLOAT],
    [new Int8Array(normals), 4, gl.BYTE],
    [new Uint16Array(uvs), 2, gl.UNSIGNED_SHORT],
  ] as const
  for (const [location, [data, size, type]] of attributes.entries()) {
    bindNewBuffer(gl, gl.ARRAY_BUFFER, data)
    gl.enableVertexAttribArray(location)
    gl.vertexAttribPointer(location, size, type, true, 0, 0)
  }
  bindNewBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(indices))
  return indices.length
}

/** GLSL for a camera that looks down at the origin. `tilt` also turns normals into view space. */
export const CAMERA_GLSL = `
const mat3 tilt = mat3(1, 0, 0, 0, 0.8, 0.6, 0, -0.6, 0.8);
vec4 project(vec3 world, float distance) {
  vec3 view = tilt * world - vec3(0, 0, distance);
  return vec4(1.5 * view.x, 2.4 * view.y, -1.1 * view.z - 1.05, -view.z);
}`
