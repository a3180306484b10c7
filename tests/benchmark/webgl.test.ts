import { benchmarkWebGL, type WebGLBenchmarkResult } from 'texelith/benchmark'
import { expect, test } from 'vitest'
import { useBrowser } from '../support/browser.ts'

const page = useBrowser(new URL('./webgl.browser.ts', import.meta.url))

test('times a three.js scene on both drivers, with the same frames and random numbers', async () => {
  const result = await page.call<WebGLBenchmarkResult & { isRandomRestored: boolean }>('benchmarkThree')
  const { texelith, browser, difference, isRandomRestored } = result
  expect([texelith.name, browser.name]).toEqual(['texelith', expect.stringContaining('SwiftShader')])
  for (const { times, firstFrame, median, image } of [texelith, browser]) {
    expect([times.length, firstFrame > 0, median > 0]).toEqual([2, true, true])
    expect([image.data[0], image.data[1] > 0, ...image.data.subarray(-4)]).toEqual([3, true, 0, 0, 0, 255])
  }
  expect([difference.pass, isRandomRestored]).toEqual([true, true])
})

test('rejects a setup that makes no context, or returns no synchronous function', async () => {
  expect(await page.call('listErrorMessages')).toEqual(
    ['no WebGL context', 'the function that draws a frame', 'no promise'].map((text) => expect.stringContaining(text)),
  )
})

test('checks its options, and in Node names the command', async () => {
  const setup = () => () => {}
  await expect(benchmarkWebGL(setup, { frames: 0 })).rejects.toThrow('frames is 0')
  await expect(benchmarkWebGL(setup)).rejects.toThrow('texelith benchmark PAGE')
})
