// Writes, copies and reads of a buffer's bytes.

import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { Dirty, type Gated } from '../core/context-base.ts'
import { checkRange, throwInvalidOperation, throwInvalidValue } from '../core/error.ts'
import { checkBufferUse, checkByteCount, getBoundBuffer } from './bindings.ts'
import type { GlBuffer } from './state.ts'

const WEBGL2_USAGE: Gated = { requires: ['webgl2'] }

const USAGES: Record<GLenum, Gated> = {
  [GL.STREAM_DRAW]: {},
  [GL.STATIC_DRAW]: {},
  [GL.DYNAMIC_DRAW]: {},
  [GL.STREAM_READ]: WEBGL2_USAGE,
  [GL.STATIC_READ]: WEBGL2_USAGE,
  [GL.DYNAMIC_READ]: WEBGL2_USAGE,
  [GL.STREAM_COPY]: WEBGL2_USAGE,
  [GL.STATIC_COPY]: WEBGL2_USAGE,
  [GL.DYNAMIC_COPY]: WEBGL2_USAGE,
}

/** The bytes of `length` elements of `view` from the element `offset` on. A `length` of 0 selects all the rest. */
export function selectElements(view: ArrayBufferView, offset: number, length: number): ArrayBufferView {
  if (offset === 0 && length === 0) return view
  const elementBytes = (view as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1
  const elementCount = view.byteLength / elementBytes
  checkRange('the offset into the array', offset, 0, elementCount)
  checkRange('length', length, 0, elementCount - offset)
  const byteLength = (length || elementCount - offset) * elementBytes
  return new Uint8Array(view.buffer, view.byteOffset + offset * elementBytes, byteLength)
}

function checkBufferRange(buffer: GlBuffer, parameterName: string, byteOffset: number, byteLength: number): void {
  if (byteOffset + byteLength <= buffer.byteLength) return
  throwInvalidValue(`${byteLength} bytes at ${parameterName} ${byteOffset} exceed the buffer's ${buffer.byteLength}`)
}

/** `contents` is a size in bytes, or the data. */
export function setBufferData(
  context: Context,
  target: GLenum,
  contents: number | ArrayBufferView | null,
  usage: GLenum,
): void {
  if (contents === null) throwInvalidValue('data is null')
  const buffer = getBoundBuffer(context, target)
  context.lookUpEnum(USAGES, 'usage', usage)
  const byteLength = typeof contents === 'number' ? contents : contents.byteLength
  checkByteCount('size', byteLength)
  checkBufferUse(context, buffer)
  for (const object of context.feedback.activeObjects)
    if (object.countBindings(buffer) > 0)
      throwInvalidOperation('the buffer is bound to an active transform feedback object')
  buffer.usage = usage
  // Streaming keeps the storage, and with it the draw state that refers to it.
  if (typeof contents !== 'number' && byteLength > 0 && buffer.storage?.byteLength === byteLength) {
    context.device.writeBuffer(buffer.storage, 0, contents)
    return
  }
  context.dirty |= Dirty.Attributes | Dirty.UniformBuffers
  buffer.allocateStorage(byteLength && contents)
}

export function setBufferSubData(context: Context, target: GLenum, offset: number, data: ArrayBufferView): void {
  const buffer = getBoundBuffer(context, target)
  checkByteCount('offset', offset)
  checkBufferRange(buffer, 'offset', offset, data.byteLength)
  checkBufferUse(context, buffer)
  const { current } = context.feedback
  if (current.isCapturing && current.countBindings(buffer) > 0)
    throwInvalidOperation('the buffer is bound for transform feedback, which is active and not paused')
  if (buffer.storage && data.byteLength > 0) context.device.writeBuffer(buffer.storage, offset, data)
}

export function copyBufferSubData(
  context: Context,
  readTarget: GLenum,
  writeTarget: GLenum,
  readOffset: number,
  writeOffset: number,
  size: number,
): void {
  checkByteCount('readOffset', readOffset)
  checkByteCount('writeOffset', writeOffset)
  checkByteCount('size', size)
  const source = getBoundBuffer(context, readTarget)
  const destination = getBoundBuffer(context, writeTarget)
  checkBufferRange(source, 'readOffset', readOffset, size)
  checkBufferRange(destination, 'writeOffset', writeOffset, size)
  if (source.isIndexBuffer !== destination.isIndexBuffer)
    throwInvalidOperation('only one of the two buffers is an index buffer')
  checkBufferUse(context, source)
  checkBufferUse(context, destination)
  if (source === destination && Math.abs(readOffset - writeOffset) < size)
    throwInvalidValue(`the ${size} bytes at readOffset ${readOffset} and at writeOffset ${writeOffset} overlap`)
  if (!source.storage || !destination.storage || size === 0) return
  context.device.copyBuffer(
    { buffer: source.storage, byteOffset: readOffset },
    { buffer: destination.storage, byteOffset: writeOffset },
    size,
  )
}

export function getBufferSubData(
  context: Context,
  target: GLenum,
  srcByteOffset: number,
  view: ArrayBufferView,
  dstOffset: number,
  length: number,
): void {
  checkByteCount('srcByteOffset', srcByteOffset)
  const buffer = getBoundBuffer(context, target)
  const { current } = context.feedback
  if (current.isActive && target === GL.TRANSFORM_FEEDBACK_BUFFER)
    throwInvalidOperation('target is TRANSFORM_FEEDBACK_BUFFER, and transform feedback is active')
  checkBufferUse(context, buffer)
  const destination = selectElements(view, dstOffset, length)
  checkBufferRange(buffer, 'srcByteOffset', srcByteOffset, destination.byteLength)
  if (!buffer.storage || destination.byteLength === 0) return
  context.device.readBuffer(buffer.storage, srcByteOffset, destination)
}
