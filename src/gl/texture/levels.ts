// The methods that define many levels at once: texStorage* and generateMipmap.

import { getFullLevelCount } from '../../base/texture-shape.ts'
import { installCodecsSync } from '../../device/codecs.ts'
import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { checkRange, formatEnum, throwInvalidEnum, throwInvalidOperation } from '../core/error.ts'
import { checkBlockSize, checkTargetFormat } from './compressed.ts'
import { findBaseFaces, getBaseLevel, getLastLevel, getMipShape } from './mip-chain.ts'
import {
  type GlTexture,
  getImageTexture,
  type ImageShape,
  initializeImage,
  overwriteImages,
  type TextureImage,
} from './state.ts'
import {
  checkMutable,
  checkSize,
  checkSquare,
  getBoundTexture,
  isPowerOfTwoSize,
  type Size,
  TEXTURE_TARGETS,
} from './targets.ts'
import { findSizedFormat, isUnsized } from './upload-formats.ts'

function defineFaces(texture: GlTexture, level: number, shape: ImageShape, isOverwritten: boolean): TextureImage[] {
  return Array.from({ length: texture.faceCount }, (_, face) => texture.defineImage(level, face, shape, isOverwritten))
}

export interface StorageRequest extends Size {
  readonly is3d: boolean
  readonly target: GLenum
  readonly levelCount: number
  readonly internalformat: GLenum
}

export function allocateStorage(context: Context, request: StorageRequest): void {
  const { target, levelCount, internalformat } = request
  const entry = context.lookUpEnum(TEXTURE_TARGETS, 'target', target)
  if (entry.is3d !== request.is3d) throwInvalidEnum('target', target)
  checkRange(
    'the least of levels, width, height and depth',
    Math.min(levelCount, request.width, request.height, request.depth),
    0,
  )
  const texture = getBoundTexture(context, target)
  checkMutable(texture)
  const format = findSizedFormat(context, internalformat) ?? throwInvalidEnum('internalformat', internalformat)
  if (entry.kind === '3d' && !format.isColor) throwInvalidOperation('this target cannot have a depth format')
  if (format.isCompressed) checkTargetFormat(entry, format)
  checkSize(entry, 0, request, 1)
  checkSquare(entry, request)
  checkBlockSize(format, 0, request)
  checkRange('levels', levelCount, 1)
  const maxLevelCount = getFullLevelCount({ ...request, kind: entry.kind, format: null })
  if (levelCount > maxLevelCount)
    throwInvalidOperation(`levels is ${levelCount}, and this size has at most ${maxLevelCount}`)
  if (format.isCompressed) installCodecsSync(context.device)
  texture.removeImages()
  for (let level = 0; level < levelCount; level++)
    defineFaces(texture, level, getMipShape(texture, { ...request, format }, level), false)
  texture.immutableLevelCount = levelCount
}

function canGenerateMipmaps(context: Context, { format, internalformat }: ImageShape): boolean {
  // Chromium treats WebGL 1's RGB and RGBA float textures as sized, and no other unsized format needs to be filterable.
  const needsFilter =
    !isUnsized(internalformat) || format.sizedFormat === GL.RGB32F || format.sizedFormat === GL.RGBA32F
  if (!format.isColor || (needsFilter && !format.isFilterable(context))) return false
  // EXT_sRGB excludes its formats.
  if (context.version === 1 && format.isSrgb) return false
  return isUnsized(internalformat) || format.isRenderable(context)
}

export function generateMipmap(context: Context, target: GLenum): void {
  const { device } = context
  const texture = getBoundTexture(context, target)
  const baseFaces = findBaseFaces(texture) ?? throwInvalidOperation('the base level is empty, or is not cube complete')
  const [base] = baseFaces
  if (!canGenerateMipmaps(context, base))
    throwInvalidOperation(
      `the internal format ${formatEnum(base.internalformat)} is not color-renderable and filterable`,
    )
  if (context.version === 1 && !isPowerOfTwoSize(base))
    throwInvalidOperation(`the size ${base.width}x${base.height} is not a power of two`)
  const baseLevel = getBaseLevel(texture)
  const mips = Array.from({ length: getLastLevel(texture, base) - baseLevel }, (_, index) =>
    defineFaces(texture, baseLevel + index + 1, getMipShape(texture, base, index + 1), true),
  )
  for (const image of baseFaces) initializeImage(device, image)
  const mipTextures = mips.map(([image]) => getImageTexture(image))
  overwriteImages(mips.flat(), () => device.generateMipmaps(getImageTexture(base), { mipTextures }))
}
