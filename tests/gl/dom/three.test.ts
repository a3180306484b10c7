// three.js, unmodified, with its loaders on local files.

import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Document, NodeIO } from '@gltf-transform/core'
import { KHRMaterialsUnlit } from '@gltf-transform/extensions'
import { readCanvas } from 'texelith/gl'
import * as THREE from 'three'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
import { HDRLoader } from 'three/addons/loaders/HDRLoader.js'
import { expect, onTestFinished, test } from 'vitest'
import { useTempDirectory } from '../../support/temp-directory.ts'
import { createPng } from '../image/images.ts'
import { useInstalledWebGL } from './fixtures.ts'

useInstalledWebGL()
const directory = useTempDirectory()

const COLORS = [255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 0, 255]

/** The 2x2 image of `object`, drawn by an animation loop. */
async function drawObject(object: THREE.Object3D): Promise<number[]> {
  const renderer = new THREE.WebGLRenderer()
  onTestFinished(() => renderer.dispose())
  renderer.setSize(2, 2)
  document.body.appendChild(renderer.domElement)
  await new Promise<void>((resolve) =>
    renderer.setAnimationLoop(() =>
      resolve(renderer.render(object, new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1))),
    ),
  )
  renderer.setAnimationLoop(null)
  return [...readCanvas(renderer.domElement).data]
}

const drawTexture = (map: THREE.Texture) =>
  drawObject(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial({ map })))

test('TextureLoader', async () => {
  const path = join(directory, 'colors.png')
  writeFileSync(path, createPng(COLORS))
  expect(await drawTexture(await new THREE.TextureLoader().loadAsync(path))).toEqual(COLORS)
})

test('HDRLoader', async () => {
  const path = join(directory, 'colors.hdr')
  // The loader scales a mantissa of 255 with an exponent of 128 to 1.
  const rgbe = COLORS.map((value, index) => (index % 4 === 3 ? 128 : value))
  writeFileSync(
    path,
    Buffer.concat([Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 2\n'), Buffer.from(rgbe)]),
  )
  expect(await drawTexture(await new HDRLoader().loadAsync(path))).toEqual(COLORS)
})

test.each(['quad.gltf', 'quad.glb'])('GLTFLoader with %s', async (name) => {
  const model = new Document()
  const buffer = model.createBuffer()
  const createAccessor = (type: 'VEC2' | 'VEC3', values: number[]) =>
    model.createAccessor('', buffer).setType(type).setArray(Float32Array.from(values))
  const material = model
    .createMaterial()
    .setBaseColorTexture(model.createTexture().setImage(createPng(COLORS)).setMimeType('image/png'))
    .setExtension('KHR_materials_unlit', model.createExtension(KHRMaterialsUnlit).createUnlit())
  const triangle = model
    .createPrimitive()
    .setAttribute('POSITION', createAccessor('VEC3', [-1, 1, 0, -1, -3, 0, 3, 1, 0]))
    .setAttribute('TEXCOORD_0', createAccessor('VEC2', [0, 0, 0, 2, 2, 0]))
    .setMaterial(material)
  model.createScene().addChild(model.createNode().setMesh(model.createMesh().addPrimitive(triangle)))
  await new NodeIO().registerExtensions([KHRMaterialsUnlit]).write(join(directory, name), model)
  expect(await drawObject((await new GLTFLoader().loadAsync(join(directory, name))).scenes[0])).toEqual(COLORS)
})
