// The command loads dist/gl-inject.js, so `npm run build` comes first.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { run } from 'texelith/cli'
import { readImage } from 'texelith/testing'
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { serveDirectory } from '../../src/cli/serve-directory.ts'
import { useTempDirectory } from '../support/temp-directory.ts'

const root = useTempDirectory()
const [stdoutWrite, stderrWrite] = [process.stdout, process.stderr].map((stream) =>
  vi.spyOn(stream, 'write').mockReturnValue(true),
)
const getText = (spy: typeof stdoutWrite) => spy.mock.calls.join('')
const CONTEXT = `const gl = document.body.appendChild(document.createElement('canvas')).getContext('webgl2');`

beforeEach(() => {
  stdoutWrite.mockClear()
  stderrWrite.mockClear()
})

function benchmarkScript(script: string, ...args: string[]): Promise<number> {
  const path = join(root, 'my page.html')
  writeFileSync(path, `<!doctype html><body><script type="module">${script}</script>`)
  return run(['benchmark', path, '--wait', '0', '--frames', '3', '--warmup', '2', ...args])
}

test('times an animation with the same clock and random numbers on both drivers', async () => {
  const script = `${CONTEXT}
    if (!crossOriginIsolated) throw new Error('not isolated')
    const isTexelith = gl.getParameter(gl.RENDERER) === 'texelith'
    cancelAnimationFrame(requestAnimationFrame(() => { throw new Error('cancelled') }))
    requestAnimationFrame(async function draw(time) {
      requestAnimationFrame(draw)
      await null
      gl.bindFramebuffer(gl.FRAMEBUFFER, null)
      gl.disable(gl.SCISSOR_TEST)
      gl.clearColor(Math.round(time) / 255, Math.round(255 * Math.random()) / 255, (new Date() % 200) / 255, 1)
      gl.clear(gl.COLOR_BUFFER_BIT)
      gl.enable(gl.SCISSOR_TEST)
      gl.scissor(0, 0, 2, 1)
      gl.clearColor(Number(isTexelith), 0, 0, 1)
      gl.clear(gl.COLOR_BUFFER_BIT)
      gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer())
    })`
  const output = join(root, 'images')
  expect([await benchmarkScript(script, '--json', '-o', output), getText(stderrWrite)]).toEqual([0, ''])
  const { texelith, browser, difference } = JSON.parse(getText(stdoutWrite))
  expect([texelith.name, browser.name]).toEqual(['texelith', expect.stringContaining('SwiftShader')])
  for (const { times, firstFrame, median, image } of [texelith, browser]) {
    expect([times.length, firstFrame > 0, median > 0, image]).toEqual([3, true, true, { width: 300, height: 150 }])
  }
  expect(difference).toMatchObject({ differentPixels: 2, bounds: { x: 0, y: 149, width: 2, height: 1 } })
  const images = await Promise.all(
    ['texelith', 'browser', 'difference'].map((name) => readImage(join(output, `${name}.png`))),
  )
  // Red is the time of the sixth frame in the first pixel, and differs in the first pixel of the last row.
  expect(images.map(({ data }) => data[4 * 300 * 149])).toEqual([255, 0, 255])
  expect(images[0].data[0]).toBe(100)
})

test('gives only cold times for a page that draws once', async () => {
  expect(await benchmarkScript(`${CONTEXT} gl.clearColor(0, 1, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT)`)).toBe(0)
  expect(getText(stdoutWrite)).toMatch(
    /cold\ntexelith +[\d.]+ ms\nbrowser +[\d.]+ ms\n.*\n.*no warm frames.\nThe images are identical/,
  )
})

test.each([
  ['cannot load a module', `import './missing.js'`, /created no WebGL context.*\/missing\.js.*--root.*\[no-context\]/],
  [
    'throws',
    `${CONTEXT}\nrequestAnimationFrame(() => gl.missing())`,
    /threw "TypeError: .*missing.* at \/my%20page.html:2\..*\[page-failed\]/,
  ],
  ['never draws', CONTEXT, /drew nothing.*--wait.*\[nothing-drawn\]/],
])('reports a page that %s', async (_, script, expected) => {
  expect(await benchmarkScript(script)).toBe(1)
  expect(getText(stderrWrite)).toMatch(expected)
})

test.each([
  [['missing.html'], 1, 'file-not-found'],
  [['scene.js'], 2, 'must be an .html file'],
  [['page.html', '--root', 'src'], 2, 'is not in --root'],
  [['page.html', '--wait', '-1'], 2, 'Expected seconds'],
])('rejects the arguments %j', async (args, status, expected) => {
  expect([await run(['benchmark', ...args]), getText(stderrWrite)]).toEqual([status, expect.stringContaining(expected)])
})

test('the server serves no file outside its directory', async () => {
  mkdirSync(join(root, 'site'))
  for (const path of ['site/inside.txt', 'outside.txt']) writeFileSync(join(root, path), 'text')
  const server = await serveDirectory(join(root, 'site'))
  onTestFinished(server.close)
  const responses = await Promise.all(
    ['inside.txt', '..%2Foutside.txt', '%'].map((path) => fetch(`${server.origin}/${path}`)),
  )
  expect(responses.map(({ status }) => status)).toEqual([200, 403, 404])
})
