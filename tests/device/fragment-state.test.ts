// The fixed-function state that scenes do not reach, with expected values from OpenGL ES 3.0.
import { describe, expect, test } from 'vitest'

import {
  createColorProgram,
  createDevice,
  createProgram,
  createRange,
  createStencilState,
  createTarget,
  createTexture2d,
  drawColored,
  FULL_SCREEN_TRIANGLE,
  readAttribute,
  readTexels,
} from './fixtures.ts'

const readRed = (device, texture, format?) => readTexels(device, texture, format).map(([red]) => red)
const atDepth = (z) => FULL_SCREEN_TRIANGLE.map((value, index) => (index % 3 === 2 ? z : value))

/** Draws into a multisampled attachment, and returns the resolved texels. */
function renderMultisampled(device, format, size, draw) {
  const source = { texture: createTexture2d(device, format, size, size, { sampleCount: 4 }) }
  const framebuffer = device.createFramebuffer({ colors: [source] })
  const destination = { texture: createTexture2d(device, format, size, size) }
  draw(framebuffer)
  device.blit({ source, sourceRect: framebuffer.area, destination, destinationRect: framebuffer.area })
  return readTexels(device, destination.texture, 'rgba32float')
}

test('a masked and scissored clear changes only those channels, stencil bits and pixels', () => {
  const device = createDevice()
  const [color, depth, stencil] = ['rgba8unorm', 'depth32float', 'stencil8'].map((format) => ({
    texture: createTexture2d(device, format, 3, 1),
  }))
  const framebuffer = device.createFramebuffer({ colors: [color], depth, stencil })
  device.clear(framebuffer, { colors: [[1, 1, 1, 1]], depth: 0.25, stencil: 0xa5 })
  device.clear(framebuffer, {
    colors: [[0, 0, 0, 0]],
    depth: 0.3,
    stencil: 0x3c,
    colorMasks: [5],
    stencilMask: 0x0f,
    scissor: { x: 1, y: 0, width: 1, height: 9 },
  })
  expect(readTexels(device, color.texture)).toEqual([
    [255, 255, 255, 255],
    [0, 255, 0, 255],
    [255, 255, 255, 255],
  ])
  expect(readRed(device, depth.texture, 'rgba32float')).toEqual([0.25, Math.fround(0.3), 0.25])
  expect(readRed(device, stencil.texture, 'rgba32uint')).toEqual([0xa5, 0xac, 0xa5])
})

test('eight attachments have their own output, mask and blend, and a null one is skipped', () => {
  const device = createDevice()
  const program = createColorProgram({
    fragment: (stage) => createRange(8).map((output) => createRange(4).map(() => stage.float(output + 1))),
  })
  const colors = createRange(8).map((output) =>
    output === 2 ? null : { texture: createTexture2d(device, 'rg32float', 1, 1) },
  )
  const framebuffer = device.createFramebuffer({ colors })
  const component = { operation: 'add', srcFactor: 'constant-alpha', dstFactor: 'one' }
  const targets = [
    { colorMask: 2, blend: null },
    { colorMask: 15, blend: { color: component, alpha: component, constant: [0, 0, 0, 3] } },
    { colorMask: 15, blend: null },
  ]
  device.clear(framebuffer, { colors: colors.map(() => [100, 200]) })
  drawColored(device, framebuffer, { program, pipeline: { targets } })
  const texels = colors.flatMap((color) =>
    color ? [readTexels(device, color.texture, 'rgba32float')[0].slice(0, 2)] : [],
  )
  expect(texels).toEqual([
    [100, 1],
    [106, 206],
    [4, 4],
    [5, 5],
    [6, 6],
    [7, 7],
    [8, 8],
  ])
})

test('the depth range maps z, and 16-bit depth is rounded before it is tested', () => {
  const device = createDevice()
  const depth = { texture: createTexture2d(device, 'depth16unorm', 1, 1) }
  const { texture, framebuffer } = createTarget(device, 'r8unorm', 1, 1, { depth })
  const viewport = { ...framebuffer.area, minDepth: 0.2, maxDepth: 0.6 }
  drawColored(device, framebuffer, {
    positions: atDepth(0.5),
    color: [0, 0, 0, 0],
    viewport: { ...viewport, maxDepth: 0.5 },
    pipeline: { depthWrite: true },
  })
  expect(readRed(device, depth.texture, 'rgba32float')).toEqual([Math.fround(Math.round(0.425 * 65535) / 65535)])
  drawColored(device, framebuffer, { positions: atDepth(0.125005), viewport, pipeline: { depthCompare: 'equal' } })
  expect(readRed(device, texture)).toEqual([255])
})

test('without a depth or stencil attachment those tests pass', () => {
  const device = createDevice()
  const { texture, framebuffer } = createTarget(device, 'r8unorm', 1, 1)
  drawColored(device, framebuffer, {
    pipeline: { depthCompare: 'never', stencil: createStencilState({ compare: 'never' }) },
  })
  expect(readRed(device, texture)).toEqual([255])
})

test.each([
  ['top', [255, 0, 0, 0]],
  ['bottom', [0, 0, 0, 255]],
])('with row 0 at the %s, a front face stays a front face', (yOrigin, expected) => {
  const device = createDevice()
  const { texture, framebuffer } = createTarget(device, 'r8unorm', 1, 4, { yOrigin })
  drawColored(device, framebuffer, { positions: [-9, 0.5, 0, 9, 0.5, 0, 0, 9, 0], pipeline: { cull: 'back' } })
  drawColored(device, framebuffer, { pipeline: { cull: 'front' } })
  expect(readRed(device, texture)).toEqual(expected)
})

test.each([
  ['top', [0.25, 0.75]],
  ['bottom', [0.75, 0.25]],
])('with row 0 at the %s, the point coordinate increases toward clip -y', (yOrigin, expected) => {
  const device = createDevice()
  const program = createColorProgram({ fragment: (stage) => [createRange(4).map(() => stage.system('pointY'))] })
  const { texture, framebuffer } = createTarget(device, 'r32float', 1, 2, { yOrigin })
  drawColored(device, framebuffer, {
    program,
    positions: [0, 0, 0],
    range: { topology: 'points' },
    pipeline: { pointSize: 2 },
  })
  expect(readRed(device, texture, 'rgba32float')).toEqual(expected)
})

describe('occlusion queries', () => {
  test.each([
    [1, false],
    [4, false],
    [1, true],
    [4, true],
  ])('count the samples that pass: %i samples, discarding %s', (sampleCount, discards) => {
    const device = createDevice()
    const program = createColorProgram({
      fragment(stage, color) {
        if (discards) stage.if(stage.op('lt', stage.system('pixelY'), stage.float(2)), () => stage.discard())
        return [color]
      },
    })
    const depth = { texture: createTexture2d(device, 'depth32float', 67, 5, { sampleCount }) }
    const framebuffer = device.createFramebuffer({ depth })
    const [visible, hidden] = [device.createOcclusionQuery(), device.createOcclusionQuery()]
    device.clear(framebuffer, { depth: 1 })
    device.clear(framebuffer, { depth: 0, scissor: { x: 0, y: 0, width: 10, height: 5 } })
    for (const occlusionQuery of [visible, hidden])
      drawColored(device, framebuffer, {
        program,
        occlusionQuery,
        pipeline: { depthCompare: 'less', depthWrite: true },
      })
    // The pass has an effect although nothing can read its attachment.
    device.destroyTexture(depth.texture)
    expect([visible, hidden].map((query) => device.readOcclusionQuery(query))).toEqual([
      57 * (discards ? 3 : 5) * sampleCount,
      0,
    ])
  })
})

describe('multisampling', () => {
  test('alpha to coverage covers a fraction of the samples equal to alpha', () => {
    const device = createDevice()
    for (const sixteenths of createRange(17)) {
      const texels = renderMultisampled(device, 'r32float', 2, (framebuffer) =>
        drawColored(device, framebuffer, { color: [1, 0, 0, sixteenths / 16], pipeline: { alphaToCoverage: true } }),
      )
      expect(texels.reduce((sum, [red]) => sum + red, 0) / 4).toBe(sixteenths / 16)
    }
  })

  test('the sample mask selects samples', () => {
    const device = createDevice()
    const texels = renderMultisampled(device, 'r32float', 1, (framebuffer) => {
      for (const sample of createRange(3))
        drawColored(device, framebuffer, { color: [4 * 10 ** sample, 0, 0, 1], pipeline: { sampleMask: 1 << sample } })
    })
    expect(texels[0][0]).toBe(111)
  })

  test('a centroid varying stays inside its triangle, and equals the others where the center is covered', () => {
    const device = createDevice()
    // Red is 1 where a weight is outside 0..1.
    const base = createColorProgram({
      fragment: (stage, weights) => {
        const minWeight = weights.slice(0, 3).reduce((a, b) => stage.op('min', a, b))
        return [[stage.convert(stage.op('lt', minWeight, stage.float(-1e-5)), 'float'), ...weights.slice(1)]]
      },
    })
    const render = (centroid) => {
      const program = { ...base, key: `${base.key} ${centroid}`, varyings: { ...base.varyings, centroid } }
      const triangle = {
        positions: [-0.83, -0.71, 0, 0.9, -0.2, 0, 0.1, 0.87, 0],
        colors: [1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1],
      }
      return renderMultisampled(device, 'rgba32float', 16, (framebuffer) =>
        drawColored(device, framebuffer, { program, ...triangle }),
      )
    }
    const [atCenter, atCentroid] = [render(0), render(4)]
    expect(atCenter.filter(([isOutside]) => isOutside > 0).length).toBeGreaterThan(10)
    expect(atCentroid.filter(([isOutside]) => isOutside > 0)).toEqual([])
    const isInterior = (_, pixel) => atCenter[pixel][3] === 1
    expect(atCentroid.filter(isInterior)).toEqual(atCenter.filter(isInterior))
  })

  test('depth and stencil resolve to sample 0, at an offset', () => {
    const device = createDevice()
    const [depth, stencil] = ['depth32float', 'stencil8'].map((format) => ({
      texture: createTexture2d(device, format, 2, 1, { sampleCount: 4 }),
    }))
    const framebuffer = device.createFramebuffer({ depth, stencil })
    device.clear(framebuffer, { depth: 1, stencil: 3 })
    drawColored(device, framebuffer, {
      pipeline: { sampleMask: 1, depthWrite: true, stencil: createStencilState({ passOp: 'replace', reference: 9 }) },
    })
    const resolve = (source, format) => {
      const texture = createTexture2d(device, source.texture.format, 3, 1)
      device.blit({
        source,
        sourceRect: framebuffer.area,
        destination: { texture },
        destinationRect: { ...framebuffer.area, x: 2 },
      })
      return readRed(device, texture, format)
    }
    expect([resolve(depth, 'rgba32float'), resolve(stencil, 'rgba32uint')]).toEqual([
      [0, 0, 0.5],
      [0, 0, 9],
    ])
  })
})

describe('blits', () => {
  test.each([
    ['nearest', 'r32float', Float32Array.of(0, 8), { x: 0, width: 4 }, [0, 0, 8, 8]],
    ['linear', 'r32float', Float32Array.of(0, 8), { x: 0, width: 4 }, [0, 2, 6, 8]],
    ['nearest', 'depth32float', Float32Array.of(0.1, 0.7), { x: 3, width: -2 }, [0, 0.7, 0.1, 0].map(Math.fround)],
    ['nearest', 'r32uint', Uint32Array.of(0xffffffff, 7), { x: -1, width: 4 }, [0xffffffff, 7, 7, 0]],
  ])('%s filtering of %s', (filter, format, data, span, expected) => {
    const device = createDevice()
    const source = {
      texture: device.createTexture({ kind: '2d-array', format, width: 2, height: 1, depth: 2 }),
      layer: 1,
    }
    device.writeTexture({ ...source, box: { x: 0, y: 0, z: 1, width: 2, height: 1, depth: 1 } }, data)
    const texture = createTexture2d(device, format, 4, 1)
    device.blit({
      source,
      sourceRect: { x: 0, y: 0, width: 2, height: 1 },
      destination: { texture },
      destinationRect: { ...span, y: 0, height: 1 },
      filter,
    })
    expect(readRed(device, texture, format === 'r32uint' ? 'rgba32uint' : 'rgba32float')).toEqual(expected)
  })
})

test('each draw reads a uniform buffer as it was when the draw was recorded', () => {
  const device = createDevice()
  const uniformBlocks = []
  const base = createProgram({
    vertex: (stage) => ({ position: readAttribute(stage, 'position') }),
    fragment(stage, _, builder) {
      uniformBlocks.push(builder.uniformBlock(64))
      const { offset } = uniformBlocks[0]
      const words = { name: 'block', type: 'float', size: 1, vectors: 1, length: 16, offset, isInBuffer: true }
      return [[0, 5, 8, 15].map((index) => stage.uniform(words, index))]
    },
  })
  const program = { ...base, uniformBlocks }
  const { texture, framebuffer } = createTarget(device, 'rgba32float', 2, 1)
  const buffer = device.createBuffer(Float32Array.from(createRange(20)))
  for (const x of [0, 1]) {
    drawColored(device, framebuffer, {
      program,
      uniformBuffers: [{ buffer, byteOffset: 16 }],
      scissor: { x, y: 0, width: 1, height: 1 },
    })
    device.writeBuffer(buffer, 16, Float32Array.of(0, 0, 0, 0, 0, -1))
  }
  expect(readTexels(device, texture, 'rgba32float')).toEqual([
    [4, 9, 12, 19],
    [0, -1, 12, 19],
  ])
})

test('equal pipeline and sampler states are one object', () => {
  const device = createDevice()
  const program = createColorProgram()
  expect(device.getPipeline(program, { cull: 'back', depthWrite: true })).toBe(
    device.getPipeline(program, { depthWrite: true, cull: 'back' }),
  )
  expect(device.getPipeline(program, { cull: 'back' })).not.toBe(
    device.getPipeline(createColorProgram(), { cull: 'back' }),
  )
  expect(device.getSampler({ minFilter: 'linear' })).toBe(device.getSampler({ minFilter: 'linear', lodBias: 0 }))
})
