import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { loadModel, modelScene } from 'texelith/io'
import { describe, expect, it } from 'vitest'
import { expectSamePixels, getDistinctColors, getPixel, useRenderer } from '../../renderer/fixtures.ts'
import { useBrowser } from '../../support/browser.ts'
import { createPng, loadText, toBytes } from './helpers.ts'
import { hashModel } from './rendered.browser.ts'
import { createGltf, MTL, OBJ, PNG, toDataUri } from './samples.ts'

const renderer = await useRenderer()
const browser = useBrowser(new URL('./rendered.browser.ts', import.meta.url))
const DATA = fileURLToPath(new URL('../../../../shared/data/', import.meta.url))

const renderGltf = async (fields, options) =>
  renderer.render(
    modelScene(await loadText(JSON.stringify(createGltf(fields))), {
      width: 32,
      height: 32,
      yaw: 0,
      pitch: 0,
      background: [0, 0, 0],
      ...options,
    }),
  )
const createEmissiveMaterial = (emissiveFactor, alpha = 1) => ({
  emissiveFactor,
  pbrMetallicRoughness: { baseColorFactor: [0, 0, 0, alpha] },
})

async function expectDeterministicHash(files) {
  const hash = await hashModel(files, 1)
  for (const threads of [2, 3, 8]) expect(await hashModel(files, threads)).toBe(hash)
  expect(await browser.call('hashModel', files, 2)).toBe(hash)
}

describe('a rendered model', () => {
  it('has the same pixels on any number of threads and in Chromium', async () => {
    await expectDeterministicHash({ model: toBytes(OBJ), files: { 'house.mtl': toBytes(MTL), 'tüv.png': PNG } })
    const materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 }, roughnessFactor: 0.3 } }]
    await expectDeterministicHash({
      model: toBytes(JSON.stringify(createGltf({ materials, images: [{ uri: toDataUri(PNG) }] }))),
    })
  })

  it('looks the same with a factor as with a texture of that value', async () => {
    const images = [{ uri: toDataUri(createPng([0, 102, 255, 255])) }]
    const withFactor = await renderGltf({ materials: [{ pbrMetallicRoughness: { roughnessFactor: 0.4 } }] })
    expectSamePixels(
      await renderGltf({ images, materials: [{ pbrMetallicRoughness: { metallicRoughnessTexture: { index: 0 } } }] }),
      withFactor,
    )
  })

  it('keeps the front of a mirrored node, and culls the back of a rotated one', async () => {
    const materials = [createEmissiveMaterial([0.5, 0, 0])]
    expect(getPixel(await renderGltf({ materials, nodes: [{ mesh: 0, scale: [-1, 1, 1] }] }), 24, 24)).toEqual([
      188, 0, 0, 255,
    ])
    expect(getDistinctColors(await renderGltf({ materials, nodes: [{ mesh: 0, rotation: [0, 1, 0, 0] }] }))).toEqual([
      '0,0,0,255',
    ])
  })

  it('blends from far to near, whatever the order in the file', async () => {
    const image = await renderGltf(
      {
        materials: [createEmissiveMaterial([1, 0, 0], 0.5), createEmissiveMaterial([0, 1, 0], 0.5)].map((material) => ({
          ...material,
          alphaMode: 'BLEND',
        })),
        meshes: [0, 1].map((material) => ({ primitives: [{ attributes: { POSITION: 0 }, material }] })),
        nodes: [
          { mesh: 0, children: [1] },
          { mesh: 1, translation: [0, 0, -0.1] },
        ],
      },
      { environment: null, toneMapping: 'none' },
    )
    // Linear 0.5 and 0.25, encoded as sRGB.
    expect(getPixel(image, 10, 22)).toEqual([188, 137, 0, 255])
  })
})

describe.skipIf(!existsSync(DATA))('the public models in ../shared/data, skipped where that is absent', () => {
  it('the cow has the same pixels on any number of threads and in Chromium', async () => {
    const read = (name) => new Uint8Array(readFileSync(`${DATA}obj/spot/${name}`))
    const files = { 'spot_triangulated.mtl': read('spot_triangulated.mtl') }
    await expectDeterministicHash({ model: read('spot_triangulated.obj'), files, map: read('spot_texture.png') })
  })

  it('each loads and covers over 8% of its image', async () => {
    const names = readdirSync(DATA, { recursive: true }).filter((name) => /\.(obj|gltf|glb)$/.test(name))
    expect(names.length).toBeGreaterThan(15)
    for (const name of names) {
      const { data } = await renderer.render(
        modelScene(await loadModel(DATA + name), { width: 64, background: [0, 0, 0, 0] }),
      )
      expect(data.filter((value, index) => index % 4 === 3 && value > 0).length / (64 * 48), name).toBeGreaterThan(0.08)
    }
  })
})
