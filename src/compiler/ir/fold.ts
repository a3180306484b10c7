// Constant folding, bit-exact with the WASM back end.

import type { Operator, Primitive, ScalarType } from './types.ts'

export interface Constant {
  type: ScalarType
  value: number
}

const floats = new Float32Array(1)
const ints = new Int32Array(floats.buffer)

/** Rounds or wraps `value` to a representable value of `type`. */
export function normalizeConstant(type: ScalarType, value: number): number {
  if (type === 'float') return Math.fround(value)
  if (type === 'bool') return value === 0 ? 0 : 1
  return type === 'int' ? value | 0 : value >>> 0
}

/** Returns the 32-bit lane pattern of a constant; true is all ones. */
export function getBits({ type, value }: Constant): number {
  if (type !== 'float') return type === 'bool' ? -value | 0 : value | 0
  if (Number.isNaN(value)) return 0x7fc00000
  floats[0] = value
  return ints[0]
}

const COMPARISONS = new Set<Operator>(['eq', 'ne', 'lt', 'le', 'gt', 'ge', 'hasDefinedBits'])

/** Returns the result type of `operator`. Throws a TypeError if the operand types differ. */
export function getResultType(operator: Operator, operands: readonly { type: ScalarType }[]): ScalarType {
  const [first, second = first] = operator === 'select' ? operands.slice(1) : operands
  if (first.type !== second.type && operator !== 'shl' && operator !== 'shr') {
    throw new TypeError(`The operands of ${operator} are a ${first.type} and a ${second.type}`)
  }
  return COMPARISONS.has(operator) ? 'bool' : first.type
}

function roundEven(x: number): number {
  const rounded = Math.round(x)
  return rounded - x === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded
}

function convert({ type: from, value }: Constant, to: ScalarType): number {
  if (from !== 'float' || to === 'float' || to === 'bool') return value
  const [low, high] = to === 'int' ? [-0x80000000, 0x7fffffff] : [0, 0xffffffff]
  return Math.min(Math.max(Math.trunc(value), low), high)
}

function bitcast(operand: Constant, to: ScalarType): number {
  ints[0] = getBits(operand)
  return to === 'float' ? floats[0] : ints[0]
}

type FoldRule = (a: number, b: number, type: ScalarType, operands: readonly Constant[]) => number | boolean

const FOLD_RULES: Record<Primitive, FoldRule> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b, type) => (type === 'float' ? a * b : Math.imul(a, b)),
  div: (a, b, type) => (type === 'float' ? a / b : b && convert({ type: 'float', value: a / b }, type)),
  neg: (a) => -a,
  abs: Math.abs,
  pmin: (a, b, _, operands) => operands[Number(b < a)].value,
  pmax: (a, b, _, operands) => operands[Number(a < b)].value,
  floor: Math.floor,
  ceil: Math.ceil,
  trunc: Math.trunc,
  roundEven,
  sqrt: Math.sqrt,
  ddx: () => 0,
  ddy: () => 0,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  not: (a, _, type) => (type === 'bool' ? !a : ~a),
  shl: (a, b) => a << b,
  shr: (a, b, type) => (type === 'int' ? a >> b : a >>> b),
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  select: (a, b, _, operands) => (a ? b : operands[2].value),
  convert: (_a, _b, type, operands) => convert(operands[0], type),
  bitcast: (_a, _b, type, operands) => bitcast(operands[0], type),
}

export function isPrimitive(operator: string): operator is Primitive {
  return operator in FOLD_RULES
}

export function foldPrimitive(operator: Primitive, type: ScalarType, operands: readonly Constant[]): number {
  return normalizeConstant(type, Number(FOLD_RULES[operator](operands[0].value, operands[1]?.value, type, operands)))
}
