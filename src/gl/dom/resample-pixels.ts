// The cropping and resizing of `createImageBitmap`.

import { convertAlpha, toBytePixels, toFloatPixels } from '../image/convert-pixels.ts'
import { orientPixels } from '../image/orient-pixels.ts'
import type { Pixels } from '../image/pixels.ts'

/** Pixels outside the source are transparent black. */
export function cropPixels(pixels: Pixels, left: number, top: number, width: number, height: number): Pixels {
  const data = new (pixels.data instanceof Float32Array ? Float32Array : Uint8Array)(4 * width * height)
  const [startX, endX] = [Math.max(0, left), Math.min(pixels.width, left + width)]
  for (let y = Math.max(0, top); startX < endX && y < Math.min(pixels.height, top + height); y++) {
    const row = pixels.data.subarray(4 * (y * pixels.width + startX), 4 * (y * pixels.width + endX))
    data.set(row, 4 * ((y - top) * width + startX - left))
  }
  return { ...pixels, width, height, data }
}

/** Takes the nearest row, or else applies a tent filter that widens when minifying. */
function resizeVertically(pixels: Pixels, height: number, isNearest: boolean): Pixels {
  const rowLength = 4 * pixels.width
  const data = new Float32Array(rowLength * height)
  const scale = pixels.height / height
  const radius = Math.max(1, scale)
  for (let y = 0; y < height; y++) {
    const center = isNearest ? Math.floor((y + 0.5) * scale) : (y + 0.5) * scale - 0.5
    const firstRow = isNearest ? center : Math.max(0, Math.ceil(center - radius))
    const lastRow = isNearest ? center : Math.min(pixels.height - 1, Math.floor(center + radius))
    const weights = Array.from(
      { length: lastRow - firstRow + 1 },
      (_, tap) => radius - Math.abs(firstRow + tap - center),
    )
    const weightSum = weights.reduce((sum, weight) => sum + weight)
    weights.forEach((weight, tap) => {
      const [sourceOffset, factor] = [(firstRow + tap) * rowLength, weight / weightSum]
      for (let index = 0; index < rowLength; index++)
        data[y * rowLength + index] += factor * pixels.data[sourceOffset + index]
    })
  }
  return { ...pixels, height, data }
}

export function resizePixels(pixels: Pixels, width: number, height: number, isNearest: boolean): Pixels {
  if (width === pixels.width && height === pixels.height) return pixels
  // Filtering straight alpha would mix in the color of transparent pixels.
  let resized = isNearest ? toFloatPixels(pixels) : convertAlpha(toFloatPixels(pixels), true)
  for (const size of [height, width])
    resized = orientPixels(resizeVertically(resized, size, isNearest), { transpose: true })
  resized = convertAlpha(resized, Boolean(pixels.isPremultiplied))
  return pixels.data instanceof Float32Array ? resized : toBytePixels(resized)
}
