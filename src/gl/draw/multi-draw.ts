// WEBGL_multi_draw.

import type { Context } from '../context.ts'
import { Dirty } from '../core/context-base.ts'
import { checkRange, throwInvalidOperation } from '../core/error.ts'
import { int, int32List, uint, uint64 } from '../core/idl.ts'
import { checkFeedbackDraw, countPrimitives } from '../feedback/resolve.ts'
import { resolveDrawTarget } from '../framebuffer/resolve.ts'
import { defineMethod } from '../method.ts'
import { checkEnabledArrays } from '../vertex/resolve.ts'
import { checkBindings, type DrawCall, submitDraw, validateDraw } from './draw-call.ts'

/** One argument of every draw, starting at `offset`. */
type ArgumentList = readonly [values: ArrayLike<number>, offset: number]

const OPTIONS = { dirty: Dirty.None, writesPixels: true }

/** The offset must be inside the list even if nothing is drawn, as in Chromium. */
function checkList([values, offset]: ArgumentList, drawCount: number): void {
  if (offset + Math.max(1, drawCount) > values.length)
    throwInvalidOperation(`a list of length ${values.length} is too short for ${drawCount} draws at offset ${offset}`)
}

const getArgument = ([values, offset]: ArgumentList, drawId: number): number => values[offset + drawId]

/** Nothing is drawn unless every draw is valid. */
function multiDraw(
  context: Context,
  mode: GLenum,
  indexType: GLenum | null,
  drawCount: number,
  starts: ArgumentList,
  counts: ArgumentList,
  instanceCounts?: ArgumentList,
): void {
  checkRange('drawcount', drawCount, 0)
  for (const list of [starts, counts, instanceCounts]) if (list) checkList(list, drawCount)
  checkEnabledArrays(context)
  if (drawCount === 0) return
  // Unlike for a single draw, Chromium reports an incomplete framebuffer before a missing program.
  if (!context.programs.current) resolveDrawTarget(context)
  // Each argument is read once, because another thread can write to a shared list.
  const draws = Array.from({ length: drawCount }, (_, drawId) => {
    const call: DrawCall = {
      mode,
      indexType,
      start: getArgument(starts, drawId),
      count: getArgument(counts, drawId),
      instanceCount: instanceCounts ? getArgument(instanceCounts, drawId) : null,
    }
    return { call, resolved: validateDraw(context, call) }
  })
  const executable = checkBindings(context)
  const primitiveCounts = draws.map(({ call }) => countPrimitives(mode, call.count, call.instanceCount ?? 1))
  checkFeedbackDraw(
    context,
    executable,
    mode,
    primitiveCounts.reduce((sum, count) => sum + count),
  )
  const setDrawId = (drawId: number): void => {
    if (executable.drawIdOffset >= 0) executable.uniformWords[executable.drawIdOffset] = drawId
  }
  try {
    for (const [drawId, { call, resolved }] of draws.entries()) {
      setDrawId(drawId)
      if (resolved) submitDraw(context, resolved, call, drawId)
    }
  } finally {
    setDrawId(0)
  }
}

export const MULTI_DRAW_METHODS = {
  multiDrawArraysWEBGL: defineMethod(
    [uint, int32List, uint64, int32List, uint64, int],
    (context, mode, firsts, firstsOffset, counts, countsOffset, drawCount) =>
      multiDraw(context, mode, null, drawCount, [firsts, firstsOffset], [counts, countsOffset]),
    OPTIONS,
  ),
  multiDrawElementsWEBGL: defineMethod(
    [uint, int32List, uint64, uint, int32List, uint64, int],
    (context, mode, counts, countsOffset, type, offsets, offsetsOffset, drawCount) =>
      multiDraw(context, mode, type, drawCount, [offsets, offsetsOffset], [counts, countsOffset]),
    OPTIONS,
  ),
  multiDrawArraysInstancedWEBGL: defineMethod(
    [uint, int32List, uint64, int32List, uint64, int32List, uint64, int],
    (context, mode, firsts, firstsOffset, counts, countsOffset, instances, instancesOffset, drawCount) =>
      multiDraw(
        context,
        mode,
        null,
        drawCount,
        [firsts, firstsOffset],
        [counts, countsOffset],
        [instances, instancesOffset],
      ),
    OPTIONS,
  ),
  multiDrawElementsInstancedWEBGL: defineMethod(
    [uint, int32List, uint64, uint, int32List, uint64, int32List, uint64, int],
    (context, mode, counts, countsOffset, type, offsets, offsetsOffset, instances, instancesOffset, drawCount) =>
      multiDraw(
        context,
        mode,
        type,
        drawCount,
        [offsets, offsetsOffset],
        [counts, countsOffset],
        [instances, instancesOffset],
      ),
    OPTIONS,
  ),
}
