import { setImmediate } from 'node:timers/promises'
import { acquireDevice } from '../../../src/gl/host/device-options.ts'

export function clearTo(gl: WebGLRenderingContext | WebGL2RenderingContext, ...color: number[]): void {
  gl.clearColor(color[0], color[1], color[2], color[3])
  gl.clear(gl.COLOR_BUFFER_BIT)
}

/** Resolves after the tasks that contexts have queued so far. */
export const waitForTasks = (): Promise<void> => setImmediate()

export const getUsedBytes = (): number => acquireDevice().device.context.heap.usedBytes
