// The draw methods of WebGL 1, WebGL 2 and ANGLE_instanced_arrays, and `flush` and `finish`.

import type { Context } from '../context.ts'
import { Dirty } from '../core/context-base.ts'
import { throwInvalidValue } from '../core/error.ts'
import { int, int64, uint } from '../core/idl.ts'
import { defineMethod } from '../method.ts'
import { checkBindings, type DrawCall, submitDraw, validateDraw } from './draw-call.ts'

const OPTIONS = { dirty: Dirty.None, writesPixels: true }

function draw(context: Context, call: DrawCall): void {
  const resolved = validateDraw(context, call)
  if (resolved) submitDraw(context, resolved, call)
}

function drawArrays(context: Context, mode: GLenum, start: number, count: number, instanceCount?: number): void {
  draw(context, { mode, indexType: null, start, count, instanceCount: instanceCount ?? null })
}

function drawElements(
  context: Context,
  mode: GLenum,
  count: number,
  indexType: GLenum,
  start: number,
  instanceCount?: number,
): void {
  draw(context, { mode, indexType, start, count, instanceCount: instanceCount ?? null })
}

/** The range is a hint: indices outside it are drawn too. */
function drawRangeElements(
  context: Context,
  mode: GLenum,
  minIndex: number,
  maxIndex: number,
  count: number,
  indexType: GLenum,
  byteOffset: number,
): void {
  if (maxIndex < minIndex) {
    checkBindings(context)
    throwInvalidValue(`end is ${maxIndex}, which is less than start, ${minIndex}`)
  }
  drawElements(context, mode, count, indexType, byteOffset)
}

export const DRAW_METHODS = {
  drawArrays: defineMethod(
    [uint, int, int],
    (context, mode, first, count) => drawArrays(context, mode, first, count),
    OPTIONS,
  ),
  drawElements: defineMethod(
    [uint, int, uint, int64],
    (context, mode, count, type, offset) => drawElements(context, mode, count, type, offset),
    OPTIONS,
  ),
  // Commands run before anything can observe their results. Running them earlier would only split render passes.
  flush: defineMethod([], () => undefined, { dirty: Dirty.None }),
  finish: defineMethod([], ({ device }) => device.flush(), { dirty: Dirty.None }),
}

export const WEBGL2_DRAW_METHODS = {
  drawArraysInstanced: defineMethod([uint, int, int, int], drawArrays, OPTIONS),
  drawElementsInstanced: defineMethod([uint, int, uint, int64, int], drawElements, OPTIONS),
  drawRangeElements: defineMethod([uint, uint, uint, int, uint, int64], drawRangeElements, OPTIONS),
}

export const INSTANCED_DRAW_METHODS = {
  drawArraysInstancedANGLE: WEBGL2_DRAW_METHODS.drawArraysInstanced,
  drawElementsInstancedANGLE: WEBGL2_DRAW_METHODS.drawElementsInstanced,
}
