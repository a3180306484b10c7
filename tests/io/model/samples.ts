// Small models that use most of the readers' features.

import { createPng } from './helpers.ts'

export const OBJ = `# a house
mtllib house.mtl
o Café
v 0 0 0
v 1.5 0 0 1 0 0
v 1.5 1e0 0
v 0 1 -0.25
v 0.75 0.25 0
vt 0 0
vt 1 0
vt 1 1
vn 0 0 1
usemtl brick wall
s 1
f 1/1/1 2/2/1 3/3/1
f -5/1 -4/2 -3/3 -1/1 -2/2
usemtl glass
s off
f 1//1 3//1 4//1
l 1 2 3
p 4
`

export const MTL = `newmtl brick wall
Kd 0.5 0.25 1
Ks 0.5
Ns 40
map_Kd -s 2 3 1 -o 0.5 0.25 -clamp on tüv.png
map_d -imfchan m tüv.png
bump -bm 2 tüv.png
newmtl glass
d 0.5
Ke 0.1 0.2 0.3
illum 2
`

export const PNG = createPng([255, 0, 0, 255], [0, 255, 0, 0])

const COMPONENT_TYPES = { Uint8Array: 5121, Int16Array: 5122, Uint16Array: 5123, Float32Array: 5126 }
export const toDataUri = (bytes) => `data:application/octet-stream;base64,${Buffer.from(bytes).toString('base64')}`

/** An accessor for `createGltf`. */
export const createAccessor = (type, values, extraFields = {}) => ({
  type,
  array: Array.isArray(values) ? Float32Array.from(values) : values,
  ...extraFields,
})

/** glTF JSON for one triangle. `overrides` replaces top-level fields; `accessors` follow the positions and UVs. */
export function createGltf({ accessors = [], primitive = {}, ...overrides } = {}) {
  const allAccessors = [
    createAccessor('VEC3', [0, 0, 0, 1, 0, 0, 0, 1, 0]),
    createAccessor('VEC2', [0, 0, 1, 0, 0, 1]),
    ...accessors,
  ]
  const sizes = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 }
  return {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [
      {
        primitives: [
          {
            material: overrides.materials && 0,
            ...primitive,
            attributes: { POSITION: 0, TEXCOORD_0: 1, ...primitive.attributes },
          },
        ],
      },
    ],
    buffers: allAccessors.map(({ array }) => ({ byteLength: array.byteLength, uri: toDataUri(array.buffer) })),
    bufferViews: allAccessors.map(({ array }, buffer) => ({ buffer, byteLength: array.byteLength })),
    accessors: allAccessors.map(({ array, ...fields }, bufferView) => ({
      bufferView,
      componentType: COMPONENT_TYPES[array.constructor.name],
      count: array.length / sizes[fields.type],
      ...fields,
    })),
    textures: overrides.images?.map((_, source) => ({ source, sampler: overrides.samplers && 0 })),
    ...overrides,
  }
}

/** Packs glTF JSON as a GLB, with its first buffer as the binary chunk. */
export function createGlb(json) {
  const [{ uri, byteLength }, ...others] = json.buffers
  const text = JSON.stringify({ ...json, buffers: [{ byteLength }, ...others] })
  const createChunk = (type, data) =>
    Buffer.concat([Buffer.from(Uint32Array.of(data.length).buffer), Buffer.from(type), data])
  const body = Buffer.concat([
    createChunk('JSON', Buffer.from(text.padEnd(Math.ceil(text.length / 4) * 4))),
    createChunk('BIN\0', Buffer.from(uri.split(',')[1], 'base64')),
  ])
  return Buffer.concat([Buffer.from('glTF'), Buffer.from(Uint32Array.of(2, body.length + 12).buffer), body])
}

/**
 * `createGltf(fields)` with `channels`, each `{ animation, node, path, times, values, interpolation }`. Channels with the
 * same `animation` name form one animation.
 */
export function createAnimatedGltf(channels, { accessors = [], ...fields } = {}) {
  const allAccessors = [...accessors]
  // The positions and UVs are accessors 0 and 1.
  const addAccessor = (...parameters) => allAccessors.push(createAccessor(...parameters)) + 1
  const types = { rotation: 'VEC4', weights: 'SCALAR' }
  const animations = Array.from(
    Map.groupBy(channels, ({ animation }) => animation),
    ([name, group]) => ({
      name,
      channels: group.map(({ node = 0, path }, sampler) => ({ sampler, target: { node, path } })),
      samplers: group.map(({ path, times, values, interpolation }) => ({
        input: addAccessor('SCALAR', times),
        output: addAccessor(types[path] ?? 'VEC3', values, { normalized: values instanceof Int16Array }),
        interpolation,
      })),
    }),
  )
  return createGltf({ ...fields, accessors: allAccessors, animations })
}

/** The `createGltf` fields of an unlit red triangle with the variants Green, Unmapped and Broken. */
export const VARIANT_FIELDS = {
  extensions: { KHR_materials_variants: { variants: ['Green', 'Unmapped', 'Broken'].map((name) => ({ name })) } },
  primitive: {
    extensions: {
      KHR_materials_variants: {
        mappings: [
          { material: 1, variants: [0] },
          { material: 2, variants: [2] },
        ],
      },
    },
  },
  images: [{ uri: toDataUri([1, 2, 3]) }],
  materials: Object.entries({
    red: { baseColorFactor: [1, 0, 0, 1] },
    green: { baseColorFactor: [0, 1, 0, 1] },
    broken: { baseColorTexture: { index: 0 } },
  }).map(([name, pbrMetallicRoughness]) => ({ name, pbrMetallicRoughness, extensions: { KHR_materials_unlit: {} } })),
}
