import { createRenderTarget, createTexture, multiply, plane, scaling, translation, unlit } from 'texelith'
import { describe, expect, it } from 'vitest'
import { singleUseBuffers } from '../../src/renderer/resident-texture.ts'
import {
  createNoiseTexture,
  createTestRenderer,
  expectSamePixels,
  getDistinctColors,
  matchError,
  times,
  useRenderer,
} from './fixtures.ts'
import { createStressScene } from './stress-scene.ts'

const MIB = 1 << 20
const referenceRenderer = await useRenderer()
const quad = plane({ width: 2, height: 2 })
const createSolidTexture = (value, size = 64) =>
  createTexture({ width: size, height: size, data: new Uint8Array(size * size * 4).fill(value) })
const sampleTexture = (renderer, texture) => renderer.sample(texture, [0.5, 0.5], { filter: 'bilinear' })

/** A renderer whose cache budget fits exactly `textureCount` textures from `createSolidTexture`. */
async function createRendererWithCapacity(textureCount) {
  const probe = await createTestRenderer({ threads: 1 })
  await sampleTexture(probe, createSolidTexture(0))
  return createTestRenderer({ threads: 1, cacheBytes: (await probe.cacheStats()).residentBytes * textureCount })
}

describe('the residency cache', () => {
  it('uploads a texture once, and again only when it changes', async () => {
    const renderer = await createTestRenderer({ threads: 1 })
    const texture = createSolidTexture(0)
    await sampleTexture(renderer, texture)
    await sampleTexture(renderer, texture)
    const { residentBytes, ...counts } = await renderer.cacheStats()
    expect(counts).toMatchObject({ hits: 1, misses: 1, evictions: 0 })
    expect(residentBytes).toBeGreaterThanOrEqual(64 * 64 * 4)

    texture.update({ data: new Uint8Array(64 * 64 * 4).fill(255) })
    expect([...(await sampleTexture(renderer, texture))]).toEqual([1, 1, 1, 1])
    expect(await renderer.cacheStats()).toMatchObject({ misses: 2, residentBytes })
  })

  it('frees a single-use buffer after its upload, and never evicts that texture', async () => {
    const renderer = await createRendererWithCapacity(1)
    const textures = [50, 100, 150, 200].map((value) => createSolidTexture(value))
    const draws = [0, 1, 2, 3, 0].map((index, column) => ({
      mesh: quad,
      material: unlit({ map: textures[index] }),
      viewport: { x: column * 4, y: 0, width: 4, height: 4 },
    }))
    const scene = { width: 20, height: 4, draws }
    const expected = await referenceRenderer.render(scene)
    singleUseBuffers.add(textures[0].levels[0].buffer)
    expectSamePixels(await renderer.render(scene), expected)
    expect(textures.map(({ levels }) => levels[0].buffer.detached)).toEqual([true, false, false, false])
    expect((await renderer.cacheStats()).evictions).toBeGreaterThan(0)
  })

  it('has nothing left to upload after a prefetch', async () => {
    const renderer = await createTestRenderer({ threads: 1 })
    const map = createSolidTexture(9)
    await renderer.prefetch(map, quad)
    const { misses, residentBytes } = await renderer.cacheStats()
    await renderer.render({ width: 8, height: 8, draws: [{ mesh: quad, material: unlit({ map }) }] })
    expect(await renderer.cacheStats()).toMatchObject({ misses, residentBytes, hits: 2 })
  })

  it('evicts the least recently used texture', async () => {
    const renderer = await createRendererWithCapacity(3)
    const [a, b, c, d] = times(4, createSolidTexture)
    for (const texture of [a, b, c, a, d, a, c, d]) await sampleTexture(renderer, texture)
    expect(await renderer.cacheStats()).toMatchObject({ hits: 4, misses: 4, evictions: 1 })
  })

  it('keeps most of a cycle that is slightly too large, where pure LRU would keep none', async () => {
    const renderer = await createRendererWithCapacity(8)
    const cycle = times(10, createSolidTexture)
    for (let iteration = 0; iteration < 10; iteration++)
      for (const texture of cycle) await sampleTexture(renderer, texture)
    const { hits, residentBytes, budgetBytes } = await renderer.cacheStats()
    expect(hits).toBeGreaterThan(60)
    expect(residentBytes).toBeLessThanOrEqual(budgetBytes)
  })

  it('evicts an old cycle when the working set changes', async () => {
    const renderer = await createRendererWithCapacity(8)
    const runWorkload = async (cycle) => {
      for (let iteration = 0; iteration < 4; iteration++)
        for (const texture of cycle) await sampleTexture(renderer, texture)
      return (await renderer.cacheStats()).misses
    }
    const before = await runWorkload(times(10, createSolidTexture))
    expect((await runWorkload(times(6, createSolidTexture))) - before).toBe(6)
  })

  it.each([
    [1, 0, 1],
    [3, 0, 4],
    [2, 200_000, 1],
  ])('changes no pixel on %i threads with a budget of %i bytes', async (threads, cacheBytes, samples) => {
    const renderer = await createTestRenderer({ threads, cacheBytes })
    const scene = createStressScene({ samples, width: 301, height: 200 })
    const expected = await referenceRenderer.render(scene, { depth: true })
    for (let frame = 0; frame < 2; frame++) {
      const image = await renderer.render(scene, { depth: true })
      expectSamePixels(image, expected)
      expect(image.depth.every((depth, pixel) => depth === expected.depth[pixel])).toBe(true)
    }
    expect((await renderer.cacheStats()).evictions).toBeGreaterThan(3)
  })

  it.each(['rgba8unorm', 'rgba8unorm-srgb'])(
    'changes no pixel of blends and stencil in %s when a pass is split into partial renders',
    async (format) => {
      const draws = times(12, (index) => ({
        mesh: quad,
        world: multiply(translation(index / 12 - 0.5, 0, 0), scaling(0.6)),
        material: unlit({
          map: createNoiseTexture({ size: [8, 8], seed: index }).texture,
          blend: 'alpha',
          stencil: { compare: 'greater', reference: 5, passOp: 'increment-clamp' },
        }),
      }))
      const scene = { width: 70, height: 33, format, samples: 4, clear: [0, 0, 0, 0], draws }
      expectSamePixels(
        await (await createTestRenderer({ threads: 1, cacheBytes: 0 })).render(scene),
        await referenceRenderer.render(scene),
      )
    },
  )

  it.each([{}, { cacheBytes: 1 << 30 }])(
    'draws a scene whose textures total more than all its memory, with %j',
    async (options) => {
      const renderer = await createTestRenderer({ threads: 1, maxMemory: 16 * MIB, ...options })
      const draws = times(32, (index) => ({
        mesh: quad,
        world: multiply(translation((index + 0.5) / 16 - 1, 0, 0), scaling(1 / 32, 1, 1)),
        material: unlit({ map: createSolidTexture(index, 512) }),
      }))
      expect(getDistinctColors(await renderer.render({ width: 32, height: 1, draws }))).toEqual(
        times(32, (index) => `${index},${index},${index},255`),
      )
    },
  )

  it('never evicts what was drawn into a render target', async () => {
    const renderer = await createTestRenderer({ threads: 1, cacheBytes: 0 })
    const target = createRenderTarget({ width: 4, height: 4 })
    await renderer.renderTo({ target, clear: [0, 1, 0, 1], draws: [] })
    for (const texture of times(5, createSolidTexture)) await sampleTexture(renderer, texture)
    expect([...(await sampleTexture(renderer, target))]).toEqual([0, 1, 0, 1])
  })
})

describe('memory', () => {
  it('stops growing while textures, meshes and render targets are created and released', async () => {
    const renderer = await createTestRenderer({ threads: 1, cacheBytes: MIB })
    const runWorkload = async (frameCount) => {
      for (let frame = 0; frame < frameCount; frame++) {
        const target = createRenderTarget({ width: 4 + (frame % 13), height: 4 })
        const draws = [
          {
            mesh: plane({ segments: 1 + (frame % 3) }),
            material: unlit({ map: createSolidTexture(frame, 8 + (frame % 29)) }),
          },
        ]
        await renderer.renderTo({ target, draws })
        target.dispose()
      }
      return renderer.memoryBytes
    }
    const steadyBytes = await runWorkload(2000)
    expect(await runWorkload(8000)).toBe(steadyBytes)
  })

  it('is exhausted with a named error, and the renderer remains usable', async () => {
    const renderer = await createTestRenderer({ threads: 2, maxMemory: 16 * MIB })
    const scene = createStressScene({ width: 200, height: 100 })
    const oversizedDraw = { mesh: quad, material: unlit({ map: createSolidTexture(1, 2200) }) }
    for (let attempt = 0; attempt < 3; attempt++) {
      await expect(renderer.render({ ...scene, draws: [...scene.draws, oversizedDraw] })).rejects.toMatchObject(
        matchError('out-of-memory', /maxMemory/),
      )
      expectSamePixels(await renderer.render(scene), await referenceRenderer.render(scene))
    }
  })
})
