import { checkKeys } from '../../base/check.ts'
import { TexelithError } from '../../base/error.ts'
import { decodeText } from '../decode-text.ts'
import { describeMisidentifiedFile } from '../misidentified-file.ts'
import { readSource, type Source } from '../source.ts'
import { isTextureFile } from '../texture/load-texture.ts'
import { ModelBudget } from './budget.ts'
import { assembleModel } from './draws.ts'
import { findIndexByName } from './find-by-name.ts'
import { ModelFiles } from './model-files.ts'
import { readObj } from './obj/read-obj.ts'
import type { LoadModelOptions, Model, ModelContents } from './types.ts'

/** Signatures of common model formats that are not supported. */
const UNSUPPORTED_FORMATS = {
  FBX: /^(Kaydara FBX|; FBX)/,
  PLY: /^ply\s/,
  STL: /^solid\b/,
  COLLADA: /^<.*<COLLADA/s,
  ZIP: /^PK/,
  USD: /^(#usda|PXR-)/,
  Blender: /^BLENDER/,
}
const SNIFFED_BYTES = 1024

/**
 * Loads a glTF, GLB or OBJ model with its materials and textures. The format is detected from the content.
 *
 * @example
 * const model = await loadModel('chair.glb')
 * const image = await renderer.render(modelScene(model, { width: 800, height: 600 }))
 */
export async function loadModel(source: Source, options: LoadModelOptions = {}): Promise<Model> {
  checkKeys(options, ['files', 'root', 'skipMissing', 'maxBytes', 'variant'], 'loadModel')
  const { bytes, redirectUrl } = await readSource(source)
  const files = await ModelFiles.create(source, options, redirectUrl)
  const contents = await readContents(bytes, files, options)
  if (contents.parts.length === 0) {
    throw new TexelithError('invalid-model', `${files.name} contains no geometry. Pass a glTF, GLB or OBJ model.`)
  }
  return { ...assembleModel(contents.parts), ...contents, warnings: [...files.warnings] }
}

async function readContents(
  bytes: Uint8Array,
  files: ModelFiles,
  { maxBytes, variant }: LoadModelOptions,
): Promise<ModelContents> {
  const budget = new ModelBudget(files.name, maxBytes)
  const header = decodeText(bytes.subarray(0, SNIFFED_BYTES)).trimStart()
  if (/^(glTF|\{)/.test(header)) {
    // glTF-Transform is large, so it is imported on demand.
    const { readGltf } = await import('./gltf/read-gltf.ts')
    return readGltf(bytes, files, budget, variant)
  }
  const [format] = Object.entries(UNSUPPORTED_FORMATS).find(([, signature]) => signature.test(header)) ?? []
  if (format) {
    const message = `${files.name} is in the ${format} format. Export it as glTF, GLB or OBJ.`
    throw new TexelithError('unsupported-model', message)
  }
  const actualContent =
    describeMisidentifiedFile(header) ?? (isTextureFile(bytes) && 'an image, which loadTexture reads')
  if (actualContent)
    throw new TexelithError('unsupported-model', `${files.name} is not a model. It is ${actualContent}.`)
  // OBJ has no variants, so this throws the same error as for a glTF without any.
  if (variant !== undefined) findIndexByName([], variant, 'variant')
  return readObj(bytes, files, budget)
}
