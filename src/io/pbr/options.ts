// Validates the factors of a `pbr` material, and fills in their defaults.

import { checkFinite, checkOneOf, checkRgb, createValueError } from '../../base/check.ts'
import { cos, exp2, log2, sin } from '../../base/math/scalar.ts'
import type { PbrOptions } from './types.ts'

/** From the most to the least visible. */
export const PBR_MAP_KEYS = [
  'map',
  'metallicRoughnessMap',
  'glossinessMap',
  'normalMap',
  'emissiveMap',
  'transmissionMap',
  'specularColorMap',
  'occlusionMap',
  'sheenColorMap',
  'clearcoatMap',
  'iridescenceMap',
  'anisotropyMap',
  'specularMap',
  'thicknessMap',
  'iridescenceThicknessMap',
  'clearcoatNormalMap',
  'clearcoatRoughnessMap',
  'sheenRoughnessMap',
] as const

export type PbrMapKey = (typeof PBR_MAP_KEYS)[number]

export const PBR_LIGHTING_KEYS = [
  'environment',
  'environmentIntensity',
  'environmentRotation',
  'exposure',
  'toneMapping',
] as const

/** The default, minimum and maximum of each scalar factor. */
const SCALARS = {
  metallic: [0, 0, 1],
  roughness: [1, 0, 1],
  normalScale: [1],
  occlusionStrength: [1, 0, 1],
  ior: [1.5, 0],
  specular: [1, 0, 1],
  clearcoat: [0, 0, 1],
  clearcoatRoughness: [0, 0, 1],
  clearcoatNormalScale: [1],
  sheenRoughness: [0, 0, 1],
  transmission: [0, 0, 1],
  thickness: [0, 0],
  iridescence: [0, 0, 1],
  iridescenceIor: [1.3, 1],
  iridescenceThickness: [400, 0],
  iridescenceThicknessMinimum: [100, 0],
  anisotropy: [0, 0, 1],
  anisotropyRotation: [0],
  environmentIntensity: [1, 0],
  environmentRotation: [0],
  exposure: [0, -64, 64],
} satisfies Record<string, number[]>
/** The default of each channel. */
const COLORS = { emissive: 0, specularColor: 1, sheenColor: 0, attenuationColor: 1 }

export const FACTOR_KEYS = [...Object.keys({ ...SCALARS, ...COLORS }), 'attenuationDistance']

/** Keeps the logarithm of a black `attenuationColor` finite. */
const MIN_ATTENUATION_COLOR = 1e-6

/** Returns the values of the shader's factor uniforms, and which optional parts of the shader they need. */
export function resolveFactors(options: PbrOptions) {
  const readScalar = (name: keyof typeof SCALARS, defaultValue = SCALARS[name][0]) =>
    checkFinite(options[name] ?? defaultValue, name, SCALARS[name][1], SCALARS[name][2])
  const readColor = (name: keyof typeof COLORS, channel = COLORS[name]) =>
    checkRgb(options[name] ?? [channel, channel, channel], name)
  const readRotation = (name: keyof typeof SCALARS) => [cos(readScalar(name)), sin(readScalar(name))]
  const { attenuationDistance = Number.POSITIVE_INFINITY } = options
  if (!(typeof attenuationDistance === 'number' && attenuationDistance > 0))
    throw createValueError('attenuationDistance', attenuationDistance, 'a number above 0')

  const scalarNames = Object.keys(SCALARS) as (keyof typeof SCALARS)[]
  const uniforms: Record<string, readonly number[]> = {
    ...Object.fromEntries(scalarNames.map((name) => [name, [readScalar(name)]])),
    metallic: [readScalar('metallic', options.metallicRoughnessMap ? 1 : 0)],
    emissive: readColor('emissive', options.emissiveMap ? 1 : 0),
    specularColor: readColor('specularColor'),
    sheenColor: readColor('sheenColor'),
    log2Attenuation: readColor('attenuationColor').map(
      (channel) => log2(Math.max(channel, MIN_ATTENUATION_COLOR)) / attenuationDistance,
    ),
    anisotropyRotation: readRotation('anisotropyRotation'),
    environmentRotation: readRotation('environmentRotation'),
    exposure: [exp2(readScalar('exposure'))],
  }
  const isNonzero = (name: string) => uniforms[name].some(Boolean)
  const features = {
    CLEARCOAT: isNonzero('clearcoat'),
    SHEEN: isNonzero('sheenColor'),
    TRANSMISSION: isNonzero('transmission'),
    IRIDESCENCE: isNonzero('iridescence'),
    ANISOTROPY: isNonzero('anisotropy'),
    TONE_MAPPING: checkOneOf(options.toneMapping ?? 'neutral', ['neutral', 'none'], 'toneMapping') === 'neutral',
  }
  return { uniforms, features }
}
