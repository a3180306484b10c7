import { createHash } from 'node:crypto'
import * as fc from 'fast-check'
import { compareImages, differenceImage, hashImage } from 'texelith/testing'
import { expect, test } from 'vitest'
import { createGradient } from './images.ts'

const changed = createGradient([2, 1, 0, 1], [5, 4, 2, -30])

test('reports how many pixels differ, where and by how much', () => {
  expect(compareImages(changed, createGradient())).toEqual({
    pass: false,
    differentPixels: 2,
    maxDifference: 30,
    psnr: expect.closeTo(10 * Math.log10(255 ** 2 / ((1 + 900) / (48 * 3)))),
    bounds: { x: 2, y: 1, width: 4, height: 4 },
    worst: { x: 5, y: 4, expected: [100, 120, 100, 255], actual: [100, 120, 70, 255] },
    message: expect.stringMatching(/^2 of 48 pixels \(4.2%\) differ, within 4x4 at \(2, 1\).* 30 of 255, at \(5, 4\)/),
  })
})

test('detects any change of one level, in the comparison and in the hash', async () => {
  const change = fc.tuple(fc.nat(7), fc.nat(5), fc.nat(3), fc.constant(-1))
  const property = fc.property(change, (one) => {
    const bounds = { x: one[0], y: one[1], width: 1, height: 1 }
    expect(compareImages(createGradient(one), createGradient())).toMatchObject({
      pass: false,
      differentPixels: 1,
      bounds,
    })
    expect(hashImage(createGradient(one))).not.toBe(hashImage(createGradient()))
  })
  await fc.assert(property, { seed: 1 })
})

test.each([
  [{ tolerance: 29 }, false],
  [{ tolerance: 30 }, true],
  [{ maxDifferentPixels: 1 }, false],
  [{ maxDifferentPixels: 2 }, true],
  [{ tolerance: 1, maxDifferentPixels: 1 }, true],
])('with %o, passing is %s', (options, pass) => {
  expect(compareImages(changed, createGradient(), options).pass).toBe(pass)
})

test('never matches the same bytes in another shape', () => {
  const transposed = { ...createGradient(), width: 6, height: 8 }
  const { pass, message } = compareImages(transposed, createGradient(), { tolerance: 255, maxDifferentPixels: 1000 })
  expect([pass, message]).toEqual([false, 'The image is 6x8, but 8x6 was expected.'])
  expect(hashImage(transposed)).not.toBe(hashImage(createGradient()))
  expect(differenceImage(transposed, createGradient())).toMatchObject({ width: 8, height: 8 })
})

test('marks exactly the differing pixels in the difference image', () => {
  const { data } = differenceImage(changed, createGradient())
  const marked = [...Array(48).keys()].filter((i) => data[i * 4] === 255)
  expect(marked).toEqual([1 * 8 + 2, 4 * 8 + 5])
})

test('hashes the size and the bytes of a view with SHA-256', () => {
  const image = { width: 1, height: 2, data: createGradient().data.subarray(4, 12) }
  expect(hashImage(image)).toBe(createHash('sha256').update('1x2\n').update(image.data).digest('hex'))
})

test.each([
  ['a misspelt option', () => compareImages(changed, changed, { tolerence: 1 }), /tolerance/],
  ['a tolerance that is a fraction', () => compareImages(changed, changed, { tolerance: 0.1 }), /0\.1/],
  ['short data', () => compareImages({ ...changed, height: 7 }, changed), /224/],
  ['a promise', () => hashImage(Promise.resolve(changed)), /await/],
])('rejects %s', (_, act, message) => {
  expect(act).toThrow(expect.objectContaining({ name: 'TexelithError', message: expect.stringMatching(message) }))
})
