import {
  checkArray,
  checkBoolean,
  checkFinite,
  checkFiniteArray,
  checkKeys,
  checkNormalizedColor,
  checkOneOf,
  checkRgb,
} from '../base/check.ts'
import { TexelithError } from '../base/error.ts'
import { LIMITS } from '../base/limits.ts'
import { attachMethods, bumpVersion, createId } from '../base/resource.ts'
import { expandMap, MAP_KEYS, MAPPING_KEYS, resolveMap } from './material-map.ts'
import { RENDER_STATE_KEYS, resolveRenderState } from './render-state.ts'
import { bindTexture, isSampleable, resolveSampler } from './sampler.ts'
import type {
  BuiltinMaterialData,
  BuiltinParameters,
  LayerOptions,
  MapInput,
  MapOptions,
  MaterialLayer,
  MaterialMap,
  PhongOptions,
  RenderState,
  SurfaceMaterial,
  TextureBinding,
  UnlitOptions,
} from './types/index.ts'

/** Every key of {@link UnlitOptions}. */
export const UNLIT_KEYS = [
  ...['color', 'opacity', 'map', 'layers', 'vertexColors', 'alphaCutoff', 'opaquePrepass', 'pointSize', 'centroid'],
  ...MAPPING_KEYS,
  ...RENDER_STATE_KEYS,
]
const PHONG_KEYS = [
  ...['specular', 'shininess', 'emissive', 'specularMap', 'glossMap', 'emissiveMap', 'normalMap', 'normalScale'],
  ...['bumpMap', 'bumpScale', 'environmentMap', 'reflectivity', 'lighting', 'highlight'],
  ...UNLIT_KEYS,
]
const LAYER_BLENDS = ['over', 'premultiplied', 'mix', 'multiply', 'add'] as const
const PIXEL_ONLY_MAPS = ['normalMap', 'bumpMap', 'glossMap'] as const
const MAX_POINT_SIZE = 1024

/** How the mips of a map should treat its alpha. */
type MipAlphaOptions = Partial<Pick<TextureBinding, 'alphaWeighted' | 'alphaCutoff'>>

/** Checks a cube map that is read by direction. */
export function bindCube(input: MapInput, name: string): TextureBinding {
  const { texture, sampler } = expandMap(input, ['texture', 'sampler'], name)
  const binding = bindTexture(texture, sampler, name)
  if (texture.kind === 'cube') return binding
  const message = `${name} must be a cube map, but is "${texture.kind}". cubeFromEquirectangular converts a panorama.`
  throw new TexelithError('invalid-option', message)
}

/** Assigns a texture unit to each map of a material, and records which attributes the maps read. */
class MapCollector {
  readonly textures: TextureBinding[] = []
  readonly attributes = new Set(['position'])
  readonly #options: PhongOptions

  constructor(options: PhongOptions) {
    this.#options = options
  }

  add(options: MapOptions, name: string, alpha?: MipAlphaOptions): MaterialMap {
    const { mapping, binding } = resolveMap(options, this.#options, name)
    this.attributes.add(mapping.coordinates)
    // Without mips, level 0 is read exactly as it is stored.
    const { mipmapFilter, summedArea } = binding.sampler
    const mipAlpha = mipmapFilter === 'none' || summedArea ? undefined : alpha
    return { unit: this.textures.push({ ...binding, ...mipAlpha }) - 1, ...mapping }
  }

  addNamedMap(name: 'map' | `${'specular' | 'gloss' | 'emissive' | 'normal' | 'bump'}Map`, alpha?: MipAlphaOptions) {
    const input = this.#options[name]
    return input == null ? null : this.add(expandMap(input, MAP_KEYS, name), name, alpha)
  }

  addLayer(input: MapInput, name: string, isBaseAlphaWeighted: boolean): MaterialLayer {
    const options = expandMap<LayerOptions>(input, [...MAP_KEYS, 'blend', 'opacity'], name)
    const blend = checkOneOf(options.blend ?? 'over', LAYER_BLENDS, `${name}.blend`)
    const alphaWeighted = blend === 'mix' ? isBaseAlphaWeighted : blend !== 'premultiplied'
    const opacity = checkFinite(options.opacity ?? 1, `${name}.opacity`, 0, 1)
    return { map: this.add(options, name, { alphaWeighted }), blend, opacity }
  }
}

function resolveBase(options: UnlitOptions, state: RenderState, maps: MapCollector) {
  const [red, green, blue, colorAlpha] = checkNormalizedColor(options.color ?? [1, 1, 1], 'color')
  const alpha = colorAlpha * checkFinite(options.opacity ?? 1, 'opacity', 0, 1)
  const alphaCutoff = checkFinite(options.alphaCutoff ?? 0, 'alphaCutoff', 0)
  const alphaWeighted = state.blend ? state.blend.color.srcFactor === 'src-alpha' : alphaCutoff > 0
  // Only an unblended alpha test loses coverage in smaller mips; a blended one fades correctly.
  const coverageCutoff = !state.blend && alphaCutoff < alpha ? alphaCutoff / alpha : 0
  return {
    color: [red, green, blue, alpha] as const,
    map: maps.addNamedMap('map', { alphaWeighted, alphaCutoff: coverageCutoff }),
    layers: checkArray(options.layers ?? [], 'layers', LIMITS.layers).map((layer, index) =>
      maps.addLayer(layer, `layers[${index}]`, alphaWeighted),
    ),
    vertexColors: options.vertexColors === undefined ? null : checkBoolean(options.vertexColors, 'vertexColors'),
    alphaCutoff,
    opaquePrepass: checkBoolean(options.opaquePrepass ?? false, 'opaquePrepass'),
    pointSize: checkFinite(options.pointSize ?? 1, 'pointSize', 1, MAX_POINT_SIZE),
    centroid: checkBoolean(options.centroid ?? false, 'centroid'),
  }
}

function resolveLighting(options: PhongOptions, maps: MapCollector) {
  const { environmentMap, normalScale = 1 } = options
  const [scaleX, scaleY] = checkFiniteArray(
    typeof normalScale === 'number' ? [normalScale, normalScale] : normalScale,
    2,
    'normalScale',
  )
  return {
    highlight: checkOneOf(options.highlight ?? 'phong', ['phong', 'blinn-phong'], 'highlight'),
    specular: checkRgb(options.specular ?? (options.specularMap ? [1, 1, 1] : [0, 0, 0]), 'specular'),
    shininess: checkFinite(options.shininess ?? 32, 'shininess', 0),
    emissive: checkRgb(options.emissive ?? (options.emissiveMap ? [1, 1, 1] : [0, 0, 0]), 'emissive'),
    specularMap: maps.addNamedMap('specularMap'),
    glossMap: maps.addNamedMap('glossMap'),
    emissiveMap: maps.addNamedMap('emissiveMap'),
    normalMap: maps.addNamedMap('normalMap'),
    normalScale: [scaleX, scaleY] as const,
    bumpMap: maps.addNamedMap('bumpMap'),
    bumpScale: checkFinite(options.bumpScale ?? 0.02, 'bumpScale'),
    environmentUnit: environmentMap ? maps.textures.push(bindCube(environmentMap, 'environmentMap')) - 1 : null,
    reflectivity: checkFinite(options.reflectivity ?? 1, 'reflectivity', 0, 1),
  }
}

function resolveMaterial(options: PhongOptions, isLit: boolean) {
  const lighting = isLit ? checkOneOf(options.lighting ?? 'pixel', ['pixel', 'vertex'], 'lighting') : 'none'
  const pixelOnlyMap = PIXEL_ONLY_MAPS.find((name) => options[name])
  if (lighting === 'vertex' && pixelOnlyMap) {
    throw new TexelithError('invalid-option', `A ${pixelOnlyMap} needs lighting: "pixel", but lighting is "vertex".`)
  }
  if (options.sampler !== undefined) resolveSampler(options.sampler)
  const isTranslucent = options.blend === undefined && !options.alphaCutoff && (options.opacity ?? 1) < 1
  const state = resolveRenderState(isTranslucent ? { ...options, blend: 'alpha' } : options)
  const maps = new MapCollector(options)
  const parameters = { ...resolveBase(options, state, maps), ...resolveLighting(options, maps) }
  if (isLit) maps.attributes.add('normal')
  if (parameters.normalMap || parameters.bumpMap) maps.attributes.add('tangent')
  const surface: BuiltinParameters = { lighting, ...parameters, attributes: [...maps.attributes] }
  return { surface, state, textures: maps.textures }
}

/** A deep copy of options that shares their textures, so that a later update does not see the caller's changes. */
export function copyOptions<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null || isSampleable(value)) return value
  if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, copyOptions) as Value
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, copyOptions(member)])) as Value
}

function createBuiltinMaterial(name: 'phong' | 'unlit', initialOptions: PhongOptions): SurfaceMaterial {
  const isLit = name === 'phong'
  const keys = isLit ? PHONG_KEYS : UNLIT_KEYS
  checkKeys(initialOptions, keys, name)
  const resolved = resolveMaterial(initialOptions, isLit)
  const material: BuiltinMaterialData = { type: 'surface-material', id: createId(), version: 0, ...resolved }
  let options = copyOptions(initialOptions)
  return attachMethods(material, {
    update(changes: PhongOptions) {
      checkKeys(changes, keys, name)
      const merged = { ...options, ...changes }
      bumpVersion(material, resolveMaterial(merged, isLit))
      options = copyOptions(merged)
    },
  })
}

/**
 * A material that ignores lights.
 *
 * @example
 * unlit({ map, tiling: 4, scroll: [0.1, 0] })
 */
export function unlit(options: UnlitOptions = {}): SurfaceMaterial<UnlitOptions> {
  return createBuiltinMaterial('unlit', options)
}

/**
 * A lit material: `base * (ambient + diffuse) + specular * highlight + emissive`.
 *
 * @example
 * phong({ map, normalMap, specular: [1, 1, 1], shininess: 40 })
 */
export function phong(options: PhongOptions = {}): SurfaceMaterial {
  return createBuiltinMaterial('phong', options)
}
