// BC1 to BC5 (S3TC and RGTC in the Khronos Data Format Specification).
// Palettes are the specification's exact fractions, rounded once.

import { lookUpPalette, storeRg16, storeRgba8, toSnorm16, unpackPlane } from './planes'

/** Unpacks RGB565 to two copies of (2r, g, 2b, 0), so that all three channels have nearly the same range. @inline */
function splitRgb565(color: u32): v128 {
  const aligned = i16x8.mul(i16x8.splat(<i16>color), i16x8(1, 32, 2048, 0, 1, 32, 2048, 0))
  return v128.and(i16x8.shr_u(aligned, 10), i16x8(62, 63, 62, 0, 62, 63, 62, 0))
}

/** Two interpolated RGB8 colors in i16 lanes. `weights` are those of `first`, in twelfths. @inline */
function mixRgb565(first: v128, second: v128, weights: v128): v128 {
  const sum = i16x8.add(i16x8.mul(first, weights), i16x8.mul(second, i16x8.sub(i16x8.splat(12), weights)))
  // 255 / (12 * 62) and 255 / (12 * 63) in 15 bits, rounded up by too little to change any result but a tie.
  return i16x8.q15mulr_sat_s(sum, i16x8(11231, 11053, 11231, 0, 11231, 11053, 11231, 0))
}

/** Four RGBA8 entries: the endpoints, then the colors at 1/3 and 2/3, or the midpoint and transparent black. @inline */
export function buildColorPalette(color0: u32, color1: u32, hasFourColors: bool): v128 {
  const first = splitRgb565(color0)
  const second = splitRgb565(color1)
  const endpoints = mixRgb565(first, second, i16x8(12, 12, 12, 12, 0, 0, 0, 0))
  const interpolated = mixRgb565(first, second, hasFourColors ? i16x8(8, 8, 8, 8, 4, 4, 4, 4) : i16x8.splat(6))
  const opaque = v128.or(i8x16.narrow_i16x8_u(endpoints, interpolated), i32x4.splat(0xff000000))
  return hasFourColors ? opaque : i32x4.replace_lane(opaque, 3, 0)
}

/** Only BC1 has the three-color mode, and alpha in the color block, which is ORed with `alpha`. @inline */
function storeColorBlock(block: usize, isBc1: bool, alpha: v128): void {
  const color0 = <u32>load<u16>(block)
  const color1 = <u32>load<u16>(block, 2)
  const palette = buildColorPalette(color0, color1, !isBc1 || color0 > color1)
  const entries = i32x4.shl(unpackPlane(load<u32>(block, 4), 2), 2)
  storeRgba8(
    i8x16.swizzle(palette, entries),
    i8x16.swizzle(i32x4.shr_u(palette, 8), entries),
    i8x16.swizzle(i32x4.shr_u(palette, 16), entries),
    isBc1 ? v128.or(i8x16.swizzle(i32x4.shr_u(palette, 24), entries), alpha) : alpha,
  )
}

/** A single-channel palette, scaled by 35. In six-value mode the last entries are `minimum` and `maximum`. @inline */
function buildRampIn35ths(first: i32, second: i32, hasEightValues: bool, minimum: i16, maximum: i16): v128 {
  const a = i16x8.splat(<i16>first)
  const b = i16x8.splat(<i16>second)
  if (hasEightValues) {
    return i16x8.add(
      i16x8.mul(a, i16x8(35, 0, 30, 25, 20, 15, 10, 5)),
      i16x8.mul(b, i16x8(0, 35, 5, 10, 15, 20, 25, 30)),
    )
  }
  const ramp = i16x8.add(
    i16x8.mul(a, i16x8(35, 0, 28, 21, 14, 7, 0, 0)),
    i16x8.mul(b, i16x8(0, 35, 7, 14, 21, 28, 0, 0)),
  )
  return v128.or(ramp, i16x8(0, 0, 0, 0, 0, 0, minimum * 35, maximum * 35))
}

/** The eight entries of an unsigned one-channel block, 0 to 255 in i16 lanes. @inline */
export function buildUnsignedRamp(first: i32, second: i32): v128 {
  // Multiplying by 936 / 32768 underestimates division by 35 by at most 0.063, too little to change the rounding of any
  // multiple of 1/5 or 1/7.
  return i16x8.q15mulr_sat_s(buildRampIn35ths(first, second, first > second, 0, 255), i16x8.splat(936))
}

/** @inline */
function buildSignedRamp(block: usize): v128 {
  const first = <i32>load<i8>(block)
  const second = <i32>load<i8>(block, 1)
  return toSnorm16(buildRampIn35ths(max(first, -127), max(second, -127), first > second, -127, 127), 127 * 35)
}

/** @inline */
function loadRampIndices(block: usize): v128 {
  return unpackPlane(load<u64>(block) >> 16, 3)
}

/** @inline */
function decodeUnsignedPlane(block: usize): v128 {
  return lookUpPalette(buildUnsignedRamp(load<u8>(block), load<u8>(block, 1)), loadRampIndices(block))
}

export function decodeBc1(block: usize, isOpaque: bool): void {
  storeColorBlock(block, true, i8x16.splat(isOpaque ? -1 : 0))
}

export function decodeBc2(block: usize): void {
  const nibbles = unpackPlane(load<u64>(block), 4)
  storeColorBlock(block + 8, false, v128.or(nibbles, i16x8.shl(nibbles, 4)))
}

export function decodeBc3(block: usize): void {
  storeColorBlock(block + 8, false, decodeUnsignedPlane(block))
}

/** BC4, or BC5 if `hasGreen`. */
export function decodeRgtc(block: usize, hasGreen: bool): void {
  const zero = i8x16.splat(0)
  storeRgba8(decodeUnsignedPlane(block), hasGreen ? decodeUnsignedPlane(block + 8) : zero, zero, i8x16.splat(-1))
}

export function decodeSignedRgtc(block: usize, hasGreen: bool): void {
  if (hasGreen)
    storeRg16(buildSignedRamp(block), loadRampIndices(block), buildSignedRamp(block + 8), loadRampIndices(block + 8))
  else storeRg16(buildSignedRamp(block), loadRampIndices(block), i8x16.splat(0), i8x16.splat(0))
}
