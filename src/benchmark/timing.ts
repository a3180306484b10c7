import { checkInteger } from '../base/check.ts'

/** How many frames a benchmark draws. */
export interface FrameCounts {
  /** Timed frames for each renderer. Default 20. */
  frames?: number
  /** Untimed frames between the first and the timed ones. Default 5. */
  warmup?: number
}

/** One renderer's times, in milliseconds. */
export interface BenchmarkResult {
  readonly name: string
  readonly median: number
  /** The interquartile range: the width of the middle half of the times. */
  readonly spread: number
  readonly min: number
  readonly max: number
  /** Includes any uploads, mip generation and shader compilation. */
  readonly firstFrame: number
  /** Every timed frame, in order. */
  readonly times: readonly number[]
}

export const MAX_FRAME_COUNT = 100_000

export const resolveFrameCounts = ({ frames, warmup }: FrameCounts): Required<FrameCounts> => ({
  frames: checkInteger(frames ?? 20, 'frames', 1, MAX_FRAME_COUNT),
  warmup: checkInteger(warmup ?? 5, 'warmup', 0, MAX_FRAME_COUNT),
})

/**
 * Each timer draws a frame and returns its milliseconds. They run round-robin, so that system load and thermal
 * throttling affect them equally.
 */
export async function timeRoundRobin(
  timers: readonly (() => Promise<number>)[],
  roundCount: number,
): Promise<number[][]> {
  const times = timers.map((): number[] => [])
  for (let round = 0; round < roundCount; round++) {
    for (const step of timers.keys()) {
      // The order rotates, so that no timer always follows the same one.
      const index = (round + step) % timers.length
      times[index].push(await timers[index]())
    }
  }
  return times
}

/** Computes the median, interquartile range, minimum and maximum of `times`. */
export function summarizeTimes(times: readonly number[]): Omit<BenchmarkResult, 'name' | 'firstFrame'> {
  const sorted = times.toSorted((a, b) => a - b)
  const getQuantile = (fraction: number) => {
    const rank = fraction * (sorted.length - 1)
    return sorted[Math.floor(rank)] * (1 - (rank % 1)) + sorted[Math.ceil(rank)] * (rank % 1)
  }
  return {
    median: getQuantile(0.5),
    spread: getQuantile(0.75) - getQuantile(0.25),
    min: getQuantile(0),
    max: getQuantile(1),
    times,
  }
}
