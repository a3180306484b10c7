// three.js's loaders on local files, which need the globals that an emulated DOM or a VM context lacks.

import { writeFileSync } from 'node:fs'
import { encodePng } from 'texelith/io'
import { hashImage } from 'texelith/testing'
import * as THREE from 'three'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'

const TEXEL = { width: 1, height: 1, data: Uint8Array.of(255, 0, 255, 255) }

function createGltf(png) {
  return {
    asset: { version: '2.0' },
    buffers: [{ uri: `data:application/octet-stream;base64,${png.toBase64()}`, byteLength: png.length }],
    bufferViews: [{ buffer: 0, byteLength: png.length }],
    images: [{ bufferView: 0, mimeType: 'image/png' }],
    textures: [{ source: 0 }],
  }
}

export async function checkLoaders(expect) {
  const stem = `asset-${crypto.randomUUID()}`
  writeFileSync(`${stem}.png`, encodePng(TEXEL))
  writeFileSync(`${stem}.gltf`, JSON.stringify(createGltf(encodePng(TEXEL))))
  const { parser } = await new GLTFLoader().loadAsync(`${stem}.gltf`)
  const textures = [await new THREE.TextureLoader().loadAsync(`${stem}.png`), await parser.getDependency('texture', 0)]
  const renderer = new THREE.WebGLRenderer()
  renderer.setSize(1, 1)
  for (const background of textures) {
    renderer.render(Object.assign(new THREE.Scene(), { background }), new THREE.PerspectiveCamera())
    expect(hashImage(renderer.getContext())).toBe(hashImage(TEXEL))
  }
}
