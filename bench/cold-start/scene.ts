// Twelve normal-mapped PBR knots with an environment and a shadow map, in three.js.

import * as THREE from 'three'
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js'

const SIZE = 512

function createTexture(size: number, getTexel: (u: number, v: number) => number[]): THREE.DataTexture {
  const data = new Uint8Array(size * size * 4)
  for (let index = 0; index < size * size; index++)
    data.set(getTexel(((index % size) + 0.5) / size, (Math.floor(index / size) + 0.5) / size), index * 4)
  return Object.assign(new THREE.DataTexture(data, size, size), {
    wrapS: THREE.RepeatWrapping,
    wrapT: THREE.RepeatWrapping,
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearMipmapLinearFilter,
    generateMipmaps: true,
    needsUpdate: true,
  })
}

function createMaterial(): THREE.Material {
  const getColor = (u: number, v: number) => [
    150 + 90 * Math.sin(u * 50),
    140 + 90 * Math.sin(v * 31),
    ((u * 16) ^ (v * 16)) & 1 ? 220 : 70,
    255,
  ]
  const map = Object.assign(createTexture(1024, getColor), { colorSpace: THREE.SRGBColorSpace })
  const normalMap = createTexture(512, (u, v) => [128 + 40 * Math.sin(u * 100), 128 + 40 * Math.sin(v * 100), 240, 255])
  return new THREE.MeshStandardMaterial({ map, normalMap, roughness: 0.4, metalness: 0.3 })
}

/** Draws the first frame and reads its pixels. Returns the mean of their bytes. */
export function drawFirstImage(): number {
  const renderer = new THREE.WebGLRenderer()
  renderer.setSize(SIZE, SIZE)
  renderer.toneMapping = THREE.ACESFilmicToneMapping
  const light = new THREE.DirectionalLight(0xffffff, 2)
  light.position.set(3, 6, 4)
  light.castShadow = renderer.shadowMap.enabled = true
  light.shadow.mapSize.set(1024, 1024)
  const scene = new THREE.Scene().add(light, new THREE.AmbientLight(0xffffff, 0.3))
  scene.environment = new THREE.PMREMGenerator(renderer).fromScene(new RoomEnvironment(), 0.04).texture

  const material = createMaterial()
  const geometry = new THREE.TorusKnotGeometry(0.45, 0.16, 128, 24)
  for (let index = 0; index < 12; index++) {
    const knot = Object.assign(new THREE.Mesh(geometry, material), { castShadow: true, receiveShadow: true })
    knot.position.set(((index % 4) - 1.5) * 1.7, 0, (Math.floor(index / 4) - 1) * 1.7)
    scene.add(knot)
  }
  const floor = new THREE.PlaneGeometry(30, 30).rotateX(-Math.PI / 2).translate(0, -0.9, 0)
  scene.add(Object.assign(new THREE.Mesh(floor, material), { receiveShadow: true }))

  const camera = new THREE.PerspectiveCamera(45, 1, 0.1, 200)
  camera.position.set(0, 2.5, 6)
  camera.lookAt(0, 0, 0)
  renderer.render(scene, camera)
  const gl = renderer.getContext()
  const pixels = new Uint8Array(4 * SIZE * SIZE)
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels)
  return pixels.reduce((sum, value) => sum + value) / pixels.length
}
