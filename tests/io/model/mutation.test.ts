import { modelScene } from 'texelith/io'
import { expect, it } from 'vitest'
import { createSeededRandom } from '../texture/test-images.ts'
import { loadText } from './helpers.ts'
import { createAccessor, createAnimatedGltf, createGlb, MTL, OBJ, PNG, toDataUri } from './samples.ts'

const FUZZ_SECONDS = Number(process.env.FUZZ_SECONDS ?? 2)
/** A fixed count instead of a time limit, so that every run tests the same files. */
const MUTATIONS_PER_SECOND = 2000
const WORDS = [
  '',
  ' ',
  '\n',
  '\r',
  '\\',
  '\\\n',
  '#',
  '/',
  '//',
  '-',
  '.',
  ',',
  '"',
  'e',
  '0',
  '-1',
  '1e39',
  '1e-400',
  '4294967296',
  '9'.repeat(400),
  'nan',
  '-s',
  '-bm',
  '-imfchan',
  'f',
  'l',
  'v',
  'vn',
  'usemtl',
  'newmtl',
  'mtllib',
  'norm',
  'illum 0',
  '__proto__',
  'null',
  '{}',
  '[]',
]

const CHANNELS = [
  { path: 'weights', times: [0, 1], values: [0, 1], interpolation: 'LINEAR' },
  { path: 'rotation', node: 1, times: [0, 1], values: [0, 0, 0, 1, 0, 1, 0, 0] },
]
const GLTF = createAnimatedGltf(CHANNELS, {
  accessors: [createAccessor('SCALAR', Uint16Array.of(0, 1, 2))],
  primitive: { indices: 2, mode: 4, targets: [{ POSITION: 0 }] },
  nodes: [
    { mesh: 0, weights: [1], children: [1] },
    { camera: 0, scale: [1, 2, 1] },
  ],
  cameras: [{ type: 'perspective', perspective: { yfov: 1, znear: 1 } }],
  images: [{ uri: toDataUri(PNG) }],
  samplers: [{ minFilter: 9987 }],
  materials: [{ pbrMetallicRoughness: { metallicRoughnessTexture: { index: 0 }, roughnessFactor: 0.5 } }],
})

/** Changes a byte, a word or a span, one to three times. */
function mutate(original, random) {
  let text = Buffer.from(original).toString('latin1')
  for (let changeCount = 1 + random(3); changeCount > 0; changeCount--) {
    const offset = random(text.length + 1)
    const [before, after] = [text.slice(0, offset), text.slice(offset)]
    const word = WORDS[random(WORDS.length)]
    text = [
      () => before + String.fromCharCode(random(256)) + after.slice(1),
      () => before + word + after,
      () => before + after.replace(/[\d.]+/, () => word),
      () => before + after.replace(/\d/, String(random(10))),
      () => before + after.slice(random(40)),
      () => before + text.slice(random(text.length + 1)).slice(0, 60) + after,
    ][random(6)]()
  }
  return Buffer.from(text, 'latin1')
}

it.each([
  ['OBJ', OBJ, (bytes) => loadText(bytes, { 'house.mtl': 'newmtl glass\nd 0.5' })],
  ['MTL', MTL, (bytes) => loadText(OBJ, { 'house.mtl': bytes, 'tüv.png': PNG })],
  ['glTF', JSON.stringify(GLTF), loadText],
  ['GLB', createGlb(GLTF), loadText],
])(
  'a mutated %s file loads or fails with a TexelithError',
  { timeout: 60_000 + 20_000 * FUZZ_SECONDS },
  async (_, sample, load) => {
    const random = createSeededRandom(5)
    const outcomes = new Set()
    for (let run = 0; run < (FUZZ_SECONDS * MUTATIONS_PER_SECOND) / 4; run++) {
      const bytes = mutate(sample, random)
      try {
        modelScene(await load(bytes), { time: run % 16 === 0 ? 0.5 : undefined })
        outcomes.add('loaded')
      } catch (cause) {
        if (cause.name !== 'TexelithError')
          throw new Error(`Mutation ${run}: ${JSON.stringify(bytes.toString('latin1'))}`, { cause })
        outcomes.add(cause.code)
      }
    }
    expect([...outcomes]).toEqual(expect.arrayContaining(['loaded', 'invalid-model']))
  },
)
