// Work that may have to wait is written once, as a generator, and run either asynchronously or by blocking.

/** A condition that a task waits for. */
export interface Wait {
  promise(): Promise<unknown>
  /** Returns when the task should poll again, or throws if only the event loop can satisfy the condition. */
  block(): void
}

export type Task<Result = void> = Generator<Wait, Result, void>

export async function runTask<Result>(task: Task<Result>): Promise<Result> {
  let step = task.next()
  while (!step.done) {
    step = await step.value.promise().then(
      () => task.next(),
      (error) => task.throw(error),
    )
  }
  return step.value
}

export function runTaskSync<Result>(task: Task<Result>): Result {
  let step = task.next()
  while (!step.done) {
    try {
      step.value.block()
    } catch (error) {
      step = task.throw(error)
      continue
    }
    step = task.next()
  }
  return step.value
}

/** Captured at load, and from Node's module if there is one, because the fake timers of tests replace the global. */
const { setTimeout } = globalThis.process?.getBuiltinModule?.('node:timers') ?? globalThis

/** Lets the event loop run timers and deliver messages. */
export const NEXT_TICK: Wait = {
  promise: () => new Promise((resolve) => setTimeout(resolve)),
  block: () => {},
}

const TIME_SLICE_MILLISECONDS = 40

/** An abort is delivered by the event loop, so a task with a signal yields to it at the end of each time slice. */
export class TimeSlicer {
  private readonly signal: AbortSignal
  private startTime = performance.now()

  constructor(signal: AbortSignal) {
    signal.throwIfAborted()
    this.signal = signal
  }

  get isSliceOver(): boolean {
    return performance.now() - this.startTime > TIME_SLICE_MILLISECONDS
  }

  /** Throws the signal's reason if it is aborted meanwhile. */
  *startNextSlice(): Task {
    yield NEXT_TICK
    this.signal.throwIfAborted()
    this.startTime = performance.now()
  }
}
