import type { GLTF } from '@gltf-transform/core'
import {
  EXTMeshGPUInstancing,
  EXTTextureAVIF,
  EXTTextureWebP,
  KHRLightsPunctual,
  KHRMaterialsAnisotropy,
  KHRMaterialsClearcoat,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsIOR,
  KHRMaterialsIridescence,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsSheen,
  KHRMaterialsSpecular,
  KHRMaterialsTransmission,
  KHRMaterialsUnlit,
  KHRMaterialsVariants,
  KHRMaterialsVolume,
  KHRMeshQuantization,
  KHRNodeVisibility,
  KHRTextureBasisu,
  KHRTextureTransform,
} from '@gltf-transform/extensions'
import { TexelithError } from '../../../base/error.ts'
import type { ModelFiles } from '../model-files.ts'
import { COMPRESSION_EXTENSIONS } from './compression/extension-names.ts'

/** The extensions that are read. */
export const EXTENSIONS = [
  EXTMeshGPUInstancing,
  EXTTextureAVIF,
  EXTTextureWebP,
  KHRLightsPunctual,
  KHRMaterialsAnisotropy,
  KHRMaterialsClearcoat,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsIOR,
  KHRMaterialsIridescence,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsSheen,
  KHRMaterialsSpecular,
  KHRMaterialsTransmission,
  KHRMaterialsUnlit,
  KHRMaterialsVolume,
  KHRMaterialsVariants,
  KHRMeshQuantization,
  KHRNodeVisibility,
  KHRTextureBasisu,
  KHRTextureTransform,
]
/** The stored values are valid without it, so even a file that requires it loads. */
const POINTER_EXTENSION = 'KHR_animation_pointer'
const SUPPORTED_ATTRIBUTE = /^(POSITION|NORMAL|TANGENT|TEXCOORD_[01]|COLOR_0|(JOINTS|WEIGHTS)_\d+)$/
const SUPPORTED_INSTANCE_ATTRIBUTE = /^(TRANSLATION|ROTATION|SCALE)$/

const isSupported = (name: string) =>
  COMPRESSION_EXTENSIONS.includes(name) || EXTENSIONS.some((extension) => extension.EXTENSION_NAME === name)

/** Rejects an unsupported version or required extension, warns of ignored features, and returns the library's input. */
export function checkSupport(json: GLTF.IGLTF, { name, warnings }: ModelFiles): GLTF.IGLTF {
  if (!json.asset) throw new Error('it has no "asset"')
  // Minor versions are forward compatible unless `minVersion` says otherwise.
  const { version, minVersion = '2.0' } = json.asset
  if (!/^2\.\d+$/.test(version) || Number(minVersion) > 2) {
    const requiredVersion = Number(minVersion) > 2 ? minVersion : version
    throw new TexelithError('unsupported-model', `${name} is glTF ${requiredVersion}. Convert it to glTF 2.0.`)
  }
  if (version !== '2.0') warnings.add(`${name} is glTF ${version}. Features added after glTF 2.0 are ignored.`)

  const unsupportedExtensions =
    json.extensionsRequired?.filter(
      (extensionName) => !isSupported(extensionName) && extensionName !== POINTER_EXTENSION,
    ) ?? []
  if (unsupportedExtensions.length > 0) {
    const message = `${name} requires ${unsupportedExtensions.join(' and ')}, which texelith does not read. Export it without.`
    throw new TexelithError('unsupported-extension', message)
  }
  const extensionNames = listExtensions(json)
  for (const extension of extensionNames.filter((extensionName) => !isSupported(extensionName))) {
    warnings.add(
      extension === POINTER_EXTENSION
        ? `${name}: the animation channels of ${extension} are ignored.`
        : `${name} is shown without its optional extension ${extension}.`,
    )
  }
  for (const message of describeIgnoredFeatures(json)) warnings.add(`${name}: ${message}`)
  const extensionsUsed = extensionNames.filter(isSupported)
  return { ...json, asset: { ...json.asset, version: '2.0' }, extensionsUsed, extensionsRequired: [] }
}

/** The declared extensions, and those that an object uses without declaration, which the library would skip. */
function listExtensions(json: GLTF.IGLTF): string[] {
  const names = new Set([...(json.extensionsUsed ?? []), ...(json.extensionsRequired ?? [])])
  const stack: object[] = [json]
  for (let object = stack.pop(); object; object = stack.pop()) {
    for (const [key, value] of Object.entries(object)) {
      if (typeof value !== 'object' || value === null || key === 'extras') continue
      if (key === 'extensions') for (const name of Object.keys(value)) names.add(name)
      stack.push(value)
    }
  }
  return [...names]
}

function* describeIgnoredFeatures({ scenes = [], scene = 0, meshes = [], nodes = [] }: GLTF.IGLTF) {
  if (scenes.length > 1) yield `only scene ${scene} of its ${scenes.length} scenes is shown.`
  for (const { attributes = {} } of meshes.flatMap((mesh) => mesh.primitives ?? [])) {
    if (attributes.POSITION === undefined) yield 'a primitive without POSITION is ignored.'
    for (const semantic of Object.keys(attributes)) {
      if (!SUPPORTED_ATTRIBUTE.test(semantic)) yield `the vertex attribute ${semantic} is ignored.`
    }
  }
  for (const { extensions, skin } of nodes) {
    const instancing = extensions?.EXT_mesh_gpu_instancing as { attributes?: object } | undefined
    if (instancing && skin !== undefined) yield 'the instances of a skinned mesh are ignored.'
    for (const semantic of Object.keys(instancing?.attributes ?? {})) {
      if (!SUPPORTED_INSTANCE_ATTRIBUTE.test(semantic)) yield `the instance attribute ${semantic} is ignored.`
    }
  }
}
