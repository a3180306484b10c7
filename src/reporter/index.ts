import { Transform } from 'node:stream'
import {
  isCompleteJestRun,
  isCompletePlaywrightRun,
  isCompleteVitestRun,
  isUnfilteredNodeRun,
  type JestConfig,
  type JestResults,
  type NodeTestEvent,
  type PlaywrightSuite,
  type Vitest,
  type VitestModule,
} from './complete-run.ts'
import { describeUnusedGoldens } from './unused-goldens.ts'
import { openUsageLog } from './usage-log.ts'

/**
 * A reporter for Vitest, Jest, Playwright and node:test, each of which calls only its own methods. After a run in which
 * every test ran and passed, it lists the goldens that none used. It deletes nothing, and does not fail the run.
 *
 * @example
 * export default defineConfig({ test: { reporters: ['default', 'texelith/reporter'] } })
 */
export default class UnusedGoldenReporter extends Transform {
  readonly #takeUsedPaths = openUsageLog()
  readonly #jestConfig: JestConfig
  #vitest: Vitest | undefined
  #playwright: Parameters<typeof isCompletePlaywrightRun> | undefined
  #hasSkippedNodeTest = false

  constructor(jestConfig: JestConfig = {}) {
    super({ writableObjectMode: true })
    this.#jestConfig = jestConfig
  }

  /** For Vitest. */
  onInit(vitest: Vitest): void {
    this.#vitest = vitest
  }

  /** For Vitest. */
  async onTestRunEnd(modules: readonly VitestModule[], errors: readonly unknown[], reason: string): Promise<void> {
    const usedPaths = [...this.#takeUsedPaths(), ...modules.flatMap((module) => module.meta().texelithGoldens ?? [])]
    const vitest = this.#vitest
    if (!vitest || reason !== 'passed' || errors.length > 0 || !(await isCompleteVitestRun(vitest, modules))) return
    const testPaths = modules.map(({ moduleId }) => moduleId)
    process.stderr.write(describeUnusedGoldens({ usedPaths, vitest: { root: vitest.config.root, testPaths } }))
  }

  /** For Jest. */
  onRunComplete(_contexts: unknown, results: JestResults): void {
    if (isCompleteJestRun(this.#jestConfig, results)) process.stderr.write(this.#createReport())
  }

  /** For Playwright. */
  onBegin(config: { forbidOnly: boolean }, suite: PlaywrightSuite): void {
    this.#playwright = [config, suite]
  }

  /** For Playwright. */
  onEnd({ status }: { status: string }): void {
    if (status === 'passed' && this.#playwright && isCompletePlaywrightRun(...this.#playwright))
      process.stderr.write(this.#createReport())
  }

  /** For node:test. The summary without a `file` is that of the run. */
  override _transform(
    { type, data }: NodeTestEvent,
    _encoding: string,
    done: (error: null, text?: string) => void,
  ): void {
    if (type === 'test:pass' && data.skip !== undefined) this.#hasSkippedNodeTest = true
    const hasPassed = type === 'test:summary' && !data.file && data.success && !this.#hasSkippedNodeTest
    done(null, hasPassed && isUnfilteredNodeRun() ? this.#createReport() : undefined)
  }

  #createReport(): string {
    return describeUnusedGoldens({ usedPaths: this.#takeUsedPaths() })
  }
}
