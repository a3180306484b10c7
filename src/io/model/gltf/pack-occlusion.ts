// A metallic-roughness image leaves its red channel unused, and occlusion reads only red. Storing both in one texture
// changes no pixel, and saves the memory of an image and of its copy in each renderer.

import { getOrCreate } from '../../../base/get-or-create.ts'
import type { TextureData } from '../../../scene/types/index.ts'

/** An image file and the option that reads it. */
interface MapUse {
  readonly key: string
  readonly bytes: Uint8Array
}

/** The metallic-roughness and occlusion images that `materials`, each a list of its maps, use only with each other. */
export function findExclusivePairs(materials: readonly (readonly MapUse[])[]): Map<Uint8Array, Uint8Array> {
  const useCounts = new Map<Uint8Array, number>()
  const pairCounts = new Map<Uint8Array, Map<Uint8Array, number>>()
  const increment = (counts: Map<Uint8Array, number>, bytes: Uint8Array) =>
    counts.set(bytes, (counts.get(bytes) ?? 0) + 1)
  for (const maps of materials) {
    for (const { bytes } of maps) increment(useCounts, bytes)
    const [packed, occlusion] = ['metallicRoughnessMap', 'occlusionMap'].map((name) =>
      maps.find(({ key }) => key === name),
    )
    if (packed && occlusion)
      increment(
        getOrCreate(pairCounts, packed.bytes, () => new Map()),
        occlusion.bytes,
      )
  }
  const pairs = new Map<Uint8Array, Uint8Array>()
  for (const [packed, counts] of pairCounts) {
    for (const [occlusion, count] of counts)
      if (useCounts.get(packed) === count && useCounts.get(occlusion) === count) pairs.set(packed, occlusion)
  }
  return pairs
}

/**
 * Moves the red channel of `occlusion` into `packed`, and frees the texels of `occlusion`. Returns false, and changes
 * nothing, unless both are single RGBA8 levels of one size that do not alias the image `files`.
 */
export function moveOcclusion(occlusion: TextureData, packed: TextureData, files: readonly Uint8Array[]): boolean {
  const isCompatible = ({ kind, format, width, height, levels }: TextureData) =>
    kind === '2d' &&
    format === 'rgba8unorm' &&
    width === packed.width &&
    height === packed.height &&
    levels.length === 1 &&
    files.every(({ buffer }) => buffer !== levels[0].buffer)
  if (![occlusion, packed].every(isCompatible)) return false
  const [source, target] = [occlusion.levels[0], packed.levels[0]]
  for (let offset = 0; offset < source.length; offset += 4) target[offset] = source[offset]
  if (source.buffer instanceof ArrayBuffer) source.buffer.transfer(0)
  return true
}
