// Times the built package from process start: a first frame against an empty script, and 200 small image tests.
// Run: npm run build && npm run script bench/start-up.ts

import { execFileSync } from 'node:child_process'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { summarizeTimes } from '../src/benchmark/timing.ts'

// Inside the project, so that 'texelith' is this package's own dist/.
const workDirectory = fileURLToPath(new URL('../build/start-up', import.meta.url))
const vitest = fileURLToPath(new URL('../node_modules/vitest/vitest.mjs', import.meta.url))

const SCENE = `
import { createRenderer, createTexture, lookAt, perspective, phong, rotationY, sphere } from 'texelith'
const data = new Uint8Array(64 * 64 * 4).map((_, i) => i * 7)
const ball = { mesh: sphere(), material: phong({ map: createTexture({ width: 64, height: 64, data }), specular: [1, 1, 1] }) }
const camera = { view: lookAt([0, 0, 2.5], [0, 0, 0], [0, 1, 0]), projection: perspective(1, 1, 0.1, 10) }
const lights = [{ type: 'ambient', intensity: 0.1 }, { type: 'directional', direction: [0, -1, -1] }]
const createScene = (size, angle) => ({ width: size, height: size, camera, lights, draws: [{ ...ball, world: rotationY(angle) }] })
const renderer = await createRenderer()
`
const FILES = {
  'empty.mjs': '',
  'frame.mjs': `${SCENE}await renderer.render(createScene(256, 0))`,
  'vitest.config.mjs': "export default { test: { include: ['*.test.mjs'], server: { deps: { external: [/dist/] } } } }",
  'images.test.mjs': `import 'texelith/vitest'
import { expect, test } from 'vitest'${SCENE}
for (let i = 0; i < 200; i++) test('angle ' + i, async () => expect(await renderer.render(createScene(128, i))).toMatchImage('angle-' + i))`,
}

function timeNodeProcess(...args: string[]): number {
  const start = performance.now()
  execFileSync(process.execPath, args, { cwd: workDirectory })
  return performance.now() - start
}

const getMedian = (values: number[]) => summarizeTimes(values).median

rmSync(workDirectory, { recursive: true, force: true })
mkdirSync(workDirectory, { recursive: true })
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(workDirectory, name), text)

const pairs = Array.from({ length: 21 }, () => [timeNodeProcess('empty.mjs'), timeNodeProcess('frame.mjs')])
const [emptyMs, frameMs] = [0, 1].map((column) => getMedian(pairs.map((pair) => pair[column])))
console.log(
  `First 256x256 Phong frame: ${(frameMs - emptyMs).toFixed(0)} ms more than an empty script's ${emptyMs.toFixed(0)} ms`,
)

timeNodeProcess(vitest, 'run', '--update')
const testsMs = getMedian(Array.from({ length: 3 }, () => timeNodeProcess(vitest, 'run')))
console.log(`200 image tests of 128x128, with Vitest's start: ${(testsMs / 1000).toFixed(2)} s`)
