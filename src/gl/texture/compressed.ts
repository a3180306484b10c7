// compressedTexImage* and compressedTexSubImage*.

import { installCodecsSync } from '../../device/codecs.ts'
import { getFormatInfo } from '../../device/texture/format.ts'
import type { Box } from '../../device/texture/level.ts'
import { selectElements } from '../buffer/data.ts'
import { EXTENSIONS } from '../constants/extensions.ts'
import type { Context } from '../context.ts'
import { checkRange, formatEnum, throwInvalidEnum, throwInvalidOperation, throwInvalidValue } from '../core/error.ts'
import { INTERNAL_FORMATS, type InternalFormat } from './formats.ts'
import type { TextureImage } from './state.ts'
import {
  checkBoxInImage,
  checkImageSize,
  checkLevel,
  checkMutable,
  checkSize,
  getDefinedImage,
  getImageAddress,
  type ImageAddress,
  type ImageRequest,
  type Size,
  type TextureTarget,
} from './targets.ts'
import { checkNoUnpackBuffer, getUnpackBuffer, readUnpackBuffer } from './upload.ts'
import { findSizedFormat } from './upload-formats.ts'
import { writeTexels } from './write-texels.ts'

export interface CompressedRequest extends ImageRequest {
  readonly format: GLenum
  /** Undefined for a sub-image. */
  readonly border?: number
}

const BLOCK_SIZE = 4
const ETC1 = EXTENSIONS.WEBGL_compressed_texture_etc1.constants.COMPRESSED_RGB_ETC1_WEBGL

/** The value of COMPRESSED_TEXTURE_FORMATS. */
export function listCompressedFormats(context: Context): Uint32Array {
  const formats = Object.values(INTERNAL_FORMATS).filter(
    (format) => format.isCompressed && format.isTextureFormat(context),
  )
  return Uint32Array.from(formats, ({ sizedFormat }) => sizedFormat)
}

/** Raises INVALID_OPERATION unless a texture of this target can have this compressed format. */
export function checkTargetFormat({ kind }: TextureTarget, { deviceFormat, sizedFormat }: InternalFormat): void {
  const isBptc = /^bc[67]/.test(deviceFormat)
  if ((kind === '3d' && !isBptc) || (kind === '2d-array' && sizedFormat === ETC1))
    throwInvalidOperation(`this target cannot have the format ${formatEnum(sizedFormat)}`)
}

/** Raises INVALID_OPERATION unless an image of this compressed format can have this size. */
export function checkBlockSize({ deviceFormat }: InternalFormat, level: number, { width, height }: Size): void {
  if (deviceFormat.startsWith('bc') && ((width | height) << level) % BLOCK_SIZE !== 0)
    throwInvalidOperation(`the size is ${width}x${height} at level ${level}, and must be a multiple of 4 at level 0`)
}

function lookUpCompressedFormat(context: Context, value: GLenum): InternalFormat {
  const format = findSizedFormat(context, value)
  return format?.isCompressed ? format : throwInvalidEnum('the format', value)
}

/** The image that a sub-image method updates. */
function getCompressedSubImage(address: ImageAddress, format: GLenum, box: Box): TextureImage {
  const { x, y, width, height } = box
  checkLevel(address)
  const image = address.texture.getImage(address.level, address.face)
  if (!image?.format.isCompressed || image.format.sizedFormat === ETC1)
    throwInvalidOperation(`level ${address.level} of the texture is undefined, uncompressed or ETC1`)
  checkSize(address, address.level, box)
  checkBoxInImage(box, getDefinedImage(address, box))
  if (image.format.sizedFormat !== format)
    throwInvalidOperation(
      `format ${formatEnum(format)} cannot update an image of format ${formatEnum(image.internalformat)}`,
    )
  const isAligned = (offset: number, size: number, imageSize: number): boolean =>
    offset % BLOCK_SIZE === 0 && (size % BLOCK_SIZE === 0 || offset + size === imageSize)
  if (!isAligned(x, width, image.width) || !isAligned(y, height, image.height))
    throwInvalidOperation(`the ${width}x${height} texels at (${x}, ${y}) are not aligned to blocks`)
  return image
}

/** `readData` is called once everything but the data has been checked. */
function uploadBlocks(
  context: Context,
  request: CompressedRequest,
  byteLength: number,
  readData: () => ArrayBufferView,
): void {
  const { box, level, border } = request
  const address = getImageAddress(context, request)
  for (const [name, value] of Object.entries({ level, width: box.width, height: box.height, depth: box.depth }))
    checkRange(name, value, 0)
  checkRange('border', border ?? 0, 0, 0)
  let image = border === undefined ? getCompressedSubImage(address, request.format, box) : undefined
  if (!image) checkMutable(address.texture)
  const format = image?.format ?? lookUpCompressedFormat(context, request.format)
  if (!image) {
    checkTargetFormat(address, format)
    checkLevel(address)
    checkImageSize(context, address, box, 0)
    checkBlockSize(format, level, box)
  }
  const blockCount = Math.ceil(box.width / BLOCK_SIZE) * Math.ceil(box.height / BLOCK_SIZE) * box.depth
  const expectedByteLength = blockCount * getFormatInfo(format.deviceFormat).blockBytes
  if (byteLength !== expectedByteLength)
    throwInvalidValue(`the data has ${byteLength} bytes, and must have ${expectedByteLength}`)
  const data = readData()
  installCodecsSync(context.device)
  image ??= address.texture.defineImage(level, address.face, { ...box, format, internalformat: request.format }, true)
  writeTexels(context.device, image, box, { data })
}

/** `elementOffset` and `elementCount` select part of `view`, as for `bufferData`. */
export function uploadBlocksFromView(
  context: Context,
  request: CompressedRequest,
  view: ArrayBufferView,
  elementOffset = 0,
  elementCount = 0,
): void {
  checkNoUnpackBuffer(context)
  getImageAddress(context, request)
  lookUpCompressedFormat(context, request.format)
  const data = selectElements(view, elementOffset, elementCount)
  uploadBlocks(context, request, data.byteLength, () => data)
}

export function uploadBlocksFromBuffer(
  context: Context,
  request: CompressedRequest,
  byteLength: number,
  byteOffset: number,
): void {
  const buffer = getUnpackBuffer(context)
  checkRange('offset', byteOffset, 0)
  uploadBlocks(context, request, byteLength, () => readUnpackBuffer(context, buffer, byteOffset, byteLength))
}
