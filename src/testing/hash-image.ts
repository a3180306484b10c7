import { sha256 } from '@noble/hashes/sha2.js'
import { TexelithError } from '../base/error.ts'
import { type CanvasSource, resolveCanvas } from './canvas-image.ts'

/**
 * A fingerprint of an image: the SHA-256, in hexadecimal, of the text `WIDTHxHEIGHT\n` followed by the pixels' bytes.
 * Float images, canvases and contexts hash too. It is synchronous and needs no secure context.
 *
 * @example
 * assert.equal(hashImage(await renderer.render(scene)), '9f2c…')
 */
export function hashImage(image: { width: number; height: number; data: ArrayBufferView } | CanvasSource): string {
  const { width, height, data } = resolveCanvas(image) ?? {}
  if (!ArrayBuffer.isView(data) || !(width > 0 && height > 0)) {
    const remedy = 'Pass { width, height, data }, a canvas or a context, and remember to await `render`.'
    throw new TexelithError('invalid-data', `The argument of hashImage is not an image. ${remedy}`)
  }
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
  const header = new TextEncoder().encode(`${width}x${height}\n`)
  return sha256.create().update(header).update(bytes).digest().toHex()
}
