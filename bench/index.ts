// `npm run bench`: times the selected parts, prints their tables and writes all results as JSON.
import { mkdirSync, writeFileSync } from 'node:fs'
import { availableParallelism, cpus } from 'node:os'
import { basename, dirname } from 'node:path'
import { Argument, Command } from 'commander'
import { loadModel, modelScene } from 'texelith/io'
import { openPage } from '../tests/support/page.ts'
import { type BrowserBenchOptions, type BrowserBenchRow, benchmarkInBrowser, printBrowserRows } from './browser.ts'
import { timeColdStart } from './cold-start/index.ts'
import type { checkOnGpu, timeOnGpu } from './gpu-page.ts'
import { benchmarkImageTests } from './image-tests.ts'
import { benchmarkNative } from './native.ts'
import { measureMemory, timeGrowth, timeSpeedup } from './scaling.ts'
import { suites } from './scenes/index.ts'
import { REFERENCE_SUITE_ID } from './scenes/suite-id.ts'
import { printMeans, printTable } from './tables.ts'
import { benchmarkWebgl, timeDrawCalls } from './webgl.ts'

const command = new Command('npm run bench --')
  .addArgument(
    new Argument('[parts...]', 'what to time').choices([
      ...Object.keys(suites),
      'scaling',
      'gpu',
      'draw-calls',
      'image-tests',
      'cold-start',
    ]),
  )
  .option('--scene <names...>', 'only these scenes of a suite')
  .option('--frames <count>', 'timed frames of each scene in the browser, or through the WebGL context', Number, 15)
  .option('--runs <count>', 'timed runs of each set of image tests', Number, 5)
  .option('--model <files...>', 'also time these glTF or OBJ models')
  .option('--native <directory>', 'also time native llvmpipe, with the harness in this directory')
  .option('--webgl <directory>', "also time this harness's scenes through the WebGL context and as effects")
  .option('--mesa <prefix>', 'a second Mesa to time in addition to the system one', process.env.TEXELITH_MESA)
  .option('-o, --output <file>', 'path of the JSON output', 'build/bench.json')
  .parse()
const options = command.opts<{
  scene?: string[]
  frames: number
  runs: number
  model?: string[]
  native?: string
  webgl?: string
  mesa?: string
  output: string
}>()
const parts =
  command.args.length > 0 || options.model || options.native || options.webgl
    ? command.args
    : [REFERENCE_SUITE_ID, 'glsl']
const threadCounts = [...new Set([1, availableParallelism()])]

async function runBrowserSuite(overrides: Partial<BrowserBenchOptions>): Promise<BrowserBenchRow[]> {
  const { frames, mesa, scene: scenes } = options
  const module = new URL('scenes/index.ts', import.meta.url)
  const rows = await benchmarkInBrowser({ module, exportName: 'referenceScenes', frames, mesa, scenes, ...overrides })
  printBrowserRows(rows)
  printMeans(rows, ({ driver, cores }) => `${driver} on ${cores}`)
  const nodeRows = rows.map((row) => ({ ...row, ratio: row.webgl2.median / row.inNode.median }))
  printMeans(nodeRows, ({ driver, cores }) => `${driver} on ${cores}, texelith in Node`)
  return rows
}

async function runGpuSuite(): Promise<object> {
  const page = await openPage(new URL('gpu-page.ts', import.meta.url), { gl: 'gpu' })
  try {
    const { gpu, rows } = await page.call<Awaited<ReturnType<typeof timeOnGpu>>>('timeOnGpu')
    console.log(gpu)
    return {
      gpu,
      rows: printTable(rows),
      checks: printTable(await page.call<Awaited<ReturnType<typeof checkOnGpu>>>('checkOnGpu')),
    }
  } finally {
    await page.close()
  }
}

async function runScalingSuite(): Promise<object> {
  const speedUp = printTable(await timeSpeedup(availableParallelism()))
  printMeans(speedUp, () => `1 thread on ${availableParallelism()}`)
  return { speedUp, growth: printTable(await timeGrowth()), memory: printTable(await measureMemory(threadCounts)) }
}

const results: Record<string, unknown> = {
  machine: { cpu: cpus()[0].model, cores: availableParallelism(), node: process.version },
}
for (const part of parts) {
  console.log(`\n${part}`)
  if (part === 'gpu') results.gpu = await runGpuSuite()
  else if (part === 'scaling') results.scaling = await runScalingSuite()
  else if (part === 'draw-calls') results[part] = printTable(timeDrawCalls())
  else if (part === 'image-tests') results[part] = printTable(await benchmarkImageTests(options.runs))
  else if (part === 'cold-start') results[part] = printTable(await timeColdStart(5))
  else results[part] = await runBrowserSuite(part === REFERENCE_SUITE_ID ? {} : { exportName: part })
}
for (const file of options.model ?? []) {
  const data = modelScene(await loadModel(file), { width: 1280, height: 720 })
  results[basename(file)] = await runBrowserSuite({ data, scenes: [basename(file)] })
}
if (options.native) {
  const rows = printTable(await benchmarkNative(options.native, threadCounts, options.mesa))
  printMeans(rows, ({ material, threads }) => `${material} on ${threads}`)
  results.native = rows
}
if (options.webgl) {
  const rows = printTable(await benchmarkWebgl(options.webgl, threadCounts, options.frames, options.scene))
  printMeans(rows, ({ threads }) => `compileEffect on ${threads}`)
  results.webgl = rows
}
mkdirSync(dirname(options.output), { recursive: true })
writeFileSync(options.output, JSON.stringify(results))
console.log(`Wrote ${options.output}`)
