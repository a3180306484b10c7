import { createCorruptError } from '../byte-reader.ts'
import * as libavif from '../generated/avif.ts'
import type { TextureFile } from '../texture-file.ts'
import { withLibrary } from '../wasm-library.ts'
import { readAvifHeader } from './header.ts'

interface Libavif {
  decode(
    bytes: Uint8Array,
    bitDepth: 8 | 16,
  ): { data: Uint8ClampedArray | Uint16Array; width: number; height: number } | null
}

// The AV1 stream has its own frame size, so the decoder's memory is limited to what the header's size can need.
const BASE_HEAP_BYTES = 64 << 20
const HEAP_BYTES_PER_TEXEL = 96

/** Reads a still AVIF. More than 8 bits per channel become floats. */
export function readAvif(bytes: Uint8Array): Promise<TextureFile> {
  const { shape, bitDepth, orientation } = readAvifHeader(bytes)
  const { width, height } = shape
  const isWideUnorm = bitDepth > 8
  const checkHeapSize = (byteCount: number) => {
    if (byteCount <= BASE_HEAP_BYTES + 4 * bytes.length + HEAP_BYTES_PER_TEXEL * width * height) return
    throw createCorruptError('AVIF', `its image is larger than the ${width}x${height} in its header`)
  }
  const decode = (decoder: Libavif): TextureFile => {
    const image = decoder.decode(bytes, isWideUnorm ? 16 : 8)
    if (image?.width !== width || image.height !== height) throw createCorruptError('AVIF', 'its image does not decode')
    const texels = isWideUnorm
      ? new Float32Array(image.data).map((value) => value / 0xffff)
      : new Uint8Array(image.data.buffer)
    return { ...shape, encoding: `${bitDepth}-bit AV1`, isWideUnorm, exifOrientation: orientation, levels: [texels] }
  }
  return withLibrary('AVIF', libavif, decode, { checkHeapSize })
}
