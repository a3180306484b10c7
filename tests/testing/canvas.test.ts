import { join } from 'node:path'
import { build } from 'esbuild'
import { JSDOM, VirtualConsole } from 'jsdom'
import { createRenderer } from 'texelith'
import { createCanvas, createContext, readCanvas } from 'texelith/gl'
import { assertGolden, compareImages, hashImage, readImage } from 'texelith/testing'
import { afterEach, expect, test, vi } from 'vitest'
import { PROJECT_ROOT } from '../support/server.ts'
import { useTempDirectory } from '../support/temp-directory.ts'

const directory = useTempDirectory()
/** Translucent red above transparent black. */
const EXPECTED = { width: 1, height: 2, data: Uint8Array.of(255, 0, 0, 51, 0, 0, 0, 0) }
const UNREADABLE = expect.objectContaining({
  code: 'unreadable-canvas',
  message: expect.stringContaining('texelith/gl/register'),
})

function drawTopRow(create = createContext) {
  const gl = create(1, 2)
  gl.enable(gl.SCISSOR_TEST)
  gl.scissor(0, 1, 1, 1)
  gl.clearColor(0.2, 0, 0, 0.2)
  gl.clear(gl.COLOR_BUFFER_BIT)
  return gl
}

afterEach(() => {
  vi.useRealTimers()
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
})

test('a context and its canvas are their image, top row first with straight alpha', () => {
  const gl = drawTopRow()
  expect([gl, gl.canvas].map(hashImage)).toEqual([hashImage(EXPECTED), hashImage(EXPECTED)])
  expect(compareImages(gl, EXPECTED).pass).toBe(true)
  expect(compareImages(createContext(1, 2), gl.canvas).differentPixels).toBe(1)
})

test('a context of another copy of texelith/gl is read', async () => {
  vi.resetModules()
  const otherCopy = await import('texelith/gl')
  expect(otherCopy.createContext).not.toBe(createContext)
  const gl = drawTopRow(otherCopy.createContext)
  expect(hashImage(gl)).toBe(hashImage(EXPECTED))
  expect(readCanvas(gl)).toEqual(EXPECTED)
})

test('assertGolden reads the frame of the time of the call', async () => {
  const gl = drawTopRow()
  const assertion = assertGolden(gl, join(directory, 'frame.png'), { update: 'new' })
  gl.clearColor(0, 1, 0, 1)
  gl.clear(gl.COLOR_BUFFER_BIT)
  await assertion
  expect(await readImage(join(directory, 'frame.png'))).toEqual(EXPECTED)
})

test('a lost context is an error', () => {
  const gl = drawTopRow()
  gl.getExtension('WEBGL_lose_context').loseContext()
  expect(() => hashImage(gl.canvas)).toThrow(expect.objectContaining({ code: 'context-lost' }))
})

test('a canvas without a context is an error', () => {
  const { document } = new JSDOM('', { virtualConsole: new VirtualConsole() }).window
  for (const canvas of [createCanvas(1, 1), createCanvas(0, 0), document.createElement('canvas')])
    expect(() => hashImage(canvas)).toThrow(UNREADABLE)
})

test("another package's 2D canvas gives its pixels, unless it is blank as a mock's is", () => {
  const createCanvas2d = (data) => ({ width: 1, height: 2, getContext: () => ({ getImageData: () => ({ data }) }) })
  expect(hashImage(createCanvas2d(EXPECTED.data))).toBe(hashImage(EXPECTED))
  expect(() => hashImage(createCanvas2d(new Uint8ClampedArray(8)))).toThrow(UNREADABLE)
})

test('texelith/testing does not import texelith/gl', async () => {
  const options = { absWorkingDir: PROJECT_ROOT, entryPoints: ['src/testing/index.ts'], bundle: true, write: false }
  const paths = Object.keys((await build({ ...options, metafile: true })).metafile.inputs)
  expect(paths).toContain('src/testing/canvas-image.ts')
  expect(paths.filter((path) => path.startsWith('src/gl/'))).toEqual([])
})

test("a renderer in a runner's worker starts two threads of many, also under fake timers", async () => {
  vi.spyOn(process.getBuiltinModule('node:os'), 'availableParallelism').mockReturnValue(32)
  vi.useFakeTimers()
  using renderer = await createRenderer()
  expect(renderer.info.threads).toBe(2)
  vi.stubEnv('JEST_WORKER_ID', '1')
  using inJest = await createRenderer()
  expect(inJest.info.threads).toBe(1)
  vi.stubEnv('TEXELITH_THREADS', '3')
  using configured = await createRenderer()
  expect(configured.info.threads).toBe(3)
})
