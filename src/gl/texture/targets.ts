// Texture targets, and the checks of levels, sizes and sub-image boxes that all image methods share.

import type { TextureKind } from '../../base/texture-shape.ts'
import type { Box } from '../../device/texture/level.ts'
import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import type { Gated } from '../core/context-base.ts'
import { checkRange, formatEnum, throwInvalidEnum, throwInvalidOperation, throwInvalidValue } from '../core/error.ts'
import { GL_LIMITS } from '../core/limits.ts'
import type { GlTexture, TextureImage } from './state.ts'

export interface TextureTarget extends Gated {
  readonly kind: TextureKind
  /** The `pname` of its binding. */
  readonly binding: GLenum
  /** Whether the methods whose names end in 3D accept it. */
  readonly is3d: boolean
  readonly maxSize: number
}

// biome-ignore format: one target a line
export const TEXTURE_TARGETS: Readonly<Record<GLenum, TextureTarget>> = {
  [GL.TEXTURE_2D]: { kind: '2d', binding: GL.TEXTURE_BINDING_2D, is3d: false, maxSize: GL_LIMITS.textureSize },
  [GL.TEXTURE_CUBE_MAP]: { kind: 'cube', binding: GL.TEXTURE_BINDING_CUBE_MAP, is3d: false, maxSize: GL_LIMITS.cubeMapTextureSize },
  [GL.TEXTURE_3D]: { kind: '3d', binding: GL.TEXTURE_BINDING_3D, is3d: true, maxSize: GL_LIMITS.texture3dSize, requires: ['webgl2'] },
  [GL.TEXTURE_2D_ARRAY]: { kind: '2d-array', binding: GL.TEXTURE_BINDING_2D_ARRAY, is3d: true, maxSize: GL_LIMITS.textureSize, requires: ['webgl2'] },
}

/** The arguments that address texels. The `box` of a 2D method has `z` 0 and `depth` 1. */
export interface ImageRequest {
  readonly is3d: boolean
  readonly target: GLenum
  readonly level: number
  readonly box: Box
}

/** The image of a bound texture that a method addresses. It need not be defined. */
export interface ImageAddress extends TextureTarget {
  readonly texture: GlTexture
  readonly level: number
  readonly face: number
}

export type Size = Pick<Box, 'width' | 'height' | 'depth'>

export function getBoundTexture(context: Context, target: GLenum): GlTexture {
  const { kind } = context.lookUpEnum(TEXTURE_TARGETS, 'target', target)
  return (
    context.textures.activeUnit.textures[kind] ?? throwInvalidOperation(`no texture is bound to ${formatEnum(target)}`)
  )
}

/** Checks the target, and that a texture is bound to it. It does not check the level. */
export function getImageAddress(context: Context, { is3d, target, level }: ImageRequest): ImageAddress {
  const face = target - GL.TEXTURE_CUBE_MAP_POSITIVE_X
  const isFace = face >= 0 && face < 6
  const bindingTarget = isFace ? GL.TEXTURE_CUBE_MAP : target
  const entry: TextureTarget | undefined = TEXTURE_TARGETS[bindingTarget]
  if (entry?.is3d !== is3d || target === GL.TEXTURE_CUBE_MAP) throwInvalidEnum('target', target)
  return { ...entry, texture: getBoundTexture(context, bindingTarget), level, face: isFace ? face : 0 }
}

export function checkLevel({ level, maxSize }: ImageAddress): void {
  checkRange('level', level, 0, 31 - Math.clz32(maxSize))
}

export function checkSize({ kind, maxSize }: TextureTarget, level: number, size: Size, minSize = 0): void {
  checkRange('width', size.width, minSize, maxSize >> level)
  checkRange('height', size.height, minSize, maxSize >> level)
  checkRange('depth', size.depth, minSize, kind === '3d' ? maxSize >> level : GL_LIMITS.arrayTextureLayers)
}

export function checkSquare({ kind }: TextureTarget, { width, height }: Size): void {
  if (kind === 'cube' && width !== height)
    throwInvalidValue(`width is ${width} and height is ${height}, but the faces of a cube map are square`)
}

export const isPowerOfTwoSize = ({ width, height }: Size): boolean =>
  width * height > 0 && ((width & (width - 1)) | (height & (height - 1))) === 0

/** The checks of size and border for a method that defines an image. */
export function checkImageSize(context: Context, address: ImageAddress, size: Size, border: number): void {
  checkSize(address, address.level, size)
  checkSquare(address, size)
  checkRange('border', border, 0, 0)
  if (context.version === 1 && address.level > 0 && !isPowerOfTwoSize(size))
    throwInvalidValue(`level is ${address.level}, and the size ${size.width}x${size.height} is not a power of two`)
}

export function checkMutable(texture: GlTexture): void {
  if (texture.immutableLevelCount > 0) throwInvalidOperation('the texture is immutable')
}

export function checkOffsets(box: Box): void {
  checkRange('xoffset', box.x, 0, 0x7fffffff - box.width)
  checkRange('yoffset', box.y, 0, 0x7fffffff - box.height)
  checkRange('zoffset', box.z, 0, 0x7fffffff - box.depth)
}

/** For a sub-image method. It raises an error for a negative offset, or an image that is not defined. */
export function getDefinedImage({ texture, level, face }: ImageAddress, box: Box): TextureImage {
  checkOffsets(box)
  return texture.getImage(level, face) ?? throwInvalidOperation(`level ${level} of the texture is not defined`)
}

export function checkBoxInImage({ x, y, z, width, height, depth }: Box, image: Size): void {
  checkRange('xoffset + width', x + width, 0, image.width)
  checkRange('yoffset + height', y + height, 0, image.height)
  checkRange('zoffset + depth', z + depth, 0, image.depth)
}
