import { instantiateSync } from '@assemblyscript/loader'
import { TexelithError } from '../../base/error.ts'
import * as core from '../generated/layout.ts'
import { alignUp, type Heap } from '../memory/heap.ts'
import { NEXT_TICK, type Task, type TimeSlicer } from '../task.ts'
import { ControlWord, getBusyWord, spinWhileEqual } from './control.ts'
import { CoreInstance, type Extension, JOB_KINDS, type JobKind } from './core-instance.ts'
import type { StartMessage } from './pool-worker.ts'
import { getThreadsUnavailableReason, spawnThread, type Thread } from './spawn.ts'

/** Work items that any thread may run, in any order. */
export interface Job {
  readonly kind: JobKind
  readonly parameters: readonly number[]
  readonly workItemCount: number
  /** From `selectThreadCount`. */
  readonly threadCount: number
  /** The extensions that it calls. */
  readonly slots?: Iterable<Extension['slot']>
  /** The scratch memory that each thread needs after the fixed registers. */
  readonly extraScratchBytes?: number
  /** These two run on the calling thread concurrently with the workers, and must not allocate. */
  readonly beforeWorkItems?: () => void
  readonly afterWorkItem?: () => void
  /** Makes the work items that are in progress on workers return early. */
  readonly onAbort?: () => void
}

// Work is estimated in pixels. A worker takes about 30 ms to start, and about 50 microseconds to wake.
const MIN_WORK_TO_START = 200_000
const MIN_WORK_TO_WAKE = 12_000

const FIXED_SCRATCH_BYTES =
  core.SAMPLER_SCRATCH_BYTES + core.STAGE_SCRATCH_BYTES + core.Register.Temporary * core.REGISTER_BYTES

interface PoolWorker {
  readonly thread: Thread
  state: 'starting' | 'ready' | 'lost'
}

/** The calling thread and its workers. The caller runs work items too, so a job never depends on a worker starting. */
export class Pool {
  readonly instance: CoreInstance
  /** Why there are fewer threads than were requested. */
  reason: string | undefined
  private readonly heap: Heap
  private readonly module: WebAssembly.Module
  private readonly workerUrl: string | URL | undefined
  private maxThreadCount = 1
  private readonly workers: PoolWorker[] = []
  private readonly sharedExtensions = new Map<Extension['slot'], Extension>()
  /** Installed on the calling thread only. */
  private readonly localExtensions = new Map<Extension['slot'], Extension>()

  constructor(heap: Heap, module: WebAssembly.Module, threadCount: number, workerUrl?: string | URL) {
    this.instance = new CoreInstance((imports) => instantiateSync(module, imports).instance, heap.memory, 0)
    this.instance.exports.initializeTables()
    this.heap = heap
    this.module = module
    this.workerUrl = workerUrl
    this.setThreadCount(threadCount)
  }

  /** Workers beyond a lowered count stay idle. None is added once one has failed. */
  setThreadCount(threadCount: number): void {
    if (threadCount > 1) this.reason ??= getThreadsUnavailableReason()
    this.maxThreadCount = this.reason ? Math.min(threadCount, 1 + this.workers.length) : threadCount
  }

  get threadCount(): number {
    return this.maxThreadCount - this.workers.filter(({ state }) => state === 'lost').length
  }

  get isStarting(): boolean {
    return this.workers.some(({ state }) => state === 'starting')
  }

  /**
   * The thread count for a job of `work` pixels that allocates `bytesPerThread` in addition to the fixed scratch memory.
   * Workers get at most half of the free memory, so they never cause an allocation to fail. It may start the workers.
   */
  selectThreadCount(work: number, bytesPerThread = 0): number {
    if (this.instance.observer || work < MIN_WORK_TO_WAKE) return 1
    if (work >= MIN_WORK_TO_START) this.startWorkers()
    if (this.workers.length === 0) return 1
    const affordableCount = Math.floor(this.heap.largestFreeBytes / 2 / (FIXED_SCRATCH_BYTES + bytesPerThread))
    return Math.max(1, Math.min(1 + this.workers.length, this.maxThreadCount, affordableCount))
  }

  /** Wakes the workers ahead of a job of `work` pixels that is still being recorded. */
  prewakeWorkers(work: number): void {
    if (work >= MIN_WORK_TO_WAKE) this.wakeWorkers()
  }

  startWorkers(): void {
    try {
      while (this.workers.length < this.maxThreadCount - 1) this.addWorker()
    } catch (error) {
      this.maxThreadCount = 1 + this.workers.length
      this.reason = `A worker could not start: ${(error as Error).message}`
    }
  }

  /** Replaces any extension in the same slot. Workers receive it with the first job of their own that needs it. */
  installExtension(extension: Extension): void {
    this.instance.installExtension(extension)
    this.localExtensions.set(extension.slot, extension)
  }

  *runJob(job: Job): Task {
    const { instance, heap } = this
    const { control, timeSlicer } = instance
    const { workItemCount, threadCount, slots = [], extraScratchBytes = 0 } = job
    if (threadCount > 1) for (const slot of slots) this.shareExtension(slot)
    const scratchBytes = alignUp(FIXED_SCRATCH_BYTES + extraScratchBytes, 64)
    const scratchAddress = heap.allocate(threadCount * scratchBytes)
    control[ControlWord.kind] = JOB_KINDS.indexOf(job.kind)
    control[ControlWord.workItemCount] = workItemCount
    control[ControlWord.threadCount] = threadCount
    control[ControlWord.scratchAddress] = scratchAddress
    control[ControlWord.scratchBytes] = scratchBytes
    control[ControlWord.memoryBytes] = heap.bytes.length
    control[ControlWord.failed] = 0
    control.set(job.parameters, ControlWord.arguments)
    Atomics.store(control, ControlWord.remaining, workItemCount)
    if (threadCount > 1 && workItemCount > 1) this.wakeWorkers()
    try {
      job.beforeWorkItems?.()
      while (instance.runWorkItems(job.afterWorkItem) && timeSlicer) yield* timeSlicer.startNextSlice()
      yield* this.waitForWorkers(threadCount, timeSlicer)
    } catch (error) {
      instance.suspendedWorkItem = -1
      Atomics.store(control, ControlWord.remaining, 0)
      job.onAbort?.()
      yield* this.waitForWorkers(threadCount)
      throw error
    } finally {
      heap.free(scratchAddress)
    }
    if (control[ControlWord.failed]) {
      throw new TexelithError(
        'worker-failed',
        'A worker stopped in the middle of this call. Call again: the renderer continues without it.',
      )
    }
  }

  dispose(): void {
    Atomics.store(this.instance.control, ControlWord.stop, 1)
    this.wakeWorkers()
    for (const { thread } of this.workers) thread.terminate()
  }

  private shareExtension(slot: Extension['slot']): void {
    const extension = this.localExtensions.get(slot)
    if (!extension) return
    this.localExtensions.delete(slot)
    this.sharedExtensions.set(slot, extension)
    Atomics.add(this.instance.control, ControlWord.messageCount, 1)
    for (const { thread, state } of this.workers) if (state !== 'lost') thread.postMessage(extension)
    this.wakeWorkers()
  }

  private wakeWorkers(): void {
    Atomics.add(this.instance.control, ControlWord.generation, 1)
    if (this.workers.length > 0) Atomics.notify(this.instance.control, ControlWord.generation)
  }

  private *waitForWorkers(threadCount: number, timeSlicer?: TimeSlicer): Task {
    const { control } = this.instance
    for (let threadIndex = 1; threadIndex < threadCount; threadIndex++) {
      const busyWord = getBusyWord(threadIndex)
      for (let pollCount = 1; spinWhileEqual(control, busyWord, 1); pollCount++) {
        if (this.workers[threadIndex - 1].state === 'lost') {
          control[busyWord] = 0
          control[ControlWord.failed] = 1
        } else if (timeSlicer?.isSliceOver) yield* timeSlicer.startNextSlice()
        // A worker's exit is reported through the event loop.
        else if (pollCount % 50 === 0) yield NEXT_TICK
        // A page's main thread may not block.
        else if (typeof document === 'undefined') Atomics.wait(control, busyWord, 1, 1)
      }
    }
  }

  private addWorker(): void {
    const worker: PoolWorker = {
      state: 'starting',
      thread: spawnThread(this.workerUrl, {
        onReady: () => {
          worker.state = 'ready'
        },
        onLost: (reason) => {
          worker.state = 'lost'
          this.reason ??= reason
        },
      }),
    }
    const startMessage: StartMessage = {
      module: this.module,
      memory: this.heap.memory,
      threadIndex: this.workers.push(worker),
      skippedMessageCount: this.instance.control[ControlWord.messageCount] - this.sharedExtensions.size,
    }
    for (const message of [startMessage, ...this.sharedExtensions.values()]) worker.thread.postMessage(message)
  }
}
