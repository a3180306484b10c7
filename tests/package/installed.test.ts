// The built package, installed outside the checkout and used as its users would. `npm run build` comes first.

import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import * as esbuild from 'esbuild'
import { type Browser, chromium } from 'playwright-core'
import { readImage } from 'texelith/testing'
import * as vite from 'vite'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import webpack from 'webpack'
import { findChromium } from '../../src/cli/find-chromium.ts'
import { launchChromium } from '../../src/cli/launch-chromium.ts'
import { ISOLATION_HEADERS, PROJECT_ROOT, startServer } from '../support/server.ts'
import { useTempDirectory } from '../support/temp-directory.ts'
import { renderHash } from './app/scene.js'
import { installApp, packProject, runProcess } from './install.ts'

const appDirectory = useTempDirectory()
const resolveBinary = (name: string) => join(PROJECT_ROOT, 'node_modules/.bin', name)
const CLEAR_TO_RED = 'gl.clearColor(1, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT)'
let browser: Browser
let expected: { hash: string; threads: number }

beforeAll(async () => {
  await installApp(appDirectory)
  browser = await launchChromium()
  expected = { hash: (await renderHash()).hash, threads: 2 }
}, 600_000)
afterAll(() => browser?.close())

/** Opens `url`, optionally injects `imports` and `script`, and returns the page's `globalThis.results`. */
async function getPageResults(url: string, script?: string, imports?: object) {
  const page = await browser.newPage()
  onTestFinished(() => page.close())
  const pageError = new Promise((_, reject) => page.on('pageerror', reject))
  await page.goto(url)
  if (imports) await page.addScriptTag({ type: 'importmap', content: JSON.stringify({ imports }) })
  if (script) await page.addScriptTag({ type: 'module', url: script })
  return Promise.race([pageError, page.evaluate('globalThis.results')])
}

async function serveApp(headers?: Record<string, string>) {
  const server = await startServer({ root: appDirectory, headers })
  onTestFinished(server.close)
  return server.origin
}

function bundleWithEsbuild(entry: string, outfile: string) {
  return esbuild.build({ absWorkingDir: appDirectory, entryPoints: [entry], outfile, bundle: true, format: 'esm' })
}

test('renders in Node without a bundler', async () => {
  expect(JSON.parse((await runProcess(appDirectory, process.execPath, ['node.js'])).stdout)).toEqual(expected)
})

test.each([
  [
    'require',
    [
      '-p',
      `const gl = require('texelith/gl')(1, 1); ${CLEAR_TO_RED}; require('texelith/gl').readCanvas(gl).data.join()`,
    ],
  ],
  [
    'the register entry',
    [
      '--import=texelith/gl/register',
      '--input-type=module',
      '-e',
      `import { readCanvas } from 'texelith/gl'
      const gl = new OffscreenCanvas(1, 1).getContext('webgl2'); ${CLEAR_TO_RED}; console.log(readCanvas(gl).data.join())`,
    ],
  ],
])('gives a WebGL context through %s', async (_, args) => {
  expect((await runProcess(appDirectory, process.execPath, args)).stdout).toBe('255,0,0,255\n')
})

test('has a command', async () => {
  expect((await runProcess(appDirectory, 'node_modules/.bin/texelith', ['--help'])).stdout).toContain('diff')
})

describe('renders on a page, in the worker renderer and through WebGL2', () => {
  const getExpectedResults = () => [expected, expected, 'webgl2']

  test('with Vite dev', async () => {
    const options = { host: '127.0.0.1', port: 0, headers: ISOLATION_HEADERS, watch: null }
    const server = await vite.createServer({ root: appDirectory, logLevel: 'error', server: options })
    onTestFinished(() => server.close())
    await server.listen()
    expect(await getPageResults(server.resolvedUrls?.local[0] ?? '')).toEqual(getExpectedResults())
  })

  test('with Vite build', async () => {
    await vite.build({ root: appDirectory, base: './', logLevel: 'error', build: { outDir: 'vite' } })
    expect(await getPageResults(`${await serveApp()}/vite/index.html`)).toEqual(getExpectedResults())
  })

  test('with webpack', async () => {
    const output = { path: join(appDirectory, 'webpack'), publicPath: '/webpack/' }
    const config = {
      context: appDirectory,
      entry: './page.js',
      output,
      optimization: { minimize: false },
      performance: false,
    }
    const stats = await new Promise((resolve) =>
      webpack({ ...config, mode: 'production' }, (_, result) => resolve(result)),
    )
    expect(stats.toJson('errors-warnings')).toMatchObject({ errors: [], warnings: [] })
    expect(await getPageResults(await serveApp(), '/webpack/main.js')).toEqual(getExpectedResults())
  })

  test('with esbuild', async () => {
    await bundleWithEsbuild('page.js', 'esbuild.js')
    expect(await getPageResults(await serveApp(), '/esbuild.js')).toEqual(getExpectedResults())
  })

  test('with a bare module script', async () => {
    const dist = '/node_modules/texelith/dist'
    const entries = ['io', 'shader', 'testing', 'canvas', 'webgl2'].map((name) => [
      `texelith/${name}`,
      `${dist}/${name}.js`,
    ])
    const imports = Object.fromEntries([['texelith', `${dist}/index.js`], ...entries])
    expect(await getPageResults(await serveApp(), '/page.js', imports)).toEqual(getExpectedResults())
  })
})

test('keeps its threads under a CSP that forbids blob: workers, with explicit asset URLs', async () => {
  await bundleWithEsbuild('strict-page.js', 'strict.js')
  const origin = await serveApp({ 'Content-Security-Policy': "default-src 'self' 'wasm-unsafe-eval'" })
  expect(await getPageResults(origin, '/strict.js')).toEqual([
    expected,
    expected,
    expect.stringMatching(/renderWorkerUrl/),
  ])
})

test.each([
  ['Node', []],
  ['browser mode', ['--browser.enabled']],
])("toMatchImage follows Vitest's rules in %s", { timeout: 180_000 }, async (_, mode) => {
  const goldenDirectory = join(appDirectory, '__images__/image.check.ts')
  const golden = join(goldenDirectory, 'red%3a a%2fb.png')
  const CHROMIUM = findChromium([chromium.executablePath()])
  const runVitest = (RED: string, CI: string, ...args: string[]) =>
    runProcess(appDirectory, resolveBinary('vitest'), ['run', ...mode, ...args], { RED, CI, CHROMIUM })
  rmSync(goldenDirectory, { recursive: true, force: true })

  await expect(runVitest('10', 'true')).rejects.toThrow(/is missing/)
  await runVitest('10', '', '--update=new')
  await expect(runVitest('11', '')).rejects.toThrow(/8 of 8 pixels/)
  expect(readFileSync(join(goldenDirectory, 'failures/red%3a a%2fb.html'), 'utf8')).toContain('8 of 8 pixels')
  expect((await readImage(golden)).data[0]).toBe(10)
  await runVitest('11', 'true', '-u')
  expect((await readImage(golden)).data[0]).toBe(11)
  expect(existsSync(join(goldenDirectory, 'failures/red%3a a%2fb.html'))).toBe(false)
  await expect(runVitest('12', '')).rejects.toThrow(/Put `await` before/)
})

test('has types that check, those of the matcher among them', async () => {
  const options = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--ignoreConfig']
  expect(
    (await runProcess(appDirectory, resolveBinary('tsc'), [...options, 'image.check.ts', 'gl-types.ts'])).stdout,
  ).toBe('')
})

test('satisfies publint and arethetypeswrong', async () => {
  const tarball = await packProject(appDirectory)
  expect((await runProcess(appDirectory, resolveBinary('publint'), [tarball, '--strict'])).stdout).toContain('All good')
  const assets = ['core.wasm', 'codecs.wasm', 'gl-inject.js', 'pool-worker.js', 'render-worker.js']
  const options = ['--profile', 'esm-only', '--no-definitely-typed', '--exclude-entrypoints', ...assets]
  expect((await runProcess(appDirectory, resolveBinary('attw'), [tarball, ...options])).stdout).toContain(
    'texelith/canvas',
  )
})
