import { readCanvas } from 'texelith/gl'
import { decodePng } from 'texelith/io'
import { expect, test } from 'vitest'
import { useBrowser } from '../../support/browser.ts'
import { createTestContext } from '../fixtures.ts'
import { computeChecksum, drawScene, useSceneProgram } from './scene.ts'

const module = new URL('./page.browser.ts', import.meta.url)
const browser = useBrowser(module)
const nonIsolatedBrowser = useBrowser(module, { isolated: false })

test('every function that reads a canvas sees the current frame', async () => {
  const errors = await browser.call<Record<string, number>>('readWithEachReader')
  // A stream converts to YUV.
  const isStale = ([name, error]: [string, number]) => Math.abs(error) > (name === 'captureStream' ? 4 : 0)
  expect(Object.entries(errors).filter(isStale)).toEqual([])
})

test.each([
  ['premultiplied', [102, 0, 0, 102], {}, false, [102, 0, 120]],
  ['straight', [255, 0, 0, 102], { premultipliedAlpha: false }, false, [102, 0, 120]],
  ['opaque', [102, 0, 0, 102], { alpha: false }, false, [102, 0, 0]],
  ['additive', [102, 51, 0, 0], {}, false, [102, 51, 200]],
  ['partly additive', [255, 102, 0, 51], {}, false, [255, 102, 160]],
  ['transferred', [102, 0, 0, 102], {}, true, [102, 0, 120]],
])(
  'a canvas is composited without timers, and then cleared: %s',
  async (_, color, attributes, isTransferred, expected) => {
    const { readPixels, lastFrameRed } = await browser.call('showCanvas', color, attributes, isTransferred)
    const screenshot = await (await browser.page()).screenshot({ clip: { x: 2, y: 2, width: 1, height: 1 } })
    expect([...decodePng(screenshot).data]).toEqual([...expected, 255])
    expect(readPixels).toEqual([0, 0, 0, attributes.alpha === false ? 255 : 0])
    if (color[3] > 0) expect(lastFrameRed).toBe(attributes.alpha === false ? 102 : 255)
  },
)

test('each frame starts cleared, even if no task runs between two of them', async () => {
  expect(await browser.call('readInConsecutiveFrames')).toEqual([0, 9, 0, 9])
})

test('the size follows the attributes, and only a change clears the canvas', async () => {
  expect(await browser.call('resizeByAttributes')).toEqual({ widths: [5, 6, 300], red: 9 })
})

test.each([false, true])("a context has the browser's classes and exclusivity, with fallback: %s", async (fallback) => {
  expect(await browser.call('describeContext', { fallback })).toEqual({
    isTexelith: !fallback,
    isNativeInstance: true,
    otherContexts: [null, null, null],
    transferError: 'InvalidStateError',
  })
})

test('the fallback is used where the browser gives no WebGL', async () => {
  expect(await browser.call('getFallbackRenderer')).toBe('texelith')
})

test('the uninstall restores every property', async () => {
  expect(await browser.call('listLeftoverPatches')).toEqual([])
})

test("a large frame has Node's bytes, with and without cross-origin isolation", async () => {
  const gl = createTestContext(2, { width: 512, height: 512 })
  useSceneProgram(gl)
  drawScene(gl)
  const expected = [computeChecksum(readCanvas(gl).data)]
  expect(await browser.call('renderLargeFrame')).toEqual(expected)
  expect((await browser.page()).workers()).toHaveLength(2)
  expect(await nonIsolatedBrowser.call('renderLargeFrame')).toEqual(expected)
})
