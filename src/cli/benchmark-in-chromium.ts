// Opens a user's page twice in one Chromium, on texelith and on the browser's driver, and steps both frame by frame.

import { readFile } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import type { Browser, JSHandle, Page } from 'playwright-core'
import { TexelithError } from '../base/error.ts'
import {
  compareDrivers,
  type DriverResult,
  toCanvasImage,
  type WebGLBenchmarkResult,
} from '../benchmark/compare-drivers.ts'
import { type FrameCounts, summarizeTimes, timeRoundRobin } from '../benchmark/timing.ts'
import type { GlDriver } from './launch-chromium.ts'
import { getPageDriverScript, PAGE_DRIVER_NAME, type PageDriver } from './page-driver.ts'
import { receiveFromPage } from './page-transfer.ts'
import { checkBuilt, checkDriver, getDistDirectory, runInChromium } from './run-in-chromium.ts'
import { serveDirectory } from './serve-directory.ts'

export interface PageBenchmarkOptions extends Required<FrameCounts> {
  /** The absolute path of the directory to serve, which contains the page. */
  root: string
  size: { width: number; height: number }
  gl: GlDriver
  /** Seconds between the end of loading and the first frame. */
  wait: number
  tolerance?: number
  /** The directory of `gl-inject.js`. Default: the package's `dist`. */
  scriptDirectory?: string
  signal?: AbortSignal
}

/** A page that draws in no animation frame after its first has no warm times. */
export type PageResult = Pick<DriverResult, 'name' | 'firstFrame' | 'image'> & Partial<DriverResult>

/** How many animation frames a page gets to draw its first image. */
const MAX_START_FRAMES = 30
const MAX_LISTED_URLS = 3

/** The user's page on one driver. */
class PageRun {
  private readonly page: Page
  private readonly label: string
  private readonly failedUrls = new Set<string>()
  private uncaughtError: Error | undefined
  private driver!: JSHandle<PageDriver>
  private firstFrame = 0

  constructor(page: Page, label: string) {
    this.page = page
    this.label = label
    page.on('pageerror', (error) => {
      this.uncaughtError ??= error
    })
    page.on('requestfailed', (request) => this.failedUrls.add(request.url()))
    page.on('response', (response) => {
      if (response.status() >= 400 && !response.url().endsWith('/favicon.ico')) this.failedUrls.add(response.url())
    })
  }

  /** The start of the browser's GPU process is no part of a page's cold time. It must precede `start`. */
  async waitForGpuProcess(): Promise<void> {
    await this.page.evaluate(() => void new OffscreenCanvas(1, 1).getContext('webgl')?.getError())
  }

  /** Loads the page and draws its first image. Returns whether an animation frame drew. */
  async start(url: string, waitSeconds: number): Promise<boolean> {
    await this.page.goto(url, { waitUntil: 'networkidle', timeout: 0 })
    await this.page.waitForTimeout(1000 * waitSeconds)
    this.driver = await this.page.evaluateHandle<PageDriver>(PAGE_DRIVER_NAME)
    const getStatus = () => this.driver.evaluate((driver) => driver.getStatus())
    let status = await getStatus()
    let time: number | null = null
    for (let frame = 0; frame < MAX_START_FRAMES && time === null; frame++) {
      time = await this.runFrame()
      status = await getStatus()
      // A page that drew while it loaded gets one more frame, in case its loop starts with a request for the next.
      if (status.hasImage && frame > 0) break
    }
    if (status.contextCount === 0) {
      const problem = status.hasContextCreationFailed
        ? 'asked for a WebGL context and got none.'
        : 'created no WebGL context. One in a worker or an iframe cannot be timed.'
      throw this.createError('no-context', problem)
    }
    if (!status.hasImage)
      throw this.createError(
        'nothing-drawn',
        `drew nothing on its canvas in ${MAX_START_FRAMES} animation frames. If it starts late, increase --wait.`,
      )
    this.firstFrame = status.setupTime + (time ?? 0)
    return time !== null
  }

  /** Null if the frame drew nothing. */
  async runFrame(): Promise<number | null> {
    const time = await this.driver.evaluate((driver) => driver.runFrame())
    if (!this.uncaughtError) return time
    const location = /https?:\/\/[^/]+(\/\S+:\d+):\d+/.exec(this.uncaughtError.stack ?? '')?.[1]
    const [message] = String(this.uncaughtError).split('\n')
    throw this.createError('page-failed', `threw ${JSON.stringify(message)}${location ? ` at ${location}` : ''}.`)
  }

  async getResult(times: readonly number[]): Promise<PageResult> {
    const { isContextLost } = await this.driver.evaluate((driver) => driver.getStatus())
    if (isContextLost) throw this.createError('context-lost', 'lost its WebGL context.')
    const { name, readback } = await receiveFromPage(await this.driver.evaluateHandle((driver) => driver.getImage()))
    const { firstFrame } = this
    return { name, firstFrame, ...(times.length > 0 && summarizeTimes(times)), image: toCanvasImage(readback) }
  }

  /** A sentence about the requests that failed, or an empty string. */
  describeFailedRequests(): string {
    if (this.failedUrls.size === 0) return ''
    const { origin } = new URL(this.page.url())
    const urls = [...this.failedUrls].slice(0, MAX_LISTED_URLS).map((url) => url.replace(origin, ''))
    const rest = this.failedUrls.size > urls.length ? ` and ${this.failedUrls.size - urls.length} more` : ''
    return `The page could not load ${urls.join(', ')}${rest}. For files outside its directory, pass --root.`
  }

  private createError(code: string, problem: string): TexelithError {
    return new TexelithError(code, `On ${this.label}, the page ${problem} ${this.describeFailedRequests()}`.trimEnd())
  }
}

async function openRun(
  browser: Browser,
  label: string,
  script: string,
  { size }: PageBenchmarkOptions,
): Promise<PageRun> {
  const page = await browser.newPage({ viewport: size })
  await page.addInitScript(script)
  return new PageRun(page, label)
}

async function timePage(browser: Browser, url: string, injectScript: string, options: PageBenchmarkOptions) {
  const { frames, warmup, wait, gl, tolerance } = options
  // The browser's driver is first, so that an error of the page itself is not attributed to texelith.
  const native = await openRun(browser, "the browser's driver", getPageDriverScript(), options)
  await native.waitForGpuProcess()
  const isNativeAnimated = await native.start(url, wait)
  const texelith = await openRun(browser, 'texelith', `${injectScript}\n${getPageDriverScript()}`, options)
  const isAnimated = (await texelith.start(url, wait)) || isNativeAnimated
  const runs = [texelith, native]
  const timers = runs.map((run) => async () => (await run.runFrame()) ?? Number.NaN)
  const times = await timeRoundRobin(timers, isAnimated ? warmup + frames : 0)
  const results = await Promise.all(
    runs.map((run, index) => run.getResult(times[index].slice(warmup).filter(Number.isFinite))),
  )
  checkDriver(gl, results[1].name)
  return { result: compareDrivers(results, tolerance), warning: native.describeFailedRequests() }
}

/** `path` is the absolute path of an HTML file. `warning` is empty unless some of the page's requests failed. */
export async function benchmarkInChromium(
  path: string,
  options: PageBenchmarkOptions,
): Promise<{ result: WebGLBenchmarkResult<PageResult>; warning: string }> {
  const { root, gl, signal, scriptDirectory = getDistDirectory() } = options
  checkBuilt(scriptDirectory, 'gl-inject.js')
  const injectScript = await readFile(join(scriptDirectory, 'gl-inject.js'), 'utf8')
  const server = await serveDirectory(root)
  const url = [server.origin, ...relative(root, path).split(sep).map(encodeURIComponent)].join('/')
  const advice = 'The page must not navigate. If it ran out of memory, use a smaller --size.'
  try {
    return await runInChromium({ gl, signal, taskName: 'the benchmark', advice }, (browser) =>
      timePage(browser, url, injectScript, options),
    )
  } finally {
    server.close()
  }
}
