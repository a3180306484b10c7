// Imported on demand, since it brings in the file readers.

import { detectContainer, findContainer } from '../../io/texture/detect-container.ts'
import { prepareTexels } from '../../io/texture/prepare.ts'
import { toRgba } from '../../io/texture/rgba.ts'
import type { Pixels } from '../image/pixels.ts'
import { readSourcePixels } from '../image/read-stored.ts'
import { loadCanvasPackage } from './canvas-package.ts'

/** For SVG and GIF. Null if the package is not installed or cannot decode `bytes` either. */
async function decodeWithCanvasPackage(bytes: Uint8Array): Promise<Pixels | null> {
  const canvasPackage = loadCanvasPackage()
  const image = await canvasPackage?.loadImage(bytes).catch(() => undefined)
  if (!canvasPackage || !image) return null
  const canvas = canvasPackage.createCanvas(image.width, image.height)
  canvas.getContext('2d').drawImage(image, 0, 0)
  return readSourcePixels(canvas)
}

/** Straight alpha, with the EXIF orientation applied. Color profiles are not applied. */
export async function decodeImage(buffer: Uint8Array): Promise<Pixels> {
  // The readers expect `slice` to copy, which a Buffer's does not.
  const bytes = new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.length)
  const rasterized = findContainer(bytes) ? null : await decodeWithCanvasPackage(bytes)
  if (rasterized) return rasterized
  const read = await detectContainer(bytes).load()
  const { width, height, levels } = await toRgba(await prepareTexels(await read(bytes), {}))
  return { width, height, data: levels[0].subarray(0, 4 * width * height) }
}
