import type { ProgramAttribute } from '../base/program.ts'
import type { BaseDevice } from '../device/base-device.ts'
import type { PrimitiveList } from '../device/buffer/buffer.ts'
import type { VertexAttribute } from '../device/draw/draw-state.ts'
import type { Task } from '../device/task.ts'
import { getMeshAttribute } from '../scene/mesh-attributes.ts'
import type { Attribute, MeshData } from '../scene/types/mesh.ts'
import type { RendererContext } from './context.ts'
import type { Allocation } from './residency.ts'

/** A mesh's device resources, as one program reads them. */
export interface ResidentMesh {
  readonly primitives: PrimitiveList
  readonly attributes: VertexAttribute[]
}

const DEFAULT_COMPONENTS = [0, 0, 0, 1]

/** The index buffer is needed only until its primitives are assembled. */
function* createPrimitives(device: BaseDevice, { topology, indices }: MeshData): Task<Allocation<PrimitiveList>> {
  yield* []
  const buffer = device.createBuffer(indices)
  try {
    const value = device.createPrimitiveList({ topology, count: indices.length, indices: { buffer, format: 'uint32' } })
    return { value, byteLength: value.byteLength, destroy: () => device.destroyPrimitiveList(value) }
  } finally {
    device.destroyBuffer(buffer)
  }
}

function* createAttribute(device: BaseDevice, { data, size }: Attribute): Task<Allocation<VertexAttribute>> {
  yield* []
  const buffer = device.createBuffer(data)
  const value = { buffer, type: 'float32', componentCount: size } as const
  return { value, byteLength: data.byteLength, destroy: () => device.destroyBuffer(buffer) }
}

/** Each attribute is uploaded when a program first reads it. */
export function* makeMeshResident(
  { device, residency }: RendererContext,
  mesh: MeshData,
  inputs: readonly ProgramAttribute[],
): Task<ResidentMesh> {
  const entry = residency.useEntry(mesh)
  const estimatedBytes = 2 * mesh.indices.length + 4 * mesh.vertexCount
  const primitives = yield* residency.getAllocation(entry, 'primitives', estimatedBytes, () =>
    createPrimitives(device, mesh),
  )
  const attributes: VertexAttribute[] = []
  for (const { name, fallback } of inputs) {
    const attribute = getMeshAttribute(mesh, name)
    attributes.push(
      attribute
        ? yield* residency.getAllocation(entry, `attribute ${name}`, attribute.data.byteLength, () =>
            createAttribute(device, attribute),
          )
        : { constant: DEFAULT_COMPONENTS.map((value, component) => fallback?.[component] ?? value) },
    )
  }
  return { primitives, attributes }
}
