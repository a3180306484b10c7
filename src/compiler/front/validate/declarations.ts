// Variable declarations, in functions and at file scope.

import { throwViolation } from '../diagnostic.ts'
import type { Declaration, Variable } from '../syntax/ast.ts'
import { isSameType } from '../types.ts'
import { redeclareBuiltIn } from './built-in-variables.ts'
import { checkQualifiers, type DeclarationKind, hasQualifier, resolvePrecision } from './qualifiers.ts'
import { getBaseNode, isCopyable, resolveType, resolveVariable } from './resolve-type.ts'
import { checkInterfaceVariable } from './stage-interface.ts'
import { contains } from './type-rules.ts'
import { Constness, createVariable, type Validator, type VariableSymbol } from './validator.ts'

function getDeclarationKind({ currentFunction, version, isVertex }: Validator, node: Declaration): DeclarationKind {
  const has = (word: string) => hasQualifier(node.qualifierList, word)
  if (currentFunction) return 'a local variable'
  if (has('uniform')) return 'a uniform'
  if (has('varying')) return 'a varying'
  if (isVertex && has(version === 100 ? 'attribute' : 'in')) return 'an attribute'
  if (version === 300 && has('in')) return 'a fragment input'
  if (version === 300 && has('out')) return isVertex ? 'a vertex output' : 'a fragment output'
  return 'a global variable'
}

function checkVariable(validator: Validator, node: Variable, kind: DeclarationKind): VariableSymbol | undefined {
  const { token, initializer } = node
  const value = initializer && validator.checkExpression(initializer)
  const { type, qualifiers } = resolveVariable(
    validator,
    node,
    value?.type.kind === 'array' ? value.type.length : undefined,
  )
  if (qualifiers.delete('attribute')) qualifiers.add('in')
  if (qualifiers.delete('varying')) qualifiers.add(validator.isVertex ? 'out' : 'in')
  const isConstant = qualifiers.has('const')
  const isPrivate = kind === 'a local variable' || kind === 'a global variable'
  if (kind !== 'a uniform' && contains(type, 'sampler')) throwViolation(token, 'a sampler must be a uniform')
  if (isConstant && value?.constness !== Constness.Constant)
    throwViolation(token, 'a const variable must have a constant initializer')
  if (value) {
    if (!isPrivate) throwViolation(token, `${kind} cannot have an initializer`)
    if (!isSameType(type, value.type) || !isCopyable(validator, type))
      throwViolation(token, `cannot initialize ${validator.formatType(type)} with ${validator.formatType(value.type)}`)
    if (kind === 'a global variable' && validator.version === 300 && value.constness !== Constness.Constant)
      throwViolation(token, 'a global initializer must be a constant expression')
  }
  if (redeclareBuiltIn(validator, node, type, qualifiers)) return undefined
  const location = node.location?.kind === 'literal' ? node.location.value : undefined
  const variable = { ...createVariable(token, type, qualifiers), location }
  if (!isPrivate && kind !== 'a uniform') checkInterfaceVariable(validator, variable, kind)
  if (isConstant && initializer) {
    variable.constness = Constness.Constant
    validator.scope.variables.set(token.text, validator.evaluate(initializer))
  }
  validator.declareSymbol(token, variable)
  return variable
}

/** Checks `node`, and returns the symbol of each of its variables. A redeclared built-in variable has none. */
export function checkDeclaration(validator: Validator, node: Declaration): (VariableSymbol | undefined)[] {
  const { qualifierList, variables, token } = node
  const kind = getDeclarationKind(validator, node)
  checkQualifiers(qualifierList, kind)
  if (variables.length === 0) resolvePrecision(validator, qualifierList, resolveType(validator, node.type), token)
  else resolveType(validator, getBaseNode(node.type))
  if (variables.length > 1 && variables[0].location)
    throwViolation(variables[1].token, 'a location applies to only one variable')
  return variables.map((variable) => checkVariable(validator, variable, kind))
}
