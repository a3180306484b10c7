import { describe, expect, it } from 'vitest'
import { loadText, matchError, readIndexedAttribute, roundValues } from './helpers.ts'
import { createAccessor, createGlb, createGltf, PNG, toDataUri } from './samples.ts'

const loadGltf = (fields, ...rest) => loadText(JSON.stringify(createGltf(fields)), ...rest)
const loadPart = async (fields) => (await loadGltf(fields)).parts[0]
const createImages = (...files) => files.map((file) => ({ uri: toDataUri(file) }))
const loadMaterialOptions = async (material, fields) =>
  (await loadPart({ materials: [material], images: createImages(PNG), ...fields })).material.options
const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0]
const ROTATION_90_Z = [0, 0, Math.SQRT1_2, Math.SQRT1_2]

describe('glTF containers', () => {
  it('reads a GLB at any offset, and JSON with a byte order mark and CRLF', async () => {
    const unaligned = Buffer.concat([Buffer.of(0), createGlb(createGltf())]).subarray(1)
    const text = `\ufeff\r\n${JSON.stringify(createGltf(), null, '\t').replaceAll('\n', '\r\n')}`
    for (const file of [unaligned, text]) {
      expect(readIndexedAttribute((await loadText(file)).parts[0].mesh, 'position').flat()).toEqual(TRIANGLE)
    }
  })

  it.each(['caf%C3%A9%20100%25.png', 'café 100%.png'])('finds the image %s', async (uri) => {
    const fields = { images: [{ uri }], materials: [{ emissiveTexture: { index: 0 } }] }
    const model = await loadGltf(fields, { 'café 100%.png': PNG })
    expect(model.parts[0].material.options.emissiveMap.texture.width).toBe(2)
    expect((await loadGltf(fields, {}, { skipMissing: true })).warnings).toHaveLength(1)
  })

  it('rejects an unsupported required extension, and warns of an optional one', async () => {
    const names = ['VENDOR_geometry_codec']
    const expectedError = matchError('unsupported-extension', names[0])
    await expect(loadGltf({ extensionsUsed: names, extensionsRequired: names })).rejects.toMatchObject(expectedError)
    expect((await loadGltf({ extensionsUsed: names })).warnings).toEqual([expect.stringContaining(names[0])])
  })

  it.each([
    [{ asset: { version: '1.0' } }, 'unsupported-model', /glTF 1\.0/],
    [{ accessors: [createAccessor('VEC3', TRIANGLE, { count: 4 })] }, 'invalid-model', /accessor 2 does not fit/],
    [{ accessors: [createAccessor('VEC3', [], { count: 2e9, bufferView: undefined })] }, 'limit-exceeded', /limit/],
    [{ bufferViews: [{ buffer: 0, byteOffset: 4, byteLength: 36 }] }, 'invalid-model', /buffer view 0/],
    [{ meshes: 7 }, 'invalid-model', /not valid glTF/],
  ])('rejects an invalid file with a specific error (%#)', async (fields, code, message) => {
    await expect(loadGltf(fields)).rejects.toMatchObject(matchError(code, message))
  })

  it('reports a truncated GLB', async () => {
    await expect(loadText(createGlb(createGltf()).subarray(0, -9))).rejects.toMatchObject(
      matchError('invalid-model', /truncated/),
    )
  })
})

describe('glTF nodes', () => {
  it('applies parents after children, and shares one mesh between nodes', async () => {
    const nodes = [
      { translation: [10, 0, 0], rotation: ROTATION_90_Z, children: [1, 2] },
      { name: 'mirrored', mesh: 0, scale: [-2, 1, 1] },
      { name: 'sheared', mesh: 0, matrix: [1, 0, 0, 0, 3, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1] },
      { name: 'in no scene', mesh: 0 },
    ]
    const { parts, bounds } = await loadGltf({ nodes })
    expect(parts.map(({ name }) => name)).toEqual(['mirrored', 'sheared'])
    expect(roundValues(parts[0].world)).toEqual([0, -2, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1])
    expect(roundValues(parts[1].world).slice(0, 8)).toEqual([0, 1, 0, 0, -1, 3, 0, 0])
    expect(parts[0].mesh).toBe(parts[1].mesh)
    expect(roundValues([...bounds.min, ...bounds.max])).toEqual([9, -2, 0, 10, 4, 0])
  })

  it('follows a chain of 10,000 nodes', async () => {
    const nodes = Array.from({ length: 10_000 }, (_, index) => ({ translation: [1, 0, 0], children: [index + 1] }))
    expect((await loadPart({ nodes: [...nodes, { mesh: 0 }] })).world[12]).toBe(10_000)
  })

  it('transforms each instance', async () => {
    const { parts } = await loadGltf({
      extensionsUsed: ['EXT_mesh_gpu_instancing'],
      accessors: [createAccessor('VEC3', [1, 0, 0, 5, 0, 0])],
      nodes: [
        { mesh: 0, scale: [2, 2, 2], extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 2 } } } },
      ],
    })
    expect(parts.map(({ world }) => world[12])).toEqual([2, 10])
  })

  it("reads cameras without their nodes' scale", async () => {
    const { cameras } = await loadGltf({
      nodes: [
        { mesh: 0, children: [1, 2] },
        { name: 'eye', camera: 0, translation: [0, 0, 5], scale: [3, 3, 3] },
        { camera: 1 },
      ],
      cameras: [
        { type: 'perspective', perspective: { yfov: 0.5, znear: 1 } },
        { name: 'plan', type: 'orthographic', orthographic: { xmag: 3, ymag: 2, znear: 0, zfar: 9 } },
      ],
    })
    expect(cameras).toMatchObject([
      { name: 'eye', near: 1, far: Number.POSITIVE_INFINITY, lens: { fovY: 0.5 } },
      { name: 'plan', near: 0, far: 9, lens: { halfHeight: 2 } },
    ])
    expect(roundValues(cameras[0].view)).toEqual([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -5, 1])
  })
})

describe('glTF meshes', () => {
  it('scales normalized integers', async () => {
    const colors = createAccessor(
      'VEC4',
      Uint16Array.from({ length: 12 }, () => 13107),
      { normalized: true },
    )
    const { mesh } = await loadPart({ accessors: [colors], primitive: { attributes: { COLOR_0: 2 } } })
    expect(readIndexedAttribute(mesh, 'color')[0]).toEqual([0.2, 0.2, 0.2, 0.2])
  })

  it('shades a strip without normals flat', async () => {
    const folded = createAccessor('VEC3', [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, -1])
    const { mesh } = await loadPart({
      accessors: [folded],
      primitive: { mode: 5, attributes: { POSITION: 2, TEXCOORD_0: undefined } },
    })
    const tilted = roundValues([1, 1, -1].map((component) => component / Math.sqrt(3)))
    expect(readIndexedAttribute(mesh, 'normal')).toEqual([...Array(3).fill([0, 0, 1]), ...Array(3).fill(tilted)])
  })

  it("adds morph targets by the node's weights, or else the mesh's", async () => {
    const { parts } = await loadGltf({
      accessors: [createAccessor('VEC3', [0, 0, 4, 0, 0, 0, 0, 0, 0])],
      meshes: [{ weights: [0.25], primitives: [{ attributes: { POSITION: 0 }, targets: [{ POSITION: 2 }] }] }],
      nodes: [
        { mesh: 0, children: [1] },
        { mesh: 0, weights: [0.5] },
      ],
    })
    expect(parts.map(({ mesh }) => mesh.attributes.position.data[2])).toEqual([1, 2])
  })

  it("poses a skin by its joints, and not by the mesh's own node", async () => {
    const inverseBind = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1]
    const { mesh, world } = await loadPart({
      accessors: [
        createAccessor('VEC4', Uint8Array.of(0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0)),
        createAccessor('VEC4', [1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0]),
        createAccessor('MAT4', [...inverseBind, ...inverseBind]),
        createAccessor('VEC3', [1, 0, 0, 1, 0, 0, 1, 0, 0]),
      ],
      primitive: { attributes: { JOINTS_0: 2, WEIGHTS_0: 3, NORMAL: 5 } },
      skins: [{ joints: [1, 2], inverseBindMatrices: 4 }],
      scenes: [{ nodes: [0, 1] }],
      nodes: [
        { mesh: 0, skin: 0, translation: [99, 0, 0] },
        { translation: [1, 0, 0], children: [2] },
        { translation: [0, 0, 2], rotation: ROTATION_90_Z },
      ],
    })
    expect(world[12]).toBe(0)
    expect(readIndexedAttribute(mesh, 'position').flat()).toEqual([0, 0, 0, 1, 0, 2, 0, 0, 1])
    expect(readIndexedAttribute(mesh, 'normal').flat()).toEqual(
      [1, 0, 0, 0, 1, 0, Math.SQRT1_2, Math.SQRT1_2, 0].map((x) => roundValues([x])[0]),
    )
  })
})

describe('glTF materials', () => {
  it('maps alpha modes and sidedness', async () => {
    expect(await loadMaterialOptions({ alphaCutoff: 0.3 })).toMatchObject({
      cull: 'back',
      blend: undefined,
      alphaCutoff: undefined,
    })
    expect(await loadMaterialOptions({ alphaMode: 'MASK', doubleSided: true })).toMatchObject({
      cull: 'none',
      alphaCutoff: 0.5,
    })
    expect(await loadMaterialOptions({ alphaMode: 'BLEND' })).toMatchObject({ blend: 'alpha' })
  })

  it('reads one image as sRGB for color and as linear for normals', async () => {
    const { map, normalMap, normalScale } = await loadMaterialOptions({
      pbrMetallicRoughness: { baseColorTexture: { index: 0 } },
      normalTexture: { index: 0, scale: 0.5 },
    })
    expect([map.texture.format, normalMap.texture.format, normalScale]).toEqual(['rgba8unorm-srgb', 'rgba8unorm', 0.5])
  })

  it('preserves the sampler, the UV set and the transform', async () => {
    const transform = { offset: [5, 6], rotation: Math.PI / 2, scale: [2, 3], texCoord: 1 }
    const { emissiveMap } = await loadMaterialOptions(
      { emissiveTexture: { index: 0, extensions: { KHR_texture_transform: transform } } },
      {
        extensionsUsed: ['KHR_texture_transform'],
        samplers: [{ magFilter: 9728, minFilter: 9985, wrapS: 33648, wrapT: 33071 }],
        primitive: { attributes: { TEXCOORD_1: 1 } },
      },
    )
    expect(roundValues(emissiveMap.matrix)).toEqual([0, -2, 0, 3, 0, 0, 5, 6, 1])
    expect(emissiveMap).toMatchObject({
      coordinates: 'uv2',
      sampler: {
        magFilter: 'nearest',
        minFilter: 'linear',
        mipmapFilter: 'nearest',
        addressModeU: 'mirror-repeat',
        addressModeV: 'clamp-to-edge',
      },
    })
  })

  it('reads the extensions for unlit, emissive-strength and specular-glossiness materials', async () => {
    const loadWithExtension = async (name, value, material) =>
      (await loadPart({ extensionsUsed: [name], materials: [{ ...material, extensions: { [name]: value } }] })).material
    expect((await loadWithExtension('KHR_materials_unlit', {})).shading).toBe('unlit')
    const bright = await loadWithExtension(
      'KHR_materials_emissive_strength',
      { emissiveStrength: 4 },
      { emissiveFactor: [1, 0.5, 0] },
    )
    expect(bright.options.emissive).toEqual([4, 2, 0])
    const glossy = await loadWithExtension('KHR_materials_pbrSpecularGlossiness', {
      diffuseFactor: [1, 0, 0, 1],
      glossinessFactor: 0.5,
    })
    expect(glossy.options).toMatchObject({ color: [1, 0, 0, 1], metallic: 0, roughness: 0.5, ior: 0 })
  })
})
