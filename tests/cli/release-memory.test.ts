import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createTexture } from 'texelith'
import { run } from 'texelith/cli'
import { decodePng, encodePng, loadModel, modelScene } from 'texelith/io'
import { expect, test, vi } from 'vitest'
import { markMapsAsSingleUse, releaseDecoderMemory } from '../../src/cli/release-memory.ts'
import { singleUseBuffers } from '../../src/renderer/resident-texture.ts'
import { createGltf, toDataUri } from '../io/model/samples.ts'
import { expectSamePixels, useRenderer } from '../renderer/fixtures.ts'
import { useTempDirectory } from '../support/temp-directory.ts'

const renderer = await useRenderer()
const root = useTempDirectory()
const [modelPath, outputPath] = ['model.gltf', 'output.png'].map((name) => join(root, name))

/** One translucent image is both the sRGB color map and the linear metallic-roughness map. */
function writeModel() {
  const data = Uint8Array.from({ length: 8 * 8 * 4 }, (_, index) => index * 37)
  const pbrMetallicRoughness = { baseColorTexture: { index: 0 }, metallicRoughnessTexture: { index: 0 } }
  const images = [{ uri: toDataUri(encodePng({ width: 8, height: 8, data })) }]
  writeFileSync(
    modelPath,
    JSON.stringify(createGltf({ materials: [{ pbrMetallicRoughness, alphaMode: 'BLEND' }], images })),
  )
  return loadModel(modelPath)
}

test('render, which frees the maps of a single frame, writes the pixels of modelScene', async () => {
  const scene = modelScene(await writeModel(), { width: 32, height: 32, shadows: true })
  expect(await run(['render', modelPath, '-o', outputPath, '--size', '32', '--shadows'])).toBe(0)
  expectSamePixels(await decodePng(readFileSync(outputPath)), await renderer.render(scene))
})

test('single-use maps are freed by the first frame', async () => {
  const model = await writeModel()
  markMapsAsSingleUse(model)
  await renderer.render(modelScene(model, { width: 8 }))
  const { map, metallicRoughnessMap } = model.parts[0].material.options
  expect([map, metallicRoughnessMap].map(({ texture }) => texture.levels[0].buffer.detached)).toEqual([true, true])
})

test.for([
  ['are too large to stay resident', { width: 8192, height: 8192, levels: [new Uint8Array(4)] }],
  ['are part of a larger buffer', { levels: [new Uint8Array(512).subarray(256)] }],
])('maps that %s are not single-use', async ([, fields]) => {
  const model = await writeModel()
  Object.assign(model.parts[0].material.options.map, {
    texture: { ...model.parts[0].material.options.map.texture, ...fields },
  })
  markMapsAsSingleUse(model)
  expect(singleUseBuffers.has(fields.levels[0].buffer)).toBe(false)
})

async function prefetchTemporaryTexture() {
  const texture = createTexture({ width: 1, height: 1, data: [1, 2, 3, 4] })
  await renderer.prefetch(texture)
  return texture.levels[0]
}

test.for([
  ['an unreachable WASM memory', () => new WebAssembly.Memory({ initial: 1 })],
  ['the texels of a texture that only a renderer has cached', prefetchTemporaryTexture],
])('releaseDecoderMemory collects %s', async ([, createTarget], { onTestFinished }) => {
  const memoryUsage = vi.spyOn(process, 'memoryUsage').mockReturnValue({ arrayBuffers: 1 << 30 })
  onTestFinished(() => memoryUsage.mockRestore())
  const reference = await Promise.try(createTarget).then((target) => new WeakRef(target))
  // A WeakRef keeps its target until the current job ends.
  await new Promise(setImmediate)
  releaseDecoderMemory()
  expect(reference.deref()).toBeUndefined()
})
