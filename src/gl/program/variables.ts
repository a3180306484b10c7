// GLSL variables as the API sees them: named leaves with GL type enums.

import {
  countComponents,
  isNumeric,
  type NumericType,
  type ResourceType,
  type Type,
} from '../../compiler/front/index.ts'
import * as GL from '../constants/index.ts'

export type LeafType = NumericType | ResourceType

/** A scalar, vector, matrix or sampler, or an array of them. A struct has one for each member, as in `lights[0].color`. */
export interface Leaf {
  /** Without a final subscript. */
  readonly name: string
  readonly type: LeafType
  /** Undefined unless it is an array. */
  readonly length: number | undefined
  /** The index of its first component among those of the variable. A sampler is one component. */
  readonly componentOffset: number
}

/** The fields of a WebGLActiveInfo. */
export interface ActiveInfo {
  readonly name: string
  readonly size: number
  readonly type: GLenum
}

const VECTOR_TYPES = {
  float: [GL.FLOAT, GL.FLOAT_VEC2, GL.FLOAT_VEC3, GL.FLOAT_VEC4],
  int: [GL.INT, GL.INT_VEC2, GL.INT_VEC3, GL.INT_VEC4],
  uint: [GL.UNSIGNED_INT, GL.UNSIGNED_INT_VEC2, GL.UNSIGNED_INT_VEC3, GL.UNSIGNED_INT_VEC4],
  bool: [GL.BOOL, GL.BOOL_VEC2, GL.BOOL_VEC3, GL.BOOL_VEC4],
}

/** By column count, then by row count, each from 2. */
const MATRIX_TYPES = [
  [GL.FLOAT_MAT2, GL.FLOAT_MAT2x3, GL.FLOAT_MAT2x4],
  [GL.FLOAT_MAT3x2, GL.FLOAT_MAT3, GL.FLOAT_MAT3x4],
  [GL.FLOAT_MAT4x2, GL.FLOAT_MAT4x3, GL.FLOAT_MAT4],
]

/** For float, int, uint and shadow samplers. */
const SAMPLER_TYPES = {
  '2d': [GL.SAMPLER_2D, GL.INT_SAMPLER_2D, GL.UNSIGNED_INT_SAMPLER_2D, GL.SAMPLER_2D_SHADOW],
  '3d': [GL.SAMPLER_3D, GL.INT_SAMPLER_3D, GL.UNSIGNED_INT_SAMPLER_3D],
  cube: [GL.SAMPLER_CUBE, GL.INT_SAMPLER_CUBE, GL.UNSIGNED_INT_SAMPLER_CUBE, GL.SAMPLER_CUBE_SHADOW],
  '2d-array': [
    GL.SAMPLER_2D_ARRAY,
    GL.INT_SAMPLER_2D_ARRAY,
    GL.UNSIGNED_INT_SAMPLER_2D_ARRAY,
    GL.SAMPLER_2D_ARRAY_SHADOW,
  ],
}

export function getTypeEnum(type: LeafType): GLenum {
  if (isNumeric(type))
    return type.kind === 'matrix'
      ? MATRIX_TYPES[type.count - 2][type.size - 2]
      : VECTOR_TYPES[type.scalar][type.size - 1]
  const { dimension = '2d', shadow, texel } = type
  return SAMPLER_TYPES[dimension][shadow ? 3 : ['float', 'int', 'uint'].indexOf(texel.scalar)]
}

export function listLeaves(variable: { readonly name: string; readonly type: Type }): Leaf[] {
  const leaves: Leaf[] = []
  let componentOffset = 0
  const visit = (name: string, type: Type): void => {
    if (type.kind === 'struct') for (const field of type.fields) visit(`${name}.${field.name}`, field.type)
    else if (type.kind === 'array' && type.element.kind === 'struct') {
      for (let index = 0; index < type.length; index++) visit(`${name}[${index}]`, type.element)
    } else {
      const [element, length] = type.kind === 'array' ? [type.element, type.length] : [type]
      leaves.push({ name, type: element as LeafType, length, componentOffset })
      componentOffset += countComponents(type)
    }
  }
  visit(variable.name, variable.type)
  return leaves
}

export function describeLeaf({ name, type, length }: Pick<Leaf, 'name' | 'type' | 'length'>): ActiveInfo {
  return { name: length === undefined ? name : `${name}[0]`, size: length ?? 1, type: getTypeEnum(type) }
}

/** Finds the variable that `name` refers to, and the index in the final subscript of `name`, if it has one. */
export function findElement<Variable extends { readonly length?: number | undefined }>(
  variables: ReadonlyMap<string, Variable>,
  name: string,
): { variable: Variable; index: number | undefined } | undefined {
  const subscript = /\[(0|[1-9]\d*)\]$/.exec(name)
  const variable = variables.get(name.slice(0, subscript?.index))
  const index = subscript ? Number(subscript[1]) : undefined
  return variable && (index === undefined || index < (variable.length ?? 0)) ? { variable, index } : undefined
}
