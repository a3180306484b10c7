// Derived meshes for effect passes: the vertices of the draw's mesh with different indices.
import { getOrCreate } from '../base/get-or-create.ts'
import type { EffectPass } from './effect-types.ts'
import { getMeshAttribute } from './mesh-attributes.ts'
import { rotateFirstVertexToEnd } from './mesh-indices.ts'
import { getTangentMesh } from './tangent-mesh.ts'
import type { MeshData, Topology } from './types/index.ts'

// Each version of a mesh has its own `attributes` object, which its shallow copies share.
const derivedMeshes = /* @__PURE__ */ new WeakMap<MeshData['attributes'], Map<string, MeshData>>()

/** Converts a triangle list to a line list with three edges per triangle. */
function getEdgeIndices(triangleIndices: Uint32Array): Uint32Array {
  return new Uint32Array(2 * triangleIndices.length).map(
    (_, index) => triangleIndices[3 * Math.floor(index / 6) + (((index + 1) >> 1) % 3)],
  )
}

/** Caches the result by `variant`. It keeps the normals and tangents of the primitives of `mesh`. */
function deriveMesh(mesh: MeshData, variant: string, topology: Topology, createIndices: () => Uint32Array): MeshData {
  const variants = getOrCreate(derivedMeshes, mesh.attributes, () => new Map<string, MeshData>())
  return getOrCreate(variants, variant, () => {
    const attributes = { ...mesh.attributes }
    for (const name of ['normal', 'tangent']) {
      const attribute = getMeshAttribute(mesh, name)
      if (attribute) attributes[name] = attribute
    }
    const id = `${mesh.id}-${variant}`
    return { ...mesh, id, topology, sourceTopology: topology, attributes, indices: createIndices() }
  })
}

function applyFillMode(mesh: MeshData, fill: EffectPass['fill']): MeshData {
  if (!fill || mesh.topology !== 'triangles') return mesh
  return deriveMesh(mesh, fill, fill, () => (fill === 'lines' ? getEdgeIndices(mesh.indices) : mesh.indices))
}

/** Applies a pass's `tangentMap`, `fill` and `provokingVertex`. Renderers take flat varyings from a primitive's last index. */
export function getPassMesh(mesh: MeshData, { fill, state, program, tangentMap }: EffectPass): MeshData {
  const filled = applyFillMode(tangentMap ? getTangentMesh(mesh, tangentMap) : mesh, fill)
  if (state.provokingVertex === 'last' || program.varyings.flat === 0 || filled.topology === 'points') return filled
  return deriveMesh(filled, 'first-vertex', filled.topology, () => rotateFirstVertexToEnd(filled))
}
