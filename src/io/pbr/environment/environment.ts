import { createValueError } from '../../../base/check.ts'
import { FORMATS } from '../../../base/formats.ts'
import { getOrCreate } from '../../../base/get-or-create.ts'
import { getSnapshot } from '../../../base/resource.ts'
import { adoptTexture } from '../../../scene/texture.ts'
import type { TextureData } from '../../../scene/types/index.ts'
import { type Environment, prefilterEnvironment } from './prefilter.ts'
import { readStudioRadiance, STUDIO_SIZE } from './studio.ts'
import { createTextureSource } from './texture-source.ts'

/** The range of a prefiltered cube's face size. */
const MIN_SIZE = 64
const MAX_SIZE = 256

const BLACK: Environment = {
  radiance: adoptTexture({ kind: 'cube', width: 1, height: 1, data: new Uint8Array(6 * 4) }),
  irradianceHarmonics: [],
}
let studio: Environment | undefined
/** By snapshot, so that each version of a texture is prefiltered once. */
const environments = new WeakMap<TextureData, Environment>()

function createEnvironment(texture: TextureData): Environment {
  if (texture.kind !== '2d' && texture.kind !== 'cube')
    throw createValueError('The kind of environment', texture.kind, '"2d", for a panorama, or "cube"')
  if (FORMATS[texture.format].storage === 'compressed')
    throw createValueError('The format of environment', texture.format, 'uncompressed. decompressTexture converts it')
  let size = MIN_SIZE
  while (size < MAX_SIZE && size < texture.width / (texture.kind === 'cube' ? 1 : 4)) size *= 2
  return prefilterEnvironment(size, createTextureSource(texture, size))
}

/** Resolves the `environment` option. */
export function getEnvironment(texture: TextureData | null | undefined): Environment {
  if (texture === null) return BLACK
  if (texture === undefined) {
    studio ??= prefilterEnvironment(STUDIO_SIZE, readStudioRadiance)
    return studio
  }
  if (texture.type !== 'texture')
    throw createValueError('environment', texture, 'a texture, such as `await loadTexture(...)` returns, or null')
  return getOrCreate(environments, getSnapshot(texture), () => createEnvironment(texture))
}
