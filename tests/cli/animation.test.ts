import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { run } from 'texelith/cli'
import { decodePng } from 'texelith/io'
import { beforeAll, expect, test, vi } from 'vitest'
import { createAnimatedGltf, PNG, VARIANT_FIELDS } from '../io/model/samples.ts'
import { useTempDirectory } from '../support/temp-directory.ts'

const root = useTempDirectory()
const [modelPath, outputPath] = ['model.gltf', 'output.png'].map((name) => join(root, name))
const stderrWrite = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
const stdoutWrite = vi.spyOn(process.stdout, 'write').mockReturnValue(true)
const renderArguments = ['render', modelPath, '-o', outputPath, '--size', '32', '--background', 'black']

beforeAll(() => {
  const channels = [
    { animation: 'Right', path: 'translation', times: [0, 1], values: [0, 0, 0, 4, 0, 0] },
    { animation: 'Left', path: 'translation', times: [0, 0.5], values: [4, 0, 0, 0, 0, 0] },
  ]
  writeFileSync(modelPath, JSON.stringify(createAnimatedGltf(channels, VARIANT_FIELDS)))
})

/** The fifth of the image's width, from 0 to 4, that contains the centroid of `channel`. */
async function locateTriangle(path, channel = 0) {
  const { data } = await decodePng(readFileSync(path))
  const columns = [...Array(32 * 32).keys()].filter((pixel) => data[4 * pixel + channel] > 128).map((i) => i % 32)
  return Math.floor((5 * columns.reduce((sum, x) => sum + x + 0.5, 0)) / columns.length / 32)
}

test.each([
  [['--time', '0'], 0],
  [['--time', '1'], 4],
  [['--animation', 'Left'], 4],
  [['--animation', '1', '--time', '0.25'], 2],
])('render %j', async (flags, expected) => {
  expect(await run([...renderArguments, ...flags])).toBe(0)
  expect(await locateTriangle(outputPath)).toBe(expected)
})

test('--duration plays the first animation', async () => {
  expect(await run([...renderArguments, '--duration', '1', '--fps', '2'])).toBe(0)
  const paths = ['output-0000.png', 'output-0001.png'].map((name) => join(root, name))
  expect(await Promise.all(paths.map((path) => locateTriangle(path)))).toEqual([0, 2])
})

test('--no-animation gives the stored pose, as no time does', async () => {
  await run(renderArguments)
  const stored = readFileSync(outputPath)
  expect(await run([...renderArguments, '--time', '1', '--no-animation'])).toBe(0)
  expect(readFileSync(outputPath)).toEqual(stored)
})

test('--variant changes the material', async () => {
  expect(await run([...renderArguments, '--time', '1', '--variant', 'Green'])).toBe(0)
  expect(await locateTriangle(outputPath, 1)).toBe(4)
})

test.each(['--animation', '--variant'])('%s is rejected for a texture', async (flag) => {
  writeFileSync(join(root, 'texture.png'), PNG)
  expect(await run(['render', join(root, 'texture.png'), '-o', outputPath, flag, '0'])).toBe(2)
  expect(stderrWrite).toHaveBeenLastCalledWith(expect.stringContaining(`${flag} needs a glTF model`))
})

test('inspect lists animations and variants', async () => {
  await run(['inspect', modelPath])
  const expected = /animations +Right \(1 s\), Left \(0.5 s\)\n +variants +Green, Unmapped, Broken\n/
  expect(stdoutWrite).toHaveBeenLastCalledWith(expect.stringMatching(expected))
  await run(['inspect', modelPath, '--json'])
  expect(JSON.parse(stdoutWrite.mock.lastCall[0]).animations[1]).toEqual({ name: 'Left', duration: 0.5 })
})
