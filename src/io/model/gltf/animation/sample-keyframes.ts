// The interpolation formulas of glTF 2.0, appendix C.

import { atan2, sin } from '../../../../base/math/scalar.ts'

export const INTERPOLATIONS = ['STEP', 'LINEAR', 'CUBICSPLINE'] as const

export interface Keyframes {
  /** Seconds, in non-decreasing order. There is at least one. */
  times: Float32Array
  /** `size` numbers per keyframe; with CUBICSPLINE, that many for its in-tangent, its value and its out-tangent. */
  values: Float32Array
  size: number
  interpolation: (typeof INTERPOLATIONS)[number]
  /** The values are quaternions. */
  isRotation: boolean
}

/** Below this sine of the angle between two quaternions, slerp equals lerp to within float32 precision. */
const MIN_SLERP_SINE = 1e-4

/** The value at `time`, which is clamped to the range of the keyframes. */
export function sampleKeyframes(keyframes: Keyframes, time: number): number[] {
  const value = interpolate(keyframes, time)
  return keyframes.isRotation ? normalizeQuaternion(value) : value
}

function interpolate({ times, values, size, interpolation, isRotation }: Keyframes, time: number): number[] {
  const isCubic = interpolation === 'CUBICSPLINE'
  const readElement = (index: number) => Array.from(values.subarray(index * size, (index + 1) * size))
  const readValue = (key: number) => readElement(isCubic ? 3 * key + 1 : key)
  const key = findKeyframe(times, time)
  const start = readValue(key)
  if (interpolation === 'STEP' || time <= times[key] || key === times.length - 1) return start

  const end = readValue(key + 1)
  const interval = times[key + 1] - times[key]
  const t = (time - times[key]) / interval
  if (!isCubic) return isRotation ? slerp(start, end, t) : combine(start, 1 - t, end, t)
  const [t2, t3] = [t * t, t * t * t]
  const [outTangent, inTangent] = [readElement(3 * key + 2), readElement(3 * key + 3)]
  const tangentTerm = combine(outTangent, t3 - 2 * t2 + t, inTangent, t3 - t2)
  return combine(combine(start, 2 * t3 - 3 * t2 + 1, end, 3 * t2 - 2 * t3), 1, tangentTerm, interval)
}

/** The last keyframe at or before `time`, or else 0. Times are float32, so 0.1 must reach a keyframe stored as 0.1. */
function findKeyframe(times: Float32Array, time: number): number {
  const roundedTime = Math.fround(time)
  let [low, high] = [0, times.length - 1]
  while (low < high) {
    const middle = (low + high + 1) >>> 1
    if (times[middle] <= roundedTime) low = middle
    else high = middle - 1
  }
  return low
}

function combine(a: number[], weightA: number, b: number[], weightB: number): number[] {
  return a.map((value, index) => value * weightA + b[index] * weightB)
}

const dot4 = (a: number[], b: number[]) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]

/** Quantized and cubic rotations do not have unit length. A zero quaternion stays zero, whose matrix is the identity. */
function normalizeQuaternion(quaternion: number[]): number[] {
  const length = Math.sqrt(dot4(quaternion, quaternion)) || 1
  return quaternion.map((component) => component / length)
}

/** Spherical linear interpolation along the shorter arc. */
function slerp(start: number[], end: number[], t: number): number[] {
  const [from, to] = [normalizeQuaternion(start), normalizeQuaternion(end)]
  const cosine = dot4(from, to)
  const sign = cosine < 0 ? -1 : 1
  const sine = Math.sqrt(Math.max(1 - cosine * cosine, 0))
  if (sine < MIN_SLERP_SINE) return combine(from, 1 - t, to, sign * t)
  const angle = atan2(sine, sign * cosine)
  return combine(from, sin(angle * (1 - t)) / sine, to, (sign * sin(angle * t)) / sine)
}
