// The mesh that a material draws when it needs tangents that the mesh lacks.
import { getOrCreate } from '../base/get-or-create.ts'
import { averageTangents, getMeshAttribute, remapAttributes, transformUvs } from './mesh-attributes.ts'
import type { Attribute, MaterialMap, MeshData } from './types/index.ts'

// Each version of a mesh has its own `attributes` object, which its shallow copies share.
const tangentMeshes = /* @__PURE__ */ new WeakMap<MeshData['attributes'], Map<string, MeshData>>()
/** A map's transform may change in every frame. */
const MAX_CACHED_MAPPINGS = 8

/** Adds tangents from the UV set and the transform of a map. Vertices on a seam of mirrored UVs are duplicated. */
export function getTangentMesh(
  mesh: MeshData,
  { coordinates, transform }: Pick<MaterialMap, 'coordinates' | 'transform'>,
): MeshData {
  const { attributes, indices, vertexCount } = mesh
  if (attributes.tangent || coordinates === 'position' || mesh.topology !== 'triangles') return mesh
  const [a, b, , , c, d] = transform
  // A positive scale along u and v changes no tangent, so `getMeshAttribute` generates the same ones.
  const isDefaultMapping = coordinates === 'uv' && !b && !c && a > 0 && d > 0
  const id = `${mesh.id}-${[coordinates, a, b, c, d]}`
  const cache = getOrCreate(tangentMeshes, attributes, () => new Map<string, MeshData>())
  if (cache.size > MAX_CACHED_MAPPINGS) cache.clear()
  return getOrCreate(cache, id, () => {
    const uvs = attributes[coordinates].data
    const getDelta = (first: number, vertex: number, axis: number) =>
      uvs[2 * indices[first + vertex] + axis] - uvs[2 * indices[first] + axis]
    const sourceVertices = Array.from({ length: vertexCount }, (_, vertex) => vertex)
    // The sign of the UV area of each vertex's first triangle, and the copy that triangles of the other sign use.
    const signs = new Int8Array(vertexCount)
    const copies = new Uint32Array(vertexCount)
    const splitIndices = indices.map((vertex, offset) => {
      const first = offset - (offset % 3)
      const sign = Math.sign(
        getDelta(first, 1, 0) * getDelta(first, 2, 1) - getDelta(first, 2, 0) * getDelta(first, 1, 1),
      )
      signs[vertex] ||= sign
      if (signs[vertex] * sign !== -1) return vertex
      copies[vertex] ||= sourceVertices.push(vertex) - 1
      return copies[vertex]
    })
    if (sourceVertices.length === vertexCount && isDefaultMapping) return mesh
    const split = remapAttributes(
      { ...attributes, normal: getMeshAttribute(mesh, 'normal') as Attribute },
      sourceVertices,
    )
    const result = { ...mesh, id, vertexCount: sourceVertices.length, indices: splitIndices, attributes: split }
    split.tangent = averageTangents(result, split.normal.data, transformUvs(split[coordinates].data, transform))
    return result
  })
}
