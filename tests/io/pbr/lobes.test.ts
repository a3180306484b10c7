import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { applyNeutralToneMapping, evaluateMaterial } from '../../reference/gltf-brdf.ts'
import { useRenderer } from '../../renderer/fixtures.ts'
import {
  createColors,
  createConstantTexture,
  createDirections,
  createPanorama,
  createRange,
  expectRelativelyClose,
  measureRadiance,
} from './fixtures.ts'

const renderer = await useRenderer()
const weight = createRange(0.01, 1)
const BASE = { color: createColors(0, 0.99), metallic: createRange(0, 1), roughness: createRange(0.1, 1) }
const LOBES = {
  'metallic-roughness': {},
  'specular and IOR': { ior: createRange(1, 3), specular: weight, specularColor: createColors(0, 5) },
  'specular-glossiness': { ior: fc.constant(0), specularColor: createColors(0, 1) },
  clearcoat: { clearcoat: weight, clearcoatRoughness: createRange(0.1, 1) },
  sheen: { sheenColor: createColors(0.01, 1), sheenRoughness: createRange(0.3, 1) },
  transmission: { transmission: weight },
  iridescence: {
    iridescence: weight,
    iridescenceIor: createRange(1.1, 1.45),
    iridescenceThickness: createRange(50, 1200),
    color: createColors(0.05, 0.7),
  },
  anisotropy: { anisotropy: weight, anisotropyRotation: createRange(-3, 3) },
}
/** Sheen reads its albedo from a table. The others have only the error of f32. */
const getTolerance = (name) => (name === 'sheen' ? 0.02 : 0.001)
const createLight = (L) => ({ lights: [{ type: 'directional', direction: L.map((component) => -component) }] })

describe('under one light', () => {
  const expectReference = async (options, V, L, tolerance) => {
    const expected = evaluateMaterial(options, V, L).map((value) => value * Math.PI * Math.abs(L[2]))
    expectRelativelyClose(await measureRadiance(renderer, options, V, createLight(L)), expected, tolerance)
  }

  it.each(Object.entries(LOBES))('%s agrees with the specification in f64', async (name, factors) => {
    const directions = createDirections(0.1, 1)
    await fc.assert(
      fc.property(fc.record({ ...BASE, ...factors }), directions, directions, (options, V, L) =>
        expectReference(options, V, L, getTolerance(name)),
      ),
      { seed: 18, numRuns: 60 },
    )
  })

  it('a light behind a thin wall is transmitted as the specification says', async () => {
    const materials = fc.record({ ...BASE, ...LOBES.transmission })
    await fc.assert(
      fc.property(materials, createDirections(0.1, 1), createDirections(-1, -0.1), (options, V, L) =>
        expectReference(options, V, L, 0.001),
      ),
      { seed: 19, numRuns: 40 },
    )
  })

  it('each map scales its factor by the specified channel', async () => {
    const texel = [0.9, 0.7, 0.5, 0.3]
    const [red, green, blue, alpha] = texel
    const rgb = texel.slice(0, 3)
    const factors = {
      color: [1, 1, 1],
      metallic: 1,
      roughness: 1,
      emissive: [1, 1, 1],
      clearcoat: 1,
      clearcoatRoughness: 1,
      sheenColor: [1, 1, 1],
      sheenRoughness: 1,
      transmission: 1,
      thickness: 1,
      attenuationColor: [0.2, 0.4, 0.6],
      attenuationDistance: 1,
      iridescence: 1,
      anisotropy: 1,
    }
    const names = [
      'emissive',
      'metallicRoughness',
      'specular',
      'specularColor',
      'clearcoat',
      'clearcoatRoughness',
      'sheenColor',
      'sheenRoughness',
      'transmission',
      'thickness',
      'iridescence',
      'iridescenceThickness',
      'anisotropy',
    ]
    const map = createConstantTexture(...texel)
    const scaled = {
      ...{ color: rgb, emissive: rgb, metallic: blue, roughness: green, specular: alpha, specularColor: rgb },
      ...{ clearcoat: red, clearcoatRoughness: green, sheenColor: rgb, sheenRoughness: alpha, transmission: red },
      ...{ thickness: green, iridescence: red, iridescenceThickness: 100 + 300 * green, anisotropy: blue },
      anisotropyRotation: Math.atan2(2 * green - 1, 2 * red - 1),
    }
    const measure = (options) =>
      measureRadiance(renderer, { ...factors, ...options }, [0.6, 0, 0.8], {
        ...createLight([-0.48, 0.6, 0.64]),
        clear: [1, 1, 1],
      })
    const maps = Object.fromEntries(names.map((name) => [`${name}Map`, map]))
    expectRelativelyClose(await measure({ ...maps, map }), await measure(scaled), 1e-4)
  })
})

describe('in a white furnace', () => {
  const environment = createPanorama(() => [1, 1, 1], 8)
  const measure = (options, V) => measureRadiance(renderer, { ...options, environment }, V, { clear: [1, 1, 1] })
  const views = createDirections(0.02, 1)
  const roughness = createRange(0, 1)

  it.each(Object.entries(LOBES))('%s gains no energy', async (_, factors) => {
    await fc.assert(
      fc.property(fc.record({ ...BASE, ...factors, roughness }), views, async (options, V) => {
        expect(Math.max(...(await measure({ ...options, color: [1, 1, 1] }, V)))).toBeLessThanOrEqual(1.001)
      }),
      { seed: 20, numRuns: 40 },
    )
  })

  it('a white metal or dielectric is invisible', async () => {
    await fc.assert(
      fc.property(fc.record({ metallic: BASE.metallic, roughness }), views, async (options, V) => {
        expectRelativelyClose(await measure(options, V), [1, 1, 1], 0.001)
      }),
      { seed: 21, numRuns: 40 },
    )
  })

  it('occlusion scales the indirect light by its strength', async () => {
    const options = { occlusionMap: createConstantTexture(0.2, 1, 1, 1), occlusionStrength: 0.5 }
    expectRelativelyClose(await measure(options, [0, 0, 1]), [0.6, 0.6, 0.6], 0.001)
  })
})

it('a volume absorbs by the Beer-Lambert law, along the refracted ray', async () => {
  const glass = {
    transmission: 1,
    specular: 0,
    thickness: 3,
    attenuationColor: [0.9, 0.5, 0.1],
    attenuationDistance: 2,
  }
  const expected = glass.attenuationColor.map((channel) => channel ** 1.5)
  expectRelativelyClose(await measureRadiance(renderer, glass, [0.6, 0, 0.8], { clear: [1, 1, 1] }), expected, 0.001)
})

it('exposure and tone mapping follow Khronos PBR Neutral', async () => {
  await fc.assert(
    fc.property(createColors(0, 1), createRange(-4, 4), async (emissive, exposure) => {
      const actual = await measureRadiance(renderer, { emissive, exposure, toneMapping: undefined }, [0, 0, 1])
      expectRelativelyClose(actual, applyNeutralToneMapping(emissive.map((channel) => channel * 2 ** exposure)), 1e-4)
    }),
    { seed: 22, numRuns: 60 },
  )
})
