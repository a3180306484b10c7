import { checkInteger } from '../../base/check.ts'
import { string, uint } from '../core/idl.ts'
import { getContext2d, hasContext2d, resizeContext2d } from '../dom/context-2d.ts'
import { HeadlessElement } from '../dom/element.ts'
import { readSourcePixels } from '../image/read-stored.ts'
import { getBinding, getWebGLContext, getWebGLVersion } from './binding.ts'
import type { Realm } from './context-event.ts'
import { checkDeviceOptions, type DeviceOptions } from './device-options.ts'
import { convertToBlob, toBlob, toDataURL } from './export-methods.ts'
import type { CanvasImage } from './frame.ts'

const DEFAULT_WIDTH = 300
const DEFAULT_HEIGHT = 150
const MAX_SIDE = 0x7fffffff

/** Captured together with the base class, because a test environment may replace the globals. */
const REALM: Realm = { Event, Blob }

/** As HTML reflects the attributes, a value out of range selects the default. */
const convertSide = (value: unknown, defaultValue: number): number =>
  uint(value) > MAX_SIDE ? defaultValue : uint(value)

/** A canvas that needs no browser. */
export class HeadlessCanvas extends HeadlessElement {
  #width = DEFAULT_WIDTH
  #height = DEFAULT_HEIGHT
  readonly #options: DeviceOptions

  constructor(options: DeviceOptions = {}) {
    super('canvas')
    this.#options = options
  }

  get [Symbol.toStringTag](): string {
    return 'HTMLCanvasElement'
  }

  get width(): number {
    return this.#width
  }

  set width(value: number) {
    this.#width = convertSide(value, DEFAULT_WIDTH)
    this.#updateSize()
  }

  get height(): number {
    return this.#height
  }

  set height(value: number) {
    this.#height = convertSide(value, DEFAULT_HEIGHT)
    this.#updateSize()
  }

  getContext(contextId: string, attributes?: unknown): object | null {
    const name = string(contextId)
    if (name === '2d') return getBinding(this) ? null : getContext2d(this, attributes)
    const version = getWebGLVersion(name)
    const acquireSurface = () => (hasContext2d(this) ? null : undefined)
    const environment = { realm: REALM, options: this.#options, acquireSurface }
    return version ? getWebGLContext(this, version, attributes, environment) : null
  }

  override setAttribute(name: string, value: unknown): void {
    super.setAttribute(name, value)
    if (name === 'width' || name === 'height') this[name] = Number.parseInt(`${value}`, 10)
  }

  override cloneNode(isDeep?: boolean): HeadlessElement {
    return Object.assign(super.cloneNode(isDeep), { width: this.#width, height: this.#height })
  }

  /** Always PNG, which is what a browser gives for a type that it cannot encode. */
  toDataURL(): string {
    return toDataURL(this.#readImage())
  }

  toBlob(callback: BlobCallback): void {
    toBlob(this.#readImage(), REALM, callback)
  }

  convertToBlob(): Promise<Blob> {
    return convertToBlob(this.#readImage(), REALM)
  }

  #updateSize(): void {
    getBinding(this)?.updateSize()
    resizeContext2d(this)
  }

  #readImage(): CanvasImage | null {
    if (!this.#width || !this.#height) return null
    return getBinding(this)?.readImage() ?? (readSourcePixels(this) as CanvasImage)
  }
}

/**
 * A canvas whose `getContext('webgl2')` and `getContext('webgl')` need no browser and no GPU. It has the type of an
 * element so that libraries accept it, but only the members that they use: the size, `style`, attributes, events,
 * PNG export and, with the package @napi-rs/canvas, a 2D context.
 *
 * @example
 * const canvas = createCanvas(800, 600)
 * new THREE.WebGLRenderer({ canvas }).render(scene, camera)
 * const image = readCanvas(canvas)
 */
export function createCanvas(
  width = DEFAULT_WIDTH,
  height = DEFAULT_HEIGHT,
  options: DeviceOptions = {},
): HTMLCanvasElement {
  const canvas = new HeadlessCanvas(checkDeviceOptions(options, 'createCanvas'))
  canvas.width = checkInteger(width, 'width', 0, MAX_SIDE, 'invalid-size')
  canvas.height = checkInteger(height, 'height', 0, MAX_SIDE, 'invalid-size')
  return canvas as unknown as HTMLCanvasElement
}
