import { checkInteger, createValueError } from '../../base/check.ts'
import { TexelithError } from '../../base/error.ts'
import type { Context } from '../context.ts'
import type { CanvasImage } from '../host/frame.ts'
import { PixelTracer } from './pixel-tracer.ts'
import type { GlPixelReport } from './reports.ts'

const createTracer = (context: Context, x: number, y: number): PixelTracer =>
  new PixelTracer(context, x, context.drawingBuffer.height - 1 - y)

const createUnexplainedError = (x: number, y: number, reason: string): TexelithError =>
  new TexelithError('pixel-unexplained', `The pixel (${x}, ${y}) cannot be explained: ${reason}.`)

/** Returns undefined if `draw` leaves no write in the drawing buffer. */
function traceCallback(context: Context, x: number, y: number, draw: () => unknown): PixelTracer | undefined {
  const { drawingBuffer } = context
  const { journal } = drawingBuffer
  let tracer: PixelTracer | undefined
  const dropResizedTracer = (): void => {
    if (tracer?.sources.color === drawingBuffer.color.slices.color?.texture) return
    tracer?.dispose()
    tracer = undefined
  }
  journal.listener = (entry) => {
    dropResizedTracer()
    if (x >= drawingBuffer.width || y >= drawingBuffer.height) return
    tracer ??= createTracer(context, x, y)
    tracer.replayCurrentEntry(entry)
  }
  try {
    const result = draw()
    if (result instanceof Promise)
      throw createValueError('The result of draw', result, 'no promise: draw must be synchronous')
    dropResizedTracer()
    return tracer
  } finally {
    journal.listener = null
    tracer?.dispose()
  }
}

function traceLastFrame(context: Context, x: number, y: number): PixelTracer {
  const tracer = createTracer(context, x, y)
  try {
    tracer.replayJournal()
  } finally {
    tracer.dispose()
  }
  const cause = tracer.unknownCauses.get('color')
  if (!cause) return tracer
  throw createUnexplainedError(
    x,
    y,
    `${cause}. Pass a function that draws the frame, as in explainPixel(gl, x, y, () => renderer.render(scene, camera))`,
  )
}

/** `readImage` activates the context, runs its commands and returns its frame. */
export function tracePixel(
  context: Context,
  readImage: () => CanvasImage,
  x: number,
  y: number,
  draw?: () => unknown,
): GlPixelReport {
  checkInteger(x, 'x', 0, Number.MAX_SAFE_INTEGER)
  checkInteger(y, 'y', 0, Number.MAX_SAFE_INTEGER)
  if (draw !== undefined && typeof draw !== 'function') throw createValueError('draw', draw, 'a function')
  if (context.drawingBuffer.journal.listener)
    throw createUnexplainedError(x, y, 'another call of explainPixel is running')
  const callbackTracer = draw && traceCallback(context, x, y, draw)
  const { width, height, data } = readImage()
  checkInteger(x, 'x', 0, width - 1)
  checkInteger(y, 'y', 0, height - 1)
  if (draw && !callbackTracer) throw createUnexplainedError(x, y, 'the function `draw` did not draw on the canvas')
  const { fragments, background } = callbackTracer ?? traceLastFrame(context, x, y)
  const [red, green, blue, alpha] = data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))
  return { x, y, color: [red, green, blue, alpha], fragment: fragments.at(-1) ?? null, fragments, background }
}
