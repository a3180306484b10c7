import { createContext, installWebGL } from 'texelith/gl'
import { afterAll, beforeEach } from 'vitest'
import { captureWarnings } from '../fixtures.ts'
import type { Gl } from './replay.ts'
import type { Sequence } from './sequence.ts'

/** The seeds to test. `RANDOM_CALL_SEEDS=100-400` selects another range, without its end. */
export function listSeeds(defaultCount: number): number[] {
  const [first, end] = (process.env.RANDOM_CALL_SEEDS ?? `0-${defaultCount}`).split('-').map(Number)
  return Array.from({ length: end - first }, (_, index) => first + index)
}

/** Defines ImageData and silences GL's warnings, for the tests of a file. */
export function useReplayEnvironment(): void {
  afterAll(installWebGL())
  beforeEach(() => void captureWarnings())
}

export function createSequenceContext({ version, width, height, attributes }: Sequence, threads = 1): Gl {
  return createContext(width, height, { ...attributes, threads, createWebGL2Context: version === 2 })
}
