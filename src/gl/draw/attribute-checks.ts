// Checks of the attributes that only some draws need. Elsewhere, an element outside its buffer reads as zero.

import type { Context } from '../context.ts'
import { throwInvalidOperation } from '../core/error.ts'
import type { Executable } from '../program/executable.ts'
import { COMPONENT_TYPES } from '../vertex/types.ts'

/** Raises INVALID_OPERATION unless the active attributes' buffers contain these many vertices and instances. */
export function checkAttributeRanges(
  { vertices }: Context,
  { activeAttributes }: Executable,
  vertexCount: number,
  instanceCount: number,
): void {
  for (const { location } of activeAttributes) {
    const { isEnabled, buffer, type, size, stride, offset, divisor } = vertices.array.attributes[location]
    const elementCount = divisor ? Math.ceil(instanceCount / divisor) : vertexCount
    if (!isEnabled || !buffer || elementCount === 0) continue
    const { alignment, isPacked } = COMPONENT_TYPES[type]
    const elementBytes = isPacked ? alignment : size * alignment
    if (offset + (elementCount - 1) * (stride || elementBytes) + elementBytes > buffer.byteLength)
      throwInvalidOperation(`the buffer of attribute ${location} is too small for ${elementCount} elements`)
  }
}

/** The rules of ANGLE_instanced_arrays, which WebGL 2 does not have. */
export function checkInstancedAttributes(context: Context, executable: Executable, instanceCount: number): void {
  const { attributes } = context.vertices.array
  if (executable.activeAttributes.every(({ location }) => attributes[location].divisor !== 0))
    throwInvalidOperation('no active attribute has a divisor of 0')
  checkAttributeRanges(context, executable, 0, instanceCount)
}
