import { checkBoolean, checkKeys, checkOneOf } from '../../base/check.ts'
import { TexelithError } from '../../base/error.ts'
import { adoptTexture } from '../../scene/texture.ts'
import type { Texture } from '../../scene/types/texture.ts'
import { getSourceName, isLocation, readBytes, type Source } from '../source.ts'
import { checkBytes } from './byte-reader.ts'
import { detectContainer, findContainer } from './detect-container.ts'
import { prepareTexels, type TexelOptions } from './prepare.ts'

/** The options of `loadTexture`. */
export type LoadTextureOptions = TexelOptions

/** The keys of `LoadTextureOptions`. */
export const TEXEL_OPTIONS = ['srgb', 'flipY', 'exifOrientation', 'normalMap']

/** A texture with its file's metadata. */
export interface InspectedTexture {
  texture: Texture
  /** The kind of file, such as `PNG` or `KTX2`. */
  container: string
  /** How the file stores its texels, such as `8-bit palette` or `Basis UASTC, Zstandard`. */
  encoding: string
  fileBytes: number
}

/**
 * Reads a PNG, JPEG, WebP, AVIF, TGA, BMP, Radiance HDR, DDS, KTX or KTX2 file, detected from its content. The texels
 * are the same in Node and in browsers, the top row is v = 0, and compressed textures keep their blocks and their mips.
 *
 * @example
 * const map = await loadTexture('bricks.jpg', { srgb: true })
 */
export async function loadTexture(source: Source, options: LoadTextureOptions = {}): Promise<Texture> {
  return (await inspectTexture(source, options)).texture
}

/** Loads a texture as `loadTexture` does, and also returns its file's metadata. */
export async function inspectTexture(source: Source, options: LoadTextureOptions = {}): Promise<InspectedTexture> {
  checkOptions(options)
  const bytes = await readBytes(source)
  try {
    const container = detectContainer(bytes)
    const file = await (await container.load())(bytes)
    const texture = adoptTexture(await prepareTexels(file, options))
    return { texture, container: container.name, encoding: file.encoding, fileBytes: bytes.length }
  } catch (error) {
    if (!(error instanceof TexelithError) || !(isLocation(source) || 'name' in source)) throw error
    throw new TexelithError(error.code, `${getSourceName(source)}: ${error.message}`, { cause: error })
  }
}

/** Whether bytes start like a file that `loadTexture` reads. */
export function isTextureFile(bytes: Uint8Array): boolean {
  checkBytes(bytes, 'isTextureFile')
  return findContainer(bytes) !== undefined
}

function checkOptions(options: LoadTextureOptions): void {
  checkKeys(options, TEXEL_OPTIONS, 'loadTexture')
  for (const key of ['srgb', 'flipY', 'exifOrientation'] as const) checkBoolean(options[key] ?? false, key)
  checkOneOf(options.normalMap ?? 'rg', ['rg', 'ag'], 'normalMap')
}
