import { observeFileReads } from '../io/source.ts'

const inputPaths = new Set<string>()

/** Runs `command` and records every local file that it reads. */
export async function recordInputPaths(command: () => Promise<unknown>): Promise<void> {
  const stopObserving = observeFileReads((path) => inputPaths.add(path))
  try {
    await command()
  } finally {
    stopObserving()
    inputPaths.clear()
  }
}

/** For a file that the command reads without src/io. */
export function addInputPath(path: string): void {
  inputPaths.add(path)
}

/** The absolute paths of the files that the running command has read. */
export function getInputPaths(): string[] {
  return [...inputPaths]
}
