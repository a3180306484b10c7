import { getOrCreate } from '../base/get-or-create.ts'
import { add, cross, dot, findPerpendicular, length, normalize, scale, subtract } from '../base/math/vector.ts'
import type { Attribute, MeshData, Vec3Tuple } from './types/index.ts'

function loadVec3(data: ArrayLike<number>, vertex: number): Vec3Tuple {
  return [data[vertex * 3], data[vertex * 3 + 1], data[vertex * 3 + 2]]
}

/** For each vertex, sums `getTriangleVector` over the adjacent triangles. Non-finite vectors are skipped. */
function sumOverTriangles(
  mesh: MeshData,
  getTriangleVector: (a: number, b: number, c: number) => Vec3Tuple,
): Float64Array {
  const { indices } = mesh
  const sums = new Float64Array(mesh.vertexCount * 3)
  if (mesh.topology !== 'triangles') return sums
  for (let firstIndex = 0; firstIndex < indices.length; firstIndex += 3) {
    const vector = getTriangleVector(indices[firstIndex], indices[firstIndex + 1], indices[firstIndex + 2])
    if (!Number.isFinite(vector[0] + vector[1] + vector[2])) continue
    for (let indexOffset = firstIndex; indexOffset < firstIndex + 3; indexOffset++) {
      for (let axis = 0; axis < 3; axis++) sums[indices[indexOffset] * 3 + axis] += vector[axis]
    }
  }
  return sums
}

function getEdgeVector(positions: Float32Array, from: number, to: number): Vec3Tuple {
  return subtract(loadVec3(positions, to), loadVec3(positions, from))
}

/** Generates area-weighted vertex normals. A vertex with no triangle gets +z. */
function generateNormals(mesh: MeshData): Attribute {
  const positions = mesh.attributes.position.data
  const sums = sumOverTriangles(mesh, (a, b, c) =>
    cross(getEdgeVector(positions, a, b), getEdgeVector(positions, a, c)),
  )
  const data = new Float32Array(sums.length)
  for (let vertex = 0; vertex < mesh.vertexCount; vertex++) {
    const sum = loadVec3(sums, vertex)
    data.set(length(sum) ? normalize(sum) : [0, 0, 1], vertex * 3)
  }
  return { data, size: 3 }
}

/** Applies the 2x2 linear part of `transform`, a map's row-major 3x4 matrix. */
export function transformUvs(uvs: Float32Array, transform: readonly number[]): Float32Array {
  return uvs.map(
    (_, index) => transform[4 * (index & 1)] * uvs[index & ~1] + transform[4 * (index & 1) + 1] * uvs[index | 1],
  )
}

/** Copies `attributes` so that vertex `i` has the values of vertex `sourceVertices[i]`. */
export function remapAttributes(
  attributes: MeshData['attributes'],
  sourceVertices: ArrayLike<number>,
): Record<string, Attribute> {
  const entries = Object.entries(attributes).map(([name, { data, size }]) => {
    const values = new Float32Array(sourceVertices.length * size)
    for (let vertex = 0; vertex < sourceVertices.length; vertex++) {
      for (let component = 0; component < size; component++)
        values[vertex * size + component] = data[sourceVertices[vertex] * size + component]
    }
    return [name, { data: values, size }]
  })
  return Object.fromEntries(entries)
}

/** Averages the tangents of the triangles at each vertex. */
export function averageTangents(mesh: MeshData, normals: Float32Array, uvs: Float32Array): Attribute {
  const positions = mesh.attributes.position.data
  /** Sums, per vertex, the direction in which UV component `uvAxis` increases while the other is constant. */
  const sumTangents = (uvAxis: number) =>
    sumOverTriangles(mesh, (a, b, c) => {
      const [edgeAB, edgeAC] = [getEdgeVector(positions, a, b), getEdgeVector(positions, a, c)]
      if (!length(cross(edgeAB, edgeAC))) return [0, 0, 0]
      const getUvDelta = (to: number, axis: number) => uvs[to * 2 + axis] - uvs[a * 2 + axis]
      const otherDeltaB = getUvDelta(b, 1 - uvAxis)
      const otherDeltaC = getUvDelta(c, 1 - uvAxis)
      const sign = Math.sign(getUvDelta(b, uvAxis) * otherDeltaC - getUvDelta(c, uvAxis) * otherDeltaB)
      return normalize(add(scale(edgeAB, otherDeltaC * sign), scale(edgeAC, -otherDeltaB * sign)))
    })
  const [tangentSums, bitangentSums] = [sumTangents(0), sumTangents(1)]
  const data = new Float32Array(mesh.vertexCount * 4)
  for (let vertex = 0; vertex < mesh.vertexCount; vertex++) {
    const normal = normalize(loadVec3(normals, vertex))
    const sum = loadVec3(tangentSums, vertex)
    const projected = subtract(sum, scale(normal, dot(sum, normal)))
    const tangent = length(projected) > 1e-9 ? normalize(projected) : findPerpendicular(normal)
    data.set(tangent, vertex * 4)
    data[vertex * 4 + 3] = dot(cross(normal, tangent), loadVec3(bitangentSums, vertex)) > 0 ? -1 : 1
  }
  return { data, size: 4 }
}

// Each version of a mesh has its own `attributes` object, which its shallow copies share.
const generatedAttributes = /* @__PURE__ */ new WeakMap<
  MeshData['attributes'],
  { normal?: Attribute; tangent?: Attribute }
>()

/** Returns the attribute `name`. Missing normals, and tangents if there are UVs, are generated once per version. */
export function getMeshAttribute(mesh: MeshData, name: string): Attribute | undefined {
  const { attributes } = mesh
  if (Object.hasOwn(attributes, name)) return attributes[name]
  if (name !== 'normal' && name !== 'tangent') return undefined
  const generated = getOrCreate(generatedAttributes, attributes, () => ({}))
  generated.normal ??= attributes.normal ?? generateNormals(mesh)
  const uvs: Attribute | undefined = attributes.uv ?? attributes.uv2
  if (name === 'tangent' && uvs) generated.tangent ??= averageTangents(mesh, generated.normal.data, uvs.data)
  return generated[name]
}
