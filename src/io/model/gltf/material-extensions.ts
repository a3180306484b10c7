// Reads a glTF material and its extensions as the factors and maps of `pbr`.

import type { Material, Texture, TextureInfo } from '@gltf-transform/core'
import type * as khr from '@gltf-transform/extensions'
import { clamp } from '../../../base/math/scalar.ts'
import type { PbrMapKey } from '../../pbr/options.ts'
import type { PbrOptions } from '../../pbr/types.ts'

/** Some of a material's options. Its maps are not yet decoded. */
export interface MaterialTerms {
  factors: PbrOptions
  maps?: Partial<Record<PbrMapKey, readonly [Texture | null, TextureInfo | null]>>
}

// Exporters write factors slightly outside their range.
const saturate = (value: number) => clamp(value, 0, 1)
const clampNegative = (value: number) => Math.max(value, 0)

/** The terms that an unlit material has too. */
function readBase(material: Material, specularGlossiness: khr.PBRSpecularGlossiness | null): MaterialTerms {
  return {
    factors: {
      color: specularGlossiness?.getDiffuseFactor() ?? material.getBaseColorFactor(),
      cull: material.getDoubleSided() ? 'none' : 'back',
      blend: material.getAlphaMode() === 'BLEND' ? 'alpha' : undefined,
      // A cutoff above 1 discards every fragment.
      alphaCutoff: material.getAlphaMode() === 'MASK' ? material.getAlphaCutoff() : undefined,
    },
    maps: {
      map: specularGlossiness
        ? [specularGlossiness.getDiffuseTexture(), specularGlossiness.getDiffuseTextureInfo()]
        : [material.getBaseColorTexture(), material.getBaseColorTextureInfo()],
    },
  }
}

function readSurface(material: Material): MaterialTerms {
  const extension = material.getExtension<khr.EmissiveStrength>('KHR_materials_emissive_strength')
  return {
    factors: {
      emissive: material.getEmissiveFactor().map((channel) => channel * (extension?.getEmissiveStrength() ?? 1)),
      normalScale: material.getNormalScale(),
      occlusionStrength: saturate(material.getOcclusionStrength()),
    },
    maps: {
      emissiveMap: [material.getEmissiveTexture(), material.getEmissiveTextureInfo()],
      normalMap: [material.getNormalTexture(), material.getNormalTextureInfo()],
      occlusionMap: [material.getOcclusionTexture(), material.getOcclusionTextureInfo()],
    },
  }
}

const readMetallicRoughness = (material: Material): MaterialTerms => ({
  factors: { metallic: saturate(material.getMetallicFactor()), roughness: saturate(material.getRoughnessFactor()) },
  maps: { metallicRoughnessMap: [material.getMetallicRoughnessTexture(), material.getMetallicRoughnessTextureInfo()] },
})

/** The lossless conversion that KHR_materials_specular describes: a dielectric whose F0 is the specular color. */
function readSpecularGlossiness(extension: khr.PBRSpecularGlossiness): MaterialTerms {
  const map = [extension.getSpecularGlossinessTexture(), extension.getSpecularGlossinessTextureInfo()] as const
  return {
    factors: {
      metallic: 0,
      roughness: 1 - saturate(extension.getGlossinessFactor()),
      ior: 0,
      specularColor: extension.getSpecularFactor(),
    },
    maps: { specularColorMap: map, glossinessMap: map },
  }
}

const defineReader =
  <Extension extends NonNullable<ReturnType<Material['getExtension']>>>(
    name: string,
    read: (extension: Extension) => MaterialTerms,
  ) =>
  (material: Material): MaterialTerms[] => {
    const extension = material.getExtension<Extension>(`KHR_materials_${name}`)
    return extension ? [read(extension)] : []
  }

const EXTENSION_READERS = [
  defineReader<khr.IOR>('ior', (extension) => ({ factors: { ior: clampNegative(extension.getIOR()) } })),
  defineReader<khr.Specular>('specular', (extension) => ({
    factors: { specular: saturate(extension.getSpecularFactor()), specularColor: extension.getSpecularColorFactor() },
    maps: {
      specularMap: [extension.getSpecularTexture(), extension.getSpecularTextureInfo()],
      specularColorMap: [extension.getSpecularColorTexture(), extension.getSpecularColorTextureInfo()],
    },
  })),
  defineReader<khr.Clearcoat>('clearcoat', (extension) => ({
    factors: {
      clearcoat: saturate(extension.getClearcoatFactor()),
      clearcoatRoughness: saturate(extension.getClearcoatRoughnessFactor()),
      clearcoatNormalScale: extension.getClearcoatNormalScale(),
    },
    maps: {
      clearcoatMap: [extension.getClearcoatTexture(), extension.getClearcoatTextureInfo()],
      clearcoatRoughnessMap: [extension.getClearcoatRoughnessTexture(), extension.getClearcoatRoughnessTextureInfo()],
      clearcoatNormalMap: [extension.getClearcoatNormalTexture(), extension.getClearcoatNormalTextureInfo()],
    },
  })),
  defineReader<khr.Sheen>('sheen', (extension) => ({
    factors: {
      sheenColor: extension.getSheenColorFactor().map(saturate),
      sheenRoughness: saturate(extension.getSheenRoughnessFactor()),
    },
    maps: {
      sheenColorMap: [extension.getSheenColorTexture(), extension.getSheenColorTextureInfo()],
      sheenRoughnessMap: [extension.getSheenRoughnessTexture(), extension.getSheenRoughnessTextureInfo()],
    },
  })),
  defineReader<khr.Transmission>('transmission', (extension) => ({
    factors: { transmission: saturate(extension.getTransmissionFactor()) },
    maps: { transmissionMap: [extension.getTransmissionTexture(), extension.getTransmissionTextureInfo()] },
  })),
  defineReader<khr.Volume>('volume', (extension) => ({
    factors: {
      thickness: clampNegative(extension.getThicknessFactor()),
      attenuationColor: extension.getAttenuationColor().map(saturate),
      attenuationDistance: extension.getAttenuationDistance() || undefined,
    },
    maps: { thicknessMap: [extension.getThicknessTexture(), extension.getThicknessTextureInfo()] },
  })),
  defineReader<khr.Iridescence>('iridescence', (extension) => ({
    factors: {
      iridescence: saturate(extension.getIridescenceFactor()),
      iridescenceIor: Math.max(extension.getIridescenceIOR(), 1),
      iridescenceThickness: clampNegative(extension.getIridescenceThicknessMaximum()),
      iridescenceThicknessMinimum: clampNegative(extension.getIridescenceThicknessMinimum()),
    },
    maps: {
      iridescenceMap: [extension.getIridescenceTexture(), extension.getIridescenceTextureInfo()],
      iridescenceThicknessMap: [
        extension.getIridescenceThicknessTexture(),
        extension.getIridescenceThicknessTextureInfo(),
      ],
    },
  })),
  defineReader<khr.Anisotropy>('anisotropy', (extension) => ({
    factors: {
      anisotropy: saturate(extension.getAnisotropyStrength()),
      anisotropyRotation: extension.getAnisotropyRotation(),
    },
    maps: { anisotropyMap: [extension.getAnisotropyTexture(), extension.getAnisotropyTextureInfo()] },
  })),
]

export const isUnlit = (material: Material): boolean => material.getExtension('KHR_materials_unlit') !== null

/** The factors and maps of `material`, in groups that share no key. */
export function readMaterialTerms(material: Material): MaterialTerms[] {
  const specularGlossiness = material.getExtension<khr.PBRSpecularGlossiness>('KHR_materials_pbrSpecularGlossiness')
  const base = readBase(material, specularGlossiness)
  if (isUnlit(material)) return [base]
  // Each of the other extensions excludes specular-glossiness.
  const lobes = specularGlossiness
    ? [readSpecularGlossiness(specularGlossiness)]
    : [readMetallicRoughness(material), ...EXTENSION_READERS.flatMap((read) => read(material))]
  return [base, readSurface(material), ...lobes]
}
