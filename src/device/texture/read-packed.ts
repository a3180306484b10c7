// Read-back into any renderable client format. The core exports only RGBA, so this packs the other formats.

import type { Rect } from '../../base/values.ts'
import type { DeviceContext } from '../context.ts'
import * as core from '../generated/layout.ts'
import { toBytes } from '../memory/heap.ts'
import type { HostImage } from '../pass/command-list.ts'
import { runTaskSync } from '../task.ts'
import { type DeviceFormat, getFormatInfo } from './format.ts'
import type { TextureSlice } from './texture.ts'
import { prepareRead, type ReadFormat, readTexture } from './transfer.ts'

/** Bounds the memory of the rows that wait to be packed. */
const TEXELS_PER_STEP = 1 << 16

const half = new Float16Array(1)
const halfBits = new Uint16Array(half.buffer)

/** Packs RGBA texels of 32-bit floats or integers, whose values `pixelFormat` represents exactly. */
function packTexels(words: Int32Array, pixelFormat: core.PixelFormatFields, into: Uint8Array): void {
  const { type, bitMask, codeScale, limit, texelBytes } = pixelFormat
  const byteIndices = new Int8Array((pixelFormat.byteIndices as Int32Array).buffer)
  const floats = new Float32Array(words.buffer, words.byteOffset, words.length)
  const getCode = (index: number, channel: number): number => {
    if (type === core.ChannelType.Unorm) return Math.round(floats[index] * limit[channel])
    if (type !== core.ChannelType.Float16 && type !== core.ChannelType.UnsignedFloat) return words[index]
    half[0] = floats[index]
    // Engines differ in the NaN that they store.
    return Number.isNaN(floats[index]) ? 0x7e00 : halfBits[0]
  }
  into.fill(0)
  for (let channel = 0; channel < 4; channel++) {
    for (let index = channel, texel = 0; bitMask[channel] && index < words.length; index += 4, texel += texelBytes) {
      const bits = (getCode(index, channel) / codeScale[channel]) & bitMask[channel]
      for (let byte = 0; byte < 4 && byteIndices[4 * channel + byte] >= 0; byte++)
        into[texel + byteIndices[4 * channel + byte]] |= bits >>> (8 * byte)
    }
  }
}

/**
 * Reads a non-empty rectangle of a slice. `format` is a `ReadFormat`, or one that represents the texture's values exactly.
 * The bytes between rows are not written.
 */
export function readPackedTexels(
  context: DeviceContext,
  { texture, level: levelIndex = 0, layer = 0 }: TextureSlice,
  { x, y, width, height }: Rect,
  format: DeviceFormat,
  image: HostImage,
): void {
  const { pixelFormat, blockBytes, isInteger } = getFormatInfo(format)
  const rowBytes = width * blockBytes
  const { bytesPerRow = rowBytes, flipY } = image
  const bytes = toBytes(image.data)
  const getRowOffset = (row: number): number => (flipY ? height - 1 - row : row) * bytesPerRow
  const level = texture.getSampleableLevel(levelIndex)
  if (format === 'rgba8unorm' && level.storage === core.Storage.Unorm8) {
    runTaskSync(prepareRead(context, level))
    for (let row = 0; row < height; row++) {
      const start = level.getTexelAddress(x, y + row, layer)
      bytes.set(context.heap.bytes.subarray(start, start + rowBytes), getRowOffset(row))
    }
    return
  }

  const isExported = /^rgba(8unorm|32)/.test(format)
  const exportFormat = isExported ? (format as ReadFormat) : isInteger ? 'rgba32sint' : 'rgba32float'
  const wordsPerRow = (width * getFormatInfo(exportFormat).blockBytes) / 4
  const rowsPerStep = Math.min(height, Math.ceil(TEXELS_PER_STEP / width))
  const words = new Int32Array(rowsPerStep * wordsPerRow)
  for (let firstRow = 0; firstRow < height; firstRow += rowsPerStep) {
    const box = { x, y: y + firstRow, z: layer, width, height: Math.min(rowsPerStep, height - firstRow), depth: 1 }
    runTaskSync(readTexture(context, { texture, level: levelIndex, box }, words, { format: exportFormat }))
    for (let row = 0; row < box.height; row++) {
      const rowWords = words.subarray(row * wordsPerRow, (row + 1) * wordsPerRow)
      const start = getRowOffset(firstRow + row)
      if (isExported) bytes.set(toBytes(rowWords), start)
      else packTexels(rowWords, pixelFormat, bytes.subarray(start, start + rowBytes))
    }
  }
}
