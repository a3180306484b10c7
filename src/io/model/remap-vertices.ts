import { adoptMesh } from '../../scene/mesh.ts'
import { remapAttributes } from '../../scene/mesh-attributes.ts'
import type { MeshData, MeshOptions } from '../../scene/types/index.ts'

/** Creates a triangle mesh whose vertex `i` copies `mesh`'s vertex `sourceVertices[i]`, then applies `overrides`. */
export function remapVertices(
  mesh: MeshData,
  sourceVertices: ArrayLike<number>,
  overrides: Partial<MeshOptions>,
): MeshData {
  const { position, normal, uv, uv2, color, tangent, ...attributes } = remapAttributes(mesh.attributes, sourceVertices)
  return adoptMesh({
    positions: position.data,
    normals: normal?.data,
    uvs: uv?.data,
    uvs2: uv2?.data,
    colors: color?.data,
    tangents: tangent?.data,
    attributes,
    ...overrides,
  })
}
