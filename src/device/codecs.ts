// The block codecs (assembly/codecs). Import this file dynamically: most programs never use a compressed texture.

import { getSliceByteLength, type TextureFormat } from '../base/formats.ts'
import { compileModule, compileModuleSync } from './compile-module.ts'
import type { Device } from './device.ts'
import { wasm } from './generated/codecs.ts'
import { BlockFormat } from './generated/codecs-layout.ts'

/** The formats that are stored as 4x4 blocks. */
export type CompressedFormat = Extract<TextureFormat, `${'bc' | 'etc2' | 'eac'}${string}`>

/** What a decoder writes for each of R, G, B and A: a byte (sRGB left encoded), an i16 with 32767 as 1, or an f32. */
export type DecodedType = keyof typeof DECODED_ARRAYS
const DECODED_ARRAYS = { unorm8: Uint8Array, snorm16: Int16Array, float32: Float32Array }

const describeCodec = (blockFormat: number, output: DecodedType = 'unorm8') => ({ blockFormat, output })

/** The `format` argument of the module's functions for each compressed format, and its decoded type. */
export const BLOCK_CODECS: Record<CompressedFormat, { blockFormat: number; output: DecodedType }> = {
  'bc1-rgba-unorm': describeCodec(BlockFormat.Bc1),
  'bc1-rgba-unorm-srgb': describeCodec(BlockFormat.Bc1),
  'bc2-rgba-unorm': describeCodec(BlockFormat.Bc2),
  'bc2-rgba-unorm-srgb': describeCodec(BlockFormat.Bc2),
  'bc3-rgba-unorm': describeCodec(BlockFormat.Bc3),
  'bc3-rgba-unorm-srgb': describeCodec(BlockFormat.Bc3),
  'bc4-r-unorm': describeCodec(BlockFormat.Bc4),
  'bc4-r-snorm': describeCodec(BlockFormat.Bc4Signed, 'snorm16'),
  'bc5-rg-unorm': describeCodec(BlockFormat.Bc5),
  'bc5-rg-snorm': describeCodec(BlockFormat.Bc5Signed, 'snorm16'),
  'bc6h-rgb-ufloat': describeCodec(BlockFormat.Bc6h, 'float32'),
  'bc6h-rgb-float': describeCodec(BlockFormat.Bc6hSigned, 'float32'),
  'bc7-rgba-unorm': describeCodec(BlockFormat.Bc7),
  'bc7-rgba-unorm-srgb': describeCodec(BlockFormat.Bc7),
  'etc2-rgb8unorm': describeCodec(BlockFormat.Etc2Rgb),
  'etc2-rgb8unorm-srgb': describeCodec(BlockFormat.Etc2Rgb),
  'etc2-rgb8a1unorm': describeCodec(BlockFormat.Etc2PunchThrough),
  'etc2-rgb8a1unorm-srgb': describeCodec(BlockFormat.Etc2PunchThrough),
  'etc2-rgba8unorm': describeCodec(BlockFormat.Etc2Rgba),
  'etc2-rgba8unorm-srgb': describeCodec(BlockFormat.Etc2Rgba),
  'eac-r11unorm': describeCodec(BlockFormat.EacR, 'snorm16'),
  'eac-r11snorm': describeCodec(BlockFormat.EacRSigned, 'snorm16'),
  'eac-rg11unorm': describeCodec(BlockFormat.EacRg, 'snorm16'),
  'eac-rg11snorm': describeCodec(BlockFormat.EacRgSigned, 'snorm16'),
}

type BlockRows = [width: number, height: number, firstBlockRow: number, blockRowCount: number]

/** The module's functions, documented in assembly/codecs. It imports `env.memory`, the core's shared memory. */
export interface CodecExports {
  decodeBlocks(format: number, blocks: number, ...rest: [...BlockRows, destination: number, pitchBytes: number]): void
  encodeBlocks(format: number, texels: number, ...rest: [...BlockRows, blocks: number, scratch: number]): void
}

const MODULE_DESCRIPTION = {
  name: 'the block-compression codecs',
  remedy: "Allow 'wasm-unsafe-eval'. A renderer also accepts texelith/codecs.wasm, compiled, as `codecsModule`.",
}

let modulePromise: Promise<WebAssembly.Module> | undefined

/** The compiled module, to instantiate on a renderer's memory and post to its threads. */
export function compileCodecs(): Promise<WebAssembly.Module> {
  modulePromise ??= compileModule(Uint8Array.fromBase64(wasm), MODULE_DESCRIPTION)
  return modulePromise
}

/** Enables a device's writes of every compressed format, unless they are enabled. It compiles on the calling thread. */
export function installCodecsSync(device: Device): void {
  if (device.context.blockFormats) return
  const opaqueBc1 = describeCodec(BlockFormat.Bc1Opaque)
  device.installCodecs(compileModuleSync(Uint8Array.fromBase64(wasm), MODULE_DESCRIPTION), {
    ...BLOCK_CODECS,
    'bc1-rgb-unorm': opaqueBc1,
    'bc1-rgb-unorm-srgb': opaqueBc1,
  })
}

/** The size of one mip level. `depth` counts slices, and defaults to 1. */
export interface LevelSize {
  readonly width: number
  readonly height: number
  readonly depth?: number
}

/** The codecs on a small memory of their own, for use outside a renderer. */
export interface Codecs {
  /** RGBA texels, in the array that the format's `output` names. Missing channels default to (0, 0, 0, 1). */
  decode(format: CompressedFormat, blocks: Uint8Array, size: LevelSize): Uint8Array | Int16Array | Float32Array
  /** Compresses RGBA8 texels. `format` is an unsigned BC1, BC3, BC4 or BC5. */
  encode(format: CompressedFormat, texels: Uint8Array, size: LevelSize): Uint8Array
}

// Data is processed in strips, so the memory size is fixed. The first page contains the module's static data.
const PAGE_BYTES = 65536
const SCRATCH_ADDRESS = PAGE_BYTES
const TEXELS_ADDRESS = SCRATCH_ADDRESS + 64
/** Large enough for one block row of the widest texture, decoded to floats. */
const STRIP_BYTES = 1 << 20
const BLOCKS_ADDRESS = TEXELS_ADDRESS + STRIP_BYTES
const PAGE_COUNT = Math.ceil((BLOCKS_ADDRESS + STRIP_BYTES) / PAGE_BYTES)

/** Splits a level into strips of complete block rows, and yields each strip's texel and block byte ranges. */
function* iterateStrips(format: CompressedFormat, { width, height, depth = 1 }: LevelSize, texelBytes: number) {
  const pitch = width * texelBytes
  const rowsPerStrip = 4 * Math.max(1, Math.floor(STRIP_BYTES / 4 / (4 * pitch)))
  let texelsOffset = 0
  let blocksOffset = 0
  for (let slice = 0; slice < depth; slice++) {
    for (let y = 0; y < height; y += rowsPerStrip) {
      const rowCount = Math.min(rowsPerStrip, height - y)
      const strip = {
        rowCount,
        texelsOffset,
        texelBytes: rowCount * pitch,
        blocksOffset,
        blockBytes: getSliceByteLength(format, width, rowCount),
      }
      yield strip
      texelsOffset += strip.texelBytes
      blocksOffset += strip.blockBytes
    }
  }
}

async function instantiateCodecs(): Promise<Codecs> {
  const memory = new WebAssembly.Memory({ initial: PAGE_COUNT, maximum: PAGE_COUNT, shared: true })
  const instance = await WebAssembly.instantiate(await compileCodecs(), { env: { memory } })
  const { decodeBlocks, encodeBlocks } = instance.exports as unknown as CodecExports
  const heap = new Uint8Array(memory.buffer)
  return {
    decode(format, blocks, size) {
      const { blockFormat, output } = BLOCK_CODECS[format]
      const { width, height, depth = 1 } = size
      const texels = new DECODED_ARRAYS[output](width * height * depth * 4)
      const bytes = new Uint8Array(texels.buffer)
      const texelBytes = 4 * texels.BYTES_PER_ELEMENT
      for (const strip of iterateStrips(format, size, texelBytes)) {
        heap.set(blocks.subarray(strip.blocksOffset, strip.blocksOffset + strip.blockBytes), BLOCKS_ADDRESS)
        decodeBlocks(
          blockFormat,
          BLOCKS_ADDRESS,
          width,
          strip.rowCount,
          0,
          Math.ceil(strip.rowCount / 4),
          TEXELS_ADDRESS,
          width * texelBytes,
        )
        bytes.set(heap.subarray(TEXELS_ADDRESS, TEXELS_ADDRESS + strip.texelBytes), strip.texelsOffset)
      }
      return texels
    },
    encode(format, texels, size) {
      const { blockFormat } = BLOCK_CODECS[format]
      const { width, height, depth = 1 } = size
      const blocks = new Uint8Array(getSliceByteLength(format, width, height) * depth)
      for (const strip of iterateStrips(format, size, 4)) {
        heap.set(texels.subarray(strip.texelsOffset, strip.texelsOffset + strip.texelBytes), TEXELS_ADDRESS)
        encodeBlocks(
          blockFormat,
          TEXELS_ADDRESS,
          width,
          strip.rowCount,
          0,
          Math.ceil(strip.rowCount / 4),
          BLOCKS_ADDRESS,
          SCRATCH_ADDRESS,
        )
        blocks.set(heap.subarray(BLOCKS_ADDRESS, BLOCKS_ADDRESS + strip.blockBytes), strip.blocksOffset)
      }
      return blocks
    },
  }
}

let standalonePromise: Promise<Codecs> | undefined

/** Instantiates the codecs on first use. The methods of the result are synchronous. */
export function loadCodecs(): Promise<Codecs> {
  standalonePromise ??= instantiateCodecs()
  return standalonePromise
}
