import { ShaderError, suggestIdentifier, throwTypeError, throwUnsupported } from '../diagnostic.ts'
import { callIntrinsic, getIntrinsics } from '../intrinsics/index.ts'
import type { ExpressionOf, FunctionNode } from '../syntax/ast.ts'
import type { Position, Token } from '../token.ts'
import { countComponents, type Type, VOID } from '../types.ts'
import { construct } from './construct.ts'
import type { Context, Frame } from './context.ts'
import { assign, convert, RESHAPE_COST } from './convert.ts'
import { lowerInitializer } from './declarations.ts'
import { type Argument, allocate, createValueArgument, type Operand, readOperand } from './operand.ts'
import { findDefinition, getSignature, resolveOverload } from './overloads.ts'
import { isInput, isOutput } from './side-effects.ts'
import { bindLocal, declareName, lowerBody } from './statement.ts'

const MISSING_INTRINSIC =
  /^(noise|asdouble|fma|msad4|texRECT\w*|u?int(16|64)_t\d?|(Interlocked|Wave|Quad|EvaluateAttribute)[A-Z]\w+)$/

function getCallStack({ frame }: Context): FunctionNode[] {
  const calls: FunctionNode[] = []
  for (let active = frame; active; active = active.caller) calls.unshift(active.fn)
  return calls
}

function rejectRecursion(context: Context, fn: FunctionNode, position: Position): void {
  const calls = getCallStack(context)
  if (!calls.includes(fn)) return
  const cycle = [...calls.slice(calls.indexOf(fn)), fn].map((call) => call.token.text).join(' -> ')
  throw new ShaderError('shader-limit', position, `shaders cannot use recursion: ${cycle}`, 'Write it as a loop.')
}

function lowerFunctionBody(context: Context, frame: Frame): Operand {
  const { fn, result } = frame
  const { body = [] } = fn
  const { returnCount } = context.unit.sideEffects.getSummary(fn)
  if (returnCount === 0 && result.type !== VOID) {
    throwTypeError(
      fn.token,
      `'${fn.token.text}' must return a ${context.formatType(result.type)}`,
      'Add a return statement.',
    )
  }
  // In HLSL a local may shadow a parameter; in GLSL they share a scope.
  const lower = () =>
    context.isHlsl ? context.withScope(() => lowerBody(context, frame, body)) : lowerBody(context, frame, body)
  if (returnCount === Number(body.at(-1)?.kind === 'return')) {
    lower()
    return frame.result
  }
  frame.result = allocate(context, result.type)
  context.builder.block((label) => {
    frame.returnLabel = label
    lower()
  })
  return readOperand(context, frame.result)
}

/** Inlines the body of `fn`, with copy-in, copy-out argument passing. */
export function inlineCall(context: Context, fn: FunctionNode, args: readonly Argument[], position: Position): Operand {
  rejectRecursion(context, fn, position)
  context.inlined.add(fn)
  const { parameters: types, result: type } = getSignature(context, fn)
  context.chargeBudget(
    types.reduce((sum, parameter) => sum + 1 + countComponents(parameter), countComponents(type)),
    position,
  )
  const frame: Frame = { fn, caller: context.frame, result: { type, components: [] } }
  return context.withFileScope(() => {
    const locals = fn.parameters.map((parameter, i) => {
      const value = isInput(parameter) ? convert(context, args[i].value, types[i], args[i].position) : undefined
      if (value && !isOutput(parameter)) return bindLocal(context, frame, parameter, value)
      return declareName(context, parameter.token, allocate(context, types[i], value))
    })
    const result = lowerFunctionBody(context, frame)
    for (const [i, parameter] of fn.parameters.entries()) {
      if (isOutput(parameter)) assign(context, args[i].target, readOperand(context, locals[i]), args[i].position)
    }
    return result
  }, frame)
}

export function lowerArguments(context: Context, node: ExpressionOf<'call' | 'method'>): Argument[] {
  return node.args.map((arg): Argument => {
    const target = context.lowerOperand(arg)
    context.chargeBudget(target.components.length, arg.token)
    return { target, value: readOperand(context, target), position: arg.token }
  })
}

function callFunction(context: Context, fn: FunctionNode, args: readonly Argument[], token: Token): Operand {
  const definition =
    findDefinition(context, fn) ??
    throwTypeError(token, `'${token.text}' has no body`, 'Define it, or include the file that does.')
  const defaults = fn.parameters.slice(args.length).map((parameter) =>
    createValueArgument(
      context.withFileScope(() => lowerInitializer(context, parameter)),
      token,
    ),
  )
  return inlineCall(context, definition, [...args, ...defaults], token)
}

function throwUnresolvedCall(context: Context, token: Token, args: readonly Type[]): never {
  const { functions } = context.unit
  const formatTypes = (types: readonly Type[]) =>
    `(${types.map((type) => context.formatType(type).slice(1, -1)).join(', ')})`
  const signatures = functions
    .get(token.text)
    ?.slice(0, 8)
    .map((fn) => formatTypes(getSignature(context, fn).parameters))
  if (signatures)
    throwTypeError(
      token,
      `'${token.text}' cannot take ${formatTypes(args)}`,
      `It takes ${[...new Set(signatures)].join(' or ')}.`,
    )
  if (context.isHlsl && MISSING_INTRINSIC.test(token.text))
    throwUnsupported(token, `the intrinsic ${token.text}`, 'Define a function of this name.')
  const knownNames = [...functions.keys(), ...getIntrinsics(context).keys(), ...context.unit.dialect.types.keys()]
  return throwTypeError(
    token,
    `unknown function '${token.text}'`,
    suggestIdentifier(token.text, knownNames, 'Define it, or include the file that does.'),
  )
}

/** `name(args)`: a struct's constructor, a function of the shader, or an intrinsic. */
export function lowerCall(context: Context, node: ExpressionOf<'call'>): Operand {
  const { token } = node
  const args = lowerArguments(context, node)
  const values = args.map((arg) => arg.value)
  const overloads = context.unit.functions.get(token.text) ?? []
  // In GLSL, a local struct hides a function.
  const constructed = overloads.length === 0 || !context.isHlsl ? context.scope.findType(token.text) : undefined
  if (constructed) return construct(context, constructed, values, token)

  // A user function overrides an intrinsic of the same name where it matches, except in calls from its own body.
  const intrinsic = getIntrinsics(context).get(token.text)
  const active = intrinsic && overloads.length > 0 ? getCallStack(context) : []
  const types = values.map((value) => value.type)
  context.chargeBudget(overloads.length, token)
  const best = resolveOverload(
    context,
    overloads.filter((fn) => !active.includes(fn)),
    types,
  )
  const matchesIntrinsicArity =
    intrinsic && args.length >= intrinsic.minArgumentCount && args.length <= intrinsic.maxArgumentCount
  if (best && (!matchesIntrinsicArity || best.cost < RESHAPE_COST)) return callFunction(context, best.fn, args, token)
  return intrinsic ? callIntrinsic(context, intrinsic, args, token) : throwUnresolvedCall(context, token, types)
}
