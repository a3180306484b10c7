// The methods that describe a program and its active variables.

import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import type { Gated } from '../core/context-base.ts'
import { sequence, string, uint } from '../core/idl.ts'
import { createRecord } from '../core/interfaces.ts'
import { defineMethod, GETTER, type Method, type Methods } from '../method.ts'
import {
  checkCharacters,
  checkLocationName,
  defineGetParameter,
  defineGetter,
  getItem,
  programArgument,
  requireExecutable,
  stringSequence,
} from './arguments.ts'
import type { UniformBlockInput } from './executable.ts'
import type { LinkedProgram } from './link/link-shaders.ts'
import type { ActiveBlock, ActiveUniform } from './link/uniform-layout.ts'
import type { GlProgram } from './state.ts'
import { type ActiveInfo, describeLeaf, findElement, getTypeEnum } from './variables.ts'

const uintSequence = sequence(uint)
const LOCATION_GETTER = { ...GETTER, errorResult: -1 }

const UNIFORM_PARAMETERS: Record<GLenum, Gated & { get(uniform: ActiveUniform): unknown }> = {
  [GL.UNIFORM_TYPE]: { get: ({ type }) => getTypeEnum(type) },
  [GL.UNIFORM_SIZE]: { get: ({ length = 1 }) => length },
  [GL.UNIFORM_BLOCK_INDEX]: { get: ({ blockIndex }) => blockIndex },
  [GL.UNIFORM_OFFSET]: { get: ({ byteOffset }) => byteOffset },
  [GL.UNIFORM_ARRAY_STRIDE]: { get: ({ arrayStride }) => arrayStride },
  [GL.UNIFORM_MATRIX_STRIDE]: { get: ({ matrixStride }) => matrixStride },
  [GL.UNIFORM_IS_ROW_MAJOR]: { get: ({ isRowMajor }) => isRowMajor },
}

const BLOCK_PARAMETERS: Record<GLenum, Gated & { get(block: ActiveBlock, input: UniformBlockInput): unknown }> = {
  [GL.UNIFORM_BLOCK_BINDING]: { get: (_, { binding }) => binding },
  [GL.UNIFORM_BLOCK_DATA_SIZE]: { get: ({ byteLength }) => byteLength },
  [GL.UNIFORM_BLOCK_ACTIVE_UNIFORMS]: { get: ({ uniformIndices }) => uniformIndices.length },
  [GL.UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES]: { get: ({ uniformIndices }) => Uint32Array.from(uniformIndices) },
  [GL.UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER]: { get: ({ referencingStages }) => referencingStages.has('vertex') },
  [GL.UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER]: {
    get: ({ referencingStages }) => referencingStages.has('fragment'),
  },
}

/** Undefined if `program` is not linked. It then has no active variables. */
function getLinkedProgram(context: Context, program: GlProgram): LinkedProgram | undefined {
  context.checkProgramOrShader(program)
  return program.executable?.linked
}

function defineGetActiveInfo(get: (linked: LinkedProgram | undefined, index: number) => ActiveInfo): Method {
  const run = (context: Context, program: GlProgram, index: number) =>
    createRecord('WebGLActiveInfo', get(getLinkedProgram(context, program), index))
  return defineMethod([programArgument, uint], run, GETTER)
}

function getAttribLocation(context: Context, program: GlProgram, name: string): number {
  context.checkProgramOrShader(program)
  checkLocationName(context, name)
  return requireExecutable(context, program).attributeLocations.get(name) ?? -1
}

function getFragDataLocation(context: Context, program: GlProgram, name: string): number {
  const { variable, index = 0 } = findElement(requireExecutable(context, program).linked.outputs, name) ?? {}
  return variable ? variable.location + index : -1
}

function getUniformIndices(context: Context, program: GlProgram, names: string[]): number[] {
  const linked = getLinkedProgram(context, program)
  return names.map((name) => {
    const { variable, index = 0 } = (linked && findElement(linked.uniformsByName, name)) ?? {}
    return variable && index === 0 ? variable.index : GL.INVALID_INDEX
  })
}

function getActiveUniforms(context: Context, program: GlProgram, indices: number[], pname: GLenum): unknown[] {
  const uniforms = getLinkedProgram(context, program)?.uniforms ?? []
  const { get } = context.lookUpEnum(UNIFORM_PARAMETERS, 'pname', pname)
  return indices.map((index) => get(getItem(uniforms, 'an element of uniformIndices', index)))
}

function getUniformBlockIndex(context: Context, program: GlProgram, name: string): number {
  const blocks = getLinkedProgram(context, program)?.blocks ?? []
  checkCharacters(name)
  return blocks.findIndex((block) => block.name === name || block.name === `${name}[0]`) >>> 0
}

function getActiveUniformBlockParameter(context: Context, program: GlProgram, index: number, pname: GLenum): unknown {
  const { linked, uniformBlocks } = requireExecutable(context, program)
  const block = getItem(linked.blocks, 'uniformBlockIndex', index)
  return context.lookUpEnum(BLOCK_PARAMETERS, 'pname', pname).get(block, uniformBlocks[index])
}

function getActiveUniformBlockName(context: Context, program: GlProgram, index: number): string {
  return getItem(requireExecutable(context, program).linked.blocks, 'uniformBlockIndex', index).name
}

function getTransformFeedbackVarying(context: Context, program: GlProgram, index: number): object {
  return createRecord('WebGLActiveInfo', getItem(requireExecutable(context, program).feedback.varyings, 'index', index))
}

export const INTROSPECTION_METHODS = {
  getAttachedShaders: defineGetter(programArgument, ({ attachedShaders }) =>
    attachedShaders.map(({ handle }) => handle),
  ),
  getProgramInfoLog: defineGetter(programArgument, ({ infoLog }) => infoLog),
  getProgramParameter: defineGetParameter(programArgument, {
    [GL.DELETE_STATUS]: { get: ({ isDeleted }) => isDeleted },
    [GL.LINK_STATUS]: { get: ({ executable }) => executable !== null },
    [GL.VALIDATE_STATUS]: { get: ({ isValidated }) => isValidated },
    [GL.ATTACHED_SHADERS]: { get: ({ attachedShaders }) => attachedShaders.length },
    [GL.ACTIVE_ATTRIBUTES]: { get: ({ executable }) => executable?.linked.attributeInfos.length ?? 0 },
    [GL.ACTIVE_UNIFORMS]: { get: ({ executable }) => executable?.linked.uniforms.length ?? 0 },
    [GL.ACTIVE_UNIFORM_BLOCKS]: {
      requires: ['webgl2'],
      get: ({ executable }) => executable?.uniformBlocks.length ?? 0,
    },
    [GL.TRANSFORM_FEEDBACK_VARYINGS]: {
      requires: ['webgl2'],
      get: ({ executable }) => executable?.feedback.varyings.length ?? 0,
    },
    [GL.TRANSFORM_FEEDBACK_BUFFER_MODE]: {
      requires: ['webgl2'],
      get: ({ executable, feedbackRequest }) => (executable?.feedback ?? feedbackRequest).mode,
    },
  }),
  getActiveAttrib: defineGetActiveInfo((linked, index) => getItem(linked?.attributeInfos ?? [], 'index', index)),
  getActiveUniform: defineGetActiveInfo((linked, index) =>
    describeLeaf(getItem(linked?.uniforms ?? [], 'index', index)),
  ),
  getAttribLocation: defineMethod([programArgument, string], getAttribLocation, LOCATION_GETTER),
} satisfies Methods

export const WEBGL2_INTROSPECTION_METHODS = {
  getFragDataLocation: defineMethod([programArgument, string], getFragDataLocation, LOCATION_GETTER),
  getUniformIndices: defineMethod([programArgument, stringSequence], getUniformIndices, GETTER),
  getActiveUniforms: defineMethod([programArgument, uintSequence, uint], getActiveUniforms, GETTER),
  getUniformBlockIndex: defineMethod([programArgument, string], getUniformBlockIndex, { ...GETTER, errorResult: 0 }),
  getActiveUniformBlockParameter: defineMethod([programArgument, uint, uint], getActiveUniformBlockParameter, GETTER),
  getActiveUniformBlockName: defineMethod([programArgument, uint], getActiveUniformBlockName, GETTER),
  getTransformFeedbackVarying: defineMethod([programArgument, uint], getTransformFeedbackVarying, GETTER),
} satisfies Methods
