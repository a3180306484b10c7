// Whether each runner has run every test, and all passed. The types list only the members that are read.

import type { GoldenMetadata } from '../testing/golden-usage.ts'

export interface Vitest {
  config: { root: string; project: readonly string[]; cliExclude?: readonly string[] }
  globTestSpecifications(): Promise<readonly unknown[]>
}

export interface VitestModule {
  moduleId: string
  meta(): GoldenMetadata
  children: { allTests(): Iterable<{ options: { mode: string }; result(): { state: string } }> }
}

/** A name, tag or line filter shows as skipped tests, and a file filter or a shard as missing modules. */
export async function isCompleteVitestRun(vitest: Vitest, modules: readonly VitestModule[]): Promise<boolean> {
  const { project, cliExclude } = vitest.config
  const tests = modules.flatMap(({ children }) => [...children.allTests()])
  return (
    project.length === 0 &&
    !cliExclude?.length &&
    tests.every((test) => test.result().state === 'passed' || test.options.mode === 'todo') &&
    modules.length === (await vitest.globTestSpecifications()).length
  )
}

export interface JestConfig {
  testPathPatterns?: { patterns: readonly string[] }
  [option: string]: unknown
}

export type JestResults = Record<'numFailedTests' | 'numFailedTestSuites' | 'numPendingTests', number> & {
  wasInterrupted: boolean
}

const JEST_FILTERS = ['onlyChanged', 'onlyFailures', 'shard', 'filter', 'findRelatedTests', 'watch', 'watchAll']
/** Filters that only the command line shows. */
const JEST_FILTER_FLAG = /^--((select|ignore)-?projects|projects|roots|test-?(match|regex|path-?ignore))/i

export function isCompleteJestRun(config: JestConfig, results: JestResults): boolean {
  return (
    !config.testPathPatterns?.patterns.length &&
    !JEST_FILTERS.some((option) => config[option]) &&
    !process.argv.some((argument) => JEST_FILTER_FLAG.test(argument)) &&
    !results.wasInterrupted &&
    results.numFailedTests + results.numFailedTestSuites + results.numPendingTests === 0
  )
}

export interface PlaywrightSuite {
  allTests(): readonly { outcome(): string }[]
}

const PLAYWRIGHT_NEUTRAL_OPTIONS =
  /\s(?:(?:-[cj]|--(?:config|workers|reporter|retries|timeout|trace|output))[ =]\S+|--(?:headed|quiet|forbid-only|fully-parallel)(?!\S))/g

/**
 * Playwright tells reporters neither its filters nor the tests that they or `test.only` remove. So the command must have
 * no argument that could be a filter, and `forbidOnly` must be set.
 */
export function isCompletePlaywrightRun({ forbidOnly }: { forbidOnly: boolean }, suite: PlaywrightSuite): boolean {
  return (
    forbidOnly &&
    process.argv.slice(2).join(' ').replace(PLAYWRIGHT_NEUTRAL_OPTIONS, '') === 'test' &&
    suite.allTests().every((test) => test.outcome() !== 'skipped')
  )
}

export interface NodeTestEvent {
  type: string
  data: { file?: string; success?: boolean; skip?: unknown }
}

const NODE_FILTER_FLAG =
  /--test-(name-pattern|skip-pattern|only|shard|rerun-failures|isolation.none)|tag-filter|--watch/

/** Whether the command is `node --test` without files or filters. */
export function isUnfilteredNodeRun(): boolean {
  const flags = [...process.execArgv, process.env.NODE_OPTIONS].join(' ')
  return process.execArgv.includes('--test') && process.argv.length === 1 && !NODE_FILTER_FLAG.test(flags)
}
