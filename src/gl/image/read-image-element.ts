import { copyStoredPixels, drawSource, isSameSize, restoreColors } from './browser-pixels.ts'
import { isOpaque } from './convert-pixels.ts'
import { getPngFile, isSvgImage } from './image-file.ts'
import type { ImageReadOptions, Pixels } from './pixels.ts'

/** Whether the file has more than `drawn`, and if so its pixels. */
function readPngPixels(image: HTMLImageElement, drawn: Pixels, options: ImageReadOptions): Pixels | undefined {
  const { premultiplyAlpha, colorSpaceConversion, allowFloats } = options
  const needsStraightAlpha = !premultiplyAlpha && !isOpaque(drawn)
  if (colorSpaceConversion && !needsStraightAlpha && !allowFloats) return undefined
  const png = getPngFile(image)
  if (!png) return undefined
  const appliesProfile = png.hasColorProfile && colorSpaceConversion
  const needsSamples = !appliesProfile && (png.hasColorProfile || (png.is16Bit && allowFloats))
  const decoded = needsStraightAlpha || needsSamples ? png.decode() : undefined
  if (!decoded || !isSameSize(decoded, drawn)) return undefined
  return appliesProfile ? restoreColors(drawn, decoded) : decoded
}

/** Null if the image is not loaded, or is broken. */
export function readImageElement(image: HTMLImageElement, options: ImageReadOptions): Pixels | null {
  const { naturalWidth, naturalHeight, currentSrc } = image
  if (!currentSrc) return null
  const colorSpace = options.colorSpaceConversion ? options.colorSpace : 'srgb'
  const hasNaturalSize = naturalWidth > 0 && image.width === naturalWidth && image.height === naturalHeight
  if (!hasNaturalSize && image.complete && isSvgImage(image)) return drawSource(image, image, colorSpace)
  if (naturalWidth === 0) return null

  // Chromium stores an image before its profile is applied. With `srcset`, the natural size is divided by the density.
  const stored = !options.colorSpaceConversion || currentSrc !== image.src ? copyStoredPixels(image) : undefined
  const drawn = drawSource(image, stored ?? { width: naturalWidth, height: naturalHeight }, colorSpace)
  const decoded = readPngPixels(image, drawn, options)
  if (decoded) return decoded
  return stored && !options.colorSpaceConversion ? { ...stored, isPremultiplied: true } : drawn
}
