// Importing this entry adds `toMatchImage` to Vitest's `expect`. No other entry has a side effect.

import { expect, type MatcherState } from 'vitest'
import { TexelithError } from '../base/error.ts'
import { type ComparableImage, copyImage } from '../testing/comparable-image.ts'
import { resolveTolerance, type Tolerance } from '../testing/compare-images.ts'
import { diskFiles } from '../testing/file-store.ts'
import { createGoldenClaims, type GoldenClaims } from '../testing/golden-claims.ts'
import type { GoldenMetadata } from '../testing/golden-usage.ts'
import { matchClaimedGolden } from '../testing/match-golden.ts'
import { createBrowserFileStore } from './browser-files.ts'
import { getTestFile, listCallingTests, onLastTestFinished } from './calling-tests.ts'

declare module 'vitest' {
  interface Matchers<R, T> {
    /**
     * Compares an image, a canvas or a context with `__images__/TEST_FILE/NAME.png` next to the test file: exactly, unless a tolerance is
     * given. A missing golden is written, except in CI; `vitest -u` replaces those that differ.
     *
     * @example
     * await expect(await renderer.render(scene)).toMatchImage('cube')
     */
    toMatchImage(name: string, options?: Tolerance): Promise<void>
  }
}

/** Percent-encodes the characters of `name` that are invalid in a file name on any platform. */
function getGoldenPath(testPath: string, name: string): string {
  const percentEncode = (character: string) => `%${character.charCodeAt(0).toString(16).padStart(2, '0')}`
  const file = name.replace(/\.png$/i, '').replace(/[\p{Cc}"%*/:<>?\\|]/gu, percentEncode)
  return `${testPath.replace(/[^\\/]+$/, '__images__/$&')}/${file}.png`
}

async function toMatchImage(this: MatcherState, image: ComparableImage, name: string, options: Tolerance = {}) {
  if (this.isNot) {
    throw new TexelithError('invalid-option', 'toMatchImage cannot follow `not`. Use compareImages to assert a change.')
  }
  if (typeof name !== 'string' || !name) {
    throw new TexelithError('invalid-option', "toMatchImage needs a name for the golden, as in toMatchImage('cube').")
  }
  let isPending = true
  // Otherwise the run could end, and pass, before a mismatch is found.
  onLastTestFinished(listCallingTests(this), () => {
    if (isPending) throw new TexelithError('not-awaited', `Put \`await\` before expect(...).toMatchImage('${name}').`)
  })
  try {
    return await compareWithGolden(this, image, name, options)
  } finally {
    isPending = false
  }
}

const claimsByFile = new WeakMap<object, ReturnType<typeof createGoldenClaims>>()

/** The claims of the running test file. A test that fails releases its own, so that a retry can write another image. */
function getClaims(state: MatcherState): GoldenClaims {
  const file = getTestFile(state) ?? state.snapshotState
  const claims = claimsByFile.get(file) ?? createGoldenClaims()
  claimsByFile.set(file, claims)
  const tests = listCallingTests(state)
  return {
    claimName: claims.claimName,
    async claimContents(path, contents) {
      const earlierContents = await claims.claimContents(path, contents)
      if (earlierContents || tests.length !== 1) return earlierContents
      onLastTestFinished(tests, () => {
        if (tests[0].result?.state === 'fail') claims.releaseContents(path)
      })
      return undefined
    },
  }
}

async function compareWithGolden(state: MatcherState, source: ComparableImage, name: string, options: Tolerance) {
  // It precedes the first `await`, after which the canvas may have its next frame.
  const image = copyImage(source)
  const path = getGoldenPath(state.testPath ?? '', name)
  const isBrowser = '__vitest_browser__' in globalThis
  const metadata = getTestFile(state)?.meta as GoldenMetadata | undefined
  if (isBrowser && metadata) metadata.texelithGoldens = [...(metadata.texelithGoldens ?? []), path]
  const tests = listCallingTests(state)
  const claims = getClaims(state)
  // The image of an expected failure is known to be incorrect, so it must not become the golden.
  const isReadOnly = tests.some((test) => test.fails)
  const goldenOptions = {
    ...resolveTolerance(options),
    update: isReadOnly ? 'none' : state.snapshotState.snapshotUpdateState,
    files: isBrowser ? await createBrowserFileStore() : diskFiles,
  } as const
  const { pass, message } = await matchClaimedGolden(image, path, goldenOptions, claims)
  const hint = isReadOnly
    ? '\nNo golden is written while a `test.fails` test runs. Select this test with -t to update it.'
    : ''
  return { pass, message: () => message + hint }
}

expect.extend({ toMatchImage })
