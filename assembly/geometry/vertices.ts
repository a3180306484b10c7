// Vertex processing: from a meshlet's attributes to screen-space vertices.
import { clamp, div, mul, mulAdd, selectLanes, splat, storeTransposed, toInteger } from '../math/lanes'
import { DrawPacket, GUARD_BAND, Pass, SUBPIXEL_BITS } from '../pass'
import { Pipeline } from '../pipeline'
import { registers, stageScratch } from '../scratch'
import { getRegister, Register } from '../shade/registers'
import { getBatchQuadCount, runStage, Stage } from '../shade/stages'
import { shouldSuspend } from '../suspend'
import { MESHLET_VERTICES } from './meshlet'
import { fetchVertices } from './vertex-fetch'

/** Followed in memory by its varyings. A vertex that needs clipping has `OUTSIDE` in x and its outcode in y. */
@unmanaged
export class ScreenVertex {
  /** Subpixels. */
  x: i32 = 0
  y: i32 = 0
  depth: f32 = 0
  inverseW: f32 = 0
}

export const OUTSIDE: i32 = i32.MIN_VALUE
export const VARYINGS_OFFSET: usize = 16

export enum ClipPlane {
  Near,
  Far,
  Left,
  Right,
  Bottom,
  Top,
  /** Keeps w above zero where the near plane does not. */
  Eye,
  /** Not a plane: some coordinate is NaN or infinite. */
  NotFinite,
}

export const MIN_W: f32 = 1e-30

/** @inline */
export function getVertexStride(pipeline: Pipeline): usize {
  return VARYINGS_OFFSET + (((pipeline.smoothVaryingCount + pipeline.flatVaryingCount + 3) & ~3) << 2)
}

/** The meshlet-local index of vertex `index` of the primitive whose indices start at `indices`. @inline */
export function getVertexIndex(indices: usize, index: i32): u32 {
  return load<u16>(indices + (index << 1))
}

/** Scratch arrays of the current meshlet's clip x, y, z, w and point size (components 0 to 4). @inline */
export function getClipValueAddress(component: i32, vertex: i32): usize {
  return stageScratch + ((component * MESHLET_VERTICES + vertex) << 2)
}

export const CLIP_VALUE_BYTES: i32 = 5 * 4 * MESHLET_VERTICES

/** @inline */
function toSubpixels(clip: v128, inverseW: v128, scale: f32, center: i32): v128 {
  const limit = <f32>(GUARD_BAND << SUBPIXEL_BITS)
  return i32x4.add(
    toInteger(clamp(mul(mul(clip, inverseW), splat(scale)), splat(-limit), splat(limit))),
    i32x4.splat(center),
  )
}

/**
 * Projects and stores four vertices, `stride` bytes apart. Lanes with a nonzero outcode are marked `OUTSIDE`. @inline
 */
export function projectVertices(
  pipeline: Pipeline,
  to: usize,
  stride: usize,
  x: v128,
  y: v128,
  z: v128,
  w: v128,
  outcodes: v128,
): void {
  const inverseW = div(splat(1), w)
  let screenX = toSubpixels(x, inverseW, pipeline.scaleX, pipeline.centerX)
  let screenY = toSubpixels(y, inverseW, pipeline.scaleY, pipeline.centerY)
  if (v128.any_true(outcodes)) {
    const inside = i32x4.eq(outcodes, i32x4.splat(0))
    screenX = selectLanes(inside, screenX, i32x4.splat(OUTSIDE))
    screenY = selectLanes(inside, screenY, outcodes)
  }
  // A true division, so that z = w gives a depth of exactly one.
  storeTransposed(
    to,
    stride,
    screenX,
    screenY,
    mulAdd(div(z, w), splat(pipeline.depthScale), splat(pipeline.depthOffset)),
    inverseW,
  )
}

/** @inline */
function getOutcodeBit(isOutside: v128, plane: ClipPlane): v128 {
  return v128.and(isOutside, i32x4.splat(1 << plane))
}

/** @inline */
function computeOutcodes(pipeline: Pipeline, x: v128, y: v128, z: v128, w: v128): v128 {
  const guardX = mul(w, splat(pipeline.guardX))
  const guardY = mul(w, splat(pipeline.guardY))
  const withinSides = v128.and(f32x4.le(f32x4.abs(x), guardX), f32x4.le(f32x4.abs(y), guardY))
  const isWInRange = v128.and(f32x4.ge(w, splat(MIN_W)), f32x4.le(w, splat(1e30)))
  const near = mul(w, splat(pipeline.nearZ))
  const withinDepth = v128.and(f32x4.ge(z, near), f32x4.le(z, w))
  if (i32x4.all_true(v128.and(v128.and(withinSides, isWInRange), withinDepth))) return i32x4.splat(0)

  // Zero times a finite number is zero, and times anything else is NaN.
  const zero = splat(0)
  const probe = mulAdd(x, zero, mulAdd(y, zero, mulAdd(z, zero, mul(w, zero))))
  let outcodes = v128.or(
    getOutcodeBit(f32x4.ne(probe, probe), ClipPlane.NotFinite),
    getOutcodeBit(f32x4.lt(w, splat(MIN_W)), ClipPlane.Eye),
  )
  outcodes = v128.or(
    outcodes,
    v128.or(getOutcodeBit(f32x4.lt(z, near), ClipPlane.Near), getOutcodeBit(f32x4.gt(z, w), ClipPlane.Far)),
  )
  outcodes = v128.or(outcodes, getOutcodeBit(f32x4.lt(x, f32x4.neg(guardX)), ClipPlane.Left))
  outcodes = v128.or(outcodes, getOutcodeBit(f32x4.gt(x, guardX), ClipPlane.Right))
  outcodes = v128.or(outcodes, getOutcodeBit(f32x4.lt(y, f32x4.neg(guardY)), ClipPlane.Bottom))
  return v128.or(outcodes, getOutcodeBit(f32x4.gt(y, guardY), ClipPlane.Top))
}

function storePositions(pipeline: Pipeline, to: usize, firstVertex: i32, quadCount: i32): void {
  const stride = getVertexStride(pipeline)
  for (let quad = 0; quad < quadCount; quad++) {
    const position = getRegister(registers, Register.Position) + (quad << 4)
    const x = v128.load(position)
    const y = v128.load(getRegister(position, 1))
    const z = v128.load(getRegister(position, 2))
    const w = v128.load(getRegister(position, 3))
    const vertex = firstVertex + (quad << 2)
    v128.store(getClipValueAddress(0, vertex), x)
    v128.store(getClipValueAddress(1, vertex), y)
    v128.store(getClipValueAddress(2, vertex), z)
    v128.store(getClipValueAddress(3, vertex), w)
    projectVertices(pipeline, to + vertex * stride, stride, x, y, z, w, computeOutcodes(pipeline, x, y, z, w))
  }
  if (!pipeline.pointSize)
    memory.copy(getClipValueAddress(4, firstVertex), getRegister(registers, Register.PointSize), quadCount << 4)
}

function storeVaryings(pipeline: Pipeline, to: usize, quadCount: i32): void {
  const stride = getVertexStride(pipeline)
  for (let first = 0; first < pipeline.smoothVaryingCount + pipeline.flatVaryingCount; first += 4) {
    for (let quad = 0; quad < quadCount; quad++) {
      const from = getRegister(registers, Register.Varying + first) + (quad << 4)
      storeTransposed(
        to + (quad << 2) * stride + VARYINGS_OFFSET + (first << 2),
        stride,
        v128.load(from),
        v128.load(getRegister(from, 1)),
        v128.load(getRegister(from, 2)),
        v128.load(getRegister(from, 3)),
      )
    }
  }
}

/**
 * Shades the packet's vertices from index `first` on, into the array at `to`. Returns the index of the first vertex left,
 * which is below the meshlet's count only after an error or if the work item must suspend.
 */
export function processVertices(pass: Pass, packet: DrawPacket, to: usize, first: i32): i32 {
  const pipeline = packet.pipeline
  const vertexCount = packet.meshlet.vertexCount
  while (first < vertexCount && !pass.errorCode && !shouldSuspend(pass)) {
    const quadCount = min((vertexCount - first) >> 2, getBatchQuadCount())
    fetchVertices(packet, first, quadCount)
    if (!runStage(pass, packet, Stage.Vertex, quadCount)) continue
    storePositions(pipeline, to, first, quadCount)
    storeVaryings(pipeline, to + first * getVertexStride(pipeline), quadCount)
    first += 4 * quadCount
  }
  return first
}
