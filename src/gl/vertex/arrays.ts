// The attribute arrays of the bound vertex array object.

import { checkByteCount } from '../buffer/bindings.ts'
import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import type { Gated } from '../core/context-base.ts'
import { checkRange, formatEnum, throwInvalidEnum, throwInvalidOperation } from '../core/error.ts'
import { GL_LIMITS } from '../core/limits.ts'
import { getCurrentValue } from './current-values.ts'
import type { AttributeArray } from './state.ts'
import { COMPONENT_TYPES } from './types.ts'

const MAX_STRIDE = 255

function getAttributeArray({ vertices }: Context, index: number): AttributeArray {
  checkRange('index', index, 0, GL_LIMITS.vertexAttributes - 1)
  return vertices.array.attributes[index]
}

export function setArrayEnabled(context: Context, index: number, isEnabled: boolean): void {
  getAttributeArray(context, index).isEnabled = isEnabled
}

export function setDivisor(context: Context, index: number, divisor: number): void {
  const attribute = getAttributeArray(context, index)
  if (attribute.divisor !== divisor) attribute.resolved = null
  attribute.divisor = divisor
}

export function setPointer(
  context: Context,
  index: number,
  size: number,
  type: GLenum,
  isNormalized: boolean,
  stride: number,
  offset: number,
  isInteger = false,
): void {
  const attribute = getAttributeArray(context, index)
  const buffer = context.buffers.array
  checkByteCount('offset', offset)
  if (!buffer && offset !== 0) throwInvalidOperation(`offset is ${offset}, and no buffer is bound to ARRAY_BUFFER`)
  const { alignment, integerType, isPacked } = context.lookUpEnum(COMPONENT_TYPES, 'type', type)
  if (isInteger && !integerType) throwInvalidEnum('type', type)
  if (isPacked && size !== 4) throwInvalidOperation(`size is ${size}, and must be 4 for type ${formatEnum(type)}`)
  checkRange('size', size, 1, 4)
  checkRange('stride', stride, 0, MAX_STRIDE)
  if ((offset | stride) % alignment !== 0)
    throwInvalidOperation(`offset ${offset} and stride ${stride} must be multiples of ${alignment}`)

  attribute.setBuffer(buffer)
  const isSameLayout = attribute.size === size && attribute.stride === stride && attribute.offset === offset
  const isSameType =
    attribute.type === type && attribute.isNormalized === isNormalized && attribute.isInteger === isInteger
  if (isSameLayout && isSameType) return
  attribute.size = size
  attribute.type = type
  attribute.isNormalized = isNormalized
  attribute.isInteger = isInteger
  attribute.stride = stride
  attribute.offset = offset
  attribute.resolved = null
}

const ARRAY_PARAMETERS: Record<GLenum, Gated & { get(attribute: AttributeArray): unknown }> = {
  [GL.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING]: { get: ({ buffer }) => buffer?.handle ?? null },
  [GL.VERTEX_ATTRIB_ARRAY_ENABLED]: { get: ({ isEnabled }) => isEnabled },
  [GL.VERTEX_ATTRIB_ARRAY_SIZE]: { get: ({ size }) => size },
  [GL.VERTEX_ATTRIB_ARRAY_STRIDE]: { get: ({ stride }) => stride },
  [GL.VERTEX_ATTRIB_ARRAY_TYPE]: { get: ({ type }) => type },
  [GL.VERTEX_ATTRIB_ARRAY_NORMALIZED]: { get: ({ isNormalized }) => isNormalized },
  [GL.VERTEX_ATTRIB_ARRAY_INTEGER]: { requires: ['webgl2'], get: ({ isInteger }) => isInteger },
  [GL.VERTEX_ATTRIB_ARRAY_DIVISOR]: { requires: ['webgl2', 'ANGLE_instanced_arrays'], get: ({ divisor }) => divisor },
}

export function getVertexAttrib(context: Context, index: number, pname: GLenum): unknown {
  const attribute = getAttributeArray(context, index)
  if (pname === GL.CURRENT_VERTEX_ATTRIB) return getCurrentValue(context, index)
  return context.lookUpEnum(ARRAY_PARAMETERS, 'pname', pname).get(attribute)
}

export function getVertexAttribOffset(context: Context, index: number, pname: GLenum): number {
  const { offset } = getAttributeArray(context, index)
  return pname === GL.VERTEX_ATTRIB_ARRAY_POINTER ? offset : throwInvalidEnum('pname', pname)
}
