// Each format's decoding and rounding, against the definitions in OpenGL ES 3.0 sections 2.1 and 3.8.
import { describe, expect, test } from 'vitest'
import { BLOCK_CODECS, compileCodecs } from '../../src/device/codecs.ts'
import { runTaskSync } from '../../src/device/task.ts'
import {
  createDevice,
  createRandom,
  createRange,
  createTarget,
  createTexture2d,
  drawColored,
  readTexels,
} from './fixtures.ts'

const clamp = (value, min, max) => Math.min(Math.max(value, min), max)
const roundToEven = (value) => (Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value))

// A channel type decodes a code, and rounds a value to the nearest that it represents.
const unorm = (bits) => ({
  bits,
  decode: (code) => code / (2 ** bits - 1),
  round: (value) => Math.round(clamp(value, 0, 1) * (2 ** bits - 1)) / (2 ** bits - 1),
})
const toSigned = (code, bits) => (code >= 2 ** (bits - 1) ? code - 2 ** bits : code)
const snorm = (bits) => {
  const maxCode = 2 ** (bits - 1) - 1
  return {
    bits,
    decode: (code) => Math.max(toSigned(code, bits) / maxCode, -1),
    round: (value) => Math.round(clamp(value, -1, 1) * maxCode) / maxCode,
  }
}
const uint = (bits) => ({ bits, decode: (code) => code, round: (value) => Math.min(value, 2 ** bits - 1) })
const sint = (bits) => ({
  bits,
  decode: (code) => toSigned(code, bits),
  round: (value) => clamp(value, -(2 ** (bits - 1)), 2 ** (bits - 1) - 1),
})
const float = (bits) => ({
  bits,
  decode: (code) =>
    (bits === 16 ? new Float16Array(Uint16Array.of(code).buffer) : new Float32Array(Uint32Array.of(code).buffer))[0],
  round: bits === 16 ? Math.f16round : Math.fround,
})
const ufloat = (bits) => {
  const scale = 2 ** (bits - 5)
  const decode = (code) => {
    const [exponent, mantissa] = [Math.floor(code / scale), (code % scale) / scale]
    if (exponent === 31) return mantissa ? Number.NaN : Infinity
    return exponent ? 2 ** (exponent - 15) * (1 + mantissa) : 2 ** -14 * mantissa
  }
  const round = (value) => {
    const clamped = clamp(value, 0, decode(31 * scale - 1))
    const step = 2 ** Math.max(Math.floor(Math.log2(clamped)), -14) / scale
    return roundToEven(clamped / step) * step
  }
  return { bits, decode, round }
}

/** For each format, its fields from the lowest bits up, and the field that each of R, G, B and A reads. */
const FORMATS = {
  rgb565unorm: [
    [unorm(5), unorm(6), unorm(5)],
    [2, 1, 0],
  ],
  rgba4unorm: [[4, 4, 4, 4].map(unorm), [3, 2, 1, 0]],
  rgb5a1unorm: [[1, 5, 5, 5].map(unorm), [3, 2, 1, 0]],
  rgb10a2unorm: [[10, 10, 10, 2].map(unorm), [0, 1, 2, 3]],
  rgb10a2uint: [[10, 10, 10, 2].map(uint), [0, 1, 2, 3]],
  rg11b10ufloat: [[11, 11, 10].map(ufloat), [0, 1, 2]],
  depth16unorm: [[unorm(16)], [0]],
  depth32float: [[float(32)], [0]],
  stencil8: [[uint(8)], [0]],
}
for (const [suffix, createType, sizes] of [
  ['unorm', unorm, [8, 16]],
  ['snorm', snorm, [8, 16]],
  ['uint', uint, [8, 16, 32]],
  ['sint', sint, [8, 16, 32]],
  ['float', float, [16, 32]],
]) {
  for (const bits of sizes) {
    for (const count of [1, 2, 3, 4])
      FORMATS[`${'rgba'.slice(0, count)}${bits}${suffix}`] = [
        createRange(count).map(() => createType(bits)),
        createRange(count),
      ]
    if (suffix !== 'float' && (suffix !== 'unorm' || bits !== 8)) continue
    FORMATS[`l${bits}${suffix}`] = [[createType(bits)], [0, 0, 0]]
    FORMATS[`a${bits}${suffix}`] = [[createType(bits)], [-1, -1, -1, 0]]
    FORMATS[`la${bits}${suffix}`] = [
      [createType(bits), createType(bits)],
      [0, 0, 0, 1],
    ]
  }
}

const getReadFormat = (format) =>
  format.endsWith('sint') ? 'rgba32sint' : /uint|stencil/.test(format) ? 'rgba32uint' : 'rgba32float'
/** RGBA from `getValue(field, fieldIndex, channel)`, with defaults for the missing channels. */
const mapChannels = ([fields, swizzle], getValue) =>
  [0, 0, 0, 1].map((missing, channel) =>
    fields[swizzle[channel]] ? getValue(fields[swizzle[channel]], swizzle[channel], channel) : missing,
  )

/** 8-bit signed formats are stored with 15 bits, and other normalized formats as f32. */
function expectTexels(format, actual, expected) {
  const tolerance = format.endsWith('8snorm') ? 2 ** -15 : format.endsWith('norm') ? 2 ** -23 : 0
  const isEqual = (a, b) => Object.is(a + 0, b + 0) || Math.abs(a - b) <= tolerance
  const index = expected.findIndex(
    (texel, texelIndex) => !texel.every((value, channel) => isEqual(value, actual[texelIndex][channel])),
  )
  expect(actual[index]).toEqual(expected[index])
  expect(actual).toHaveLength(expected.length)
}

/** Values on both sides of every format's range. */
function createValues(format, count) {
  const random = createRandom(count)
  if (getReadFormat(format) === 'rgba32float')
    return Float32Array.from(
      createRange(4 * count),
      (index) => (random() * 1.5 - 0.4) * (index % 3 ? 1 : 10 ** (12 * random() - 7)),
    )
  const values = createRange(4 * count).map(
    () =>
      Math.floor((random() * 2 ** 32) / 2 ** Math.floor(32 * random())) *
      (format.endsWith('sint') && random() < 0.5 ? -1 : 1),
  )
  return (format.endsWith('sint') ? Int32Array : Uint32Array).from(values)
}

const roundTexels = (format, values) =>
  createRange(values.length / 4).map((texel) =>
    mapChannels(FORMATS[format], (field, _, channel) => field.round(values[4 * texel + channel])),
  )

describe.each(Object.keys(FORMATS))('%s', (format) => {
  const [fields] = FORMATS[format]
  const readFormat = getReadFormat(format)

  test('starts as zero, and decodes random bytes', () => {
    const device = createDevice()
    const texture = createTexture2d(device, format, 7, 5)
    expectTexels(
      format,
      readTexels(device, texture, readFormat),
      new Array(35).fill(mapChannels(FORMATS[format], () => 0)),
    )
    const random = createRandom(fields.length)
    const texelBytes = fields.reduce((sum, { bits }) => sum + bits, 0) / 8
    const bytes = Uint8Array.from(createRange(35 * texelBytes), () => 256 * random())
    device.writeTexture({ texture }, bytes)
    const expected = createRange(35).map((texel) => {
      let word = bytes
        .subarray(texel * texelBytes, (texel + 1) * texelBytes)
        .reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n)
      const codes = fields.map(({ bits }) => {
        const code = Number(BigInt.asUintN(bits, word))
        word >>= BigInt(bits)
        return code
      })
      return mapChannels(FORMATS[format], (field, index) => field.decode(codes[index]))
    })
    expectTexels(format, readTexels(device, texture, readFormat), expected)
  })

  if (/^[la]/.test(format)) return

  test('rounds uploads from a wider format', () => {
    const device = createDevice()
    const texture = createTexture2d(device, format, 9, 4)
    const values = createValues(format, 36)
    device.writeTexture({ texture }, values, { format: readFormat })
    expectTexels(format, readTexels(device, texture, readFormat), roundTexels(format, values))
  })

  if (format.endsWith('snorm')) return

  test('rounds what is drawn and cleared', () => {
    const device = createDevice()
    const { texture, framebuffer } = createTarget(device, format, 12, 1)
    const values = createValues(format, 12)
    for (const x of createRange(12)) {
      const color = values.subarray(4 * x, 4 * x + 4)
      const scissor = { x, y: 0, width: 1, height: 1 }
      if (x === 0) device.clear(framebuffer, { colors: [color] })
      else if (x % 2 || readFormat !== 'rgba32float') device.clear(framebuffer, { colors: [color], scissor })
      else drawColored(device, framebuffer, { color, scissor })
      if (x === 5) device.flush()
    }
    expectTexels(format, readTexels(device, texture, readFormat), roundTexels(format, values))
  })
})

test('rgb9e5ufloat decodes, and rounds to a shared exponent', () => {
  const device = createDevice()
  const texture = createTexture2d(device, 'rgb9e5ufloat', 3, 1)
  device.writeTexture({ texture }, Uint32Array.of(256 | (1 << 9) | (511 << 18) | (16 << 27), 1, -1))
  expect(readTexels(device, texture, 'rgba32float')).toEqual([
    [1, 1 / 256, 511 / 256, 1],
    [2 ** -24, 0, 0, 1],
    [65408, 65408, 65408, 1],
  ])
  device.writeTexture({ texture }, Float32Array.of(1, 0.3, -1, 1.999, 1.003, 0.003, 1e9, 100, 0), {
    format: 'rgb32float',
  })
  expect(readTexels(device, texture, 'rgba32float')).toEqual([
    [1, 77 / 256, 0, 1],
    [2, 1, 0, 1],
    [65408, 128, 0, 1],
  ])
})

test.each(['rgb8unorm-srgb', 'rgba8unorm-srgb'])('%s decodes to linear light, and returns every byte', (format) => {
  const device = createDevice()
  const channelCount = format.indexOf('8')
  const texture = createTexture2d(device, format, 256, 1)
  device.writeTexture(
    { texture },
    Uint8Array.from(createRange(256 * channelCount), (index) => index / channelCount),
  )
  expect(readTexels(device, texture, 'rgba8unorm-srgb')).toEqual(
    createRange(256).map((byte) => [byte, byte, byte, channelCount === 4 ? byte : 255]),
  )
  for (const [byte, [red]] of readTexels(device, texture, 'rgba32float').entries()) {
    expect(red).toBeCloseTo(byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4, 4)
  }
})

test.each(['r8unorm', 'rgb8unorm', 'rgb565unorm', 'r32float', 'rg16float'])(
  'destination alpha is 1 when blending into %s',
  (format) => {
    const device = createDevice()
    const { texture, framebuffer } = createTarget(device, format, 2, 2)
    const component = { operation: 'add', srcFactor: 'dst-alpha', dstFactor: 'zero' }
    const pipeline = {
      targets: [{ colorMask: 15, blend: { color: component, alpha: component, constant: [0, 0, 0, 0] } }],
    }
    for (const _ of createRange(2)) {
      drawColored(device, framebuffer, { color: [1, 0, 0, 0], pipeline })
      expect(readTexels(device, texture)[3]).toEqual([255, 0, 0, 255])
    }
  },
)

test('generated mips are rounded to the format', () => {
  const device = createDevice()
  const texture = createTexture2d(device, 'rgba4unorm', 4, 1, { levelCount: 3 })
  device.writeTexture({ texture }, Uint16Array.of(0xf000, 0xf000, 0xf000, 0x3000))
  device.generateMipmaps(texture)
  expect(readTexels(device, texture, 'rgba8unorm', 1).map(([red]) => red)).toEqual([255, 9 * 17])
  device.writeTexture({ texture }, Uint16Array.of(0x1000, 0, 0, 0))
  device.generateMipmaps(texture)
  expect(readTexels(device, texture, 'rgba8unorm', 2)).toEqual([[0, 0, 0, 0]])
})

test.each([
  ['r32sint', '2d'],
  ['rgba32sint', '2d-array'],
  ['rgba32sint', '3d'],
])('a %s %s texture is sampled unconverted, whatever the filter', (format, kind) => {
  const device = createDevice()
  const [depth, channelCount] = [kind === '2d' ? 1 : 2, format.indexOf('3')]
  const texture = device.createTexture({ kind, format, width: 2, height: 2, depth })
  // As floats these would be NaNs, which the sampler otherwise replaces.
  const data = Int32Array.from(createRange(4 * depth * channelCount), (index) => -1 - index)
  device.writeTexture({ texture }, data)
  const sampler = device.getSampler({ magFilter: 'linear', minFilter: 'linear' })
  const sample = (lookup, coordinates) => {
    const into = new Float32Array(4)
    const inputs = {
      lookup,
      count: 1,
      dimensions: depth + 1,
      coordinates: Float32Array.from(coordinates.slice(0, depth + 1)),
      lod: 0,
      gradients: null,
      gradientSize: 2,
      offset: null,
      channel: 0,
      reference: null,
      into,
    }
    runTaskSync(device.tasks.sampleTexture({ texture, sampler }, inputs))
    return [...new Int32Array(into.buffer)]
  }
  const lastTexel = channelCount === 1 ? [data.at(-1), 0, 0, 1] : [...data.subarray(-4)]
  expect(sample('level', [0.6, 0.6, 0.9])).toEqual(lastTexel)
  expect(sample('fetch', [1, 1, 1])).toEqual(lastTexel)
  expect(sample('fetch', [2, 1, 1])).toEqual([0, 0, 0, 0])
})

test('a box is written and read through strided rows', () => {
  const device = createDevice()
  const texture = device.createTexture({ kind: '2d-array', format: 'r8unorm', width: 4, height: 3, depth: 3 })
  const box = { x: 1, y: 1, z: 1, width: 2, height: 2, depth: 2 }
  device.writeTexture({ texture, box }, Uint8Array.of(1, 2, 99, 3, 4, 99, 99, 5, 6, 99, 7, 8), {
    bytesPerRow: 3,
    bytesPerSlice: 7,
  })
  expect(
    readTexels(device, texture)
      .map(([red]) => red)
      .join(''),
  ).toBe(['000000000000', '000001200340', '000005600780'].join(''))
  const rows = new Uint8Array(12).fill(9)
  device.readTexture({ texture, box: { ...box, z: 2, width: 1, depth: 1 } }, rows, {
    format: 'rgba8unorm',
    bytesPerRow: 8,
  })
  expect([...rows]).toEqual([5, 0, 0, 255, 9, 9, 9, 9, 7, 0, 0, 255])
})

test('compressed blocks are written synchronously into a box, once the codecs are installed', async () => {
  const device = createDevice()
  const texture = createTexture2d(device, 'bc1-rgba-unorm', 6, 4)
  const writeRedBlock = () =>
    device.writeTexture(
      { texture, box: { x: 4, y: 0, z: 0, width: 2, height: 4, depth: 1 } },
      Uint8Array.of(0, 0xf8, 0, 0, 0, 0, 0, 0),
    )
  expect(writeRedBlock).toThrow(expect.objectContaining({ code: 'not-loaded' }))
  device.installCodecs(await compileCodecs(), BLOCK_CODECS)
  writeRedBlock()
  expect(readTexels(device, texture).map(([red]) => red)).toEqual(
    createRange(24).map((texel) => (texel % 6 < 4 ? 0 : 255)),
  )
})

test.each([
  [
    'a box outside the level',
    (device, texture) =>
      device.writeTexture({ texture, box: { x: 3, y: 0, z: 0, width: 2, height: 1, depth: 1 } }, new Uint8Array(8)),
    /width is 2/,
  ],
  ['too little data', (device, texture) => device.writeTexture({ texture }, new Uint8Array(63)), /63/],
  [
    'integers for a normalized texture',
    (device, texture) => device.writeTexture({ texture }, new Uint8Array(64), { format: 'rgba8uint' }),
    /rgba8uint/,
  ],
  [
    'a missing level',
    (device, texture) => device.writeTexture({ texture, level: 1 }, new Uint8Array(64)),
    /level is 1/,
  ],
  ['a format that is not renderable', (device) => createTarget(device, 'rgba8snorm', 1, 1), /renderable/],
])('%s is a named error', (_, act, message) => {
  const device = createDevice()
  expect(() => act(device, createTexture2d(device, 'rgba8unorm', 4, 4))).toThrow(
    expect.objectContaining({ name: 'TexelithError', message: expect.stringMatching(message) }),
  )
})
