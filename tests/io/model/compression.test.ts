import { Document, WebIO } from '@gltf-transform/core'
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions'
import draco3d from 'draco3dgltf'
import * as fc from 'fast-check'
import { MeshoptEncoder } from 'meshoptimizer'
import { torus } from 'texelith'
import { describe, expect, it } from 'vitest'
import { useBrowser } from '../../support/browser.ts'
import { createAvifFile } from '../texture/samples.ts'
import { loadText, matchError, readIndexedAttribute, toBytes } from './helpers.ts'
import { hashModel } from './rendered.browser.ts'
import { createGltf, toDataUri } from './samples.ts'

const browser = useBrowser(new URL('./rendered.browser.ts', import.meta.url))
await MeshoptEncoder.ready
const io = new WebIO()
  .registerExtensions([EXTMeshoptCompression, KHRDracoMeshCompression])
  .registerDependencies({ 'draco3d.encoder': await draco3d.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder })
const source = torus({ segments: 6 })
const loadGltf = (json, options = {}) => loadText(JSON.stringify(json), {}, options)

/** `source` as glTF JSON with embedded buffers, written by glTF-Transform after `addExtension`. */
async function encodeSource(addExtension) {
  const document = new Document()
  const buffer = document.createBuffer()
  const createAccessor = (type, array) => document.createAccessor('', buffer).setType(type).setArray(array.slice())
  const primitive = document
    .createPrimitive()
    .setIndices(createAccessor('SCALAR', source.indices))
    .setAttribute('POSITION', createAccessor('VEC3', source.attributes.position.data))
    .setAttribute('NORMAL', createAccessor('VEC3', source.attributes.normal.data))
    .setAttribute('TEXCOORD_0', createAccessor('VEC2', source.attributes.uv.data))
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)))
  addExtension(document)
  const { json, resources } = await io.writeJSON(document)
  for (const entry of json.buffers) entry.uri &&= toDataUri(resources[entry.uri])
  return json
}

const encodeDraco = (method) =>
  encodeSource((document) =>
    document.createExtension(KHRDracoMeshCompression).setRequired(true).setEncoderOptions({ method }),
  )
const DRACO = await encodeDraco(KHRDracoMeshCompression.EncoderMethod.EDGEBREAKER)
const MESHOPT = await encodeSource((document) =>
  document.createExtension(EXTMeshoptCompression).setRequired(true).setEncoderOptions({ method: 'filter' }),
)

/** The position, normal and UV at each vertex of each triangle. */
function listTriangles(mesh) {
  const [positions, normals, uvs] = ['position', 'normal', 'uv'].map((name) => readIndexedAttribute(mesh, name))
  const vertices = positions.map((position, index) => [...position, ...normals[index], ...uvs[index]])
  return Array.from({ length: vertices.length / 3 }, (_, index) => vertices.slice(3 * index, 3 * index + 3))
}

it.each([
  ['Draco with Edgebreaker', DRACO],
  ['sequential Draco', await encodeDraco(KHRDracoMeshCompression.EncoderMethod.SEQUENTIAL)],
  ['EXT_meshopt_compression', MESHOPT],
  ['KHR_meshopt_compression', JSON.parse(JSON.stringify(MESHOPT).replaceAll('EXT_meshopt', 'KHR_meshopt'))],
])('%s gives the source triangles, in any order', async (_, json) => {
  const { parts, warnings } = await loadGltf(json)
  const [actual, expected] = [parts[0].mesh, source].map(listTriangles)
  expect([actual.length, warnings]).toEqual([expected.length, []])
  // Normals have the fewest bits: 8, in octahedral encoding.
  const isClose = (a, b) => a.every((value, index) => Math.abs(value - b[index]) < 2 / 127)
  const isRotationOf = (a, b) => [0, 1, 2].some((shift) => a.every((vertex, i) => isClose(vertex, b[(i + shift) % 3])))
  expect(expected.filter((triangle) => !actual.some((other) => isRotationOf(triangle, other)))).toEqual([])
})

describe('meshopt', () => {
  /** A triangle whose COLOR_0 is the compressed `bytes`, with a fallback buffer that does not exist. */
  function createColoredGltf(bytes, fields, accessorFields = {}) {
    const json = createGltf({ primitive: { attributes: { COLOR_0: 2 } } })
    const compressed = { buffer: 2, byteLength: bytes.length, count: 3, mode: 'ATTRIBUTES', ...fields }
    json.buffers.push(
      { uri: toDataUri(bytes), byteLength: bytes.length },
      { uri: 'missing.bin', byteLength: 48, extensions: { KHR_meshopt_compression: { fallback: true } } },
    )
    json.bufferViews.push({ buffer: 3, byteLength: 48, extensions: { KHR_meshopt_compression: compressed } })
    json.accessors.push({ bufferView: 2, count: 3, type: 'VEC4', componentType: 5126, ...accessorFields })
    return json
  }
  /** Unit vectors, so that they are valid as quaternions too. */
  const values = Float32Array.of(0.5, 0.5, 0.5, 0.5, 0, 0.6, 0, 0.8, 0.28, 0, 0, 0.96)

  it.each([
    ['COLOR', MeshoptEncoder.encodeFilterColor(values, 3, 8, 16), { componentType: 5123, normalized: true }],
    ['QUATERNION', MeshoptEncoder.encodeFilterQuat(values, 3, 8, 16), { componentType: 5122, normalized: true }],
    ['EXPONENTIAL', MeshoptEncoder.encodeFilterExp(values, 3, 16, 20), {}],
  ])('decodes the %s filter in bitstream version 1', async (filter, filtered, accessorFields) => {
    const byteStride = filtered.length / 3
    const bytes = MeshoptEncoder.encodeGltfBuffer(filtered, 3, byteStride, 'ATTRIBUTES', 1)
    const { parts } = await loadGltf(createColoredGltf(bytes, { filter, byteStride }, accessorFields))
    expect([...parts[0].mesh.attributes.color.data]).toEqual(Array.from(values, (value) => expect.closeTo(value, 3)))
  })

  it.each([
    ['invalid-model', /byteStride 260/, { byteStride: 260 }],
    ['invalid-model', /filter QUATERNION/, { byteStride: 4, filter: 'QUATERNION' }],
    ['invalid-model', /count 4/, { byteStride: 2, mode: 'TRIANGLES', count: 4 }],
    ['invalid-model', /ends past its buffer/, { byteStride: 16, byteOffset: 1 }],
    ['invalid-model', /does not decode/, { byteStride: 16 }],
    ['limit-exceeded', /decompressed geometry/, { byteStride: 16, count: 2 ** 30 }],
  ])('fails as %s with %s', async (code, message, fields) => {
    const json = createColoredGltf(new Uint8Array(64), fields)
    await expect(loadGltf(json)).rejects.toMatchObject(matchError(code, message))
  })
})

describe('Draco', () => {
  it('rejects an attribute ID that the stream lacks', async () => {
    const json = structuredClone(DRACO)
    json.meshes[0].primitives[0].extensions.KHR_draco_mesh_compression.attributes.NORMAL = 9
    await expect(loadGltf(json)).rejects.toMatchObject(matchError('invalid-model', /no VEC3 attribute 9 for NORMAL/))
  })

  it("limits the decoder's memory, whatever the accessors claim", async () => {
    // The header of a sequential mesh with no faces and 2^26 points, then one decoder of float positions.
    const stream = Uint8Array.of(
      ...toBytes('DRACO'),
      2,
      2,
      1,
      0,
      0,
      0,
      0,
      0x80,
      0x80,
      0x80,
      0x20,
      1,
      1,
      1,
      0,
      9,
      3,
      0,
      0,
      0,
    )
    const json = {
      ...DRACO,
      buffers: [{ uri: toDataUri(stream) }],
      bufferViews: [{ buffer: 0, byteLength: stream.length }],
    }
    await expect(loadGltf(json, { maxBytes: 1e7 })).rejects.toMatchObject(matchError('limit-exceeded', /Draco decoder/))
  })
})

it.each([
  ['Draco', DRACO],
  ['meshopt', MESHOPT],
])('%s data with a changed byte loads or fails with a TexelithError', async (_, json) => {
  const bytes = Buffer.from(json.buffers[0].uri.split(',')[1], 'base64')
  const property = fc.asyncProperty(fc.nat(bytes.length - 1), fc.nat(255), async (offset, value) => {
    const buffers = json.buffers.with(0, { ...json.buffers[0], uri: toDataUri(bytes.with(offset, value)) })
    const result = await loadGltf({ ...json, buffers }, { maxBytes: 1e8 }).catch((error) => error)
    expect(result.parts ? 'loaded' : result.name).toMatch(/^(loaded|TexelithError)$/)
  })
  await fc.assert(property, { seed: 1, numRuns: 60 })
})

describe('with an AVIF map', async () => {
  const data = Uint8Array.of(255, 128, 64, 255, 128, 64, 255, 255)
  const addMap = async (json) => ({
    ...json,
    extensionsRequired: [...json.extensionsRequired, 'EXT_texture_avif'],
    images: [{ uri: toDataUri(await createAvifFile({ width: 2, height: 1, data }, { lossless: true })) }],
    textures: [{ extensions: { EXT_texture_avif: { source: 0 } } }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, normalTexture: { index: 0 } }],
    meshes: [{ primitives: [{ ...json.meshes[0].primitives[0], material: 0 }] }],
  })

  it.each([
    ['Draco', await addMap(DRACO)],
    ['meshopt', await addMap(MESHOPT)],
  ])('%s has the same pixels in Chromium', async (_, json) => {
    expect((await loadGltf(json)).parts[0].material.options.map.texture.levels[0]).toEqual(data)
    const files = { model: toBytes(JSON.stringify(json)) }
    expect(await browser.call('hashModel', files, 1)).toBe(await hashModel(files, 1))
  })
})
