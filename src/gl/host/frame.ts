// The last frame of a context, as an image.

import type { Context } from '../context.ts'
import { runInContext } from '../core/shared-device.ts'
import { isOpaque } from '../image/convert-pixels.ts'

/** RGBA8, top row first. */
export interface CanvasImage {
  readonly width: number
  readonly height: number
  readonly data: Uint8Array<ArrayBuffer>
}

/** The pixels as the drawing buffer stores them. */
export interface Frame extends CanvasImage {
  /** False if every pixel is opaque, so that readers skip their conversion of alpha. */
  readonly isPremultiplied: boolean
  readonly colorSpace: PredefinedColorSpace
}

export const createTransparentImage = ({ width, height }: Omit<CanvasImage, 'data'>): CanvasImage => ({
  width,
  height,
  data: new Uint8Array(4 * width * height),
})

/** Returns null if the context is lost, or its commands fail. */
export function readFrame(context: Context): Frame | null {
  const read = (): Frame => {
    const { drawingBuffer, attributes, drawingBufferColorSpace: colorSpace } = context
    const image = createTransparentImage(drawingBuffer)
    drawingBuffer.readFrame(image.data)
    const isPremultiplied = attributes.alpha && attributes.premultipliedAlpha && !isOpaque(image)
    return { ...image, colorSpace, isPremultiplied }
  }
  return runInContext(context, 'readCanvas', read) ?? null
}

/** Converts in place. A channel that exceeds its alpha saturates. */
export function toStraightAlpha({ width, height, data, isPremultiplied }: Frame): CanvasImage {
  for (let offset = 0; isPremultiplied && offset < data.length; offset += 4) {
    const alpha = data[offset + 3]
    if (alpha === 255) continue
    for (let index = offset; index < offset + 3; index++)
      data[index] = alpha && Math.min(255, (255 * data[index]) / alpha + 0.5)
  }
  return { width, height, data }
}
