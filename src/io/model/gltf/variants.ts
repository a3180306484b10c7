import type { Document, Material, Primitive } from '@gltf-transform/core'
import { KHRMaterialsVariants, type MappingList } from '@gltf-transform/extensions'
import { findIndexByName } from '../find-by-name.ts'

/** The names of a document's material variants, and a function that returns a primitive's material in the chosen one. */
export function readVariants(document: Document, indexOrName: number | string | undefined) {
  const extensions = document.getRoot().listExtensionsUsed()
  const variants = extensions.find((extension) => extension instanceof KHRMaterialsVariants)?.listVariants() ?? []
  const names = variants.map((variant) => variant.getName())
  const chosen = indexOrName === undefined ? undefined : variants[findIndexByName(names, indexOrName, 'variant')]
  const selectMaterial = (primitive: Primitive): Material | null => {
    const mappings = primitive.getExtension<MappingList>('KHR_materials_variants')?.listMappings()
    const mapping = chosen && mappings?.find((candidate) => candidate.listVariants().includes(chosen))
    return mapping?.getMaterial() ?? primitive.getMaterial()
  }
  return { names, selectMaterial }
}
