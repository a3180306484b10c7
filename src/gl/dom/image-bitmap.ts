import { LIMITS } from '../../base/limits.ts'
import { convertAlpha } from '../image/convert-pixels.ts'
import { orientPixels } from '../image/orient-pixels.ts'
import { type Pixels, pixelReaders } from '../image/pixels.ts'
import { isPixelSource, readSourcePixels } from '../image/read-stored.ts'
import { cropPixels, resizePixels } from './resample-pixels.ts'

export class HeadlessImageBitmap {
  #pixels: Pixels | null

  /** Takes ownership of `pixels`. */
  constructor(pixels: Pixels) {
    if (!pixels?.data) throw new TypeError('Illegal constructor')
    this.#pixels = pixels
    pixelReaders.set(this, () => this.#pixels)
  }

  get [Symbol.toStringTag](): string {
    return 'ImageBitmap'
  }

  get width(): number {
    return this.#pixels?.width ?? 0
  }

  get height(): number {
    return this.#pixels?.height ?? 0
  }

  close(): void {
    this.#pixels = null
  }
}

function throwInvalidState(message: string): never {
  throw new DOMException(`Failed to execute 'createImageBitmap': ${message}`, 'InvalidStateError')
}

function checkSize(width: number, height: number): void {
  if (Math.min(width, height) >= 1 && Math.max(width, height) <= LIMITS.side) return
  throwInvalidState(`the size is ${width}x${height}, and must be from 1 to ${LIMITS.side}.`)
}

async function decodeBlob(blob: Blob): Promise<Pixels> {
  const [buffer, { decodeImage }] = await Promise.all([blob.arrayBuffer(), import('./decode-image.ts')])
  return decodeImage(new Uint8Array(buffer)).catch((error: Error) => throwInvalidState(error.message))
}

/** The pixels that `source` has now, which later changes to it do not affect. */
function copySource(source: object): Pixels {
  if (!pixelReaders.has(source) && !isPixelSource(source) && !('naturalWidth' in Object(source))) {
    throw new TypeError("Failed to execute 'createImageBitmap': the source is not an image, a canvas or a Blob.")
  }
  const pixels = readSourcePixels(source) ?? throwInvalidState('the source is empty, closed or not loaded.')
  return { ...pixels, data: pixels.data.slice() }
}

/** A negative size extends the rectangle to the left or upwards. */
function crop(pixels: Pixels, rectangle: unknown[]): Pixels {
  const [x, y, width, height] = rectangle.map((value) => (value as number) | 0)
  if (!width || !height) throw new RangeError(`The crop rectangle is ${width}x${height}, and must not be empty.`)
  checkSize(Math.abs(width), Math.abs(height))
  return cropPixels(pixels, Math.min(x, x + width), Math.min(y, y + height), Math.abs(width), Math.abs(height))
}

/** If one size is omitted, the aspect ratio is kept. */
function resize(pixels: Pixels, { resizeWidth, resizeHeight, resizeQuality }: ImageBitmapOptions): Pixels {
  if (resizeWidth === undefined && resizeHeight === undefined) return pixels
  const width = Math.trunc(resizeWidth ?? Math.ceil((pixels.width * (resizeHeight as number)) / pixels.height))
  const height = Math.trunc(resizeHeight ?? Math.ceil((pixels.height * width) / pixels.width))
  checkSize(width, height)
  return resizePixels(pixels, width, height, resizeQuality === 'pixelated')
}

/** `(source, options?)` or `(source, x, y, width, height, options?)`. As in Chromium, the default is to premultiply. */
export async function createImageBitmap(source: object, ...parameters: unknown[]): Promise<HeadlessImageBitmap> {
  const rectangle = parameters.length > 1 ? parameters.splice(0, 4) : undefined
  const options: ImageBitmapOptions = parameters[0] ?? {}
  let pixels = 'arrayBuffer' in Object(source) ? await decodeBlob(source as Blob) : copySource(source)
  if (rectangle) pixels = crop(pixels, rectangle)
  pixels = orientPixels(resize(pixels, options), { flipY: options.imageOrientation === 'flipY' })
  return new HeadlessImageBitmap(convertAlpha(pixels, options.premultiplyAlpha !== 'none'))
}
