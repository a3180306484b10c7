import { type Accessor, MathUtils } from '@gltf-transform/core'
import { getOrCreate } from '../../../base/get-or-create.ts'

/** An animation reads the same accessors for every frame. */
const convertedAccessors = new WeakMap<Accessor, Float32Array>()

/** The accessor's values as floats, with normalized integers decoded. The result is shared: copy before writing. */
export function readFloats(accessor: Accessor): Float32Array {
  const stored = accessor.getArray()
  if (stored instanceof Float32Array) return stored
  return getOrCreate(convertedAccessors, accessor, () => {
    const floats = new Float32Array(stored ?? [])
    if (!accessor.getNormalized()) return floats
    const type = accessor.getComponentType()
    return floats.map((value) => MathUtils.decodeNormalizedInt(value, type))
  })
}
