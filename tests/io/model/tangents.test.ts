import * as fc from 'fast-check'
import { createMesh, createTexture, lookAt, orthographic, phong, plane } from 'texelith'
import { generateTangents } from 'texelith/io'
import * as mikktspace from 'three/examples/jsm/libs/mikktspace.module.js'
import { describe, expect, it } from 'vitest'
import { getPixel, useRenderer } from '../../renderer/fixtures.ts'
import { createPng, loadText, matchError, readIndexedAttribute } from './helpers.ts'
import { createAccessor, createGltf, toDataUri } from './samples.ts'

const renderer = await useRenderer()
/** Tilts the normal by 45 degrees toward +u. */
const TEXEL = [218, 128, 218, 255]
const texture = createTexture({ width: 1, height: 1, data: Uint8Array.from(TEXEL) })

it('generateTangents agrees with a port of the reference implementation of MikkTSpace', async () => {
  await mikktspace.ready
  const indices = [0, 1, 3, 4].flatMap((first) => [0, 1, 4, 0, 4, 3].map((offset) => first + offset))
  const offsets = fc.array(fc.integer({ min: -20, max: 20 }), { minLength: 63, maxLength: 63 })
  // A perturbed grid of 3x3 vertices, whose UVs may be mirrored at the middle column.
  const property = fc.asyncProperty(offsets, fc.boolean(), async (noise, isMirrored) => {
    const [positions, normals, uvs] = [[], [], []]
    for (let vertex = 0; vertex < 9; vertex++) {
      const [x, y] = [(vertex % 3) - 1, Math.floor(vertex / 3)]
      const [dx, dy, z, nx, ny, du, dv] = noise.slice(7 * vertex).map((value) => value / 100)
      positions.push(x + dx, y + dy, z)
      normals.push(...[nx, ny, 1].map((component) => component / Math.hypot(nx, ny, 1)))
      uvs.push((isMirrored ? Math.abs(x) : x) + du, dv - y)
    }
    const mesh = createMesh({ positions, normals, uvs, indices })
    const deindex = ({ data, size }) =>
      Float32Array.from(indices.flatMap((i) => [...data.slice(i * size, (i + 1) * size)]))
    const { position, normal, uv } = mesh.attributes
    // The reference's v points up, so its sign is the opposite.
    const expected = Array.from(mikktspace.generateTangents(...[position, normal, uv].map(deindex)), (value, index) =>
      expect.closeTo(index % 4 === 3 ? -value : value, 3),
    )
    const result = await generateTangents(mesh, texture)
    expect(readIndexedAttribute(result, 'tangent').flat()).toEqual(expected)
    expect(readIndexedAttribute(result, 'position')).toEqual(readIndexedAttribute(mesh, 'position'))
    expect(result.vertexCount).toBe(isMirrored ? 12 : 9)
  })
  await fc.assert(property, { seed: 1, numRuns: 50 })
})

it('generateTangents rejects a map whose UV set the mesh lacks', async () => {
  const result = generateTangents(plane(), { texture, coordinates: 'uv2' })
  await expect(result).rejects.toMatchObject(matchError('missing-attribute', /uv2/))
})

describe('a model', () => {
  const loadTangents = async (normalTexture, attributes = {}) => {
    const json = createGltf({
      accessors: [
        createAccessor('VEC3', [0, 0, 1, 0, 0, 1, 0, 0, 1]),
        createAccessor('VEC2', [1, 0, 0, 0, 1, -1]),
        createAccessor('VEC4', [0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1]),
      ],
      primitive: { attributes: { NORMAL: 2, TEXCOORD_1: 3, ...attributes } },
      images: [{ uri: toDataUri(createPng(TEXEL)) }],
      materials: [{ normalTexture: { index: 0, ...normalTexture } }],
    })
    return readIndexedAttribute((await loadText(JSON.stringify(json))).parts[0].mesh, 'tangent')[0]
  }

  // In TEXCOORD_0, u = x and v = y. In TEXCOORD_1, u = 1 - x and v = -y. The rotation maps (u, v) to (v, -u).
  it.each([
    [{}, [1, 0, 0, -1]],
    [{ texCoord: 1 }, [-1, 0, 0, -1]],
    [{ extensions: { KHR_texture_transform: { rotation: Math.PI / 2 } } }, [0, 1, 0, -1]],
    [{ extensions: { KHR_texture_transform: { scale: [2, -3] } } }, [1, 0, 0, 1]],
  ])('gets tangents for the normal texture %j', async (normalTexture, expected) => {
    expect(await loadTangents(normalTexture)).toEqual(expected)
  })

  it('keeps its stored tangents', async () => {
    expect(await loadTangents({}, { TANGENT: 4 })).toEqual([0, 1, 0, 1])
  })

  it('gets tangents for the `norm` map of an MTL file', async () => {
    const obj = 'mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3'
    const { parts } = await loadText(obj, { 'a.mtl': 'newmtl a\nnorm -s -1 1 a.png', 'a.png': createPng(TEXEL) })
    expect(readIndexedAttribute(parts[0].mesh, 'tangent')[0]).toEqual([-1, 0, 0, -1])
  })
})

describe('phong on a mesh without tangents', () => {
  // Two quads that share the vertices at x = 0.
  const points = [-1, 1].flatMap((y) => [-1, 0, 1].map((x) => [x, y]))
  const mesh = createMesh({
    positions: points.flatMap(([x, y]) => [x, y, 0]),
    uvs: points.flatMap(([x, y]) => [x, -y]),
    uvs2: points.flatMap(([x, y]) => [Math.abs(x), -y]),
    indices: [0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4],
  })

  // The light is 45 degrees toward +x, so a tangent along +x, y or -x gives a cosine of 1, 0.5 or 0.
  it.each([
    [{}, [1, 1, 1, 1]],
    [{ tiling: [-2, 1] }, [0, 0, 0, 0]],
    [{ matrix: [0, -1, 0, 1, 0, 0, 0, 0, 1] }, [0.5, 0.5, 0.5, 0.5]],
    [{ coordinates: 'uv2' }, [0, 0, 1, 1]],
  ])('follows the normal map %j', async (mapping, expected) => {
    const image = await renderer.render({
      width: 4,
      height: 4,
      camera: { view: lookAt([0, 0, 2]), projection: orthographic(-1, 1, -1, 1, 1, 3) },
      lights: [{ type: 'directional', direction: [-1, 0, -1] }],
      draws: [{ mesh, material: phong({ normalMap: { texture, ...mapping }, specular: [0, 0, 0] }) }],
    })
    const row = [0, 1, 2, 3].map((x) => getPixel(image, x, 1)[0] / 255)
    expect(row).toEqual(expected.map((value) => expect.closeTo(value, 2)))
  })
})
