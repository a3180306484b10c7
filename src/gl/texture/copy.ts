// copyTexImage2D and copyTexSubImage*.

import { intersect } from '../../base/values.ts'
import { getFormatInfo } from '../../device/texture/format.ts'
import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { checkRange, formatEnum, throwInvalidEnum, throwInvalidOperation } from '../core/error.ts'
import { type ReadSource, resolveReadSource } from '../framebuffer/resolve.ts'
import type { InternalFormat } from './formats.ts'
import type { ImageShape, TextureImage } from './state.ts'
import {
  checkBoxInImage,
  checkImageSize,
  checkLevel,
  checkMutable,
  checkOffsets,
  checkSquare,
  getDefinedImage,
  getImageAddress,
  type ImageAddress,
  type ImageRequest,
} from './targets.ts'
import { findUncompressedFormat, isUnsized } from './upload-formats.ts'
import { getRgbaClientFormat, updateImage, writeTexels } from './write-texels.ts'

export interface CopyRequest extends ImageRequest {
  /** The lower left pixel of the source rectangle. */
  readonly x: number
  readonly y: number
}

/** Section 3.8.5 of OpenGL ES 3.0. WebGL 1 requires only that the source has the channels and the encoding. */
function canCopy(
  { version }: Context,
  { format: source }: ReadSource,
  { format, internalformat }: ImageShape,
): boolean {
  const hasChannels = format.colorBits.every((bitCount, channel) => bitCount === 0 || source.colorBits[channel] > 0)
  if (!format.isColor || format.isCompressed || !hasChannels || format.isSrgb !== source.isSrgb) return false
  if (version === 1) return true
  if (format.componentType !== source.componentType || format.sizedFormat === GL.RGB9_E5) return false
  if (isUnsized(internalformat)) return source.sizedFormat !== GL.RGB10_A2
  return format.colorBits.every((bitCount, channel) => bitCount === 0 || bitCount === source.colorBits[channel])
}

/** Whether `copyTexImage2D` accepts the enum. Of those that no read buffer can be copied to, Chromium accepts a few. */
function isCopyFormat({ version, features }: Context, format: InternalFormat): boolean {
  const { isColor, componentType, colorBits, sizedFormat } = format
  if (!isColor || componentType === GL.SIGNED_NORMALIZED || sizedFormat === GL.RGB9_E5) return false
  if (version === 1) return !format.isSrgb
  if (componentType !== GL.FLOAT) return true
  return features.has('EXT_color_buffer_float') || (colorBits[0] === 16 && features.has('EXT_color_buffer_half_float'))
}

function resolveSource(context: Context, { x, y, box }: CopyRequest): ReadSource {
  checkRange('x + width', x + box.width, -Infinity, 0x7fffffff)
  checkRange('y + height', y + box.height, -Infinity, 0x7fffffff)
  return resolveReadSource(context)
}

function checkCopy(
  context: Context,
  source: ReadSource,
  address: ImageAddress,
  layer: number,
  shape: ImageShape,
): void {
  const { object, level, layer: sourceLayer } = source.attachment
  if (object === address.texture && level === address.level && sourceLayer === layer + address.face)
    throwInvalidOperation('the destination is the read buffer, which forms a feedback loop')
  if (!canCopy(context, source, shape)) {
    const [from, to] = [source.format.sizedFormat, shape.internalformat].map(formatEnum)
    throwInvalidOperation(`a read buffer of format ${from} cannot be copied to the internal format ${to}`)
  }
}

/** Texels whose source pixels are outside the read buffer are not written. */
function copyPixels({ device }: Context, source: ReadSource, image: TextureImage, { x, y, box }: CopyRequest): void {
  const sourceRect = intersect({ ...box, x, y }, { x: 0, y: 0, width: source.width, height: source.height })
  const { width, height } = sourceRect
  if (width === 0 || height === 0) return
  const slice = source.getSlice(sourceRect)
  const destinationBox = { ...box, x: box.x + sourceRect.x - x, y: box.y + sourceRect.y - y, width, height }
  if (getFormatInfo(image.format.deviceFormat).isRenderable) {
    updateImage(device, image, destinationBox, ({ texture }, destinationRect) =>
      device.blit({ source: slice, sourceRect, destination: { texture, layer: destinationRect.z }, destinationRect }),
    )
    return
  }
  // Luminance and alpha formats.
  const isFloat = image.format.componentType === GL.FLOAT
  const data = new (isFloat ? Float32Array : Uint8Array)(4 * width * height)
  const region = { ...slice, box: { ...sourceRect, z: slice.layer ?? 0, depth: 1 } }
  device.readTexture(region, data, { format: isFloat ? 'rgba32float' : 'rgba8unorm' })
  writeTexels(device, image, destinationBox, { data, format: getRgbaClientFormat(image.format, isFloat) })
}

export function copyToImage(context: Context, request: CopyRequest & { internalformat: GLenum; border: number }): void {
  const { box, internalformat, border } = request
  const address = getImageAddress(context, request)
  const format = findUncompressedFormat(context, internalformat)
  if (!format || !isCopyFormat(context, format)) throwInvalidEnum('internalformat', internalformat)
  checkLevel(address)
  // Chromium checks that a cube face is square only after the read buffer.
  checkImageSize(context, { ...address, kind: '2d' }, box, border)
  const source = resolveSource(context, request)
  checkMutable(address.texture)
  checkSquare(address, box)
  const shape = { ...box, format, internalformat }
  checkCopy(context, source, address, 0, shape)
  const { x, y } = request
  const isOverwritten = x >= 0 && y >= 0 && x + box.width <= source.width && y + box.height <= source.height
  copyPixels(context, source, address.texture.defineImage(address.level, address.face, shape, isOverwritten), request)
}

export function copyToSubImage(context: Context, request: CopyRequest): void {
  const { box } = request
  const address = getImageAddress(context, request)
  checkLevel(address)
  checkRange('width', box.width, 0)
  checkRange('height', box.height, 0)
  checkOffsets(box)
  const source = resolveSource(context, request)
  // As in Chromium, texels outside an undefined level are INVALID_VALUE.
  if (!address.texture.getImage(address.level, address.face))
    checkBoxInImage(box, { width: 0, height: 0, depth: request.is3d ? 0 : 1 })
  const image = getDefinedImage(address, box)
  if (image.format.isColor && !image.format.isCompressed) checkBoxInImage(box, image)
  checkCopy(context, source, address, box.z, image)
  copyPixels(context, source, image, request)
}
