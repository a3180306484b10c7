// The device that the contexts of this thread share, and its options.

import { checkInteger, checkKeys, createValueError, omitUndefined } from '../../base/check.ts'
import { MAX_THREADS } from '../../device/threads/control.ts'
import { checkThreadCount, getDefaultThreadCount } from '../../device/threads/thread-count.ts'
import { evictOldestOwner } from '../core/residency.ts'
import { TrackingDevice } from '../core/tracking-device.ts'

/** How contexts use the machine. No option changes a pixel. */
export interface DeviceOptions {
  /**
   * The most threads that draw, including the calling one. Workers start with the first frame that is large enough to
   * gain from them. Default: the environment variable `TEXELITH_THREADS`, else 2 in a test runner's worker (1 in
   * Jest), else the core count up to 16. A page needs cross-origin isolation for more than one.
   */
  threads?: number
  /** The size limit of the memory that all contexts of a thread share, in bytes. The first context fixes it. Default 2 GiB. */
  maxMemory?: number
  /** The URL of `texelith/pool-worker.js`, for a page that forbids `blob:` workers. The first context fixes it. */
  workerUrl?: string | URL
}

export const DEVICE_OPTION_KEYS = ['threads', 'maxMemory', 'workerUrl']

const MAX_MEMORY = 0x80000000

/** Validates the options of the function `name`, which may also have `otherKeys`, and copies the defined ones. */
export function checkDeviceOptions(options: DeviceOptions, name: string, otherKeys: string[] = []): DeviceOptions {
  checkKeys(options, [...DEVICE_OPTION_KEYS, ...otherKeys], name)
  const { threads, maxMemory, workerUrl } = options
  if (threads !== undefined) checkThreadCount(threads, 'threads')
  if (maxMemory !== undefined) checkInteger(maxMemory, 'maxMemory', 1 << 24, MAX_MEMORY)
  return omitUndefined({ threads, maxMemory, workerUrl })
}

/** The options of each `installWebGL` that is in effect, oldest first. They are the defaults of every new context. */
export const installedOptions = new Set<DeviceOptions>()

let shared: { readonly device: TrackingDevice; readonly maxMemory: number } | undefined

function createDevice({ maxMemory = MAX_MEMORY, workerUrl }: DeviceOptions): NonNullable<typeof shared> {
  const device = new TrackingDevice({ threads: 1, maxMemory: Math.min(maxMemory, 0x7fff0000), workerUrl })
  device.context.heap.onMemoryPressure = evictOldestOwner
  return { device, maxMemory }
}

/** The shared device, and the thread count of a new context. */
export function acquireDevice(canvasOptions: DeviceOptions = {}): { device: TrackingDevice; threadCount: number } {
  const options: DeviceOptions = Object.assign({}, ...installedOptions, canvasOptions)
  shared ??= createDevice(options)
  const { threads = getDefaultThreadCount(), maxMemory = shared.maxMemory } = options
  if (maxMemory !== shared.maxMemory)
    throw createValueError('maxMemory', maxMemory, `${shared.maxMemory}, as for the first context of this thread`)
  return { device: shared.device, threadCount: Math.min(threads, MAX_THREADS) }
}
