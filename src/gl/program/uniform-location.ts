// Uniform locations, `getUniformLocation` and `getUniform`.

import { INT, isNumeric, type NumericType } from '../../compiler/front/index.ts'
import type { Context } from '../context.ts'
import { throwInvalidOperation } from '../core/error.ts'
import { instance, string } from '../core/idl.ts'
import { createHandle, getInterface } from '../core/interfaces.ts'
import { defineMethod, GETTER, type Methods } from '../method.ts'
import { checkLocationName, hasReservedPrefix, programArgument, requireExecutable } from './arguments.ts'
import type { Executable } from './executable.ts'
import type { ActiveUniform } from './link/uniform-layout.ts'
import type { GlProgram } from './state.ts'
import { findElement } from './variables.ts'

/** One element of a uniform. It is valid while `executable` is its program's. */
export class UniformLocation {
  static readonly interfaceName = 'WebGLUniformLocation'
  readonly executable: Executable
  readonly uniform: ActiveUniform
  /** `int` for a sampler. */
  readonly type: NumericType
  readonly isSampler: boolean
  readonly wordOffset: number
  /** The words from this element to the end of the uniform. */
  readonly wordCount: number

  constructor(executable: Executable, uniform: ActiveUniform, index: number) {
    const { type, length = 1, wordOffset } = uniform
    this.executable = executable
    this.uniform = uniform
    this.type = isNumeric(type) ? type : INT
    this.isSampler = !isNumeric(type)
    const elementWords = this.type.count * this.type.size
    this.wordOffset = wordOffset + index * elementWords
    this.wordCount = (length - index) * elementWords
  }
}

export const locationArgument = instance(UniformLocation)

function getUniformLocation(context: Context, program: GlProgram, name: string): object | null {
  context.checkProgramOrShader(program)
  checkLocationName(context, name)
  const executable = requireExecutable(context, program)
  const { variable, index = 0 } = findElement(executable.linked.uniformsByName, name) ?? {}
  if (!variable || variable.blockIndex >= 0 || hasReservedPrefix(name)) return null
  return createHandle(new UniformLocation(executable, variable, index), getInterface(UniformLocation.interfaceName))
}

const ARRAY_TYPES = { float: Float32Array, int: Int32Array, uint: Uint32Array, bool: Int32Array }

function getUniform(context: Context, program: GlProgram, { executable, type, wordOffset }: UniformLocation): unknown {
  context.checkProgramOrShader(program)
  if (program.executable !== executable) throwInvalidOperation("location is not from the program's last link")
  const words = executable.uniformWords.slice(wordOffset, wordOffset + type.count * type.size)
  const values = type.scalar === 'bool' ? Array.from(words, Boolean) : new ARRAY_TYPES[type.scalar](words.buffer)
  return type.kind === 'scalar' ? values[0] : values
}

export const LOCATION_METHODS = {
  getUniformLocation: defineMethod([programArgument, string], getUniformLocation, GETTER),
  getUniform: defineMethod([programArgument, locationArgument], getUniform, GETTER),
} satisfies Methods
