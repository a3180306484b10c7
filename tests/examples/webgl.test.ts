// The hashes of the WebGL examples only guard what this comparison shows to be right.

import { createCanvas } from 'texelith/gl'
import { compareImages } from 'texelith/testing'
import { afterAll, expect, test } from 'vitest'
import { WEBGL_FRAME } from '../../examples/selftest.ts'
import { webglExamples } from '../../examples/webgl/index.ts'
import { openPage } from '../support/page.ts'
import { drawAndRead } from './webgl.page.ts'

const { width: WIDTH, height: HEIGHT } = WEBGL_FRAME
const browser = await openPage(new URL('webgl.page.ts', import.meta.url), { gl: 'swiftshader' })
afterAll(() => browser.close())

test.each(Object.keys(webglExamples))('%s matches SwiftShader', async (name) => {
  const expected = await browser.call('drawAndRead', name, WIDTH, HEIGHT)
  const actual = drawAndRead(name, WIDTH, HEIGHT, createCanvas())
  expect(new Set(new Uint32Array(actual.data.buffer)).size).toBeGreaterThan(1000)
  // SwiftShader snaps vertices to 4 subpixel bits and not 8, so some pixels on edges have other coverage.
  const { pass, message } = compareImages(actual, expected, {
    tolerance: 12,
    maxDifferentPixels: Math.floor((WIDTH * HEIGHT) / 1000),
  })
  expect(pass, message).toBe(true)
})
