// Image files for the tests of image sources, in Node and in browsers.

import { type Chunk, readChunks, writeChunks } from '../../../src/io/texture/png/chunks.ts'
import { encodePng } from '../../../src/io/texture/png/encode-png.ts'

/** 2x2. A premultiplied copy loses the first color, and rounds the second. */
export const STRAIGHT = [200, 100, 50, 0, 201, 101, 51, 3, 202, 102, 52, 128, 203, 103, 53, 255]
export const PREMULTIPLIED = [0, 0, 0, 0, 2, 1, 1, 3, 101, 51, 26, 128, 203, 103, 53, 255]

/** A gAMA chunk that declares the samples linear. */
export const LINEAR_GAMMA: Chunk = { type: 'gAMA', data: Uint8Array.of(0, 1, 0x86, 0xa0) }

/** Big-endian TIFF data whose only tag is `orientation`. */
export const createExif = (orientation: number): Uint8Array =>
  Uint8Array.of(77, 77, 0, 42, 0, 0, 0, 8, 0, 1, 1, 18, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0, 0, 0, 0, 0)

export function createPng(rgba = STRAIGHT, extraChunks: Chunk[] = [], width = 2): Uint8Array<ArrayBuffer> {
  const image = { width, height: rgba.length / 4 / width, data: Uint8Array.from(rgba) }
  const [header, ...rest] = readChunks(encodePng(image))
  return writeChunks([header, ...extraChunks, ...rest])
}
