// `FontFace` and `document.fonts`, which give font files to the 2D contexts of @napi-rs/canvas.

import type { Patches } from '../core/patches.ts'
import { loadCanvasPackage } from './canvas-package.ts'
import { readResource } from './local-files.ts'

const FIRST_URL = /url\(\s*(?:'([^']*)'|"([^"]*)"|([^)\s]*))/

const bytesByFace = new WeakMap<HeadlessFontFace, Uint8Array>()

async function readFont(source: string | BufferSource): Promise<Uint8Array> {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
  if (typeof source !== 'string') return new Uint8Array(source)
  const url = FIRST_URL.exec(source)?.slice(1).join('')
  if (!url) throw new DOMException(`The font source '${source}' has no url().`, 'SyntaxError')
  return readResource(url)
}

export class HeadlessFontFace {
  family: string
  style: string
  weight: string
  stretch: string
  status: FontFaceLoadStatus = 'unloaded'
  readonly #source: string | BufferSource
  readonly #completion = Promise.withResolvers<this>()

  constructor(family: string, source: string | BufferSource, descriptors: FontFaceDescriptors = {}) {
    this.family = family
    this.style = descriptors.style ?? 'normal'
    this.weight = `${descriptors.weight ?? 'normal'}`
    this.stretch = descriptors.stretch ?? 'normal'
    this.#source = source
    // A failure that nobody awaits is not an unhandled rejection.
    this.loaded.catch(() => {})
    if (typeof source !== 'string') this.load()
  }

  get loaded(): Promise<this> {
    return this.#completion.promise
  }

  load(): Promise<this> {
    if (this.status !== 'unloaded') return this.loaded
    this.status = 'loading'
    readFont(this.#source).then(
      (bytes) => {
        bytesByFace.set(this, bytes)
        this.status = 'loaded'
        this.#completion.resolve(this)
      },
      (error) => {
        this.status = 'error'
        this.#completion.reject(error)
      },
    )
    return this.loaded
  }
}

/** A face loads when it is added, since drawing text cannot start the load. */
class HeadlessFontFaceSet extends Set<HeadlessFontFace> {
  /** The package's handles of the registered faces. */
  readonly #keys = new Map<HeadlessFontFace, object | null | undefined>()

  get status(): FontFaceSetLoadStatus {
    return [...this].some(({ status }) => status === 'loading') ? 'loading' : 'loaded'
  }

  get ready(): Promise<this> {
    return Promise.allSettled(Array.from(this, ({ loaded }) => loaded)).then(() => this)
  }

  override add(face: HeadlessFontFace): this {
    super.add(face)
    if (face.status === 'loaded') this.#register(face)
    else
      face.load().then(
        () => this.#register(face),
        () => {},
      )
    return this
  }

  override delete(face: HeadlessFontFace): boolean {
    const key = this.#keys.get(face)
    if (key) loadCanvasPackage()?.GlobalFonts.remove(key)
    this.#keys.delete(face)
    return super.delete(face)
  }

  override clear(): void {
    for (const face of this) this.delete(face)
  }

  /** `font` is a value of the CSS property. */
  load(font: string): Promise<HeadlessFontFace[]> {
    return Promise.all(this.#findFaces(font).map(({ loaded }) => loaded))
  }

  check(font: string): boolean {
    return this.#findFaces(font).every(({ status }) => status === 'loaded')
  }

  #findFaces(font: string): HeadlessFontFace[] {
    return [...this].filter((face) => font.includes(getFamilyName(face)))
  }

  #register(face: HeadlessFontFace): void {
    if (!this.has(face) || this.#keys.has(face)) return
    const { style, weight, stretch } = face
    const bytes = bytesByFace.get(face) as Uint8Array
    this.#keys.set(
      face,
      loadCanvasPackage()?.GlobalFonts.register(bytes, getFamilyName(face), { style, weight, stretch }),
    )
  }
}

const getFamilyName = ({ family }: HeadlessFontFace): string => family.replace(/^(['"])(.*)\1$/, '$2')

export function installFonts(patches: Patches): void {
  if (globalThis.FontFace) return
  const fonts = new HeadlessFontFaceSet()
  patches.addGlobals({ FontFace: HeadlessFontFace })
  patches.setProperty(document, 'fonts', fonts)
  patches.onUndo(() => fonts.clear())
}
