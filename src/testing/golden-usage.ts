// The log of the goldens that a run uses. Test processes append to it, and texelith/reporter reads it.

/** The environment variable that names the log's directory. */
export const USAGE_VARIABLE = 'TEXELITH_GOLDEN_LOG'

/** Logs the golden at `path`, if a reporter has requested that. Each thread has its own file, with a JSON string a line. */
export function logGoldenUse(path: string): void {
  const directory = process.env[USAGE_VARIABLE]
  if (!directory) return
  const { join, resolve } = process.getBuiltinModule('node:path')
  const logPath = join(directory, `${process.pid}-${process.getBuiltinModule('node:worker_threads').threadId}`)
  process.getBuiltinModule('node:fs').appendFileSync(logPath, `${JSON.stringify(resolve(path))}\n`)
}

/** In Vitest's browser mode there is no disk, so `toMatchImage` lists its goldens in the metadata of the test file. */
export interface GoldenMetadata {
  texelithGoldens?: string[]
}
