// The default environment: a neutral gray room with softboxes. The camera is toward +z.

import { cross, normalize } from '../../../base/math/vector.ts'
import type { RadianceSource } from './prefilter.ts'

export const STUDIO_SIZE = 64

const FLOOR_RADIANCE = 0.17
const WALL_RADIANCE = 0.34
const CEILING_RADIANCE = 0.5
/** The width of a softbox's edge, as a tangent. */
const EDGE_WIDTH = 0.1

/** The half width and half height are tangents of the angle from `direction`. */
const SOFTBOXES = [
  { direction: [-0.55, 0.6, 0.65], halfWidth: 0.34, halfHeight: 0.26, radiance: 4.5 },
  { direction: [0.9, 0.2, 0.45], halfWidth: 0.18, halfHeight: 0.42, radiance: 2.2 },
  { direction: [0.4, 0.55, -0.8], halfWidth: 0.45, halfHeight: 0.16, radiance: 4 },
  { direction: [-0.9, 0.1, -0.45], halfWidth: 0.14, halfHeight: 0.45, radiance: 2.2 },
].map(({ direction, ...softbox }) => {
  const right = normalize(cross([0, 1, 0], direction))
  return { ...softbox, axis: normalize(direction), right, up: normalize(cross(direction, right)) }
})

function smoothStep(x: number): number {
  return x <= 0 ? 0 : x >= 1 ? 1 : x * x * (3 - 2 * x)
}

export const readStudioRadiance: RadianceSource = (rgb, x, y, z) => {
  let sum = FLOOR_RADIANCE + (WALL_RADIANCE - FLOOR_RADIANCE) * smoothStep(4 * y + 1)
  sum += (CEILING_RADIANCE - WALL_RADIANCE) * smoothStep(y)
  for (let index = 0; index < SOFTBOXES.length; index++) {
    const { axis, right, up, halfWidth, halfHeight, radiance } = SOFTBOXES[index]
    const depth = x * axis[0] + y * axis[1] + z * axis[2]
    if (depth < 0.7) continue
    const horizontal = Math.abs(x * right[0] + z * right[2]) / depth
    const vertical = Math.abs(x * up[0] + y * up[1] + z * up[2]) / depth
    sum +=
      radiance *
      smoothStep((halfWidth - horizontal) / EDGE_WIDTH + 0.5) *
      smoothStep((halfHeight - vertical) / EDGE_WIDTH + 0.5)
  }
  rgb[0] = rgb[1] = rgb[2] = sum
}
