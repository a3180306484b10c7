import * as THREE from 'three'
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
import { HDRLoader } from 'three/addons/loaders/HDRLoader.js'
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js'
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js'
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js'
import { UnrealBloomPass } from 'three/addons/postprocessing/UnrealBloomPass.js'

const SIZE = 128

function createView(canvas) {
  const renderer = new THREE.WebGLRenderer({ canvas })
  renderer.setSize(SIZE, SIZE, false)
  const camera = new THREE.PerspectiveCamera(45, 1, 0.5, 20)
  camera.position.set(0.6, 2.2, 4)
  camera.lookAt(0, 0.5, 0)
  const light = new THREE.DirectionalLight('white', 2)
  light.position.set(-3, 5, 3)
  const scene = new THREE.Scene().add(light, new THREE.AmbientLight('white', 0.4))
  scene.background = new THREE.Color('#203040')
  const drawFrame = () => {
    renderer.render(scene, camera)
    return renderer.domElement
  }
  return { renderer, scene, camera, light, drawFrame }
}

function addMesh(scene, geometry, material, position = [0, 0, 0]) {
  const mesh = Object.assign(new THREE.Mesh(geometry, material), { castShadow: true, receiveShadow: true })
  mesh.position.set(...position)
  scene.add(mesh)
  return mesh
}

const addFloor = (scene, parameters) =>
  addMesh(scene, new THREE.PlaneGeometry(5, 5).rotateX(-Math.PI / 2), new THREE.MeshLambertMaterial(parameters))

async function drawEnvironment() {
  const { renderer, scene, drawFrame } = createView()
  const sky = await new HDRLoader().loadAsync('assets/sky.hdr')
  sky.mapping = THREE.EquirectangularReflectionMapping
  scene.background = scene.environment = sky
  renderer.toneMapping = THREE.ACESFilmicToneMapping
  const metal = new THREE.MeshStandardMaterial({ metalness: 1, roughness: 0.25 })
  addMesh(scene, new THREE.SphereGeometry(0.7), metal, [-0.8, 0.7, 0])
  scene.add((await new GLTFLoader().loadAsync('assets/pyramid.gltf')).scene.translateX(0.8))
  return drawFrame()
}

function drawShadows(canvas) {
  const { renderer, scene, light, drawFrame } = createView(canvas)
  const spot = new THREE.SpotLight('orange', 30, 0, 0.6, 0.3)
  spot.position.set(2, 4, 1)
  scene.add(spot)
  renderer.shadowMap.enabled = light.castShadow = spot.castShadow = true
  addFloor(scene).castShadow = false
  addMesh(scene, new THREE.TorusKnotGeometry(0.5, 0.18), new THREE.MeshPhongMaterial({ color: 'teal' }), [0, 1.1, 0])
  return drawFrame()
}

function drawSkinning() {
  const { scene, drawFrame } = createView()
  const geometry = new THREE.CylinderGeometry(0.25, 0.4, 2.4, 16, 12).translate(0, 1.2, 0)
  const { position } = geometry.attributes
  const weights = Array.from({ length: position.count }, (_, index) => position.getY(index) / 2.4)
  const createAttribute = (getValues) => new THREE.Float32BufferAttribute(weights.flatMap(getValues), 4)
  geometry.attributes.skinIndex = createAttribute(() => [0, 1, 0, 0])
  geometry.attributes.skinWeight = createAttribute((weight) => [1 - weight, weight, 0, 0])
  const bones = [new THREE.Bone(), new THREE.Bone().translateY(1.2)]
  const mesh = new THREE.SkinnedMesh(geometry, new THREE.MeshStandardMaterial({ color: 'tomato', roughness: 0.4 }))
  mesh.add(bones[0].add(bones[1])).bind(new THREE.Skeleton(bones))
  bones[1].rotation.z = 1.3
  scene.add(mesh)
  return drawFrame()
}

function drawInstancing() {
  const { scene, drawFrame } = createView()
  const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(0.3, 0.3, 0.3), new THREE.MeshLambertMaterial(), 36)
  for (let index = 0; index < mesh.count; index++) {
    const matrix = new THREE.Matrix4().makeRotationY(index)
    mesh.setMatrixAt(index, matrix.setPosition((index % 6) / 2 - 1.25, 0.5, Math.floor(index / 6) / 2 - 1.25))
    mesh.setColorAt(index, new THREE.Color().setHSL(index / mesh.count, 0.8, 0.5))
  }
  scene.add(mesh)
  return drawFrame()
}

async function drawTransmission() {
  const { scene, drawFrame } = createView()
  addFloor(scene, { map: await new THREE.TextureLoader().loadAsync('assets/tiles.png') })
  const glass = new THREE.MeshPhysicalMaterial({ transmission: 1, thickness: 1, roughness: 0.15 })
  addMesh(scene, new THREE.SphereGeometry(0.9), glass, [0, 0.9, 0.5])
  return drawFrame()
}

function drawPostProcessing() {
  const { renderer, scene, camera } = createView()
  addFloor(scene, { color: 'gray' })
  const emissive = new THREE.MeshLambertMaterial({ emissive: 'orangered', emissiveIntensity: 6 })
  addMesh(scene, new THREE.TorusGeometry(0.7, 0.06), emissive, [0, 1, 0])
  const composer = new EffectComposer(renderer)
  const bloom = new UnrealBloomPass(new THREE.Vector2(SIZE, SIZE), 0.4, 0.2, 1)
  for (const pass of [new RenderPass(scene, camera), bloom, new OutputPass()]) composer.addPass(pass)
  composer.render()
  return renderer.domElement
}

/** The decoder's worker is left running. */
async function drawDracoModel() {
  const { scene, drawFrame } = createView()
  const decoder = new DRACOLoader().setDecoderPath('node_modules/three/examples/jsm/libs/draco/')
  scene.add((await new GLTFLoader().setDRACOLoader(decoder).loadAsync('pyramid-draco.glb')).scene)
  return drawFrame()
}

export default {
  environment: drawEnvironment,
  shadows: drawShadows,
  skinning: drawSkinning,
  instancing: drawInstancing,
  transmission: drawTransmission,
  'post-processing': drawPostProcessing,
  draco: drawDracoModel,
}
