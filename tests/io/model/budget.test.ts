import { encodePng, loadTexture } from 'texelith/io'
import { describe, expect, it } from 'vitest'
import { readTextureShape } from '../../../src/io/texture/read-shape.ts'
import { CASES } from '../texture/cases.ts'
import { createPngFile } from '../texture/samples.ts'
import { loadText, matchError } from './helpers.ts'
import { createAccessor, createGltf, toDataUri } from './samples.ts'

const loadGltf = (fields, options = {}, files = {}) => loadText(JSON.stringify(createGltf(fields)), files, options)
const createList = (length, createItem) => Array.from({ length }, (_, index) => createItem(index))
const createZeroAccessor = (type, count, fields = {}) =>
  createAccessor(type, [0], { count, bufferView: undefined, ...fields })
const createBlankPng = (width, height) => encodePng({ width, height, data: new Uint8Array(width * height * 4) })
/** Its header claims 1 GiB of texels. Decoding it fails with another error code, since it has one byte of data. */
const createHugePng = () => createPngFile({ width: 16384, height: 16384, rows: [0] })
const expectOverBudget = (loading, message) =>
  expect(loading).rejects.toMatchObject(matchError('limit-exceeded', message))

describe('the memory budget of a model', () => {
  it('sums the instances of all nodes', async () => {
    const node = { mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes: { SCALE: 2 } } } }
    const fields = { accessors: [createZeroAccessor('VEC3', 50_000)], nodes: createList(100, () => node), scenes: [] }
    await expectOverBudget(loadGltf(fields), /50000 instances.*4294967296.*maxBytes/)
  })

  it('counts nodes times primitives', async () => {
    const meshes = [{ primitives: createList(1100, () => ({ attributes: { POSITION: 0 } })) }]
    const nodes = createList(1100, () => ({ mesh: 0 }))
    await expectOverBudget(loadGltf({ meshes, nodes, scenes: [] }, { maxBytes: 1e8 }), /1 part/)
  })

  it.each([
    [{ nodes: createList(600_000, () => ({})) }, /nodes, accessors and other objects/],
    [{ materials: createList(140_000, () => ({})) }, /140000 materials/],
  ])('rejects empty objects that would exhaust the heap (%#)', async (fields, message) => {
    await expectOverBudget(loadGltf(fields), message)
  })

  it('counts JSON values before it parses them', async () => {
    await expectOverBudget(loadText(`{"extras":[${'[],'.repeat(5000)}`, {}, { maxBytes: 1e6 }), /10002 JSON values/)
  })

  it('counts a mesh once for each node that poses it', async () => {
    const createFields = (node) => ({
      accessors: [createZeroAccessor('VEC3', 3000)],
      meshes: [{ primitives: [{ attributes: { POSITION: 2 }, targets: [{ POSITION: 2 }] }] }],
      nodes: createList(20, () => node),
      scenes: [],
    })
    expect((await loadGltf(createFields({ mesh: 0 }), { maxBytes: 1.2e6 })).parts).toHaveLength(20)
    await expectOverBudget(loadGltf(createFields({ mesh: 0, weights: [1] }), { maxBytes: 1.2e6 }), /mesh/)
  })

  it('sums accessors that are sparse, or that alias one buffer view', async () => {
    const sparse = { count: 1, indices: { bufferView: 0, componentType: 5121 }, values: { bufferView: 0 } }
    const accessors = createList(50, () => createZeroAccessor('VEC3', 1e7, { sparse }))
    await expectOverBudget(loadGltf({ accessors }), /accessor 37/)
    const aliases = createList(100, () => createAccessor('SCALAR', [0], { bufferView: 2, count: 1e4 }))
    const stored = createAccessor('SCALAR', new Float32Array(1e4))
    await expectOverBudget(loadGltf({ accessors: [stored, ...aliases] }, { maxBytes: 1e6 }), /accessor/)
  })

  it('rejects the images of a glTF before it decodes any', async () => {
    const files = Object.fromEntries(createList(5, (index) => [`${index}.png`, createHugePng()]))
    const fields = {
      images: Object.keys(files).map((uri) => ({ uri })),
      materials: createList(5, (index) => ({ emissiveTexture: { index } })),
      meshes: [{ primitives: createList(5, (material) => ({ attributes: { POSITION: 0 }, material })) }],
    }
    await expectOverBudget(loadGltf(fields, {}, files), /16384x16384/)
  })

  it('rejects the images of an OBJ before it decodes any', async () => {
    const files = Object.fromEntries(createList(5, (index) => [`${index}.png`, createHugePng()]))
    const mtl = createList(5, (index) => `newmtl m${index}\nmap_Kd ${index}.png`).join('\n')
    const obj = `mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n${createList(5, (index) => `usemtl m${index}\nf 1 2 3`).join('\n')}`
    await expectOverBudget(loadText(obj, { ...files, 'a.mtl': mtl }), /16384x16384/)
  })

  it('counts a shared image once, and an unused image not at all', async () => {
    const fields = {
      images: [createBlankPng(256, 256), createHugePng()].map((file) => ({ uri: toDataUri(file) })),
      materials: createList(4, () => ({ emissiveTexture: { index: 0 } })),
      meshes: [{ primitives: createList(4, (material) => ({ attributes: { POSITION: 0 }, material })) }],
    }
    expect((await loadGltf(fields, { maxBytes: 600_000 })).parts).toHaveLength(4)
    await expectOverBudget(loadGltf(fields, { maxBytes: 450_000 }), /262144 of them/)
  })

  it('counts a derived map that is larger than its sources', async () => {
    const files = { 'wide.png': createBlankPng(2048, 1), 'tall.png': createBlankPng(1, 2048) }
    const mtl = 'newmtl m\nmap_Kd wide.png\nmap_d tall.png'
    const obj = 'mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3'
    await expectOverBudget(loadText(obj, { ...files, 'a.mtl': mtl }, { maxBytes: 1e6 }), /derived 2048x2048/)
  })

  it.each([0, 1.5, '1', Number.NaN])('rejects maxBytes %s', async (maxBytes) => {
    await expect(loadGltf({}, { maxBytes })).rejects.toMatchObject(matchError('invalid-option', /maxBytes/))
  })

  it.each(CASES)('reads the size of $name from its header', async ({ bytes }) => {
    const { width, height, depth } = await readTextureShape(bytes)
    const texture = await loadTexture(bytes)
    expect([width * height, depth]).toEqual([texture.width * texture.height, texture.depth])
  })
})
