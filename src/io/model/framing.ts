import { multiply, rotationX, rotationY, translation } from '../../base/math/matrix.ts'
import { tan } from '../../base/math/scalar.ts'
import { orthographic, perspective } from '../../scene/camera.ts'
import type { Camera, Mat4 } from '../../scene/types/index.ts'
import type { Model, ModelCamera } from './types.ts'

/** The view parameters of `frameModel`. Angles are radians. */
export interface Framing {
  yaw: number
  pitch: number
  fovY: number
  aspect: number
  zoom: number
  /** Fits the volume swept by rotation about +y, so that the camera distance does not depend on `yaw`. */
  turntable: boolean
}

/** The fraction of the image's width or height that the model spans. */
const FILL_FRACTION = 0.88

/**
 * Fits each side plane of the view frustum to the model's vertices, which centers the model at the minimum distance.
 * Computed in view space, relative to the center of `model.bounds`.
 */
export function frameModel(model: Model, framing: Framing): Required<Camera> {
  const { fovY, aspect, zoom } = framing
  const center = model.bounds.min.map((min, axis) => (min + model.bounds.max[axis]) / 2)
  const rotation = multiply(rotationX(framing.pitch), rotationY(-framing.yaw))
  const slopeY = tan(fovY / 2) * FILL_FRACTION
  const slopeX = slopeY * aspect
  const viewDirections = [
    [1 / slopeX, 0, 1],
    [-1 / slopeX, 0, 1],
    [0, 1 / slopeY, 1],
    [0, -1 / slopeY, 1],
    [0, 0, 1],
    [0, 0, -1],
  ]
  // Turntable extents do not depend on yaw. Omitting yaw makes them bit-identical at every angle.
  const axes = framing.turntable ? rotationX(framing.pitch) : rotation
  const directions = viewDirections.map((direction) => toWorldDirection(axes, direction))
  const [right, left, top, bottom, front, back] = measureExtents(model, center, directions, framing.turntable)

  // A single point has zero extent, so its distance defaults to 1.
  const fitDistance = Math.max(right + left, top + bottom) / 2
  const distance = fitDistance > front ? fitDistance : front + (front + back || 1)
  const eye = [((right - left) / 2) * slopeX, ((top - bottom) / 2) * slopeY, distance]
  const view = multiply(
    translation(eye.map((component) => -component)),
    rotation,
    translation(center.map((component) => -component)),
  )
  const projection = perspective(fovY, aspect, (distance - front) / 2, (distance + back) * 2)
  return { view, projection: multiply([zoom, 0, 0, 0, 0, zoom, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], projection) }
}

/** Transforms a direction from view space to world space. */
export function toWorldDirection(view: Mat4, [x, y, z]: readonly number[]): number[] {
  return [0, 4, 8].map((column) => view[column] * x + view[column + 1] * y + view[column + 2] * z)
}

/**
 * The model's extent from `center` along each direction. With `isTurntable`, the maximum over all rotations about +y.
 */
function measureExtents(model: Model, center: number[], directions: number[][], isTurntable: boolean): number[] {
  const extents = new Float64Array(directions.length).fill(Number.NEGATIVE_INFINITY)
  // For a turntable, points and directions reduce to (radius, height).
  const packedDirections = Float64Array.from(
    directions.flatMap(([x, y, z]) => (isTurntable ? [Math.sqrt(x * x + z * z), y, 0] : [x, y, z])),
  )

  for (const { mesh, world: m } of model.envelope ?? model.parts) {
    const positions = mesh.attributes.position.data
    for (let offset = 0; offset < positions.length; offset += 3) {
      const x =
        m[0] * positions[offset] + m[4] * positions[offset + 1] + m[8] * positions[offset + 2] + m[12] - center[0]
      const y =
        m[1] * positions[offset] + m[5] * positions[offset + 1] + m[9] * positions[offset + 2] + m[13] - center[1]
      const z =
        m[2] * positions[offset] + m[6] * positions[offset + 1] + m[10] * positions[offset + 2] + m[14] - center[2]
      if (!Number.isFinite(x + y + z)) continue
      const horizontal = isTurntable ? Math.sqrt(x * x + z * z) : x
      for (let index = 0; index < extents.length; index++) {
        const extent =
          horizontal * packedDirections[index * 3] +
          y * packedDirections[index * 3 + 1] +
          z * packedDirections[index * 3 + 2]
        if (extent > extents[index]) extents[index] = extent
      }
    }
  }
  return Array.from(extents, (extent) => (Number.isFinite(extent) ? extent : 0))
}

/** The matrices of a camera stored in a model. */
export function getCameraMatrices({ view, lens, near, far }: ModelCamera, aspect: number): Required<Camera> {
  if ('fovY' in lens) return { view, projection: perspective(lens.fovY, aspect, near, far) }
  const halfWidth = lens.halfHeight * aspect
  return { view, projection: orthographic(-halfWidth, halfWidth, -lens.halfHeight, lens.halfHeight, near, far) }
}
