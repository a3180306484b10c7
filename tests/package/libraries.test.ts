// Unmodified WebGL libraries on the built package, installed outside the checkout. `npm run build` comes first.

import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { build } from 'esbuild'
import type { Browser, Page } from 'playwright-core'
import { decodePng } from 'texelith/io'
import { compareImages, hashImage } from 'texelith/testing'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { getOrCreate } from '../../src/base/get-or-create.ts'
import { launchChromium } from '../../src/cli/launch-chromium.ts'
import { firefoxPath, RESULT_PREFIX, runPageInFirefox } from '../engines/engines.ts'
import { PROJECT_ROOT, startServer } from '../support/server.ts'
import { useTempDirectory } from '../support/temp-directory.ts'
import { installApp, runProcess } from './install.ts'
import { writeAssets } from './libraries/assets.ts'

/** PNG data: URLs by scene. */
type Images = Record<string, string>

const LIBRARIES = ['three', 'three-webgpu', 'react-three-fiber', 'pixi', 'babylon', 'regl', 'twgl', 'gl']
const PACKAGES = ['three', '@react-three/fiber', 'react', 'pixi.js', '@babylonjs/core', 'regl', 'twgl.js']
/** What the packages print without texelith too: banners, deprecations, and happy-dom's warning at Vitest's teardown. */
const LIBRARY_OUTPUT = /^BJS - .*Babylon\.js v|THREE\.Clock|require\("three"\)|--trace-deprecation|^Scripts may close/
/** Of 16,384 pixels. They differ at the edges of shadows and triangles, which the specification leaves open. */
const SWIFTSHADER_TOLERANCE = { tolerance: 8, maxDifferentPixels: 80 }
/** Chromium and @napi-rs/canvas antialias glyphs differently. A missing or displaced stroke differs by over 200. */
const TEXT_TOLERANCE = { tolerance: 110 }

const root = useTempDirectory()
let browser: Browser
let server: Awaited<ReturnType<typeof startServer>>
let missingCanvasError: string

function linkPackage(name: string): void {
  const path = join(root, 'node_modules', name)
  mkdirSync(dirname(path), { recursive: true })
  symlinkSync(join(PROJECT_ROOT, 'node_modules', name), path, 'junction')
}

const PORTABLE_MATH = { TEXELITH_PORTABLE_MATH: '1' }
const nodeRuns = new Map<string, Promise<{ images: Images; output: string }>>()

/** The process must exit by itself. The program for npm's `gl` gets no globals. */
const drawInNode = (library: string) =>
  getOrCreate(nodeRuns, library, async () => {
    const flags = library === 'gl' ? [] : ['--import=texelith/gl/register']
    const { stdout, stderr } = await runProcess(root, process.execPath, [...flags, 'node.js', library], PORTABLE_MATH)
    return { images: JSON.parse(readFileSync(join(root, `${library}.json`), 'utf8')), output: stdout + stderr }
  })

async function openBlankPage(): Promise<Page> {
  const page = await browser.newPage()
  onTestFinished(() => page.close())
  await page.goto(server.origin)
  return page
}

const listUnexpectedLines = (output: string) => output.split('\n').filter((line) => line && !LIBRARY_OUTPUT.test(line))

const decodeDataUrl = (url: string) => decodePng(Uint8Array.fromBase64(url.split(',')[1]))

const hashImages = (images: Images) =>
  Object.entries(images).map(([name, url]) => [name, hashImage(decodeDataUrl(url))])

/** For people to look at. */
function saveImage(name: string, url: string): void {
  mkdirSync(join(PROJECT_ROOT, 'build/libraries'), { recursive: true })
  writeFileSync(join(PROJECT_ROOT, 'build/libraries', `${name}.png`), url.split(',')[1], 'base64')
}

beforeAll(async () => {
  await installApp(root)
  cpSync(new URL('libraries', import.meta.url), root, { recursive: true })
  await writeAssets(join(root, 'assets'))
  for (const name of [...PACKAGES, 'jsdom', 'happy-dom']) linkPackage(name)
  const options = { absWorkingDir: root, bundle: true, format: 'esm', external: ['node:*'] } as const
  const entryPoints = LIBRARIES.map((library) => `scenes/${library}.js`)
  await build({ ...options, entryPoints, outdir: 'native', alias: { 'texelith/gl': './native-gl.cjs' } })
  await build({ ...options, entryPoints: ['portable.js', 'worker.js'], outdir: 'bundles' })
  server = await startServer({ root })
  browser = await launchChromium()

  const textRun = runProcess(root, process.execPath, ['--import=texelith/gl/register', 'node.js', 'pixi'])
  missingCanvasError = (await textRun.catch((error) => error)).stderr
  linkPackage('@napi-rs/canvas')
}, 600_000)

afterAll(async () => {
  await browser?.close()
  server?.close()
}, 60_000)

test('text without @napi-rs/canvas fails with an error that names the package', () => {
  expect(missingCanvasError).toMatch(/npm install -D @napi-rs\/canvas\n.*CanvasTextMetrics/s)
})

test.each(LIBRARIES)('%s draws in Node as on SwiftShader, prints no warning and exits', async (library) => {
  const page = await openBlankPage()
  const [{ images, output }, references] = await Promise.all([
    drawInNode(library),
    page.evaluate<Images>(`Promise.all([import('/draw-scenes.js'), import('/native/${library}.js')])
      .then(([{ drawScenes }, module]) => drawScenes(module.default))`),
  ])
  expect(listUnexpectedLines(output)).toEqual([])
  expect(Object.keys(images)).toEqual(Object.keys(references))
  for (const [name, url] of Object.entries(images)) {
    saveImage(`${library}-${name}`, url)
    saveImage(`${library}-${name}-swiftshader`, references[name])
    const image = decodeDataUrl(url)
    const { pass, message } = compareImages(
      image,
      decodeDataUrl(references[name]),
      name === 'text' ? TEXT_TOLERANCE : SWIFTSHADER_TOLERANCE,
    )
    expect.soft(pass, `${name}: ${message}`).toBe(true)
    expect.soft(new Set(image.data).size, `${name} is not blank`).toBeGreaterThan(4)
  }
})

const DRAW_PORTABLE = "import('/bundles/portable.js').then(({ drawScenes, scenes }) => drawScenes(scenes))"

test("with portableMath, three.js has Node's hashes in Chromium", async () => {
  const images = await (await openBlankPage()).evaluate<Images>(DRAW_PORTABLE)
  expect(hashImages(images)).toEqual(hashImages((await drawInNode('three')).images))
})

test("with portableMath, three.js has Node's hashes in Firefox", { timeout: 300_000 }, async ({ skip }) => {
  skip(!firefoxPath && !process.env.CI, 'found no Firefox; CI requires it')
  const printResult = `(result) => dump('\\n${RESULT_PREFIX}' + JSON.stringify(result) + '\\n')`
  writeFileSync(join(root, 'main.mjs'), `${DRAW_PORTABLE}.catch(String).then(${printResult})`)
  const images = await runPageInFirefox<Images>(root)
  expect(images).not.toBeTypeOf('string')
  expect(hashImages(images)).toEqual(hashImages((await drawInNode('three')).images))
})

test("three.js in a user's worker shows Node's image on the page's canvas", async () => {
  const page = await openBlankPage()
  await page.evaluate(`new Promise((onmessage, onerror) => {
    const canvas = document.body.appendChild(document.createElement('canvas')).transferControlToOffscreen()
    const worker = Object.assign(new Worker('/bundles/worker.js', { type: 'module' }), { onmessage, onerror })
    worker.postMessage(canvas, [canvas])
  })`)
  const expected = hashImage(decodeDataUrl((await drawInNode('three')).images.shadows))
  const hashScreenshot = async () => hashImage(decodePng(new Uint8Array(await page.locator('canvas').screenshot())))
  await expect.poll(hashScreenshot, { timeout: 30_000 }).toBe(expected)
})

test('three.js and Pixi draw the same images under jsdom and happy-dom', { timeout: 300_000 }, async () => {
  await Promise.all(['three', 'pixi'].map(drawInNode))
  const args = ['node_modules/vitest/vitest.mjs', 'run', '--config=emulated-dom.config.js']
  const { stdout, stderr } = await runProcess(root, process.execPath, args, PORTABLE_MATH).catch((error) => error)
  expect(listUnexpectedLines(stderr)).toEqual([])
  expect(stdout).toMatch(/Tests +4 passed/)
})
