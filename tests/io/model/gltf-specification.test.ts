import { describe, expect, it } from 'vitest'
import { createJpegFile } from '../texture/samples.ts'
import { createPhoto } from '../texture/test-images.ts'
import { loadText, matchError, readIndexedAttribute } from './helpers.ts'
import { createAccessor, createGltf, toDataUri } from './samples.ts'

const loadGltf = (fields) => loadText(JSON.stringify(createGltf(fields)))
const createInstancedNode = (attributes) => ({ mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes } } })

describe('glTF versions', () => {
  it.each([{ version: '2.3' }, { version: '2.10', minVersion: '2.0' }])('loads %o with a warning', async (asset) => {
    expect((await loadGltf({ asset })).warnings).toEqual([expect.stringContaining(`glTF ${asset.version}`)])
  })

  it.each([
    [{ version: '2.2', minVersion: '2.1' }, /glTF 2\.1/],
    [{ version: '3.0' }, /glTF 3\.0/],
    [{ version: '20.0' }, /glTF 20\.0/],
  ])('rejects %o', async (asset, message) => {
    await expect(loadGltf({ asset })).rejects.toMatchObject(matchError('unsupported-model', message))
  })
})

describe('glTF sparse accessors', () => {
  const loadSparse = (indices, values) => {
    const sparse = {
      count: 1,
      indices: { bufferView: 3, componentType: 5121, ...indices },
      values: { bufferView: 4, ...values },
    }
    return loadGltf({
      accessors: [
        createAccessor('VEC2', [9, 9, 1, 1, 2, 2, 3, 3], { byteOffset: 8, count: 3, sparse }),
        createAccessor('SCALAR', Uint8Array.of(1, 2)),
        createAccessor('VEC2', [5, 6, 7, 8]),
      ],
      primitive: { attributes: { TEXCOORD_0: 2 } },
    })
  }

  it.each([
    [{}, {}, [1, 1, 5, 6, 3, 3]],
    [{ byteOffset: 1 }, {}, [1, 1, 2, 2, 5, 6]],
    [{}, { byteOffset: 8 }, [1, 1, 7, 8, 3, 3]],
  ])('defaults each byteOffset to 0 (%o, %o)', async (indices, values, expected) => {
    expect(readIndexedAttribute((await loadSparse(indices, values)).parts[0].mesh, 'uv').flat()).toEqual(expected)
  })

  it('rejects an index past the count of the accessor', async () => {
    const loading = loadSparse({ componentType: 5123 }, {})
    await expect(loading).rejects.toMatchObject(matchError('invalid-model', /3 elements, but a sparse index is 513/))
  })

  it('rejects indices or values past the end of their buffer view', async () => {
    await expect(loadSparse({ byteOffset: 2 }, {})).rejects.toMatchObject(
      matchError('invalid-model', /sparse\.indices/),
    )
    await expect(loadSparse({}, { byteOffset: 12 })).rejects.toMatchObject(
      matchError('invalid-model', /sparse\.values/),
    )
  })
})

describe('glTF node graphs', () => {
  it.each([
    [[{ children: [1, 2] }, { children: [2] }, { mesh: 0 }], /node 2 has two parents/],
    [[{ mesh: 0 }, { children: [2] }, { children: [1] }], /node 1 form a cycle/],
    [[{ mesh: 0, children: [0] }], /node 0 form a cycle/],
  ])('rejects a graph that is not a forest (%#)', async (nodes, message) => {
    await expect(loadGltf({ nodes })).rejects.toMatchObject(matchError('invalid-model', message))
  })

  it('rejects instance attributes of different counts', async () => {
    const fields = {
      accessors: [createAccessor('VEC3', [1, 1, 1])],
      nodes: [createInstancedNode({ TRANSLATION: 0, SCALE: 2 })],
    }
    await expect(loadGltf(fields)).rejects.toMatchObject(matchError('invalid-model', /counts 3 and 1/))
  })
})

describe('glTF skins', () => {
  it.each([
    [[1, -1, 1], [0, 0, 1], -1],
    [[1, 1, -2], [0, 0, -1], -1],
    [[-1, -1, 1], [0, 0, 1], 1],
  ])('keeps the front face and tangent frame under a joint of scale %j', async (scale, normal, handedness) => {
    const createVertices = (values) => [values, values, values].flat()
    const loadMesh = async (attributes) => {
      const { parts } = await loadGltf({
        accessors: [
          createAccessor('VEC4', new Uint8Array(12)),
          createAccessor('VEC4', createVertices([1, 0, 0, 0])),
          createAccessor('VEC3', createVertices([0, 0, 1])),
          createAccessor('VEC4', createVertices([1, 0, 0, 1])),
        ],
        primitive: { mode: 5, attributes: { JOINTS_0: 2, WEIGHTS_0: 3, ...attributes } },
        skins: [{ joints: [1] }],
        nodes: [{ mesh: 0, skin: 0 }, { scale }],
      })
      return parts[0].mesh
    }
    // A flat normal is computed from the winding.
    expect(readIndexedAttribute(await loadMesh({}), 'normal')[0]).toEqual(normal)
    const smooth = await loadMesh({ NORMAL: 4, TANGENT: 5 })
    expect([...smooth.indices]).toEqual(handedness < 0 ? [0, 2, 1] : [0, 1, 2])
    expect([readIndexedAttribute(smooth, 'normal')[0], readIndexedAttribute(smooth, 'tangent')[0][3]]).toEqual([
      normal,
      handedness,
    ])
  })
})

describe('glTF warnings', () => {
  it.each([
    [{ extensionsRequired: ['KHR_animation_pointer'] }, /channels of KHR_animation_pointer are ignored/],
    [{ scenes: [{ nodes: [0] }, { nodes: [] }] }, /scene 0 of its 2/],
    [{ materials: [{ extensions: { KHR_materials_dispersion: {} } }] }, /KHR_materials_dispersion/],
    [{ primitive: { attributes: { COLOR_1: 0 } } }, /COLOR_1/],
    [{ nodes: [createInstancedNode({ TRANSLATION: 0, _COLOR_0: 0 })] }, /_COLOR_0/],
    [{ meshes: [{ primitives: [{ attributes: { POSITION: 0 } }, { attributes: { NORMAL: 0 } }] }] }, /POSITION/],
  ])('names an ignored feature (%#)', async (fields, message) => {
    expect((await loadGltf(fields)).warnings).toEqual([expect.stringMatching(message)])
  })

  it('applies a supported extension that is not declared, and skips extras', async () => {
    const materials = [{ extensions: { KHR_materials_unlit: {} }, extras: { extensions: { custom: {} } } }]
    const { parts, warnings } = await loadGltf({ materials })
    expect([parts[0].material.shading, warnings]).toEqual(['unlit', []])
  })
})

it.each([2, 3, 5, 8])('EXIF orientation %i does not apply to the maps of a glTF or an OBJ', async (orientation) => {
  const loadMaps = async (jpeg) => {
    const gltf = await loadGltf({ images: [{ uri: toDataUri(jpeg) }], materials: [{ emissiveTexture: { index: 0 } }] })
    const obj = await loadText('mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1', {
      'a.mtl': 'newmtl m\nmap_Ke a.jpg',
      'a.jpg': jpeg,
    })
    return [gltf, obj].map(({ parts }) => parts[0].material.options.emissiveMap.texture.levels)
  }
  expect(await loadMaps(createJpegFile(createPhoto(24, 8), orientation))).toEqual(
    await loadMaps(createJpegFile(createPhoto(24, 8))),
  )
})
