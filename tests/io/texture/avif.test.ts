import { inspectTexture, loadTexture } from 'texelith/io'
import { expect, test } from 'vitest'
import { createAvifFile, join } from './samples.ts'
import { createPhoto, getMaxDifference } from './test-images.ts'

/** Red is 0 1 2 in the top row, and 3 4 5 in the bottom row. */
const data = Uint8Array.from({ length: 24 }, (_, index) => (index % 4 === 3 ? 255 : index >> 2))
const file = await createAvifFile({ width: 3, height: 2, data }, { lossless: true })
const findText = (bytes, text) => Buffer.from(bytes).indexOf(text)
const toBigEndian = (...values) => values.flatMap((value) => [value >>> 24, value >> 16, value >> 8, value])

function patchFile(bytes, text, offset, values) {
  const patched = bytes.slice()
  patched.set(values, findText(bytes, text) + offset)
  return patched
}

/** Appends an essential property to the only item of `bytes`, and adjusts the box sizes and the item's offset. */
function addProperty(bytes, type, payload) {
  const box = join(toBigEndian(8 + payload.length), type, payload)
  const ipmaStart = findText(bytes, 'ipma') - 4
  const ipmaEnd = ipmaStart + Buffer.from(bytes).readUInt32BE(ipmaStart)
  const propertyIndex = bytes[ipmaStart + 18] + 1
  const result = Buffer.from(
    join(bytes.slice(0, ipmaStart), box, bytes.slice(ipmaStart, ipmaEnd), 0x80 | propertyIndex, bytes.slice(ipmaEnd)),
  )
  const increase = (text, offset, amount) => {
    const position = findText(result, text) + offset
    result.writeUInt32BE(result.readUInt32BE(position) + amount, position)
  }
  result[findText(result, 'ipma') + 14] = propertyIndex
  increase('ipco', -4, box.length)
  increase('ipma', -4, 1)
  for (const parent of ['iprp', 'meta']) increase(parent, -4, box.length + 1)
  increase('iloc', 18, box.length + 1)
  return new Uint8Array(result)
}

test('a lossy file is close to its source', async () => {
  const image = createPhoto(48, 32, { opaque: true })
  const { levels } = await loadTexture(await createAvifFile(image, { quality: 100, subsample: 3 }))
  expect(getMaxDifference(levels[0], image.data)).toBeLessThanOrEqual(2)
})

test('10 bits give floats, or bytes with `srgb: true`', async () => {
  const source = Uint16Array.of(1, 513, 1022, 1023)
  const bytes = await createAvifFile({ width: 1, height: 1, data: source }, { lossless: true, bitDepth: 10 })
  const { texture, encoding } = await inspectTexture(bytes)
  expect([texture.format, encoding]).toEqual(['rgba32float', '10-bit AV1'])
  expect(Array.from(texture.levels[0], (value) => Math.round(value * 1023))).toEqual([...source])
  expect([...(await loadTexture(bytes, { srgb: true })).levels[0]]).toEqual([0, 128, 255, 255])
})

test.each([
  [{ irot: 1 }, [2, 5, 1, 4, 0, 3]],
  [{ irot: 2 }, [5, 4, 3, 2, 1, 0]],
  [{ irot: 3 }, [3, 0, 4, 1, 5, 2]],
  [{ imir: 0 }, [3, 4, 5, 0, 1, 2]],
  [{ imir: 1 }, [2, 1, 0, 5, 4, 3]],
  [{ irot: 1, imir: 0 }, [0, 3, 1, 4, 2, 5]],
  [{ irot: 1, imir: 1 }, [5, 2, 4, 1, 3, 0]],
])('applies %o unless `exifOrientation` is false', async (properties, expected) => {
  const bytes = Object.entries(properties).reduce((result, [type, value]) => addProperty(result, type, [value]), file)
  const loadRed = async (options) => [...(await loadTexture(bytes, options)).levels[0]].filter((_, i) => i % 4 === 0)
  expect(await loadRed({})).toEqual(expected)
  expect(await loadRed({ exifOrientation: false })).toEqual([0, 1, 2, 3, 4, 5])
})

test.each([
  ['unsupported-format', /Animated AVIF/, patchFile(file, 'avif', 0, join('avis'))],
  ['unsupported-format', /matrix coefficients 14/, patchFile(file, 'nclx', 8, [0, 14])],
  ['unsupported-format', /clean aperture/, addProperty(file, 'clap', toBigEndian(1, 1, 2, 1, 0, 1, 0, 1))],
  ['invalid-size', /60000/, patchFile(file, 'ispe', 8, toBigEndian(60000))],
  ['corrupt-file', /does not decode/, patchFile(file, 'ispe', 8, toBigEndian(4))],
])('fails as %s with %s', async (code, message, bytes) => {
  await expect(loadTexture(bytes)).rejects.toMatchObject({ code, message: expect.stringMatching(message) })
})
