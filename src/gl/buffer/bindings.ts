// The generic and indexed binding points of buffers.

import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { Dirty, type Gated } from '../core/context-base.ts'
import { checkRange, formatEnum, throwInvalidOperation, throwInvalidValue } from '../core/error.ts'
import { GL_LIMITS } from '../core/limits.ts'
import type { IndexedParameterTable, ParameterTable } from '../method.ts'
import type { BufferRangeBinding, BufferState, GlBuffer } from './state.ts'

interface BufferTarget extends Gated {
  /** The element array binding belongs to the vertex array. */
  readonly key: Exclude<keyof BufferState, 'uniformRanges'> | 'elementArray'
  /** The `pname` of `getParameter`. */
  readonly binding: GLenum
}

const requires = ['webgl2'] as const

const TARGETS: Record<GLenum, BufferTarget> = {
  [GL.ARRAY_BUFFER]: { key: 'array', binding: GL.ARRAY_BUFFER_BINDING },
  [GL.ELEMENT_ARRAY_BUFFER]: { key: 'elementArray', binding: GL.ELEMENT_ARRAY_BUFFER_BINDING },
  [GL.COPY_READ_BUFFER]: { requires, key: 'copyRead', binding: GL.COPY_READ_BUFFER_BINDING },
  [GL.COPY_WRITE_BUFFER]: { requires, key: 'copyWrite', binding: GL.COPY_WRITE_BUFFER_BINDING },
  [GL.PIXEL_PACK_BUFFER]: { requires, key: 'pixelPack', binding: GL.PIXEL_PACK_BUFFER_BINDING },
  [GL.PIXEL_UNPACK_BUFFER]: { requires, key: 'pixelUnpack', binding: GL.PIXEL_UNPACK_BUFFER_BINDING },
  [GL.TRANSFORM_FEEDBACK_BUFFER]: { requires, key: 'transformFeedback', binding: GL.TRANSFORM_FEEDBACK_BUFFER_BINDING },
  [GL.UNIFORM_BUFFER]: { requires, key: 'uniform', binding: GL.UNIFORM_BUFFER_BINDING },
}

interface IndexedTarget extends Gated {
  readonly count: number
  readonly offsetAlignment: number
  readonly sizeAlignment: number
  /** The targets of `getIndexedParameter` for a range's offset and size. */
  readonly start: GLenum
  readonly size: GLenum
  getRange(context: Context, index: number): BufferRangeBinding | null
  setRange(context: Context, index: number, range: BufferRangeBinding | null): void
}

const INDEXED_TARGETS: Record<GLenum, IndexedTarget> = {
  [GL.TRANSFORM_FEEDBACK_BUFFER]: {
    count: GL_LIMITS.feedbackBuffers,
    offsetAlignment: 4,
    sizeAlignment: 4,
    start: GL.TRANSFORM_FEEDBACK_BUFFER_START,
    size: GL.TRANSFORM_FEEDBACK_BUFFER_SIZE,
    getRange: ({ feedback }, index) => feedback.current.ranges[index],
    setRange: ({ feedback }, index, range) => feedback.current.setRange(index, range),
  },
  [GL.UNIFORM_BUFFER]: {
    count: GL_LIMITS.uniformBufferBindings,
    offsetAlignment: GL_LIMITS.uniformBufferOffsetAlignment,
    sizeAlignment: 1,
    start: GL.UNIFORM_BUFFER_START,
    size: GL.UNIFORM_BUFFER_SIZE,
    getRange: ({ buffers }, index) => buffers.uniformRanges[index],
    setRange({ buffers }, index, range) {
      buffers.uniformRanges[index] = range
    },
  },
}

const MAX_INT32 = 0x7fffffff

/** For a GLintptr or GLsizeiptr: INVALID_VALUE if it is negative, and INVALID_OPERATION if it exceeds 31 bits. */
export function checkByteCount(parameterName: string, value: number): void {
  checkRange(parameterName, value, 0)
  if (value > MAX_INT32) throwInvalidOperation(`${parameterName} is ${value}, and must be at most ${MAX_INT32}`)
}

const getBinding = ({ buffers, vertices }: Context, { key }: BufferTarget): GlBuffer | null =>
  key === 'elementArray' ? vertices.array.elementBuffer : buffers[key]

function setBinding({ buffers, vertices }: Context, { key }: BufferTarget, buffer: GlBuffer | null): void {
  if (key === 'elementArray') vertices.array.setElementBuffer(buffer)
  else buffers[key] = buffer
}

/** The buffer that is bound to `target`. INVALID_OPERATION if there is none. */
export function getBoundBuffer(context: Context, target: GLenum): GlBuffer {
  return (
    getBinding(context, context.lookUpEnum(TARGETS, 'target', target)) ??
    throwInvalidOperation(`no buffer is bound to target ${formatEnum(target)}`)
  )
}

function checkBufferType(buffer: GlBuffer | null, target: GLenum): void {
  if (!buffer?.hasBeenBound || buffer.isIndexBuffer === (target === GL.ELEMENT_ARRAY_BUFFER)) return
  if (target === GL.COPY_READ_BUFFER || target === GL.COPY_WRITE_BUFFER) return
  const type = buffer.isIndexBuffer ? 'an index buffer' : 'a buffer that was first bound to another target'
  throwInvalidOperation(`${type} cannot be bound to target ${formatEnum(target)}`)
}

export function bindBuffer(context: Context, target: GLenum, buffer: GlBuffer | null): void {
  context.checkObject(buffer)
  const bufferTarget = context.lookUpEnum(TARGETS, 'target', target)
  checkBufferType(buffer, target)
  setBinding(context, bufferTarget, buffer)
  if (!buffer || buffer.hasBeenBound) return
  buffer.hasBeenBound = true
  buffer.isIndexBuffer = target === GL.ELEMENT_ARRAY_BUFFER
}

function checkAlignment(parameterName: string, value: number, alignment: number): void {
  if (value % alignment) throwInvalidValue(`${parameterName} is ${value}, and must be a multiple of ${alignment}`)
}

/** Without `size` it binds the whole buffer, as `bindBufferBase` does. */
export function bindBufferRange(
  context: Context,
  target: GLenum,
  index: number,
  buffer: GlBuffer | null,
  offset = 0,
  size?: number,
): void {
  context.checkObject(buffer)
  if (target === GL.TRANSFORM_FEEDBACK_BUFFER) {
    if (context.feedback.current.isActive) throwInvalidOperation('transform feedback is active')
    context.dirty = Dirty.All
  }
  checkByteCount('offset', offset)
  checkByteCount('size', size ?? 0)
  const { count, offsetAlignment, sizeAlignment, setRange } = context.lookUpEnum(INDEXED_TARGETS, 'target', target)
  checkBufferType(buffer, target)
  checkRange('index', index, 0, count - 1)
  if (buffer && size !== undefined) {
    checkRange('size', size, 1)
    checkAlignment('offset', offset, offsetAlignment)
    checkAlignment('size', size, sizeAlignment)
  }
  bindBuffer(context, target, buffer)
  setRange(context, index, buffer && { buffer, byteOffset: offset, byteLength: size ?? 0 })
}

/** Removes `buffer` from the context, the bound vertex array and the bound transform feedback object. */
export function unbindBuffer(context: Context, buffer: GlBuffer): void {
  for (const target of Object.values(TARGETS))
    if (getBinding(context, target) === buffer) setBinding(context, target, null)
  for (const { count, getRange, setRange } of Object.values(INDEXED_TARGETS)) {
    for (let index = 0; index < count; index++)
      if (getRange(context, index)?.buffer === buffer) setRange(context, index, null)
  }
  for (const attribute of context.vertices.array.attributes) if (attribute.buffer === buffer) attribute.setBuffer(null)
}

function isBoundOutsideFeedback(context: Context, buffer: GlBuffer): boolean {
  return (
    Object.values(TARGETS).some(
      (target) => target.key !== 'transformFeedback' && getBinding(context, target) === buffer,
    ) ||
    context.buffers.uniformRanges.some((range) => range?.buffer === buffer) ||
    context.vertices.array.attributes.some((attribute) => attribute.buffer === buffer)
  )
}

/** Must precede each read or write of `buffer`, which is invalid while it is bound for transform feedback and elsewhere. */
export function checkBufferUse(context: Context, buffer: GlBuffer): void {
  if (context.feedback.current.countBindings(buffer) > 0 && isBoundOutsideFeedback(context, buffer))
    throwInvalidOperation('the buffer is bound both for transform feedback and to another binding point')
}

export const BINDING_PARAMETERS: ParameterTable = Object.fromEntries(
  Object.values(TARGETS).map((target) => [
    target.binding,
    { requires: target.requires, get: (context: Context) => getBinding(context, target)?.handle ?? null },
  ]),
)

export const INDEXED_BINDING_PARAMETERS: IndexedParameterTable = Object.assign(
  {},
  ...Object.entries(INDEXED_TARGETS).map(
    ([target, { count, start, size, getRange }]): IndexedParameterTable => ({
      [TARGETS[Number(target)].binding]: {
        count,
        get: (context, index) => getRange(context, index)?.buffer.handle ?? null,
      },
      [start]: { count, get: (context, index) => getRange(context, index)?.byteOffset ?? 0 },
      [size]: { count, get: (context, index) => getRange(context, index)?.byteLength ?? 0 },
    }),
  ),
)
