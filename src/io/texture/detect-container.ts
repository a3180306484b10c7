// Detects formats by content, never by file name. Every reader except PNG's is imported on first use.
import { TexelithError } from '../../base/error.ts'
import type { TextureShape } from '../../base/texture-shape.ts'
import { describeMisidentifiedFile } from '../misidentified-file.ts'
import { createUnsupportedError, hasText } from './byte-reader.ts'
import { PNG_SIGNATURE } from './png/chunks.ts'
import { readPng, readPngShape } from './png/read-png.ts'
import type { TextureReader } from './texture-file.ts'

export interface Container {
  name: string
  matches(bytes: Uint8Array): boolean
  load(): Promise<TextureReader>
  /** Parses only the header. */
  readShape(bytes: Uint8Array): Promise<TextureShape>
}

const startsWith = (text: string) => (bytes: Uint8Array) => hasText(bytes, text)

/** TGA has no signature, so it is tried last, by validating its header fields. */
function isTgaHeader([, hasPalette, type, ...rest]: Uint8Array): boolean {
  const isColorMapped = type === 1 || type === 9
  const isKnownType = isColorMapped ? hasPalette === 1 : hasPalette <= 1 && [2, 3, 10, 11].includes(type)
  return isKnownType && [8, 15, 16, 24, 32].includes(rest[13]) && rest[14] < 64
}

const CONTAINERS: Container[] = [
  {
    name: 'PNG',
    matches: startsWith(PNG_SIGNATURE),
    load: async () => readPng,
    readShape: async (bytes) => readPngShape(bytes),
  },
  {
    name: 'JPEG',
    matches: startsWith('\xff\xd8\xff'),
    load: async () => (await import('./jpeg/read-jpeg.ts')).readJpeg,
    readShape: async (bytes) => (await import('./jpeg/markers.ts')).readMarkers(bytes).shape,
  },
  {
    name: 'WebP',
    matches: (bytes) => hasText(bytes, 'RIFF') && hasText(bytes, 'WEBP', 8),
    load: async () => (await import('./read-webp.ts')).readWebp,
    readShape: async (bytes) => (await import('./read-webp.ts')).readWebpShape(bytes),
  },
  {
    name: 'AVIF',
    // The major brand, or one of the first compatible brands.
    matches: (bytes) =>
      hasText(bytes, 'ftyp', 4) && [8, 16, 20, 24, 28].some((offset) => hasText(bytes, 'avi', offset)),
    load: async () => (await import('./avif/read-avif.ts')).readAvif,
    readShape: async (bytes) => (await import('./avif/header.ts')).readAvifHeader(bytes).shape,
  },
  {
    name: 'DDS',
    matches: (bytes) => hasText(bytes, 'DDS |') || hasText(bytes, 'DDS \x18'),
    load: async () => (await import('./dds/read-dds.ts')).readDds,
    readShape: async (bytes) => (await import('./dds/read-dds.ts')).readDdsShape(bytes),
  },
  {
    name: 'KTX',
    matches: startsWith('\xabKTX 11\xbb'),
    load: async () => (await import('./ktx/read-ktx.ts')).readKtx,
    readShape: async (bytes) => (await import('./ktx/read-ktx.ts')).readKtxHeader(bytes).shape,
  },
  {
    name: 'KTX2',
    matches: startsWith('\xabKTX 20\xbb'),
    load: async () => (await import('./ktx/read-ktx2.ts')).readKtx2,
    readShape: async (bytes) => (await import('./ktx/read-ktx2.ts')).readKtx2Shape(bytes),
  },
  {
    name: 'Radiance HDR',
    matches: startsWith('#?'),
    load: async () => (await import('./read-hdr.ts')).readHdr,
    readShape: async (bytes) => (await import('./read-hdr.ts')).readHdrShape(bytes),
  },
  {
    name: 'BMP',
    // Text can start with these letters too, but not with a small header size after them.
    matches: (bytes) => hasText(bytes, 'BM') && hasText(bytes, '\0\0\0', 15),
    load: async () => (await import('./read-bmp.ts')).readBmp,
    readShape: async (bytes) => (await import('./read-bmp.ts')).readBmpShape(bytes),
  },
  {
    name: 'TGA',
    matches: isTgaHeader,
    load: async () => (await import('./read-tga.ts')).readTga,
    readShape: async (bytes) => (await import('./read-tga.ts')).readTgaShape(bytes),
  },
]

/** Common unsupported formats, with a signature and its offset. */
const UNSUPPORTED_FORMATS: [name: string, signature: string, offset?: number][] = [
  ['ASTC compression', '\x13\xab\xa1\x5c'],
  ['A bare .basis file', 'sB\x13\0'],
  ['GIF', 'GIF8'],
  ['TIFF', 'II*\0'],
  ['TIFF', 'MM\0*'],
  ['OpenEXR', 'v/1\x01'],
  ['Photoshop', '8BPS'],
  ['HEIC', 'ftyphei', 4],
]

const SNIFFED_BYTES = 32

/** The container whose signature matches `bytes`, if any. */
export function findContainer(bytes: Uint8Array): Container | undefined {
  const header = bytes.subarray(0, SNIFFED_BYTES)
  return CONTAINERS.find((container) => container.matches(header))
}

/** The container of `bytes`. Throws an error that describes the content if none matches. */
export function detectContainer(bytes: Uint8Array): Container {
  const container = findContainer(bytes)
  if (container) return container
  const remedy = `Texture files are ${CONTAINERS.map(({ name }) => name).join(', ')}.`
  const unsupportedFormat = UNSUPPORTED_FORMATS.find(([, signature, offset]) => hasText(bytes, signature, offset))
  if (unsupportedFormat) throw createUnsupportedError(unsupportedFormat[0], remedy)
  throw new TexelithError('unknown-format', `${describeUnknownFile(bytes)} ${remedy}`)
}

function describeUnknownFile(bytes: Uint8Array): string {
  const header = new TextDecoder().decode(bytes.subarray(0, SNIFFED_BYTES))
  if (bytes.length === 0) return 'The file is empty.'
  const actualContent = describeMisidentifiedFile(header)
  if (actualContent) return `This is ${actualContent}.`
  const hexPrefix = Array.from(bytes.subarray(0, 8), (byte) => byte.toString(16).padStart(2, '0')).join(' ')
  return `No known format starts with the bytes ${hexPrefix}.`
}
