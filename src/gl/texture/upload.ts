// texImage* and texSubImage*: their validation, and uploads from typed arrays and pixel unpack buffers.

import type { DeviceFormat } from '../../device/texture/format.ts'
import { checkBufferUse } from '../buffer/bindings.ts'
import type { GlBuffer } from '../buffer/state.ts'
import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { checkRange, throwInvalidOperation, throwInvalidValue } from '../core/error.ts'
import {
  checkViewType,
  computePixelLayout,
  getClientFormat,
  getPixelByteCount,
  PIXEL_TYPES,
  type PixelLayout,
} from './pixel-store.ts'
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
} from './targets.ts'
import { checkUploadEnums, resolveUploadFormat, type UploadFormat } from './upload-formats.ts'
import { isEmptyBox, premultiplyTexels, type StridedTexels, unpackDepthStencil, writeTexels } from './write-texels.ts'

export interface UploadRequest extends ImageRequest, UploadFormat {
  /** Default 0. */
  readonly border?: number
}

const MAX_UPLOAD_BYTES = 0x7fffffff

export function checkNoUnpackBuffer({ buffers }: Context): void {
  if (buffers.pixelUnpack) throwInvalidOperation('a buffer is bound to PIXEL_UNPACK_BUFFER')
}

export function getUnpackBuffer({ buffers }: Context): GlBuffer {
  return buffers.pixelUnpack ?? throwInvalidOperation('no buffer is bound to PIXEL_UNPACK_BUFFER')
}

/** Raises INVALID_OPERATION if the range exceeds the buffer. */
export function readUnpackBuffer(
  context: Context,
  buffer: GlBuffer,
  byteOffset: number,
  byteLength: number,
): Uint8Array {
  checkBufferUse(context, buffer)
  if (byteOffset + byteLength > buffer.byteLength)
    throwInvalidOperation(`${byteLength} bytes at offset ${byteOffset} exceed the buffer's ${buffer.byteLength}`)
  const bytes = new Uint8Array(byteLength)
  if (buffer.storage && byteLength > 0) context.device.readBuffer(buffer.storage, byteOffset, bytes)
  return bytes
}

/** The checks that precede those of the data. */
export function checkUploadArguments(context: Context, request: UploadRequest, isImageSource = false): ImageAddress {
  const address = getImageAddress(context, request)
  checkLevel(address)
  checkUploadEnums(context, request, isImageSource)
  if (context.version === 1 && request.level > 0 && isDepthFormat(request.format))
    throwInvalidOperation(`level is ${request.level}, and must be 0 for a depth texture`)
  if (request.internalformat === undefined) checkSize(address, request.level, request.box)
  else checkImageSize(context, address, request.box, request.border ?? 0)
  if (context.version === 1 && isImageSource && isDepthFormat(request.format))
    throwInvalidOperation('a depth texture can only be rendered to')
  return address
}

const isDepthFormat = (format: GLenum): boolean => format === GL.DEPTH_COMPONENT || format === GL.DEPTH_STENCIL

/** The checks that follow those of the data. Returns a function that defines the image if need be, and returns it. */
export function checkUploadDestination(
  context: Context,
  address: ImageAddress,
  { internalformat, format, type, box }: UploadRequest,
): (isOverwritten: boolean) => TextureImage {
  const { texture, level, face, kind } = address
  if (internalformat === undefined) {
    const image = getDefinedImage(address, box)
    const resolved = resolveUploadFormat(context, image.internalformat, format, type)
    const isConvertible = context.version === 2 && image.format.uploadTypes.includes(type)
    if (resolved !== image.format && !isConvertible) throwInvalidOperation("type differs from the image's")
    checkBoxInImage(box, image)
    return () => image
  }
  checkMutable(texture)
  const resolved = resolveUploadFormat(context, internalformat, format, type)
  if (!resolved.isColor && (kind === '3d' || (kind === 'cube' && context.version === 1)))
    throwInvalidOperation('this target cannot have a depth format')
  return (isOverwritten) =>
    texture.defineImage(level, face, { ...box, format: resolved, internalformat }, isOverwritten)
}

function computeUnpackLayout(context: Context, { box, is3d, format, type }: UploadRequest): PixelLayout {
  const size = is3d ? box : { width: box.width, height: box.height }
  const layout = computePixelLayout(context.textures.unpack, size, getPixelByteCount(format, type))
  if (layout.byteLength > MAX_UPLOAD_BYTES) throwInvalidValue(`the pixels span ${layout.byteLength} bytes`)
  return layout
}

function checkNoWebGlUnpackFlags({ textures }: Context, sourceName: string): void {
  if (textures.unpackFlipY || textures.unpackPremultiplyAlpha)
    throwInvalidOperation(`UNPACK_FLIP_Y_WEBGL and UNPACK_PREMULTIPLY_ALPHA_WEBGL are not allowed with ${sourceName}`)
}

/** `data` is the bytes from the first pixel to the last. */
function writeClientPixels(
  context: Context,
  image: TextureImage,
  request: UploadRequest,
  data: Uint8Array,
  layout: PixelLayout,
): void {
  const { device, textures } = context
  const { box, format, type } = request
  if (isEmptyBox(box)) return
  const { isColor, isSrgb, isInteger, colorBits } = image.format
  // The stride of an axis of size 1 is not used, and may be too large for the device.
  const bytesPerRow = Math.min(layout.bytesPerRow, data.length)
  const texels: StridedTexels = {
    data,
    format: `${getClientFormat(format, type)}${isSrgb ? '-srgb' : ''}` as DeviceFormat,
    bytesPerRow,
    bytesPerSlice: box.depth > 1 ? layout.bytesPerSlice : bytesPerRow * box.height,
    isReversed: textures.unpackFlipY,
  }
  if (!isColor) writeTexels(device, image, box, ...unpackDepthStencil(texels, box, type))
  else if (textures.unpackPremultiplyAlpha && !isInteger && colorBits[0] > 0 && colorBits[3] > 0)
    writeTexels(device, image, box, premultiplyTexels(device, texels, box))
  else writeTexels(device, image, box, texels)
}

/** `elementOffset` counts elements of `view`. */
export function uploadFromView(
  context: Context,
  request: UploadRequest,
  view: ArrayBufferView | null,
  elementOffset = 0,
): void {
  checkNoUnpackBuffer(context)
  const isSubImage = request.internalformat === undefined
  if (view && request.is3d) checkNoWebGlUnpackFlags(context, 'a 3D upload from a typed array')
  const address = checkUploadArguments(context, request)
  if (context.version === 1 && (view || isSubImage) && isDepthFormat(request.format))
    throwInvalidOperation('a depth texture can only be rendered to')
  if (!view) {
    if (isSubImage) throwInvalidValue('pixels is null')
    checkUploadDestination(context, address, request)(false)
    return
  }
  checkViewType(view, request.type)
  const layout = computeUnpackLayout(context, request)
  const viewOffset = elementOffset * (view as Uint8Array).BYTES_PER_ELEMENT
  if (viewOffset + layout.byteLength > view.byteLength)
    throwInvalidOperation(`the upload needs ${viewOffset + layout.byteLength} bytes, and pixels has ${view.byteLength}`)
  const image = checkUploadDestination(context, address, request)(true)
  if (layout.byteLength === 0) return
  const data = new Uint8Array(view.buffer, view.byteOffset + viewOffset, layout.byteLength).subarray(layout.byteOffset)
  writeClientPixels(context, image, request, data, layout)
}

export function uploadFromBuffer(context: Context, request: UploadRequest, byteOffset: number): void {
  getImageAddress(context, request)
  const buffer = getUnpackBuffer(context)
  checkNoWebGlUnpackFlags(context, 'a pixel unpack buffer')
  const address = checkUploadArguments(context, request)
  checkRange('offset', byteOffset, 0)
  const layout = computeUnpackLayout(context, request)
  const getImage = checkUploadDestination(context, address, request)
  const alignment = Math.min(4, PIXEL_TYPES[request.type].byteCount)
  if (byteOffset % alignment !== 0)
    throwInvalidOperation(`offset is ${byteOffset}, and must be a multiple of ${alignment}`)
  const skippedByteCount = layout.byteLength && layout.byteOffset
  const data = readUnpackBuffer(context, buffer, byteOffset + skippedByteCount, layout.byteLength - skippedByteCount)
  writeClientPixels(context, getImage(true), request, data, layout)
}
