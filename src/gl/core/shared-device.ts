// The contexts of a thread share one device. Its recorded commands always belong to one of them, so a failure affects only that one.

import { TexelithError } from '../../base/error.ts'
import type { Heap } from '../../device/memory/heap.ts'
import * as GL from '../constants/index.ts'
import type { ContextBase } from './context-base.ts'
import { GlError } from './error.ts'
import { queueTask } from './queue-task.ts'
import { makeResident } from './residency.ts'

/** The context that the recorded commands belong to. */
let activeContext: ContextBase | null = null
/** Replaces `activeContext` between tasks, so that the last context to be used can be collected. */
let idleContext: WeakRef<ContextBase> | null = null
let isSuspendQueued = false

/** Turns what an operation threw into GL's error flags or a lost context. Anything else is thrown again. */
export function handleFailure(context: ContextBase, methodName: string, error: unknown): void {
  if (error instanceof GlError) context.recordError(error.code, methodName, error.message)
  else if (!(error instanceof TexelithError)) throw error
  else if (error.code === 'out-of-memory') context.recordError(GL.OUT_OF_MEMORY, methodName, error.message)
  else context.lose(error.message)
}

/** Large enough that allocators map it lazily, so it costs address space and no memory. */
const BALLAST_BYTES = 33 << 20
const ballast: ArrayBuffer[] = []

/**
 * The collector does not count shared memory, so it would leave small unreachable objects that own large resources.
 * It does count untouched array buffers of the same total size.
 */
function reportMemoryUse({ usedBytes }: Heap): void {
  const count = Math.floor(usedBytes / BALLAST_BYTES)
  ballast.splice(count)
  while (ballast.length < count) ballast.push(new ArrayBuffer(BALLAST_BYTES))
}

/** Drops the strong reference to the active context. Its next use calls its `onActivated`. */
export function suspendContext(): void {
  if (!activeContext) return
  idleContext = new WeakRef(activeContext)
  reportMemoryUse(activeContext.device.context.heap)
  activeContext = null
}

function suspendAfterTask(): void {
  isSuspendQueued = false
  suspendContext()
}

function switchContext(context: ContextBase): void {
  const { device } = context
  const previous = activeContext ?? idleContext?.deref()
  try {
    if (!previous) device.discardCommands()
    else if (previous !== context) device.flush()
  } catch (error) {
    handleFailure(previous as ContextBase, 'flush', error)
  }
  activeContext = context
  idleContext = null
  if (!isSuspendQueued) queueTask(suspendAfterTask)
  isSuspendQueued = true
  device.context.pool.setThreadCount(context.threadCount)
  try {
    makeResident(context.owner)
  } catch (error) {
    context.lose((error as Error).message)
  }
  context.onActivated?.()
}

/** Must precede any use of the device for `context`. */
export function activateContext(context: ContextBase): void {
  if (activeContext !== context) switchContext(context)
}

/** Runs `operation` as a method of `context` would. Returns undefined if it fails or the context is lost. */
export function runInContext<Result>(context: ContextBase, name: string, operation: () => Result): Result | undefined {
  activateContext(context)
  try {
    return context.isLost ? undefined : operation()
  } catch (error) {
    handleFailure(context, name, error)
    return undefined
  }
}
