// An ImageBitmap is uploaded with the alpha form that it was created with, which has no getter.

import type { Patches } from '../core/patches.ts'
import { copyStoredPixels, drawSource, isSameSize, restoreColors } from './browser-pixels.ts'
import { convertAlpha, isOpaque } from './convert-pixels.ts'
import type { Pixels } from './pixels.ts'

const premultipliedByBitmap = new WeakMap<ImageBitmap, boolean>()

/**
 * Records whether each new bitmap of this thread is premultiplied. The stored bytes do not always tell: those of a
 * bitmap in GPU memory are copied later, or divided by alpha.
 */
export function trackBitmaps(patches: Patches): void {
  const record = (bitmap: ImageBitmap, isPremultiplied: boolean): ImageBitmap => {
    premultipliedByBitmap.set(bitmap, isPremultiplied)
    return bitmap
  }
  patches.interceptMethod<unknown, Promise<ImageBitmap>>(
    globalThis,
    'createImageBitmap',
    (create, host, parameters) => {
      const options = parameters[parameters.length > 2 ? 5 : 1] as ImageBitmapOptions | undefined
      const isPremultiplied = options?.premultiplyAlpha !== 'none'
      return create.apply(host, parameters).then((bitmap) => record(bitmap, isPremultiplied))
    },
  )
  patches.interceptMethod<OffscreenCanvas, ImageBitmap>(
    globalThis.OffscreenCanvas?.prototype,
    'transferToImageBitmap',
    (transfer, canvas) => record(transfer.call(canvas), true),
  )
}

function areNearlyEqual(first: Pixels, second: Pixels): boolean {
  return isSameSize(first, second) && first.data.every((value, index) => Math.abs(value - second.data[index]) <= 1)
}

export function readBitmap(bitmap: ImageBitmap, colorSpace: PredefinedColorSpace): Pixels {
  const drawn = drawSource(bitmap, bitmap, colorSpace)
  if (isOpaque(drawn)) return drawn
  const isPremultiplied = premultipliedByBitmap.get(bitmap)
  if (isPremultiplied) return convertAlpha(drawn, true)
  const stored = copyStoredPixels(bitmap)
  if (isPremultiplied === undefined) {
    // The bitmap is from another thread, or older than `trackBitmaps`. Bitmaps are premultiplied by default.
    if (!stored) return convertAlpha(drawn, true)
    const drawnAsStored =
      stored.colorSpace === colorSpace ? drawn : drawSource(bitmap, bitmap, stored.colorSpace ?? 'srgb')
    if (areNearlyEqual(convertAlpha(drawnAsStored, true), stored)) return convertAlpha(drawn, true)
  }
  return restoreColors(drawn, stored)
}
