// One draw call: its validation, in the order of Chromium's errors, and its submission to the device.

import type { PrimitiveRange } from '../../device/buffer/primitive-list.ts'
import { checkBufferUse } from '../buffer/bindings.ts'
import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { Dirty, type Gated } from '../core/context-base.ts'
import { checkRange, GlError, throwInvalidOperation } from '../core/error.ts'
import { beginFeedbackDraw, checkFeedbackDraw, countPrimitives } from '../feedback/resolve.ts'
import { checkAttachmentPoints } from '../framebuffer/completeness.ts'
import { prepareDraw } from '../framebuffer/resolve.ts'
import type { Executable } from '../program/executable.ts'
import { resolveProgram } from '../program/resolve.ts'
import { checkEnabledArrays } from '../vertex/resolve.ts'
import { checkAttributeRanges, checkInstancedAttributes } from './attribute-checks.ts'
import { resolveDraw } from './resolve.ts'
import type { ResolvedDraw } from './state.ts'

export interface DrawCall {
  readonly mode: GLenum
  /** Null if the call has no indices. */
  readonly indexType: GLenum | null
  /** The first vertex, or the byte offset of the first index. */
  readonly start: number
  readonly count: number
  /** Null if the call is not instanced. */
  readonly instanceCount: number | null
}

type IndexRange = NonNullable<PrimitiveRange['indices']>

const MODES: Readonly<Record<GLenum, Gated & Pick<PrimitiveRange, 'topology'>>> = {
  [GL.POINTS]: { topology: 'points' },
  [GL.LINES]: { topology: 'lines' },
  [GL.LINE_LOOP]: { topology: 'line-loop' },
  [GL.LINE_STRIP]: { topology: 'line-strip' },
  [GL.TRIANGLES]: { topology: 'triangles' },
  [GL.TRIANGLE_STRIP]: { topology: 'triangle-strip' },
  [GL.TRIANGLE_FAN]: { topology: 'triangle-fan' },
}

const INDEX_TYPES: Readonly<Record<GLenum, Gated & Pick<IndexRange, 'format'> & { byteLength: number }>> = {
  [GL.UNSIGNED_BYTE]: { format: 'uint8', byteLength: 1 },
  [GL.UNSIGNED_SHORT]: { format: 'uint16', byteLength: 2 },
  [GL.UNSIGNED_INT]: { format: 'uint32', byteLength: 4, requires: ['webgl2', 'OES_element_index_uint'] },
}

// A draw past one of these limits raises OUT_OF_MEMORY. Its primitive list needs up to 10 bytes for each vertex or index.
const MAX_VERTEX_COUNT = 1 << 25
const MAX_INDEX_COUNT = 1 << 26
const MAX_INSTANCE_COUNT = 1 << 24
const MAX_TOTAL_VERTEX_COUNT = 1 << 28

const MAX_INDEX_OFFSET = 0x7fffffff

/** Raises the errors that precede those of a draw's arguments. */
export function checkBindings(context: Context): Executable {
  const executable = resolveProgram(context)
  if (context.dirty & Dirty.Framebuffer) checkAttachmentPoints(context, context.framebuffers.draw)
  if (context.dirty & Dirty.Attributes) checkEnabledArrays(context)
  return executable
}

function checkIndexOffset(context: Context, indexType: GLenum, byteOffset: number): void {
  if (indexType === GL.UNSIGNED_INT) context.lookUpEnum(INDEX_TYPES, 'type', indexType)
  checkRange('offset', byteOffset, 0)
  if (byteOffset > MAX_INDEX_OFFSET) throwInvalidOperation(`offset is ${byteOffset}, which exceeds ${MAX_INDEX_OFFSET}`)
}

/** Returns how many indices the element array buffer has from `byteOffset` on. */
function checkIndexBuffer(context: Context, indexType: GLenum, byteOffset: number): number {
  const { byteLength } = context.lookUpEnum(INDEX_TYPES, 'type', indexType)
  if (context.feedback.current.isCapturing) throwInvalidOperation('transform feedback cannot capture an indexed draw')
  const buffer = context.vertices.array.elementBuffer ?? throwInvalidOperation('ELEMENT_ARRAY_BUFFER has no buffer')
  checkBufferUse(context, buffer)
  if (byteOffset % byteLength !== 0)
    throwInvalidOperation(`offset is ${byteOffset}, which is not a multiple of the index size, ${byteLength}`)
  return Math.max(0, Math.floor((buffer.byteLength - byteOffset) / byteLength))
}

function checkSizeLimits(context: Context, executable: Executable, call: DrawCall, instanceCount: number): void {
  const { indexType, start, count } = call
  const isCountTooLarge = count > (indexType === null ? MAX_VERTEX_COUNT : MAX_INDEX_COUNT)
  if (!isCountTooLarge && instanceCount <= MAX_INSTANCE_COUNT && count * instanceCount <= MAX_TOTAL_VERTEX_COUNT) return
  checkAttributeRanges(context, executable, indexType === null ? start + count : 0, instanceCount)
  checkFeedbackDraw(context, executable, call.mode, countPrimitives(call.mode, count, instanceCount))
  throw new GlError(GL.OUT_OF_MEMORY, `${instanceCount} instances of ${count} vertices are too many for one draw`)
}

/** Returns the state to draw with, or null if the call is valid and ignored. */
export function validateDraw(context: Context, call: DrawCall): ResolvedDraw | null {
  const { mode, indexType, start, count } = call
  const instanceCount = call.instanceCount ?? 1
  if (indexType !== null) checkIndexOffset(context, indexType, start)
  const executable = checkBindings(context)
  checkRange('count', count, 0)
  checkRange('instanceCount', instanceCount, 0)
  if (indexType === null && instanceCount === 0) return null
  checkRange('first', start, 0)
  const availableCount = indexType === null ? Infinity : checkIndexBuffer(context, indexType, start)
  const resolved = resolveDraw(context, executable)
  // During capture, every mode but the captured one is INVALID_OPERATION.
  if (context.feedback.current.isCapturing) checkFeedbackDraw(context, executable, mode, 0)
  context.lookUpEnum(MODES, 'mode', mode)
  if (context.version === 1 && call.instanceCount !== null)
    checkInstancedAttributes(context, executable, count === 0 ? 0 : instanceCount)
  if (count === 0 || instanceCount === 0) return resolved
  if (count > availableCount)
    throwInvalidOperation(`count is ${count}, and the buffer has ${availableCount} indices from offset ${start} on`)
  checkSizeLimits(context, executable, call, instanceCount)
  return resolved
}

function getIndexRange({ vertices, version }: Context, { indexType, start }: DrawCall): IndexRange | undefined {
  const buffer = vertices.array.elementBuffer?.storage
  if (indexType === null || !buffer) return undefined
  return { buffer, format: INDEX_TYPES[indexType].format, byteOffset: start, hasPrimitiveRestart: version === 2 }
}

/** `call` must have passed `validateDraw`. */
export function submitDraw(
  context: Context,
  { executable, target, state }: ResolvedDraw,
  call: DrawCall,
  drawId = 0,
): void {
  const { device } = context
  const { mode, count } = call
  const instanceCount = call.instanceCount ?? 1
  const feedbackBuffers = beginFeedbackDraw(context, executable, mode, count, instanceCount)
  if (count === 0 || instanceCount === 0) return
  prepareDraw(context, target)
  const indices = getIndexRange(context, call)
  const { provokingVertex } = state.pipeline
  const range = { topology: MODES[mode].topology, count, indices, provokingVertex }
  const baseVertex = indices ? 0 : call.start
  if (target.isDrawingBuffer) {
    const program = context.programs.current?.handle as WebGLProgram
    context.drawingBuffer.journal.addDraw({
      kind: 'draw',
      call: context.call,
      drawId,
      program,
      executable,
      state,
      range,
      baseVertex,
      instanceCount,
      time: device.time,
      index: 0,
      wordOffset: 0,
    })
  }
  device.draw(feedbackBuffers ? { ...state, feedbackBuffers } : state, {
    primitives: device.getPrimitiveList(range),
    uniforms: executable.uniformWords,
    baseVertex,
    instanceCount,
  })
}
