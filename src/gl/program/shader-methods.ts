import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { Dirty } from '../core/context-base.ts'
import { throwInvalidEnum } from '../core/error.ts'
import { string, uint } from '../core/idl.ts'
import { createRecord } from '../core/interfaces.ts'
import { defineMethod, GETTER, type Methods } from '../method.ts'
import { defineDelete, defineIs } from '../object-methods.ts'
import { defineGetParameter, defineGetter, shaderArgument } from './arguments.ts'
import { compileSource } from './compile.ts'
import { GlShader } from './state.ts'

/** Every precision qualifier computes in 32 bits. */
const FLOAT_FORMAT = { rangeMin: 127, rangeMax: 127, precision: 23 }
const INT_FORMAT = { rangeMin: 31, rangeMax: 30, precision: 0 }

const PRECISION_FORMATS: Readonly<Record<GLenum, object | undefined>> = {
  [GL.LOW_FLOAT]: FLOAT_FORMAT,
  [GL.MEDIUM_FLOAT]: FLOAT_FORMAT,
  [GL.HIGH_FLOAT]: FLOAT_FORMAT,
  [GL.LOW_INT]: INT_FORMAT,
  [GL.MEDIUM_INT]: INT_FORMAT,
  [GL.HIGH_INT]: INT_FORMAT,
}

function checkShaderType(parameterName: string, type: GLenum): void {
  if (type !== GL.VERTEX_SHADER && type !== GL.FRAGMENT_SHADER) throwInvalidEnum(parameterName, type)
}

function createShader(context: Context, type: GLenum): object {
  if (!context.isLost) checkShaderType('type', type)
  return new GlShader(context.owner, type).handle
}

function setShaderSource(context: Context, shader: GlShader, source: string): void {
  context.checkProgramOrShader(shader)
  shader.source = source
}

function compileShader(context: Context, shader: GlShader): void {
  context.checkProgramOrShader(shader)
  shader.compiled = compileSource(context, shader.stage, shader.source)
}

function getShaderPrecisionFormat(_: Context, shaderType: GLenum, precisionType: GLenum): object {
  checkShaderType('shadertype', shaderType)
  const format = PRECISION_FORMATS[precisionType] ?? throwInvalidEnum('precisiontype', precisionType)
  return createRecord('WebGLShaderPrecisionFormat', format)
}

export const SHADER_METHODS = {
  createShader: defineMethod([uint], createShader, { ...GETTER, runsWhenLost: true }),
  deleteShader: defineDelete(GlShader),
  isShader: defineIs(GlShader, ({ isDestroyed }) => !isDestroyed),
  shaderSource: defineMethod([shaderArgument, string], setShaderSource, { dirty: Dirty.None }),
  compileShader: defineMethod([shaderArgument], compileShader, { dirty: Dirty.None }),
  getShaderSource: defineGetter(shaderArgument, ({ source }) => source),
  getShaderInfoLog: defineGetter(shaderArgument, ({ compiled }) =>
    compiled?.result.isValid === false ? compiled.result.infoLog : '',
  ),
  getShaderParameter: defineGetParameter(shaderArgument, {
    [GL.SHADER_TYPE]: { get: ({ type }) => type },
    [GL.DELETE_STATUS]: { get: ({ isDeleted }) => isDeleted },
    [GL.COMPILE_STATUS]: { get: ({ compiled }) => compiled?.result.isValid ?? false },
  }),
  getShaderPrecisionFormat: defineMethod([uint, uint], getShaderPrecisionFormat, GETTER),
} satisfies Methods
