// The same glTF, camera, environment and tone mapping in three.js, which runs on texelith/gl.

import { checker, sphere, torus } from 'texelith'
import { encodePng, loadModel, modelScene, textureImage } from 'texelith/io'
import { compareImages } from 'texelith/testing'
import { expect, it } from 'vitest'
import { useInstalledWebGL } from '../../gl/dom/fixtures.ts'
import { useRenderer } from '../../renderer/fixtures.ts'
import { toBytes } from '../model/helpers.ts'
import { createAccessor, createGltf, toDataUri } from '../model/samples.ts'
import { createPanorama } from './fixtures.ts'
import { renderWithThree } from './render-with-three.ts'

useInstalledWebGL()
const renderer = await useRenderer()

const createImage = async (colors) => ({
  uri: toDataUri(encodePng(await textureImage(checker({ width: 32, squares: 4, colors })))),
})

/** Three rows of four shapes: dielectrics and metals of rising roughness, then mapped materials. */
async function createMaterialGrid() {
  const accessors = [sphere({ radius: 0.55, segments: 32, rings: 16 }), torus({ radius: 0.38, tube: 0.18 })].flatMap(
    ({ attributes, indices }) => [
      createAccessor('VEC3', attributes.position.data),
      createAccessor('VEC3', attributes.normal.data),
      createAccessor('VEC2', attributes.uv.data),
      createAccessor('SCALAR', Uint16Array.from(indices)),
    ],
  )
  const [colors, data] = [{ index: 0 }, { index: 1 }]
  const materials = [
    ...[0, 1].flatMap((metallicFactor) =>
      [0.15, 0.4, 0.7, 1].map((roughnessFactor) => ({
        pbrMetallicRoughness: { baseColorFactor: [0.9, 0.6, 0.3, 1], metallicFactor, roughnessFactor },
      })),
    ),
    { pbrMetallicRoughness: { baseColorTexture: colors, metallicFactor: 0 } },
    { pbrMetallicRoughness: { baseColorTexture: colors, metallicRoughnessTexture: data } },
    // three.js adds interreflection to occlusion, which glTF does not. It is small for a dark material.
    {
      pbrMetallicRoughness: { baseColorFactor: [0.3, 0.3, 0.3, 1], metallicFactor: 0 },
      occlusionTexture: data,
      normalTexture: data,
    },
    { emissiveTexture: colors, emissiveFactor: [0.5, 0.5, 0.5] },
  ]
  const createPrimitive = (material, first) => ({
    material,
    attributes: { POSITION: first, NORMAL: first + 1, TEXCOORD_0: first + 2 },
    indices: first + 3,
  })
  return createGltf({
    accessors,
    materials,
    images: [
      await createImage([
        [1, 0.2, 0.1],
        [0.1, 0.4, 1],
      ]),
      await createImage([
        [0.3, 0.4, 1],
        [0.7, 0.6, 0.8],
      ]),
    ],
    meshes: materials.map((_, index) => ({ primitives: [createPrimitive(index, index < 8 ? 2 : 6)] })),
    nodes: materials.map((_, mesh) => ({ mesh, translation: [(mesh % 4) * 1.2, -(mesh >> 2) * 1.2, 0] })),
    scenes: [{ nodes: [...materials.keys()] }],
  })
}

it('the core material agrees with three.js to 30 dB', async () => {
  const bytes = toBytes(JSON.stringify(await createMaterialGrid()))
  const environment = createPanorama(([x, y, z]) => {
    const sun = 20 * Math.exp(40 * (-0.48 * x + 0.6 * y + 0.64 * z - 1))
    return [0.3 + 0.1 * x + sun, 0.35 + 0.2 * y + sun, 0.4 + 0.3 * y + 0.8 * sun]
  })
  // three.js averages the samples of an edge after sRGB encoding, and texelith before it.
  const scene = modelScene(await loadModel(bytes), {
    width: 192,
    yaw: 0.2,
    samples: 1,
    environment,
    background: [0, 0, 0],
  })
  const { psnr } = compareImages(await renderer.render(scene), await renderWithThree(bytes, scene, environment))
  expect(psnr).toBeGreaterThan(30)
})
