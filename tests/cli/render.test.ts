import { execFile } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { run } from 'texelith/cli'
import { decodePng } from 'texelith/io'
import { beforeEach, describe, expect, it, vi } from 'vitest'
import { createPng } from '../io/model/helpers.ts'
import { createGltf } from '../io/model/samples.ts'
import { getDistinctColors, getPixel } from '../renderer/fixtures.ts'
import { useTempDirectory } from '../support/temp-directory.ts'

const directory = useTempDirectory()
const prepareFile = (name, contents) => {
  if (contents) writeFileSync(join(directory, name), contents)
  return join(directory, name)
}
const errors = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
const getStderr = () => errors.mock.calls.join('')
beforeEach(() => errors.mockClear())

// A wedge whose side toward +z is red, whose side toward +x is green, and whose top is blue.
prepareFile(
  'wedge.mtl',
  ['1 0 0', '0 1 0', '0 0 1'].map((color, name) => `newmtl ${name}\nKd ${color}\nillum 0\n`).join(''),
)
const wedge = prepareFile(
  'wedge.obj',
  'mtllib wedge.mtl\nv 1 1 1\nv -1 1 1\nv -1 -1 1\nv 1 -1 1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nusemtl 0\nf 1 2 3 4\nusemtl 1\nf 1 4 5 6\nusemtl 2\nf 1 6 7 2',
)
const quadPath = prepareFile(
  'card.obj',
  'mtllib lost.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nf 1/1 2/2 3/2 4/1',
)
const TEXELS = [
  [200, 10, 0, 255],
  [3, 2, 1, 0],
  [0, 90, 255, 128],
]
const imagePath = prepareFile('image.png', createPng(...TEXELS))
const output = prepareFile('out.png')

const readPng = (path) => decodePng(readFileSync(path))
async function render(...args) {
  expect(await run(['render', ...args, '-o', output]), getStderr()).toBe(0)
  return readPng(output)
}

describe('texelith render', () => {
  it.each([
    ['0,0', [255, 0, 0, 255]],
    ['90,0', [0, 255, 0, 255]],
    ['-270,0', [0, 255, 0, 255]],
    ['0,90', [0, 0, 255, 255]],
  ])('looks from the angle %s', async (angle, color) => {
    const image = await render(wedge, '--size', '40x30', '--angle', angle)
    expect([image.width, image.height, getPixel(image, 20, 15)]).toEqual([40, 30, color])
  })

  it.each([
    ['#336699', [0x33, 0x66, 0x99, 255]],
    ['369f', [0x33, 0x66, 0x99, 255]],
    ['White', [255, 255, 255, 255]],
    ['transparent', [0, 0, 0, 0]],
  ])('gives the background %s exactly', async (background, color) => {
    expect(getPixel(await render(wedge, '--size', '32', '--background', background), 0, 0)).toEqual(color)
  })

  it('antialiases edges unless --no-antialias is set', async () => {
    expect(getDistinctColors(await render(wedge, '--size', '32')).length).toBeGreaterThan(8)
    expect(getDistinctColors(await render(wedge, '--size', '32', '--no-antialias'))).toHaveLength(4)
  })

  it('applies --texture and --filter to a model whose material is missing', async () => {
    const image = await render(quadPath, '--texture', imagePath, '--filter', 'nearest', '--size', '60')
    const getDominantChannel = (x) =>
      getPixel(image, x, 30)
        .slice(0, 3)
        .reduce((best, part, index, parts) => (part > parts[best] ? index : best), 0)
    expect([getDominantChannel(10), getDominantChannel(50)]).toEqual([0, 2])
    expect(getPixel(image, 23, 30)[0]).toBeLessThan(60)
    expect(getStderr()).toMatch(/warning: .*lost\.mtl/)
  })

  it("looks through a model's own camera", async () => {
    const gltf = createGltf({
      nodes: [
        { mesh: 0, children: [1] },
        { name: 'close', camera: 0, translation: [0.2, 0.2, 1] },
      ],
      cameras: [{ type: 'orthographic', orthographic: { xmag: 0.1, ymag: 0.1, znear: 0, zfar: 2 } }],
    })
    const path = prepareFile('camera.gltf', JSON.stringify(gltf))
    for (const camera of ['close', '0']) {
      expect(
        getDistinctColors(await render(path, '--camera', camera, '--size', '8', '--background', 'transparent')),
      ).toEqual([expect.stringMatching(/,255$/)])
    }
  })

  it('lights a glTF model by --environment and --exposure, and warns where they do not apply', async () => {
    const path = prepareFile('metal.gltf', JSON.stringify(createGltf()))
    const lighting = ['--environment', prepareFile('sky.png', createPng([255, 0, 0, 255])), '--exposure', '-1']
    const image = await render(path, ...lighting, '--tone-mapping', 'none', '--size', '32x32')
    expect([getPixel(image, 10, 22), getStderr()]).toEqual([[188, 0, 0, 255], expect.not.stringMatching(/warning/)])
    await render(wedge, ...lighting, '--size', '8')
    expect(getStderr()).toMatch(/--environment is ignored.*--exposure is ignored/s)
  })

  it('draws a --ground-shadow on a transparent background', async () => {
    const image = await render(
      wedge,
      '--ground-shadow',
      '--background',
      'transparent',
      '--size',
      '32',
      '--no-antialias',
    )
    expect(getDistinctColors(image).filter((color) => color.startsWith('0,0,0,')).length).toBeGreaterThan(8)
  })

  it("reproduces a texture's texels, or composites them over a background", async () => {
    expect([...(await render(imagePath)).data]).toEqual(TEXELS.flat())
    expect(getPixel(await render(imagePath, '--background', 'white'), 1, 0)).toEqual([255, 255, 255, 255])
  })

  it('writes a turntable, with progress', async () => {
    expect(
      await run([
        'render',
        wedge,
        '--size',
        '32',
        '--angle',
        '0,0',
        '--turntable',
        '4',
        '-o',
        prepareFile('turn/w.png'),
      ]),
    ).toBe(0)
    expect(readdirSync(prepareFile('turn'))).toEqual(['w-0000.png', 'w-0001.png', 'w-0002.png', 'w-0003.png'])
    const centers = await Promise.all(
      [0, 3].map(async (frame) => getPixel(await readPng(prepareFile(`turn/w-000${frame}.png`)), 16, 16)),
    )
    expect(centers).toEqual([
      [255, 0, 0, 255],
      [0, 255, 0, 255],
    ])
    expect(getStderr()).toMatch(/1\/4 frames.*4\/4 frames/s)
  })

  it('writes a span of time, numbered where the name says', async () => {
    const clock = prepareFile(
      'clock.frag',
      'void mainImage(out vec4 color, vec2 position) { color = vec4(iTime / 255.0, 0, 0, 1); }',
    )
    const span = ['--time', '10', '--duration', '6', '--fps', '0.5']
    expect(
      await run(['render', clock, '--size', '2', ...span, '-o', prepareFile('span/%02d-t.png')]),
      getStderr(),
    ).toBe(0)
    expect(readdirSync(prepareFile('span'))).toEqual(['00-t.png', '01-t.png', '02-t.png'])
    expect((await readPng(prepareFile('span/02-t.png'))).data[0]).toBe(14)
  })

  it.each([
    [1, [prepareFile('absent.obj')], /no file at .*absent\.obj/],
    [1, [quadPath], /lost\.mtl.*--skip-missing/],
    [1, [prepareFile('escape.obj', 'mtllib a\x1b[2J.mtl')], /"a \[2J\.mtl"/],
    [1, [wedge, '--texture', imagePath], /UV|uv/],
    [1, [wedge, '--size', '99999x1'], /width/],
    [1, [wedge, '--size', '8', '-o', join(wedge, 'a.png')], /Cannot write/],
    [2, [wedge, '--size', '0x5'], /--size/],
    [2, [wedge, '--angle', 'left'], /--angle/],
    [2, [wedge, '--background', '12345'], /--background/],
    [2, [wedge, '--filter', 'cubic'], /trilinear/],
    [2, [wedge, '--threads', '0'], /--threads/],
    [2, [wedge, '--turntabel', '4'], /--turntable/],
    [2, [wedge, '--camera', '0', '--turntable', '4'], /cannot be used/],
    [2, [wedge, '--duration', '1e9'], /limit/],
    [2, [wedge, '-o', prepareFile('a.jpg')], /\.png/],
    [2, [imagePath, '-o', imagePath], /is an input/],
  ])('exits with %i and says why (%#)', async (status, args, message) => {
    expect(await run(['render', '-o', output, ...args])).toBe(status)
    expect(getStderr()).toMatch(message)
  })

  it('runs as a program, and exits', async () => {
    const bin = fileURLToPath(new URL('../../src/cli/bin.ts', import.meta.url))
    await promisify(execFile)(process.execPath, [
      '--import',
      './scripts/use-source.ts',
      bin,
      'render',
      wedge,
      '--threads',
      '3',
      '-o',
      output,
    ])
    expect(await readPng(output)).toMatchObject({ width: 1024, height: 768 })
  })
})
