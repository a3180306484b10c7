import { expect, test } from 'vitest'
import { useBrowser } from '../../support/browser.ts'
import { compareOutcomes, SWIFTSHADER_MISSING_EXTENSIONS } from './compare.ts'
import { createSequenceContext, listSeeds, useReplayEnvironment } from './fixtures.ts'
import { generateSequence } from './generate.ts'
import { type Outcome, replaySequence } from './replay.ts'
import { formatCall } from './sequence.ts'

const browser = useBrowser(new URL('./replay.browser.ts', import.meta.url), { gl: 'swiftshader' })
useReplayEnvironment()

const comparedFractions: number[] = []

test.each(listSeeds(16))("seed %i gives Chromium's errors, exceptions and return values", async (seed) => {
  const sequence = generateSequence(seed, SWIFTSHADER_MISSING_EXTENSIONS)
  const expected: Outcome[] = JSON.parse(await browser.call('replayNatively', JSON.stringify(sequence)))
  const actual = replaySequence(sequence, createSequenceContext)
  const { differences, comparedCount } = compareOutcomes(sequence, actual, expected)
  const details = differences.map((index) => ({
    call: `${index}: ${formatCall(sequence.calls[index])}`,
    actual: actual[index],
    expected: expected[index],
  }))
  expect(details).toEqual([])
  comparedFractions.push(comparedCount / sequence.calls.length)
})

test('the deviations of Chromium leave most calls to compare', () => {
  expect(comparedFractions.reduce((sum, fraction) => sum + fraction, 0) / comparedFractions.length).toBeGreaterThan(0.8)
})
