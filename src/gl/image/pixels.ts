// The pixels of an image, and the objects whose pixels texelith stores itself.

/** RGBA, top row first: bytes, or floats for which 1 is the maximum. */
export interface Pixels {
  readonly width: number
  readonly height: number
  readonly data: Uint8Array | Float32Array
  readonly isPremultiplied?: boolean
  /** Default: sRGB. */
  readonly colorSpace?: PredefinedColorSpace
}

export interface ImageReadOptions {
  /** UNPACK_PREMULTIPLY_ALPHA_WEBGL. An ImageBitmap ignores it. */
  readonly premultiplyAlpha: boolean
  /** False if UNPACK_COLORSPACE_CONVERSION_WEBGL is NONE. */
  readonly colorSpaceConversion: boolean
  /** The context's `unpackColorSpace`. */
  readonly colorSpace: PredefinedColorSpace
  /** Whether the upload's `type` has more than 8 bits a channel. Only then may the result have floats. */
  readonly allowFloats: boolean
}

/**
 * The readers of canvases with a texelith context and of the images of src/gl/dom, which take precedence over the
 * host's. A reader returns null if its object has no pixels now. The caller does not modify or retain the result.
 */
export const pixelReaders = new WeakMap<object, () => Pixels | null>()
