// Reads a TexImageSource synchronously.

import { throwInvalidOperation, throwInvalidValue } from '../core/error.ts'
import type { Converter } from '../core/idl.ts'
import {
  copyStoredPixels,
  drawSource,
  drawWithoutAlpha,
  getFrameSize,
  getStoredColorSpace,
  hasNativeCanvas,
  restoreColors,
} from './browser-pixels.ts'
import { convertAlpha, convertColorSpace, isOpaque, toBytePixels, toFloatPixels } from './convert-pixels.ts'
import { type ImageReadOptions, type Pixels, pixelReaders } from './pixels.ts'
import { readBitmap } from './read-bitmap.ts'
import { readImageElement } from './read-image-element.ts'
import { getInterfaceName, isPixelSource, readSourcePixels } from './read-stored.ts'

type Reader = (source: never, options: ImageReadOptions) => Pixels | null

function getDrawColorSpace(source: CanvasImageSource, options: ImageReadOptions): PredefinedColorSpace {
  return options.colorSpaceConversion ? options.colorSpace : getStoredColorSpace(source)
}

function readCanvasElement(canvas: HTMLCanvasElement | OffscreenCanvas, options: ImageReadOptions): Pixels | null {
  return canvas.width && canvas.height ? drawSource(canvas, canvas, getDrawColorSpace(canvas, options)) : null
}

function readVideo(video: CanvasImageSource, width: number, height: number, options: ImageReadOptions): Pixels | null {
  if (!width || !height) return null
  const drawn = drawSource(video, getFrameSize(video, width, height), getDrawColorSpace(video, options))
  if (isOpaque(drawn)) return drawn
  const stored = copyStoredPixels(video)
  // Firefox draws an RGBA frame as if it were premultiplied, which such a frame cannot be.
  if (stored?.data.some((value, index, data) => value > data[index | 3])) return stored
  return options.premultiplyAlpha ? drawn : restoreColors(drawn, stored ?? drawWithoutAlpha(video, drawn))
}

/** By the name of the source's interface, since `instanceof` fails for an object of another frame. */
const BROWSER_READERS = new Map<string, Reader>(
  Object.entries({
    ImageData: readSourcePixels,
    HTMLImageElement: readImageElement,
    HTMLCanvasElement: readCanvasElement,
    OffscreenCanvas: readCanvasElement,
    ImageBitmap: (bitmap: ImageBitmap, options: ImageReadOptions) =>
      bitmap.width ? readBitmap(bitmap, getDrawColorSpace(bitmap, options)) : null,
    HTMLVideoElement: (video: HTMLVideoElement, options: ImageReadOptions) =>
      readVideo(video, video.videoWidth, video.videoHeight, options),
    VideoFrame(frame: VideoFrame, options: ImageReadOptions) {
      if (!frame.visibleRect) throwInvalidOperation('the VideoFrame is closed')
      return readVideo(frame, frame.displayWidth, frame.displayHeight, options)
    },
  }),
)

export const isImageSource = (value: unknown): value is TexImageSource =>
  BROWSER_READERS.has(getInterfaceName(value)) || (!hasNativeCanvas() && isPixelSource(value))

/** UNPACK_FLIP_Y_WEBGL does not apply to an ImageBitmap. */
export const isImageBitmap = (source: TexImageSource): source is ImageBitmap =>
  getInterfaceName(source) === 'ImageBitmap'

export const imageSource: Converter<TexImageSource> = (value) => {
  if (isImageSource(value)) return value
  throw new TypeError("An argument is not of type 'TexImageSource'.")
}

/**
 * The pixels to upload, which may be the source's own and must not be modified. Raises a GL error for a source without
 * pixels, and throws a SecurityError for a cross-origin one.
 */
export function readImageSource(source: TexImageSource, options: ImageReadOptions): Pixels {
  const name = getInterfaceName(source)
  const isBrowserSource = hasNativeCanvas() && !pixelReaders.has(source)
  const read: Reader = (isBrowserSource && BROWSER_READERS.get(name)) || readSourcePixels
  let pixels = read(source as never, options) ?? throwInvalidValue(`the ${name} is empty, closed or not loaded`)

  const isPremultiplied = isImageBitmap(source) ? Boolean(pixels.isPremultiplied) : options.premultiplyAlpha
  if (options.allowFloats && isPremultiplied !== Boolean(pixels.isPremultiplied)) pixels = toFloatPixels(pixels)
  if (options.colorSpaceConversion) pixels = convertColorSpace(pixels, options.colorSpace)
  pixels = convertAlpha(pixels, isPremultiplied)
  return options.allowFloats ? pixels : toBytePixels(pixels)
}
