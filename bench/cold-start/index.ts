// Times a three.js scene from process start to its first image: on the built package, and on SwiftShader in a new Chromium.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { chromium } from 'playwright-core'
import { summarizeTimes } from '../../src/benchmark/timing.ts'
import { findChromium } from '../../src/cli/find-chromium.ts'
import { PROJECT_ROOT } from '../../tests/support/server.ts'

// Inside the project, so that 'texelith' is this package's own dist/.
const WORK_DIRECTORY = join(PROJECT_ROOT, 'build/cold-start')
const MEMORY_SAMPLE_INTERVAL_MS = 20

/** Each prints one line when it has the image. */
const PROGRAMS = {
  texelith: `import 'texelith/gl/register'
    import { drawFirstImage } from './scene.js'
    console.log(drawFirstImage())`,
  swiftshader: `import { chromium } from 'playwright-core'
    const args = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader']
    const browser = await chromium.launch({ executablePath: process.argv[2], args })
    const page = await browser.newPage()
    await page.addScriptTag({ path: 'page.js' })
    console.log(await page.evaluate('scene.drawFirstImage()'))
    await browser.close()`,
}

/** The proportional set size of a process and its descendants, in which shared pages count once. Needs Linux. */
function measureTreeBytes(pid: number | string): number {
  try {
    const kibibytes = Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1])
    const childPids = readdirSync(`/proc/${pid}/task`).flatMap(
      (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g) ?? [],
    )
    return childPids.reduce((sum, childPid) => sum + measureTreeBytes(childPid), 1024 * kibibytes || 0)
  } catch {
    // The process has exited.
    return 0
  }
}

/** Sampling memory takes time, so only a run without it gives a valid `ms`. */
async function runProgram(name: string, { samplesMemory = false } = {}) {
  const args = [`${name}.mjs`, findChromium([chromium.executablePath()]) ?? '']
  const start = performance.now()
  const child = spawn(process.execPath, args, { cwd: WORK_DIRECTORY, stdio: ['ignore', 'pipe', 'inherit'] })
  const closed = once(child, 'close')
  let peakBytes = 0
  const sampleMemory = (): void => {
    peakBytes = Math.max(peakBytes, measureTreeBytes(child.pid as number))
  }
  const timer = samplesMemory ? setInterval(sampleMemory, MEMORY_SAMPLE_INTERVAL_MS) : undefined
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next()
  const ms = performance.now() - start
  await closed
  clearInterval(timer)
  if (!line) throw new Error(`${name}.mjs printed no result. \`npm run build\` comes first.`)
  return { ms, peakBytes, meanByte: Number(line) }
}

/** One row for each renderer, with the median of `runCount` interleaved runs. */
export async function timeColdStart(runCount: number) {
  const entryPoints = [fileURLToPath(new URL('scene.ts', import.meta.url))]
  await build({ entryPoints, outfile: join(WORK_DIRECTORY, 'scene.js') })
  await build({ entryPoints, outfile: join(WORK_DIRECTORY, 'page.js'), bundle: true, globalName: 'scene' })
  const rows = []
  for (const [name, source] of Object.entries(PROGRAMS)) {
    writeFileSync(join(WORK_DIRECTORY, `${name}.mjs`), source)
    // This run also fills the file cache.
    rows.push({ name, times: [] as number[], ...(await runProgram(name, { samplesMemory: true })) })
  }
  for (let run = 0; run < runCount; run++) for (const { name, times } of rows) times.push((await runProgram(name)).ms)
  const medians = rows.map(({ times }) => summarizeTimes(times).median)
  return rows.map(({ name, peakBytes, meanByte }, index) => ({
    renderer: name,
    'first image (ms)': medians[index],
    "fraction of SwiftShader's": medians[index] / medians[1],
    'peak memory (MB)': existsSync('/proc/self/smaps_rollup') ? peakBytes / 1e6 : null,
    'mean byte of the image': meanByte,
  }))
}
