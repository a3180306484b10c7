// The methods that build, link and use a program.

import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { Dirty } from '../core/context-base.ts'
import { checkRange, throwInvalidEnum, throwInvalidOperation } from '../core/error.ts'
import { nullable, string, uint } from '../core/idl.ts'
import { GL_LIMITS } from '../core/limits.ts'
import { replaceReference } from '../core/object.ts'
import { defineMethod, type Methods } from '../method.ts'
import { defineCreate, defineDelete, defineIs } from '../object-methods.ts'
import {
  checkLocationName,
  getItem,
  hasReservedPrefix,
  programArgument,
  requireExecutable,
  shaderArgument,
  stringSequence,
} from './arguments.ts'
import { Executable } from './executable.ts'
import { catchLinkError } from './link/error.ts'
import { linkShaders } from './link/link-shaders.ts'
import { GlProgram, type GlShader } from './state.ts'

const nullableProgram = nullable(programArgument)
const KEEPS_DRAW_STATE = { dirty: Dirty.None }
const PROGRAM_DIRTY = Dirty.Pipeline | Dirty.Attributes | Dirty.Textures | Dirty.UniformBuffers

function attachShader(context: Context, program: GlProgram, shader: GlShader): void {
  context.checkProgramOrShader(program)
  context.checkProgramOrShader(shader)
  if (program.shaders[shader.stage]) throwInvalidOperation(`the program already has a ${shader.stage} shader`)
  program.shaders[shader.stage] = replaceReference(null, shader)
}

function detachShader(context: Context, program: GlProgram, shader: GlShader): void {
  context.checkProgramOrShader(program)
  context.checkProgramOrShader(shader)
  if (program.shaders[shader.stage] !== shader) throwInvalidOperation('the shader is not attached to the program')
  program.shaders[shader.stage] = replaceReference(shader, null)
}

function bindAttribLocation(context: Context, program: GlProgram, index: number, name: string): void {
  context.checkProgramOrShader(program)
  checkLocationName(context, name)
  if (hasReservedPrefix(name)) throwInvalidOperation(`name is '${name}', which has a reserved prefix`)
  checkRange('index', index, 0, GL_LIMITS.vertexAttributes - 1)
  program.attributeBindings.set(name, index)
}

/** Engines label shaders with a macro. three.js leaves SHADER_NAME empty for a material that has no name. */
const NAME_PATTERNS = [/#define[ \t]+SHADER_NAME[ \t]+(\S.*)/, /#define[ \t]+SHADER_TYPE[ \t]+(\S.*)/]

function findShaderName({ shaders }: GlProgram): string | null {
  for (const pattern of NAME_PATTERNS) {
    const match = pattern.exec(shaders.fragment?.source ?? '') ?? pattern.exec(shaders.vertex?.source ?? '')
    if (match) return match[1].trimEnd()
  }
  return null
}

function linkProgram(context: Context, program: GlProgram): void {
  context.checkProgramOrShader(program)
  if (program.activeFeedbackCount > 0) throwInvalidOperation('an active transform feedback object uses the program')
  const { shaders, feedbackRequest, attributeBindings } = program
  const linked = linkShaders(shaders.vertex?.compiled, shaders.fragment?.compiled, feedbackRequest)
  const result =
    typeof linked === 'string'
      ? linked
      : catchLinkError(() => new Executable(linked, attributeBindings, findShaderName(program)))
  program.executable = typeof result === 'string' ? null : result
  program.infoLog = typeof result === 'string' ? result : ''
  program.isValidated = false
}

function useProgram(context: Context, program: GlProgram | null): void {
  const { programs, feedback } = context
  context.checkObject(program)
  if (program) requireExecutable(context, program)
  if (feedback.current.isCapturing) throwInvalidOperation('transform feedback is active and not paused')
  if (programs.current === program) return
  programs.current = replaceReference(programs.current, program)
  context.dirty |= PROGRAM_DIRTY
}

function validateProgram(context: Context, program: GlProgram): void {
  context.checkProgramOrShader(program)
  if (!program.executable) return
  const conflict = program.executable.findSamplerConflict()
  program.isValidated = !conflict
  program.infoLog = conflict ? `ERROR: ${conflict}\n` : ''
}

function setFeedbackVaryings(context: Context, program: GlProgram, names: string[], mode: GLenum): void {
  context.checkProgramOrShader(program)
  if (mode === GL.SEPARATE_ATTRIBS) checkRange('the length of varyings', names.length, 0, GL_LIMITS.feedbackBuffers)
  else if (mode !== GL.INTERLEAVED_ATTRIBS) throwInvalidEnum('bufferMode', mode)
  program.feedbackRequest = { mode, names }
}

function setUniformBlockBinding(context: Context, program: GlProgram, blockIndex: number, binding: number): void {
  const block = getItem(requireExecutable(context, program).uniformBlocks, 'uniformBlockIndex', blockIndex)
  checkRange('uniformBlockBinding', binding, 0, GL_LIMITS.uniformBufferBindings - 1)
  block.binding = binding
}

export const PROGRAM_METHODS = {
  createProgram: defineCreate(GlProgram),
  deleteProgram: defineDelete(GlProgram),
  isProgram: defineIs(GlProgram, ({ isDestroyed }) => !isDestroyed),
  attachShader: defineMethod([programArgument, shaderArgument], attachShader, KEEPS_DRAW_STATE),
  detachShader: defineMethod([programArgument, shaderArgument], detachShader, KEEPS_DRAW_STATE),
  bindAttribLocation: defineMethod([programArgument, uint, string], bindAttribLocation, KEEPS_DRAW_STATE),
  linkProgram: defineMethod([programArgument], linkProgram, { dirty: PROGRAM_DIRTY }),
  useProgram: defineMethod([nullableProgram], useProgram, KEEPS_DRAW_STATE),
  validateProgram: defineMethod([programArgument], validateProgram, KEEPS_DRAW_STATE),
} satisfies Methods

export const WEBGL2_PROGRAM_METHODS = {
  transformFeedbackVaryings: defineMethod(
    [programArgument, stringSequence, uint],
    setFeedbackVaryings,
    KEEPS_DRAW_STATE,
  ),
  uniformBlockBinding: defineMethod([programArgument, uint, uint], setUniformBlockBinding, {
    dirty: Dirty.UniformBuffers,
  }),
} satisfies Methods
