// Detects that control has returned to the event loop, which WebGL requires before it reveals an asynchronous result.

import { queueTask } from '../core/queue-task.ts'

let currentTick = 0
let isTaskQueued = false

function endTick(): void {
  currentTick++
  isTaskQueued = false
}

/** Returns the current tick, and makes sure that it ends once the event loop runs. */
export function scheduleTickEnd(): number {
  if (!isTaskQueued) queueTask(endTick)
  isTaskQueued = true
  return currentTick
}

export const hasTickEnded = (tick: number): boolean => tick < currentTick
