// Function declarations and the call graph.

import { ShaderError, throwViolation } from '../diagnostic.ts'
import type { FunctionNode, Variable } from '../syntax/ast.ts'
import type { Token } from '../token.ts'
import { isSameType, type Type, VOID } from '../types.ts'
import { inferCallType, isBuiltInFunction } from './built-in-functions.ts'
import { checkQualifiers, resolvePrecision } from './qualifiers.ts'
import { getBaseNode, isCopyable, resolveType, resolveVariable } from './resolve-type.ts'
import { checkStatements } from './statements.ts'
import { contains } from './type-rules.ts'
import { createVariable, type Overload, type Validator, type VariableSymbol } from './validator.ts'

const MAX_CALL_DEPTH = 256
const MAX_PARAMETER_COUNT = 255
const PASSING_QUALIFIERS = ['const', 'out', 'inout']

function checkParameter(validator: Validator, node: Variable): VariableSymbol {
  const { token } = node
  if (token.text) validator.checkIdentifier(token)
  checkQualifiers(node.qualifierList, 'a parameter')
  if (node.initializer) throwViolation(token, 'a parameter cannot have an initializer')
  if (getBaseNode(node.type).kind === 'struct') throwViolation(token, 'a parameter cannot define a struct')
  const { type, qualifiers } = resolveVariable(validator, node)
  const isOutput = qualifiers.has('out') || qualifiers.has('inout')
  if (isOutput && (qualifiers.has('const') || contains(type, 'sampler')))
    throwViolation(token, 'an output parameter cannot be const or contain a sampler')
  qualifiers.delete('in')
  return createVariable(token, type, qualifiers)
}

function resolveResult(validator: Validator, { result: node, qualifierList, token }: FunctionNode): Type {
  checkQualifiers(qualifierList, 'a return type')

  const type = resolveType(validator, node)
  resolvePrecision(validator, qualifierList, type, token)
  if (type !== VOID && !isCopyable(validator, type))
    throwViolation(token, `cannot return ${validator.formatType(type)}`)
  return type
}

/** Version 100 lets a shader overload a built-in function with other parameter types. */
function redeclaresBuiltIn(validator: Validator, token: Token, types: readonly Type[]): boolean {
  if (!isBuiltInFunction(validator, token.text)) return false
  try {
    if (validator.version === 100) inferCallType(validator, token, types)
    return true
  } catch (error) {
    if (error instanceof ShaderError) return false
    throw error
  }
}

function declareOverload(validator: Validator, token: Token, result: Type, parameters: VariableSymbol[]): Overload {
  let symbol = validator.scope.symbols.get(token.text)
  if (symbol?.kind !== 'function') {
    symbol = { kind: 'function', overloads: new Map() }
    validator.declareSymbol(token, symbol)
  }
  const key = validator.getTypesKey(parameters)
  const previous = symbol.overloads.get(key)
  if (!previous) {
    const overload = { token, result, parameters, callees: new Map(), isDefined: false, hasPrototype: false }
    symbol.overloads.set(key, overload)
    validator.overloads.push(overload)
    return overload
  }
  const isPassedEqually = ({ qualifiers }: VariableSymbol, i: number) =>
    PASSING_QUALIFIERS.every((word) => qualifiers.has(word) === parameters[i].qualifiers.has(word))
  if (!isSameType(previous.result, result) || !previous.parameters.every(isPassedEqually))
    throwViolation(token, 'the return type or the parameter qualifiers differ from an earlier declaration')
  return previous
}

export function checkFunction(validator: Validator, node: FunctionNode): void {
  const { token, body } = node

  if (node.parameters.length > MAX_PARAMETER_COUNT)
    throwViolation(
      token,
      `the function has ${node.parameters.length} parameters, and the limit is ${MAX_PARAMETER_COUNT}`,
    )
  const result = resolveResult(validator, node)
  const parameters = node.parameters.map((parameter) => checkParameter(validator, parameter))
  const types = parameters.map(({ type }) => type)
  if (token.text === 'main' && (result !== VOID || types.length > 0)) throwViolation(token, "expected 'void main()'")
  if (redeclaresBuiltIn(validator, token, types)) throwViolation(token, 'a built-in function cannot be redeclared')
  const overload = declareOverload(validator, token, result, parameters)
  if (body ? overload.isDefined : overload.hasPrototype && validator.version === 100)
    throwViolation(token, 'redefinition')
  overload[body ? 'isDefined' : 'hasPrototype'] = true
  if (!body) return
  validator.withScope(() => {
    for (const parameter of parameters) if (parameter.name) validator.declareSymbol(parameter.token, parameter)
    validator.currentFunction = overload
    validator.hasReturn = false
    checkStatements(validator, body)
    if (result !== VOID && !validator.hasReturn) throwViolation(token, 'the function does not return a value')
    validator.currentFunction = undefined
  })
}

/** Rejects recursion, calls of undefined functions and deep call chains, in every function. */
export function checkCallGraph({ overloads }: Validator): void {
  /** The longest call chain from each function, or 0 while it is on the stack. */
  const heights = new Map<Overload, number>()
  const measureHeight = (caller: Overload, depth: number): number => {
    let height = 1
    heights.set(caller, 0)
    for (const [callee, token] of caller.callees) {
      const knownHeight = heights.get(callee)
      if (!callee.isDefined) throwViolation(token, 'the function has no definition')
      if (knownHeight === 0) throwViolation(token, 'recursion is not allowed')
      if (depth + (knownHeight ?? 1) > MAX_CALL_DEPTH)
        throwViolation(token, `calls are nested more than ${MAX_CALL_DEPTH} deep`)
      height = Math.max(height, 1 + (knownHeight ?? measureHeight(callee, depth + 1)))
    }
    heights.set(caller, height)
    return height
  }
  for (const overload of overloads) if (!heights.has(overload)) measureHeight(overload, 1)
}
