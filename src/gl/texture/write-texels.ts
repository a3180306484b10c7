// Writes validated client data to a texture image. The device converts it to the image's format.

import type { Device } from '../../device/device.ts'
import { toBytes } from '../../device/memory/heap.ts'
import { type DeviceFormat, getFormatInfo } from '../../device/texture/format.ts'
import type { Box } from '../../device/texture/level.ts'
import type { DeviceTexture } from '../../device/texture/texture.ts'
import type { DataLayout } from '../../device/texture/transfer.ts'
import * as GL from '../constants/index.ts'
import { convertAlpha } from '../image/convert-pixels.ts'
import type { InternalFormat } from './formats.ts'
import { type ImageStorage, initializeImage, overwriteImages, type TextureImage } from './state.ts'

/** Texels for one device texture. */
export interface Texels extends DataLayout {
  readonly data: ArrayBufferView
}

/** Texels with every stride stated. */
export interface StridedTexels extends Texels {
  readonly format: DeviceFormat
  readonly bytesPerRow: number
  readonly bytesPerSlice: number
}

export const isEmptyBox = ({ width, height, depth }: Box): boolean => width * height * depth === 0

/** Calls `write` to replace `box` of an image. `write` gets that box in the device textures' coordinates. */
export function updateImage(
  device: Device,
  image: TextureImage,
  box: Box,
  write: (storage: ImageStorage, box: Box) => void,
): void {
  const { storage, width, height, depth, face } = image
  if (!storage || isEmptyBox(box)) return
  const isOverwritten = box.width === width && box.height === height && box.depth === depth
  if (!isOverwritten) initializeImage(device, image)
  overwriteImages(isOverwritten ? [image] : [], () => write(storage, { ...box, z: box.z + face }))
}

export function writeTexels(device: Device, image: TextureImage, box: Box, texels: Texels, stencil?: Texels): void {
  updateImage(device, image, box, (storage, box) => {
    device.writeTexture({ texture: storage.texture, box }, texels.data, texels)
    if (stencil) device.writeTexture({ texture: storage.stencil as DeviceTexture, box }, stencil.data, stencil)
  })
}

/** How the device must interpret RGBA bytes or floats, so that an image of `format` gets its channels from them. */
export function getRgbaClientFormat({ baseFormat, isInteger, isSrgb }: InternalFormat, isFloat: boolean): DeviceFormat {
  const channels = baseFormat === GL.LUMINANCE || baseFormat === GL.LUMINANCE_ALPHA ? 'lxxa' : 'rgba'
  if (isFloat) return `${channels}32float`
  return isInteger ? 'rgba8uint' : isSrgb ? 'rgba8unorm-srgb' : `${channels}8unorm`
}

/** A tightly packed copy, with its rows in the order of the texture's. */
function packRows(texels: StridedTexels, { width, height, depth }: Box): Uint8Array<ArrayBuffer> {
  const bytes = toBytes(texels.data)
  const rowBytes = width * getFormatInfo(texels.format).blockBytes
  const packed = new Uint8Array(rowBytes * height * depth)
  for (let row = 0; row < height * depth; row++) {
    const offset = Math.floor(row / height) * texels.bytesPerSlice + (row % height) * texels.bytesPerRow
    const start = texels.isReversed ? bytes.length - rowBytes - offset : offset
    packed.set(bytes.subarray(start, start + rowBytes), row * rowBytes)
  }
  return packed
}

/** `texels` must be 2D and have alpha. sRGB bytes are multiplied as they are, without decoding. */
export function premultiplyTexels(device: Device, texels: StridedTexels, box: Box): Texels {
  const { format } = texels
  const { width, height } = box
  if (format.startsWith('rgba8unorm'))
    return { data: convertAlpha({ width, height, data: packRows(texels, box) }, true).data, format }
  // The device decodes every other format to RGBA floats.
  const texture = device.createTexture({ kind: '2d', format: 'rgba32float', width, height, depth: 1 })
  const data = new Float32Array(4 * width * height)
  try {
    device.writeTexture({ texture }, texels.data, texels)
    device.readTexture({ texture }, data, { format: 'rgba32float' })
  } finally {
    device.destroyTexture(texture)
  }
  return { data: convertAlpha({ width, height, data }, true).data, format: 'rgba32float' }
}

/** Separates client depth, as floats from 0 to 1, from stencil. */
export function unpackDepthStencil(texels: StridedTexels, box: Box, type: GLenum): [depth: Texels, stencil?: Texels] {
  if (type === GL.UNSIGNED_SHORT) return [texels]
  const { buffer } = packRows(texels, box)
  const [words, floats] = [new Uint32Array(buffer), new Float32Array(buffer)]
  const stride = type === GL.FLOAT_32_UNSIGNED_INT_24_8_REV ? 2 : 1
  const depths = new Float32Array(words.length / stride)
  for (let index = 0; index < depths.length; index++) {
    if (type === GL.UNSIGNED_INT) depths[index] = words[index] / 0xffffffff
    else if (type === GL.UNSIGNED_INT_24_8) depths[index] = (words[index] >>> 8) / 0xffffff
    else depths[index] = Math.min(Math.max(floats[stride * index], 0), 1) || 0
  }
  const depth: Texels = { data: depths, format: 'r32float' }
  if (type === GL.UNSIGNED_INT || type === GL.FLOAT) return [depth]
  return [depth, { data: new Uint8Array(depths.length).map((_, index) => words[stride * (index + 1) - 1]) }]
}
