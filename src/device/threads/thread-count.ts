import { checkInteger } from '../../base/check.ts'
import { getCoreCount } from './spawn.ts'

/** Set by Vitest, node:test and Playwright Test, which run test files in parallel. */
const TEST_WORKER_VARIABLES = ['VITEST_WORKER_ID', 'NODE_TEST_CONTEXT', 'TEST_WORKER_INDEX']

export function checkThreadCount(value: unknown, name: string): number {
  return checkInteger(value, name, 1, Number.MAX_SAFE_INTEGER)
}

/** `TEXELITH_THREADS`, else 1 in Jest, else the core count up to 2 in a test runner's worker and up to 16 elsewhere. */
export function getDefaultThreadCount(): number {
  const env = globalThis.process?.env ?? {}
  if (env.TEXELITH_THREADS) return checkThreadCount(Number(env.TEXELITH_THREADS), 'TEXELITH_THREADS')
  // Jest runs many test files in one process, where a file's idle worker would keep its whole VM context alive.
  if (env.JEST_WORKER_ID) return 1
  return Math.min(getCoreCount(), TEST_WORKER_VARIABLES.some((name) => env[name]) ? 2 : 16)
}
