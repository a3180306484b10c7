// Lowers the peak memory of a command that renders a model with large maps.

import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { listMaps } from '../io/model/draws.ts'
import { getResidentBytes } from '../io/model/reduce-maps.ts'
import type { Model } from '../io/model/types.ts'
import { singleUseBuffers } from '../renderer/resident-texture.ts'

/** Below this total of array buffers, the decoders' garbage is not worth the time of a collection. */
const MIN_COLLECTED_BYTES = 32 << 20
/** Single-use maps are never evicted, so they must leave most of a renderer's memory to the other resources. */
const MAX_SINGLE_USE_BYTES = 192 << 20

/**
 * Frees the WASM memories of the image decoders, each at least as large as its image. Only a full garbage collection
 * does that, and V8 may not start one before the renderer has allocated its own memory.
 */
export function releaseDecoderMemory(): void {
  if (process.memoryUsage().arrayBuffers < MIN_COLLECTED_BYTES || process.versions.bun || process.versions.deno) return
  setFlagsFromString('--expose-gc')
  runInNewContext('gc()')
  // Workers use Node's code cache only if the flags have their original values.
  setFlagsFromString('--no-expose-gc')
}

/** Lets the renderer free each decoded map once it has its own copy. The model can then be rendered only once. */
export function markMapsAsSingleUse({ parts }: Model): void {
  const textures = new Set(
    [...new Set(parts.map(({ material }) => material))]
      .flatMap(({ options }) => listMaps(options))
      .map(([, map]) => ('texture' in map ? map.texture : map))
      .filter((texture) => texture.type === 'texture'),
  )
  if ([...textures].reduce((sum, texture) => sum + getResidentBytes(texture), 0) > MAX_SINGLE_USE_BYTES) return
  for (const { levels } of textures) {
    // A level that is part of a buffer may share it with the model's file, and so with other textures.
    const [{ buffer, byteLength }] = levels
    if (byteLength === buffer.byteLength) singleUseBuffers.add(buffer)
  }
}
