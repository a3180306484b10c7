import type { Accessor, Primitive } from '@gltf-transform/core'
import { cross, normalize, subtract } from '../../../base/math/vector.ts'
import { adoptMesh } from '../../../scene/mesh.ts'
import type { Mat4, MeshData, Vec3Tuple } from '../../../scene/types/index.ts'
import { remapVertices } from '../remap-vertices.ts'
import { readFloats } from './read-floats.ts'
import { applySkin, fixMirroredWinding } from './skin.ts'

/** Indexed by the primitive's `mode`. */
const TOPOLOGIES = [
  'points',
  'lines',
  'line-loop',
  'line-strip',
  'triangles',
  'triangle-strip',
  'triangle-fan',
] as const

/** A mesh whose positions are relative to `origin`, which is zero unless it is skinned. */
export interface PosedMesh {
  mesh: MeshData
  origin: Vec3Tuple
}

/** The approximate bytes that `createPrimitiveMesh` allocates, and the vertices that one draw processes. */
export function measurePrimitive(primitive: Primitive, isTargetUsed: (index: number) => boolean) {
  const vertexCount = primitive.getAttribute('POSITION')?.getCount() ?? 0
  const topology = TOPOLOGIES[primitive.getMode()] ?? ''
  const expansion = topology.startsWith('triangle-') ? 3 : topology.startsWith('line-') ? 2 : 1
  const indexCount = (primitive.getIndices()?.getCount() ?? vertexCount) * expansion
  const attributes = primitive.listAttributes()
  const deltas = primitive
    .listTargets()
    .flatMap((target, index) => (isTargetUsed(index) ? target.listAttributes() : []))
  let numberCount = indexCount
  for (const accessor of [...attributes, ...deltas]) numberCount += accessor.getCount() * accessor.getElementSize()
  if (topology.startsWith('triangle') && !primitive.getAttribute('NORMAL')) {
    // Flat shading gives each index a vertex, a normal and a new index.
    numberCount += indexCount * attributes.reduce((sum, accessor) => sum + accessor.getElementSize(), 4)
  }
  return { byteCount: numberCount * 4, drawnVertexCount: Math.max(vertexCount, indexCount) }
}

/** Creates a primitive's mesh: blends its morph targets by `weights`, then skins it with `joints`, if present. */
export function createPrimitiveMesh(primitive: Primitive, weights: number[], joints: Mat4[] | undefined): PosedMesh {
  const readAttribute = (semantic: string) => readMorphedAttribute(primitive, semantic, weights)
  const topology = TOPOLOGIES[primitive.getMode()]
  if (!topology) throw new Error(`a primitive has the mode ${primitive.getMode()}`)
  const normals = readAttribute('NORMAL')
  const vertices = {
    positions: readAttribute('POSITION') ?? new Float32Array(),
    normals,
    tangents: normals && readAttribute('TANGENT'),
    uvs: readAttribute('TEXCOORD_0'),
    uvs2: readAttribute('TEXCOORD_1'),
    colors: readAttribute('COLOR_0'),
  }
  const pose = joints && applySkin(primitive, joints, vertices)
  const options = { ...vertices, ...pose?.vertices }
  let mesh: MeshData = adoptMesh({ ...options, indices: primitive.getIndices()?.getArray() ?? undefined, topology })
  if (mesh.topology === 'triangles') {
    if (pose?.mirrored.includes(1))
      mesh = adoptMesh({ ...options, indices: fixMirroredWinding(mesh.indices, pose.mirrored) })
    if (!normals) mesh = createFlatShadedMesh(mesh)
  }
  return { mesh, origin: pose?.origin ?? [0, 0, 0] }
}

function readMorphedAttribute(primitive: Primitive, semantic: string, weights: number[]): Float32Array | undefined {
  const accessor = primitive.getAttribute(semantic)
  if (!accessor) return undefined
  if (!weights.some(Boolean)) return readFloats(accessor)
  const values = readFloats(accessor).slice()
  primitive.listTargets().forEach((target, index) => {
    const deltas = target.getAttribute(semantic)
    if (deltas && weights[index]) addScaled(values, accessor.getElementSize(), deltas, weights[index])
  })
  return values
}

/** Adds `weight` times the accessor's deltas to `values`. A tangent has four components, but its delta has three. */
function addScaled(values: Float32Array, size: number, accessor: Accessor, weight: number): void {
  const deltas = readFloats(accessor)
  const deltaSize = accessor.getElementSize()
  for (let vertex = 0; vertex < accessor.getCount(); vertex++) {
    for (let component = 0; component < deltaSize; component++)
      values[vertex * size + component] += weight * deltas[vertex * deltaSize + component]
  }
}

/** glTF requires flat shading for a primitive without normals, so the mesh is de-indexed. */
function createFlatShadedMesh(mesh: MeshData): MeshData {
  return remapVertices(mesh, mesh.indices, { normals: computeFaceNormals(mesh) })
}

function computeFaceNormals({ attributes, indices }: MeshData): Float32Array {
  const positions = attributes.position.data
  const getPosition = (offset: number) => positions.subarray(3 * indices[offset], 3 * indices[offset] + 3)
  const normals = new Float32Array(3 * indices.length)
  for (let offset = 0; offset < indices.length; offset += 3) {
    const first = getPosition(offset)
    const normal = normalize(cross(subtract(getPosition(offset + 1), first), subtract(getPosition(offset + 2), first)))
    for (let vertex = offset; vertex < offset + 3; vertex++) normals.set(normal, 3 * vertex)
  }
  return normals
}
