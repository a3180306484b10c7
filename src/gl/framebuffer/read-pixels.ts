// `readPixels`, into client memory or a pixel pack buffer.

import { intersect, type Rect } from '../../base/values.ts'
import type { HostImage } from '../../device/pass/command-list.ts'
import type { DeviceFormat } from '../../device/texture/format.ts'
import { readPackedTexels } from '../../device/texture/read-packed.ts'
import { checkBufferUse, checkByteCount } from '../buffer/bindings.ts'
import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { checkRange, formatEnum, throwInvalidEnum, throwInvalidOperation, throwInvalidValue } from '../core/error.ts'
import { HALF_FLOAT_OES, type InternalFormat } from '../texture/formats.ts'
import {
  checkViewType,
  computePixelLayout,
  getClientFormat,
  getPixelByteCount,
  PIXEL_FORMATS,
  PIXEL_TYPES,
} from '../texture/pixel-store.ts'
import { checkAttachmentPoints } from './completeness.ts'
import { type ReadSource, resolveReadSource } from './resolve.ts'

const WEBGL1_FORMATS: readonly GLenum[] = [GL.ALPHA, GL.RGB, GL.RGBA]
const DEPTH_FORMATS: readonly GLenum[] = [GL.DEPTH_COMPONENT, GL.DEPTH_STENCIL]
const DEPTH_TYPES: readonly GLenum[] = [GL.UNSIGNED_INT_24_8, GL.FLOAT_32_UNSIGNED_INT_24_8_REV]

function checkEnums(context: Context, format: GLenum, type: GLenum): void {
  const isWebGL1 = context.version === 1
  context.lookUpEnum(PIXEL_FORMATS, 'format', format)
  if (isWebGL1 ? !WEBGL1_FORMATS.includes(format) : DEPTH_FORMATS.includes(format)) throwInvalidEnum('format', format)
  // Half-float color buffers are read as FLOAT.
  if (type === GL.FLOAT && context.features.has('EXT_color_buffer_half_float')) return
  context.lookUpEnum(PIXEL_TYPES, 'type', type)
  if (DEPTH_TYPES.includes(type) || (isWebGL1 && (type === GL.UNSIGNED_SHORT || type === GL.UNSIGNED_INT)))
    throwInvalidEnum('type', type)
}

/** IMPLEMENTATION_COLOR_READ_FORMAT and _TYPE: those of the image itself, but RGBA for unpacked RGB. */
export function getImplementationFormat(
  { version }: Context,
  source: InternalFormat,
): { format: GLenum; type: GLenum } {
  const [type] = source.uploadTypes
  const readBaseFormat = source.baseFormat === GL.RGB && !PIXEL_TYPES[type].isPacked ? GL.RGBA : source.baseFormat
  const [format] = Object.entries(PIXEL_FORMATS).find(
    ([, { baseFormat, isInteger }]) => baseFormat === readBaseFormat && isInteger === source.isInteger,
  ) as [string, unknown]
  return { format: Number(format), type: version === 1 && type === GL.HALF_FLOAT ? HALF_FLOAT_OES : type }
}

function checkCombination(context: Context, source: InternalFormat, format: GLenum, type: GLenum): void {
  if (format === GL.LUMINANCE || format === GL.LUMINANCE_ALPHA) throwInvalidEnum('format', format)
  const requiredType = source.componentType === GL.UNSIGNED_NORMALIZED ? GL.UNSIGNED_BYTE : source.componentType
  const isRgba = format === (source.isInteger ? GL.RGBA_INTEGER : GL.RGBA)
  const isNorm16 = source.deviceFormat.endsWith('16unorm')
  if (isRgba && (type === requiredType || (isNorm16 && type === GL.UNSIGNED_SHORT))) return
  const own = getImplementationFormat(context, source)
  if (format === own.format && type === own.type) return
  throwInvalidOperation(
    `format ${formatEnum(format)} and type ${formatEnum(type)} cannot read the format ${formatEnum(source.sizedFormat)}`,
  )
}

/** The bytes of the destination that span the pixels inside the read buffer. */
interface Transfer {
  readonly byteOffset: number
  readonly byteLength: number
  writePixels(data: Uint8Array): void
}

function readSource(context: Context, source: ReadSource, rect: Rect, format: DeviceFormat, image: HostImage): void {
  if (source.isDrawingBuffer) context.drawingBuffer.readColor(rect, format, image)
  else readPackedTexels(context.device.context, source.getSlice(rect), rect, format, image)
}

/** Validates what both destinations share. Returns null if there is no pixel to read. */
function planTransfer(
  context: Context,
  rect: Rect,
  format: GLenum,
  type: GLenum,
  availableBytes: number,
): Transfer | null {
  checkRange('width', rect.width, 0)
  checkRange('height', rect.height, 0)
  const pixelByteCount = getPixelByteCount(format, type)
  const { byteOffset, byteLength, bytesPerRow } = computePixelLayout(context.textures.pack, rect, pixelByteCount)
  checkRange('the size of the pixels in bytes', byteLength, 0, 0xffffffff)
  if (byteLength > availableBytes)
    throwInvalidOperation(`the pixels need ${byteLength} bytes, and the destination has ${availableBytes}`)
  const source = resolveReadSource(context)
  checkCombination(context, source.format, format, type)
  const inside = intersect(rect, { x: 0, y: 0, width: source.width, height: source.height })
  if (inside.width === 0 || inside.height === 0) return null
  // An sRGB image gives its encoded bytes.
  const clientFormat = source.format.isSrgb ? source.format.deviceFormat : getClientFormat(format, type)
  return {
    byteOffset: byteOffset + (inside.y - rect.y) * bytesPerRow + (inside.x - rect.x) * pixelByteCount,
    byteLength: (inside.height - 1) * bytesPerRow + inside.width * pixelByteCount,
    writePixels: (data) => readSource(context, source, inside, clientFormat, { data, bytesPerRow }),
  }
}

export function readPixelsToView(
  context: Context,
  rect: Rect,
  format: GLenum,
  type: GLenum,
  pixels: ArrayBufferView | null,
  elementOffset = 0,
): void {
  if (context.buffers.pixelPack) throwInvalidOperation('a buffer is bound to PIXEL_PACK_BUFFER')
  if (!pixels) throwInvalidValue('pixels is null')
  const start = elementOffset * ((pixels as Uint8Array).BYTES_PER_ELEMENT ?? 1)
  checkRange('the byte offset of dstOffset', start, 0, pixels.byteLength)
  checkAttachmentPoints(context, context.framebuffers.read)
  checkEnums(context, format, type)
  checkViewType(pixels, type)
  const transfer = planTransfer(context, rect, format, type, pixels.byteLength - start)
  transfer?.writePixels(
    new Uint8Array(pixels.buffer, pixels.byteOffset + start + transfer.byteOffset, transfer.byteLength),
  )
}

export function readPixelsToBuffer(context: Context, rect: Rect, format: GLenum, type: GLenum, offset: number): void {
  checkByteCount('offset', offset)
  const buffer = context.buffers.pixelPack ?? throwInvalidOperation('no buffer is bound to PIXEL_PACK_BUFFER')
  checkEnums(context, format, type)
  const transfer = planTransfer(context, rect, format, type, buffer.byteLength - offset)
  checkBufferUse(context, buffer)
  const { byteCount } = PIXEL_TYPES[type]
  if (offset % byteCount) throwInvalidOperation(`offset is ${offset}, and must be a multiple of ${byteCount}`)
  if (!transfer || !buffer.storage) return
  // The bytes between rows keep their values.
  const data = new Uint8Array(transfer.byteLength)
  context.device.readBuffer(buffer.storage, offset + transfer.byteOffset, data)
  transfer.writePixels(data)
  context.device.writeBuffer(buffer.storage, offset + transfer.byteOffset, data)
}
