import { benchmarkWebGL, type WebGLSetup } from 'texelith/benchmark'
import * as THREE from 'three'

const OPTIONS = { width: 32, height: 16, frames: 2, warmup: 1 }

/** A quad in the top half, whose red is the frame's index and whose green is random. */
export async function benchmarkThree() {
  const { random } = Math
  const result = await benchmarkWebGL(async (canvas) => {
    const renderer = new THREE.WebGLRenderer({ canvas })
    renderer.outputColorSpace = THREE.LinearSRGBColorSpace
    const material = new THREE.MeshBasicMaterial()
    const mesh = new THREE.Mesh(new THREE.PlaneGeometry(2, 1).translate(0, 0.5, -1), material)
    return (frameIndex) => {
      material.color.setRGB(frameIndex / 255, Math.ceil(255 * Math.random()) / 255, 0)
      renderer.render(mesh, new THREE.OrthographicCamera())
    }
  }, OPTIONS)
  return { ...result, isRandomRestored: Math.random === random }
}

export function listErrorMessages(): Promise<string[]> {
  const setups = [() => () => {}, () => undefined, () => async () => {}] as WebGLSetup[]
  return Array.fromAsync(setups, (setup) => benchmarkWebGL(setup, OPTIONS).then(String, ({ message }) => message))
}
