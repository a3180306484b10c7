import { Accessor, type GLTF, type JSONDocument } from '@gltf-transform/core'
import { startLibrary } from '../../../texture/wasm-library.ts'
import type { ModelBudget } from '../../budget.ts'
import * as library from '../../generated/draco.ts'
import { OBJECT_BYTES } from '../charge-objects.ts'
import { getRangeBytes } from '../check-structure.ts'
import { addDecodedBuffer, GEOMETRY_DECODER } from './decoded-buffers.ts'
import { DRACO_EXTENSION } from './extension-names.ts'

interface CompressedPrimitive {
  bufferView: number
  /** The Draco attribute ID for each semantic. */
  attributes: Record<string, number>
}

interface DracoMesh {
  num_faces(): number
  num_points(): number
}

interface DracoAttribute {
  ptr: number
  num_components(): number
}

interface DracoDecoder {
  DecodeArrayToMesh(bytes: Uint8Array, length: number, mesh: DracoMesh): { ok(): boolean; error_msg(): string }
  GetAttributeByUniqueId(mesh: DracoMesh, id: number): DracoAttribute
  GetAttributeDataArrayForAllPoints(
    mesh: DracoMesh,
    attribute: DracoAttribute,
    dataType: number,
    byteLength: number,
    address: number,
  ): boolean
  GetTrianglesUInt32Array(mesh: DracoMesh, byteLength: number, address: number): boolean
}

/** Indexed by an accessor's `componentType`. */
const DATA_TYPES = {
  5120: 'DT_INT8',
  5121: 'DT_UINT8',
  5122: 'DT_INT16',
  5123: 'DT_UINT16',
  5125: 'DT_UINT32',
  5126: 'DT_FLOAT32',
} as const
const UNSIGNED_INT = 5125
const TRIANGLES = 4

interface Draco extends Record<(typeof DATA_TYPES)[keyof typeof DATA_TYPES], number> {
  Decoder: new () => DracoDecoder
  Mesh: new () => DracoMesh
  HEAPU8: Uint8Array<ArrayBuffer>
  destroy(object: object): void
  _malloc(byteLength: number): number
  _free(address: number): void
}

/** Points the accessors of each Draco primitive at new buffers with its decoded indices and attributes. */
export async function decodeDracoPrimitives(document: JSONDocument, budget: ModelBudget): Promise<void> {
  const { exports: draco } = await startLibrary<Draco>(library, {
    description: GEOMETRY_DECODER,
    // The stream has its own element counts, which the accessors do not limit.
    checkHeapSize: (byteCount) => budget.checkAvailable(byteCount, 'the Draco decoder'),
  })
  const { accessors = [], bufferViews = [], meshes = [] } = document.json
  const decoder = new draco.Decoder()

  // Primitives that differ only in material share a stream, which is decoded once.
  const primitives = meshes.flatMap((mesh) => mesh.primitives ?? []).filter(getCompressedPrimitive)
  for (const [viewIndex, users] of Map.groupBy(primitives, (user) => getCompressedPrimitive(user).bufferView)) {
    const name = `the Draco data in buffer view ${viewIndex}`
    if (!bufferViews[viewIndex]) throw new Error(`${name} is missing`)
    const bytes = getRangeBytes(document, bufferViews[viewIndex], name)
    // Views may overlap, so the charge bounds the total decoding time.
    budget.charge(bytes.length, name)
    const mesh = new draco.Mesh()
    const status = decoder.DecodeArrayToMesh(bytes, bytes.length, mesh)
    if (!status.ok()) throw new Error(`${name} does not decode (${status.error_msg()})`)

    const filledAccessors = new Set<GLTF.IAccessor>()
    const fillAccessor = (
      accessor: GLTF.IAccessor,
      count: number,
      write: (byteLength: number, address: number) => boolean,
    ) => {
      if (filledAccessors.has(accessor)) return
      filledAccessors.add(accessor)
      const byteLength =
        count * Accessor.getElementSize(accessor.type) * Accessor.getComponentSize(accessor.componentType)
      const range = addDecodedBuffer(document, budget, byteLength, () => {
        const address = draco._malloc(byteLength)
        if (!address || !write(byteLength, address)) throw new Error(`${name} does not match its accessors`)
        const decoded = draco.HEAPU8.buffer.slice(address, address + byteLength)
        draco._free(address)
        return decoded
      })
      Object.assign(accessor, { bufferView: bufferViews.push(range) - 1, byteOffset: 0, count })
    }

    for (const primitive of users) {
      for (const [semantic, id] of Object.entries(getCompressedPrimitive(primitive).attributes)) {
        const accessor = accessors[primitive.attributes[semantic]]
        if (!accessor) continue
        const attribute = decoder.GetAttributeByUniqueId(mesh, id)
        if (!attribute.ptr || attribute.num_components() !== Accessor.getElementSize(accessor.type)) {
          throw new Error(`${name} has no ${accessor.type} attribute ${id} for ${semantic}`)
        }
        const dataType = draco[DATA_TYPES[accessor.componentType as keyof typeof DATA_TYPES]]
        fillAccessor(accessor, mesh.num_points(), (byteLength, address) =>
          decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, dataType, byteLength, address),
        )
      }
      // The decoder returns an indexed triangle list, whatever the primitive was before compression.
      const indexFormat = { type: 'SCALAR', componentType: UNSIGNED_INT } as const
      if (primitive.indices === undefined) {
        budget.charge(OBJECT_BYTES, 'an accessor')
        primitive.indices = accessors.push({ ...indexFormat, count: 0 }) - 1
      }
      primitive.mode = TRIANGLES
      fillAccessor(
        Object.assign(accessors[primitive.indices], indexFormat),
        mesh.num_faces() * 3,
        (byteLength, address) => decoder.GetTrianglesUInt32Array(mesh, byteLength, address),
      )
    }
    draco.destroy(mesh)
  }
}

function getCompressedPrimitive({ extensions }: GLTF.IMeshPrimitive): CompressedPrimitive {
  return extensions?.[DRACO_EXTENSION] as CompressedPrimitive
}
