import { stat } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { type Command, InvalidArgumentError, Option } from 'commander'
import { TexelithError } from '../../base/error.ts'
import type { WebGLBenchmarkResult } from '../../benchmark/compare-drivers.ts'
import { MAX_FRAME_COUNT, resolveFrameCounts } from '../../benchmark/timing.ts'
import { encodePng } from '../../io/texture/png/encode-png.ts'
import { differenceImage } from '../../testing/difference-image.ts'
import { benchmarkInChromium, type PageBenchmarkOptions, type PageResult } from '../benchmark-in-chromium.ts'
import { printError } from '../print-error.ts'
import { createDriverOption } from '../run-in-chromium.ts'
import { isInDirectory } from '../serve-directory.ts'
import { addTimeoutOption, createTimeoutSignal, type TimeoutOptions } from '../timeout.ts'
import { UsageError } from '../usage-error.ts'
import { createIntegerParser, parseNumber, parseSize } from '../values.ts'
import { checkOutputPaths, writeOutput } from '../write-output.ts'

type BenchmarkOptions = Omit<PageBenchmarkOptions, 'root'> &
  TimeoutOptions & { root?: string; output?: string; json?: boolean }

const MAX_WAIT_SECONDS = 3600

function parseWait(text: string): number {
  const seconds = parseNumber(text)
  if (seconds < 0 || seconds > MAX_WAIT_SECONDS)
    throw new InvalidArgumentError(`Expected seconds from 0 to ${MAX_WAIT_SECONDS}.`)
  return seconds
}

/** `texelith benchmark PAGE`: times a WebGL page on texelith and on the browser's driver, and compares the images. */
export function addBenchmarkCommand(program: Command): void {
  const { frames, warmup } = resolveFrameCounts({})
  const command = program
    .command('benchmark')
    .description("time a WebGL page on texelith and on a local Chromium's driver, and compare their images")
    .argument('<page>', 'an HTML file')
    .option('--root <directory>', "the directory to serve (default: the page's)")
    .addOption(
      new Option('--size <WxH>', "the window's size")
        .argParser(parseSize)
        .default({ width: 1280, height: 720 }, '1280x720'),
    )
    .addOption(createDriverOption("the browser's driver"))
    .option('--frames <count>', 'timed frames', createIntegerParser(1, MAX_FRAME_COUNT), frames)
    .option('--warmup <count>', 'untimed frames after the first', createIntegerParser(0, MAX_FRAME_COUNT), warmup)
    .option('--wait <seconds>', 'the time between the end of loading and the first frame', parseWait, 1)
    .option(
      '--tolerance <levels>',
      'ignore differences of up to this many levels of 255',
      createIntegerParser(0, 255),
      0,
    )
    .option('-o, --output <directory>', 'write texelith.png, browser.png and difference.png there')
    .option('--json', 'print the results as JSON')
  addTimeoutOption(command).action(runBenchmark)
}

function formatTable({ texelith, browser, difference }: WebGLBenchmarkResult<PageResult>): string {
  const formatRow = (label: string, cells: readonly string[]): string =>
    label.padEnd(18) + cells.map((cell) => cell.padStart(12)).join('')
  const keys =
    texelith.times && browser.times ? (['firstFrame', 'median', 'spread'] as const) : (['firstFrame'] as const)
  const formatTimes = (result: PageResult): string[] => keys.map((key) => `${result[key]?.toFixed(1)} ms`)
  const ratios = keys.slice(0, 2).map((key) => (Number(browser[key]) / Number(texelith[key])).toFixed(2))
  const psnr = Number.isFinite(difference.psnr) ? ` PSNR ${difference.psnr.toFixed(1)} dB.` : ''
  return [
    `${browser.image.width}x${browser.image.height}. The browser's driver is ${browser.name}.`,
    formatRow('', ['cold', 'warm', 'spread'].slice(0, keys.length)),
    formatRow('texelith', formatTimes(texelith)),
    formatRow('browser', formatTimes(browser)),
    formatRow('browser / texelith', ratios),
    ...(keys.length > 1 ? [] : ['The page has no animation loop that draws, so it has no warm frames.']),
    difference.message + psnr,
  ].join('\n')
}

const formatJson = (result: WebGLBenchmarkResult<PageResult>): string =>
  JSON.stringify(result, (key, value) => (key === 'image' ? { width: value.width, height: value.height } : value), 2)

async function runBenchmark(pagePath: string, options: BenchmarkOptions): Promise<void> {
  const signal = createTimeoutSignal(options)
  const path = resolve(pagePath)
  const root = resolve(options.root ?? dirname(path))
  if (!/\.html?$/i.test(path)) throw new UsageError(`"${pagePath}" must be an .html file`)
  if (!isInDirectory(path, root)) throw new UsageError(`"${pagePath}" is not in --root "${options.root}"`)
  if (!(await stat(path).catch(() => undefined))?.isFile())
    throw new TexelithError('file-not-found', `"${pagePath}" is not a file. Pass the path of a local page.`)
  const { result, warning } = await benchmarkInChromium(path, { ...options, root, signal })
  if (warning) printError(`warning: ${warning}`)
  process.stdout.write(`${options.json ? formatJson(result) : formatTable(result)}\n`)

  const { output, tolerance } = options
  if (!output) return
  const [texelith, browser] = [result.texelith.image, result.browser.image]
  const images = Object.entries({ texelith, browser, difference: differenceImage(texelith, browser, { tolerance }) })
  const getPath = (name: string): string => join(output, `${name}.png`)
  await checkOutputPaths(images.map(([name]) => getPath(name)))
  for (const [name, image] of images) await writeOutput(getPath(name), encodePng(image))
}
