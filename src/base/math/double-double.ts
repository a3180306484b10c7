// Double-double arithmetic, after Dekker, "A floating-point technique for extending the available precision" (1971).
// Results have about 104 bits. Operands must be finite, and far enough from overflow that their products are too.

/** An unevaluated sum. `high` is that sum, rounded. */
export interface DoubleDouble {
  readonly high: number
  readonly low: number
}

export const widen = (high: number, low = 0): DoubleDouble => ({ high, low })

export const negate = ({ high, low }: DoubleDouble): DoubleDouble => widen(-high, -low)

/** Exact if `factor` is a power of two. */
export const scale = ({ high, low }: DoubleDouble, factor: number): DoubleDouble => widen(high * factor, low * factor)

export function addExactly(a: number, b: number): DoubleDouble {
  const high = a + b
  const partOfB = high - a
  return widen(high, a - (high - partOfB) + (b - partOfB))
}

/** The first 26 bits of `x`. */
function getHighHalf(x: number): number {
  const product = x * 134217729
  return product - (product - x)
}

export function multiplyExactly(a: number, b: number): DoubleDouble {
  const high = a * b
  const highA = getHighHalf(a)
  const highB = getHighHalf(b)
  const lowA = a - highA
  const lowB = b - highB
  return widen(high, highA * highB - high + highA * lowB + lowA * highB + lowA * lowB)
}

export function add(a: DoubleDouble, b: DoubleDouble): DoubleDouble {
  const highs = addExactly(a.high, b.high)
  const lows = addExactly(a.low, b.low)
  const sum = addExactly(highs.high, highs.low + lows.high)
  return addExactly(sum.high, sum.low + lows.low)
}

export const subtract = (a: DoubleDouble, b: DoubleDouble): DoubleDouble => add(a, negate(b))

export function multiply(a: DoubleDouble, b: DoubleDouble): DoubleDouble {
  const { high, low } = multiplyExactly(a.high, b.high)
  return addExactly(high, low + (a.high * b.low + a.low * b.high))
}

export function divide(a: DoubleDouble, b: DoubleDouble): DoubleDouble {
  const quotient = a.high / b.high
  const { high, low } = multiplyExactly(quotient, b.high)
  return addExactly(quotient, (a.high - high - low + a.low - quotient * b.low) / b.high)
}

export function squareRoot(a: DoubleDouble): DoubleDouble {
  const root = Math.sqrt(a.high)
  if (root === 0) return widen(0)
  const { high, low } = multiplyExactly(root, root)
  return addExactly(root, (a.high - high - low + a.low) / (2 * root))
}
