// Conversions and checks that the methods of shaders and programs share.

import { EXTENSIONS } from '../constants/extensions.ts'
import type { Context } from '../context.ts'
import type { Gated } from '../core/context-base.ts'
import { checkRange, throwInvalidOperation, throwInvalidValue } from '../core/error.ts'
import { instance, sequence, string, uint } from '../core/idl.ts'
import type { GlObject } from '../core/object.ts'
import { defineMethod, GETTER, type Method } from '../method.ts'
import type { Executable } from './executable.ts'
import { GlProgram, GlShader } from './state.ts'

const { COMPLETION_STATUS_KHR } = EXTENSIONS.KHR_parallel_shader_compile.constants

/** Anything but the characters of GLSL ES source. */
const INVALID_CHARACTER = /[^\t-\r -~]|["$'@\\`]/

export const programArgument = instance(GlProgram)
export const shaderArgument = instance(GlShader)
export const stringSequence = sequence(string)

/** The executable of a valid, linked `program`. */
export function requireExecutable(context: Context, program: GlProgram): Executable {
  context.checkProgramOrShader(program)
  return program.executable ?? throwInvalidOperation('the program is not linked')
}

export function checkCharacters(name: string): void {
  if (INVALID_CHARACTER.test(name)) throwInvalidValue('name has a character that is not valid in GLSL')
}

export function checkLocationName(context: Context, name: string): void {
  checkRange('the length of name', name.length, 0, context.version === 1 ? 256 : 1024)
  checkCharacters(name)
}

export const hasReservedPrefix = (name: string): boolean => /^(gl|webgl|_webgl)_/.test(name)

/** `items[index]`, or INVALID_VALUE. */
export function getItem<Item>(items: readonly Item[], parameterName: string, index: number): Item {
  return items[index] ?? throwInvalidValue(`${parameterName} is ${index}, and must be less than ${items.length}`)
}

/** Defines a method whose only argument is a shader or a program. */
export function defineGetter<Target extends GlObject>(
  convert: (value: unknown) => Target,
  get: (object: Target) => unknown,
): Method {
  const run = (context: Context, object: Target) => {
    context.checkProgramOrShader(object)
    return get(object)
  }
  return defineMethod([convert], run, GETTER)
}

/** Defines `getShaderParameter` or `getProgramParameter`. Compilation and linking are synchronous, so always complete. */
export function defineGetParameter<Target extends GlObject>(
  convert: (value: unknown) => Target,
  table: Readonly<Record<GLenum, Gated & { get(object: Target): unknown }>>,
): Method {
  const parameters: typeof table = {
    ...table,
    [COMPLETION_STATUS_KHR]: { requires: ['KHR_parallel_shader_compile'], get: () => true },
  }
  const getParameter = (context: Context, object: Target, pname: GLenum): unknown => {
    if (context.isLost) return pname === COMPLETION_STATUS_KHR || null
    context.checkProgramOrShader(object)
    return context.lookUpEnum(parameters, 'pname', pname).get(object)
  }
  return defineMethod([convert, uint], getParameter, { ...GETTER, runsWhenLost: true })
}
