// A soft shadow under a model: the fraction of an overhead sky that its voxels hide from each point of the ground.

import { getOrCreate } from '../../base/get-or-create.ts'
import { identity, multiply, rotationX, scaling, translation } from '../../base/math/matrix.ts'
import { cos, mix, sin } from '../../base/math/scalar.ts'
import { unlit } from '../../scene/material.ts'
import { createMesh } from '../../scene/mesh.ts'
import { plane } from '../../scene/shapes.ts'
import { adoptTexture } from '../../scene/texture.ts'
import type { Bounds, Draw, Mat4, MeshData } from '../../scene/types/index.ts'
import { toWorldDirection } from './framing.ts'
import type { Model, ModelPart } from './types.ts'

/** Cells along each side of the ground. */
const GRID_SIZE = 96
/** Layers of cubic voxels. Geometry above them casts no shadow. */
const LAYER_COUNT = 32
/** The ground's width relative to that of the model's footprint. */
const GROUND_SCALE = 1.6
/** A tall model gets the ground of one that is this fraction of its height wide. */
const MIN_FOOTPRINT_RATIO = 0.4
const DIRECTION_COUNT = 96
/** The tangent of the sky's angular radius. At 1 or less, a wall's voxels project without gaps. */
const MAX_SLOPE = 1
/** The cells over which the shadow fades out at the ground's edge. */
const FADE_CELLS = 14
/** How far the framed shadow extends past the model's footprint, in widths of the ground. */
const FRAMED_MARGIN = 0.1
const OUTLINE_POINT_COUNT = 16
const MAX_OPACITY = 0.75
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5))

/** Marks the voxels that a triangle touches, by sampling it at half the voxel size. `a` to `c` are offsets in `points`. */
function voxelizeTriangle(voxels: Uint8Array, points: Float64Array, a: number, b: number, c: number): void {
  if (!(Math.min(points[a + 1], points[b + 1], points[c + 1]) < LAYER_COUNT)) return
  const countSteps = (end: number) =>
    Math.ceil(
      2 *
        Math.max(
          Math.abs(points[end] - points[a]),
          Math.abs(points[end + 1] - points[a + 1]),
          Math.abs(points[end + 2] - points[a + 2]),
          0.5,
        ),
    )
  const stepsToB = countSteps(b)
  const stepsToC = countSteps(c)
  if (!Number.isFinite(stepsToB + stepsToC)) return
  for (let i = 0; i <= stepsToB; i++) {
    for (let j = 0; j * stepsToB <= (stepsToB - i) * stepsToC; j++) {
      const u = i / stepsToB
      const v = j / stepsToC
      const x = Math.floor(points[a] * (1 - u - v) + points[b] * u + points[c] * v)
      const y = Math.floor(Math.max(points[a + 1] * (1 - u - v) + points[b + 1] * u + points[c + 1] * v, 0))
      const z = Math.floor(points[a + 2] * (1 - u - v) + points[b + 2] * u + points[c + 2] * v)
      if (y < LAYER_COUNT) voxels[(y * GRID_SIZE + z) * GRID_SIZE + x] = 1
    }
  }
}

/** Returns the indices of the voxels that the triangles of `parts` touch. */
function voxelize(parts: readonly ModelPart[], toGrid: Mat4): number[] {
  const voxels = new Uint8Array(LAYER_COUNT * GRID_SIZE * GRID_SIZE)
  for (const { mesh, world } of parts) {
    if (mesh.topology !== 'triangles') continue
    const m = multiply(toGrid, world)
    const { data } = mesh.attributes.position
    const points = new Float64Array(data.length)
    for (let offset = 0; offset < data.length; offset += 3) {
      for (let axis = 0; axis < 3; axis++)
        points[offset + axis] =
          m[axis] * data[offset] + m[4 + axis] * data[offset + 1] + m[8 + axis] * data[offset + 2] + m[12 + axis]
    }
    const { indices } = mesh
    for (let index = 0; index < indices.length; index += 3)
      voxelizeTriangle(voxels, points, 3 * indices[index], 3 * indices[index + 1], 3 * indices[index + 2])
  }
  const occupied: number[] = []
  for (let index = 0; index < voxels.length; index++) if (voxels[index]) occupied.push(index)
  return occupied
}

/** For each cell, the sum over the sky's directions of the nearest occluder's weight, which falls with its height. */
function measureOcclusion(occupied: readonly number[]): Float32Array {
  const sums = new Float32Array(GRID_SIZE * GRID_SIZE)
  const lastDirections = new Int32Array(sums.length).fill(-1)
  for (let direction = 0; direction < DIRECTION_COUNT; direction++) {
    const slope = MAX_SLOPE * Math.sqrt((direction + 0.5) / DIRECTION_COUNT)
    const [slopeX, slopeZ] = [slope * cos(direction * GOLDEN_ANGLE), slope * sin(direction * GOLDEN_ANGLE)]
    // Voxels are in order of height, so the first to reach a cell is the nearest.
    for (const voxel of occupied) {
      const height = Math.floor(voxel / sums.length) + 1
      const x = (voxel % GRID_SIZE) + Math.round(slopeX * height)
      const z = Math.floor((voxel % sums.length) / GRID_SIZE) + Math.round(slopeZ * height)
      const cell = z * GRID_SIZE + x
      if (x < 0 || x >= GRID_SIZE || z < 0 || z >= GRID_SIZE || lastDirections[cell] === direction) continue
      lastDirections[cell] = direction
      sums[cell] += 1 - ((height - 1) * (height - 1)) / (LAYER_COUNT * LAYER_COUNT)
    }
  }
  return sums
}

/** Black texels whose alpha is the occlusion, blurred by a 3x3 binomial filter and faded toward the edge. */
function createShadowTexels(occlusion: Float32Array): Uint8Array {
  const texels = new Uint8Array(occlusion.length * 4)
  const getFade = (index: number) => {
    const t = Math.min(Math.min(index, GRID_SIZE - 1 - index) / FADE_CELLS, 1)
    return t * t * (3 - 2 * t)
  }
  for (let z = 1; z < GRID_SIZE - 1; z++) {
    for (let x = 1; x < GRID_SIZE - 1; x++) {
      const cell = z * GRID_SIZE + x
      const sumRow = (center: number) => occlusion[center - 1] + 2 * occlusion[center] + occlusion[center + 1]
      const mean = (sumRow(cell - GRID_SIZE) + 2 * sumRow(cell) + sumRow(cell + GRID_SIZE)) / (16 * DIRECTION_COUNT)
      texels[cell * 4 + 3] = Math.round(255 * MAX_OPACITY * mean * getFade(x) * getFade(z))
    }
  }
  return texels
}

function getGroundSize({ min, max }: Bounds): number {
  return GROUND_SCALE * Math.max(max[0] - min[0], max[2] - min[2], MIN_FOOTPRINT_RATIO * (max[1] - min[1])) || 1
}

/** The model with an envelope that also contains the visible part of its ground shadow, for framing. */
export function includeGroundShadow(model: Model): Model {
  const { min, max } = model.bounds
  const margin = FRAMED_MARGIN * getGroundSize(model.bounds)
  const positions = Array.from({ length: OUTLINE_POINT_COUNT }, (_, index) => {
    const angle = (2 * Math.PI * index) / OUTLINE_POINT_COUNT
    const getCoordinate = (axis: number, wave: number) => mix(min[axis], max[axis], (1 + wave) / 2) + margin * wave
    return [getCoordinate(0, cos(angle)), min[1], getCoordinate(2, sin(angle))]
  })
  const outline = { mesh: createMesh({ positions: positions.flat(), topology: 'points' }), world: identity() }
  return { ...model, envelope: [...(model.envelope ?? model.parts), outline] }
}

function buildGround(parts: readonly ModelPart[], bounds: Bounds): Draw {
  const { min, max } = bounds
  const size = getGroundSize(bounds)
  const [x, z] = [(min[0] + max[0]) / 2, (min[2] + max[2]) / 2]
  const toGrid = multiply(scaling(GRID_SIZE / size), translation(size / 2 - x, -min[1], size / 2 - z))
  const data = createShadowTexels(measureOcclusion(voxelize(parts, toGrid)))
  const map = adoptTexture({ width: GRID_SIZE, height: GRID_SIZE, data })
  return {
    mesh: plane(),
    material: unlit({ map, blend: 'alpha', sampler: { filter: 'bilinear', address: 'clamp-to-edge' } }),
    // Slightly below the model, whose lowest faces may be coplanar with the ground.
    world: multiply(translation(x, min[1] - size / 1000, z), rotationX(-Math.PI / 2), scaling(size)),
  }
}

const grounds = /* @__PURE__ */ new WeakMap<Model, Draw>()
/** In widths of the ground. */
const SORT_DISTANCE = 100

/** A translucent black quad at the model's lowest point, which is visible from above. */
export function createGroundShadow(model: Model, view: Mat4): Draw {
  const ground = getOrCreate(grounds, model, () => buildGround(model.parts, model.bounds))
  // The ground is behind every part, and blended draws are sorted by their bounds, so those move away from the camera.
  const [x, y, z] = toWorldDirection(view, [0, 0, -SORT_DISTANCE])
  const mesh: MeshData = { ...ground.mesh, bounds: { min: [x, -z, y], max: [x, -z, y] } }
  return { ...ground, mesh }
}
