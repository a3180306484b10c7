import { checkArray, checkKeys } from '../../base/check.ts'
import { LIMITS } from '../../base/limits.ts'
import { attachMethods, bumpVersion, createId } from '../../base/resource.ts'
import type { EffectMaterialData, EffectPass } from '../../scene/effect-types.ts'
import { writeUniform } from '../../scene/effect-uniforms.ts'
import { copyOptions, UNLIT_KEYS, unlit } from '../../scene/material.ts'
import { getPrepassCutoff, MIN_OPAQUE_ALPHA } from '../../scene/plan-builtin.ts'
import { resolveRenderState } from '../../scene/render-state.ts'
import { bindTexture, resolveSampler } from '../../scene/sampler.ts'
import { createTexture } from '../../scene/texture.ts'
import type { RenderState, TextureBinding } from '../../scene/types/index.ts'
import { getAlbedoTable } from './albedo-table.ts'
import { getEnvironment } from './environment/environment.ts'
import { MAX_MAP_UNITS, resolveMaps } from './maps.ts'
import { FACTOR_KEYS, PBR_LIGHTING_KEYS, PBR_MAP_KEYS, resolveFactors } from './options.ts'
import { getProgram } from './programs.ts'
import type { PbrMaterial, PbrOptions } from './types.ts'

/** The options that mean the same as in `unlit`. */
const BASE_KEYS = UNLIT_KEYS.filter((key) => key !== 'layers' && key !== 'centroid')
const KEYS = [...new Set([...BASE_KEYS, ...PBR_MAP_KEYS, ...FACTOR_KEYS, ...PBR_LIGHTING_KEYS])]
/** Above any alpha. */
const NO_ALPHA_LIMIT = 1e30

const BACKDROP = {
  scene: 'grab',
  name: 'pbr transmission',
  sampler: resolveSampler({ address: 'clamp-to-edge' }),
} as const
/** Bound where the scene has no shadow map, or the draw receives none. */
const UNSHADOWED = bindTexture(createTexture({ width: 1, height: 1, format: 'depth32float', data: [1] }), {
  filter: 'bilinear',
  address: 'clamp-to-edge',
  compare: 'less-equal',
})

/**
 * A transmissive surface outputs premultiplied color. If it is opaque it replaces the pixel, but by blending, so that
 * it keeps its alpha and is sorted after the draws that show through it.
 */
function getTransmissiveState(state: RenderState): RenderState {
  return { ...state, blend: resolveRenderState({ blend: state.blend ? 'premultiplied' : {} }).blend }
}

function resolveMaterial(options: PbrOptions): Pick<EffectMaterialData, 'passes' | 'shadowCaster'> {
  const base = unlit(Object.fromEntries(Object.entries(options).filter(([key]) => BASE_KEYS.includes(key))))
  const { color, alphaCutoff, vertexColors, pointSize } = base.surface
  const factors = resolveFactors(options)
  const { TRANSMISSION: transmits, SHEEN: hasSheen } = factors.features
  const maps = resolveMaps(options, base.textures[0])
  checkArray([...maps.bindings], 'textures in a pbr material', MAX_MAP_UNITS)
  const environment = getEnvironment(options.environment)
  const textures = new Map<string, TextureBinding | typeof BACKDROP>(maps.bindings)
    .set('albedoTable', bindTexture(getAlbedoTable(hasSheen), { filter: 'bilinear', address: 'clamp-to-edge' }))
    .set('environment', bindTexture(environment.radiance))
  if (transmits) textures.set('backdrop', BACKDROP)

  const prepassCutoff = transmits ? undefined : getPrepassCutoff(base.surface, base.state)
  const defines = {
    ...factors.features,
    ALPHA_TEST: alphaCutoff > 0 || prepassCutoff !== undefined,
    BLENDS: transmits && base.state.blend !== null,
    VERTEX_COLORS: vertexColors !== false,
    POINT_SIZE: pointSize !== 1,
    SHADOW_COUNT: Math.min(LIMITS.shadowMaps, LIMITS.textureUnits - textures.size),
  }
  const { program, bindings } = getProgram({
    defines: Object.fromEntries(Object.entries(defines).map(([name, value]) => [name, Number(value)])),
    lookups: maps.lookups,
    requiresColors: vertexColors === true,
  })
  const textureNames = program.textures.map(({ name }) => name)

  const createPass = (state: RenderState, alphaRange: number[]): EffectPass => {
    const values: Record<string, readonly number[] | undefined> = {
      ...factors.uniforms,
      ...maps.uniforms,
      baseColor: color,
      alphaRange,
      pointSize: [pointSize],
      irradianceHarmonics: environment.irradianceHarmonics,
      environmentMaxLod: [environment.radiance.levels.length - 1],
      environmentFollowsCamera: [Number(options.environment === undefined)],
    }
    const words = new Int32Array(program.uniformWordCount)
    for (const uniform of program.uniforms) writeUniform(words, uniform, values[uniform.name] ?? [])
    return {
      program,
      state,
      words,
      bindings,
      textures: textureNames.map((name) => textures.get(name) ?? UNSHADOWED),
      shadowUnits: Array.from({ length: defines.SHADOW_COUNT }, (_, slot) => textureNames.indexOf(`shadow${slot}`)),
      tangentMap: maps.tangentMap,
      encodesSrgb: true,
    }
  }
  const passes =
    prepassCutoff === undefined
      ? [createPass(transmits ? getTransmissiveState(base.state) : base.state, [alphaCutoff, NO_ALPHA_LIMIT])]
      : [
          { ...createPass({ ...base.state, depthWrite: true }, [prepassCutoff, NO_ALPHA_LIMIT]), isPrepass: true },
          createPass(base.state, [alphaCutoff, MIN_OPAQUE_ALPHA]),
        ]
  return { passes, shadowCaster: base }
}

export function createPbrMaterial(initialOptions: PbrOptions): PbrMaterial {
  checkKeys(initialOptions, KEYS, 'pbr')
  const resolved = resolveMaterial(initialOptions)
  const material: EffectMaterialData = { type: 'effect-material', id: createId(), version: 0, ...resolved }
  let options = copyOptions(initialOptions)
  return attachMethods(material, {
    update(changes: PbrOptions) {
      checkKeys(changes, KEYS, 'pbr')
      const merged = { ...options, ...changes }
      bumpVersion(material, resolveMaterial(merged))
      options = copyOptions(merged)
    },
  })
}
