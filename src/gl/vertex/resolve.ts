// The vertex inputs of a draw.

import type { VertexAttribute, VertexBufferAttribute } from '../../device/draw/draw-state.ts'
import { checkBufferUse } from '../buffer/bindings.ts'
import type { GlBuffer } from '../buffer/state.ts'
import type { Context } from '../context.ts'
import { throwInvalidOperation } from '../core/error.ts'
import type { BaseType, Executable } from '../program/executable.ts'
import type { AttributeArray } from './state.ts'
import { COMPONENT_TYPES } from './types.ts'

const getBaseType = ({ isInteger, type }: AttributeArray): BaseType | undefined =>
  isInteger ? COMPONENT_TYPES[type].integerType : 'float'

/** Must precede `resolveAttributes`. */
export function checkEnabledArrays({ vertices: { array } }: Context): void {
  for (let index = 0; index < array.attributes.length; index++) {
    const { isEnabled, buffer } = array.attributes[index]
    if (isEnabled && !buffer) throwInvalidOperation(`the array of attribute ${index} is enabled and has no buffer`)
  }
}

function checkAttributes(context: Context, { activeAttributes }: Executable): void {
  const { array, currentValues } = context.vertices
  for (const { location, baseType } of activeAttributes) {
    const attribute = array.attributes[location]
    const suppliedType = attribute.isEnabled ? getBaseType(attribute) : currentValues[location].baseType
    if (suppliedType !== baseType)
      throwInvalidOperation(`attribute ${location} supplies type ${suppliedType}, and the shader expects ${baseType}`)
    if (attribute.isEnabled) checkBufferUse(context, attribute.buffer as GlBuffer)
  }
}

function resolveArray(attribute: AttributeArray, buffer: GlBuffer): VertexBufferAttribute {
  const storage = buffer.storage ?? buffer.allocateStorage(0)
  if (attribute.resolved?.buffer === storage) return attribute.resolved
  attribute.resolved = {
    buffer: storage,
    type: COMPONENT_TYPES[attribute.type].deviceType,
    componentCount: attribute.size,
    conversion: attribute.isInteger ? 'integer' : attribute.isNormalized ? 'normalized' : 'scaled',
    byteOffset: attribute.offset,
    byteStride: attribute.stride || undefined,
    divisor: attribute.divisor,
  }
  return attribute.resolved
}

/** Raises the draw-time errors of attributes. A vertex array gives the same array until one of its elements changes. */
export function resolveAttributes(context: Context, executable: Executable): readonly VertexAttribute[] {
  checkAttributes(context, executable)
  const { array, currentValues } = context.vertices
  const inputs = executable.attributes
  const previous = array.resolved
  let changed = previous.length === inputs.length ? undefined : previous.slice(0, inputs.length)
  for (let index = 0; index < inputs.length; index++) {
    const { location } = inputs[index]
    const attribute = array.attributes[location]
    const source = attribute.isEnabled ? resolveArray(attribute, attribute.buffer as GlBuffer) : currentValues[location]
    if (source === previous[index]) continue
    changed ??= previous.slice()
    changed[index] = source
  }
  array.resolved = changed ?? previous
  return array.resolved
}
