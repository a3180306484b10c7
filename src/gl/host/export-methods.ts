// `toDataURL`, `toBlob` and `convertToBlob` as PNG, with the same bytes on every host.

import { encodePng } from '../../io/texture/png/encode-png.ts'
import { queueTask } from '../core/queue-task.ts'
import type { Realm } from './context-event.ts'
import type { CanvasImage } from './frame.ts'

/** `image` is null for a canvas without pixels. */
export const toDataURL = (image: CanvasImage | null): string =>
  image ? `data:image/png;base64,${encodePng(image).toBase64()}` : 'data:,'

const createBlob = (image: CanvasImage, { Blob }: Realm): Blob => new Blob([encodePng(image)], { type: 'image/png' })

export function toBlob(image: CanvasImage | null, realm: Realm, callback: unknown): void {
  if (typeof callback !== 'function') throw new TypeError("Failed to execute 'toBlob': callback is not a function.")
  queueTask(() => callback(image && createBlob(image, realm)), { keepsProcessAlive: true })
}

export async function convertToBlob(image: CanvasImage | null, realm: Realm): Promise<Blob> {
  if (!image) throw new DOMException('The width or height of the canvas is 0.', 'IndexSizeError')
  return createBlob(image, realm)
}
