// The manual's recipes for test runners, with the built package installed outside the checkout. `npm run build` comes first.

import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { build } from 'esbuild'
import { chromium } from 'playwright-core'
import { encodePng } from 'texelith/io'
import { hashImage, readImage } from 'texelith/testing'
import { beforeAll, expect, onTestFinished, test } from 'vitest'
import { findChromium } from '../../src/cli/find-chromium.ts'
import { PAGES } from '../docs/manual.ts'
import { PROJECT_ROOT, startServer } from '../support/server.ts'
import { useTempDirectory } from '../support/temp-directory.ts'
import { installApp, runProcess } from './install.ts'

const RECIPES = new Map(
  PAGES.flatMap(({ text }) => [...text.matchAll(/^```js recipe\n\/\/ (\S+)\n(.*?)^```/gms)]).map(([, name, code]) => [
    name,
    code,
  ]),
)
const TOOLS = ['three', 'jest', 'jest-environment-jsdom', 'jsdom', 'happy-dom', '@playwright/test']
const CHROMIUM = findChromium([chromium.executablePath()])
const NODE_REPORTERS = /`node (--test --test-reporter.*?)`/.exec(PAGES.map(({ text }) => text).join())[1].split(' ')

const root = useTempDirectory()
const referenceGolden = join(root, 'node-test/goldens/third-frame.png')

function writeFile(path: string, contents: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, contents)
}

/** A project with the named recipes and files of recipe-checks/, and an unused golden in `goldenDirectory`. */
function createProject(name: string, fileNames: string[], goldenDirectory = 'goldens'): string {
  const directory = join(root, name)
  // Vite serves no setup file from outside the project.
  cpSync(join(root, 'node_modules/texelith'), join(directory, 'node_modules/texelith'), { recursive: true })
  writeFile(join(directory, 'package.json'), '{ "type": "module" }')
  writeFile(join(directory, goldenDirectory, 'unused.png'), encodePng({ width: 1, height: 1, data: new Uint8Array(4) }))
  if (existsSync(referenceGolden)) cpSync(referenceGolden, join(directory, goldenDirectory, 'third-frame.png'))
  for (const fileName of ['app.js', ...fileNames]) {
    if (RECIPES.has(fileName)) writeFile(join(directory, fileName), RECIPES.get(fileName))
    else cpSync(new URL(`recipe-checks/${fileName}`, import.meta.url), join(directory, fileName))
  }
  return directory
}

/** Runs a tool in CI mode, in which no golden is written, and returns its output. */
async function runTool(directory: string, script: string, args: string[], env = {}): Promise<string> {
  const scriptPath = join(root, 'node_modules', script)
  const run = runProcess(directory, process.execPath, [scriptPath, ...args], { CI: '1', CHROMIUM, ...env })
  const { stdout, stderr } = await run.catch((error) => expect.fail(error.stdout + error.stderr))
  return stdout + stderr
}

const createReport = (goldenDirectory: string) =>
  `No test uses this golden:\n  ${join(goldenDirectory, 'unused.png')}\n`

let nodeTestOutput: string

// node:test writes the golden that every other runner must match.
beforeAll(async () => {
  await installApp(root)
  mkdirSync(join(root, 'node_modules/@playwright'))
  for (const tool of TOOLS)
    symlinkSync(join(PROJECT_ROOT, 'node_modules', tool), join(root, 'node_modules', tool), 'junction')
  const directory = createProject('node-test', ['app.test.mjs'])
  nodeTestOutput = (await runProcess(directory, 'node', NODE_REPORTERS, { CI: '' })).stderr
}, 600_000)

test('node:test', async () => {
  const image = await readImage(referenceGolden)
  expect(new Set(new Uint32Array(image.data.buffer)).size, hashImage(image)).toBeGreaterThan(3)
  expect(nodeTestOutput.trimStart()).toBe(createReport('goldens'))
})

test('Vitest with node, jsdom and happy-dom', async () => {
  const goldenDirectory = '__images__/app.test.js'
  const directory = createProject('vitest', ['vitest.config.js', 'app.test.js', 'loaders.js'], goldenDirectory)
  writeFile(
    join(directory, 'loaders.test.js'),
    `import { expect, test } from 'vitest'
    import { checkLoaders } from './loaders.js'
    test('loaders', () => checkLoaders(expect))`,
  )
  writeFile(
    join(directory, 'environments.config.js'),
    `import config from './vitest.config.js'
    const projects = ['node', 'jsdom', 'happy-dom'].map((name) => ({ extends: true, test: { name, environment: name } }))
    export default { test: { ...config.test, projects } }`,
  )
  const output = await runTool(directory, 'vitest/vitest.mjs', ['run', '--config=environments.config.js'])
  expect(output).toMatch(/Tests +6 passed/)
  expect(output).toContain(createReport(goldenDirectory))
})

test("Vitest's browser mode", async () => {
  const goldenDirectory = '__images__/app.test.js'
  const fileNames = ['vitest.browser.config.js', 'app.test.js', 'native-canvas.browser.js']
  const directory = createProject('vitest-browser', fileNames, goldenDirectory)
  cpSync(join(root, 'node_modules/texelith/dist/gl-inject.js'), join(directory, 'public/gl-inject.js'))
  writeFile(join(directory, 'native-canvas.test.js'), "import './native-canvas.browser.js'")
  const output = await runTool(directory, 'vitest/vitest.mjs', ['run', '--config=vitest.browser.config.js'])
  expect(output).toMatch(/Test Files +2 passed/)
  expect(output).toContain(createReport(goldenDirectory))
  expect(output).not.toMatch(/reloaded|warn/i)
})

test('Jest with jsdom and ES modules', async () => {
  const directory = createProject('jest', ['jest.config.cjs', 'app.test.cjs', 'loaders.js'])
  writeFile(join(directory, 'loaders.test.cjs'), "test('loaders', () => require('./loaders.js').checkLoaders(expect))")
  const output = await runTool(directory, 'jest/bin/jest.js', ['--no-cache', '--runInBand', '--transform={}'], {
    NODE_OPTIONS: '--experimental-vm-modules',
  })
  expect(output).toMatch(/Tests: +2 passed/)
  expect(output).toContain(createReport('goldens'))
})

test.each(['jsdom', 'node'])('Jest with %s, and no flag or transform', async (environment) => {
  const directory = createProject(`jest-${environment}`, ['jest.config.cjs', 'common-js.test.cjs'])
  const output = await runTool(directory, 'jest/bin/jest.js', [`--env=${environment}`, 'common-js'], { CI: '' })
  expect(output).toMatch(/Tests: +4 passed/)
  expect(output).not.toContain('No test uses')
})

test('Playwright', async () => {
  const directory = createProject('playwright', ['app.spec.js'])
  const contents = "import { startApp } from './app.js'; startApp()"
  await build({ stdin: { contents, resolveDir: directory }, bundle: true, outfile: join(directory, 'page.js') })
  const server = await startServer({ root: directory })
  onTestFinished(server.close)
  writeFile(join(directory, 'index.html'), '<body><script src="page.js"></script>')
  const config = {
    forbidOnly: true,
    reporter: [['list'], ['texelith/reporter']],
    use: { baseURL: server.origin, launchOptions: { executablePath: CHROMIUM } },
  }
  writeFile(join(directory, 'playwright.config.js'), `export default ${JSON.stringify(config)}`)
  const output = await runTool(directory, '@playwright/test/cli.js', ['test', '--workers', '1'])
  expect(output).toContain('1 passed')
  expect(output).toContain(createReport('goldens'))
})
