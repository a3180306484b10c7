import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import * as GL from '../../../src/gl/constants/index.ts'
import type { ImageReadOptions } from '../../../src/gl/image/pixels.ts'
import { type ModulePage, openPage } from '../../support/page.ts'
import { startServer } from '../../support/server.ts'
import { useTempDirectory } from '../../support/temp-directory.ts'
import { createPng, PREMULTIPLIED, STRAIGHT } from './images.ts'
import type { SourceName } from './sources.browser.ts'

const directory = useTempDirectory()
let page: ModulePage
beforeAll(async () => {
  page = await openPage(new URL('sources.browser.ts', import.meta.url), { isolated: false })
}, 120_000)
afterAll(() => page.close())

const readSource = (name: SourceName, options: Partial<ImageReadOptions> = {}, parameter?: unknown) =>
  page.call<{ width: number; height: number; data: number[] }>('readSource', name, options, parameter)

const NO_CONVERSION = { colorSpaceConversion: false }
const approximate = (values: number[]) =>
  values.map((value) => expect.toSatisfy((actual) => Math.abs(actual - value) <= 1))

describe('alpha', () => {
  test.each(['imageData', 'png', 'dataUrlPng', 'densePng', 'frame'] as const)(
    '%s is exact in both forms',
    async (name) => {
      expect(await readSource(name)).toEqual({ width: 2, height: 2, data: STRAIGHT })
      expect((await readSource(name, NO_CONVERSION)).data).toEqual(STRAIGHT)
      expect((await readSource(name, { premultiplyAlpha: true })).data).toEqual(PREMULTIPLIED)
    },
  )

  test.each(['canvas', 'revokedPng'] as const)('%s has only premultiplied colors', async (name) => {
    expect((await readSource(name, { premultiplyAlpha: true })).data).toEqual(PREMULTIPLIED)
    expect((await readSource(name)).data.slice(8)).toEqual(approximate(STRAIGHT.slice(8)))
  })

  test.each(['bitmap', 'clonedBitmap'] as const)('%s keeps its creation option', async (name) => {
    expect((await readSource(name, { premultiplyAlpha: true }, { premultiplyAlpha: 'none' })).data).toEqual(STRAIGHT)
    expect((await readSource(name, {}, { premultiplyAlpha: 'premultiply' })).data).toEqual(PREMULTIPLIED)
  })

  test.each(['canvasBitmap', 'transferredBitmap'] as const)('%s is premultiplied', async (name) => {
    expect((await readSource(name)).data).toEqual(PREMULTIPLIED)
  })

  test.each(['imageData', 'bitmap', 'frame'] as const)('%s is exact in a worker', async (name) => {
    const result = await page.call('readSourceInWorker', name, {}, { premultiplyAlpha: 'none' })
    expect(result).toEqual({ width: 2, height: 2, data: STRAIGHT })
  })
})

describe('color', () => {
  const ENCODED_LAST_PIXEL = approximate([231, 170, 126, 255])

  test("a file's profile applies unless conversion is off", async () => {
    expect((await readSource('linearPng')).data.slice(12)).toEqual(ENCODED_LAST_PIXEL)
    expect((await readSource('linearPng', NO_CONVERSION)).data).toEqual(STRAIGHT)
  })

  test("a bitmap's profile follows its creation option", async () => {
    const options = { premultiplyAlpha: 'none' }
    expect((await readSource('linearBitmap', {}, options)).data.slice(12)).toEqual(ENCODED_LAST_PIXEL)
    expect((await readSource('linearBitmap', {}, { ...options, colorSpaceConversion: 'none' })).data).toEqual(STRAIGHT)
  })

  test.each(['p3ImageData', 'p3Canvas'] as const)('%s is converted to sRGB unless conversion is off', async (name) => {
    expect((await readSource(name)).data).toEqual(approximate([255, 0, 0, 255]))
    expect((await readSource(name, NO_CONVERSION)).data).toEqual([234, 51, 35, 255])
  })

  test('unpackColorSpace converts sRGB unless conversion is off', async () => {
    const options = { colorSpace: 'display-p3' } as const
    expect((await readSource('redCanvas', options)).data).toEqual(approximate([234, 51, 35, 255]))
    expect((await readSource('redCanvas', { ...options, ...NO_CONVERSION })).data).toEqual([255, 0, 0, 255])
  })

  test('a 16-bit PNG keeps its precision in floats', async () => {
    const gray = Math.fround(0x1234 / 0xffff)
    expect((await readSource('grayPng16', { allowFloats: true })).data).toEqual([gray, gray, gray, 1])
    expect((await readSource('grayPng16')).data).toEqual([0x12, 0x12, 0x12, 255])
  })
})

describe('geometry', () => {
  /** By EXIF orientation, the white quadrant in reading order. */
  const WHITE_QUADRANTS = [1, 0, 2, 3, 2, 3, 1, 0]

  test.each([true, false])('EXIF orientation applies, with conversion %s', async (colorSpaceConversion) => {
    for (const [index, whiteQuadrant] of WHITE_QUADRANTS.entries()) {
      const { width, height, data } = await readSource('jpeg', { colorSpaceConversion }, index + 1)
      expect([width, height]).toEqual(index < 4 ? [16, 8] : [8, 16])
      const corners = [0, width - 1, (height - 1) * width, height * width - 1]
      expect(corners.findIndex((corner) => data[4 * corner] > 128)).toBe(whiteQuadrant)
    }
  })

  test("a PNG's eXIf chunk applies", async () => {
    const mirrored = [4, 0, 12, 8].flatMap((offset) => STRAIGHT.slice(offset, offset + 4))
    expect((await readSource('mirroredPng')).data).toEqual(mirrored)
  })

  test('a video frame has its size in pixels, not its display size', async () => {
    expect(await readSource('stretchedFrame')).toEqual({ width: 2, height: 2, data: STRAIGHT })
  })

  test("an SVG image has the element's size", async () => {
    expect(await readSource('svg')).toEqual({ width: 2, height: 1, data: [0, 255, 0, 255, 0, 255, 0, 255] })
  })
})

describe('errors', () => {
  test.each([
    ['closedBitmap', GL.INVALID_VALUE],
    ['detachedImageData', GL.INVALID_VALUE],
    ['emptyImage', GL.INVALID_VALUE],
    ['emptyVideo', GL.INVALID_VALUE],
    ['emptyCanvas', GL.INVALID_VALUE],
    ['closedFrame', GL.INVALID_OPERATION],
    ['lookalike', 'TypeError'],
  ] as const)('%s gives %s', async (name, error) => {
    expect(await readSource(name)).toEqual({ error })
  })

  test('an image of another origin throws SecurityError, even if its file is readable', async () => {
    writeFileSync(join(directory, 'image.png'), createPng())
    const server = await startServer({
      root: directory,
      isolated: false,
      headers: { 'Access-Control-Allow-Origin': '*' },
    })
    onTestFinished(server.close)
    for (const options of [{}, NO_CONVERSION]) {
      expect(await readSource('url', options, `${server.origin}/image.png`)).toEqual({ error: 'SecurityError' })
    }
  })
})
