// The state of the depth and stencil tests.

import { clamp } from '../../base/math/scalar.ts'
import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { Dirty } from '../core/context-base.ts'
import { boolean, int, uint } from '../core/idl.ts'
import { defineMethod, type ParameterTable } from '../method.ts'
import { COMPARISONS, FACES, STENCIL_ACTIONS } from './enums.ts'
import { MAX_STENCIL_VALUE, type StencilFaceState } from './state.ts'

const OPTIONS = { dirty: Dirty.Pipeline }

function selectFaces(context: Context, face: GLenum): StencilFaceState[] {
  const { stencilFront, stencilBack } = context.render
  context.lookUpEnum(FACES, 'face', face)
  return face === GL.FRONT_AND_BACK ? [stencilFront, stencilBack] : [face === GL.FRONT ? stencilFront : stencilBack]
}

function setStencilFunction(context: Context, face: GLenum, compare: GLenum, reference: number, mask: number): void {
  const states = selectFaces(context, face)
  context.lookUpEnum(COMPARISONS, 'func', compare)
  for (const state of states) {
    state.compare = compare
    state.reference = clamp(reference, 0, MAX_STENCIL_VALUE)
    state.readMask = mask
  }
}

function setStencilOperations(context: Context, face: GLenum, fail: GLenum, depthFail: GLenum, pass: GLenum): void {
  const states = selectFaces(context, face)
  context.lookUpEnum(STENCIL_ACTIONS, 'fail', fail)
  context.lookUpEnum(STENCIL_ACTIONS, 'zfail', depthFail)
  context.lookUpEnum(STENCIL_ACTIONS, 'zpass', pass)
  for (const state of states) {
    state.failOperation = fail
    state.depthFailOperation = depthFail
    state.passOperation = pass
  }
}

function setStencilMask(context: Context, face: GLenum, mask: number): void {
  for (const state of selectFaces(context, face)) state.writeMask = mask
}

function setDepthFunction(context: Context, compare: GLenum): void {
  context.lookUpEnum(COMPARISONS, 'func', compare)
  context.render.depthCompare = compare
}

function setDepthMask({ render }: Context, isWritten: boolean): void {
  render.depthMask = isWritten
}

export const DEPTH_STENCIL_METHODS = {
  depthFunc: defineMethod([uint], setDepthFunction, OPTIONS),
  depthMask: defineMethod([boolean], setDepthMask, OPTIONS),
  stencilFunc: defineMethod(
    [uint, int, uint],
    (context, ...parameters) => setStencilFunction(context, GL.FRONT_AND_BACK, ...parameters),
    OPTIONS,
  ),
  stencilFuncSeparate: defineMethod([uint, uint, int, uint], setStencilFunction, OPTIONS),
  stencilOp: defineMethod(
    [uint, uint, uint],
    (context, ...operations) => setStencilOperations(context, GL.FRONT_AND_BACK, ...operations),
    OPTIONS,
  ),
  stencilOpSeparate: defineMethod([uint, uint, uint, uint], setStencilOperations, OPTIONS),
  stencilMask: defineMethod([uint], (context, mask) => setStencilMask(context, GL.FRONT_AND_BACK, mask), OPTIONS),
  stencilMaskSeparate: defineMethod([uint, uint], setStencilMask, OPTIONS),
}

const defineFaceParameters = (field: keyof StencilFaceState, front: GLenum, back: GLenum): ParameterTable => ({
  [front]: { get: ({ render }) => render.stencilFront[field] },
  [back]: { get: ({ render }) => render.stencilBack[field] },
})

export const DEPTH_STENCIL_PARAMETERS: ParameterTable = {
  [GL.DEPTH_FUNC]: { get: ({ render }) => render.depthCompare },
  [GL.DEPTH_WRITEMASK]: { get: ({ render }) => render.depthMask },
  ...defineFaceParameters('compare', GL.STENCIL_FUNC, GL.STENCIL_BACK_FUNC),
  ...defineFaceParameters('reference', GL.STENCIL_REF, GL.STENCIL_BACK_REF),
  ...defineFaceParameters('readMask', GL.STENCIL_VALUE_MASK, GL.STENCIL_BACK_VALUE_MASK),
  ...defineFaceParameters('writeMask', GL.STENCIL_WRITEMASK, GL.STENCIL_BACK_WRITEMASK),
  ...defineFaceParameters('failOperation', GL.STENCIL_FAIL, GL.STENCIL_BACK_FAIL),
  ...defineFaceParameters('depthFailOperation', GL.STENCIL_PASS_DEPTH_FAIL, GL.STENCIL_BACK_PASS_DEPTH_FAIL),
  ...defineFaceParameters('passOperation', GL.STENCIL_PASS_DEPTH_PASS, GL.STENCIL_BACK_PASS_DEPTH_PASS),
}
