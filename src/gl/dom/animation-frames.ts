// `requestAnimationFrame` for Node.
//
// A program that waits for a frame must get it, and one that leaves a render loop running must still exit. So a request
// from outside a frame's callbacks keeps the process alive, and a loop, whose callback requests the next frame, does so
// for a limited number of frames.

import type { Patches } from '../core/patches.ts'

const FRAME_INTERVAL_MS = 16
/** How many frames a loop runs once nothing else keeps the process alive. */
export const MAX_IDLE_FRAME_COUNT = 120
/** Node's exit code when the event loop ends during a top-level await. */
const UNSETTLED_AWAIT_EXIT_CODE = 13

class FrameScheduler {
  /** Not the globals, which test runners replace. */
  private readonly timers = process.getBuiltinModule('node:timers')
  private readonly callbacks = new Map<number, FrameRequestCallback>()
  private lastId = 0
  private timer: NodeJS.Timeout | undefined
  private isRunningCallbacks = false
  /** How many more frames keep the process alive. */
  private remainingFrameCount = 0
  /** Whether a frame has run while something else kept the process alive. */
  private hasOtherWork = false

  readonly requestFrame = (callback: FrameRequestCallback): number => {
    if (typeof callback !== 'function')
      throw new TypeError("The callback of 'requestAnimationFrame' is not a function.")
    this.callbacks.set(++this.lastId, callback)
    if (!this.isRunningCallbacks) this.remainingFrameCount = MAX_IDLE_FRAME_COUNT
    this.updateTimer()
    return this.lastId
  }

  readonly cancelFrame = (id: number): void => {
    this.callbacks.delete(id)
    this.updateTimer()
  }

  /** The work that has just ended may have left the program waiting for the loop's next frames. */
  readonly onBeforeExit = (): void => {
    if (!this.hasOtherWork) return
    this.hasOtherWork = false
    this.remainingFrameCount = MAX_IDLE_FRAME_COUNT
    this.updateTimer()
  }

  readonly onExit = (code: number): void => {
    if (!this.timer || code !== UNSETTLED_AWAIT_EXIT_CODE) return
    console.warn(
      `texelith: a requestAnimationFrame loop keeps the process alive for ${MAX_IDLE_FRAME_COUNT} frames. To run more, await each frame, or keep a timer pending.`,
    )
  }

  cancelAll(): void {
    this.callbacks.clear()
    this.updateTimer()
  }

  private updateTimer(): void {
    if (this.callbacks.size === 0) {
      this.timers.clearTimeout(this.timer)
      this.timer = undefined
      return
    }
    this.timer ??= this.timers.setTimeout(() => this.runFrame(), FRAME_INTERVAL_MS)
    if (this.remainingFrameCount > 0) this.timer.ref()
    else this.timer.unref()
  }

  private runFrame(): void {
    this.timer = undefined
    if (this.remainingFrameCount > 0) this.remainingFrameCount--
    else this.hasOtherWork = true
    const time = performance.now()
    const { lastId } = this
    this.isRunningCallbacks = true
    for (const [id, callback] of this.callbacks) {
      if (id > lastId) break
      this.callbacks.delete(id)
      try {
        callback(time)
      } catch (error) {
        // It becomes an uncaught exception after the frame's other callbacks.
        this.timers.setImmediate(() => {
          throw error
        })
      }
    }
    this.isRunningCallbacks = false
  }
}

export function installAnimationFrames(patches: Patches): void {
  if (globalThis.requestAnimationFrame !== undefined) return
  const scheduler = new FrameScheduler()
  patches.addGlobals({ requestAnimationFrame: scheduler.requestFrame, cancelAnimationFrame: scheduler.cancelFrame })
  process.on('beforeExit', scheduler.onBeforeExit).on('exit', scheduler.onExit)
  patches.onUndo(() => {
    scheduler.cancelAll()
    process.off('beforeExit', scheduler.onBeforeExit).off('exit', scheduler.onExit)
  })
}
