// Reads a panorama or a cube map as the radiance of an environment.

import { FORMATS } from '../../../base/formats.ts'
import { srgbToLinear } from '../../../base/math/color.ts'
import { atan2, clamp } from '../../../base/math/scalar.ts'
import type { TextureData } from '../../../scene/types/index.ts'
import type { RadianceSource } from './prefilter.ts'

/** Linear RGB, with slices stacked vertically. */
interface RadianceImage {
  readonly width: number
  readonly height: number
  readonly data: Float32Array
}

/** Decodes level 0 and, where it exceeds `maxWidth` by `maxHeight`, averages it down to that size. */
function readRadianceImage(texture: TextureData, maxWidth: number, maxHeight: number): RadianceImage {
  const { channels, srgb, storage } = FORMATS[texture.format]
  const [stored] = texture.levels
  const values = storage === 'float16' ? new Float16Array(stored.buffer, stored.byteOffset, stored.length) : stored
  const byteValues = Array.from({ length: 256 }, (_, byte) => (srgb ? srgbToLinear(byte / 255) : byte / 255))
  const [width, height] = [Math.min(texture.width, maxWidth), Math.min(texture.height, maxHeight)]
  const data = new Float32Array(width * height * texture.depth * 3)
  const counts = new Uint32Array(data.length / 3)
  for (let row = 0, offset = 0; row < texture.height * texture.depth; row++) {
    const rowStart = Math.floor(((row + 0.5) * height) / texture.height) * width
    for (let column = 0; column < texture.width; column++, offset += channels) {
      const target = rowStart + Math.floor(((column + 0.5) * width) / texture.width)
      counts[target]++
      // One channel is gray.
      for (let channel = 0; channel < (channels === 2 ? 2 : 3); channel++) {
        const value = values[offset + (channels === 1 ? 0 : channel)]
        if (value > 0) data[target * 3 + channel] += storage === 'unorm8' ? byteValues[value] : Math.min(value, 1e30)
      }
    }
  }
  for (let index = 0; index < data.length; index++) data[index] /= counts[Math.floor(index / 3)]
  return { width, height, data }
}

/** A bilinear lookup at (`u`, `v`) of one slice. It clamps, but wraps horizontally if `repeats`. */
function sampleImage(rgb: Float64Array, image: RadianceImage, u: number, v: number, slice: number, repeats: boolean) {
  const { width, height, data } = image
  const x = u * width - 0.5
  const y = v * height - 0.5
  const left = Math.floor(x)
  const top = Math.floor(y)
  rgb[0] = rgb[1] = rgb[2] = 0
  for (let tap = 0; tap < 4; tap++) {
    const column = repeats ? (left + (tap & 1) + width) % width : clamp(left + (tap & 1), 0, width - 1)
    const offset = ((slice * height + clamp(top + (tap >> 1), 0, height - 1)) * width + column) * 3
    const weight = (tap & 1 ? x - left : 1 - x + left) * (tap & 2 ? y - top : 1 - y + top)
    for (let channel = 0; channel < 3; channel++) rgb[channel] += weight * data[offset + channel]
  }
}

/** The radiance of an uncompressed cube map or panorama, for a cube of `size` texels a side. */
export function createTextureSource(texture: TextureData, size: number): RadianceSource {
  if (texture.kind === 'cube') {
    const faces = readRadianceImage(texture, size, size)
    return (rgb, _x, _y, _z, index) => {
      const row = Math.floor(index / size)
      sampleImage(rgb, faces, ((index % size) + 0.5) / size, ((row % size) + 0.5) / size, Math.floor(row / size), false)
    }
  }
  const panorama = readRadianceImage(texture, 4 * size, 2 * size)
  return (rgb, x, y, z) =>
    sampleImage(
      rgb,
      panorama,
      0.5 + atan2(x, -z) / (2 * Math.PI),
      atan2(Math.sqrt(x * x + z * z), y) / Math.PI,
      0,
      true,
    )
}
