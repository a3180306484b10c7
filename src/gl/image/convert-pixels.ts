// Conversions of alpha, color space and channel type. None modifies its input.

import { linearToSrgb, srgbToLinear, toUnorm8 } from '../../base/math/color.ts'
import type { Pixels } from './pixels.ts'

/** The row-major matrix into each color space from the other, in linear light. Both have the sRGB transfer function. */
const GAMUT_MATRICES = {
  'display-p3': [0.8224621, 0.177538, 0, 0.0331941, 0.9668058, 0, 0.0170827, 0.0723974, 0.9105199],
  srgb: [1.2249401, -0.2249404, 0, -0.0420569, 1.0420571, 0, -0.0196376, -0.0786361, 1.0982735],
}

/** The byte length of the leading blocks of four opaque RGBA8 pixels. It is 0 if `data` is not aligned to words. */
function skipOpaqueBlocks(data: Uint8Array): number {
  if (data.byteOffset % 4 !== 0) return 0
  const words = new Int32Array(data.buffer, data.byteOffset, 4 * Math.floor(data.length / 16))
  let index = 0
  while (index < words.length && (words[index] & words[index + 1] & words[index + 2] & words[index + 3]) >> 24 === -1)
    index += 4
  return 4 * index
}

export function isOpaque({ data }: Pixels): boolean {
  const one = data instanceof Float32Array ? 1 : 255
  const start = data instanceof Float32Array ? 0 : skipOpaqueBlocks(data)
  for (let offset = start + 3; offset < data.length; offset += 4) if (data[offset] !== one) return false
  return true
}

export function toFloatPixels(pixels: Pixels): Pixels {
  if (pixels.data instanceof Float32Array) return pixels
  return { ...pixels, data: new Float32Array(pixels.data).map((value) => value / 255) }
}

export function toBytePixels(pixels: Pixels): Pixels & { readonly data: Uint8Array } {
  const { data } = pixels
  if (!(data instanceof Float32Array)) return { ...pixels, data }
  const bytes = new Uint8Array(data.length)
  for (let index = 0; index < data.length; index++) bytes[index] = toUnorm8(data[index])
  return { ...pixels, data: bytes }
}

/** Multiplies or divides colors by alpha, unless they are already in that form. Division leaves alpha 0 as it is. */
export function convertAlpha(pixels: Pixels, isPremultiplied: boolean): Pixels {
  if (Boolean(pixels.isPremultiplied) === isPremultiplied || isOpaque(pixels)) return { ...pixels, isPremultiplied }
  const data = pixels.data.slice()
  const [one, max, bias] = data instanceof Float32Array ? [1, Infinity, 0] : [255, 255, 0.5]
  for (let offset = 0; offset < data.length; offset += 4) {
    const alpha = data[offset + 3]
    if (alpha === one || (alpha === 0 && !isPremultiplied)) continue
    const factor = isPremultiplied ? alpha / one : one / alpha
    for (let index = offset; index < offset + 3; index++) data[index] = Math.min(max, data[index] * factor + bias)
  }
  return { ...pixels, data, isPremultiplied }
}

/** Floats outside the target's gamut are kept, with the transfer function mirrored for negative values. */
export function convertColorSpace(pixels: Pixels, colorSpace: PredefinedColorSpace): Pixels {
  if ((pixels.colorSpace ?? 'srgb') === colorSpace) return pixels
  const matrix = GAMUT_MATRICES[colorSpace]
  const straight = convertAlpha(toFloatPixels(pixels), false)
  const data = straight.data.slice()
  const decode = (index: number): number => Math.sign(data[index]) * srgbToLinear(Math.abs(data[index]))
  for (let offset = 0; offset < data.length; offset += 4) {
    const [red, green, blue] = [decode(offset), decode(offset + 1), decode(offset + 2)]
    for (let row = 0; row < 3; row++) {
      const linear = matrix[3 * row] * red + matrix[3 * row + 1] * green + matrix[3 * row + 2] * blue
      data[offset + row] = Math.sign(linear) * linearToSrgb(Math.abs(linear))
    }
  }
  const converted = convertAlpha({ ...straight, data, colorSpace }, Boolean(pixels.isPremultiplied))
  return pixels.data instanceof Float32Array ? converted : toBytePixels(converted)
}
