// Assigns the maps of a `pbr` material to samplers and lookups. Maps that can share either do.

import { getOrCreate } from '../../base/get-or-create.ts'
import { LIMITS } from '../../base/limits.ts'
import { expandMap, MAP_KEYS, resolveMap } from '../../scene/material-map.ts'
import { getFormatInfo } from '../../scene/sampler.ts'
import type { MapOptions, MaterialMap, TextureBinding, TextureKind } from '../../scene/types/index.ts'
import { PBR_MAP_KEYS, type PbrMapKey } from './options.ts'
import type { PbrOptions } from './types.ts'

/** The environment, the albedo table and the color behind a transmissive surface. */
const RESERVED_UNITS = 3
/** The most distinct pairs of texture and sampler in one material. */
export const MAX_MAP_UNITS = LIMITS.textureUnits - RESERVED_UNITS

/** What the shader's text depends on for one map. */
export interface MapLookup {
  readonly name: PbrMapKey
  /** The first map with the same texture and sampler. */
  readonly samplerName: PbrMapKey
  readonly kind: TextureKind
  readonly coordinates: MaterialMap['coordinates']
  /** The first map with the same transform, or undefined for the identity. */
  readonly transformName: PbrMapKey | undefined
  readonly isSigned: boolean
  readonly hasTwoChannels: boolean
}

/** The first of these that a material has defines its tangents. */
const TANGENT_MAP_KEYS = ['normalMap', 'clearcoatNormalMap', 'anisotropyMap'] as const
const IDENTITY_KEY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0].join()

/** `baseBinding` replaces the binding of `map`, since it also says how mips treat alpha. */
export function resolveMaps(options: PbrOptions, baseBinding?: TextureBinding) {
  const lookups: MapLookup[] = []
  const bindings = new Map<string, TextureBinding>()
  const uniforms: Record<string, readonly number[]> = {}
  let tangentMap: Omit<MaterialMap, 'unit'> | undefined
  const firstUsers = new Map<string, PbrMapKey>()
  for (const name of PBR_MAP_KEYS) {
    const input = options[name]
    if (input == null) continue
    const resolved = resolveMap(expandMap<MapOptions>(input, MAP_KEYS, name), options, name)
    const { coordinates, transform, scroll } = resolved.mapping
    const binding = (name === 'map' && baseBinding) || resolved.binding
    const { texture, ...sampling } = binding
    const samplerName = getOrCreate(firstUsers, JSON.stringify([texture.id, sampling]), () => name)
    bindings.set(samplerName, binding)
    const transformKey = [...transform, ...scroll].join()
    const transformName = transformKey === IDENTITY_KEY ? undefined : getOrCreate(firstUsers, transformKey, () => name)
    uniforms[`${name}Transform`] = transform
    uniforms[`${name}Scroll`] = scroll
    if (TANGENT_MAP_KEYS.find((key) => options[key]) === name) tangentMap = resolved.mapping
    const { signed, channels } = getFormatInfo(texture)
    lookups.push({
      name,
      samplerName,
      kind: texture.kind,
      coordinates,
      transformName,
      isSigned: signed,
      hasTwoChannels: channels === 2,
    })
  }
  return { lookups, bindings, uniforms, tangentMap }
}
