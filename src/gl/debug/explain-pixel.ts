import { createValueError } from '../../base/check.ts'
import type { GlPixelReport } from './reports.ts'

/** The key of `explainPixel` as a method of a canvas. It is registered, so that it works across copies of texelith/gl. */
export const EXPLAIN_PIXEL = Symbol.for('texelith.explainPixel')

/**
 * Reports the draw calls, programs, inputs and texture lookups behind the pixel `x` from the left and `y` from the top,
 * in the frame that `readCanvas` returns.
 *
 * Without `draw` it replays the last frame, which changes nothing. That throws `pixel-unexplained` if the pixel depends
 * on a buffer or a texture that has changed since. With `draw` it traces the commands of that function, which always works.
 *
 * @example
 * renderer.render(scene, camera)
 * const { fragment } = explainPixel(canvas, 120, 90)
 * console.log(fragment?.draw.programName, fragment?.varyings, fragment?.lookups)
 */
export function explainPixel(
  source: HTMLCanvasElement | OffscreenCanvas | WebGLRenderingContext | WebGL2RenderingContext,
  x: number,
  y: number,
  draw?: () => unknown,
): GlPixelReport {
  const explain = Object(source)[EXPLAIN_PIXEL] ?? Object(source).canvas?.[EXPLAIN_PIXEL]
  if (!explain) throw createValueError('source', source, 'a context of texelith/gl, or a canvas that has one')
  return explain(x, y, draw)
}
