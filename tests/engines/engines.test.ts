// `npm test` checks Node, Chromium and Firefox. `npm run test:engines` adds the others, and every configuration.

import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { checkedScenes } from '../../examples/selftest.ts'
import { webglExamples } from '../../examples/webgl/index.ts'
import { useTempDirectory } from '../support/temp-directory.ts'
import { createCommandEngine, firefoxPath, installedEngines, runInChromium, runInFirefox } from './engines.ts'

const isFullRun = process.env.TEXELITH_ENGINES === 'all'
const engines = { Node: createCommandEngine(process.execPath), Chromium: runInChromium, Firefox: runInFirefox }
const TINY_CACHE = 64 * 1024
const CONFIGURATIONS = [
  { threads: 3, shuffleSeed: 1, cacheBytes: TINY_CACHE },
  { threads: 1 },
  { threads: 2, shuffleSeed: 2 },
  { threads: 8, shuffleSeed: 3 },
]
const directory = useTempDirectory()

test.for(Object.entries({ ...engines, ...(isFullRun && installedEngines) }))(
  '%s draws every example with the committed hash',
  { timeout: isFullRun ? 3_600_000 : 300_000 },
  async ([name, engine], { skip, annotate }) => {
    skip(name === 'Firefox' && !firefoxPath && !isFullRun && !process.env.CI, 'found no Firefox; CI requires it')
    const configurations = isFullRun || name === 'Node' ? CONFIGURATIONS : CONFIGURATIONS.slice(0, 1)
    const { version, results } = await engine(configurations, mkdtempSync(join(directory, 'engine-')))
    const count = Object.keys({ ...checkedScenes, ...webglExamples }).length
    expect(results).toMatchObject(configurations.map(({ threads }) => ({ count, different: [], info: { threads } })))
    await annotate(`${name} ${version}: ${count} scenes, on ${configurations.map(({ threads }) => threads)} threads`)
  },
)
