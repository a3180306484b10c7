// Primitive assembly outside the fast path: clipped triangles, and lines and points, which expand to two triangles
// each. Every function returns false if the arena is full.
import { Pass } from '../pass'
import { FragmentInput, Pipeline } from '../pipeline'
import { binTriangle } from './bin-triangle'
import { Arena, allocateVertices } from './bins'
import { clipTriangle, findLineEndpoint, storeClipVertex } from './clip'
import { HALF_PIXEL } from './triangle'
import {
  ClipPlane,
  getClipValueAddress,
  getVertexIndex,
  getVertexStride,
  OUTSIDE,
  ScreenVertex,
  VARYINGS_OFFSET,
} from './vertices'

const MAX_POINT_SIZE: f32 = 1024

/** @inline */
function getOutcode(vertex: usize): i32 {
  const screen = changetype<ScreenVertex>(vertex)
  return screen.x === OUTSIDE ? screen.y : 0
}

function binFan(pass: Pass, pipeline: Pipeline, arena: Arena, first: usize, vertexCount: i32, key: u32): bool {
  const stride = getVertexStride(pipeline)
  for (let index = 2; index < vertexCount; index++) {
    if (!binTriangle(pass, pipeline, arena, first, first + (index - 1) * stride, first + index * stride, key))
      return false
  }
  return true
}

/** The vertices are rotated so that the provoking vertex is first. */
export function assembleTriangle(
  pass: Pass,
  pipeline: Pipeline,
  arena: Arena,
  vertices: usize,
  indices: usize,
  key: u32,
): bool {
  const stride = getVertexStride(pipeline)
  const provoking = pipeline.provokingVertex
  const indexA = getVertexIndex(indices, provoking)
  const indexB = getVertexIndex(indices, (provoking + 1) % 3)
  const indexC = getVertexIndex(indices, (provoking + 2) % 3)
  const a = vertices + indexA * stride
  const b = vertices + indexB * stride
  const c = vertices + indexC * stride
  const outcode = getOutcode(a) | getOutcode(b) | getOutcode(c)
  if (!outcode) return binTriangle(pass, pipeline, arena, a, b, c, key)
  if (outcode & (1 << ClipPlane.NotFinite) || getOutcode(a) & getOutcode(b) & getOutcode(c)) return true

  const vertexCount = clipTriangle(pipeline, indexA, indexB, indexC, outcode)
  const polygon = allocateVertices(arena, vertexCount * stride)
  if (!polygon) return false
  for (let index = 0; index < vertexCount; index++) storeClipVertex(pipeline, index, polygon + index * stride, a, b, c)
  return binFan(pass, pipeline, arena, polygon, vertexCount, key)
}

/** @inline */
function translateVertex(vertex: usize, x: i32, y: i32): void {
  changetype<ScreenVertex>(vertex).x += x
  changetype<ScreenVertex>(vertex).y += y
}

/** As in Vulkan, a strict line is a rectangle one pixel wide, and another is a parallelogram along its minor axis. */
export function assembleLine(
  pass: Pass,
  pipeline: Pipeline,
  arena: Arena,
  vertices: usize,
  indices: usize,
  key: u32,
): bool {
  const stride = getVertexStride(pipeline)
  const indexA = getVertexIndex(indices, pipeline.provokingVertex)
  const indexB = getVertexIndex(indices, 1 - pipeline.provokingVertex)
  const a = vertices + indexA * stride
  const b = vertices + indexB * stride
  const outcode = getOutcode(a) | getOutcode(b)
  if (outcode & (1 << ClipPlane.NotFinite) || getOutcode(a) & getOutcode(b)) return true
  const vertexCount = clipTriangle(pipeline, indexA, indexA, indexB, outcode)
  if (vertexCount === 0) return true

  const start = allocateVertices(arena, 4 * stride)
  if (!start) return false
  const end = start + stride
  storeClipVertex(pipeline, findLineEndpoint(vertexCount, false), start, a, a, b)
  storeClipVertex(pipeline, findLineEndpoint(vertexCount, true), end, a, a, b)
  memory.copy(end + stride, end, stride)
  memory.copy(end + 2 * stride, start, stride)
  const from = changetype<ScreenVertex>(start)
  const to = changetype<ScreenVertex>(end)
  const deltaX = <f64>(to.x - from.x)
  const deltaY = <f64>(to.y - from.y)
  let offsetX = abs(deltaX) >= abs(deltaY) ? 0 : HALF_PIXEL
  let offsetY = HALF_PIXEL - offsetX
  if (pipeline.strictLines) {
    // The length is in subpixels, so only a line of length 0 is below 1, and its offsets are 0.
    const scale = HALF_PIXEL / max(sqrt(deltaX * deltaX + deltaY * deltaY), 1)
    offsetX = <i32>nearest(-deltaY * scale)
    offsetY = <i32>nearest(deltaX * scale)
  }
  for (let index = 0; index < 4; index++) {
    const sign = index < 2 ? -1 : 1
    translateVertex(start + index * stride, sign * offsetX, sign * offsetY)
  }
  return binFan(pass, pipeline, arena, start, 4, key)
}

/** A point is a square. It is culled if its center is outside the depth range or the guard band. */
export function assemblePoint(
  pass: Pass,
  pipeline: Pipeline,
  arena: Arena,
  vertices: usize,
  indices: usize,
  key: u32,
): bool {
  const stride = getVertexStride(pipeline)
  const center = vertices + getVertexIndex(indices, 0) * stride
  if (getOutcode(center)) return true
  const square = allocateVertices(arena, 4 * stride)
  if (!square) return false
  const requestedSize = pipeline.pointSize || load<f32>(getClipValueAddress(4, getVertexIndex(indices, 0)))
  const radius = <i32>nearest((requestedSize >= 1 ? min(requestedSize, MAX_POINT_SIZE) : 1) * <f32>HALF_PIXEL)
  for (let index = 0; index < 4; index++) {
    const vertex = square + index * stride
    const isRight = index === 1 || index === 2
    const isBottom = index >= 2
    memory.copy(vertex, center, stride)
    translateVertex(vertex, isRight ? radius : -radius, isBottom ? radius : -radius)
    if (!(pipeline.fragmentInputs & FragmentInput.PointCoordinate)) continue
    store<f32>(vertex + VARYINGS_OFFSET, f32(isRight))
    // The point coordinate increases toward the bottom of the image, whichever row that is.
    store<f32>(vertex + VARYINGS_OFFSET, f32(isBottom === pipeline.isTopDown), 4)
  }
  return binFan(pass, pipeline, arena, square, 4, key)
}
