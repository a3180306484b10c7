// Convolves a cube of radiance with GGX lobes and with the cosine lobe. The sums run over a quadtree of each face, so
// every texel counts exactly once: a small bright source keeps its energy, and there is no sampling noise.

import { CUBE_FACES } from '../../../base/math/cube.ts'
import { exp2 } from '../../../base/math/scalar.ts'
import { adoptTexture } from '../../../scene/texture.ts'
import type { TextureData } from '../../../scene/types/index.ts'

/** An environment in the form that the shader reads. */
export interface Environment {
  /** Level 0 is unfiltered. The last level has alpha 1, and each earlier one `LOG2_ALPHA_STEP` octaves less. */
  readonly radiance: TextureData
  /** RGB coefficients of 1, x, y, z, xy, yz, xz, 3zz - 1 and xx - yy, for the cosine-weighted mean radiance. */
  readonly irradianceHarmonics: readonly number[]
}

/** Writes to `rgb` the mean radiance of a cube texel, whose center is in the unit direction (x, y, z). */
export type RadianceSource = (rgb: Float64Array, x: number, y: number, z: number, texelIndex: number) => void

export const LOG2_ALPHA_STEP = 1.5
const LAST_LEVEL_SIZE = 8
/** The face size of the quadtree's roots. */
const ROOT_SIZE = 2
/** The face size of the level that the harmonics are projected from. */
const HARMONICS_SIZE = 16
/** A node is split if its width exceeds about 0.6 of the distance over which the lobe changes. This is the square. */
const SPLIT_RATIO_SQUARED = 0.36
const MAX_HALF_FLOAT = 65504
/** A node is: the mean direction weighted by power, the solid angle, and the power in red, green and blue. */
const NODE_LENGTH = 7

/** Calls `visit` with each texel's unit direction and solid angle. */
function forEachTexel(size: number, visit: (index: number, x: number, y: number, z: number, area: number) => void) {
  let index = 0
  for (const { center, u, v } of CUBE_FACES) {
    for (let row = 0; row < size; row++) {
      for (let column = 0; column < size; column++) {
        const s = (2 * column + 1) / size - 1
        const t = (2 * row + 1) / size - 1
        const scale = 1 / Math.sqrt(1 + s * s + t * t)
        const x = (center[0] + u[0] * s + v[0] * t) * scale
        const y = (center[1] + u[1] * s + v[1] * t) * scale
        const z = (center[2] + u[2] * s + v[2] * t) * scale
        visit(index++, x, y, z, (4 * scale * scale * scale) / (size * size))
      }
    }
  }
}

/** The index of the first of a node's four children. `size` is the face size of the node's level. */
const getFirstChild = (index: number, size: number) => 4 * index - 2 * (index & (size - 1))

function mergeNodes(children: Float32Array, size: number): Float32Array {
  const nodes = new Float32Array(children.length / 4)
  for (let index = 0, offset = 0; offset < nodes.length; index++, offset += NODE_LENGTH) {
    for (let quadrant = 0; quadrant < 4; quadrant++) {
      const child = (getFirstChild(index, size) + (quadrant & 1) + (quadrant & 2) * size) * NODE_LENGTH
      const weight = children[child + 4] + children[child + 5] + children[child + 6] + 1e-6 * children[child + 3]
      for (let field = 0; field < NODE_LENGTH; field++)
        nodes[offset + field] += children[child + field] * (field < 3 ? weight : 1)
    }
    const length = Math.sqrt(
      nodes[offset] * nodes[offset] + nodes[offset + 1] * nodes[offset + 1] + nodes[offset + 2] * nodes[offset + 2],
    )
    for (let axis = 0; axis < 3; axis++) nodes[offset + axis] /= length
  }
  return nodes
}

/** The mean radiance in the GGX lobe around each texel's direction, for a view along that direction. */
function convolveGgx(tree: readonly Float32Array[], size: number, alpha: number): Float16Array {
  const texels = new Float16Array(6 * size * size * 4)
  const alpha2 = alpha * alpha
  const rootCount = 6 * ROOT_SIZE * ROOT_SIZE
  // An entry is a node's index times 16, plus its depth.
  const stack = new Int32Array(rootCount + 3 * tree.length)
  forEachTexel(size, (texelIndex, x, y, z) => {
    let red = 0
    let green = 0
    let blue = 0
    let total = 0
    let stackSize = 0
    while (stackSize < rootCount) stack[stackSize] = stackSize++ << 4
    while (stackSize > 0) {
      const entry = stack[--stackSize]
      const depth = entry & 15
      const nodes = tree[depth]
      const offset = (entry >> 4) * NODE_LENGTH
      const cosine = x * nodes[offset] + y * nodes[offset + 1] + z * nodes[offset + 2]
      // The denominator of GGX, which is about a quarter of the squared angle plus alpha squared.
      const spread = 0.5 * (1 - cosine) + 0.5 * (1 + cosine) * alpha2
      const area = nodes[offset + 3]
      if (area > SPLIT_RATIO_SQUARED * Math.min(4 * spread, 0.5) && cosine > -0.5 && depth + 1 < tree.length) {
        const faceSize = ROOT_SIZE << depth
        const child = (getFirstChild(entry >> 4, faceSize) << 4) + depth + 1
        stack[stackSize++] = child
        stack[stackSize++] = child + 16
        stack[stackSize++] = child + 32 * faceSize
        stack[stackSize++] = child + 32 * faceSize + 16
      } else if (cosine > 0) {
        const weight = cosine / (spread * spread)
        total += weight * area
        red += weight * nodes[offset + 4]
        green += weight * nodes[offset + 5]
        blue += weight * nodes[offset + 6]
      }
    }
    texels[texelIndex * 4] = red / total
    texels[texelIndex * 4 + 1] = green / total
    texels[texelIndex * 4 + 2] = blue / total
    texels[texelIndex * 4 + 3] = 1
  })
  return texels
}

/** Each basis function's squared normalization times its band's cosine factor (Ramamoorthi and Hanrahan, 2001). */
const HARMONIC_SCALES = [1, 2, 2, 2, 15 / 4, 15 / 4, 15 / 4, 5 / 16, 15 / 16]

function projectHarmonics(nodes: Float32Array): number[] {
  const sums = new Array<number>(27).fill(0)
  let totalArea = 0
  for (let offset = 0; offset < nodes.length; offset += NODE_LENGTH) {
    const [x, y, z] = [nodes[offset], nodes[offset + 1], nodes[offset + 2]]
    const basis = [1, x, y, z, x * y, y * z, x * z, 3 * z * z - 1, x * x - y * y]
    totalArea += nodes[offset + 3]
    for (let index = 0; index < 27; index++)
      sums[index] += basis[Math.floor(index / 3)] * nodes[offset + 4 + (index % 3)]
  }
  return sums.map((sum, index) => (sum * HARMONIC_SCALES[Math.floor(index / 3)]) / totalArea)
}

/** `size` is a power of two of at least 16. Negative and NaN radiance counts as 0. */
export function prefilterEnvironment(size: number, readRadiance: RadianceSource): Environment {
  const unfiltered = new Float16Array(6 * size * size * 4)
  const leaves = new Float32Array(6 * size * size * NODE_LENGTH)
  const rgb = new Float64Array(3)
  forEachTexel(size, (index, x, y, z, area) => {
    readRadiance(rgb, x, y, z, index)
    const offset = index * NODE_LENGTH
    leaves[offset] = x
    leaves[offset + 1] = y
    leaves[offset + 2] = z
    leaves[offset + 3] = area
    for (let channel = 0; channel < 3; channel++) {
      const radiance = rgb[channel] > 0 ? Math.min(rgb[channel], MAX_HALF_FLOAT) : 0
      unfiltered[index * 4 + channel] = radiance
      leaves[offset + 4 + channel] = radiance * area
    }
    unfiltered[index * 4 + 3] = 1
  })
  const tree: Float32Array[] = [leaves]
  for (let faceSize = size / 2; faceSize >= ROOT_SIZE; faceSize /= 2) tree.unshift(mergeNodes(tree[0], faceSize))

  const countOctaves = (ratio: number) => 31 - Math.clz32(ratio)
  const levels: Float16Array[] = [unfiltered]
  for (let faceSize = size / 2; faceSize >= LAST_LEVEL_SIZE; faceSize /= 2)
    levels.push(convolveGgx(tree, faceSize, exp2(-LOG2_ALPHA_STEP * countOctaves(faceSize / LAST_LEVEL_SIZE))))
  const halfBits = levels.map(({ buffer }) => new Uint16Array(buffer))
  return {
    radiance: adoptTexture({ kind: 'cube', width: size, height: size, format: 'rgba16float', levels: halfBits }),
    irradianceHarmonics: projectHarmonics(tree[countOctaves(HARMONICS_SIZE / ROOT_SIZE)]),
  }
}
