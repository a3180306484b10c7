import { TexelithError } from '../../../base/error.ts'
import { ByteReader, hasText } from '../byte-reader.ts'
import type { Orientation } from '../texture-file.ts'

const ORIENTATION_TAG = 0x112
const ORIENTATIONS: Record<number, Orientation | undefined> = {
  2: { flipX: true },
  3: { flipX: true, flipY: true },
  4: { flipY: true },
  5: { transpose: true },
  6: { flipY: true, transpose: true },
  7: { flipX: true, flipY: true, transpose: true },
  8: { flipX: true, transpose: true },
}

/** The orientation in an APP1 segment, if it has one. Damaged metadata is ignored, as viewers ignore it. */
export function readExifOrientation(segment: Uint8Array): Orientation | undefined {
  return hasText(segment, 'Exif\0') ? readTiffOrientation(segment.subarray(6)) : undefined
}

/** The orientation in EXIF data that starts with its TIFF header, as a PNG's eXIf chunk does. */
export function readTiffOrientation(tiff: Uint8Array): Orientation | undefined {
  const reader = new ByteReader(tiff, 'JPEG', hasText(tiff, 'II') ? 'little-endian' : 'big-endian')
  try {
    for (let entryCount = reader.seek(reader.skip(4).readUint32()).readUint16(); entryCount > 0; entryCount--) {
      if (reader.readUint16() === ORIENTATION_TAG) return ORIENTATIONS[reader.skip(6).readUint16()]
      reader.skip(10)
    }
  } catch (error) {
    if (!(error instanceof TexelithError)) throw error
  }
  return undefined
}
