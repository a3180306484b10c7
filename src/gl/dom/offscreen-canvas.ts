import { getBinding } from '../host/binding.ts'
import { HeadlessCanvas } from '../host/canvas.ts'
import { convertAlpha } from '../image/convert-pixels.ts'
import { pixelReaders } from '../image/pixels.ts'
import { HeadlessImageBitmap } from './image-bitmap.ts'

/** Moves the canvas's pixels into a bitmap, and clears it. */
export function transferToImageBitmap(canvas: Pick<HeadlessCanvas, 'getContext'>): HeadlessImageBitmap {
  const pixels = pixelReaders.get(canvas)?.()
  if (!pixels) throw new DOMException('The canvas has no context, or no pixels.', 'InvalidStateError')
  const bitmap = new HeadlessImageBitmap(convertAlpha(pixels, true))
  getBinding(canvas)?.resetDrawingBuffer()
  const context = canvas.getContext('2d') as CanvasImageData | null
  context?.putImageData(context.createImageData(pixels.width, pixels.height), 0, 0)
  return bitmap
}

export class HeadlessOffscreenCanvas extends HeadlessCanvas {
  constructor(width: number, height: number) {
    super()
    Object.assign(this, { width, height })
  }

  override get [Symbol.toStringTag](): string {
    return 'OffscreenCanvas'
  }

  transferToImageBitmap(): HeadlessImageBitmap {
    return transferToImageBitmap(this)
  }
}
