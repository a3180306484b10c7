// Times fifty small three.js image tests from Vitest's start to its exit: in Node on texelith, and in browser mode on
// SwiftShader. Both run the same test files, each against its own goldens. `npm run build` comes first.

import { execFile } from 'node:child_process'
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { chromium } from 'playwright-core'
import { summarizeTimes } from '../src/benchmark/timing.ts'
import { findChromium } from '../src/cli/find-chromium.ts'
import { PROJECT_ROOT } from '../tests/support/server.ts'
import { measurePeakMemory } from './peak-memory.ts'

const TEST_COUNT = 50
/** Vitest isolates test files, so each loads three.js and compiles its shaders again. */
const FILE_COUNTS = [1, 10]

/** Ten geometries in five materials at 256x256. Each test has its own renderer, as independent tests do. */
const SCENE = `import * as THREE from 'three'
import { expect, test } from 'vitest'

const GEOMETRIES = ['Box', 'Sphere', 'Torus', 'TorusKnot', 'Cone', 'Cylinder', 'Capsule', 'Icosahedron', 'Ring', 'Lathe']
const MATERIALS = ['Basic', 'Lambert', 'Phong', 'Standard', 'Physical']

export function defineTest(index) {
  const [geometry, material] = [GEOMETRIES[Math.floor(index / 5)], MATERIALS[index % 5]]
  test(geometry + material, async () => {
    const renderer = new THREE.WebGLRenderer({ antialias: true })
    renderer.setSize(256, 256)
    const map = new THREE.DataTexture(new Uint8Array(16 * 16 * 4).map((_, offset) => offset * 7), 16, 16)
    map.needsUpdate = true
    const mesh = new THREE.Mesh(new THREE[geometry + 'Geometry'](), new THREE['Mesh' + material + 'Material']({ map }))
    const scene = new THREE.Scene().add(mesh, new THREE.AmbientLight(0xffffff, 0.3), new THREE.DirectionalLight(0xffffff, 2))
    const camera = new THREE.PerspectiveCamera(50, 1)
    camera.position.set(1.5, 2, 2.5)
    camera.lookAt(0, 0, 0)
    renderer.render(scene, camera)
    await expect(renderer.domElement).toMatchImage(geometry + material)
    renderer.dispose()
    renderer.forceContextLoss()
  })
}`

function createBrowserConfig(): string {
  const executablePath = findChromium([chromium.executablePath()])
  const launchOptions = { executablePath, args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'] }
  return `import { playwright } from '@vitest/browser-playwright'
const provider = playwright({ launchOptions: ${JSON.stringify(launchOptions)} })
const browser = { enabled: true, headless: true, provider, instances: [{ browser: 'chromium' }] }
export default { test: { setupFiles: ['texelith/vitest'], browser } }`
}

const NODE_CONFIG = "export default { test: { setupFiles: ['texelith/gl/register', 'texelith/vitest'] } }"

/** A project with a copy of the built package. It finds three.js and Vitest in this project's node_modules. */
function createProject(name: string, config: string, fileCount: number): string {
  const directory = join(PROJECT_ROOT, 'build/image-tests', `${name}-${fileCount}`)
  rmSync(directory, { recursive: true, force: true })
  mkdirSync(directory, { recursive: true })
  for (const path of ['dist', 'package.json'])
    cpSync(join(PROJECT_ROOT, path), join(directory, 'node_modules/texelith', path), { recursive: true })
  writeFileSync(join(directory, 'package.json'), '{ "type": "module" }')
  writeFileSync(join(directory, 'vitest.config.js'), config)
  writeFileSync(join(directory, 'scene.js'), SCENE)
  const testsPerFile = TEST_COUNT / fileCount
  for (let fileIndex = 0; fileIndex < fileCount; fileIndex++) {
    const calls = Array.from({ length: testsPerFile }, (_, index) => `defineTest(${fileIndex * testsPerFile + index})`)
    writeFileSync(
      join(directory, `${fileIndex}.test.js`),
      ["import { defineTest } from './scene.js'", ...calls].join('\n'),
    )
  }
  return directory
}

/** Rejects if a test fails. */
function runVitest(directory: string, update: 'new' | 'none') {
  const args = [join(PROJECT_ROOT, 'node_modules/vitest/vitest.mjs'), 'run', `--update=${update}`]
  return promisify(execFile)(process.execPath, args, { cwd: directory })
}

async function timeVitest(directory: string): Promise<number> {
  const start = performance.now()
  await runVitest(directory, 'none')
  return (performance.now() - start) / 1000
}

function measureVitestMemory(directory: string): Promise<number> {
  const run = runVitest(directory, 'none')
  return measurePeakMemory(run.child.pid as number, run)
}

/** The medians of `runCount` alternating runs, after one that writes the goldens and fills Vite's cache. */
export async function benchmarkImageTests(runCount: number) {
  const rows = []
  for (const fileCount of FILE_COUNTS) {
    const node = createProject('texelith', NODE_CONFIG, fileCount)
    const browser = createProject('swiftshader', createBrowserConfig(), fileCount)
    for (const directory of [node, browser]) await runVitest(directory, 'new')
    const pairs: number[][] = []
    while (pairs.length < runCount) pairs.push([await timeVitest(node), await timeVitest(browser)])
    const [nodeSeconds, browserSeconds] = [0, 1].map(
      (column) => summarizeTimes(pairs.map((pair) => pair[column])).median,
    )
    rows.push({
      files: fileCount,
      'texelith, s': nodeSeconds,
      'browser mode, s': browserSeconds,
      ratio: browserSeconds / nodeSeconds,
      'texelith, peak MiB': await measureVitestMemory(node),
      'browser mode, peak MiB': await measureVitestMemory(browser),
    })
  }
  return rows
}
