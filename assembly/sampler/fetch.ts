// Fetches and filters the tap list for quads [`firstQuad`, `endQuad`), with one loop per storage format.
import {
  add,
  broadcastLane,
  gather,
  mul,
  mulAdd,
  saturate,
  splat,
  storeTransposed,
  toFloat,
  unpackByte,
} from '../math/lanes'
import { getRegister, REGISTER_BYTES } from '../shade/registers'
import { FIXED16_ONE, getLevel, Storage } from '../texture/level'
import { loadIntegerTexel } from '../texture/texel'
import { FULL_WEIGHT, TAP_BYTES, Tap } from './tap'
import { CompareOutcome, TextureUnit } from './unit'
import { getTapEnds, getTapList, getTapListEnd } from './workspace'

/** A level larger than this is unlikely to be in any CPU cache. */
const UNCACHED_BYTES = 8 << 20

/** WASM has no prefetch instruction, so this loads each tap's first and last texel and discards the values. */
export function prefetchIfLarge(unit: TextureUnit, endQuad: i32): void {
  if (getLevel(unit.levelsAddress, 0).slicePitch <= UNCACHED_BYTES) return
  for (let tap = getTapList(), tapEnd = getTapListEnd(endQuad); tap < tapEnd; tap += TAP_BYTES) {
    load<i32>(load<usize>(tap, offsetof<Tap>('top')))
    load<i32>(load<usize>(tap, offsetof<Tap>('bottom') + 12))
  }
}

/** Loads two adjacent texels as i16, interleaved by channel, for a dot product with (left, right) weights. @inline */
function loadChannelPairs(row: usize, storage: Storage): v128 {
  return storage === Storage.Unorm8
    ? i8x16.swizzle(v128.load64_zero(row), i8x16(0, -1, 4, -1, 1, -1, 5, -1, 2, -1, 6, -1, 3, -1, 7, -1))
    : i8x16.swizzle(v128.load(row), i8x16(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15))
}

/** Multiplies `value` by a fixed-point `weight`. A zero weight yields 0, even for an infinite or NaN value. @inline */
function applyWeight(value: v128, weight: v128): v128 {
  return v128.and(mul(value, mul(toFloat(weight), splat(1 / FULL_WEIGHT))), i32x4.gt_s(weight, i32x4.splat(0)))
}

/** @inline */
function filterPair(left: v128, right: v128, weights: v128): v128 {
  return add(applyWeight(left, v128.and(weights, i32x4.splat(0xffff))), applyWeight(right, i32x4.shr_u(weights, 16)))
}

// Sums are RGBA: f32 for float storage, and otherwise i32.

/** @inline */
function addSums(a: v128, b: v128, storage: Storage): v128 {
  return storage === Storage.Float ? add(a, b) : i32x4.add(a, b)
}

/** @inline */
function filterRow(row: usize, weights: v128, storage: Storage): v128 {
  return storage === Storage.Float
    ? filterPair(v128.load(row), v128.load(row, 16), weights)
    : i32x4.dot_i16x8_s(loadChannelPairs(row, storage), weights)
}

/** Filters one lane of `tap`. The weights are parameters so that they are loaded once for all four lanes. @inline */
function filterLane(tap: usize, lane: i32, topWeights: v128, bottomWeights: v128, storage: Storage): v128 {
  const top = load<usize>(tap + (lane << 2), offsetof<Tap>('top'))
  const bottom = load<usize>(tap + (lane << 2), offsetof<Tap>('bottom'))
  return addSums(
    filterRow(top, broadcastLane(topWeights, lane), storage),
    filterRow(bottom, broadcastLane(bottomWeights, lane), storage),
    storage,
  )
}

/** @inline */
function normalizeSum(sum: v128, storage: Storage): v128 {
  if (storage === Storage.Float) return sum
  return mul(
    toFloat(sum),
    splat(storage === Storage.Unorm8 ? 1 / (FULL_WEIGHT * 255) : 1 / (FULL_WEIGHT * FIXED16_ONE)),
  )
}

/** @inline */
function fetchColors(result: usize, quad: i32, endQuad: i32, storage: Storage, isSingleTap: bool): void {
  const tapEnds = getTapEnds()
  let tap = getTapList()
  do {
    const tapEnd = isSingleTap ? tap : load<usize>(tapEnds + (quad << 2))
    let top = changetype<Tap>(tap).topWeights
    let bottom = changetype<Tap>(tap).bottomWeights
    let a = filterLane(tap, 0, top, bottom, storage)
    let b = filterLane(tap, 1, top, bottom, storage)
    let c = filterLane(tap, 2, top, bottom, storage)
    let d = filterLane(tap, 3, top, bottom, storage)
    for (tap += TAP_BYTES; !isSingleTap && tap < tapEnd; tap += TAP_BYTES) {
      top = changetype<Tap>(tap).topWeights
      bottom = changetype<Tap>(tap).bottomWeights
      a = addSums(a, filterLane(tap, 0, top, bottom, storage), storage)
      b = addSums(b, filterLane(tap, 1, top, bottom, storage), storage)
      c = addSums(c, filterLane(tap, 2, top, bottom, storage), storage)
      d = addSums(d, filterLane(tap, 3, top, bottom, storage), storage)
    }
    const output = result + (quad << 4)
    storeTransposed(
      output,
      REGISTER_BYTES,
      normalizeSum(a, storage),
      normalizeSum(b, storage),
      normalizeSum(c, storage),
      normalizeSum(d, storage),
    )
  } while (++quad < endQuad)
}

/** @inline */
function fetchFixedPoint(result: usize, firstQuad: i32, endQuad: i32, storage: Storage): void {
  const isSingleTap = getTapListEnd(endQuad) === getTapList() + TAP_BYTES * (endQuad - firstQuad)
  if (isSingleTap) fetchColors(result, firstQuad, endQuad, storage, true)
  else fetchColors(result, firstQuad, endQuad, storage, false)
}

export function fetchUnorm8(result: usize, firstQuad: i32, endQuad: i32): void {
  fetchFixedPoint(result, firstQuad, endQuad, Storage.Unorm8)
}

export function fetchFixed16(result: usize, firstQuad: i32, endQuad: i32): void {
  fetchFixedPoint(result, firstQuad, endQuad, Storage.Fixed16)
}

export function fetchFloat(result: usize, firstQuad: i32, endQuad: i32): void {
  fetchColors(result, firstQuad, endQuad, Storage.Float, false)
}

/** Depth comparison: 1 where it passes and 0 elsewhere. Returns `value` unchanged if `references` is 0. @inline */
function applyCompare(unit: TextureUnit, value: v128, references: usize): v128 {
  if (!references) return value
  const reference = unit.clampsReference ? saturate(v128.load(references)) : v128.load(references)
  let passed = splat(0)
  if (unit.compare & CompareOutcome.Less) passed = f32x4.lt(reference, value)
  if (unit.compare & CompareOutcome.Equal) passed = v128.or(passed, f32x4.eq(reference, value))
  if (unit.compare & CompareOutcome.Greater) passed = v128.or(passed, f32x4.gt(reference, value))
  return v128.and(passed, splat(1))
}

/** @inline */
function gatherRow(addresses: usize, offset: usize): v128 {
  return gather(
    load<usize>(addresses) + offset,
    load<usize>(addresses, 4) + offset,
    load<usize>(addresses, 8) + offset,
    load<usize>(addresses, 12) + offset,
  )
}

/** Fast path of `fetchUnorm8` for one tap per quad, with the full weight on its top-left texel. */
export function fetchNearestUnorm8(result: usize, firstQuad: i32, endQuad: i32): void {
  for (
    let output = result + (firstQuad << 4), tap = getTapList();
    output < result + (endQuad << 4);
    output += 16, tap += TAP_BYTES
  ) {
    const texels = gatherRow(tap + offsetof<Tap>('top'), 0)
    v128.store(output, unpackByte(texels, 0))
    v128.store(getRegister(output, 1), unpackByte(texels, 1))
    v128.store(getRegister(output, 2), unpackByte(texels, 2))
    v128.store(getRegister(output, 3), unpackByte(texels, 3))
  }
}

/** The first texel of a tap's lane, or zero if it has no weight. @inline */
function loadWeightedInteger(tap: usize, lane: i32, storage: Storage): v128 {
  const hasWeight = load<u16>(tap + (lane << 2), offsetof<Tap>('topWeights')) !== 0
  return v128.and(loadIntegerTexel(load<usize>(tap + (lane << 2)), storage), i32x4.splat(-i32(hasWeight)))
}

/** Nearest lookups in an integer format. All of a lane's weight is in its first tap, or in the border, which reads 0. */
export function fetchIntegerTexels(storage: Storage, result: usize, firstQuad: i32, endQuad: i32): void {
  for (let quad = firstQuad, tap = getTapList(); quad < endQuad; tap = getTapListEnd(++quad)) {
    storeTransposed(
      result + (quad << 4),
      REGISTER_BYTES,
      loadWeightedInteger(tap, 0, storage),
      loadWeightedInteger(tap, 1, storage),
      loadWeightedInteger(tap, 2, storage),
      loadWeightedInteger(tap, 3, storage),
    )
  }
}

/** Filters single-channel storage into (value, 0, 0, 1). `references` is the depth reference register, or 0. */
export function fetchSingleChannel(
  unit: TextureUnit,
  references: usize,
  result: usize,
  firstQuad: i32,
  endQuad: i32,
): void {
  let tap = getTapList()
  for (let quad = firstQuad; quad < endQuad; quad++) {
    const reference = references ? references + (quad << 4) : 0
    let sum = splat(0)
    let weight = splat(0)
    for (; tap < load<usize>(getTapEnds() + (quad << 2)); tap += TAP_BYTES) {
      for (let row = tap; row <= tap + offsetof<Tap>('bottom'); row += offsetof<Tap>('bottom')) {
        const left = applyCompare(unit, gatherRow(row, 0), reference)
        const right = applyCompare(unit, gatherRow(row, 4), reference)
        const weights = v128.load(row, offsetof<Tap>('topWeights'))
        sum = add(sum, filterPair(left, right, weights))
        weight = i16x8.add(weight, weights)
      }
    }
    const output = result + (quad << 4)
    v128.store(output, sum)
    v128.store(getRegister(output, 1), splat(0))
    v128.store(getRegister(output, 2), splat(0))
    v128.store(getRegister(output, 3), applyWeight(splat(1), i32x4.extadd_pairwise_i16x8_s(weight)))
  }
}

/** Adds the border color, weighted by `FULL_WEIGHT` minus the sum of the tap weights. */
export function addBorderColor(
  unit: TextureUnit,
  references: usize,
  result: usize,
  firstQuad: i32,
  endQuad: i32,
): void {
  let tap = getTapList()
  for (let quad = firstQuad; quad < endQuad; quad++) {
    let weight = splat(0)
    for (; tap < load<usize>(getTapEnds() + (quad << 2)); tap += TAP_BYTES) {
      weight = i16x8.add(weight, i16x8.add(changetype<Tap>(tap).topWeights, changetype<Tap>(tap).bottomWeights))
    }
    const borderWeight = mulAdd(toFloat(i32x4.extadd_pairwise_i16x8_s(weight)), splat(-1 / FULL_WEIGHT), splat(1))
    for (let channel = 0; channel < 4; channel++) {
      const output = getRegister(result + (quad << 4), channel)
      let border = v128.load32_splat(changetype<usize>(unit) + offsetof<TextureUnit>('border') + (channel << 2))
      if (references && channel === 0) border = applyCompare(unit, border, references + (quad << 4))
      v128.store(output, mulAdd(border, borderWeight, v128.load(output)))
    }
  }
}
