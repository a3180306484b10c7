import { texture, uv } from 'three/tsl'
import * as THREE from 'three/webgpu'

/** Where there is no WebGPU, the renderer selects its WebGL back end. `forceWebGL` does so without a warning. */
async function drawNodeMaterial() {
  const renderer = await new THREE.WebGPURenderer({ forceWebGL: true }).init()
  renderer.setSize(128, 128)
  const camera = new THREE.PerspectiveCamera(45, 1, 0.5, 20)
  camera.position.set(1.5, 2, 3)
  camera.lookAt(0, 0, 0)
  const map = await new THREE.TextureLoader().loadAsync('assets/tiles.png')
  const material = new THREE.MeshStandardNodeMaterial({ colorNode: texture(map, uv()).bgra, roughness: 0.4 })
  const box = new THREE.Mesh(new THREE.BoxGeometry(), material)
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(4, 4).rotateX(-Math.PI / 2), new THREE.MeshLambertNodeMaterial())
  const light = new THREE.DirectionalLight('white', 2)
  light.position.set(-2, 4, 3)
  renderer.shadowMap.enabled = light.castShadow = box.castShadow = floor.receiveShadow = true
  const scene = new THREE.Scene().add(box, floor.translateY(-0.6), light, new THREE.AmbientLight('white', 0.4))
  scene.background = new THREE.Color('#203040')
  await renderer.compileAsync(scene, camera)
  renderer.render(scene, camera)
  return renderer.domElement
}

export default { 'node-material': drawNodeMaterial }
