// Engines disagree in the last bits of Math.sin, Math.pow and the like. These use only + - * / and square roots,
// which IEEE 754 fixes exactly, so they produce the same bits everywhere.

const bits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8))

/** `2^exponent` for an integer exponent from -1022 to 1023. */
export function powerOfTwo(exponent: number): number {
  bits.setUint32(0, (exponent + 1023) << 20)
  bits.setUint32(4, 0)
  return bits.getFloat64(0)
}

/** `floor(log2(x))` for a positive, normal number. */
export function getExponent(x: number): number {
  bits.setFloat64(0, x)
  return (bits.getUint32(0) >>> 20) - 1023
}

/** Clamps `x` to `min..max`. */
export function clamp(x: number, min: number, max: number): number {
  return Math.min(Math.max(x, min), max)
}

/** Interpolates linearly from `a` at `t` = 0 to `b` at `t` = 1. */
export function mix(a: number, b: number, t: number): number {
  return a + (b - a) * t
}

// PI / 2 in two parts. The first has 33 bits, so its product with a quadrant count below 2^20 is exact.
const HALF_PI_HIGH = 1.5707963267341256
const HALF_PI_LOW = 6.077100506506192e-11

/** Returns `sin(angle + quadrantOffset * PI / 2)`, by range reduction to [-PI/4, PI/4] and a Taylor series. */
function evaluateShiftedSine(angle: number, quadrantOffset: number): number {
  const x = Math.abs(angle) < 1e6 ? angle : angle % (2 * Math.PI)
  const quadrantCount = Math.round(x / (Math.PI / 2))
  const remainder = x - quadrantCount * HALF_PI_HIGH - quadrantCount * HALF_PI_LOW
  const quadrant = (quadrantCount + quadrantOffset) & 3
  const isCosine = quadrant & 1
  let series = 1
  for (let n = 19 - isCosine; n > 1; n -= 2) series = 1 - (series * remainder * remainder) / (n * (n - 1))
  const value = isCosine ? series : series * remainder
  return quadrant & 2 ? -value : value
}

/** The sine, with the same bits on every machine. */
export function sin(angle: number): number {
  return evaluateShiftedSine(angle, 0)
}

/** The cosine, with the same bits on every machine. */
export function cos(angle: number): number {
  return evaluateShiftedSine(angle, 1)
}

/** The tangent, with the same bits on every machine. */
export function tan(angle: number): number {
  return sin(angle) / cos(angle)
}

/** `x * (1 + ratio / 3 + ratio^2 / 5 + ...)`: atanh(x) for a ratio of x^2, and atan(x) for -x^2. Needs |x| < 0.2. */
function evaluateOddSeries(x: number, ratio: number): number {
  let series = 0
  for (let n = 23; n > 0; n -= 2) series = 1 / n + series * ratio
  return x * series
}

function halveTangent(tangent: number): number {
  return tangent / (1 + Math.sqrt(1 + tangent * tangent))
}

/** The angle of the point (x, y), from -PI to PI, with the same bits on every machine. */
export function atan2(y: number, x: number): number {
  const absX = Math.abs(x)
  const absY = Math.abs(y)
  const slope = absY === 0 ? 0 : absY === absX ? 1 : Math.min(absX, absY) / Math.max(absX, absY)
  const quarterTangent = halveTangent(halveTangent(slope))
  let angle = 4 * evaluateOddSeries(quarterTangent, -quarterTangent * quarterTangent)
  if (absY > absX) angle = Math.PI / 2 - angle
  if (x < 0) angle = Math.PI - angle
  return y < 0 ? -angle : angle
}

/** `2^x`, with the same bits on every machine. */
export function exp2(x: number): number {
  const clamped = clamp(x, -1100, 1100)
  const integerPart = Math.round(clamped)
  const remainder = (clamped - integerPart) * Math.LN2
  let series = 1
  for (let n = 14; n > 0; n--) series = 1 + (series * remainder) / n
  // Splitting the exponent into two factors covers subnormal results and overflow to infinity.
  return series * powerOfTwo(integerPart >> 1) * powerOfTwo(integerPart - (integerPart >> 1))
}

/** The logarithm to base 2, with the same bits on every machine. */
export function log2(x: number): number {
  if (!(x > 0)) return x === 0 ? -Infinity : Number.NaN
  if (x > 1e300) return x === Infinity ? x : log2(x * powerOfTwo(-64)) + 64
  if (x < 1e-300) return log2(x * powerOfTwo(128)) - 128
  const exponent = getExponent(x * Math.SQRT2)
  const mantissa = x * powerOfTwo(-exponent)
  const z = (mantissa - 1) / (mantissa + 1)
  return exponent + 2 * Math.LOG2E * evaluateOddSeries(z, z * z)
}

/** `base^exponent`, with the same bits on every machine. A negative base needs an integer exponent. */
export function pow(base: number, exponent: number): number {
  if (exponent === 0) return 1
  if (base < 0 && Number.isInteger(exponent)) return (exponent % 2 ? -1 : 1) * pow(-base, exponent)
  return exp2(exponent * log2(base))
}
