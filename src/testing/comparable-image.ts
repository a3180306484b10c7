import { createLengthError } from '../base/check.ts'
import { checkImage, type Rgba8Image, type Rgba16Image } from '../io/texture/png/encode-png.ts'
import type { RgbaImage, TargetImage } from '../scene/types/index.ts'
import { type CanvasSource, resolveCanvas } from './canvas-image.ts'

/** A PNG file as RGBA8. */
export interface DecodedImage extends RgbaImage {
  /** The samples of a 16-bit file, which `data` contains rounded. Comparisons use them. */
  data16?: Uint16Array
}

/** An RGBA image with 8 or 16 bits a sample, a canvas, or a canvas's context. Floats are an error. */
export type ComparableImage = Rgba8Image | Rgba16Image | DecodedImage | TargetImage | CanvasSource

/** An image whose `data` has its full precision. */
export type IntegerImage = Rgba8Image | Rgba16Image

/** One 8-bit level in 16-bit units: 65535 / 255. */
const LEVEL_SIZE_16 = 257

/** The sample value that equals one level of 255 in `image`. */
export function getLevelSize(image: IntegerImage): number {
  return image.data.BYTES_PER_ELEMENT === 2 ? LEVEL_SIZE_16 : 1
}

/** Validates `image` and returns it at its full precision. */
export function toIntegerImage(source: ComparableImage): IntegerImage {
  const image = resolveCanvas(source)
  if (image?.data instanceof Uint16Array) {
    const { width, height, data } = image
    const length = width * height * 4
    if (data.length !== length) throw createLengthError('data', data.length, length, `${width}x${height} RGBA`)
    checkImage({ width, height, data: new Uint8Array(data.buffer, data.byteOffset, length) })
    return { width, height, data }
  }
  const image8 = image as Rgba8Image & Pick<DecodedImage, 'data16'>
  checkImage(image8)
  const { width, height, data, data16 } = image8
  if (data16?.length !== data.length) return { width, height, data }
  // Where the caller has edited `data`, for example to mask a region, the edit takes precedence.
  const merge = (sample: number, i: number) =>
    Math.round(sample / LEVEL_SIZE_16) === data[i] ? sample : data[i] * LEVEL_SIZE_16
  return { width, height, data: data16.map(merge) }
}

/** As {@link toIntegerImage}, with pixels that later changes to `source` do not affect. */
export function copyImage(source: ComparableImage): IntegerImage {
  const { width, height, data } = toIntegerImage(source)
  return data instanceof Uint16Array
    ? { width, height, data: data.slice() }
    : { width, height, data: new Uint8Array(data) }
}

/** Validates two images and converts them to the greater of their bit depths. */
export function toCommonBitDepth(first: ComparableImage, second: ComparableImage): IntegerImage[] {
  const images = [first, second].map(toIntegerImage)
  if (images.every((image) => getLevelSize(image) === 1)) return images
  return images.map((image) =>
    getLevelSize(image) === 1
      ? { ...image, data: new Uint16Array(image.data).map((sample) => sample * LEVEL_SIZE_16) }
      : image,
  )
}
