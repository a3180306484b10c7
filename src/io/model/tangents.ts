// MikkTSpace tangents, the basis that glTF requires and that normal map bakers use, from meshoptimizer's generator.

import { createValueError } from '../../base/check.ts'
import { TexelithError } from '../../base/error.ts'
import { expandMap, MAP_KEYS, resolveMap } from '../../scene/material-map.ts'
import { getMeshAttribute, transformUvs } from '../../scene/mesh-attributes.ts'
import type { Attribute, MapInput, MaterialMap, MeshData } from '../../scene/types/index.ts'
import type { ModelBudget } from './budget.ts'
import { MeshoptModule } from './meshopt-module.ts'
import { remapVertices } from './remap-vertices.ts'
import type { ModelMaterial } from './types.ts'

/** The UV set of a map, and its row-major 3x4 transform. */
type UvMapping = Pick<MaterialMap, 'coordinates' | 'transform'>

interface TangentExports {
  meshopt_generateTangents(
    outputAddress: number,
    indicesAddress: number,
    indexCount: number,
    positionsAddress: number,
    vertexCount: number,
    positionStride: number,
    normalsAddress: number,
    normalStride: number,
    uvsAddress: number,
    uvStride: number,
    flags: number,
  ): void
}

const GENERATOR = {
  name: 'the tangent generator',
  remedy: "Allow 'wasm-unsafe-eval', or export the model with tangents.",
}
/** Selects MikkTSpace's weights instead of meshoptimizer's own. */
const COMPATIBLE_FLAG = 1
const TANGENT_BYTES = 16
/** The generator's inputs, hash tables and two copies of its output. */
const SCRATCH_BYTES_PER_INDEX = 96

/**
 * Returns a copy of a triangle mesh with MikkTSpace tangents for `normalMap`, from that map's UV set and transform.
 * Vertices are duplicated where the tangent is discontinuous, such as at a seam of mirrored UVs.
 *
 * @example
 * const normalMap = { texture, coordinates: 'uv2' } as const
 * const draw = { mesh: await generateTangents(mesh, normalMap), material: phong({ normalMap }) }
 */
export async function generateTangents(mesh: MeshData, normalMap: MapInput): Promise<MeshData> {
  if (mesh?.type !== 'mesh' || mesh.topology !== 'triangles')
    throw createValueError('mesh', mesh, 'a mesh of triangles')
  const mapping = getUvMapping(normalMap)
  if (!hasUvSet(mesh, mapping)) {
    const message = `normalMap has the coordinates "${mapping.coordinates}", which are not a UV set of the mesh.`
    throw new TexelithError('missing-attribute', message)
  }
  return addTangents(await loadGenerator(), mesh, mapping)
}

/** Generates the missing tangents of one model's meshes. The generator is loaded on first use. */
export class ModelTangents {
  readonly #budget: ModelBudget
  #generator: MeshoptModule<TangentExports> | undefined

  constructor(budget: ModelBudget) {
    this.#budget = budget
  }

  /** Returns a function that adds the tangents that `material` needs, if any, to `mesh` in any of its poses. */
  async prepare(mesh: MeshData, material: ModelMaterial): Promise<(pose: MeshData) => MeshData> {
    const map = getTangentMap(material)
    const mapping = map && getUvMapping(map)
    if (!mapping || mesh.topology !== 'triangles' || mesh.attributes.tangent || !hasUvSet(mesh, mapping)) {
      return (pose) => pose
    }
    // At most, each index gets its own vertex.
    const vertexBytes = Object.values(mesh.attributes).reduce((sum, { size }) => sum + 4 * size, TANGENT_BYTES)
    this.#budget.charge(mesh.indices.length * vertexBytes, 'a mesh with generated tangents')
    this.#budget.checkAvailable(mesh.indices.length * SCRATCH_BYTES_PER_INDEX, 'the tangent generator')
    this.#generator ??= await loadGenerator()
    const generator = this.#generator
    return (pose) => addTangents(generator, pose, mapping)
  }
}

/** The map whose UVs define the material's tangent space. */
function getTangentMap({ shading, options }: ModelMaterial): MapInput | undefined {
  return options.normalMap ?? (shading === 'pbr' ? (options.clearcoatNormalMap ?? options.anisotropyMap) : undefined)
}

const getUvMapping = (map: MapInput): UvMapping =>
  resolveMap(expandMap(map, MAP_KEYS, 'normalMap'), {}, 'normalMap').mapping

const hasUvSet = ({ attributes }: MeshData, { coordinates }: UvMapping) => attributes[coordinates]?.size === 2

async function loadGenerator(): Promise<MeshoptModule<TangentExports>> {
  return MeshoptModule.create(await import('./generated/tangents.ts'), GENERATOR)
}

function addTangents(generator: MeshoptModule<TangentExports>, mesh: MeshData, mapping: UvMapping): MeshData {
  const { indices, vertexCount, attributes } = mesh
  const normals = (getMeshAttribute(mesh, 'normal') as Attribute).data
  // MikkTSpace's v points up the image, and a mesh's down.
  const transform = mapping.transform.map((value, index) => (index < 4 ? value : -value))
  const uvs = transformUvs(attributes[mapping.coordinates].data, transform)
  const inputs = [indices, attributes.position.data, normalizeVectors(normals), uvs]
  const output = generator.run(indices.length * TANGENT_BYTES, inputs, (outputAddress, addresses) => {
    const [indicesAddress, positionsAddress, normalsAddress, uvsAddress] = addresses
    // biome-ignore format: one buffer per line
    generator.exports.meshopt_generateTangents(
      outputAddress,
      indicesAddress, indices.length,
      positionsAddress, vertexCount, 12,
      normalsAddress, 12,
      uvsAddress, 8,
      COMPATIBLE_FLAG,
    )
  })
  // Generated normals must not be generated again from the split vertices.
  const source = { ...mesh, attributes: { ...attributes, normal: { data: normals, size: 3 } as const } }
  return splitVertices(source, new Float32Array(output))
}

/** Morphed and quantized normals do not have unit length. */
function normalizeVectors(vectors: Float32Array): Float32Array {
  const result = new Float32Array(vectors.length)
  for (let offset = 0; offset < vectors.length; offset += 3) {
    const x = vectors[offset]
    const y = vectors[offset + 1]
    const z = vectors[offset + 2]
    const length = Math.sqrt(x * x + y * y + z * z) || 1
    for (let axis = 0; axis < 3; axis++) result[offset + axis] = vectors[offset + axis] / length
  }
  return result
}

/** Creates a vertex for each distinct pair of a vertex and a tangent. `indexTangents` has a tangent for each index. */
function splitVertices(mesh: MeshData, indexTangents: Float32Array): MeshData {
  const { indices: sourceIndices } = mesh
  const indices = new Uint32Array(sourceIndices.length)
  const sourceVertices = new Uint32Array(sourceIndices.length)
  const tangents = new Float32Array(indexTangents.length)
  // For each source vertex and handedness, its latest copy. Comparing with no others keeps the time linear.
  const latestCopies = new Int32Array(2 * mesh.vertexCount).fill(-1)
  let vertexCount = 0
  for (let offset = 0; offset < sourceIndices.length; offset++) {
    const key = 2 * sourceIndices[offset] + (indexTangents[4 * offset + 3] < 0 ? 1 : 0)
    let isEqual = latestCopies[key] >= 0
    for (let axis = 0; axis < 3 && isEqual; axis++) {
      isEqual = tangents[4 * latestCopies[key] + axis] === indexTangents[4 * offset + axis]
    }
    if (!isEqual) {
      for (let axis = 0; axis < 4; axis++) tangents[4 * vertexCount + axis] = indexTangents[4 * offset + axis]
      sourceVertices[vertexCount] = sourceIndices[offset]
      latestCopies[key] = vertexCount++
    }
    indices[offset] = latestCopies[key]
  }
  return remapVertices(mesh, sourceVertices.subarray(0, vertexCount), {
    indices,
    tangents: tangents.slice(0, 4 * vertexCount),
  })
}
