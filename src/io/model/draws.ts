import { getOrCreate } from '../../base/get-or-create.ts'
import { drawBounds } from '../../scene/bounds.ts'
import { phong, unlit } from '../../scene/material.ts'
import type { Draw, MapInput, Material, MeshData, UnlitOptions } from '../../scene/types/index.ts'
import { createLoadedPbr } from '../pbr/pbr.ts'
import { selectOrigin } from './origin.ts'
import type { Model, ModelMaterial, ModelPart, ModelShading } from './types.ts'

/** Creates a model from `parts`, without cameras, lights or warnings. */
export function assembleModel(parts: readonly ModelPart[]): Model {
  const draws = createDraws(parts)
  const bounds = drawBounds(draws)
  return {
    parts,
    draws,
    bounds,
    origin: selectOrigin(bounds),
    cameras: [],
    lights: [],
    animations: [],
    variants: [],
    warnings: [],
  }
}

function createMaterial({ shading, options }: ModelShading): Material {
  // Exporters mark a material as blended for one translucent texel, or none.
  const opaquePrepass = options.blend === 'alpha'
  if (shading === 'pbr') return createLoadedPbr({ opaquePrepass, ...options })
  const centroid = listMaps(options).length > 0
  return (shading === 'phong' ? phong : unlit)({ opaquePrepass, centroid, ...options })
}

const fileMaterials = /* @__PURE__ */ new WeakMap<ModelMaterial, Material>()

/** Creates a draw for each part. Parts with the same `ModelMaterial` share one `Material`. */
export function createDraws(parts: readonly ModelPart[], override?: (material: ModelMaterial) => ModelShading): Draw[] {
  const materials = override ? new WeakMap<ModelMaterial, Material>() : fileMaterials
  return parts.map(({ mesh, world, material: source }) => {
    const material = getOrCreate(materials, source, () => createMaterial(override?.(source) ?? source))
    return { mesh, material, world }
  })
}

/** The options that are maps addressed by UVs, apart from `layers`. */
export function listMaps(options: ModelShading['options']): [key: string, map: MapInput][] {
  return Object.entries(options).filter(([key, map]) => map && /map$/i.test(key) && key !== 'environmentMap')
}

/** Replaces each map and layer of `material`. Those for which `replace` returns undefined are removed. */
export function replaceMaps<Shading extends ModelShading>(
  material: Shading,
  replace: (map: MapInput, key: string) => MapInput | undefined,
): Shading {
  const { options } = material
  const maps = Object.fromEntries(listMaps(options).map(([key, map]) => [key, replace(map, key)]))
  const layers = 'layers' in options && { layers: options.layers?.flatMap((layer) => replace(layer, 'layers') ?? []) }
  return { ...material, options: { ...options, ...maps, ...layers } }
}

/** Removes the maps whose UV set `mesh` lacks, and selects unlit shading for lines and points without normals. */
export function adaptMaterialToMesh(material: ModelMaterial, mesh: MeshData, warnings: Set<string>): ModelMaterial {
  let lacksUvs = false
  const filtered = replaceMaps(material, (map) => {
    const coordinates = 'texture' in map ? (map.coordinates ?? 'uv') : 'uv'
    if (coordinates === 'position' || mesh.attributes[coordinates]) return map
    lacksUvs = true
    return undefined
  })
  const { name } = material
  if (lacksUvs) warnings.add(`The material "${name}" has a map, but a mesh that uses it has no UVs for that map.`)
  if (mesh.topology !== 'triangles' && !mesh.attributes.normal)
    return { name, shading: 'unlit', options: toUnlitOptions(filtered.options) }
  return lacksUvs ? filtered : material
}

/** The subset of a lit material's options that `unlit` accepts. */
export function toUnlitOptions({ color, opacity, map, alphaCutoff, blend, cull }: UnlitOptions): UnlitOptions {
  return { color, opacity, map, alphaCutoff, blend, cull }
}
