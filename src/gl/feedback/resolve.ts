// The transform feedback outputs of a draw.

import type { DeviceBuffer } from '../../device/buffer/buffer.ts'
import type { FeedbackBuffer } from '../../device/draw/draw-state.ts'
import { checkBufferUse } from '../buffer/bindings.ts'
import { type BufferRangeBinding, getBoundByteLength } from '../buffer/state.ts'
import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { formatEnum, throwInvalidOperation } from '../core/error.ts'
import type { Executable } from '../program/executable.ts'
import type { GlTransformFeedback } from './state.ts'

/** For the primitive modes that transform feedback can capture. */
export const VERTICES_PER_PRIMITIVE: Record<GLenum, number> = { [GL.POINTS]: 1, [GL.LINES]: 2, [GL.TRIANGLES]: 3 }

export const getFeedbackRange = ({ ranges }: GlTransformFeedback, index: number): BufferRangeBinding =>
  ranges[index] ?? throwInvalidOperation(`no buffer is bound to index ${index} of TRANSFORM_FEEDBACK_BUFFER`)

export const countPrimitives = (mode: GLenum, count: number, instanceCount: number): number =>
  Math.floor(count / VERTICES_PER_PRIMITIVE[mode]) * instanceCount

/** Raises the draw-time errors of transform feedback. Indexed draws are invalid while `isCapturing` is true. */
export function checkFeedbackDraw(
  context: Context,
  executable: Executable,
  mode: GLenum,
  primitiveCount: number,
): void {
  const { current } = context.feedback
  if (!current.isActive) return
  for (const range of current.ranges) if (range) checkBufferUse(context, range.buffer)
  for (const index of executable.feedback.buffers.keys()) getFeedbackRange(current, index)
  if (current.isPaused) return
  if (mode !== current.primitiveMode) {
    const expected = formatEnum(current.primitiveMode)
    throwInvalidOperation(`mode is ${formatEnum(mode)}, and transform feedback captures mode ${expected}`)
  }
  const endVertex = current.vertexCount + primitiveCount * VERTICES_PER_PRIMITIVE[mode]
  for (const [index, { scalars }] of executable.feedback.buffers.entries()) {
    if (primitiveCount > 0 && 4 * scalars.length * endVertex > getBoundByteLength(getFeedbackRange(current, index)))
      throwInvalidOperation(`transform feedback buffer ${index} is too small for ${endVertex} vertices`)
  }
}

/** Reserves and returns the draw's part of each buffer, if it captures any vertex. It must follow all other validation. */
export function beginFeedbackDraw(
  context: Context,
  executable: Executable,
  mode: GLenum,
  count: number,
  instanceCount: number,
): FeedbackBuffer[] | undefined {
  const { current } = context.feedback
  if (!current.isActive) return undefined
  const primitiveCount = countPrimitives(mode, count, instanceCount)
  checkFeedbackDraw(context, executable, mode, primitiveCount)
  if (current.isPaused || primitiveCount === 0) return undefined
  const outputs = executable.feedback.buffers.map(({ scalars }, index) => {
    const { buffer, byteOffset } = getFeedbackRange(current, index)
    const writtenBytes = 4 * scalars.length * current.vertexCount
    return { buffer: buffer.storage as DeviceBuffer, byteOffset: byteOffset + writtenBytes, scalars }
  })
  current.vertexCount += primitiveCount * VERTICES_PER_PRIMITIVE[mode]
  if (context.queries.primitives) context.queries.primitives.result += primitiveCount
  return outputs
}
