// The device's texture formats: those of OpenGL ES 3.0, 16-bit normalized ones, and the block-compressed formats.

import { FORMATS, type TextureFormat } from '../../base/formats.ts'
import { getOrCreate } from '../../base/get-or-create.ts'
import * as core from '../generated/layout.ts'
import type { LinearAllocator } from '../memory/linear-allocator.ts'

type Channels = 'r' | 'rg' | 'rgb' | 'rgba'
/** Luminance is replicated to red, green and blue. */
type LegacyChannels = 'l' | 'a' | 'la'

/** WebGPU's naming scheme. Each channel is a little-endian scalar, in the order of the name. */
type ArrayFormat =
  | `${Channels}${8 | 16}${'unorm' | 'snorm'}`
  | `${Channels}${8 | 16 | 32}${'uint' | 'sint'}`
  | `${Channels | LegacyChannels}${16 | 32}float`
  | `${LegacyChannels}8unorm`
  // For client data only: RGBA whose red is read as luminance.
  | `lxxa${'8unorm' | '32float'}`
  | `${'rgb' | 'rgba'}8unorm-srgb`

type BitField = readonly [bitOffset: number, bitCount: number]

/** The fields of R, G, B and A in one little-endian word, as in OpenGL's packed types. */
// biome-ignore format: one format a line
const PACKED_FORMATS = {
  rgb565unorm: { type: 'Unorm', fields: [[11, 5], [5, 6], [0, 5]] },
  rgba4unorm: { type: 'Unorm', fields: [[12, 4], [8, 4], [4, 4], [0, 4]] },
  rgb5a1unorm: { type: 'Unorm', fields: [[11, 5], [6, 5], [1, 5], [0, 1]] },
  rgb10a2unorm: { type: 'Unorm', fields: [[0, 10], [10, 10], [20, 10], [30, 2]] },
  rgb10a2uint: { type: 'Uint', fields: [[0, 10], [10, 10], [20, 10], [30, 2]] },
  rg11b10ufloat: { type: 'UnsignedFloat', fields: [[0, 11], [11, 11], [22, 10]] },
  rgb9e5ufloat: { type: 'SharedExponent', fields: [[0, 9], [9, 9], [18, 9]] },
} as const satisfies Record<string, { type: keyof typeof core.ChannelType; fields: readonly BitField[] }>

/** Depth and stencil are separate textures, each equivalent to a one-channel format. `depth24plus` has f32 precision. */
const DEPTH_STENCIL_FORMATS = {
  depth16unorm: 'r16unorm',
  depth24plus: 'r32float',
  depth32float: 'r32float',
  stencil8: 'r8uint',
} as const

/** BC1 whose transparent texels are opaque black. */
type OpaqueBc1Format = `bc1-rgb-unorm${'' | '-srgb'}`

export type DeviceFormat =
  ArrayFormat | keyof typeof PACKED_FORMATS | keyof typeof DEPTH_STENCIL_FORMATS | TextureFormat | OpaqueBc1Format

/** For a compressed format, all but `blockSize` and `blockBytes` describe its decoded texels. */
export interface DeviceFormatInfo {
  /** Texels along a side of a block: 4 if compressed, else 1. */
  readonly blockSize: number
  readonly blockBytes: number
  /** A `core.Storage`. */
  readonly storage: number
  /** The channels that it has: 1 red, 2 green, 4 blue, 8 alpha. */
  readonly channelMask: number
  readonly isInteger: boolean
  readonly isRenderable: boolean
  readonly pixelFormat: core.PixelFormatFields
}

const CHANNEL_TYPES: Record<string, number> = {
  unorm: core.ChannelType.Unorm,
  'unorm-srgb': core.ChannelType.Srgb,
  snorm: core.ChannelType.Snorm,
  uint: core.ChannelType.Uint,
  sint: core.ChannelType.Sint,
}

/** The largest code of a channel, or the largest finite value of an unsigned float. */
function getChannelLimit(type: number, bitCount: number): number {
  if (type === core.ChannelType.UnsignedFloat) return 65536 - (1 << (20 - bitCount))
  const isSigned = type === core.ChannelType.Snorm || type === core.ChannelType.Sint
  return -1 >>> (32 - bitCount + Number(isSigned))
}

function selectStorage(type: number, channelBits: number, channelMask: number): number {
  if (channelBits === 8 && type === core.ChannelType.Unorm) return core.Storage.Unorm8
  if (channelBits === 8 && type <= core.ChannelType.Snorm) return core.Storage.Fixed16
  return channelMask === 1 ? core.Storage.Single : core.Storage.Float
}

/** `channelBits` is 0 for a packed format. */
function describeFields(
  type: number,
  fields: readonly (BitField | undefined)[],
  channelBits: number,
): DeviceFormatInfo {
  const isInteger = type >= core.ChannelType.Uint
  const byteIndices = new Int8Array(16).fill(-1)
  const bitMask = new Int32Array(4)
  const codeScale = [1, 1, 1, 1]
  const limit = isInteger ? Int32Array.of(1, 1, 1, 1) : [1, 1, 1, 1]
  let [channelMask, texelBytes] = [0, 0]
  for (const [channel, field] of fields.entries()) {
    if (!field) continue
    const [bitOffset, bitCount] = field
    const shift = bitOffset & 7
    const byteCount = Math.ceil((shift + bitCount) / 8)
    for (let byte = 0; byte < byteCount; byte++) byteIndices[4 * channel + byte] = (bitOffset >> 3) + byte
    bitMask[channel] = (-1 >>> (32 - bitCount)) << shift
    codeScale[channel] = (type === core.ChannelType.UnsignedFloat ? 1 << (15 - bitCount) : 1) / (1 << shift)
    limit[channel] = getChannelLimit(type, bitCount)
    channelMask |= 1 << channel
    texelBytes = Math.max(texelBytes, (bitOffset >> 3) + byteCount)
  }
  return {
    blockSize: 1,
    blockBytes: texelBytes,
    storage: selectStorage(type, channelBits, channelMask),
    channelMask,
    isInteger,
    isRenderable: type !== core.ChannelType.Snorm && type !== core.ChannelType.SharedExponent,
    pixelFormat: {
      byteIndices: new Int32Array(byteIndices.buffer),
      bitMask,
      codeScale,
      limit,
      type,
      texelBytes,
      channelBits,
    },
  }
}

function describeArrayFormat(format: string): DeviceFormatInfo {
  const [, channels, bits, typeName] = /^([a-z]+)(\d+)(.+)$/.exec(format) as string[]
  const bitCount = Number(bits)
  const type = CHANNEL_TYPES[typeName] ?? (bitCount === 16 ? core.ChannelType.Float16 : core.ChannelType.Float32)
  const fields = [...'rgba'].map((channel): BitField | undefined => {
    const index = channels.indexOf(channel !== 'a' && channels.startsWith('l') ? 'l' : channel)
    return index < 0 ? undefined : [index * bitCount, bitCount]
  })
  const info = describeFields(type, fields, bitCount)
  return channels.startsWith('r') ? info : { ...info, isRenderable: false }
}

function describeCompressedFormat(format: TextureFormat): DeviceFormatInfo {
  const { blockSize, blockBytes, float, srgb, signed } = FORMATS[format]
  const isFixedPoint = signed || format.startsWith('eac')
  const decoded = getFormatInfo(
    float ? 'rgba32float' : isFixedPoint ? 'rgba16snorm' : srgb ? 'rgba8unorm-srgb' : 'rgba8unorm',
  )
  const storage = isFixedPoint && !float ? core.Storage.Fixed16 : decoded.storage
  return { ...decoded, blockSize, blockBytes, storage, isRenderable: false }
}

function describeFormat(format: DeviceFormat): DeviceFormatInfo {
  if (format in DEPTH_STENCIL_FORMATS)
    return getFormatInfo(DEPTH_STENCIL_FORMATS[format as keyof typeof DEPTH_STENCIL_FORMATS])
  if (format in PACKED_FORMATS) {
    const { type, fields } = PACKED_FORMATS[format as keyof typeof PACKED_FORMATS]
    return describeFields(core.ChannelType[type], fields, 0)
  }
  const baseFormat = format.replace('1-rgb-', '1-rgba-') as TextureFormat
  return FORMATS[baseFormat]?.storage === 'compressed'
    ? describeCompressedFormat(baseFormat)
    : describeArrayFormat(format)
}

const formatInfos = /* @__PURE__ */ new Map<DeviceFormat, DeviceFormatInfo>()

export function getFormatInfo(format: DeviceFormat): DeviceFormatInfo {
  return getOrCreate(formatInfos, format, () => describeFormat(format))
}

/** Bytes per texel of a `core.Storage`. */
export function getStorageBytes(storage: number): number {
  if (storage === core.Storage.Float) return 16
  return storage === core.Storage.Fixed16 ? 8 : 4
}

export function encodePixelFormat(allocator: LinearAllocator, { pixelFormat }: DeviceFormatInfo): number {
  return allocator.writeStruct(core.PixelFormatEncoder, pixelFormat)
}
