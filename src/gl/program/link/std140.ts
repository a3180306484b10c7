// The std140 layout of a uniform block (OpenGL ES 3.0, section 2.12.6.4).

import type { Field, NumericType } from '../../../compiler/front/index.ts'
import { alignUp } from '../../../device/memory/heap.ts'
import { type Leaf, listLeaves } from '../variables.ts'

/** In bytes. A stride is 0 if the member is not an array, or not a matrix. */
export interface Std140Offsets {
  readonly byteOffset: number
  readonly arrayStride: number
  readonly matrixStride: number
  readonly isRowMajor: boolean
}

export interface BlockMember extends Leaf, Std140Offsets {
  readonly type: NumericType
}

const VEC4_BYTES = 16

export function computeStd140Layout(fields: readonly Field[]): { members: BlockMember[]; byteLength: number } {
  let end = 0
  let previousStruct = ''
  const layOutLeaf = (leaf: Leaf, { qualifiers }: Field): BlockMember => {
    const { name, length } = leaf
    const type = leaf.type as NumericType
    const struct = name.slice(0, name.lastIndexOf('.') + 1)
    const isMatrix = type.kind === 'matrix'
    const isRowMajor = isMatrix && qualifiers.has('row_major')
    const elementBytes = VEC4_BYTES * (isRowMajor ? type.size : type.count)
    // Structs, arrays and matrices start and end on a vec4 boundary.
    const isPadded = isMatrix || length !== undefined
    const byteOffset = alignUp(end, isPadded || struct !== previousStruct || type.size > 2 ? VEC4_BYTES : 4 * type.size)
    end = byteOffset + (isPadded ? (length ?? 1) * elementBytes : 4 * type.size)
    previousStruct = struct
    const arrayStride = length === undefined ? 0 : elementBytes
    return { ...leaf, type, byteOffset, arrayStride, matrixStride: isMatrix ? VEC4_BYTES : 0, isRowMajor }
  }
  const members = fields.flatMap((field) => listLeaves(field).map((leaf) => layOutLeaf(leaf, field)))
  return { members, byteLength: alignUp(end, VEC4_BYTES) }
}

/** The index in the block's words of each component of `member`: by element, then column, then row. */
export function listWordIndices(member: BlockMember): number[] {
  const { type, length = 1, byteOffset, arrayStride, matrixStride, isRowMajor } = member
  const [columnStride, rowStride] = isRowMajor ? [4, matrixStride] : [matrixStride, 4]
  const indices: number[] = []
  for (let element = 0; element < length; element++) {
    for (let column = 0; column < type.count; column++) {
      for (let row = 0; row < type.size; row++)
        indices.push((byteOffset + element * arrayStride + column * columnStride + row * rowStride) / 4)
    }
  }
  return indices
}
