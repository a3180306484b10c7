// dist/gl-inject.js as Playwright's init script. `npm run build` comes first.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { launchChromium } from '../../../src/cli/launch-chromium.ts'
import { PROJECT_ROOT, startServer } from '../../support/server.ts'
import { useTempDirectory } from '../../support/temp-directory.ts'

const GET_RENDERER = `new OffscreenCanvas(1, 1).getContext('webgl2').getParameter(0x1f01)`
const REPLY = `onmessage = async ({ data }) =>
  postMessage([data, ${GET_RENDERER}, location.pathname, imported, await (await fetch('data.txt')).text()])`
const FILES = {
  'classic.js': `importScripts('imported.js'); ${REPLY}`,
  'module.js': `import './imported.js'; ${REPLY}`,
  'nested.js': `const child = new Worker('classic.js'); onmessage = ({ data }) => child.postMessage(data); child.onmessage = ({ data }) => postMessage(data)`,
  'imported.js': `globalThis.imported = 'imported'`,
  'data.txt': 'fetched',
}

const root = useTempDirectory()
mkdirSync(join(root, 'workers'))
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(root, 'workers', name), text)
const browser = await launchChromium()
afterAll(() => browser.close())

async function openInjectedPage({ options = {}, headers = {} } = {}) {
  const [server, page] = await Promise.all([startServer({ root, headers }), browser.newPage()])
  onTestFinished(() => page.close().then(server.close))
  await page.addInitScript(`globalThis.texelithOptions = ${JSON.stringify(options)}`)
  await page.addInitScript({ path: join(PROJECT_ROOT, 'dist/gl-inject.js') })
  await page.goto(server.origin)
  return page
}

/** Sends a message before the worker has started, and returns the reply. */
const createRequest = (workerExpression: string) => `new Promise((resolve, reject) => {
  const worker = ${workerExpression}
  worker.onmessage = ({ data }) => resolve(data)
  worker.onerror = (event) => reject(new Error(event.message))
  worker.postMessage('sent')
})`

test('the page and its iframes get texelith, until the uninstall', async () => {
  const page = await openInjectedPage()
  await page.setContent('<iframe srcdoc="text"></iframe>')
  expect(await Promise.all(page.frames().map((frame) => frame.evaluate(GET_RENDERER)))).toEqual([
    'texelith',
    'texelith',
  ])
  expect(await page.evaluate(`texelith.uninstall(), ${GET_RENDERER}`)).not.toBe('texelith')
})

test.each([
  ['classic.js', 'classic', 'classic.js'],
  ['module.js', 'module', 'module.js'],
  ['nested.js', 'classic', 'classic.js'],
])('the worker %s gets texelith, and keeps its location and relative URLs', async (name, type, replyingName) => {
  const page = await openInjectedPage()
  const reply = await page.evaluate(createRequest(`new Worker('workers/${name}', { type: '${type}' })`))
  expect(reply).toEqual(['sent', 'texelith', `/workers/${replyingName}`, 'imported', 'fetched'])
})

test.each(['classic', 'module'])(
  'a %s worker from a blob URL that is revoked at once gets the options',
  async (type) => {
    const page = await openInjectedPage({ options: { portableMath: true } })
    const source = JSON.stringify(`postMessage([${GET_RENDERER}, String(Math.sin).includes('[native code]')])`)
    const workerExpression = `((url) => [new Worker(url, { type: '${type}' }), URL.revokeObjectURL(url)][0])(
    URL.createObjectURL(new Blob([${source}], { type: 'text/javascript' })))`
    expect(await page.evaluate(createRequest(workerExpression))).toEqual(['texelith', false])
  },
)

test.each([
  { options: { workers: false } },
  { headers: { 'Content-Security-Policy': "default-src 'self' 'wasm-unsafe-eval'" } },
])('a worker starts unchanged with %j', async (settings) => {
  const page = await openInjectedPage(settings)
  const [, renderer, pathname] = await page.evaluate<string[]>(createRequest(`new Worker('workers/classic.js')`))
  expect([renderer === 'texelith', pathname]).toEqual([false, '/workers/classic.js'])
})
