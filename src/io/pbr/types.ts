import type { EffectMaterialData } from '../../scene/effect-types.ts'
import type { Color, MapInput, TextureData, UnlitOptions } from '../../scene/types/index.ts'

/** The image-based lighting of a `pbr` material, and the conversion of its radiance to a display color. */
export interface PbrLightingOptions {
  /**
   * The surroundings: an uncompressed cube map, or a panorama whose center is toward -z. `null` leaves only the scene's
   * lights. Default: a studio that follows the camera's rotation about +y.
   */
  environment?: TextureData | null
  /** Scales the environment's radiance. Default 1. */
  environmentIntensity?: number
  /** Rotates the environment about +y, in radians. Default 0. */
  environmentRotation?: number
  /** In stops: radiance is multiplied by 2 to this power. Default 0. */
  exposure?: number
  /** Default `neutral`, which is Khronos PBR Neutral. */
  toneMapping?: 'neutral' | 'none'
}

/** What `pbr` takes: glTF's material, in linear light. A map multiplies the factor of its name. */
export interface PbrOptions extends Omit<UnlitOptions, 'layers' | 'centroid'>, PbrLightingOptions {
  /** Default 0, or 1 with a `metallicRoughnessMap`. */
  metallic?: number
  /** Default 1. */
  roughness?: number
  /** Green is roughness and blue is metalness. */
  metallicRoughnessMap?: MapInput
  /** Alpha scales `1 - roughness`, as in the specular-glossiness workflow. */
  glossinessMap?: MapInput
  /** In tangent space, with green up the texture. */
  normalMap?: MapInput
  /** Scales the normal map's x and y. Default 1. */
  normalScale?: number
  /** Red scales the environment and ambient light. */
  occlusionMap?: MapInput
  /** Default 1. */
  occlusionStrength?: number
  /** Default black, or white with an `emissiveMap`. */
  emissive?: Color
  emissiveMap?: MapInput
  /** The index of refraction. Default 1.5. With 0, `specularColor` is the reflectance at normal incidence. */
  ior?: number
  /** The strength of a dielectric's reflection. Default 1. */
  specular?: number
  /** Alpha. */
  specularMap?: MapInput
  /** Tints a dielectric's reflection at normal incidence. Default white. */
  specularColor?: Color
  specularColorMap?: MapInput
  /** Default 0. */
  clearcoat?: number
  /** Red. */
  clearcoatMap?: MapInput
  /** Default 0. */
  clearcoatRoughness?: number
  /** Green. */
  clearcoatRoughnessMap?: MapInput
  clearcoatNormalMap?: MapInput
  /** Default 1. */
  clearcoatNormalScale?: number
  /** Default black. */
  sheenColor?: Color
  sheenColorMap?: MapInput
  /** Default 0. */
  sheenRoughness?: number
  /** Alpha. */
  sheenRoughnessMap?: MapInput
  /** The fraction of diffuse light that passes through instead. Default 0. */
  transmission?: number
  /** Red. */
  transmissionMap?: MapInput
  /** The depth of the volume under the surface, in the mesh's units. Default 0: a thin wall, which does not refract. */
  thickness?: number
  /** Green. */
  thicknessMap?: MapInput
  /** The color of white light after `attenuationDistance` in the volume. Default white. */
  attenuationColor?: Color
  /** In world units. Default infinite. */
  attenuationDistance?: number
  /** The strength of thin-film interference. Default 0. */
  iridescence?: number
  /** Red. */
  iridescenceMap?: MapInput
  /** Default 1.3. */
  iridescenceIor?: number
  /** The film's thickness in nanometers. Default 400. */
  iridescenceThickness?: number
  /** The thickness where `iridescenceThicknessMap` is 0. Default 100. */
  iridescenceThicknessMinimum?: number
  /** Green. */
  iridescenceThicknessMap?: MapInput
  /** How much rougher the surface is along its tangent. Default 0. */
  anisotropy?: number
  /** Rotates that direction toward the bitangent, in radians. Default 0. */
  anisotropyRotation?: number
  /** Red and green are the direction in tangent space, and blue is the strength. */
  anisotropyMap?: MapInput
}

/** A physically based material that can change. */
export interface PbrMaterial extends EffectMaterialData {
  /** Creates a new version with the options in `changes` replaced. `undefined` restores a default. */
  update(changes: PbrOptions): void
}
