function throwIndexSizeError(message: string): never {
  throw new DOMException(`Failed to construct 'ImageData': ${message}`, 'IndexSizeError')
}

export class HeadlessImageData {
  readonly width: number
  readonly height: number
  readonly data: Uint8ClampedArray
  readonly colorSpace: PredefinedColorSpace

  /** `(width, height, settings?)` or `(data, width, height?, settings?)`. */
  constructor(...parameters: unknown[]) {
    const data = ArrayBuffer.isView(parameters[0]) ? (parameters.shift() as Uint8ClampedArray) : undefined
    const [width, height, settings] = parameters as [number, number | undefined, ImageDataSettings | undefined]
    this.width = width >>> 0
    this.height = (height ?? (data?.length ?? 0) / (4 * this.width)) >>> 0
    if (!this.width || !this.height) throwIndexSizeError(`the size is ${this.width}x${this.height}, and must not be 0.`)
    const length = 4 * this.width * this.height
    if (data && data.length !== length) throwIndexSizeError(`data.length is ${data.length}, and must be ${length}.`)
    this.data = data ?? new Uint8ClampedArray(length)
    this.colorSpace = settings?.colorSpace ?? 'srgb'
  }

  get [Symbol.toStringTag](): string {
    return 'ImageData'
  }
}
