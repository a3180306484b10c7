import type { Document, Material } from '@gltf-transform/core'
import { getOrCreate } from '../../../base/get-or-create.ts'
import type { TextureData } from '../../../scene/types/index.ts'
import { MAX_MAP_UNITS, resolveMaps } from '../../pbr/maps.ts'
import { PBR_MAP_KEYS, type PbrMapKey } from '../../pbr/options.ts'
import { loadPbr } from '../../pbr/pbr.ts'
import type { PbrOptions } from '../../pbr/types.ts'
import { toUnlitOptions } from '../draws.ts'
import type { MapDecoder } from '../map-decoder.ts'
import { fitMapsInMemory } from '../reduce-maps.ts'
import type { ModelMaterial } from '../types.ts'
import { isUnlit, readMaterialTerms } from './material-extensions.ts'
import { findExclusivePairs, moveOcclusion } from './pack-occlusion.ts'
import { convertTextureInfo, type MapSampling } from './texture-info.ts'

/** `glossinessMap` is the alpha of an image of specular colors. */
const SRGB_MAP_KEYS: readonly PbrMapKey[] = ['map', 'emissiveMap', 'specularColorMap', 'sheenColorMap', 'glossinessMap']
/** Alpha is linear in either color space, so these maps share the image that is decoded for the color map. */
const ALPHA_MAP_COLORS: Partial<Record<PbrMapKey, PbrMapKey>> = {
  specularMap: 'specularColorMap',
  sheenRoughnessMap: 'sheenColorMap',
}

/** The maps of `material` that have an image, from the most to the least visible. */
function listMapSources(material: Material) {
  const sources = Object.fromEntries(readMaterialTerms(material).flatMap(({ maps = {} }) => Object.entries(maps)))
  return PBR_MAP_KEYS.flatMap((key) => {
    const [texture, info] = sources[key] ?? []
    const bytes = texture?.getImage()
    if (!texture || !info || !bytes) return []
    const uri = texture.getURI()
    const name = `"${texture.getName() || (/^data:/i.test(uri) ? '' : uri)}"`
    const srgb = SRGB_MAP_KEYS.includes(key) || sources[ALPHA_MAP_COLORS[key] ?? '']?.[0] === texture
    return { key, bytes, name, info, srgb }
  })
}

/** Converts the materials of one document to the options of `pbr` or `unlit`, and decodes each texture once. */
export class GltfMaterials {
  readonly #defaultMaterial: Material
  readonly #converted = new Map<Material, Promise<ModelMaterial>>()
  readonly #decoder: MapDecoder
  readonly #warnings: Set<string>
  /** For a metallic-roughness image, the occlusion image that it can absorb. */
  readonly #occlusionPairs: Map<Uint8Array, Uint8Array>
  readonly #occlusionTextures = new Map<TextureData, TextureData>()

  constructor(document: Document, decoder: MapDecoder, warnings: Set<string>) {
    this.#defaultMaterial = document.createMaterial('')
    this.#decoder = decoder
    this.#warnings = warnings
    this.#occlusionPairs = findExclusivePairs(document.getRoot().listMaterials().map(listMapSources))
  }

  /** Charges the images that `convert` decodes for `material`. */
  async reserveImages(material: Material): Promise<void> {
    for (const { bytes, srgb } of listMapSources(material)) await this.#decoder.reserve(bytes, srgb)
  }

  /** A primitive with no material has glTF's default one. */
  convert(primitiveMaterial: Material | null): Promise<ModelMaterial> {
    const material = primitiveMaterial ?? this.#defaultMaterial
    return getOrCreate(this.#converted, material, () => this.#convert(material))
  }

  async #convert(material: Material): Promise<ModelMaterial> {
    const name = material.getName()
    const factors: PbrOptions = Object.assign({}, ...readMaterialTerms(material).map((terms) => terms.factors))
    const maps: Record<string, MapSampling & { texture: TextureData }> = {}
    const sources = listMapSources(material)
    for (const source of sources) {
      let texture = await this.#decoder.decode(source.bytes, source.name, source.srgb)
      const partner = sources.find(({ bytes }) => this.#occlusionPairs.get(bytes) === source.bytes)
      if (partner) texture = this.#packOcclusion(texture, maps[partner.key].texture, [source.bytes, partner.bytes])
      maps[source.key] = { ...convertTextureInfo(source.info), texture }
      // The color map may need a unit of its own, for mips that are weighted by alpha.
      const mayOverflow = Object.keys(maps).length >= MAX_MAP_UNITS
      if (!mayOverflow || resolveMaps({ ...maps, map: undefined }).bindings.size < MAX_MAP_UNITS) continue
      delete maps[source.key]
      this.#warnings.add(
        `The material "${name}" has more than ${MAX_MAP_UNITS} textures. Its ${source.key} is ignored.`,
      )
    }
    const usesAlpha = material.getAlphaMode() !== 'OPAQUE'
    const options = { ...factors, ...(await fitMapsInMemory(maps, usesAlpha, name, this.#warnings)) }
    if (isUnlit(material)) return { name, shading: 'unlit', options: toUnlitOptions(options) }
    await loadPbr()
    return { name, shading: 'pbr', options }
  }

  /** Returns the texture that contains the occlusion from now on. */
  #packOcclusion(occlusion: TextureData, packed: TextureData, files: readonly Uint8Array[]): TextureData {
    return getOrCreate(this.#occlusionTextures, occlusion, () =>
      moveOcclusion(occlusion, packed, files) ? packed : occlusion,
    )
  }
}
