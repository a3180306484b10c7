import { FORMATS, type TextureFormat } from '../../base/formats.ts'
import { divideByAlpha, rebuildNormals, swizzle } from './channels.ts'
import { applyOrientation, needsReorientation } from './orient.ts'
import { toBytes, toRgba } from './rgba.ts'
import type { Texels, TextureFile } from './texture-file.ts'

/** How to read a file's texels. */
export interface TexelOptions {
  /**
   * Whether colors are sRGB, whatever the file says. By default only DDS, KTX and KTX2 files that name an sRGB
   * format are. Float files, and formats of one or two channels, contain no sRGB colors and ignore it.
   */
  srgb?: boolean
  /** Makes the bottom row v = 0, as OpenGL's tools expect. */
  flipY?: boolean
  /** Whether an EXIF or AVIF orientation is applied; `true` by default. Texture coordinates of models assume `false`. */
  exifOrientation?: boolean
  /**
   * The file is a normal map with only x and y: in red and green (`rg`), or in alpha and green (`ag`, known as DXT5nm).
   * The texture gets x, y and a rebuilt z in red, green and blue.
   */
  normalMap?: 'rg' | 'ag'
}

/**
 * Applies the conversions that `file` and `options` require. Compressed blocks are kept unless texels must move or
 * change.
 */
export async function prepareTexels(file: TextureFile, options: TexelOptions): Promise<Texels> {
  const { kind, format, width, height, depth, levels } = file
  let texels: Texels = { kind, format, width, height, depth, levels }
  const orientation = { ...file.orientation, ...(options.exifOrientation === false ? {} : file.exifOrientation) }
  // After a transposition, the stored x axis is vertical.
  const verticalFlipKey = orientation.transpose ? 'flipX' : 'flipY'
  if (options.flipY) orientation[verticalFlipKey] = !orientation[verticalFlipKey]

  const pattern = file.swizzle === 'rgba' ? undefined : file.swizzle
  const mustDecode = FORMATS[format].storage === 'compressed' && needsReorientation(orientation)
  if (pattern || file.premultiplied || options.normalMap || mustDecode) {
    const rgba = await toRgba(texels)
    const isSigned = FORMATS[format].signed || file.encoding.includes('SNORM')
    for (const level of rgba.levels) {
      if (pattern) swizzle(level, pattern)
      if (file.premultiplied) divideByAlpha(level, FORMATS[format].srgb)
      if (options.normalMap) rebuildNormals(level, options.normalMap === 'ag' ? 3 : 0, isSigned)
    }
    texels = rgba
  }
  if (needsReorientation(orientation)) texels = applyOrientation(texels, orientation)

  const srgb = options.srgb ?? (options.normalMap ? false : undefined)
  // No format is both sRGB and wider than a byte.
  if (srgb && file.isWideUnorm && texels.format === 'rgba32float') {
    return { ...texels, format: 'rgba8unorm-srgb', levels: (await toRgba(texels)).levels.map(toBytes) }
  }
  return srgb === undefined ? texels : { ...texels, format: withColorSpace(texels.format, srgb) }
}

/** The sRGB or linear variant of `format`, or `format` itself if it has none. */
export function withColorSpace(format: TextureFormat, srgb: boolean): TextureFormat {
  const variant = format.replace(/(-srgb)?$/, srgb ? '-srgb' : '')
  return variant in FORMATS ? (variant as TextureFormat) : format
}
