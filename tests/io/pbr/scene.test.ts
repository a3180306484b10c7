import { box, createTexture, lookAt, perspective, phong, plane, scaling, sphere, translation, unlit } from 'texelith'
import { pbr } from 'texelith/io'
import { describe, expect, it } from 'vitest'
import { PBR_MAP_KEYS } from '../../../src/io/pbr/options.ts'
import { expectSamePixels, getPixel, matchError, useRenderer } from '../../renderer/fixtures.ts'
import { createConstantTexture } from './fixtures.ts'

const renderer = await useRenderer()
const camera = { view: lookAt([0, 0, 5]), projection: perspective(0.9, 1, 0.1, 20) }
const render = (scene) =>
  renderer.render({ width: 48, height: 48, camera, format: 'rgba8unorm-srgb', sort: true, ...scene })
/** Without a specular lobe, an environment and tone mapping, `pbr` is as Lambertian as `phong`. */
const createLambertian = (options) => pbr({ specular: 0, environment: null, toneMapping: 'none', ...options })
const getMaxDifference = (a, b) => Math.max(...a.data.map((value, index) => Math.abs(value - b.data[index])))
const stripes = createTexture({ width: 2, height: 1, data: [255, 128, 0, 255, 0, 90, 255, 60] })

describe('pbr takes from the scene what phong does', () => {
  const lights = [
    { type: 'ambient', intensity: 0.05 },
    { type: 'point', position: [2, 1, 2], color: [1, 0.4, 0.2], attenuation: [1, 0.3, 0.2], range: 6 },
    { type: 'directional', direction: [0.5, -0.3, -1], intensity: 0.4, shadow: { size: 64 } },
    {
      type: 'spot',
      position: [-2, -2, 4],
      direction: [1, 1, -2],
      outerAngle: 0.5,
      intensity: 0.4,
      shadow: { size: 64 },
    },
  ]
  const createScene = (material, wallFields) => ({
    lights,
    time: 0.3,
    draws: [
      { mesh: plane({ width: 6, height: 6 }), material, world: translation(0, 0, -1), ...wallFields },
      {
        mesh: sphere(),
        material,
        instances: [translation(1, 0, 0), scaling(-1, 2, 0.5)],
        tints: [
          [1, 0.5, 0.5],
          [0.5, 1, 1],
        ],
      },
    ],
  })

  it.each([
    ['lights, shadows, instances and tints', {}],
    ['a draw that receives no shadows', {}, { receiveShadow: false }],
    [
      'an alpha test, in the shadow too',
      { map: stripes, alphaCutoff: 0.5, tiling: 2, scroll: [0.2, 0], sampler: { filter: 'bilinear' }, cull: 'none' },
    ],
    ['an opaque prepass', { map: stripes, blend: 'alpha', opaquePrepass: true }],
    ['a normal map', { normalMap: createConstantTexture(0.7, 0.2, 0.9, 1), normalScale: 0.8 }],
    [
      'a rotated normal map',
      { normalMap: createConstantTexture(0.7, 0.2, 0.9, 1), matrix: [0, 1, 0, -1, 0, 0, 0, 0, 1] },
    ],
    [
      'a cube map as the color',
      {
        map: createTexture({
          kind: 'cube',
          width: 1,
          height: 1,
          data: Array.from({ length: 24 }, (_, index) => index * 10),
        }),
      },
    ],
  ])('%s', async (_, options, wallFields) => {
    const actual = await render(createScene(await createLambertian(options), wallFields))
    expect(getMaxDifference(actual, await render(createScene(phong(options), wallFields)))).toBeLessThanOrEqual(1)
  })
})

describe('a pbr material', () => {
  const renderSphere = (material) => render({ draws: [{ mesh: sphere(), material }] })

  it('is cloneable, and its update equals a new material', async () => {
    const material = await pbr({ color: [1, 0, 0] })
    material.update({ metallic: 1, roughness: 0.3 })
    const expected = await renderSphere(await pbr({ color: [1, 0, 0], metallic: 1, roughness: 0.3 }))
    expectSamePixels(await renderSphere(structuredClone(material)), expected)
  })

  it('shares its program with those that differ only in values', async () => {
    const [a, b] = [
      await pbr({ roughness: 0.2, map: stripes }),
      await pbr({ map: createConstantTexture(1, 1, 1, 1), exposure: 1 }),
    ]
    expect(a.passes[0].program).toBe(b.passes[0].program)
  })

  it('has 13 units for maps, and gives the unused ones to shadow maps', async () => {
    const createMaps = (count) =>
      Object.fromEntries(PBR_MAP_KEYS.slice(0, count).map((key) => [key, createConstantTexture(1, 1, 1, 1)]))
    await expect(pbr(createMaps(14))).rejects.toMatchObject(matchError('limit-exceeded', /14/))
    const draws = [{ mesh: sphere(), material: await pbr(createMaps(13)) }]
    const light = { type: 'directional', direction: [0, 0, -1], shadow: { size: 16 } }
    await render({ draws, lights: [light] })
    await expect(render({ draws, lights: [light, light] })).rejects.toMatchObject(
      matchError('limit-exceeded', /lights with shadows/),
    )
  })

  it.each([
    [{ roughnes: 1 }, 'unknown-option', /"roughness"/],
    [{ metallic: 2 }, 'invalid-option', /metallic/],
    [{ attenuationDistance: 0 }, 'invalid-option', /attenuationDistance/],
    [{ toneMapping: 'aces' }, 'invalid-option', /neutral/],
    [{ normalMap: 'a.png' }, 'invalid-option', /normalMap/],
  ])('rejects %o', async (options, code, message) => {
    await expect(pbr(options)).rejects.toMatchObject(matchError(code, message))
  })
})

describe('transmission', () => {
  const createGlass = (options) => createLambertian({ transmission: 1, roughness: 0, ...options })
  const backdrop = { mesh: box(), material: unlit({ color: [1, 0, 0] }), world: translation(0.5, 0, -2) }

  it('shows the draws behind it, in any order, and keeps a transparent background', async () => {
    const pane = { mesh: plane({ width: 4, height: 4 }), material: await createGlass() }
    const clear = [0, 0, 0, 0]
    expectSamePixels(await render({ clear, draws: [pane, backdrop] }), await render({ clear, draws: [backdrop] }))
  })

  it("refracts by Snell's law", async () => {
    const wall = {
      mesh: plane({ width: 8, height: 8 }),
      material: unlit({
        map: createTexture({ width: 2, height: 1, data: [0, 0, 0, 255, 255, 255, 255, 255] }),
        sampler: { filter: 'nearest' },
      }),
      world: translation(0, 0, -1),
    }
    const pane = {
      mesh: plane({ width: 8, height: 8 }),
      material: await createGlass({ thickness: 1 / Math.sqrt(1 - 0.4 ** 2) }),
    }
    // The sines of the angles are 0.6 and 0.4, so the ray that reaches x = 0 on the wall enters the pane at the tangent.
    const entryX = 0.4 / Math.sqrt(1 - 0.4 ** 2)
    const view = lookAt([3 + entryX, 0, 4], [entryX, 0, 0])
    const image = await render({ camera: { ...camera, view }, draws: [wall, pane] })
    expect([22, 25].map((x) => getPixel(image, x, 24)[0])).toEqual([0, 255])
  })
})
