// Small files of every format, written here field by field from the specifications, or by another project's encoder.
import { readFileSync } from 'node:fs'
import { crc32, deflateSync } from 'node:zlib'
import encodeAvif, { init as initAvif } from '@jsquash/avif/encode.js'
import encodeWebp, { init as initWebp } from '@jsquash/webp/encode.js'
import jpeg from 'jpeg-js'
import { createDefaultContainer, type KTX2Container, write } from 'ktx-parse'

type Part = string | number | Bytes
type Bytes = Uint8Array | number[]
type Size = { width: number; height: number }
type ImageFields = Size & { data: Bytes }
type Numbers<Key extends string> = Partial<Record<Key, number>>
type Layers = Size & { depth?: number; layers?: number; faces?: number; levels: Bytes[] }

const toBuffer = (part: Part) =>
  typeof part === 'string' ? Buffer.from(part, 'latin1') : Buffer.from(typeof part === 'number' ? [part] : part)

/** Joins bytes, arrays of bytes and Latin-1 text. */
export const join = (...parts: Part[]) => new Uint8Array(Buffer.concat(parts.map(toBuffer)))
export const u16 = (...values: number[]) => new Uint8Array(Uint16Array.from(values).buffer)
export const u32 = (...values: number[]) => new Uint8Array(Uint32Array.from(values).buffer)
export const f32 = (...values: number[]) => new Uint8Array(Float32Array.from(values).buffer)
const u16BigEndian = (...values: number[]) => join(...values.map((value) => u16(value).reverse()))
const u32BigEndian = (...values: number[]) => join(...values.map((value) => u32(value).reverse()))
const zeros = (count: number) => new Uint8Array(count)

/** `rows` has each row's filter byte. `chunks` go before the data. */
export function createPngFile({
  width,
  height,
  depth = 8,
  colorType = 6,
  interlace = 0,
  chunks = {},
  rows,
}: Size & Numbers<'depth' | 'colorType' | 'interlace'> & { chunks?: Record<string, Bytes>; rows: Bytes }) {
  const all = {
    IHDR: join(u32BigEndian(width, height), depth, colorType, 0, 0, interlace),
    ...chunks,
    IDAT: deflateSync(join(rows)),
    IEND: [],
  }
  const createChunk = ([type, data]: [string, Bytes]) =>
    join(u32BigEndian(data.length), type, data, u32BigEndian(crc32(join(type, data))))
  return join('\x89PNG\r\n\x1a\n', ...Object.entries(all).map(createChunk))
}

export function createTgaFile({
  width,
  height,
  type = 2,
  bits = 24,
  descriptor = 0x20,
  palette = [],
  firstEntry = 0,
  data,
  alphaType = -1,
}: ImageFields & Numbers<'type' | 'bits' | 'descriptor' | 'firstEntry' | 'alphaType'> & { palette?: Bytes }) {
  const paletteFields = join(u16(firstEntry, palette.length / 3), palette.length ? 24 : 0)
  const body = join(
    2,
    palette.length ? 1 : 0,
    type,
    paletteFields,
    u16(0, 0, width, height),
    bits,
    descriptor,
    'id',
    palette,
    data,
  )
  return alphaType < 0 ? body : join(body, u16(495), zeros(492), alphaType, u32(body.length, 0), 'TRUEVISION-XFILE.\0')
}

/** `table` is the palette or the masks. */
export function createBmpFile({
  width,
  height,
  bits = 24,
  method = 0,
  headerBytes = 40,
  table = [],
  data,
}: ImageFields & Numbers<'bits' | 'method' | 'headerBytes'> & { table?: Bytes }) {
  const size =
    headerBytes === 12 ? u16(width, height, 1, bits) : join(u32(width, height), u16(1, bits), u32(method), zeros(20))
  const head = join(u32(headerBytes), size, table)
  return join('BM', u32(14 + head.length + data.length, 0, 14 + head.length), head, data)
}

export const createHdrFile = (size: string, data: Part, newline = '\n') =>
  join(['#?RADIANCE', '# a comment', 'FORMAT=32-bit_rle_rgbe', '', size, ''].join(newline), data)

/** Pass `fourCC`, `masks` (flags, bits, R, G, B, A) or `dx10` (format, dimension, flags, layers, alpha mode). */
export function createDdsFile({
  width,
  height,
  depth = 0,
  levels = 1,
  caps2 = 0,
  fourCC = 'DX10',
  masks = [4, 0, 0, 0, 0, 0],
  dx10 = [],
  pitch = 0,
  writer = '',
  data,
}: ImageFields &
  Numbers<'depth' | 'levels' | 'caps2' | 'pitch'> & {
    writer?: string
    fourCC?: string
    masks?: number[]
    dx10?: number[]
  }) {
  const pixelFormat = join(u32(32, masks[0]), fourCC, u32(...masks.slice(1)))
  return join(
    'DDS ',
    u32(124, pitch ? 0x100f : 0x1007, height, width, pitch, depth, levels),
    zeros(36),
    writer.padEnd(8, '\0'),
    pixelFormat,
    u32(0x1000, caps2, 0, 0, 0, ...dx10),
    data,
  )
}

/** `gl` is glType, glTypeSize, glFormat and glInternalFormat. */
export function createKtxFile({
  width,
  height,
  depth = 0,
  layers = 0,
  faces = 1,
  gl,
  orientation = '',
  bigEndian = false,
  levels,
}: Layers & { gl: number[]; orientation?: string; bigEndian?: boolean }) {
  const words = bigEndian ? u32BigEndian : u32
  const padTo4Bytes = (bytes: Bytes | string) => join(bytes, zeros(-bytes.length & 3))
  const pair = `KTXorientation\0${orientation}\0`
  const pairs = orientation ? join(words(pair.length), padTo4Bytes(pair)) : []
  const header = words(0x04030201, ...gl, 0, width, height, depth, layers, faces, levels.length, pairs.length)
  return join(
    '\xabKTX 11\xbb\r\n\x1a\n',
    header,
    pairs,
    ...levels.map((level) => join(words(level.length / faces), padTo4Bytes(level))),
  )
}

/** A Zstandard frame of one raw block. */
const createZstandardFrame = (bytes: Bytes) =>
  join(u32(0xfd2fb528), 0xa0, u32(bytes.length), u32((bytes.length << 3) | 1).subarray(0, 3), bytes)

export function createKtx2File({
  width,
  height,
  depth = 0,
  layers = 0,
  faces = 1,
  vkFormat,
  scheme = 0,
  keyValue = {},
  descriptor = {},
  levels,
}: Layers & { vkFormat: number; scheme?: number; keyValue?: Record<string, string>; descriptor?: object }) {
  const container = createDefaultContainer()
  const pack = scheme === 0 ? join : scheme === 2 ? createZstandardFrame : (bytes: Bytes) => deflateSync(join(bytes))
  Object.assign(container.dataFormatDescriptor[0], descriptor)
  return write({
    ...container,
    ...{
      pixelWidth: width,
      pixelHeight: height,
      pixelDepth: depth,
      layerCount: layers,
      faceCount: faces,
      vkFormat: vkFormat as KTX2Container['vkFormat'],
      keyValue,
    },
    supercompressionScheme: scheme as KTX2Container['supercompressionScheme'],
    levelCount: levels.length,
    levels: levels.map((level) => ({ levelData: pack(level), uncompressedByteLength: level.length })),
  })
}

/** A Basis UASTC array, each of whose layers is filled with one block of the solid-color mode. */
export function createUastcFile(colors: number[][], { scheme = 0, channelType = 3, side = 4, keyValue = {} } = {}) {
  const createBlock = (color: number[]) =>
    join(
      new Uint8Array(BigUint64Array.of((BigInt(new Uint32Array(join(color).buffer)[0]) << 5n) | 0x17n).buffer),
      zeros(8),
    )
  const sample = {
    bitOffset: 0,
    bitLength: 127,
    channelType,
    samplePosition: [0, 0, 0, 0],
    sampleLower: 0,
    sampleUpper: 0xffffffff,
  }
  const descriptor = {
    colorModel: 166,
    texelBlockDimension: [3, 3, 0, 0],
    bytesPlane: [16, 0, 0, 0, 0, 0, 0, 0],
    samples: [sample],
  }
  return createKtx2File({
    width: side,
    height: side,
    layers: colors.length,
    vkFormat: 0,
    scheme,
    keyValue,
    descriptor,
    levels: [join(...colors.map((color) => Buffer.alloc(side * side, createBlock(color))))],
  })
}

const createSegment = (marker: number, ...parts: Part[]) =>
  join(0xff, marker, u16BigEndian(join(...parts).length + 2), ...parts)

/** A JPEG of the best quality, with an EXIF orientation. */
export function createJpegFile(image: Size & { data: Uint8Array }, orientation = 1, order = 'MM') {
  const [short, long] = order === 'MM' ? [u16BigEndian, u32BigEndian] : [u16, u32]
  const entries = join(short(2), short(0x100, 3), long(1, 0), short(0x112, 3), long(1), short(orientation, 0))
  return join(
    '\xff\xd8',
    createSegment(0xe1, 'Exif\0\0', order, short(42), long(8), entries),
    jpeg.encode(image, 100).data.subarray(2),
  )
}

/** An 8x8 JPEG of flat components, each above 128. Four are CMYK, stored inverted as Adobe's marker implies. A negative `transform` omits that marker. */
export function createFlatJpegFile(values: number[], { marker = 0xc0, size = 8, transform = 0 } = {}) {
  // With a quantizer of 8, a DC coefficient is the value minus 128. Its code is its length in four bits; "0" ends a block.
  const codes = values
    .map((value) => (value - 128).toString(2))
    .map((bits) => `${bits.length.toString(2).padStart(4, '0')}${bits}0`)
  const data = (codes.join('').match(/.{1,8}/g) ?? []).map((bits) => Number.parseInt(bits.padEnd(8, '1'), 2))
  return join(
    '\xff\xd8',
    transform < 0 ? [] : createSegment(0xee, 'Adobe', u16BigEndian(100, 0, 0), transform),
    createSegment(0xdb, 0, zeros(64).fill(8)),
    createSegment(marker, 8, u16BigEndian(size, size), values.length, ...values.map((_, i) => [i + 1, 0x11, 0])),
    createSegment(
      0xc4,
      0,
      [0, 0, 0, 12],
      zeros(12),
      zeros(12).map((_, i) => i),
      0x10,
      1,
      zeros(15),
      0,
    ),
    createSegment(0xda, values.length, ...values.map((_, i) => [i + 1, 0]), 0, 63, 0),
    ...data.map((byte) => (byte === 0xff ? [0xff, 0] : byte)),
    '\xff\xd9',
  )
}

export async function createWebpFile(image: ImageFields, options: object): Promise<Uint8Array> {
  await initWebp(await WebAssembly.compile(readFileSync('node_modules/@jsquash/webp/codec/enc/webp_enc_simd.wasm')))
  return new Uint8Array(await encodeWebp(image as unknown as ImageData, options))
}

let avifEncoder: Promise<unknown> | undefined

/** `image.data` is a Uint16Array if `options.bitDepth` is above 8. */
export async function createAvifFile(
  image: Size & { data: Bytes | Uint16Array },
  options: object,
): Promise<Uint8Array> {
  avifEncoder ??= WebAssembly.compile(readFileSync('node_modules/@jsquash/avif/codec/enc/avif_enc.wasm')).then(initAvif)
  await avifEncoder
  return new Uint8Array(await encodeAvif(image as unknown as ImageData, { speed: 10, ...options }))
}
