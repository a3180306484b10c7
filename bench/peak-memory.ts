import { globSync, readFileSync } from 'node:fs'

const SAMPLE_INTERVAL_MS = 50

/** Empty if the process has exited. */
function readProcessFile(path: string): string {
  try {
    return readFileSync(path, 'utf8')
  } catch {
    return ''
  }
}

/** The proportional set size of a process and its descendants, which counts a page that they share once. */
function readTreeKibibytes(processId: number): number {
  const childIds = globSync(`/proc/${processId}/task/*/children`).flatMap(
    (path) => readProcessFile(path).match(/\d+/g) ?? [],
  )
  const ownSize = Number(/^Pss: +(\d+)/m.exec(readProcessFile(`/proc/${processId}/smaps_rollup`))?.[1] ?? 0)
  return childIds.reduce((sum, childId) => sum + readTreeKibibytes(Number(childId)), ownSize)
}

/** The peak memory in MiB of a process tree until `exit` settles. Linux only. Sampling slows the processes. */
export async function measurePeakMemory(processId: number, exit: Promise<unknown>): Promise<number> {
  let peak = 0
  const timer = setInterval(() => {
    peak = Math.max(peak, readTreeKibibytes(processId))
  }, SAMPLE_INTERVAL_MS)
  await exit.finally(() => clearInterval(timer))
  return peak / 1024
}
