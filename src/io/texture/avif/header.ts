// Reads the properties of an AVIF file's primary item: ISO base media boxes, as HEIF (ISO/IEC 23008-12) uses them.

import { checkShape, type TextureShape } from '../../../base/texture-shape.ts'
import {
  ByteReader,
  createCorruptError,
  createTruncatedError,
  createUnsupportedError,
  hasText,
} from '../byte-reader.ts'
import { createImageShape, type Orientation } from '../texture-file.ts'

interface Box {
  type: string
  data: Uint8Array
}

export interface AvifHeader {
  shape: TextureShape
  bitDepth: number
  orientation: Orientation
}

/** The version and flags that start a full box. */
const FULL_BOX_BYTES = 4
/** Indexed by the `irot` angle, in units of 90 degrees counter-clockwise. */
const ROTATIONS: Orientation[] = [
  {},
  { flipX: true, transpose: true },
  { flipX: true, flipY: true },
  { flipY: true, transpose: true },
]
/** The matrix coefficients of ITU-T H.273 that libavif converts to RGB. */
const SUPPORTED_MATRICES = [0, 1, 2, 4, 5, 6, 7, 8, 9, 12]

const createReader = (bytes: Uint8Array) => new ByteReader(bytes, 'AVIF', 'big-endian')

/** Parses the header, and rejects the features that the decoder would silently ignore. */
export function readAvifHeader(bytes: Uint8Array): AvifHeader {
  if (hasText(bytes, 'avis', 8)) throw createUnsupportedError('Animated AVIF', 'Save one frame as a still image.')
  const properties = listPrimaryProperties(bytes)
  const findProperty = (type: string) => properties.find((box) => box.type === type)?.data

  const extents = createReader(getBox(properties, 'ispe')).skip(FULL_BOX_BYTES)
  const [width, height] = [extents.readUint32(), extents.readUint32()]
  // `pixi` has a channel count, then each channel's depth. Some encoders omit it.
  const configuration = findProperty('av1C')?.[2] ?? 0
  const bitDepth =
    findProperty('pixi')?.[FULL_BOX_BYTES + 1] ?? (configuration & 0x20 ? 12 : configuration & 0x40 ? 10 : 8)
  const shape = createImageShape(width, height, bitDepth > 8 ? 'rgba32float' : 'rgba8unorm')
  checkShape(shape)

  for (const { type, data } of properties) {
    const reader = createReader(data)
    const readFraction = () => reader.readUint32() / reader.readUint32()
    if (type === 'clap' && (readFraction() !== width || readFraction() !== height)) {
      throw createUnsupportedError('AVIF with a clean aperture (crop)', 'Save the cropped image as a new file.')
    }
    if (type !== 'colr' || reader.readTag(4) !== 'nclx') continue
    const matrix = reader.skip(4).readUint16()
    if (!SUPPORTED_MATRICES.includes(matrix)) {
      throw createUnsupportedError(`AVIF with matrix coefficients ${matrix}`, 'Save it with BT.601 or BT.709.')
    }
  }

  const orientation = { ...ROTATIONS[(findProperty('irot')?.[0] ?? 0) & 3] }
  const mirror = findProperty('imir')
  if (mirror) {
    // Mirroring follows rotation. Mode 0 exchanges the top and bottom, and mode 1 the left and right.
    const key = Boolean(mirror[0] & 1) === Boolean(orientation.transpose) ? 'flipY' : 'flipX'
    orientation[key] = !orientation[key]
  }
  return { shape, bitDepth, orientation }
}

function* readBoxes(bytes: Uint8Array): Generator<Box> {
  const reader = createReader(bytes)
  while (reader.remaining > 0) {
    const start = reader.offset
    // Size 0 extends to the end, and size 1 means that a 64-bit size follows the type.
    let size = reader.readUint32() || bytes.length - start
    const type = reader.readTag(4)
    if (size === 1) size = reader.readUint32() * 0x100000000 + reader.readUint32()
    yield { type, data: reader.readBytes(start + size - reader.offset) }
  }
}

function getBox(boxes: Iterable<Box>, type: string): Uint8Array {
  for (const box of boxes) if (box.type === type) return box.data
  throw createCorruptError('AVIF', `it has no "${type}" box`)
}

/** The children of the `meta` box. Throws if the file ends before it, or before the image data. */
function readMetaBox(bytes: Uint8Array): Uint8Array {
  let meta: Uint8Array | undefined
  let hasImageData = false
  for (const { type, data } of readBoxes(bytes)) {
    if (type === 'meta') {
      meta = data.subarray(FULL_BOX_BYTES)
      for (const child of readBoxes(meta)) hasImageData ||= child.type === 'idat'
    }
    hasImageData ||= type === 'mdat'
    if (meta && hasImageData) return meta
  }
  throw createTruncatedError('AVIF', `it has no "${meta ? 'mdat' : 'meta'}" box`)
}

function listPrimaryProperties(bytes: Uint8Array): Box[] {
  const meta = readMetaBox(bytes)
  const readItemId = (reader: ByteReader) => (reader.bytes[0] === 0 ? reader.readUint16() : reader.readUint32())
  const primaryId = readItemId(createReader(getBox(readBoxes(meta), 'pitm')).skip(FULL_BOX_BYTES))
  const itemProperties = getBox(readBoxes(meta), 'iprp')

  const associations = createReader(getBox(readBoxes(itemProperties), 'ipma'))
  const hasWideIndices = associations.readUint32() & 1
  // The top bit marks a property as essential. Indices start at 1.
  const readIndex = () => (hasWideIndices ? associations.readUint16() & 0x7fff : associations.readUint8() & 0x7f)
  for (let entryCount = associations.readUint32(); entryCount > 0; entryCount--) {
    const itemId = readItemId(associations)
    const indices = new Set(Array.from({ length: associations.readUint8() }, readIndex))
    if (itemId !== primaryId) continue
    const properties: Box[] = []
    let index = 0
    for (const box of readBoxes(getBox(readBoxes(itemProperties), 'ipco'))) {
      if (indices.has(++index)) properties.push(box)
    }
    return properties
  }
  throw createCorruptError('AVIF', 'its primary item has no properties')
}
