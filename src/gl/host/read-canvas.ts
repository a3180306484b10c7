import { createValueError } from '../../base/check.ts'
import { readLastFrame } from '../../base/frame-reader.ts'
import type { CanvasImage } from './frame.ts'

/**
 * The last frame drawn on a canvas or by a context, whatever `preserveDrawingBuffer` says: RGBA8 with straight alpha,
 * top row first. Throws `context-lost` if the context is lost.
 *
 * @example
 * await writeFile('frame.png', encodePng(readCanvas(canvas)))
 */
export function readCanvas(
  source: HTMLCanvasElement | OffscreenCanvas | WebGLRenderingContext | WebGL2RenderingContext,
): CanvasImage {
  const image = readLastFrame(source) ?? readLastFrame(Object(source).canvas)
  if (!image) throw createValueError('source', source, 'a context of texelith/gl, or a canvas that has one')
  return image
}
