import { execFile } from 'node:child_process'
import { symlinkSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { pathToFileURL } from 'node:url'
import { createCanvas, installWebGL } from 'texelith/gl'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { MAX_IDLE_FRAME_COUNT } from '../../../src/gl/dom/animation-frames.ts'
import { startServer } from '../../support/server.ts'
import { useTempDirectory } from '../../support/temp-directory.ts'
import { useInstalledWebGL, waitForEvent } from './fixtures.ts'

const directory = useTempDirectory()
const jsonPath = join(directory, 'a b.gltf')
writeFileSync(jsonPath, '{"value":1}')

test('installWebGL keeps existing globals, and its undo restores the rest', () => {
  vi.stubGlobal('devicePixelRatio', 3)
  onTestFinished(() => void vi.unstubAllGlobals())
  const [names, originalFetch] = [Object.getOwnPropertyNames(globalThis), fetch]
  const uninstall = installWebGL()
  expect([window === globalThis, devicePixelRatio]).toEqual([true, 3])
  installWebGL()()
  expect(document.createElement('canvas').getContext('webgl2')).toBeInstanceOf(WebGL2RenderingContext)
  uninstall()
  expect(Object.getOwnPropertyNames(globalThis)).toEqual(names)
  expect(fetch).toBe(originalFetch)
})

describe('document', () => {
  useInstalledWebGL()

  test('has a tree of elements', () => {
    const container = document.body.appendChild(document.createElement('div'))
    const canvas = container.appendChild(Object.assign(createCanvas(), { id: 'view' }))
    expect(canvas).toBeInstanceOf(HTMLCanvasElement)
    for (const found of [document.getElementById('view'), document.querySelector('canvas#view')])
      expect(found).toBe(canvas)
    expect(canvas.getRootNode()).toBe(document)
    expect(() => canvas.appendChild(container)).toThrow('contains the parent')
    container.remove()
    expect([canvas.isConnected, document.querySelector('canvas')]).toEqual([false, null])
  })

  test("an element's layout size is its style's, or its own, or the window's", () => {
    const canvas = createCanvas(20, 10)
    canvas.setAttribute('height', '15')
    canvas.style.width = '40px'
    expect(canvas.getBoundingClientRect()).toMatchObject({ width: 40, height: 15 })
    expect(document.body.clientWidth).toBe(innerWidth)
  })

  test('the window dispatches events', () => {
    const listener = vi.fn()
    window.addEventListener('resize', listener)
    window.dispatchEvent(new Event('resize'))
    expect(listener).toHaveBeenCalledOnce()
  })
})

describe('local files', () => {
  useInstalledWebGL()

  test.each([jsonPath, pathToFileURL(jsonPath), encodeURI(jsonPath)])('fetch reads %s', async (input) => {
    for (const response of [await fetch(input), await fetch(new Request(input))]) {
      expect([response.status, response.headers.get('content-type')]).toEqual([200, 'model/gltf+json'])
      expect(await response.json()).toEqual({ value: 1 })
    }
  })

  test.each(['package.json', './package.json?query', '/package.json'])(
    '%s is in the working directory',
    async (url) => {
      expect(await (await fetch(url)).json()).toMatchObject({ name: 'texelith' })
      expect((await fetch(new URL(url, document.baseURI))).ok).toBe(true)
    },
  )

  test('an absent file or a directory gives 404, and an abort rejects', async () => {
    for (const path of ['absent.bin', 'src']) expect((await fetch(path)).status).toBe(404)
    await expect(fetch(jsonPath, { signal: AbortSignal.abort() })).rejects.toMatchObject({ name: 'AbortError' })
  })

  test('hidden files, and files outside the working directory that are not assets, are forbidden', async () => {
    const [secretPath, linkPath] = [join(directory, 'credentials.json'), join(directory, 'link.png')]
    writeFileSync(secretPath, '{}')
    symlinkSync(secretPath, linkPath)
    for (const url of [secretPath, relative('.', secretPath), pathToFileURL(linkPath), '.gitignore', '.ci/run']) {
      const response = await fetch(url)
      expect([response.status, await response.text()]).toEqual([403, ''])
      expect(response.statusText).toContain('outside the working directory')
    }
  })

  test('HTTP requests still reach the server', async () => {
    const server = await startServer({ root: directory })
    onTestFinished(server.close)
    expect(await (await fetch(`${server.origin}/a b.gltf`)).json()).toEqual({ value: 1 })
  })

  async function sendRequest(url: string, responseType: XMLHttpRequestResponseType, isAborted = false) {
    const request = Object.assign(new XMLHttpRequest(), { responseType })
    const events: unknown[] = []
    request.onreadystatechange = () => events.push(request.readyState)
    for (const type of ['load', 'error', 'abort']) request.addEventListener(type, () => events.push(type))
    const ending = waitForEvent(request, 'loadend')
    request.open('GET', url)
    request.send()
    if (isAborted) request.abort()
    await ending
    return { events, status: request.status, response: request.response }
  }

  test('XMLHttpRequest reads files', async () => {
    const events = [1, 2, 3, 4, 'load']
    expect(await sendRequest(jsonPath, '')).toEqual({ events, status: 200, response: '{"value":1}' })
    expect(await sendRequest(jsonPath, 'json')).toMatchObject({ response: { value: 1 } })
    expect(await sendRequest(jsonPath, 'arraybuffer')).toMatchObject({ response: { byteLength: 11 } })
    expect(await sendRequest('absent.bin', '')).toMatchObject({ events, status: 404 })
    expect(await sendRequest('blob:revoked', '')).toMatchObject({ events: [1, 4, 'error'], status: 0 })
    expect(await sendRequest(jsonPath, '', true)).toMatchObject({ events: [1, 4, 'abort'], status: 0 })
  })
})

describe.concurrent('requestAnimationFrame', () => {
  /** Runs `body` in a new process that has only the animation frames installed. */
  function runProgram(body: string): Promise<{ code: unknown; stdout: string; stderr: string }> {
    const resolve = (path: string) => JSON.stringify(new URL(`../../../src/gl/${path}`, import.meta.url))
    const source = `import { installAnimationFrames } from ${resolve('dom/animation-frames.ts')}
      import { Patches } from ${resolve('core/patches.ts')}
      installAnimationFrames(new Patches())
      let frameCount = 0
      process.on('exit', () => console.log(frameCount))
      const loop = () => (frameCount++, requestAnimationFrame(loop))
      ${body}`
    return new Promise((done) =>
      execFile(process.execPath, ['--input-type=module', '-e', source], { env: {} }, (error, stdout, stderr) =>
        done({ code: error?.code ?? 0, stdout: stdout.trim(), stderr }),
      ),
    )
  }

  test('a render loop lets the process exit', async () => {
    expect(await runProgram('requestAnimationFrame(loop)')).toMatchObject({
      code: 0,
      stdout: `${MAX_IDLE_FRAME_COUNT}`,
    })
  })

  test('awaited frames all run', async () => {
    const count = MAX_IDLE_FRAME_COUNT + 5
    const result = await runProgram(
      `for (; frameCount < ${count}; frameCount++) await new Promise(requestAnimationFrame)`,
    )
    expect(result).toMatchObject({ code: 0, stdout: `${count}` })
  })

  test('an exit during an await explains the limit', async () => {
    const result = await runProgram('await new Promise(loop)')
    expect(result).toMatchObject({ code: 13, stderr: expect.stringContaining('await each frame') })
  })

  test("a cancelled callback does not run, and an exception does not stop the frame's others", async () => {
    const result = await runProgram(`
      requestAnimationFrame(() => { cancelAnimationFrame(id); throw new Error('in callback') })
      const id = requestAnimationFrame(() => frameCount += 10)
      requestAnimationFrame(() => frameCount++)`)
    expect(result).toMatchObject({ code: 1, stdout: '1', stderr: expect.stringContaining('in callback') })
  })
})
