// Shows frames on a browser's canvas, through the 2D context that the page never gets.

import { type Frame, toStraightAlpha } from './frame.ts'

export type Surface = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D

/** Stands in for an alpha of 0, to which it rounds. */
const MIN_ALPHA = 1 / 1024

/** Whether a premultiplied pixel has a channel above its alpha, and so adds light to what is behind the canvas. */
function hasAdditivePixels({ data, isPremultiplied }: Frame): boolean {
  for (let offset = 0; isPremultiplied && offset < data.length; offset += 4) {
    const alpha = data[offset + 3]
    if (alpha < 255 && (data[offset] > alpha || data[offset + 1] > alpha || data[offset + 2] > alpha)) return true
  }
  return false
}

/** A straight color above 1 premultiplies to an additive pixel. Returns null if the browser has no float ImageData. */
function toFloatImageData({ width, height, data, colorSpace }: Frame): ImageData | null {
  if (!('pixelFormat' in ImageData.prototype)) return null
  const imageData = new ImageData(width, height, { colorSpace, pixelFormat: 'rgba-float16' })
  const floats = imageData.data
  for (let offset = 0; offset < data.length; offset += 4) {
    const alpha = data[offset + 3] / 255 || MIN_ALPHA
    for (let index = offset; index < offset + 3; index++) floats[index] = data[index] / (255 * alpha)
    floats[offset + 3] = alpha
  }
  return imageData
}

export function toImageData(frame: Frame): ImageData {
  const { width, height, data } = toStraightAlpha(frame)
  return new ImageData(new Uint8ClampedArray(data.buffer), width, height, { colorSpace: frame.colorSpace })
}

/** Consumes `frame`. A drawing buffer whose size is not the canvas's is stretched over it. */
export function writeSurface(surface: Surface, frame: Frame | null): void {
  const { width, height } = surface.canvas
  if (!frame) {
    surface.clearRect(0, 0, width, height)
    return
  }
  const floatImageData = hasAdditivePixels(frame) ? toFloatImageData(frame) : null
  if (!floatImageData && frame.width === width && frame.height === height) {
    surface.putImageData(toImageData(frame), 0, 0)
    return
  }
  // `putImageData` on an 8-bit canvas would clamp the colors before it premultiplies them.
  const settings = { willReadFrequently: true, colorType: floatImageData ? 'float16' : 'unorm8' }
  const intermediate = new OffscreenCanvas(frame.width, frame.height)
  intermediate.getContext('2d', settings)?.putImageData(floatImageData ?? toImageData(frame), 0, 0)
  surface.globalCompositeOperation = 'copy'
  surface.drawImage(intermediate, 0, 0, width, height)
}
