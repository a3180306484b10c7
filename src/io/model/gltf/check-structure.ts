// The library trusts every offset, count and child index: it would allocate any amount, read past the end of a buffer
// view, and drop nodes.

import { Accessor, GLB_BUFFER, type GLTF, type JSONDocument } from '@gltf-transform/core'
import type { ModelBudget } from '../budget.ts'

export const isCount = (value: number) => Number.isInteger(value) && value >= 0
const isInRange = (offset: number, length: number, capacity: number) =>
  isCount(offset) && isCount(length) && offset + length <= capacity

/** A range of a buffer, as in a buffer view. */
export type BufferRange = Pick<GLTF.IBufferView, 'buffer' | 'byteOffset' | 'byteLength'>

/** The bytes of `range`. Throws if they are not inside its buffer. */
export function getRangeBytes({ json, resources }: JSONDocument, range: BufferRange, name: string): Uint8Array {
  const { buffer, byteOffset = 0, byteLength } = range
  const bytes = resources[json.buffers?.[buffer]?.uri ?? GLB_BUFFER] ?? new Uint8Array()
  if (!isInRange(byteOffset, byteLength, bytes.length)) {
    throw new Error(`${name} ends past its buffer's ${bytes.length} bytes`)
  }
  return bytes.subarray(byteOffset, byteOffset + byteLength)
}

/** Checks the byte ranges of a document, and charges the copies that the library makes of them. */
export function checkRanges({ json, resources }: JSONDocument, budget: ModelBudget): void {
  const { accessors = [], bufferViews = [], images = [] } = json
  for (const [index, view] of bufferViews.entries()) getRangeBytes({ json, resources }, view, `buffer view ${index}`)
  images.forEach(({ bufferView }, index) => {
    if (bufferView !== undefined) budget.charge(bufferViews[bufferView]?.byteLength ?? 0, `image ${index}`)
  })

  const checkElements = (name: string, source: Partial<GLTF.IAccessor>, count: number, elementBytes: number) => {
    const { bufferView, byteOffset = 0 } = source
    if (bufferView !== undefined && count > 0) {
      const { byteLength = 0, byteStride = elementBytes } = bufferViews[bufferView] ?? {}
      if (!(byteStride >= elementBytes && isInRange(byteOffset, (count - 1) * byteStride + elementBytes, byteLength))) {
        throw new Error(`${name} does not fit in buffer view ${bufferView}`)
      }
    }
    budget.charge(count * elementBytes, name)
  }
  accessors.forEach((accessor, index) => {
    const { componentType, count, sparse, type } = accessor
    if (!isCount(count) || (sparse && !(isCount(sparse.count) && sparse.count <= count))) {
      throw new Error(`accessor ${index} has a wrong count`)
    }
    const elementBytes = Accessor.getElementSize(type) * Accessor.getComponentSize(componentType)
    checkElements(`accessor ${index}`, accessor, count, elementBytes)
    if (!sparse) return
    const indexBytes = Accessor.getComponentSize(sparse.indices.componentType as GLTF.AccessorComponentType)
    for (const [key, byteCount] of [
      ['indices', indexBytes],
      ['values', elementBytes],
    ] as const) {
      const { bufferView, byteOffset } = sparse[key]
      if (bufferView === undefined) throw new Error(`sparse.${key} of accessor ${index} has no bufferView`)
      checkElements(`sparse.${key} of accessor ${index}`, { bufferView, byteOffset }, sparse.count, byteCount)
    }
  })
}

/** Checks that each sparse index addresses an element. `checkRanges` must have run. */
export function checkSparseIndices({ json, resources }: JSONDocument): void {
  const { accessors = [], bufferViews = [], buffers = [] } = json
  accessors.forEach(({ sparse, count }, accessorIndex) => {
    if (!sparse) return
    const { bufferView, byteOffset = 0, componentType } = sparse.indices
    const { buffer, byteOffset: viewOffset = 0 } = bufferViews[bufferView]
    const bytes = resources[buffers[buffer].uri ?? GLB_BUFFER].subarray(viewOffset + byteOffset)
    const indexBytes = Accessor.getComponentSize(componentType as GLTF.AccessorComponentType)
    for (let offset = 0; offset < sparse.count * indexBytes; offset += indexBytes) {
      let index = 0
      for (let byte = indexBytes - 1; byte >= 0; byte--) index = index * 256 + bytes[offset + byte]
      if (index >= count)
        throw new Error(`accessor ${accessorIndex} has ${count} elements, but a sparse index is ${index}`)
    }
  })
}

/** The specification's default for these offsets is 0, but the library would use the accessor's own `byteOffset`. */
export function setSparseOffsets({ accessors = [] }: GLTF.IGLTF): void {
  for (const { sparse } of accessors) {
    if (!sparse) continue
    sparse.indices.byteOffset ??= 0
    sparse.values.byteOffset ??= 0
  }
}

/** Nodes must form disjoint trees, so each is visited once however the file links them. */
export function checkHierarchy({ nodes = [] }: GLTF.IGLTF): void {
  const parents = new Map<number, number>()
  nodes.forEach(({ children = [] }, index) => {
    for (const child of children) {
      const parent = parents.get(child) ?? index
      if (parent !== index) throw new Error(`node ${child} has two parents, nodes ${parent} and ${index}`)
      parents.set(child, index)
    }
  })
  const reachable = new Set([...nodes.keys()].filter((index) => !parents.has(index)))
  // Iteration of a Set includes the elements that are added during it.
  for (const index of reachable) for (const child of nodes[index]?.children ?? []) reachable.add(child)
  const unreachable = nodes.findIndex((_, index) => !reachable.has(index))
  if (unreachable >= 0) throw new Error(`the ancestors of node ${unreachable} form a cycle`)
}
