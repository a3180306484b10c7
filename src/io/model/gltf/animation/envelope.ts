// Bounds a whole animation without posing any vertex. A skinned vertex is a convex combination of its positions under
// each of its joints, so it stays inside the convex hull of the joints' transformed bounding boxes.

import type { Primitive } from '@gltf-transform/core'
import { getOrCreate } from '../../../../base/get-or-create.ts'
import { identity, translation } from '../../../../base/math/matrix.ts'
import { clamp } from '../../../../base/math/scalar.ts'
import { computeBounds, transformBoxCorners } from '../../../../scene/bounds.ts'
import { adoptMesh } from '../../../../scene/mesh.ts'
import type { Bounds, Vec3Tuple } from '../../../../scene/types/index.ts'
import { selectOrigin } from '../../origin.ts'
import type { MeshInstance } from '../../types.ts'
import { type Hierarchy, NodePose } from '../node-pose.ts'
import { computePartMatrices, type PrimitiveUse } from '../primitive-use.ts'
import { readFloats } from '../read-floats.ts'
import { JOINTS_PER_SET, listInfluenceSets } from '../skin.ts'
import type { Clip } from './read-animations.ts'

/** The bind-pose bounds of a primitive, of the vertices that follow each joint, and of each morph target's deltas. */
interface PrimitiveBounds {
  vertices: Bounds
  joints: Map<number, Bounds>
  deltas: (Bounds | undefined)[]
}

type MutableBounds = Record<keyof Bounds, [number, number, number]>

/** The sample count is this divided by the number of nodes and boxes, within the two limits below. */
const WORK_LIMIT = 1 << 16
const MIN_SAMPLE_COUNT = 16
const MAX_SAMPLE_COUNT = 512
/** Points are merged in a grid of this many columns along x and along z, so that framing a pose stays cheap. */
const GRID_SIZE = 32

/** Points whose convex hull contains `uses` at the sampled times of `clip`. */
export function computeEnvelope(
  hierarchy: Hierarchy,
  uses: (PrimitiveUse & { worlds: unknown[] })[],
  clip: Clip,
): MeshInstance {
  const cache = new Map<Primitive, PrimitiveBounds>()
  const getBounds = ({ primitive }: PrimitiveUse) => getOrCreate(cache, primitive, () => measureBounds(primitive))
  const boxCount = uses.reduce((sum, use) => sum + (use.skin ? getBounds(use).joints.size : use.worlds.length), 0)
  const sampleCount = clamp(Math.floor(WORK_LIMIT / (hierarchy.size + boxCount)), MIN_SAMPLE_COUNT, MAX_SAMPLE_COUNT)

  const pointSets = listSampleTimes(clip, sampleCount).map((time) => {
    const pose = new NodePose(hierarchy, clip, time)
    return mergePoints(uses.flatMap((use) => listBoxCorners(use, getBounds(use), pose)))
  })
  const coordinates = mergePoints(pointSets.flat()).flat()
  const origin = selectOrigin(computeBounds(coordinates))
  const positions = coordinates.map((value, index) => value - origin[index % 3])
  return { mesh: adoptMesh({ positions, topology: 'points' }), world: translation(origin) }
}

/** About `sampleCount` times. Half are evenly spaced, and the others are keyframes, where most extremes are. */
function listSampleTimes({ channels, duration }: Clip, sampleCount: number): number[] {
  const inputs = new Set([...channels.values()].flatMap((node) => Object.values(node).map(({ times }) => times)))
  const keyTimes = new Set<number>()
  for (const times of inputs) {
    const stride = Math.ceil(times.length / MAX_SAMPLE_COUNT)
    for (let key = 0; key < times.length; key += stride) keyTimes.add(times[key])
  }
  const intervalCount = Math.floor(sampleCount / 2)
  const stride = Math.ceil(keyTimes.size / intervalCount)
  return [
    ...Float64Array.from(keyTimes)
      .sort()
      .filter((_, index) => index % stride === 0),
    ...Array.from({ length: intervalCount + 1 }, (_, index) => (duration * index) / intervalCount),
  ]
}

function measureBounds(primitive: Primitive): PrimitiveBounds {
  const accessor = primitive.getAttribute('POSITION')
  const positions = accessor ? readFloats(accessor) : new Float32Array()
  const joints = new Map<number, MutableBounds>()
  for (const { indices, weights } of listInfluenceSets(primitive)) {
    for (let offset = 0; offset < weights.length; offset++) {
      if (weights[offset] === 0) continue
      const vertex = Math.floor(offset / JOINTS_PER_SET)
      includePoint(getOrCreate(joints, indices[offset], createEmptyBounds), positions, 3 * vertex)
    }
  }
  const deltas = primitive.listTargets().map((target) => {
    const deltaAccessor = target.getAttribute('POSITION')
    return deltaAccessor ? computeBounds(readFloats(deltaAccessor)) : undefined
  })
  return { vertices: computeBounds(positions), joints, deltas }
}

function listBoxCorners(use: PrimitiveUse, { vertices, joints, deltas }: PrimitiveBounds, pose: NodePose): Vec3Tuple[] {
  const weights = pose.getWeights(use.node)
  const addMorphRange = (bounds: Bounds): Bounds => {
    const result: MutableBounds = { min: [...bounds.min], max: [...bounds.max] }
    for (const [index, range] of deltas.entries()) {
      const weight = weights[index]
      if (!range || !weight) continue
      for (let axis = 0; axis < 3; axis++) {
        result.min[axis] += Math.min(weight * range.min[axis], weight * range.max[axis])
        result.max[axis] += Math.max(weight * range.min[axis], weight * range.max[axis])
      }
    }
    return result
  }
  if (!use.skin) {
    const bounds = addMorphRange(vertices)
    return computePartMatrices(use, pose, [0, 0, 0]).flatMap((world) => transformBoxCorners(bounds, world))
  }
  const matrices = pose.getJointMatrices(use.skin)
  return [...joints].flatMap(([joint, bounds]) =>
    matrices[joint] ? transformBoxCorners(addMorphRange(bounds), matrices[joint]) : [],
  )
}

/** Replaces the points in each grid column with the corners of their bounding box, unless there are too few to gain. */
function mergePoints(allPoints: Vec3Tuple[]): Vec3Tuple[] {
  const points = allPoints.filter(([x, y, z]) => Number.isFinite(x + y + z))
  if (points.length <= 8 * GRID_SIZE * GRID_SIZE) return points
  const bounds = createEmptyBounds()
  for (const point of points) includePoint(bounds, point, 0)
  const getCell = (point: Vec3Tuple, axis: number) => {
    const fraction = (point[axis] - bounds.min[axis]) / (bounds.max[axis] - bounds.min[axis] || 1)
    return Math.min(Math.floor(fraction * GRID_SIZE), GRID_SIZE - 1)
  }
  const columns = new Map<number, MutableBounds>()
  for (const point of points) {
    includePoint(getOrCreate(columns, getCell(point, 0) * GRID_SIZE + getCell(point, 2), createEmptyBounds), point, 0)
  }
  return [...columns.values()].flatMap((column) => transformBoxCorners(column, identity()))
}

function createEmptyBounds(): MutableBounds {
  return { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] }
}

/** Extends `bounds` to the point at `offset` in `coordinates`. NaN coordinates are skipped. */
function includePoint({ min, max }: MutableBounds, coordinates: ArrayLike<number>, offset: number): void {
  for (let axis = 0; axis < 3; axis++) {
    const value = coordinates[offset + axis]
    if (value < min[axis]) min[axis] = value
    if (value > max[axis]) max[axis] = value
  }
}
