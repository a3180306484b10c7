// Sutherland-Hodgman clipping in f64, before the perspective division. Each intersection is computed from the edge's
// inside vertex, so two triangles that share an edge get the same intersection.
import { splat } from '../math/lanes'
import { Pipeline } from '../pipeline'
import { stageScratch } from '../scratch'
import { CLIP_VALUE_BYTES, ClipPlane, getClipValueAddress, MIN_W, projectVertices, VARYINGS_OFFSET } from './vertices'

/** A vertex of the clipped polygon: its clip position, and its barycentric weights of the input vertices b and c. */
@unmanaged
class ClipVertex {
  x: f64 = 0
  y: f64 = 0
  z: f64 = 0
  w: f64 = 0
  weightB: f64 = 0
  weightC: f64 = 0
}

/** Each plane adds at most one vertex to a convex polygon; the rest is slack for rounding. */
const MAX_POLYGON_VERTICES = 16

/** @inline */
function getClipVertex(polygon: i32, index: i32): ClipVertex {
  return changetype<ClipVertex>(
    stageScratch + CLIP_VALUE_BYTES + (polygon * MAX_POLYGON_VERTICES + index) * offsetof<ClipVertex>(),
  )
}

function loadClipVertex(index: i32, vertex: i32): void {
  const clipVertex = getClipVertex(0, index)
  clipVertex.x = load<f32>(getClipValueAddress(0, vertex))
  clipVertex.y = load<f32>(getClipValueAddress(1, vertex))
  clipVertex.z = load<f32>(getClipValueAddress(2, vertex))
  clipVertex.w = load<f32>(getClipValueAddress(3, vertex))
  clipVertex.weightB = f64(index === 1)
  clipVertex.weightC = f64(index === 2)
}

/** The z of the near or far plane at the vertex's w. */
function getDepthPlaneZ(pipeline: Pipeline, clipVertex: ClipVertex, plane: ClipPlane): f64 {
  return plane === ClipPlane.Far ? clipVertex.w : pipeline.nearZ * clipVertex.w
}

/** Negative outside. */
function getPlaneDistance(pipeline: Pipeline, clipVertex: ClipVertex, plane: ClipPlane): f64 {
  if (plane === ClipPlane.Eye) return clipVertex.w - MIN_W
  const sign: f64 = plane & 1 ? -1 : 1
  if (plane <= ClipPlane.Far) return sign * (clipVertex.z - getDepthPlaneZ(pipeline, clipVertex, plane))
  return plane <= ClipPlane.Right
    ? pipeline.guardX * clipVertex.w + sign * clipVertex.x
    : pipeline.guardY * clipVertex.w + sign * clipVertex.y
}

function intersectEdge(
  pipeline: Pipeline,
  plane: ClipPlane,
  inside: ClipVertex,
  outside: ClipVertex,
  intersection: ClipVertex,
): void {
  const insideDistance = getPlaneDistance(pipeline, inside, plane)
  const amount = insideDistance / (insideDistance - getPlaneDistance(pipeline, outside, plane))
  for (let field: usize = 0; field < offsetof<ClipVertex>(); field += 8) {
    const from = load<f64>(changetype<usize>(inside) + field)
    store<f64>(
      changetype<usize>(intersection) + field,
      from + (load<f64>(changetype<usize>(outside) + field) - from) * amount,
    )
  }
  // Large coordinates suffer cancellation, so the intersection is snapped exactly onto the plane.
  const signedW = plane & 1 ? intersection.w : -intersection.w
  if (plane === ClipPlane.Eye) intersection.w = MIN_W
  else if (plane <= ClipPlane.Far) intersection.z = getDepthPlaneZ(pipeline, intersection, plane)
  else if (plane <= ClipPlane.Right) intersection.x = signedW * pipeline.guardX
  else intersection.y = signedW * pipeline.guardY
}

function clipToPlane(pipeline: Pipeline, plane: ClipPlane, vertexCount: i32): i32 {
  let outputCount = 0
  for (let index = 0; index < vertexCount && outputCount < MAX_POLYGON_VERTICES - 1; index++) {
    const from = getClipVertex(0, index)
    const to = getClipVertex(0, (index + 1) % vertexCount)
    const fromInside = getPlaneDistance(pipeline, from, plane) >= 0
    if (fromInside)
      memory.copy(changetype<usize>(getClipVertex(1, outputCount++)), changetype<usize>(from), offsetof<ClipVertex>())
    if (fromInside === getPlaneDistance(pipeline, to, plane) >= 0) continue
    intersectEdge(pipeline, plane, fromInside ? from : to, fromInside ? to : from, getClipVertex(1, outputCount++))
  }
  memory.copy(
    changetype<usize>(getClipVertex(0, 0)),
    changetype<usize>(getClipVertex(1, 0)),
    outputCount * offsetof<ClipVertex>(),
  )
  return outputCount
}

/** Clips the triangle of meshlet vertices a, b and c to the planes in `outcode`. Returns the polygon's vertex count. */
export function clipTriangle(pipeline: Pipeline, a: i32, b: i32, c: i32, outcode: i32): i32 {
  loadClipVertex(0, a)
  loadClipVertex(1, b)
  loadClipVertex(2, c)
  let vertexCount = 3
  for (let plane = 0; plane <= ClipPlane.Eye; plane++)
    if (outcode & (1 << plane)) vertexCount = clipToPlane(pipeline, plane, vertexCount)
  return vertexCount
}

/** For a line clipped as the degenerate triangle (a, a, b): the index of the polygon vertex nearest to a, or to b. */
export function findLineEndpoint(vertexCount: i32, isNearestB: bool): i32 {
  let best = 0
  for (let index = 1; index < vertexCount; index++)
    if (getClipVertex(0, index).weightC > getClipVertex(0, best).weightC === isNearestB) best = index
  return best
}

/**
 * Writes a `ScreenVertex` at `to` for polygon vertex `index`, with varyings interpolated from screen vertices a, b and
 * c.
 */
export function storeClipVertex(pipeline: Pipeline, index: i32, to: usize, a: usize, b: usize, c: usize): void {
  const clipVertex = getClipVertex(0, index)
  const w = splat(<f32>clipVertex.w)
  projectVertices(
    pipeline,
    to,
    0,
    splat(<f32>clipVertex.x),
    splat(<f32>clipVertex.y),
    splat(<f32>clipVertex.z),
    w,
    i32x4.splat(0),
  )
  const smoothEnd = VARYINGS_OFFSET + (pipeline.smoothVaryingCount << 2)
  for (let field = VARYINGS_OFFSET; field < smoothEnd; field += 4) {
    const first = <f64>load<f32>(a + field)
    store<f32>(
      to + field,
      <f32>(
        (first +
          (load<f32>(b + field) - first) * clipVertex.weightB +
          (load<f32>(c + field) - first) * clipVertex.weightC)
      ),
    )
  }
  memory.copy(to + smoothEnd, a + smoothEnd, pipeline.flatVaryingCount << 2)
}
