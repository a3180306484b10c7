// When texelith/reporter prints. tests/package/recipes.test.ts has a complete run of each runner.

import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { encodePng } from 'texelith/io'
import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest'
import { isCompleteJestRun, isCompletePlaywrightRun, isUnfilteredNodeRun } from '../../src/reporter/complete-run.ts'
import { runProcess } from '../package/install.ts'
import { PROJECT_ROOT } from '../support/server.ts'
import { useTempDirectory } from '../support/temp-directory.ts'

const directory = useTempDirectory()
const getEntry = (name: string) => join(PROJECT_ROOT, `src/${name}/index.ts`)
const PNG = encodePng({ width: 1, height: 1, data: new Uint8Array(4) })
const IMAGE = '{ width: 1, height: 1, data: new Uint8Array(4) }'
const UNUSED_PATHS = ['__images__/a.test.js/old.png', '__images__/deleted.test.js/a.png', 'goldens/old.png']
const FILES = {
  ...Object.fromEntries(UNUSED_PATHS.map((path) => [path, PNG])),
  '__images__/a.test.js/failures/old.actual.png': PNG,
  '__images__/other-config.check.js/a.png': PNG,
  'other-config.check.js': '',
  'a.test.js': `import ${JSON.stringify(getEntry('vitest'))}
    test('first', () => expect(${IMAGE}).toMatchImage('a: 1'))
    test('second', () => expect(process.env.FAIL).toBeUndefined())
    test.todo('third')`,
  'b.test.js': `import { assertGolden } from ${JSON.stringify(getEntry('testing'))}
    test('first', () => assertGolden(${IMAGE}, 'goldens/b.png'))`,
}

beforeAll(() => {
  for (const [path, contents] of Object.entries(FILES)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true })
    writeFileSync(join(directory, path), contents)
  }
  symlinkSync(join(PROJECT_ROOT, 'node_modules'), join(directory, 'node_modules'), 'junction')
})
afterEach(() => vi.unstubAllGlobals())

describe('with Vitest', () => {
  const options = ['run', '--globals', '--no-isolate', '--reporter=default', `--reporter=${getEntry('reporter')}`]
  const runVitest = (args: string[], env = {}) =>
    runProcess(directory, 'node_modules/.bin/vitest', [...options, ...args], { CI: '', ...env }).catch((error) => error)

  test('lists and keeps the unused goldens of both assertions, and those of a deleted test file', async () => {
    const { stderr, code } = await runVitest([])
    expect(code).toBeUndefined()
    expect(stderr.trim().split(/\n +/)).toEqual([
      'No test uses these 3 goldens:',
      ...UNUSED_PATHS.map((path) => join(path)),
    ])
    expect(UNUSED_PATHS.every((path) => existsSync(join(directory, path)))).toBe(true)
  })

  test.each([
    ['a file filter', ['b.test'], {}, /1 passed \(1\)/],
    ['a name filter', ['-t', 'first'], {}, /2 passed \| 2 skipped/],
    ['a failure', [], { FAIL: '1' }, /1 failed/],
  ])('is silent after %s', async (_, args, env, summary) => {
    const { stdout, stderr } = await runVitest(args, env)
    expect(stdout).toMatch(summary)
    expect(stderr).not.toContain('No test uses')
  })
})

const stubProcess = (properties: object) => vi.stubGlobal('process', { ...process, ...properties })

test.each([
  [true, {}, {}, []],
  [false, { testPathPatterns: { patterns: ['a'] } }, {}, []],
  [false, { shard: { shardIndex: 1, shardCount: 2 } }, {}, []],
  [false, { onlyChanged: true }, {}, []],
  [false, {}, { numPendingTests: 1 }, []],
  [false, {}, { numFailedTestSuites: 1 }, []],
  [false, {}, {}, ['--selectProjects', 'a']],
])('a Jest run is complete: %s, with %j, %j and %j', (expected, config, results, argv) => {
  stubProcess({ argv })
  const passed = { numFailedTests: 0, numFailedTestSuites: 0, numPendingTests: 0, wasInterrupted: false }
  expect(isCompleteJestRun(config, { ...passed, ...results })).toBe(expected)
})

test.each([
  [true, 'test -c a.js --workers=2 --headed', true, 'expected'],
  [false, 'test a.spec.js', true, 'expected'],
  [false, 'test --workers 2 -g cube', true, 'expected'],
  [false, 'test --project=firefox', true, 'expected'],
  [false, 'test', false, 'expected'],
  [false, 'test', true, 'skipped'],
])(
  'a Playwright run is complete: %s, with `%s`, forbidOnly %s and a test that is %s',
  (expected, command, forbidOnly, outcome) => {
    stubProcess({ argv: ['node', 'playwright', ...command.split(' ')] })
    expect(isCompletePlaywrightRun({ forbidOnly }, { allTests: () => [{ outcome: () => outcome }] })).toBe(expected)
  },
)

test.each([
  [true, ['--test'], []],
  [false, ['--test'], ['a.test.js']],
  [false, ['--test', '--test-name-pattern=a'], []],
  [false, ['--test', '--test-shard', '1/2'], []],
  [false, [], ['a.test.js']],
])('a node:test run is unfiltered: %s, with %j and %j', (expected, execArgv, files) => {
  stubProcess({ execArgv, argv: ['node', ...files] })
  expect(isUnfilteredNodeRun()).toBe(expected)
})
