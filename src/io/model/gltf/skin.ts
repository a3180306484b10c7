import type { Primitive } from '@gltf-transform/core'
import { determinant3, multiply, translation } from '../../../base/math/matrix.ts'
import { scale } from '../../../base/math/vector.ts'
import { computeBounds } from '../../../scene/bounds.ts'
import type { Mat4, Vec3Tuple } from '../../../scene/types/index.ts'
import { isZeroVector, selectOrigin } from '../origin.ts'
import { readFloats } from './read-floats.ts'

interface Vertices {
  positions: Float32Array
  normals: Float32Array | undefined
  tangents: Float32Array | undefined
}

export const JOINTS_PER_SET = 4

/** Skinned vertices, relative to `origin`. */
interface Pose {
  vertices: Vertices
  origin: Vec3Tuple
  /** For each vertex, 1 if its skin matrix has a negative determinant. */
  mirrored: Uint8Array
}

/** Transforms each vertex by the weighted sum of its joints' matrices. */
export function applySkin(primitive: Primitive, joints: Mat4[], bindPose: Vertices): Pose {
  const pose = transformVertices(primitive, joints, bindPose, [0, 0, 0])
  const origin = selectOrigin(computeBounds(pose.vertices.positions))
  return isZeroVector(origin) ? pose : transformVertices(primitive, joints, bindPose, origin)
}

/** A copy of a triangle list in which each triangle with two or three mirrored vertices has its winding reversed. */
export function fixMirroredWinding(indices: Uint32Array, mirrored: Uint8Array): Uint32Array {
  const result = indices.slice()
  for (let offset = 0; offset < indices.length; offset += 3) {
    if (mirrored[indices[offset]] + mirrored[indices[offset + 1]] + mirrored[indices[offset + 2]] < 2) continue
    result[offset + 1] = indices[offset + 2]
    result[offset + 2] = indices[offset + 1]
  }
  return result
}

function transformVertices(primitive: Primitive, worldJoints: Mat4[], bindPose: Vertices, origin: Vec3Tuple): Pose {
  // Subtracting before the weighted sum keeps the weights' rounding errors from scaling a large translation.
  const toOrigin = translation(scale(origin, -1))
  const joints = isZeroVector(origin) ? worldJoints : worldJoints.map((joint) => multiply(toOrigin, joint))
  const mirrored = new Uint8Array(bindPose.positions.length / 3)
  const [positions, normals, tangents] = [
    bindPose.positions.slice(),
    bindPose.normals?.slice(),
    bindPose.tangents?.slice(),
  ]
  const sets = listInfluenceSets(primitive)
  const matrix = new Float64Array(16)
  const cofactors = new Float64Array(12)

  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    matrix.fill(0)
    for (const { indices, weights } of sets) {
      for (let offset = vertex * JOINTS_PER_SET; offset < (vertex + 1) * JOINTS_PER_SET; offset++) {
        if (weights[offset] === 0) continue
        const joint = joints[indices[offset]]
        if (!joint) throw new Error(`a vertex follows joint ${indices[offset]}, but its skin has ${joints.length}`)
        for (let element = 0; element < 16; element++) matrix[element] += weights[offset] * joint[element]
      }
    }

    for (let axis = 0; axis < 3; axis++) {
      positions[vertex * 3 + axis] = multiplyRow(matrix, axis, bindPose.positions, vertex * 3) + matrix[12 + axis]
    }
    const sign = determinant3(matrix) < 0 ? -1 : 1
    if (sign < 0) mirrored[vertex] = 1
    if (tangents) {
      transformDirection(matrix, tangents, vertex * 4)
      tangents[vertex * 4 + 3] *= sign
    }
    if (normals) {
      // The cofactor matrix is the inverse transpose times the determinant. Normalization removes all but its sign.
      computeCofactors(cofactors, matrix, sign)
      transformDirection(cofactors, normals, vertex * 3)
    }
  }
  return { vertices: { positions, normals, tangents }, origin, mirrored }
}

/** The joint indices and weights of each JOINTS_n and WEIGHTS_n pair. */
export function listInfluenceSets(primitive: Primitive): { indices: Float32Array; weights: Float32Array }[] {
  const sets = []
  for (let set = 0; ; set++) {
    const indices = primitive.getAttribute(`JOINTS_${set}`)
    const weights = primitive.getAttribute(`WEIGHTS_${set}`)
    if (!indices || !weights) return sets
    sets.push({ indices: readFloats(indices), weights: readFloats(weights) })
  }
}

/** Writes the cofactors of the upper 3x3 of `matrix`, times `sign`. Column i is the cross product of the other two. */
function computeCofactors(output: Float64Array, matrix: Float64Array, sign: number): void {
  for (let column = 0; column < 3; column++) {
    const a = 4 * ((column + 1) % 3)
    const b = 4 * ((column + 2) % 3)
    output[4 * column] = sign * (matrix[a + 1] * matrix[b + 2] - matrix[a + 2] * matrix[b + 1])
    output[4 * column + 1] = sign * (matrix[a + 2] * matrix[b] - matrix[a] * matrix[b + 2])
    output[4 * column + 2] = sign * (matrix[a] * matrix[b + 1] - matrix[a + 1] * matrix[b])
  }
}

/** One component of the product of the upper 3x3 of `matrix` and the vector at `offset` in `vectors`. */
function multiplyRow(matrix: Float64Array, row: number, vectors: Float32Array, offset: number): number {
  return matrix[row] * vectors[offset] + matrix[4 + row] * vectors[offset + 1] + matrix[8 + row] * vectors[offset + 2]
}

/** Transforms and normalizes the direction at `offset` in `vectors`, in place. */
function transformDirection(matrix: Float64Array, vectors: Float32Array, offset: number): void {
  const x = multiplyRow(matrix, 0, vectors, offset)
  const y = multiplyRow(matrix, 1, vectors, offset)
  const z = multiplyRow(matrix, 2, vectors, offset)
  const length = Math.sqrt(x * x + y * y + z * z) || 1
  vectors[offset] = x / length
  vectors[offset + 1] = y / length
  vectors[offset + 2] = z / length
}
