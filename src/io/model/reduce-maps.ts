// A renderer needs all the maps of a draw in memory at once, so a material whose maps cannot fit gets smaller ones.

import { FORMATS } from '../../base/formats.ts'
import { getOrCreate } from '../../base/get-or-create.ts'
import { linearToSrgb, srgbToLinear, toUnorm8 } from '../../base/math/color.ts'
import { getLevelShape } from '../../base/texture-shape.ts'
import { adoptTexture } from '../../scene/texture.ts'
import type { TextureData } from '../../scene/types/index.ts'
import { toRgba } from '../texture/rgba.ts'

/** A renderer with the default `maxMemory` has 768 MiB for the resources of a draw, and its mesh needs some. */
const MAX_MATERIAL_BYTES = 704 << 20
/** Steps of the linear-to-sRGB table. One is a twentieth of an 8-bit level or less. */
const ENCODING_STEPS = 65535

/** The bytes of a texture and its mips in a renderer, which stores sRGB as 16-bit linear values. */
export function getResidentBytes({ format, width, height, depth }: TextureData): number {
  const { srgb, signed, float } = FORMATS[format]
  return (width * height * depth * (float ? 16 : srgb || signed ? 8 : 4) * 4) / 3
}

/** The next mip level as a texture: the stored one, or else a box filter in linear light. */
async function halveTexture(texture: TextureData): Promise<TextureData> {
  const shape = getLevelShape(texture, 1)
  if (texture.levels.length > 1) return adoptTexture({ ...shape, levels: texture.levels.slice(1) })
  const { format, levels } = await toRgba(texture)
  const [source] = levels
  const { srgb, float } = FORMATS[format]
  const decoded = Float32Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255))
  const encoded = Uint8Array.from({ length: ENCODING_STEPS + 1 }, (_, step) =>
    toUnorm8(linearToSrgb(step / ENCODING_STEPS)),
  )
  const data = new (float ? Float32Array : Uint8Array)(shape.width * shape.height * 4)
  const [right, below] = [texture.width > 1 ? 4 : 0, texture.height > 1 ? texture.width * 4 : 0]
  for (let row = 0, target = 0; row < shape.height; row++) {
    for (let index = 0; index < shape.width * 4; index++, target++) {
      const offset = row * texture.width * 8 + 2 * index - (index & 3)
      const a = source[offset]
      const b = source[offset + right]
      const c = source[offset + below]
      const d = source[offset + below + right]
      data[target] =
        srgb && (index & 3) < 3
          ? encoded[Math.round((decoded[a] + decoded[b] + decoded[c] + decoded[d]) * (ENCODING_STEPS / 4))]
          : (a + b + c + d) / 4 + (float ? 0 : 0.5)
    }
  }
  return adoptTexture({ ...shape, format, data })
}

const halvedTextures = /* @__PURE__ */ new WeakMap<TextureData, Promise<TextureData>>()

/**
 * Halves the largest of a material's `maps`, with a warning, until they fit. With `usesAlpha`, the renderer keeps a
 * second copy of `maps.map`.
 */
export async function fitMapsInMemory<MapOptions extends { texture: TextureData }>(
  maps: Readonly<Record<string, MapOptions>>,
  usesAlpha: boolean,
  materialName: string,
  warnings: Set<string>,
): Promise<Record<string, MapOptions>> {
  const textures = [...new Set(Object.values(maps).map(({ texture }) => texture))]
  const sizes = textures.map(
    (texture) => getResidentBytes(texture) * (usesAlpha && texture === maps.map?.texture ? 2 : 1),
  )
  if (sizes.reduce((sum, size) => sum + size, 0) <= MAX_MATERIAL_BYTES) return maps

  const largest = textures[sizes.indexOf(Math.max(...sizes))]
  const texture = await getOrCreate(halvedTextures, largest, () => halveTexture(largest))
  warnings.add(
    `The maps of the material "${materialName}" need over ${MAX_MATERIAL_BYTES >> 20} MiB in a renderer. ` +
      `A ${largest.width}x${largest.height} map is reduced to ${texture.width}x${texture.height}.`,
  )
  const entries = Object.entries(maps).map(([key, map]) => [key, map.texture === largest ? { ...map, texture } : map])
  return fitMapsInMemory(Object.fromEntries(entries), usesAlpha, materialName, warnings)
}
