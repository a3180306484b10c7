import { existsSync, globSync, readdirSync } from 'node:fs'
import { basename, dirname, join, relative, resolve } from 'node:path'

/** A run in which every test ran and passed. */
export interface CompleteRun {
  readonly usedPaths: readonly string[]
  /** Vitest's root directory and test files, for the goldens of `toMatchImage`. */
  readonly vitest?: { readonly root: string; readonly testPaths: readonly string[] }
}

/** The directories `__images__/TEST_FILE` whose test file ran or is gone. Another configuration may run the others. */
function listMatcherDirectories({ root, testPaths }: NonNullable<CompleteRun['vitest']>): string[] {
  const ranPaths = new Set(testPaths.map((path) => resolve(path)))
  const exclude = (path: string) => basename(path) === 'node_modules'
  return globSync('**/__images__/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}/', { cwd: root, exclude })
    .map((directory) => resolve(root, directory))
    .filter((directory) => {
      const testPath = join(directory, '../..', basename(directory))
      return ranPaths.has(testPath) || !existsSync(testPath)
    })
}

/** The PNG files that the run did not use, in the directories that contain goldens. */
function findUnusedGoldens({ usedPaths, vitest }: CompleteRun): string[] {
  const absolutePaths = usedPaths.map((path) => resolve(path))
  // macOS may list a name in another Unicode normalization form than the test's.
  const normalizedPaths = new Set(absolutePaths.map((path) => path.normalize()))
  const directories = new Set([...absolutePaths.map(dirname), ...(vitest ? listMatcherDirectories(vitest) : [])])
  return [...directories]
    .filter(existsSync)
    .flatMap((directory) => readdirSync(directory).map((name) => join(directory, name)))
    .filter((path) => /\.png$/i.test(path) && !normalizedPaths.has(path.normalize()))
    .sort()
}

/** The report's text, which is empty if every golden is used. */
export function describeUnusedGoldens(run: CompleteRun): string {
  const lines = findUnusedGoldens(run).map((path) => `  ${relative('.', path)}\n`)
  if (lines.length === 0) return ''
  return `\nNo test uses ${lines.length === 1 ? 'this golden' : `these ${lines.length} goldens`}:\n${lines.join('')}`
}
