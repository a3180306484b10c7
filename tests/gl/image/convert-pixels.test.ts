import { expect, test } from 'vitest'
import { isOpaque } from '../../../src/gl/image/convert-pixels.ts'

test.each([0, 1, 4])('isOpaque finds one translucent pixel at any index, in data at byte offset %i', (byteOffset) => {
  const width = 11
  const data = new Uint8Array(byteOffset + 4 * width).subarray(byteOffset)
  for (let index = 0; index < width; index++) data[4 * index + 3] = 255
  expect(isOpaque({ width, height: 1, data })).toBe(true)
  for (let index = 0; index < width; index++) {
    expect(isOpaque({ width, height: 1, data: data.with(4 * index + 3, 127) })).toBe(false)
    data[4 * index + 3] = 254
    expect(isOpaque({ width, height: 1, data })).toBe(false)
    data[4 * index + 3] = 255
  }
})
