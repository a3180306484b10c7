// The valid combinations of `internalformat`, `format` and `type`: tables 3.2 and 3.3 of OpenGL ES 3.0, and WebGL 1's extensions.

import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import type { Feature, Gated } from '../core/context-base.ts'
import { formatEnum, throwInvalidEnum, throwInvalidOperation, throwInvalidValue } from '../core/error.ts'
import { HALF_FLOAT_OES, INTERNAL_FORMATS, type InternalFormat, LEGACY_FORMATS as LEGACY } from './formats.ts'
import { PIXEL_FORMATS, PIXEL_TYPES, SRGB_ALPHA } from './pixel-store.ts'

interface UnsizedFormat extends Gated {
  /** The effective internal format for each `type`. */
  readonly sizedFormats: Readonly<Record<GLenum, GLenum>>
}

function describeColorFormat(
  byte: GLenum,
  half: GLenum,
  float: GLenum,
  packed?: Record<GLenum, GLenum>,
): UnsizedFormat {
  return { sizedFormats: { [GL.UNSIGNED_BYTE]: byte, [HALF_FLOAT_OES]: half, [GL.FLOAT]: float, ...packed } }
}

const DEPTH_TEXTURE: Feature[] = ['WEBGL_depth_texture']

// biome-ignore format: one format a line
const UNSIZED_FORMATS: Readonly<Record<GLenum, UnsizedFormat>> = {
  [GL.RGBA]: describeColorFormat(GL.RGBA8, GL.RGBA16F, GL.RGBA32F, { [GL.UNSIGNED_SHORT_4_4_4_4]: GL.RGBA4, [GL.UNSIGNED_SHORT_5_5_5_1]: GL.RGB5_A1 }),
  [GL.RGB]: describeColorFormat(GL.RGB8, GL.RGB16F, GL.RGB32F, { [GL.UNSIGNED_SHORT_5_6_5]: GL.RGB565 }),
  [GL.LUMINANCE_ALPHA]: describeColorFormat(LEGACY.LUMINANCE8_ALPHA8, LEGACY.LUMINANCE_ALPHA16F, LEGACY.LUMINANCE_ALPHA32F),
  [GL.LUMINANCE]: describeColorFormat(LEGACY.LUMINANCE8, LEGACY.LUMINANCE16F, LEGACY.LUMINANCE32F),
  [GL.ALPHA]: describeColorFormat(LEGACY.ALPHA8, LEGACY.ALPHA16F, LEGACY.ALPHA32F),
  [GL.SRGB]: { requires: ['EXT_sRGB'], sizedFormats: { [GL.UNSIGNED_BYTE]: GL.SRGB8 } },
  [SRGB_ALPHA]: { requires: ['EXT_sRGB'], sizedFormats: { [GL.UNSIGNED_BYTE]: GL.SRGB8_ALPHA8 } },
  [GL.DEPTH_COMPONENT]: { requires: DEPTH_TEXTURE, sizedFormats: { [GL.UNSIGNED_SHORT]: GL.DEPTH_COMPONENT16, [GL.UNSIGNED_INT]: GL.DEPTH_COMPONENT24 } },
  [GL.DEPTH_STENCIL]: { requires: DEPTH_TEXTURE, sizedFormats: { [GL.UNSIGNED_INT_24_8]: GL.DEPTH24_STENCIL8 } },
}

export const isUnsized = (internalformat: GLenum): boolean => internalformat in UNSIZED_FORMATS

/** The sized or compressed format that `internalformat` names, if the context has it for textures. */
export function findSizedFormat(context: Context, internalformat: GLenum): InternalFormat | undefined {
  const format: InternalFormat | undefined = INTERNAL_FORMATS[internalformat]
  return format?.isTextureFormat(context) ? format : undefined
}

/** The format that an uncompressed `internalformat` has by default, or undefined if the context does not accept it. */
export function findUncompressedFormat(context: Context, internalformat: GLenum): InternalFormat | undefined {
  const unsized: UnsizedFormat | undefined = UNSIZED_FORMATS[internalformat]
  if (unsized) return context.supports(unsized) ? INTERNAL_FORMATS[Object.values(unsized.sizedFormats)[0]] : undefined
  const format = findSizedFormat(context, internalformat)
  return format?.isCompressed ? undefined : format
}

/** An image source has no depth, no signed values, and no integers of more than 8 bits. */
const SOURCE_TYPES: readonly GLenum[] = [
  GL.UNSIGNED_BYTE,
  GL.UNSIGNED_SHORT_5_6_5,
  GL.UNSIGNED_SHORT_4_4_4_4,
  GL.UNSIGNED_SHORT_5_5_5_1,
  GL.UNSIGNED_INT_2_10_10_10_REV,
  GL.UNSIGNED_INT_10F_11F_11F_REV,
  GL.HALF_FLOAT,
  HALF_FLOAT_OES,
  GL.FLOAT,
]

export interface UploadFormat {
  /** Undefined for a sub-image. */
  readonly internalformat?: GLenum
  readonly format: GLenum
  readonly type: GLenum
}

/** Checks each enum on its own. */
export function checkUploadEnums(
  context: Context,
  { internalformat, format, type }: UploadFormat,
  isImageSource: boolean,
): void {
  // WebGL 1 reports a depth format with an image source as INVALID_OPERATION, later.
  const hasSourceRules = isImageSource && context.version === 2
  if (internalformat !== undefined) {
    const found = findUncompressedFormat(context, internalformat)
    const isValid =
      found && (!hasSourceRules || (found.isColor && (isUnsized(internalformat) || isSourceFormat(found))))
    if (!isImageSource && findSizedFormat(context, internalformat)?.isCompressed)
      throwInvalidOperation(`internalformat is ${formatEnum(internalformat)}, which is compressed`)
    if (!isValid) throwInvalidValue(`internalformat is ${formatEnum(internalformat)}, which is not valid here`)
  }
  const { baseFormat } = context.lookUpEnum(PIXEL_FORMATS, 'format', format)
  context.lookUpEnum(PIXEL_TYPES, 'type', type)
  if (!hasSourceRules) return
  if (baseFormat === GL.DEPTH_COMPONENT || baseFormat === GL.DEPTH_STENCIL) throwInvalidEnum('format', format)
  const isNorm16 =
    type === GL.UNSIGNED_SHORT && context.features.has('EXT_texture_norm16') && !PIXEL_FORMATS[format].isInteger
  if (!isNorm16 && !SOURCE_TYPES.includes(type)) throwInvalidEnum('type', type)
}

function isSourceFormat({ isInteger, componentType, uploadTypes }: InternalFormat): boolean {
  return isInteger ? uploadTypes[0] === GL.UNSIGNED_BYTE : componentType !== GL.SIGNED_NORMALIZED
}

/** The effective format of a combination of valid enums, or INVALID_OPERATION. */
export function resolveUploadFormat(
  context: Context,
  internalformat: GLenum,
  format: GLenum,
  type: GLenum,
): InternalFormat {
  let resolved: InternalFormat | undefined
  if (isUnsized(internalformat)) {
    // WebGL 2 has float textures only with sized formats.
    const isValid = format === internalformat && (context.version === 1 || type !== GL.FLOAT)
    if (isValid) resolved = INTERNAL_FORMATS[UNSIZED_FORMATS[internalformat].sizedFormats[type]]
  } else {
    const sized = INTERNAL_FORMATS[internalformat]
    const { baseFormat, isInteger } = PIXEL_FORMATS[format]
    if (sized.baseFormat === baseFormat && sized.isInteger === isInteger && sized.uploadTypes.includes(type))
      resolved = sized
  }
  if (resolved) return resolved
  const [internalName, formatName, typeName] = [internalformat, format, type].map(formatEnum)
  return throwInvalidOperation(
    `format ${formatName} and type ${typeName} are not valid for internal format ${internalName}`,
  )
}
