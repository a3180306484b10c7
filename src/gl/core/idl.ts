// Web IDL's conversions of JavaScript arguments. A converter throws the TypeError that a browser would.

import { unwrapHandle } from './interfaces.ts'

export interface Converter<Value> {
  (value: unknown): Value
  readonly isOptional?: boolean
}

function throwTypeError(typeName: string): never {
  throw new TypeError(`An argument is not of type '${typeName}'.`)
}

/** For GLenum, GLuint and GLbitfield. */
export const uint: Converter<number> = (value) => (value as number) >>> 0
/** For GLint and GLsizei. */
export const int: Converter<number> = (value) => (value as number) | 0
/** For GLfloat and GLclampf. */
export const float: Converter<number> = (value) => Math.fround(value as number)
export const boolean: Converter<boolean> = Boolean
export const string: Converter<string> = (value) => `${value}`
/** For an argument that selects an overload. The method converts it. */
export const unconverted: Converter<unknown> = (value) => value

function convertTo64Bits(value: unknown, wrap: (bitCount: number, value: bigint) => bigint): number {
  const integer = Math.trunc(+(value as number))
  if (integer > 0 && integer <= Number.MAX_SAFE_INTEGER) return integer
  return integer && Number.isFinite(integer) ? Number(wrap(64, BigInt(integer))) : 0
}

/** For GLintptr, GLsizeiptr and GLint64. */
export const int64: Converter<number> = (value) => convertTo64Bits(value, BigInt.asIntN)
export const uint64: Converter<number> = (value) => convertTo64Bits(value, BigInt.asUintN)

export const nullable =
  <Value>(convert: Converter<Value>): Converter<Value | null> =>
  (value) =>
    value === null || value === undefined ? null : convert(value)

export function optional<Value, Default>(convert: Converter<Value>, defaultValue: Default): Converter<Value | Default> {
  return Object.assign((value: unknown) => (value === undefined ? defaultValue : convert(value)), { isOptional: true })
}

/** Converts a handle to its internal object, of this context or any other. */
export function instance<Target>(
  type: (abstract new (...parameters: never) => Target) & { interfaceName: string },
): Converter<Target> {
  return (value) => {
    const target = unwrapHandle(value)
    return target instanceof type ? target : throwTypeError(type.interfaceName)
  }
}

export function sequence<Element>(convert: Converter<Element>): Converter<Element[]> {
  return (value) => {
    if (typeof value !== 'object' || value === null || !(Symbol.iterator in value)) throwTypeError('sequence')
    // Array.from with a callback is several times slower.
    const elements: unknown[] = [...(value as Iterable<unknown>)]
    for (let index = 0; index < elements.length; index++) elements[index] = convert(elements[index])
    return elements as Element[]
  }
}

export const arrayBufferView: Converter<ArrayBufferView> = (value) =>
  ArrayBuffer.isView(value) ? value : throwTypeError('ArrayBufferView')

/** Such as `Float32Array`, for a view from any realm. */
export const getViewTypeName = (view: ArrayBufferView): string => (view as Uint8Array)[Symbol.toStringTag]

/** A typed array is returned as it is, and any other sequence as an array. */
function createListConverter(typeName: string, convert: Converter<number>): Converter<ArrayLike<number>> {
  const convertSequence = sequence(convert)
  return (value) =>
    ArrayBuffer.isView(value) && getViewTypeName(value) === typeName ? (value as Float32Array) : convertSequence(value)
}

export const float32List = createListConverter('Float32Array', float)
export const int32List = createListConverter('Int32Array', int)
export const uint32List = createListConverter('Uint32Array', uint)
