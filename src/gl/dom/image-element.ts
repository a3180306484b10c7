// Image elements that load and decode their `src`, in bare Node and under jsdom and happy-dom.

import { Patches } from '../core/patches.ts'
import { type Pixels, pixelReaders } from '../image/pixels.ts'
import { HeadlessElement } from './element.ts'
import { readResource } from './local-files.ts'

type ImageElement = Pick<HeadlessElement, 'getAttribute' | 'setAttribute' | 'dispatchEvent' | 'ownerDocument'>

interface ImageRequest {
  readonly url: string
  /** Settles after the `load` or `error` event. */
  readonly completion: Promise<void>
  isComplete: boolean
  pixels?: Pixels
  error?: Error
}

const requests = new WeakMap<ImageElement, ImageRequest>()

async function loadPixels(url: string): Promise<Pixels> {
  if (!url) throw new Error('The src of the image is empty.')
  // The read starts before the first await, so the caller may revoke a blob: URL.
  const [bytes, { decodeImage }] = await Promise.all([readResource(url), import('./decode-image.ts')])
  return decodeImage(bytes)
}

function startRequest(image: ImageElement, url: string): void {
  const finish = (result: Pick<ImageRequest, 'pixels' | 'error'>): void => {
    if (requests.get(image) !== request) return
    Object.assign(request, result, { isComplete: true })
    const { error } = result
    const EventClass = image.ownerDocument?.defaultView?.Event ?? Event
    // Unlike a browser's, the event carries the cause, since there is no network panel to show it.
    image.dispatchEvent(
      error ? Object.assign(new EventClass('error'), { error, message: error.message }) : new EventClass('load'),
    )
  }
  const completion = loadPixels(url).then(
    (pixels) => finish({ pixels }),
    (error) => finish({ error }),
  )
  const request: ImageRequest = { url, completion, isComplete: false }
  requests.set(image, request)
  pixelReaders.set(image, () => request.pixels ?? null)
}

const GETTERS: Record<string, (image: ImageElement) => unknown> = {
  naturalWidth: (image) => requests.get(image)?.pixels?.width ?? 0,
  naturalHeight: (image) => requests.get(image)?.pixels?.height ?? 0,
  complete: (image) => requests.get(image)?.isComplete ?? true,
  currentSrc: (image) => requests.get(image)?.url ?? '',
}

async function decode(this: ImageElement): Promise<void> {
  const request = requests.get(this)
  await request?.completion
  if (request?.pixels) return
  const cause = request?.error?.message ?? 'Its src is not set, or has changed.'
  throw new DOMException(`The image cannot be decoded. ${cause}`, 'EncodingError')
}

function defineImageProperties(patches: Patches, prototype: object): void {
  for (const [key, getValue] of Object.entries(GETTERS)) {
    patches.defineProperty(prototype, key, {
      get(this: ImageElement) {
        return getValue(this)
      },
    })
  }
  for (const key of ['width', 'height'] as const) {
    patches.defineProperty(prototype, key, {
      get(this: ImageElement) {
        const size = Number.parseInt(this.getAttribute(key) ?? '', 10)
        return size >= 0 ? size : (requests.get(this)?.pixels?.[key] ?? 0)
      },
      set(this: ImageElement, value: number) {
        this.setAttribute(key, value >>> 0)
      },
    })
  }
  patches.setProperty(prototype, 'decode', decode)
}

export class HeadlessImage extends HeadlessElement {
  crossOrigin: string | null = null

  constructor(width?: number, height?: number) {
    super('img')
    if (width !== undefined) this.setAttribute('width', width)
    if (height !== undefined) this.setAttribute('height', height)
  }

  get [Symbol.toStringTag](): string {
    return 'HTMLImageElement'
  }

  get src(): string {
    return this.getAttribute('src') ?? ''
  }

  set src(url: string) {
    this.setAttribute('src', url)
  }

  override setAttribute(name: string, value: unknown): void {
    super.setAttribute(name, value)
    if (name.toLowerCase() === 'src') startRequest(this, `${value}`)
  }
}

defineImageProperties(new Patches(), HeadlessImage.prototype)

/**
 * Makes the image elements of jsdom or happy-dom load when their `src` property is set. Images in markup, which a test
 * does not upload, still load nothing.
 */
export function installImageLoading(patches: Patches, prototype: HTMLImageElement): void {
  defineImageProperties(patches, prototype)
  patches.defineProperty(prototype, 'src', {
    set(this: ImageElement, url: unknown) {
      // happy-dom dispatches `load` for a data: URL at once, before there are pixels.
      const muted = new Patches()
      muted.setProperty(this, 'dispatchEvent', () => true)
      this.setAttribute('src', `${url}`)
      muted.undo()
      startRequest(this, `${url}`)
    },
  })
}
