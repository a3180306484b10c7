import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { throwInvalidEnum, throwInvalidOperation } from '../core/error.ts'
import { instance, nullable, uint } from '../core/idl.ts'
import { type ApiPart, defineMethod, type ParameterTable } from '../method.ts'
import { defineCreate, defineDelete, defineIs } from '../object-methods.ts'
import { getFeedbackRange, VERTICES_PER_PRIMITIVE } from './resolve.ts'
import { GlTransformFeedback } from './state.ts'

function bindTransformFeedback(context: Context, target: GLenum, object: GlTransformFeedback | null): void {
  const { feedback } = context
  context.checkObject(object)
  if (target !== GL.TRANSFORM_FEEDBACK) throwInvalidEnum('target', target)
  if (feedback.current.isCapturing) throwInvalidOperation('transform feedback is active and not paused')
  feedback.current = object ?? feedback.defaultObject
  feedback.current.hasBeenBound = true
}

function unbindTransformFeedback({ feedback }: Context, object: GlTransformFeedback): void {
  if (object.isActive) throwInvalidOperation('the transform feedback object is active')
  if (feedback.current === object) feedback.current = feedback.defaultObject
}

function beginTransformFeedback(
  { feedback: { current, activeObjects }, programs }: Context,
  primitiveMode: GLenum,
): void {
  if (!VERTICES_PER_PRIMITIVE[primitiveMode]) throwInvalidEnum('primitiveMode', primitiveMode)
  if (current.isActive) throwInvalidOperation('transform feedback is already active')
  const program = programs.current ?? throwInvalidOperation('no program is in use')
  const bufferCount = program.executable?.feedback.buffers.length
  if (!bufferCount) throwInvalidOperation('the program has no transform feedback varyings')
  for (let index = 0; index < bufferCount; index++) getFeedbackRange(current, index)
  if (current.ranges.some((range) => range && current.countBindings(range.buffer) > 1))
    throwInvalidOperation('a buffer is bound to more than one index of TRANSFORM_FEEDBACK_BUFFER')
  program.activeFeedbackCount++
  activeObjects.add(current)
  current.program = program
  current.primitiveMode = primitiveMode
  current.vertexCount = 0
}

function endTransformFeedback({ feedback: { current, activeObjects } }: Context): void {
  if (!current.program) throwInvalidOperation('transform feedback is not active')
  current.program.activeFeedbackCount--
  activeObjects.delete(current)
  current.program = null
  current.isPaused = false
}

function pauseTransformFeedback({ feedback: { current } }: Context): void {
  if (!current.isCapturing) throwInvalidOperation('transform feedback is not active, or is already paused')
  current.isPaused = true
}

function resumeTransformFeedback({ feedback: { current }, programs }: Context): void {
  if (!current.isPaused) throwInvalidOperation('transform feedback is not paused')
  if (current.program !== programs.current)
    throwInvalidOperation('the program in use is not the one that transform feedback began with')
  current.isPaused = false
}

const nullableFeedback = nullable(instance(GlTransformFeedback))
const requires = ['webgl2'] as const

const PARAMETERS: ParameterTable = {
  [GL.TRANSFORM_FEEDBACK_BINDING]: {
    requires,
    get: ({ feedback: { current, defaultObject } }) => (current === defaultObject ? null : current.handle),
  },
  [GL.TRANSFORM_FEEDBACK_ACTIVE]: { requires, get: ({ feedback }) => feedback.current.isActive },
  [GL.TRANSFORM_FEEDBACK_PAUSED]: { requires, get: ({ feedback }) => feedback.current.isPaused },
}

export const FEEDBACK_API = {
  webgl2: {
    createTransformFeedback: defineCreate(GlTransformFeedback),
    deleteTransformFeedback: defineDelete(GlTransformFeedback, unbindTransformFeedback),
    isTransformFeedback: defineIs(GlTransformFeedback),
    bindTransformFeedback: defineMethod([uint, nullableFeedback], bindTransformFeedback),
    beginTransformFeedback: defineMethod([uint], beginTransformFeedback),
    endTransformFeedback: defineMethod([], endTransformFeedback),
    pauseTransformFeedback: defineMethod([], pauseTransformFeedback),
    resumeTransformFeedback: defineMethod([], resumeTransformFeedback),
  },
  parameters: PARAMETERS,
} satisfies ApiPart
