// Presentation, without `requestAnimationFrame` or timers. A displayed canvas gets its pixels in a microtask, which
// precedes the browser's next paint. Compositing, and so the implicit clear, counts as happening after each task.

import type { Context } from '../context.ts'
import { queueTask } from '../core/queue-task.ts'
import { runInContext, suspendContext } from '../core/shared-device.ts'
import { readFrame } from './frame.ts'
import { type Surface, writeSurface } from './surface.ts'

/** Bounds the cost of a task that awaits between its draws. Later draws appear after the task. */
const MAX_MICROTASK_UPDATES = 8
/** A queued presenter keeps its context alive, which matters only if one task creates many. */
const MAX_QUEUED_PRESENTERS = 16

/** The OffscreenCanvas objects that `new` created. Any other is taken to control a canvas element. */
export const standaloneCanvases = new WeakSet<object>()

const queuedPresenters = new Set<Presenter>()
let isTaskQueued = false

function presentAll(): void {
  isTaskQueued = false
  for (const presenter of queuedPresenters) presenter.present()
}

/** Removes the oldest canvases that are not displayed from the queue. It must not be called during a GL method. */
export function trimPresentationQueue(): void {
  for (const presenter of queuedPresenters) {
    if (queuedPresenters.size <= MAX_QUEUED_PRESENTERS) return
    if (!presenter.isDisplayed) presenter.present()
  }
}

export class Presenter {
  /** Whether the implicit clear has replaced the frame that the surface shows. */
  isCleared = false
  private readonly context: Context
  /** Absent where there is no browser. */
  private readonly surface: Surface | undefined
  private isStale = false
  private microtaskCount = 0
  /** The document's frame time at the first write that is not yet presented. */
  private writeTime: unknown

  constructor(context: Context, surface: Surface | undefined) {
    this.context = context
    this.surface = surface
    context.onActivated = () => this.presentIfOverdue()
  }

  private get frameTime(): unknown {
    return (this.surface?.canvas as Partial<Element>)?.ownerDocument?.timeline.currentTime ?? undefined
  }

  get isDisplayed(): boolean {
    const { canvas } = this.context.host
    return 'isConnected' in canvas ? canvas.isConnected === true : !!this.surface && !standaloneCanvases.has(canvas)
  }

  /** Schedules the presentation of a changed drawing buffer. */
  invalidate(): void {
    if (this.isStale) return
    this.isStale = true
    this.isCleared = false
    if (!isTaskQueued) queueTask(presentAll)
    isTaskQueued = true
    queuedPresenters.add(this)
    if (!this.surface || !this.isDisplayed) return
    this.writeTime ??= this.frameTime
    Promise.resolve().then(() => {
      if (this.microtaskCount++ < MAX_MICROTASK_UPDATES) this.updateSurface()
      suspendContext()
    })
  }

  /** A busy browser may start the next frame before it runs the presentation task. */
  presentIfOverdue(): void {
    if (this.writeTime === undefined) return
    if (this.writeTime === this.frameTime) Promise.resolve().then(suspendContext)
    else this.present()
  }

  /** Makes the browser's canvas contain the last frame. */
  updateSurface(): void {
    if (!this.isStale) return
    if (this.surface) writeSurface(this.surface, readFrame(this.context))
    this.isStale = false
  }

  present(): void {
    const { context } = this
    this.writeTime = undefined
    if (this.isDisplayed && (this.surface?.canvas as Partial<Element>)?.checkVisibility?.() !== false) {
      this.isCleared = !context.attributes.preserveDrawingBuffer
      runInContext(context, 'present', () => context.drawingBuffer.markPresented())
    }
    context.drawingBuffer.journal.markFrameEnd()
    queuedPresenters.delete(this)
    this.microtaskCount = 0
    this.updateSurface()
  }
}
