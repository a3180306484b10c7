// Times the shader compiler: from source to a first frame in a warm process, then a ray marcher against WebGL2.
// Run: npm run script bench/shaders.ts [FILE...]      Without files, it compiles the effects of examples/effects.

import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { createRenderer } from 'texelith'
import { compileEffect, quadScene } from 'texelith/shader'
import { effectSources } from '../examples/effects/index.ts'
import { summarizeTimes } from '../src/benchmark/timing.ts'
import { benchmarkInBrowser, printBrowserRows } from './browser.ts'

const WARM_UP_ROUND_COUNT = 10
const ROUND_COUNT = 21

const files = process.argv.slice(2).map((file) => [file, readFileSync(file, 'utf8')])
const sources = files.length > 0 ? files : Object.entries(effectSources)

const renderer = await createRenderer()
const rows = []
for (const [filename, source] of sources) {
  const times = []
  for (let round = 0; round < WARM_UP_ROUND_COUNT + ROUND_COUNT; round++) {
    const start = performance.now()
    await renderer.render(quadScene(compileEffect(source, { filename }), { width: 256, height: 256 }))
    times.push(performance.now() - start)
  }
  const { median } = summarizeTimes(times.slice(WARM_UP_ROUND_COUNT))
  rows.push({ effect: basename(filename), 'source to a 256x256 frame, ms': Number(median.toFixed(1)) })
}
renderer.dispose()
console.table(rows)

const module = new URL('../examples/shaders/index.ts', import.meta.url)
printBrowserRows(await benchmarkInBrowser({ module, exportName: 'shaderExamples', frames: 7 }))
