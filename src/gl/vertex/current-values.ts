// `vertexAttrib*`: the values of attributes whose arrays are disabled.

import type { Context } from '../context.ts'
import { Dirty } from '../core/context-base.ts'
import { checkRange } from '../core/error.ts'
import { float, float32List, int, int32List, uint, uint32List } from '../core/idl.ts'
import { GL_LIMITS } from '../core/limits.ts'
import { defineMethod, type Method } from '../method.ts'
import type { BaseType } from '../program/executable.ts'

const BASE_TYPES = {
  float: { convertScalar: float, convertList: float32List, ArrayType: Float32Array },
  int: { convertScalar: int, convertList: int32List, ArrayType: Int32Array },
  uint: { convertScalar: uint, convertList: uint32List, ArrayType: Uint32Array },
}

const OPTIONS = { dirty: Dirty.Attributes }

function setCurrentValue(
  { vertices }: Context,
  index: number,
  baseType: BaseType,
  values: ArrayLike<number>,
  componentCount: number,
): void {
  checkRange('the length of values', values.length, componentCount)
  checkRange('index', index, 0, GL_LIMITS.vertexAttributes - 1)
  const components = [0, 0, 0, 1]
  for (let component = 0; component < componentCount; component++) components[component] = values[component]
  const constant = baseType === 'float' ? components : Int32Array.from(components)
  const previous = vertices.currentValues[index]
  // An equal value keeps its object, and with it the device's encoded state.
  if (previous.baseType === baseType && constant.every((value, at) => Object.is(value, previous.constant[at]))) return
  vertices.currentValues[index] = { baseType, constant }
}

export function getCurrentValue({ vertices }: Context, index: number): Float32Array | Int32Array | Uint32Array {
  const { baseType, constant } = vertices.currentValues[index]
  return new BASE_TYPES[baseType].ArrayType(constant)
}

/** A method that takes each component as an argument. */
export function defineScalarSetter(baseType: BaseType, componentCount: number): Method {
  return defineMethod(
    [uint, ...Array.from({ length: componentCount }, () => BASE_TYPES[baseType].convertScalar)],
    (context, index, ...values) => setCurrentValue(context, index, baseType, values, componentCount),
    OPTIONS,
  )
}

/** A method that takes the components as a list. */
export function defineListSetter(baseType: BaseType, componentCount: number): Method {
  return defineMethod(
    [uint, BASE_TYPES[baseType].convertList],
    (context, index, values) => setCurrentValue(context, index, baseType, values, componentCount),
    OPTIONS,
  )
}
