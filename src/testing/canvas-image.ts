// The pixels of a canvas or of its context.

import { TexelithError } from '../base/error.ts'
import { readLastFrame } from '../base/frame-reader.ts'
import type { Rgba8Image } from '../io/texture/png/encode-png.ts'

interface Canvas {
  readonly width: number
  readonly height: number
  getContext(contextId: '2d'): unknown
}

/** A canvas, or an object that has one: a WebGL context or a 2D context. */
export type CanvasSource = Canvas | { readonly canvas: Canvas }

const NO_CONTEXT_REMEDY = "For WebGL, import 'texelith/gl/register' before the first call of getContext."

const isCanvas = (value: unknown): value is Canvas => typeof Object(value).getContext === 'function'

function createCanvasError(message: string, cause?: unknown): TexelithError {
  return new TexelithError('unreadable-canvas', message, { cause })
}

/** A browser draws a canvas with any kind of context. Elsewhere only a 2D context has pixels. */
function copyPixels(canvas: Canvas): Rgba8Image {
  const { width, height } = canvas
  const isBrowser = 'OffscreenCanvasRenderingContext2D' in globalThis
  const target = isBrowser ? new OffscreenCanvas(width, height) : canvas
  const context = target.getContext('2d') as OffscreenCanvasRenderingContext2D | null
  if (!context) throw new Error('It has no 2D context')
  if (isBrowser) context.drawImage(canvas as HTMLCanvasElement, 0, 0)
  return { width, height, data: context.getImageData(0, 0, width, height).data }
}

/** Whether every pixel is black with this `alpha`. */
function isBlack({ data }: Rgba8Image, alpha: number): boolean {
  return data.every((sample: number, index: number) => sample === (index % 4 === 3 ? alpha : 0))
}

/** Reads a canvas that has no context of texelith/gl. A blank one is an error, since it proves nothing was drawn. */
function readForeignCanvas(canvas: Canvas): Rgba8Image {
  let image: Rgba8Image
  let isBlank: boolean
  try {
    image = copyPixels(canvas)
    // A browser clears a drawing buffer without alpha to opaque black.
    isBlank = isBlack(image, 0) || (isBlack(image, 255) && !canvas.getContext('2d'))
  } catch (cause) {
    const reason = (cause as Error).message.replace(/\.$/, '')
    const summary = `The ${canvas.width}x${canvas.height} canvas has no texelith context, and cannot be read (${reason}).`
    throw createCanvasError(`${summary} ${NO_CONTEXT_REMEDY}`, cause)
  }
  if (!isBlank) return image
  throw createCanvasError(
    `The canvas is blank, and has no texelith context. ${NO_CONTEXT_REMEDY} A browser clears its own WebGL canvas ` +
      'after each frame: read it in the task that draws, or set `preserveDrawingBuffer`. To assert that a 2D canvas ' +
      'is blank, pass the result of getImageData.',
  )
}

/** The current pixels of a canvas or a context. Any other `source` is returned as it is. */
export function resolveCanvas<Image>(source: Image | CanvasSource): Image | Rgba8Image {
  const canvas = [source, Object(source).canvas].find(isCanvas)
  return canvas ? (readLastFrame(canvas) ?? readForeignCanvas(canvas)) : (source as Image)
}
