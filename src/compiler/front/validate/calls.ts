// Calls of constructors, user functions and built-in functions.

import { throwViolation } from '../diagnostic.ts'
import { construct } from '../lower/construct.ts'
import type { ExpressionOf } from '../syntax/ast.ts'
import type { Token } from '../token.ts'
import type { Type } from '../types.ts'
import { inferCallType, isTextureFunction } from './built-in-functions.ts'
import { evaluateComponents, resolveType } from './resolve-type.ts'
import { contains, getTypeName, inferType, isInteger } from './type-rules.ts'
import { Constness, type Typed, type Validator } from './validator.ts'

/** The result of a pure operation on `operands`. */
export function deriveResult(type: Type, operands: readonly Typed[]): Typed {
  let constness: number = Constness.Constant
  for (const operand of operands) constness = Math.min(constness, operand.constness)
  return { type, constness }
}

export function checkWritable(validator: Validator, { isWritable, variable }: Typed, token: Token): void {
  if (!validator.currentFunction) throwViolation(token, 'a global initializer cannot modify a variable')
  if (isWritable) return
  const isLoopIndex = variable?.constness === Constness.LoopIndex
  throwViolation(token, isLoopIndex ? 'a loop body cannot modify the loop index' : 'l-value required')
}

function checkConstruction(token: Token, type: Type, args: readonly Typed[]): Typed {
  const types = args.map((arg) => arg.type)
  if (contains(type, 'sampler')) throwViolation(token, 'a constructor cannot take a sampler')
  if (type.kind === 'matrix' && types.length > 1 && types.some(({ kind }) => kind === 'matrix'))
    throwViolation(token, 'a matrix must be the only argument of a matrix constructor')
  inferType(getTypeName(type), types, token, (context, operands) => construct(context, type, operands, token))
  return deriveResult(type, args)
}

export function checkConstructor(validator: Validator, node: ExpressionOf<'construct'>): Typed {
  const type = resolveType(validator, node.type, node.args.length)
  return checkConstruction(
    node.token,
    type,
    node.args.map((arg) => validator.checkExpression(arg)),
  )
}

function checkTexelOffset(validator: Validator, node: ExpressionOf<'call'>, args: readonly Typed[]): void {
  const { minTexelOffset, maxTexelOffset } = validator.limits
  const index = args.findLastIndex((arg) => isInteger(arg.type))
  if (args[index].constness !== Constness.Constant) throwViolation(node.token, 'the texel offset must be constant')
  for (const offset of evaluateComponents(validator, node.args[index])) {
    if (offset < minTexelOffset || offset > maxTexelOffset)
      throwViolation(node.token, `the texel offset ${offset} is outside ${minTexelOffset} to ${maxTexelOffset}`)
  }
}

function checkBuiltInCall(validator: Validator, node: ExpressionOf<'call'>, args: readonly Typed[]): Typed {
  const { token } = node
  const types = args.map((arg) => arg.type)
  const type = inferCallType(validator, token, types)
  if (token.text === 'modf') checkWritable(validator, args[1], token)
  if (isTextureFunction(token.text)) {
    if (!validator.currentFunction) throwViolation(token, 'a global initializer cannot read a texture')
    if (token.text.endsWith('Offset')) checkTexelOffset(validator, node, args)
  }
  return deriveResult(type, args)
}

export function checkCall(validator: Validator, node: ExpressionOf<'call'>): Typed {
  const { token } = node
  const args = node.args.map((arg) => validator.checkExpression(arg))
  const symbol = validator.findSymbol(token.text)
  if (symbol?.kind === 'struct') return checkConstruction(token, symbol.type, args)
  if (symbol && symbol.kind !== 'function') throwViolation(token, 'expected a function name')
  const overload = symbol?.overloads.get(validator.getTypesKey(args))
  if (!overload) return checkBuiltInCall(validator, node, args)
  const caller = validator.currentFunction ?? throwViolation(token, 'a global initializer cannot call a user function')
  if (!caller.callees.has(overload)) caller.callees.set(overload, token)
  for (const [i, { qualifiers }] of overload.parameters.entries())
    if (qualifiers.has('out') || qualifiers.has('inout')) checkWritable(validator, args[i], node.args[i].token)
  return { type: overload.result, constness: Constness.None }
}
