import { getOrCreate } from '../../../base/get-or-create.ts'
import { srgbToLinear } from '../../../base/math/color.ts'
import { translation } from '../../../base/math/matrix.ts'
import { clamp } from '../../../base/math/scalar.ts'
import { decodeText } from '../../decode-text.ts'
import { describeMisidentifiedFile } from '../../misidentified-file.ts'
import type { ModelBudget } from '../budget.ts'
import { adaptMaterialToMesh } from '../draws.ts'
import { getDirectory, type ModelFiles } from '../model-files.ts'
import { ModelTangents } from '../tangents.ts'
import type { ModelContents, ModelMaterial, ModelPart } from '../types.ts'
import { MeshBuilder } from './build-mesh.ts'
import { fillNormals } from './fill-normals.ts'
import { createDefaultMaterial, MtlConverter, type MtlEntry } from './mtl-material.ts'
import { listMtlWarnings } from './mtl-warnings.ts'
import { parseMtl } from './parse-mtl.ts'
import { parseObj } from './parse-obj.ts'
import { findTwoSidedFaces, splitByFlag } from './two-sided-faces.ts'

/** Enough of an MTL file to identify its exporter, or a file that is not MTL. */
const HEADER_BYTES = 128

type Library = Map<string, MtlEntry>

/** Reads a Wavefront OBJ file and the materials that it uses. */
export async function readObj(bytes: Uint8Array, files: ModelFiles, budget: ModelBudget): Promise<ModelContents> {
  const file = parseObj(bytes, files.name)
  const twoSidedFlags = findTwoSidedFaces(file)
  fillNormals(file, twoSidedFlags)
  decodeColors(file.colors.view())

  const library: Library = new Map()
  let isLibraryMissing = false
  for (const statement of file.libraries) if (!(await addLibraries(library, statement, files))) isLibraryMissing = true

  const usedEntries: Library = new Map()
  const converter = new MtlConverter(files, budget)
  for (const name of new Set(file.parts.map((part) => part.material))) {
    const entry = name === undefined ? undefined : library.get(name)
    if (entry) await converter.reserveImages(entry)
  }
  const convert = async (name: string | undefined): Promise<ModelMaterial> => {
    const entry = name === undefined ? undefined : library.get(name)
    if (name !== undefined && entry) {
      usedEntries.set(name, entry)
      return converter.convert(name, entry)
    }
    // A missing MTL file has its own warning.
    if (name && (library.size > 0 || !isLibraryMissing))
      files.warnings.add(`No MTL file of ${files.name} defines the material "${name}".`)
    return createDefaultMaterial(name ?? '', file.colors.length > 0)
  }

  const builder = new MeshBuilder(file)
  const tangents = new ModelTangents(budget)
  const materials = new Map<string | undefined, ModelMaterial>()
  const culledMaterials = new Map<ModelMaterial, ModelMaterial>()
  const parts: ModelPart[] = []
  for (const part of file.parts) {
    const material = materials.get(part.material) ?? (await convert(part.material))
    materials.set(part.material, material)
    const faceFlags = twoSidedFlags.get(part)
    for (const [isTwoSided, subset] of (faceFlags ? splitByFlag(part, faceFlags) : [part]).entries()) {
      if (subset.elements.length === 0) continue
      const mesh = builder.build(subset)
      budget.chargeBuiltMesh(mesh)
      const selected = isTwoSided ? getOrCreate(culledMaterials, material, () => enableCulling(material)) : material
      const adapted = adaptMaterialToMesh(selected, mesh, files.warnings)
      const addTangents = await tangents.prepare(mesh, adapted)
      parts.push({ name: part.object, mesh: addTangents(mesh), world: translation(file.origin), material: adapted })
    }
  }
  for (const warning of listMtlWarnings(usedEntries)) files.warnings.add(warning)
  return { parts }
}

function enableCulling<Material extends ModelMaterial>(material: Material): Material {
  return { ...material, options: { ...material.options, cull: 'back' } }
}

/** Vertex colors are sRGB, and some scanners write them from 0 to 255. A vertex without one is white. */
function decodeColors(colors: Float32Array): void {
  const maxValue = colors.some((value) => value > 2) ? 255 : 1
  for (let index = 0; index < colors.length; index++)
    colors[index] = Number.isNaN(colors[index]) ? 1 : srgbToLinear(clamp(colors[index] / maxValue, 0, 1))
}

/** A `mtllib` statement names one file with spaces in its name, or several files. Returns false if one is missing. */
async function addLibraries(library: Library, statement: string, files: ModelFiles): Promise<boolean> {
  let isComplete = true
  for (const quoted of statement.split(/(?<=\.mtl"?)\s+/i)) {
    const path = quoted.replace(/^"(.*)"$/, '$1')
    const bytes = path === '' ? undefined : await files.readOptional(files.read(path))
    isComplete &&= path === '' || bytes !== undefined
    if (!bytes) continue
    const header = decodeText(bytes.subarray(0, HEADER_BYTES))
    const actualContent = describeMisidentifiedFile(header)
    if (actualContent) {
      files.warnings.add(`${path} is not an MTL file. It is ${actualContent}.`)
      continue
    }
    const isFromBlender = /^# ?Blender/.test(header)
    for (const [name, statements] of parseMtl(bytes, path)) {
      if (!library.has(name))
        library.set(name, { ...statements, directory: getDirectory(path), libraryPath: path, isFromBlender })
    }
  }
  return isComplete
}
