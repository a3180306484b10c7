// Type specifiers: arrays, structs and their fields.

import { getOrCreate } from '../../../base/get-or-create.ts'
import { throwViolation } from '../diagnostic.ts'
import { createArrayType, createStructType } from '../lower/declarations.ts'
import { requireConstant } from '../lower/operand.ts'
import type { Expression, TypeNode, UniformBlock, Variable } from '../syntax/ast.ts'
import type { Field, Type } from '../types.ts'
import { checkQualifiers, type DeclarationKind, resolvePrecision } from './qualifiers.ts'
import { contains, getElementType, isInteger } from './type-rules.ts'
import { Constness, type Validator } from './validator.ts'

const MAX_STRUCT_DEPTH = 4
const structDepths = new WeakMap<Type, number>()
/** A struct definition is resolved once per declarator, and must yield the same type each time. */
const structs = new WeakMap<TypeNode, Type>()

const getStructDepth = (type: Type) => structDepths.get(getElementType(type)) ?? 0

/** The components of `node`, which has been checked and found constant. */
export function evaluateComponents(validator: Validator, node: Expression): readonly number[] {
  return requireConstant(validator.evaluate(node), node.token, 'the expression').values
}

/** Checks that `node` is a constant scalar integer, and returns its type and value. */
export function checkConstantInteger(validator: Validator, node: Expression, description: string) {
  const { type, constness } = validator.checkExpression(node)
  if (constness !== Constness.Constant || type.kind !== 'scalar' || !isInteger(type))
    throwViolation(node.token, `${description} must be a constant integer expression`)
  return { type, value: evaluateComponents(validator, node)[0] }
}

/** The type specifier of `node`, without array sizes. */
export function getBaseNode(node: TypeNode): TypeNode {
  return node.kind === 'array' ? getBaseNode(node.element) : node
}

/** Whether values of `type` can be assigned, compared and returned. */
export function isCopyable({ version }: Validator, type: Type): boolean {
  return type.kind !== 'void' && !contains(type, 'sampler') && (version === 300 || !contains(type, 'array'))
}

/** Resolves the type of a variable, a parameter or a field, and adds the effective precision to its qualifiers. */
export function resolveVariable(validator: Validator, node: Variable, inferredLength?: number) {
  const { token, qualifierList } = node
  const type = resolveType(validator, node.type, inferredLength)
  if (type.kind === 'void') throwViolation(token, "illegal use of the type 'void'")
  const qualifiers = new Set(node.qualifiers)
  const precision = resolvePrecision(validator, qualifierList, type, token)
  if (precision) qualifiers.add(precision)
  return { type, qualifiers }
}

/** Resolves the fields of a struct or a uniform block, whose definition starts at `token`. */
export function resolveFields(
  validator: Validator,
  { fields, token }: Pick<UniformBlock, 'fields' | 'token'>,
  kind: DeclarationKind,
): Field[] {
  if (fields.length === 0) throwViolation(token, 'expected at least one field')
  const names = new Set<string>()
  return fields.map((field) => {
    const name = field.token.text
    validator.checkIdentifier(field.token)
    checkQualifiers(field.qualifierList, kind)
    if (names.has(name)) throwViolation(field.token, 'duplicate field name')
    names.add(name)
    if (getBaseNode(field.type).kind === 'struct') throwViolation(field.token, 'a field cannot define a struct')
    if (field.initializer) throwViolation(field.token, 'a field cannot have an initializer')
    const { type, qualifiers } = resolveVariable(validator, field)
    if (getStructDepth(type) >= MAX_STRUCT_DEPTH)
      throwViolation(field.token, `structs are nested more than ${MAX_STRUCT_DEPTH} deep`)
    return { name, type, qualifiers }
  })
}

function defineStruct(validator: Validator, node: Extract<TypeNode, { kind: 'struct' }>): Type {
  const fields = resolveFields(validator, node, 'a field')
  const depth = 1 + fields.reduce((max, { type }) => Math.max(max, getStructDepth(type)), 0)
  const type = createStructType(node.name, fields, node.token)
  structDepths.set(type, depth)
  if (node.name) {
    validator.declareSymbol({ ...node.token, text: node.name }, { kind: 'struct', type })
    validator.scope.types.set(node.name, type)
  }
  return type
}

/** Resolves `node`. `inferredLength` is the length of an array that has no size. */
export function resolveType(validator: Validator, node: TypeNode, inferredLength?: number): Type {
  const { token } = node
  if (node.kind === 'built-in') return node.type
  if (node.kind === 'struct') return getOrCreate(structs, node, () => defineStruct(validator, node))
  if (node.kind === 'array') {
    if (node.element.kind === 'array') throwViolation(token, 'an array cannot have arrays as elements')
    const element = resolveType(validator, node.element)
    const length = node.size ? checkConstantInteger(validator, node.size, 'an array size').value : inferredLength
    return createArrayType(element, length ?? throwViolation(token, 'the array needs a size'), token)
  }
  const symbol = validator.findSymbol(token.text)
  return symbol?.kind === 'struct' ? symbol.type : throwViolation(token, 'expected a type')
}
