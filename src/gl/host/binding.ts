// The link between a canvas of any kind and its context.

import { TexelithError } from '../../base/error.ts'
import { READ_FRAME } from '../../base/frame-reader.ts'
import { createContextHandle } from '../api.ts'
import { Context, type ContextHost } from '../context.ts'
import { queueTask } from '../core/queue-task.ts'
import { runInContext } from '../core/shared-device.ts'
import { EXPLAIN_PIXEL } from '../debug/explain-pixel.ts'
import { tracePixel } from '../debug/trace-pixel.ts'
import type { ContextAttributes } from '../framebuffer/drawing-buffer.ts'
import { pixelReaders } from '../image/pixels.ts'
import { convertAttributes } from './attributes.ts'
import { fireContextEvent, type Realm } from './context-event.ts'
import { acquireDevice, type DeviceOptions } from './device-options.ts'
import { type CanvasImage, createTransparentImage, readFrame, toStraightAlpha } from './frame.ts'
import { Presenter, trimPresentationQueue } from './presenter.ts'
import type { Surface } from './surface.ts'

export type Canvas = EventTarget & { width: number; height: number }

/** What differs between the kinds of canvas. */
export interface CanvasEnvironment {
  readonly realm: Realm
  readonly options?: DeviceOptions
  /** Reserves the canvas for WebGL. Returns null if it has a context of another type, and undefined outside a browser. */
  readonly acquireSurface?: () => Surface | null | undefined
}

/** By canvas, and by the object that users get for the context. */
const bindings = new WeakMap<object, CanvasBinding>()

export const getBinding = (canvasOrContext: unknown): CanvasBinding | undefined =>
  bindings.get(canvasOrContext as object)

interface BindingParameters extends ReturnType<typeof acquireDevice> {
  readonly version: 1 | 2
  readonly attributes: ContextAttributes
  readonly realm: Realm
  readonly surface: Surface | undefined
}

export class CanvasBinding implements ContextHost {
  readonly canvas: Canvas
  readonly threadCount: number
  readonly context: Context
  readonly handle: object
  readonly presenter: Presenter
  private readonly realm: Realm
  /** Whether `restoreContext` is valid. */
  private isRestorable = false

  constructor(canvas: Canvas, { version, attributes, realm, surface, device, threadCount }: BindingParameters) {
    this.canvas = canvas
    this.threadCount = threadCount
    this.realm = realm
    this.context = new Context(version, device, attributes, this)
    this.handle = createContextHandle(this.context)
    this.presenter = new Presenter(this.context, surface)
    bindings.set(canvas, this).set(this.handle, this)
    pixelReaders.set(canvas, () => readFrame(this.context) ?? createTransparentImage(canvas))
    const readImage = () => this.readImageOrThrow()
    Object.defineProperty(canvas, READ_FRAME, { value: readImage, configurable: true })
    Object.defineProperty(canvas, EXPLAIN_PIXEL, {
      value: tracePixel.bind(null, this.context, readImage),
      configurable: true,
    })
    this.showClearedBuffer()
  }

  /** As `readImage`, but a context that has no frame is an error. */
  readImageOrThrow(): CanvasImage {
    const frame = readFrame(this.context)
    if (frame) return toStraightAlpha(frame)
    if (this.context.isLost) throw new TexelithError('context-lost', 'The context is lost, so it has no frame to read.')
    throw new TexelithError(
      'out-of-memory',
      'The frame does not fit in memory. Raise `maxMemory`, or use a smaller canvas.',
    )
  }

  /** The last frame with straight alpha. That of a lost context is transparent. */
  readImage(): CanvasImage {
    const frame = readFrame(this.context)
    return frame ? toStraightAlpha(frame) : createTransparentImage(this.canvas)
  }

  /** Must follow any assignment of the canvas's size. The same size keeps the drawing buffer, but clears the surface. */
  updateSize(): void {
    const { width, height } = this.context.drawingBuffer
    if (width === this.canvas.width && height === this.canvas.height) this.presenter.invalidate()
    else this.resetDrawingBuffer()
  }

  /** The surface must be cleared already. */
  resetDrawingBuffer(): void {
    runInContext(this.context, 'resize', () => this.context.resetDrawingBuffer())
    this.showClearedBuffer()
  }

  onDrawingBufferWrite(): void {
    this.presenter.invalidate()
  }

  onLost(isRequested: boolean): void {
    this.presenter.invalidate()
    const fireEvent = (): void => {
      if (!fireContextEvent(this.canvas, this.realm, 'webglcontextlost')) return
      if (isRequested) this.isRestorable = true
      else this.queueRestore()
    }
    queueTask(fireEvent, { keepsProcessAlive: true })
  }

  requestRestore(): boolean {
    if (this.isRestorable) this.queueRestore()
    return this.isRestorable
  }

  private queueRestore(): void {
    const { owner } = this.context
    const restore = (): void => {
      if (this.context.owner !== owner) return
      this.isRestorable = false
      this.context.restore()
      this.showClearedBuffer()
      fireContextEvent(this.canvas, this.realm, 'webglcontextrestored')
    }
    queueTask(restore, { keepsProcessAlive: true })
  }

  /** A cleared canvas is already transparent, but a drawing buffer without alpha is black. */
  private showClearedBuffer(): void {
    if (!this.context.attributes.alpha) this.presenter.invalidate()
  }
}

export function getWebGLVersion(contextId: string): 1 | 2 | undefined {
  if (contextId === 'webgl2') return 2
  return contextId === 'webgl' || contextId === 'experimental-webgl' ? 1 : undefined
}

/** `getContext` for WebGL. A failure fires `webglcontextcreationerror` and returns null, but an invalid option throws. */
export function getWebGLContext(
  canvas: Canvas,
  version: 1 | 2,
  attributesDictionary: unknown,
  { realm, options, acquireSurface }: CanvasEnvironment,
): object | null {
  const fail = (statusMessage = 'The canvas has a context of a different type.'): null => {
    fireContextEvent(canvas, realm, 'webglcontextcreationerror', statusMessage)
    return null
  }
  const attributes = convertAttributes(attributesDictionary)
  const binding = bindings.get(canvas)
  if (binding) return binding.context.version === version ? binding.handle : fail()
  trimPresentationQueue()
  try {
    const deviceParameters = acquireDevice(options)
    const surface = acquireSurface?.()
    if (surface === null) return fail()
    return new CanvasBinding(canvas, { ...deviceParameters, version, attributes, realm, surface }).handle
  } catch (error) {
    if (!(error instanceof TexelithError) || error.code === 'invalid-option') throw error
    console.warn(`WebGL: ${error.message}`)
    return fail(error.message)
  }
}
