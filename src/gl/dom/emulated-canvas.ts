// 2D contexts and bitmaps for the canvases of jsdom and happy-dom.

import type { Patches } from '../core/patches.ts'
import { getBinding } from '../host/binding.ts'
import type { Realm } from '../host/context-event.ts'
import { convertToBlob, toBlob, toDataURL } from '../host/export-methods.ts'
import type { CanvasImage } from '../host/frame.ts'
import { pixelReaders } from '../image/pixels.ts'
import { readSourcePixels } from '../image/read-stored.ts'
import { loadCanvasPackage } from './canvas-package.ts'
import { getContext2d, hasContext2d, resizeContext2d } from './context-2d.ts'
import { transferToImageBitmap } from './offscreen-canvas.ts'

export function installCanvas2d(patches: Patches, prototype: object, realm: Realm): void {
  patches.interceptMethod<HTMLCanvasElement, unknown>(prototype, 'getContext', (method, canvas, parameters) => {
    const [contextId, attributes] = parameters
    if (hasContext2d(canvas)) return contextId === '2d' ? getContext2d(canvas, attributes) : null
    if (contextId !== '2d' || getBinding(canvas)) return method.apply(canvas, parameters)
    // The host has a 2D context if the user has installed an implementation or a mock for it.
    const hostContext = loadCanvasPackage() ? null : (method.apply(canvas, parameters) as CanvasImageData | null)
    if (!hostContext) return getContext2d(canvas, attributes)
    pixelReaders.set(canvas, () => readSourcePixels(hostContext.getImageData(0, 0, canvas.width, canvas.height)))
    return hostContext
  })
  for (const key of ['width', 'height']) {
    patches.interceptAccessor<HTMLCanvasElement>(prototype, key, 'set', (method, canvas, parameters) => {
      method.apply(canvas, parameters)
      resizeContext2d(canvas)
    })
  }
  const exporters: Record<string, (image: CanvasImage | null, parameters: unknown[]) => unknown> = {
    toDataURL,
    toBlob: (image, [callback]) => toBlob(image, realm, callback),
    convertToBlob: (image) => convertToBlob(image, realm),
  }
  for (const [key, encode] of Object.entries(exporters)) {
    patches.interceptMethod<object, unknown>(prototype, key, (method, canvas, parameters) =>
      hasContext2d(canvas)
        ? encode(readSourcePixels(canvas) as CanvasImage | null, parameters)
        : method.apply(canvas, parameters),
    )
  }
  patches.interceptMethod<HTMLCanvasElement, unknown>(prototype, 'transferToImageBitmap', (_, canvas) =>
    transferToImageBitmap(canvas),
  )
}
