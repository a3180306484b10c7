import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { USAGE_VARIABLE } from '../testing/golden-usage.ts'

/** Makes the test processes that start from now on log their goldens. Returns a function that empties the log. */
export function openUsageLog(): () => string[] {
  const directory = mkdtempSync(join(tmpdir(), 'texelith-usage-'))
  process.env[USAGE_VARIABLE] = directory
  process.once('exit', () => rmSync(directory, { recursive: true, force: true }))
  return () =>
    readdirSync(directory).flatMap((name) => {
      const lines = readFileSync(join(directory, name), 'utf8').split('\n').filter(Boolean)
      rmSync(join(directory, name))
      return lines.map((line): string => JSON.parse(line))
    })
}
