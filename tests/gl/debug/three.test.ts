import { createCanvas, explainPixel, readCanvas } from 'texelith/gl'
import * as THREE from 'three'
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js'
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js'
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js'
import { expect, test } from 'vitest'

const canvas = createCanvas(32, 32)
const renderer = new THREE.WebGLRenderer({ canvas, antialias: true })
const map = new THREE.DataTexture(Uint8Array.of(255, 128, 0, 255), 1, 1)
map.needsUpdate = true
const sphere = new THREE.Mesh(new THREE.SphereGeometry(), new THREE.MeshBasicMaterial({ map, name: 'orange' }))
const glass = new THREE.Mesh(
  new THREE.PlaneGeometry(4, 4),
  new THREE.MeshBasicMaterial({ transparent: true, opacity: 0.25 }),
)
glass.position.z = 1.5
const scene = new THREE.Scene().add(sphere, glass)
const camera = new THREE.PerspectiveCamera(50, 1)
camera.position.z = 3

test('the fragments of each pixel in a row of an antialiased frame blend to its color', () => {
  renderer.render(scene, camera)
  const { data } = readCanvas(canvas)
  const reports = Array.from({ length: 32 }, (_, x) => explainPixel(canvas, x, 9))
  for (const { x, fragments } of reports) {
    const sampleGreens = [0, 1, 2, 3].map((sample) =>
      fragments
        .filter(({ coverage }) => coverage & (1 << sample))
        .reduce((green, { color }) => color[1] * color[3] + green * (1 - color[3]), 0),
    )
    const green = (255 * sampleGreens.reduce((sum, value) => sum + value)) / 4
    // The samples are rounded after each fragment, and then their mean is.
    expect(Math.abs(green - data[4 * (9 * 32 + x) + 1])).toBeLessThan(1.5)
  }
  expect(reports.some(({ fragments }) => fragments[0].draw.index === 0 && fragments[0].coverage < 15)).toBe(true)
  const [first, last] = [reports[16].fragments[0], reports[16].fragment]
  expect(first.draw).toMatchObject({ method: 'drawElements', programName: 'orange' })
  expect(first.lookups[0].texture).toBe(Reflect.get(renderer.properties.get(map) as object, '__webglTexture'))
  expect(first.lookups[0].coordinates).toEqual(first.varyings.vMapUv)
  expect(first.vertices.toSorted()).toEqual(
    [...(sphere.geometry.index?.array.slice(3 * first.triangle, 3 * first.triangle + 3) ?? [])].toSorted(),
  )
  expect(last?.draw).toMatchObject({ index: 1, programName: 'MeshBasicMaterial', uniforms: { opacity: [0.25] } })
  expect(explainPixel(canvas, 16, 9, () => renderer.render(scene, camera))).toEqual(reports[16])
})

test('a post-processing pass is named, with its input', () => {
  const composer = new EffectComposer(renderer)
  composer.addPass(new RenderPass(scene, camera))
  composer.addPass(new OutputPass())
  composer.render()
  expect(explainPixel(canvas, 16, 16).fragments).toMatchObject([
    { draw: { programName: 'OutputShader' }, lookups: [{ sampler: 'tDiffuse', isRendered: true }] },
  ])
})
