// The `uniform*` methods.

import { formatTypeName, GLSL, matrix, type NumericType, vector } from '../../compiler/front/index.ts'
import type { Context } from '../context.ts'
import { Dirty } from '../core/context-base.ts'
import { checkRange, throwInvalidOperation, throwInvalidValue } from '../core/error.ts'
import { boolean, float, float32List, int, int32List, nullable, optional, uint, uint32List } from '../core/idl.ts'
import { GL_LIMITS } from '../core/limits.ts'
import { defineMethod, type Method } from '../method.ts'
import { locationArgument, type UniformLocation } from './uniform-location.ts'

type Location = UniformLocation | null

const SCALAR_TYPES = {
  f: { scalar: 'float', convert: float, convertList: float32List },
  i: { scalar: 'int', convert: int, convertList: int32List },
  ui: { scalar: 'uint', convert: uint, convertList: uint32List },
} as const

/** Draws read the uniform words directly. */
const OPTIONS = { dirty: Dirty.None }
const nullableLocation = nullable(locationArgument)
const sourceRange = [optional(uint, 0), optional(uint, 0)] as const
/** The arguments of one call, in a type that stores any float, int or uint. */
const components = new Float64Array(4)

function checkLocation({ programs }: Context, { executable }: UniformLocation): void {
  if (programs.current?.executable !== executable) throwInvalidOperation('location is not from the current program')
}

/** A bool can be set from any scalar type. */
function checkType({ type, uniform }: UniformLocation, provided: NumericType): void {
  if (type === provided || (type.scalar === 'bool' && type.size === provided.size && provided.count === 1)) return
  const [expectedName, providedName] = [uniform.type, provided].map((type) => formatTypeName(type, GLSL))
  throwInvalidOperation(`the uniform '${uniform.name}' has type ${expectedName}, not ${providedName}`)
}

function writeSamplers(
  context: Context,
  location: UniformLocation,
  units: ArrayLike<number>,
  start: number,
  count: number,
): void {
  const { executable, wordOffset } = location
  for (let index = 0; index < count; index++)
    checkRange('a texture unit', units[start + index], 0, GL_LIMITS.combinedTextureUnits - 1)
  for (let index = 0; index < count; index++)
    if (executable.setSamplerUnit(wordOffset + index, units[start + index])) context.dirty |= Dirty.Textures
}

/** Writes `count` scalars of `values`, from the index `start`. */
function writeWords(
  context: Context,
  location: UniformLocation,
  values: ArrayLike<number>,
  start: number,
  count: number,
): void {
  const { executable, wordOffset, type } = location
  const { uniformFloats, uniformWords } = executable
  if (type.scalar === 'float')
    for (let index = 0; index < count; index++) uniformFloats[wordOffset + index] = values[start + index]
  else if (location.isSampler) writeSamplers(context, location, values, start, count)
  else if (type.scalar === 'bool')
    for (let index = 0; index < count; index++) uniformWords[wordOffset + index] = Number(values[start + index] !== 0)
  else for (let index = 0; index < count; index++) uniformWords[wordOffset + index] = values[start + index]
}

function writeTransposed(
  { executable, wordOffset, type }: UniformLocation,
  values: ArrayLike<number>,
  start: number,
  count: number,
): void {
  const { count: columnCount, size: rowCount } = type
  for (let first = 0; first < count; first += columnCount * rowCount) {
    for (let column = 0; column < columnCount; column++) {
      for (let row = 0; row < rowCount; row++)
        executable.uniformFloats[wordOffset + first + column * rowCount + row] =
          values[start + first + row * columnCount + column]
    }
  }
}

function createListSetter(type: NumericType) {
  const elementWords = type.count * type.size
  return (
    context: Context,
    location: Location,
    transpose: boolean,
    data: ArrayLike<number>,
    srcOffset: number,
    srcLength: number,
  ): void => {
    if (!location) return
    if (data.length === 0) throwInvalidValue('the data is empty')
    checkLocation(context, location)
    if (transpose && context.version === 1) throwInvalidValue('transpose is true, and must be false')
    const length = srcLength || data.length - srcOffset
    if (length <= 0 || srcOffset + length > data.length || length % elementWords !== 0) {
      const range = `${length} values from index ${srcOffset} of ${data.length}`
      throwInvalidValue(`the data is ${range}, and must be a positive multiple of ${elementWords} within its array`)
    }
    if (length > elementWords && location.uniform.length === undefined)
      throwInvalidOperation(`the data has ${length} values, and the uniform '${location.uniform.name}' is not an array`)
    checkType(location, type)
    const count = Math.min(length, location.wordCount)
    if (transpose) writeTransposed(location, data, srcOffset, count)
    else writeWords(context, location, data, srcOffset, count)
  }
}

function defineComponentSetter(suffix: keyof typeof SCALAR_TYPES, size: number): Method {
  const { scalar, convert } = SCALAR_TYPES[suffix]
  const type = vector(scalar, size)
  // Arguments past `size` are not converted, so they must not be read.
  const run = (context: Context, location: Location, x = 0, y = 0, z = 0, w = 0): void => {
    if (!location) return
    checkLocation(context, location)
    checkType(location, type)
    components[0] = x
    if (size > 1) components[1] = y
    if (size > 2) components[2] = z
    if (size > 3) components[3] = w
    writeWords(context, location, components, 0, size)
  }
  return defineMethod([nullableLocation, ...new Array<typeof convert>(size).fill(convert)], run, OPTIONS)
}

function defineVectorSetter(version: 1 | 2, suffix: keyof typeof SCALAR_TYPES, size: number): Method {
  const { scalar, convertList } = SCALAR_TYPES[suffix]
  const setList = createListSetter(vector(scalar, size))
  const converters = [nullableLocation, convertList] as const
  if (version === 1)
    return defineMethod(converters, (context, location, data) => setList(context, location, false, data, 0, 0), OPTIONS)
  return defineMethod(
    [...converters, ...sourceRange],
    (context, location, data, srcOffset, srcLength) => setList(context, location, false, data, srcOffset, srcLength),
    OPTIONS,
  )
}

function defineMatrixSetter(version: 1 | 2, columnCount: number, rowCount: number): Method {
  const setList = createListSetter(matrix('float', columnCount, rowCount))
  const converters = [nullableLocation, boolean, float32List] as const
  if (version === 2) return defineMethod([...converters, ...sourceRange], setList, OPTIONS)
  return defineMethod(
    converters,
    (context, location, transpose, data) => setList(context, location, transpose, data, 0, 0),
    OPTIONS,
  )
}

type VectorMethodName<Suffix extends string> = `uniform${1 | 2 | 3 | 4}${Suffix}${'' | 'v'}`

interface MethodNames {
  1: VectorMethodName<'f' | 'i'> | `uniformMatrix${2 | 3 | 4}fv`
  2: MethodNames[1] | VectorMethodName<'ui'> | `uniformMatrix${`2x${3 | 4}` | `3x${2 | 4}` | `4x${2 | 3}`}fv`
}

export function defineUniformMethods<Version extends 1 | 2>(version: Version): Record<MethodNames[Version], Method> {
  const methods: Record<string, Method> = {}
  for (const suffix of version === 1 ? (['f', 'i'] as const) : (['f', 'i', 'ui'] as const)) {
    for (const size of [1, 2, 3, 4]) {
      methods[`uniform${size}${suffix}`] = defineComponentSetter(suffix, size)
      methods[`uniform${size}${suffix}v`] = defineVectorSetter(version, suffix, size)
    }
  }
  for (const columnCount of [2, 3, 4]) {
    for (const rowCount of version === 1 ? [columnCount] : [2, 3, 4]) {
      const shape = rowCount === columnCount ? columnCount : `${columnCount}x${rowCount}`
      methods[`uniformMatrix${shape}fv`] = defineMatrixSetter(version, columnCount, rowCount)
    }
  }
  return methods
}
