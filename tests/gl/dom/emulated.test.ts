// A model of the behavior of jsdom and happy-dom that `installWebGL` must work around.

import { installWebGL } from 'texelith/gl'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { createPng, PREMULTIPLIED, STRAIGHT } from '../image/images.ts'
import { uploadSource } from './fixtures.ts'

/** It stores no pixels, and reports a load as soon as its attribute is set. */
class EmulatedImage extends EventTarget {
  readonly #attributes = new Map<string, string>()
  readonly [Symbol.toStringTag] = 'HTMLImageElement'

  get src(): string {
    return this.getAttribute('src') ?? ''
  }

  getAttribute(name: string): string | null {
    return this.#attributes.get(name) ?? null
  }

  setAttribute(name: string, value: string): void {
    this.#attributes.set(name, value)
    this.dispatchEvent(new Event('load'))
  }
}

/** Node's `URL.createObjectURL` rejects it. */
class EmulatedBlob {
  readonly type = 'image/png'

  async arrayBuffer(): Promise<ArrayBuffer> {
    return createPng().buffer
  }
}

let uninstall: () => void
beforeEach(() => {
  vi.stubGlobal('HTMLImageElement', EmulatedImage)
    .stubGlobal('Blob', EmulatedBlob)
    .stubGlobal('createImageBitmap', async () => ({ width: 0, height: 0 }))
  uninstall = installWebGL({ threads: 1 })
})
afterEach(() => {
  uninstall()
  vi.unstubAllGlobals()
})

test("an image reports one load, once it has its file's pixels", async () => {
  const image = new HTMLImageElement()
  const widths: number[] = []
  image.addEventListener('load', () => widths.push(image.width))
  const url = URL.createObjectURL(new Blob())
  image.src = url
  await image.decode()
  expect([image.src, widths]).toEqual([url, [2]])
  expect(uploadSource(image)).toEqual(STRAIGHT)
})

test('fetch reads a blob: URL until it is revoked', async () => {
  const url = URL.createObjectURL(new Blob())
  expect(await (await fetch(url)).bytes()).toEqual(createPng())
  URL.revokeObjectURL(url)
  await expect(fetch(url)).rejects.toThrow(TypeError)
})

test('a bitmap has pixels', async () => {
  expect(uploadSource(await createImageBitmap(new Blob()))).toEqual(PREMULTIPLIED)
})

test('the undo restores the element class', () => {
  uninstall()
  expect(Object.getOwnPropertyNames(EmulatedImage.prototype)).toEqual([
    'constructor',
    'src',
    'getAttribute',
    'setAttribute',
  ])
})
