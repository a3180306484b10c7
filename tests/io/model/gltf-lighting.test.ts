import { box, createTexture } from 'texelith'
import { modelScene } from 'texelith/io'
import { describe, expect, it } from 'vitest'
import { fitMapsInMemory } from '../../../src/io/model/reduce-maps.ts'
import { expectSamePixels, getDistinctColors, getPixel, useRenderer } from '../../renderer/fixtures.ts'
import { createPng, loadText, matchError, roundValues } from './helpers.ts'
import { createAccessor, createGltf, PNG, toDataUri } from './samples.ts'

const renderer = await useRenderer()
const loadGltf = (fields) => loadText(JSON.stringify(createGltf(fields)))
const prefixNames = (extensions) =>
  Object.fromEntries(Object.entries(extensions).map(([name, fields]) => [`KHR_materials_${name}`, fields]))
const FRONT_VIEW = { width: 32, height: 32, yaw: 0, pitch: 0 }

describe('glTF material extensions', () => {
  it('become the options of pbr', async () => {
    const extensions = prefixNames({
      ior: { ior: 1.33 },
      specular: { specularFactor: 0.1, specularColorFactor: [2, 1, 0] },
      clearcoat: { clearcoatFactor: 1.01, clearcoatRoughnessFactor: 0.2 },
      sheen: { sheenColorFactor: [0, 0, 1], sheenRoughnessFactor: 0.3 },
      transmission: { transmissionFactor: 0.4 },
      volume: { thicknessFactor: 5, attenuationDistance: 6, attenuationColor: [1, 0, 0] },
      iridescence: {
        iridescenceFactor: 0.7,
        iridescenceIor: 1.8,
        iridescenceThicknessMinimum: 9,
        iridescenceThicknessMaximum: 10,
      },
      anisotropy: { anisotropyStrength: 0.8, anisotropyRotation: 2 },
    })
    const { parts, warnings } = await loadGltf({ materials: [{ extensions }] })
    expect([parts[0].material.shading, warnings]).toEqual(['pbr', []])
    expect(parts[0].material.options).toMatchObject({
      ...{ metallic: 1, ior: 1.33, specular: 0.1, specularColor: [2, 1, 0], clearcoat: 1, clearcoatRoughness: 0.2 },
      ...{ sheenColor: [0, 0, 1], sheenRoughness: 0.3, transmission: 0.4, anisotropy: 0.8, anisotropyRotation: 2 },
      ...{ thickness: 5, attenuationDistance: 6, attenuationColor: [1, 0, 0] },
      ...{ iridescence: 0.7, iridescenceIor: 1.8, iridescenceThicknessMinimum: 9, iridescenceThickness: 10 },
    })
  })

  it('keep their most visible maps within 16 texture units, and name the others', async () => {
    let index = 0
    const createMaps = (...names) => Object.fromEntries(names.map((name) => [`${name}Texture`, { index: index++ }]))
    const material = {
      ...createMaps('normal', 'occlusion', 'emissive'),
      pbrMetallicRoughness: createMaps('baseColor', 'metallicRoughness'),
      extensions: prefixNames({
        specular: createMaps('specular', 'specularColor'),
        clearcoat: { clearcoatFactor: 1, ...createMaps('clearcoat', 'clearcoatRoughness', 'clearcoatNormal') },
        sheen: { sheenColorFactor: [1, 1, 1], ...createMaps('sheenColor', 'sheenRoughness') },
        transmission: { transmissionFactor: 1, ...createMaps('transmission') },
        volume: createMaps('thickness'),
      }),
    }
    const images = Array.from({ length: index }, (_, count) => ({
      uri: toDataUri(createPng(...Array(count + 1).fill([128, 128, 255, 255]))),
    }))
    const { parts, draws, warnings } = await loadGltf({ materials: [material], images })
    expect(warnings).toEqual([expect.stringMatching(/sheenRoughnessMap is ignored/)])
    expect(draws[0].material.passes[0].textures).toHaveLength(16)
    const srgbKeys = Object.entries(parts[0].material.options).flatMap(([key, map]) =>
      map?.texture?.format.endsWith('srgb') ? key : [],
    )
    expect(srgbKeys.toSorted()).toEqual(['emissiveMap', 'map', 'sheenColorMap', 'specularColorMap'])
  })

  it.each([
    [
      'only with each other',
      [],
      [
        [10, 2, 3, 255],
        [10, 2, 3, 255],
      ],
    ],
    [
      'elsewhere too',
      [{ normalTexture: { index: 0 } }],
      [
        [1, 2, 3, 255],
        [10, 20, 30, 255],
      ],
    ],
  ])('store occlusion and metallic-roughness images that are used %s', async (_, others, expected) => {
    const material = {
      pbrMetallicRoughness: { metallicRoughnessTexture: { index: 0 } },
      occlusionTexture: { index: 1 },
    }
    const { parts } = await loadGltf({
      materials: [material, material, ...others],
      images: [createPng([1, 2, 3, 255]), createPng([10, 20, 30, 255])].map((png) => ({ uri: toDataUri(png) })),
      meshes: [{ primitives: [0, 1].map((material) => ({ material, attributes: { POSITION: 0, TEXCOORD_0: 1 } })) }],
    })
    for (const { options } of parts.map((part) => part.material))
      expect([options.metallicRoughnessMap, options.occlusionMap].map(({ texture }) => [...texture.levels[0]])).toEqual(
        expected,
      )
  })

  it('take glossiness from the alpha of the specular map', async () => {
    const renderGlossiness = async (glossinessFactor, alpha) => {
      const extensions = prefixNames({
        pbrSpecularGlossiness: { glossinessFactor, specularGlossinessTexture: { index: 0 } },
      })
      const images = [{ uri: toDataUri(createPng([128, 128, 128, alpha])) }]
      return renderer.render(modelScene(await loadGltf({ materials: [{ extensions }], images }), FRONT_VIEW))
    }
    const rough = await renderGlossiness(0, 255)
    expectSamePixels(await renderGlossiness(1, 0), rough)
    expect(getPixel(await renderGlossiness(1, 255), 10, 22)).not.toEqual(getPixel(rough, 10, 22))
  })
})

describe("a glTF file's lights", () => {
  const loadWithLights = (lights, nodeFields = {}) =>
    loadGltf({
      extensions: { KHR_lights_punctual: { lights } },
      materials: [
        { pbrMetallicRoughness: { metallicFactor: 0 }, extensions: prefixNames({ specular: { specularFactor: 0 } }) },
      ],
      nodes: [
        { mesh: 0, children: lights.map((_, index) => index + 1) },
        ...lights.map((_, light) => ({ extensions: { KHR_lights_punctual: { light } }, ...nodeFields })),
      ],
    })

  it('are positioned by their nodes', async () => {
    const spot = {
      type: 'spot',
      intensity: Math.PI,
      color: [1, 0, 0],
      range: 7,
      spot: { innerConeAngle: 0.1, outerConeAngle: 0.2 },
    }
    const { lights } = await loadWithLights([spot], {
      translation: [1, 2, 3],
      rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2],
    })
    expect(lights).toMatchObject([
      { type: 'spot', intensity: 1, color: [1, 0, 0], position: [1, 2, 3], range: 7, innerAngle: 0.1, outerAngle: 0.2 },
    ])
    expect([roundValues(lights[0].direction), lights[0].attenuation]).toEqual([
      [-1, 0, 0],
      [0, 0, 1],
    ])
  })

  it('give a white Lambertian surface a luminance of illuminance / pi', async () => {
    const model = await loadWithLights([{ type: 'directional', intensity: Math.PI / 2 }])
    const image = await renderer.render(modelScene(model, { ...FRONT_VIEW, environment: null, toneMapping: 'none' }))
    expect(getPixel(image, 10, 22)).toEqual([188, 188, 188, 255])
  })

  it('are dimmed if they would overexpose the model, unless exposure is set', async () => {
    const model = await loadWithLights([{ type: 'directional', intensity: 683 }])
    const getIntensity = (options) => modelScene(model, options).lights[0].intensity
    expect([getIntensity({}), getIntensity({ exposure: -8 })]).toEqual([expect.closeTo(2), 683 / Math.PI])
    expect(modelScene(model, { shadows: true }).lights[0].shadow).toBeTruthy()
  })

  it.each([
    ['a sun', { type: 'directional', intensity: 1 }, 0.2],
    ['a faint light', { type: 'directional', intensity: 0.15 * Math.PI }, 0.6],
    ['a light of zero intensity', { type: 'directional', intensity: 0 }, 1],
    ['a short-range light on the model', { type: 'point', intensity: 1, range: 0.3 }, 0.2],
    ['a light that is out of range', { type: 'point', intensity: 1000, range: 5 }, 1, [0, 0, 10]],
  ])('scale the default studio: %s', async (_, light, environmentIntensity, translation = [0.2, 0.2, 0.1]) => {
    const model = await loadWithLights([light], { translation })
    const renderModel = (options) => renderer.render(modelScene(model, { ...FRONT_VIEW, ...options }))
    const image = await renderModel({})
    expectSamePixels(image, await renderModel({ environmentIntensity }))
    expect(image.data).not.toEqual((await renderModel({ environmentIntensity: environmentIntensity / 2 })).data)
  })

  it('do not scale an explicit environment', async () => {
    const model = await loadWithLights([{ type: 'directional', intensity: 1 }])
    const environment = createTexture({ width: 2, height: 1, data: new Uint8Array(8).fill(100) })
    const renderModel = (options) => renderer.render(modelScene(model, { ...FRONT_VIEW, environment, ...options }))
    expectSamePixels(await renderModel({}), await renderModel({ environmentIntensity: 1 }))
  })

  it('are limited to those of a scene, with a warning', async () => {
    const { lights, warnings } = await loadWithLights(Array(33).fill({ type: 'point' }))
    expect([lights.length, warnings]).toEqual([32, [expect.stringMatching(/32 of 33 lights/)]])
  })
})

describe('multisampled edges', () => {
  const [RED, GREEN] = [
    [255, 0, 0, 255],
    [0, 255, 0, 255],
  ]
  const atlas = toDataUri(createPng(RED, GREEN, RED))
  const map = { index: 0 }
  it.each([
    ['pbr', { emissiveTexture: map, emissiveFactor: [1, 1, 1], pbrMetallicRoughness: { baseColorTexture: map } }],
    ['unlit', { pbrMetallicRoughness: { baseColorTexture: map }, extensions: prefixNames({ unlit: {} }) }],
  ])('of %s parts read no adjacent atlas cell', async (_, material) => {
    const model = await loadGltf({
      accessors: [createAccessor('VEC2', [0.334, 0, 0.666, 0, 0.334, 1])],
      primitive: { attributes: { TEXCOORD_0: 2 } },
      materials: [material],
      images: [{ uri: atlas }],
      samplers: [{ magFilter: 9728, minFilter: 9728 }],
    })
    const view = {
      width: 48,
      yaw: 0.6,
      pitch: 0.35,
      background: [0, 0, 0],
      toneMapping: 'none',
      environmentIntensity: 0,
    }
    const colors = getDistinctColors(await renderer.render(modelScene(model, view)))
    expect(colors).toContain('0,255,0,255')
    expect(colors.filter((color) => Number.parseInt(color, 10) > 20)).toEqual([])
  })
})

describe('the ground shadow', () => {
  const { attributes, indices } = box()
  const loadBox = () =>
    loadGltf({
      accessors: [
        createAccessor('VEC3', attributes.position.data),
        createAccessor('SCALAR', Uint16Array.from(indices)),
      ],
      primitive: { attributes: { POSITION: 2, TEXCOORD_0: undefined }, indices: 3 },
    })

  const renderWithAndWithout = async (options) => {
    const scene = modelScene(await loadBox(), { ...options, groundShadow: true })
    return Promise.all([scene.draws, scene.draws.slice(0, -1)].map((draws) => renderer.render({ ...scene, draws })))
  }

  it('is translucent black that fades with distance, and leaves the model unchanged', async () => {
    const view = { width: 64, height: 64, yaw: 0, pitch: Math.PI / 2, fovY: 0.02, background: [0, 0, 0, 0] }
    const [image, unshadowed] = await renderWithAndWithout(view)
    expect(getPixel(image, 32, 32)).toEqual(getPixel(unshadowed, 32, 32))
    const [near, far, border] = [55, 58, 63].map((x) => getPixel(image, x, 32))
    expect(near.slice(0, 3)).toEqual([0, 0, 0])
    expect(near[3]).toBeGreaterThan(far[3])
    // A wall hides at most half of the sky.
    expect(near[3]).toBeLessThan(128)
    expect(border[3]).toBeLessThan(8)
  })

  it('is invisible from below', async () => {
    const [image, unshadowed] = await renderWithAndWithout({ width: 32, pitch: -0.5, background: [1, 1, 1] })
    expectSamePixels(image, unshadowed)
  })
})

it('lighting options conflict with a replacement material', async () => {
  const model = await loadGltf({ images: [{ uri: toDataUri(PNG) }] })
  expect(() => modelScene(model, { material: model.draws[0].material, exposure: 1 })).toThrow(
    expect.objectContaining(matchError('invalid-option', /exposure/)),
  )
})

it("a material's largest map is halved, in linear light, until its maps fit in a renderer", async () => {
  const size = { width: 4096, height: 4096 }
  // Columns of black and white. The copies share its texels, so the test allocates one image.
  const stripes = createTexture({
    ...size,
    format: 'rgba8unorm-srgb',
    data: new Uint8Array(new BigUint64Array(4096 * 2048).fill(0xffffffffn).buffer),
  })
  const maps = Object.fromEntries([...'abcde'].map((id) => [id, { texture: { ...stripes, id } }]))
  const warnings = new Set()
  const fitted = Object.values(await fitMapsInMemory(maps, false, 'large', warnings)).map(({ texture }) => texture)
  expect(fitted.map(({ width }) => width)).toEqual([2048, 2048, 4096, 4096, 4096])
  expect([...fitted[0].levels[0].subarray(-4)]).toEqual([188, 188, 188, 128])
  expect([...warnings]).toEqual([expect.stringMatching(/"large".*4096x4096 map is reduced to 2048x2048/)])
})
