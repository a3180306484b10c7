// Elementary functions with several more bits than a double has, so that rounding their results is nearly correct.
// Each reduces its argument and sums a Taylor series, whose leading terms are in double-double.

import {
  add,
  addExactly,
  type DoubleDouble,
  divide,
  multiply,
  multiplyExactly,
  negate,
  scale,
  squareRoot,
  subtract,
  widen,
} from './double-double.ts'
import { getExponent, powerOfTwo } from './scalar.ts'

export const ONE = widen(1)
export const LN2 = widen(Math.LN2, 2.3190468138462996e-17)
export const LN10 = widen(Math.LN10, -2.1707562233822494e-16)
const HALF_PI = widen(Math.PI / 2, 6.123233995736766e-17)
/** The error of `HALF_PI`. */
const HALF_PI_TAIL = -1.4973849048591698e-33

/** `x * 2^exponent`, for an exponent from -2044 to 2046. */
export const shift = (x: number, exponent: number): number =>
  x * powerOfTwo(exponent >> 1) * powerOfTwo(exponent - (exponent >> 1))

const shiftWide = ({ high, low }: DoubleDouble, exponent: number): DoubleDouble =>
  widen(shift(high, exponent), shift(low, exponent))

/** `floor(log2(x))` for a positive, finite number, which may be subnormal. */
export const getBinade = (x: number): number => (x < 1e-300 ? getExponent(shift(x, 128)) - 128 : getExponent(x))

/** `x * (1 + ratio / 3 + ratio^2 / 5 + ...)`: atanh(x) for a ratio of x^2, and atan(x) for -x^2. Needs |x| < 0.2. */
function sumOddSeries(x: DoubleDouble, ratio: DoubleDouble): DoubleDouble {
  let tail = 0
  for (let n = 29; n > 3; n -= 2) tail = 1 / n + tail * ratio.high
  const series = add(divide(ratio, widen(3)), widen(tail * ratio.high * ratio.high))
  return add(x, multiply(x, series))
}

/** For a positive, finite number. */
export function computeLog(x: DoubleDouble): DoubleDouble {
  const binade = getBinade(x.high)
  const exponent = binade + Number(shift(x.high, -binade) > Math.SQRT2)
  const mantissa = shiftWide(x, -exponent)
  const z = divide(subtract(mantissa, ONE), add(mantissa, ONE))
  return add(multiply(LN2, widen(exponent)), scale(sumOddSeries(z, multiply(z, z)), 2))
}

/** `e^x = 2^exponent * (1 + fraction)`, for |x| < 1400. */
function reduceExp(x: DoubleDouble): { exponent: number; fraction: DoubleDouble } {
  const exponent = Math.round(x.high * Math.LOG2E)
  const remainder = subtract(x, multiply(LN2, widen(exponent)))
  const square = multiply(remainder, remainder)
  let tail = 1
  for (let n = 16; n > 3; n--) tail = 1 + (tail * remainder.high) / n
  const fraction = add(
    remainder,
    addExactly(square.high / 2, square.low / 2 + (tail * remainder.high * square.high) / 6),
  )
  return { exponent, fraction }
}

/** `e^x * 2^extraExponent`, rounded, for |x| < 1400. */
export function computeExp(x: DoubleDouble, extraExponent = 0): number {
  const { exponent, fraction } = reduceExp(x)
  return shift(add(ONE, fraction).high, exponent + extraExponent)
}

/** `e^x - 1`, for |x| < 600. */
export function computeExpm1(x: number): DoubleDouble {
  const { exponent, fraction } = reduceExp(widen(x))
  return exponent === 0 ? fraction : subtract(shiftWide(add(ONE, fraction), exponent), ONE)
}

/** Enough to reduce the largest double and keep 120 bits. */
const FRACTION_BITS = 1280n
let fixedPointHalfPi: bigint | undefined

/** `atan(1 / n)` in fixed point. */
function computeFixedPointArccot(n: bigint): bigint {
  let sum = 0n
  for (let power = (1n << FRACTION_BITS) / n, divisor = 1n; power; power /= -n * n, divisor += 2n)
    sum += power / divisor
  return sum
}

interface ReducedAngle {
  readonly quadrant: number
  /** From -PI/4 to PI/4. */
  readonly remainder: DoubleDouble
}

function reduceLargeAngle(angle: number): ReducedAngle {
  // Machin's formula.
  fixedPointHalfPi ??= 8n * computeFixedPointArccot(5n) - 2n * computeFixedPointArccot(239n)
  const exponent = getBinade(angle) - 52
  const fixedPoint = BigInt(shift(angle, -exponent)) << (FRACTION_BITS + BigInt(exponent))
  const quadrantCount = (fixedPoint + fixedPointHalfPi / 2n) / fixedPointHalfPi
  const remainder = (fixedPoint - quadrantCount * fixedPointHalfPi) >> (FRACTION_BITS - 200n)
  const high = Number(remainder)
  return {
    quadrant: Number(quadrantCount & 3n),
    remainder: shiftWide(widen(high, Number(remainder - BigInt(high))), -200),
  }
}

/** For a finite angle that is not negative. */
export function reduceAngle(angle: number): ReducedAngle {
  if (angle > 1e9) return reduceLargeAngle(angle)
  const count = Math.round(angle / HALF_PI.high)
  if (count === 0) return { quadrant: 0, remainder: widen(angle) }
  const difference = subtract(widen(angle), multiplyExactly(count, HALF_PI.high))
  const { high, low } = multiplyExactly(count, HALF_PI.low)
  return { quadrant: count & 3, remainder: subtract(difference, widen(high, low + count * HALF_PI_TAIL)) }
}

/** `sin(angle + quadrantOffset * PI / 2)`. */
export function computeSine({ quadrant, remainder }: ReducedAngle, quadrantOffset: number): DoubleDouble {
  const isCosine = (quadrant + quadrantOffset) & 1
  const square = multiply(remainder, remainder)
  let tail = 1
  for (let n = 21 - isCosine; n > 5; n -= 2) tail = 1 - (tail * square.high) / (n * (n - 1))
  const secondTerm = divide(square, widen(isCosine ? -2 : -6))
  const otherTerms = (tail * square.high * square.high) / (isCosine ? 24 : 120)
  const series = add(ONE, addExactly(secondTerm.high, secondTerm.low + otherTerms))
  const value = isCosine ? series : multiply(series, remainder)
  return (quadrant + quadrantOffset) & 2 ? negate(value) : value
}

const halveTangent = (tangent: DoubleDouble): DoubleDouble =>
  divide(tangent, add(ONE, squareRoot(add(ONE, multiply(tangent, tangent)))))

/** The angle of the point (x, y), where `y` is not negative, `x` may be -0, and the larger magnitude is near 1. */
export function computeAngle(y: DoubleDouble, x: DoubleDouble): DoubleDouble {
  const isLeft = x.high < 0 || Object.is(x.high, -0)
  const absX = isLeft ? negate(x) : x
  const isSteep = y.high > absX.high
  const tangent = halveTangent(halveTangent(isSteep ? divide(absX, y) : divide(y, absX)))
  const octantAngle = scale(sumOddSeries(tangent, negate(multiply(tangent, tangent))), 4)
  const angle = isSteep ? subtract(HALF_PI, octantAngle) : octantAngle
  return isLeft ? subtract(scale(HALF_PI, 2), angle) : angle
}
