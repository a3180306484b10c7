// Sources whose pixels need no browser to read.

import { getViewTypeName } from '../core/idl.ts'
import { type Pixels, pixelReaders } from './pixels.ts'

/** An ImageData or an object like one, or a canvas of a package such as @napi-rs/canvas. */
interface PixelSource {
  readonly width: number
  readonly height: number
  readonly data?: unknown
  readonly colorSpace?: PredefinedColorSpace
  getContext?(contextId: '2d'): CanvasRenderingContext2D | null
}

const CHANNEL_ARRAY_NAMES = ['Uint8ClampedArray', 'Uint8Array', 'Float16Array']

export const getInterfaceName = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1)

const isChannelArray = (data: unknown): data is Uint8Array =>
  ArrayBuffer.isView(data) && CHANNEL_ARRAY_NAMES.includes(getViewTypeName(data))

/** Outside a browser, these are accepted in addition to the standard sources, as npm's `gl` accepts them. */
export function isPixelSource(value: unknown): value is PixelSource {
  const { width, height, data, getContext } = Object(value)
  return [width, height].every(Number.isInteger) && (isChannelArray(data) || typeof getContext === 'function')
}

/** Null if the source has no pixels, as when an ImageData's buffer is detached. */
export function readSourcePixels(source: object): Pixels | null {
  const read = pixelReaders.get(source)
  if (read) return read()
  if (!isPixelSource(source)) return null
  const { width, height, data, colorSpace } = source
  if (width <= 0 || height <= 0) return null
  if (isChannelArray(data)) {
    if (data.length !== 4 * width * height) return null
    const isFloat = getViewTypeName(data) === 'Float16Array'
    const channels = isFloat ? new Float32Array(data) : new Uint8Array(data.buffer, data.byteOffset, data.length)
    return { width, height, data: channels, colorSpace }
  }
  // An element without a reader has no context yet, and must stay free to get any.
  const context = 'ownerDocument' in source ? null : source.getContext?.('2d')
  if (!context) return { width, height, data: new Uint8Array(4 * width * height) }
  return readSourcePixels(context.getImageData(0, 0, width, height))
}
