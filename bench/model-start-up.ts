// Times a 512x512 image of a glTF model from process start to its PNG: the built command, against three.js in Chromium
// on SwiftShader. Run: npm run build && npm run script bench/model-start-up.ts MODEL.glb

import { execFileSync } from 'node:child_process'
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { summarizeTimes } from '../src/benchmark/timing.ts'
import { findChromium } from '../src/cli/find-chromium.ts'
import { printTable } from './tables.ts'

const [modelPath, roundCount = '5'] = process.argv.slice(2)
if (!modelPath) throw new Error('Pass the path of a GLB file, and optionally the number of rounds.')
const workDirectory = fileURLToPath(new URL('../build/model-start-up', import.meta.url))
const command = fileURLToPath(new URL('../dist/bin.js', import.meta.url))

/** The same job: a generated studio, 4x MSAA and neutral tone mapping. It is bundled before the timing starts. */
const THREE_PAGE = `
import * as THREE from 'three'
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
window.renderModel = async () => {
  const renderer = new THREE.WebGLRenderer({ antialias: true })
  renderer.setSize(512, 512)
  renderer.toneMapping = THREE.NeutralToneMapping
  const loading = new GLTFLoader().loadAsync('model.glb')
  const scene = new THREE.Scene()
  scene.environment = new THREE.PMREMGenerator(renderer).fromScene(new RoomEnvironment()).texture
  scene.add((await loading).scene)
  const { center, radius } = new THREE.Box3().setFromObject(scene).getBoundingSphere(new THREE.Sphere())
  const camera = new THREE.PerspectiveCamera(30, 1, radius, 6 * radius)
  camera.position.setFromSphericalCoords(3 * radius, 1.22, 0.61).add(center)
  camera.lookAt(center)
  renderer.render(scene, camera)
  return renderer.domElement.toDataURL()
}`
const FILES = {
  'index.html': '<!doctype html><script src="page.js"></script>',
  'three.mjs': `import { writeFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'
const args = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--allow-file-access-from-files']
const browser = await chromium.launch({ args, executablePath: ${JSON.stringify(findChromium())} })
const page = await browser.newPage()
await page.goto(pathToFileURL('index.html').href)
writeFileSync('three.png', (await page.evaluate('renderModel()')).split(',')[1], 'base64')
await browser.close()`,
  'print-memory.mjs': `import { isMainThread } from 'node:worker_threads'
if (isMainThread) process.on('exit', () => console.log(process.resourceUsage().maxRSS))`,
}

function runNodeProcess(...args: string[]) {
  const start = performance.now()
  const output = execFileSync(process.execPath, args, { cwd: workDirectory, encoding: 'utf8' })
  return { milliseconds: performance.now() - start, lastLine: output.trim().split('\n').at(-1) }
}

mkdirSync(workDirectory, { recursive: true })
copyFileSync(modelPath, join(workDirectory, 'model.glb'))
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(workDirectory, name), text)
const stdin = { contents: THREE_PAGE, resolveDir: workDirectory }
await build({ stdin, bundle: true, minify: true, outfile: join(workDirectory, 'page.js'), logLevel: 'error' })

const renderArguments = ['render', 'model.glb', '--size', '512x512', '-o', 'texelith.png']
const rounds = Array.from({ length: Number(roundCount) }, () => ({
  texelith: runNodeProcess('--import', './print-memory.mjs', command, ...renderArguments),
  three: runNodeProcess('three.mjs'),
}))
const [texelithMs, threeMs] = (['texelith', 'three'] as const).map(
  (name) => summarizeTimes(rounds.map((round) => round[name].milliseconds)).median,
)
const peakKibibytes = Math.max(...rounds.map(({ texelith }) => Number(texelith.lastLine)))
printTable([
  {
    'texelith, ms': texelithMs,
    'three.js, ms': threeMs,
    ratio: threeMs / texelithMs,
    'texelith, peak MB': (peakKibibytes * 1024) / 1e6,
  },
])
console.log(`The images are in ${workDirectory}.`)
