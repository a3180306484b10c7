import type { StageBuilder } from '../../ir/builder.ts'
import { suggestIdentifier, throwTypeError } from '../diagnostic.ts'
import type { Bindings, EntryPoint, Output } from '../interface.ts'
import type { FunctionNode, Variable } from '../syntax/ast.ts'
import { listComponentTypes, type Type } from '../types.ts'
import type { TranslationUnit } from '../unit.ts'
import { inlineCall } from './call.ts'
import { Context } from './context.ts'
import { lowerInitializer } from './declarations.ts'
import type { Target } from './emitter.ts'
import { bindUniform, toUniform } from './globals.ts'
import { type Argument, allocate, createValueArgument, createZero, type Operand } from './operand.ts'
import { getSignature } from './overloads.ts'
import { getGlobalPorts, getSemanticPorts, readPorts, writePorts } from './ports.ts'
import { isInput, isOutput } from './side-effects.ts'
import { checkUncalledFunctions } from './uncalled-functions.ts'

function findEntry({ functions }: TranslationUnit, { name, position }: EntryPoint): FunctionNode {
  const hint = () => suggestIdentifier(name, functions.keys(), 'Define it, or name another function.')
  return (
    functions.get(name)?.findLast((fn) => fn.body) ?? throwTypeError(position, `there is no function '${name}'`, hint())
  )
}

function isUniformParameter(parameter: Variable, type: Type): boolean {
  if (parameter.qualifiers.has('uniform') || listComponentTypes(type).includes('resource')) return true
  return !parameter.semantic && type.kind !== 'struct' && !isOutput(parameter)
}

const getParameterPorts = (parameter: Variable, type: Type) =>
  getSemanticPorts({ ...parameter, position: parameter.token, name: parameter.token.text, type, location: undefined })

/** HLSL passes a stage's inputs and outputs as the parameters and the result of its entry point. */
function lowerHlslEntry(context: Context, target: Target, fn: FunctionNode): Output[] {
  const { entry } = target
  const types = getSignature(context, fn).parameters
  const uniformArguments = (entry.arguments ?? []).map((tokens) => context.unit.parseTokens(tokens, entry.position))
  const lowerUniformArgument = (parameter: Variable, type: Type): Operand => {
    const expression = uniformArguments.shift()
    if (expression) return context.lowerValue(expression)
    return parameter.initializer
      ? lowerInitializer(context, parameter)
      : bindUniform(context, target, toUniform(parameter, type))
  }
  const args = fn.parameters.map((parameter, i): Argument => {
    const type = types[i]
    if (isUniformParameter(parameter, type))
      return createValueArgument(lowerUniformArgument(parameter, type), entry.position)
    const value = isInput(parameter)
      ? readPorts(context, target, type, getParameterPorts(parameter, type))
      : createZero(context, type)
    return { value, target: isOutput(parameter) ? allocate(context, type) : value, position: parameter.token }
  })
  if (uniformArguments.length > 0) {
    throwTypeError(
      uniformArguments[0].token,
      `'${entry.name}' has no uniform parameter for this argument`,
      'Remove it, or add the parameter.',
    )
  }
  const result = inlineCall(context, fn, args, entry.position)
  const resultPorts = getSemanticPorts({
    name: entry.name,
    position: fn.token,
    type: result.type,
    semantic: fn.semantic,
    qualifiers: new Set(),
  })
  const parameterOutputs = fn.parameters.flatMap((parameter, i) =>
    isOutput(parameter) ? writePorts(context, args[i].target, getParameterPorts(parameter, types[i])) : [],
  )
  return [...writePorts(context, result, resultPorts), ...parameterOutputs]
}

/** GLSL passes inputs and outputs as globals. Unreferenced outputs are omitted. */
function lowerGlslEntry(context: Context, target: Target, fn: FunctionNode): Output[] {
  const { entry } = target
  if (fn.parameters.length > 0)
    throwTypeError(fn.token, `'${entry.name}' cannot have parameters`, 'Use in and out variables.')
  inlineCall(context, fn, [], entry.position)
  // A GL driver rejects an error in any function. HLSL functions are checked only if called, so unused library code
  // costs no compile time.
  if (!entry.isValidated) checkUncalledFunctions(context, target)
  return context.unit.globals.flatMap((global) => {
    const operand = global.storage === 'out' ? context.globals.get(global.name) : undefined
    return typeof operand === 'object' ? writePorts(context, operand, getGlobalPorts(global)) : []
  })
}

/** Type-checks `entry` and its callees, and emits their code at the top level of `builder`. */
export function lowerEntryPoint(
  unit: TranslationUnit,
  entry: EntryPoint,
  builder: StageBuilder,
  bindings: Bindings,
): Output[] {
  const target = { entry, builder, bindings }
  const context = new Context(unit, target)
  const start = builder.body.length
  const outputs = (context.isHlsl ? lowerHlslEntry : lowerGlslEntry)(context, target, findEntry(unit, entry))
  const code = builder.body.splice(start)
  for (const statement of [...context.prologue, code].flat()) builder.body.push(statement)
  return outputs
}
