// Replacements for the functions of `Math` that ECMAScript lets engines approximate. They use only operations that
// IEEE 754 fixes, are within 1 ulp, and have the specified results at special values.

import {
  add,
  addExactly,
  type DoubleDouble,
  divide,
  multiply,
  multiplyExactly,
  squareRoot,
  subtract,
  widen,
} from './double-double.ts'
import {
  computeAngle,
  computeExp,
  computeExpm1,
  computeLog,
  computeSine,
  getBinade,
  LN2,
  LN10,
  ONE,
  reduceAngle,
  shift,
} from './extended-functions.ts'

type UnaryFunction = (x: number) => number

/** Below this, a function whose series starts with `x + c * x^3` rounds to `x`. */
const TINY = 1e-9
/** Above this, `e^-x` is lost in a sum with 1, and so is 1 in a sum with `e^x`. */
const LARGE_EXPONENT = 40
/** Above this, `e^x` overflows and `e^-x` underflows. */
const MAX_EXPONENT = 750

const isNegative = (x: number): boolean => x < 0 || Object.is(x, -0)

/** An odd function whose slope at 0 is 1, from its values for `x >= TINY`. */
const defineOdd =
  (evaluate: UnaryFunction): UnaryFunction =>
  (x) =>
    x >= TINY ? evaluate(x) : x <= -TINY ? -evaluate(-x) : x

const defineLogarithm =
  (logOfBase: DoubleDouble): UnaryFunction =>
  (x) => {
    if (x > 0 && x < Infinity) return divide(computeLog(widen(x)), logOfBase).high
    return x === 0 ? -Infinity : x < 0 ? Number.NaN : x
  }

const log = defineLogarithm(ONE)

function exp(x: number, extraExponent = 0): number {
  if (Math.abs(x) < MAX_EXPONENT) return computeExp(widen(x), extraExponent)
  return x < 0 ? 0 : x * Infinity
}

/** `sqrt(1 - x^2)`. */
const computeCosine = (x: number): DoubleDouble => squareRoot(multiply(addExactly(1, -x), addExactly(1, x)))

/** `log(x + sqrt(x^2 + sign))`. */
function computeAreaFunction(x: number, sign: number): number {
  if (x > 1e20) return x === Infinity ? x : add(computeLog(widen(x)), LN2).high
  return computeLog(add(widen(x), squareRoot(add(multiplyExactly(x, x), widen(sign))))).high
}

function atan2(y: number, x: number): number {
  if (Number.isNaN(x) || Number.isNaN(y)) return Number.NaN
  if (isNegative(y)) return -atan2(-y, x)
  const largest = Math.max(y, Math.abs(x))
  if (largest === Infinity) return atan2(Number(y === Infinity), (x < 0 ? -1 : 1) * Number(!Number.isFinite(x)))
  if (largest === 0) return isNegative(x) ? Math.PI : 0
  if (y < TINY * x) return y / x
  const exponent = -getBinade(largest)
  return computeAngle(widen(shift(y, exponent)), widen(shift(x, exponent))).high
}

function pow(base: number, exponent: number): number {
  if (exponent === 0) return 1
  if (exponent === 2) return base * base
  if (Number.isNaN(base) || Number.isNaN(exponent)) return Number.NaN
  if (isNegative(base)) {
    const isReal = Math.floor(exponent) === exponent || base === 0 || base === -Infinity
    return isReal ? (Math.abs(exponent % 2) === 1 ? -1 : 1) * pow(-base, exponent) : Number.NaN
  }
  if (base === 1) return Number.isFinite(exponent) ? 1 : Number.NaN
  const logOfBase = base > 0 && base < Infinity ? computeLog(widen(base)) : widen(log(base))
  const estimate = logOfBase.high * exponent
  return Math.abs(estimate) < MAX_EXPONENT ? computeExp(multiply(logOfBase, widen(exponent))) : exp(estimate)
}

function hypot(values: readonly number[]): number {
  if (values.includes(Infinity) || values.includes(-Infinity)) return Infinity
  const largest = values.reduce((maximum, value) => Math.max(maximum, Math.abs(value)), 0)
  if (!largest) return largest
  const exponent = getBinade(largest)
  let sum = widen(0)
  for (const value of values) sum = add(sum, multiplyExactly(shift(value, -exponent), shift(value, -exponent)))
  return shift(squareRoot(sum).high, exponent)
}

const UNARY_FUNCTIONS: Record<string, UnaryFunction> = {
  sin: defineOdd((x) => (x < Infinity ? computeSine(reduceAngle(x), 0).high : Number.NaN)),
  cos: (x) => (Number.isFinite(x) ? computeSine(reduceAngle(Math.abs(x)), 1).high : Number.NaN),
  tan: defineOdd((x) => {
    if (x === Infinity) return Number.NaN
    const angle = reduceAngle(x)
    return divide(computeSine(angle, 0), computeSine(angle, 1)).high
  }),
  asin: defineOdd((x) => (x <= 1 ? computeAngle(widen(x), computeCosine(x)).high : Number.NaN)),
  acos: (x) => (Math.abs(x) <= 1 ? computeAngle(computeCosine(x), widen(x)).high : Number.NaN),
  atan: (x) => atan2(x, 1),
  exp: (x) => exp(x),
  expm1: (x) => (Math.abs(x) < LARGE_EXPONENT ? (Math.abs(x) < TINY * TINY ? x : computeExpm1(x).high) : exp(x) - 1),
  log,
  log2: defineLogarithm(LN2),
  log10: defineLogarithm(LN10),
  log1p(x) {
    if (Math.abs(x) < TINY * TINY) return x
    return x > -1 && x < Infinity ? computeLog(addExactly(1, x)).high : log(1 + x)
  },
  cbrt(x) {
    if (x === 0 || !Number.isFinite(x)) return x
    return Math.sign(x) * computeExp(divide(computeLog(widen(Math.abs(x))), widen(3)))
  },
  sinh: defineOdd((x) => {
    if (x > LARGE_EXPONENT) return exp(x, -1)
    const expm1 = computeExpm1(x)
    return add(expm1, divide(expm1, add(expm1, ONE))).high / 2
  }),
  cosh(x) {
    if (!(Math.abs(x) < LARGE_EXPONENT)) return exp(Math.abs(x), -1)
    const power = add(computeExpm1(Math.abs(x)), ONE)
    return add(power, divide(ONE, power)).high / 2
  },
  tanh: defineOdd((x) => {
    if (x > LARGE_EXPONENT) return 1
    const expm1 = computeExpm1(2 * x)
    return divide(expm1, add(expm1, widen(2))).high
  }),
  asinh: defineOdd((x) => computeAreaFunction(x, 1)),
  acosh: (x) => (x >= 1 ? computeAreaFunction(x, -1) : Number.NaN),
  atanh: defineOdd((x) => {
    if (x >= 1) return x === 1 ? Infinity : Number.NaN
    return subtract(computeLog(addExactly(1, x)), computeLog(addExactly(1, -x))).high / 2
  }),
}

/** By name. Like the originals, they convert their arguments to numbers. */
export const PORTABLE_MATH: Readonly<Record<string, (...values: number[]) => number>> = {
  ...Object.fromEntries(Object.entries(UNARY_FUNCTIONS).map(([name, evaluate]) => [name, (x: number) => evaluate(+x)])),
  atan2: (y, x) => atan2(+y, +x),
  pow: (base, exponent) => pow(+base, +exponent),
  hypot: (...values) => hypot(values.map((value) => +value)),
}
