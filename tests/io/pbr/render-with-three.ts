import { readCanvas } from 'texelith/gl'
import * as THREE from 'three'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'

/** Draws a glTF file with the size, samples and camera of `scene`, lit by an rgba32float panorama. Needs `installWebGL`. */
export async function renderWithThree(bytes, { width, height, samples, camera: { view, projection } }, panorama) {
  const renderer = new THREE.WebGLRenderer({ antialias: samples > 1 })
  renderer.setSize(width, height)
  renderer.toneMapping = THREE.NeutralToneMapping

  const scene = new THREE.Scene().add((await new GLTFLoader().parseAsync(bytes.slice().buffer, '')).scene)
  const environment = new THREE.DataTexture(
    panorama.levels[0],
    panorama.width,
    panorama.height,
    THREE.RGBAFormat,
    THREE.FloatType,
  )
  const filters = { minFilter: THREE.LinearFilter, magFilter: THREE.LinearFilter }
  scene.environment = Object.assign(environment, filters, {
    mapping: THREE.EquirectangularReflectionMapping,
    flipY: true,
    needsUpdate: true,
  })
  // The center of a panorama is toward +x in three.js, and toward -z in texelith.
  scene.environmentRotation.y = Math.PI / 2

  const camera = new THREE.PerspectiveCamera()
  camera.applyMatrix4(new THREE.Matrix4().fromArray(view).invert())
  camera.projectionMatrix.fromArray(projection)
  renderer.render(scene, camera)
  const image = readCanvas(renderer.domElement)
  renderer.dispose()
  return image
}
