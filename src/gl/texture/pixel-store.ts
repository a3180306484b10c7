// How client memory stores pixels: the values of `format` and `type`, and the layout that `pixelStorei` selects.

import type { DeviceFormat } from '../../device/texture/format.ts'
import * as GL from '../constants/index.ts'
import type { Feature, Gated } from '../core/context-base.ts'
import { formatEnum, throwInvalidOperation } from '../core/error.ts'
import { getViewTypeName } from '../core/idl.ts'
import { HALF_FLOAT_OES } from './formats.ts'

/** EXT_sRGB's SRGB_ALPHA_EXT. Its SRGB_EXT has the value of SRGB. */
export const SRGB_ALPHA = 0x8c42

/** The pack or the unpack parameters. */
export class PixelStore {
  alignment = 4
  rowLength = 0
  imageHeight = 0
  skipPixels = 0
  skipRows = 0
  skipImages = 0
}

export interface PixelFormat extends Gated {
  /** As in the name of a device format. */
  readonly channels: string
  /** As `InternalFormat.baseFormat`. */
  readonly baseFormat: GLenum
  readonly isInteger: boolean
}

const WEBGL2: Feature[] = ['webgl2']
const DEPTH_TEXTURES: Feature[] = ['webgl2', 'WEBGL_depth_texture']

const describeFormat = (channels: string, baseFormat: GLenum, requires?: Feature[], isInteger = false) => ({
  channels,
  baseFormat,
  requires,
  isInteger,
})

/** The values of `format`. `requires` is for uploads. */
export const PIXEL_FORMATS: Readonly<Record<GLenum, PixelFormat>> = {
  [GL.RGBA]: describeFormat('rgba', GL.RGBA),
  [GL.RGB]: describeFormat('rgb', GL.RGB),
  [GL.RG]: describeFormat('rg', GL.RG, WEBGL2),
  [GL.RED]: describeFormat('r', GL.RED, WEBGL2),
  [GL.RGBA_INTEGER]: describeFormat('rgba', GL.RGBA, WEBGL2, true),
  [GL.RGB_INTEGER]: describeFormat('rgb', GL.RGB, WEBGL2, true),
  [GL.RG_INTEGER]: describeFormat('rg', GL.RG, WEBGL2, true),
  [GL.RED_INTEGER]: describeFormat('r', GL.RED, WEBGL2, true),
  [GL.LUMINANCE_ALPHA]: describeFormat('la', GL.LUMINANCE_ALPHA),
  [GL.LUMINANCE]: describeFormat('l', GL.LUMINANCE),
  [GL.ALPHA]: describeFormat('a', GL.ALPHA),
  [GL.SRGB]: describeFormat('rgb', GL.RGB, ['EXT_sRGB']),
  [SRGB_ALPHA]: describeFormat('rgba', GL.RGBA, ['EXT_sRGB']),
  [GL.DEPTH_COMPONENT]: describeFormat('r', GL.DEPTH_COMPONENT, DEPTH_TEXTURES),
  [GL.DEPTH_STENCIL]: describeFormat('r', GL.DEPTH_STENCIL, DEPTH_TEXTURES),
}

export interface PixelType extends Gated {
  /** Of a channel, or of a pixel if `isPacked`. */
  readonly byteCount: number
  readonly isPacked: boolean
  /** The typed arrays that may hold it. */
  readonly viewTypeNames: readonly string[]
  /** The device format if `isPacked`, and otherwise its part after the channels. */
  readonly normalizedName: string
  /** The same, with an integer `format`. */
  readonly integerName: string
}

function describeScalarType(viewTypeName: string, requires?: Feature[], isFloat = false): PixelType {
  const bitCount = Number(viewTypeName.replace(/\D/g, ''))
  const sign = viewTypeName.startsWith('U') ? 'u' : 's'
  return {
    byteCount: bitCount / 8,
    isPacked: false,
    viewTypeNames: viewTypeName === 'Uint8Array' ? [viewTypeName, 'Uint8ClampedArray'] : [viewTypeName],
    normalizedName: bitCount + (isFloat ? 'float' : `${sign}norm`),
    integerName: `${bitCount}${sign}int`,
    requires,
  }
}

function describePackedType(byteCount: number, name: DeviceFormat, requires?: Feature[]): PixelType {
  const viewTypeNames = byteCount > 4 ? [] : [`Uint${8 * byteCount}Array`]
  const integerName = name.replace('unorm', 'uint')
  return { byteCount, isPacked: true, viewTypeNames, normalizedName: name, integerName, requires }
}

/** The values of `type`. `requires` is for uploads. */
export const PIXEL_TYPES: Readonly<Record<GLenum, PixelType>> = {
  [GL.UNSIGNED_BYTE]: describeScalarType('Uint8Array'),
  [GL.BYTE]: describeScalarType('Int8Array', WEBGL2),
  [GL.UNSIGNED_SHORT]: describeScalarType('Uint16Array', DEPTH_TEXTURES),
  [GL.SHORT]: describeScalarType('Int16Array', WEBGL2),
  [GL.UNSIGNED_INT]: describeScalarType('Uint32Array', DEPTH_TEXTURES),
  [GL.INT]: describeScalarType('Int32Array', WEBGL2),
  [GL.HALF_FLOAT]: describeScalarType('Uint16Array', WEBGL2, true),
  [HALF_FLOAT_OES]: describeScalarType('Uint16Array', ['OES_texture_half_float'], true),
  [GL.FLOAT]: describeScalarType('Float32Array', ['webgl2', 'OES_texture_float'], true),
  [GL.UNSIGNED_SHORT_5_6_5]: describePackedType(2, 'rgb565unorm'),
  [GL.UNSIGNED_SHORT_4_4_4_4]: describePackedType(2, 'rgba4unorm'),
  [GL.UNSIGNED_SHORT_5_5_5_1]: describePackedType(2, 'rgb5a1unorm'),
  [GL.UNSIGNED_INT_2_10_10_10_REV]: describePackedType(4, 'rgb10a2unorm', WEBGL2),
  [GL.UNSIGNED_INT_10F_11F_11F_REV]: describePackedType(4, 'rg11b10ufloat', WEBGL2),
  [GL.UNSIGNED_INT_5_9_9_9_REV]: describePackedType(4, 'rgb9e5ufloat', WEBGL2),
  [GL.UNSIGNED_INT_24_8]: describePackedType(4, 'r32uint', DEPTH_TEXTURES),
  [GL.FLOAT_32_UNSIGNED_INT_24_8_REV]: describePackedType(8, 'rg32uint', WEBGL2),
}

/** `format` and `type` must be in their tables, here and below. */
export function getPixelByteCount(format: GLenum, type: GLenum): number {
  const { byteCount, isPacked } = PIXEL_TYPES[type]
  return isPacked ? byteCount : byteCount * PIXEL_FORMATS[format].channels.length
}

/** The device's name for a valid combination of a color `format` and a `type`. It is never an sRGB format. */
export function getClientFormat(format: GLenum, type: GLenum): DeviceFormat {
  const { channels, isInteger } = PIXEL_FORMATS[format]
  const { isPacked, normalizedName, integerName } = PIXEL_TYPES[type]
  return ((isPacked ? '' : channels) + (isInteger ? integerName : normalizedName)) as DeviceFormat
}

/** Raises INVALID_OPERATION unless `view` is a typed array for `type`. */
export function checkViewType(view: ArrayBufferView, type: GLenum): void {
  const typeName = getViewTypeName(view)
  if (!PIXEL_TYPES[type].viewTypeNames.includes(typeName))
    throwInvalidOperation(`type is ${formatEnum(type)}, which a ${typeName} cannot hold`)
}

export interface PixelLayout {
  /** Of the first pixel, after the skipped images, rows and pixels. */
  readonly byteOffset: number
  readonly bytesPerRow: number
  readonly bytesPerSlice: number
  /** The bytes that the client memory must have, `byteOffset` included. The last row has no padding. 0 if empty. */
  readonly byteLength: number
}

/**
 * Without a `depth` the image is 2D, which ignores `imageHeight` and `skipImages`. Raises INVALID_OPERATION if rows or
 * slices would overlap.
 */
export function computePixelLayout(
  { alignment, rowLength, imageHeight, skipPixels, skipRows, skipImages }: PixelStore,
  { width, height, depth }: { readonly width: number; readonly height: number; readonly depth?: number },
  pixelByteCount: number,
): PixelLayout {
  const is3d = depth !== undefined
  const pixelsPerRow = rowLength || width
  const rowsPerSlice = (is3d && imageHeight) || height
  if (skipPixels + width > pixelsPerRow)
    throwInvalidOperation(`SKIP_PIXELS + width is ${skipPixels + width}, and a row has ${pixelsPerRow} pixels`)
  if (is3d && skipRows + height > rowsPerSlice)
    throwInvalidOperation(`SKIP_ROWS + height is ${skipRows + height}, and an image has ${rowsPerSlice} rows`)
  const bytesPerRow = Math.ceil((pixelsPerRow * pixelByteCount) / alignment) * alignment
  const bytesPerSlice = bytesPerRow * rowsPerSlice
  const byteOffset = (is3d ? skipImages * bytesPerSlice : 0) + skipRows * bytesPerRow + skipPixels * pixelByteCount
  const lastRowOffset = byteOffset + ((depth ?? 1) - 1) * bytesPerSlice + (height - 1) * bytesPerRow
  const isEmpty = width === 0 || height === 0 || depth === 0
  return { byteOffset, bytesPerRow, bytesPerSlice, byteLength: isEmpty ? 0 : lastRowOffset + width * pixelByteCount }
}
