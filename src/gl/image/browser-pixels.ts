// A browser's two synchronous paths to a source's pixels, other than WebGL.
//
// A 2D canvas applies color profiles and orientation, but premultiplies to 8 bits, which loses the color of translucent
// pixels. `VideoFrame.copyTo` gives the stored bytes. It returns a promise, but Chromium and Firefox copy a frame that is
// in CPU memory before they return.

import { convertColorSpace, toBytePixels } from './convert-pixels.ts'
import { orientPixels } from './orient-pixels.ts'
import type { Pixels } from './pixels.ts'

type Size = Pick<Pixels, 'width' | 'height'>
type OrientedFrame = VideoFrame & { readonly rotation?: number; readonly flip?: boolean }

/** Written before a copy, to detect that it has not happened yet. A false match only selects the less exact path. */
const SENTINEL = 0x5c3a91e7
/** The largest difference that rounding causes between two premultiplications of a byte. */
const PREMULTIPLY_TOLERANCE = 2

const ROTATIONS: Record<number, { flipX?: boolean; flipY?: boolean; transpose?: boolean }> = {
  90: { flipY: true, transpose: true },
  180: { flipX: true, flipY: true },
  270: { flipX: true, transpose: true },
}

/** False in Node, also under jsdom and happy-dom. */
export const hasNativeCanvas = (): boolean => 'OffscreenCanvasRenderingContext2D' in globalThis

/** Straight-alpha bytes in `colorSpace`. Throws a SecurityError for a cross-origin source. */
export function drawSource(
  source: CanvasImageSource,
  { width, height }: Size,
  colorSpace: PredefinedColorSpace,
): Pixels {
  if (width === 0 || height === 0) return { width, height, data: new Uint8Array() }
  const canvas = new OffscreenCanvas(width, height)
  try {
    const context = canvas.getContext('2d', {
      colorSpace,
      willReadFrequently: true,
    }) as OffscreenCanvasRenderingContext2D
    context.drawImage(source, 0, 0, width, height)
    const image = context.getImageData(0, 0, width, height)
    // A browser without wide-gamut canvases draws in sRGB.
    const pixels = { width, height, data: new Uint8Array(image.data.buffer), colorSpace: image.colorSpace }
    return convertColorSpace(pixels, colorSpace)
  } finally {
    // Frees the bitmap before garbage collection does, which matters for a video's frames.
    canvas.width = 0
  }
}

/** The result of `read`, or undefined if the browser has no VideoFrame or cannot create one from `source`. */
function withFrame<Result>(
  source: CanvasImageSource,
  alpha: AlphaOption,
  read: (frame: VideoFrame) => Result,
): Result | undefined {
  if (!globalThis.VideoFrame) return undefined
  let frame: VideoFrame | undefined
  try {
    frame = new VideoFrame(source, { timestamp: 0, alpha })
    return read(frame)
  } catch (error) {
    if (error instanceof DOMException) return undefined
    throw error
  } finally {
    frame?.close()
  }
}

function getFrameColorSpace(frame: VideoFrame): PredefinedColorSpace {
  return (frame.colorSpace.primaries as string) === 'smpte432' ? 'display-p3' : 'srgb'
}

/** The color space in which drawing `source` leaves its values as they are. */
export function getStoredColorSpace(source: CanvasImageSource): PredefinedColorSpace {
  return withFrame(source, 'keep', getFrameColorSpace) ?? 'srgb'
}

/** A video's size in pixels. It differs from the display size, `width` by `height`, if its pixels are not square. */
export function getFrameSize(video: CanvasImageSource, width: number, height: number): Size {
  const getSize = (frame: OrientedFrame): Size => {
    const size = frame.visibleRect as Size
    // A browser without `rotation` reports the display size before the rotation.
    const isTransposed =
      frame.rotation === undefined
        ? frame.displayWidth !== width && frame.displayWidth === height
        : frame.rotation % 180
    return isTransposed ? { width: size.height, height: size.width } : size
  }
  return withFrame(video, 'keep', getSize) ?? { width, height }
}

function copyFrame(frame: OrientedFrame): Pixels | undefined {
  const { format, visibleRect, rotation = 0, flip = false } = frame
  if (!format || !visibleRect || !/^(RGB|BGR)[AX]$/.test(format)) return undefined
  const { width, height } = visibleRect
  const words = new Uint32Array(width * height)
  words[0] = SENTINEL
  frame.copyTo(words).catch(() => {})
  if (words[0] === SENTINEL) return undefined

  const alphaBits = format.endsWith('X') ? 0xff000000 : 0
  const isBgr = format.startsWith('BGR')
  for (let index = 0; index < words.length; index++) {
    const word = words[index] | alphaBits
    words[index] = isBgr ? (word & 0xff00ff00) | ((word & 0xff) << 16) | ((word >>> 16) & 0xff) : word
  }
  // The flip is horizontal and follows the rotation.
  const orientation = { ...ROTATIONS[rotation] }
  const flipKey = orientation.transpose ? 'flipY' : 'flipX'
  if (flip) orientation[flipKey] = !orientation[flipKey]
  const data = new Uint8Array(words.buffer)
  return orientPixels({ width, height, data, colorSpace: getFrameColorSpace(frame) }, orientation)
}

/** The RGBA bytes that the browser stores for `source`, premultiplied or not, if it can copy them synchronously. */
export const copyStoredPixels = (source: CanvasImageSource): Pixels | undefined => withFrame(source, 'keep', copyFrame)

/** The colors of a video's frame without its alpha plane. */
export function drawWithoutAlpha(source: CanvasImageSource, drawn: Pixels): Pixels | undefined {
  return withFrame(source, 'discard', (frame) => drawSource(frame, drawn, drawn.colorSpace ?? 'srgb'))
}

export const isSameSize = (first: Pixels, second: Pixels): boolean =>
  first.width === second.width && first.height === second.height

/**
 * Replaces each translucent color of `drawn` with that of `exact`, if both premultiply to the same value. Where they do
 * not, a color profile has changed the drawn color, which is then the better one.
 */
export function restoreColors(drawn: Pixels, exact: Pixels | undefined): Pixels {
  if (!exact || !isSameSize(drawn, exact)) return drawn
  const colors = toBytePixels(convertColorSpace(exact, drawn.colorSpace ?? 'srgb')).data
  const data = drawn.data.slice()
  for (let offset = 0; offset < data.length; offset += 4) {
    const alpha = data[offset + 3]
    if (alpha === 255) continue
    let difference = 0
    for (let index = offset; index < offset + 3; index++) {
      difference = Math.max(difference, Math.abs(data[index] - colors[index]))
    }
    if (difference * alpha > PREMULTIPLY_TOLERANCE * 255) continue
    for (let index = offset; index < offset + 3; index++) data[index] = colors[index]
  }
  return { ...drawn, data }
}
