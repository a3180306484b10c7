// The inputs, outputs and uniform blocks of a stage.

import { throwViolation } from '../diagnostic.ts'
import { createArrayType, createStructType } from '../lower/declarations.ts'
import type { QualifierStatement, UniformBlock } from '../syntax/ast.ts'
import type { Token } from '../token.ts'
import { isNumeric, resolveRowMajor, type Type } from '../types.ts'
import { checkQualifiers, type DeclarationKind, hasQualifier } from './qualifiers.ts'
import { checkConstantInteger, resolveFields } from './resolve-type.ts'
import { contains, getElementType } from './type-rules.ts'
import { createVariable, type Validator, type VariableSymbol } from './validator.ts'

function isInterfaceType({ version }: Validator, type: Type, kind: DeclarationKind): boolean {
  const isLeaf = (part: Type) => isNumeric(part) && (version === 300 ? part.scalar !== 'bool' : part.scalar === 'float')
  const element = getElementType(type)
  if (kind === 'an attribute') return isLeaf(type)
  if (kind === 'a fragment output') return isLeaf(element) && element.kind !== 'matrix'
  return version === 300 && type.kind === 'struct' ? type.fields.every((field) => isLeaf(field.type)) : isLeaf(element)
}

/** Checks an attribute, a varying or a fragment output. */
export function checkInterfaceVariable(validator: Validator, variable: VariableSymbol, kind: DeclarationKind): void {
  const { token, type, qualifiers, location } = variable
  if (!isInterfaceType(validator, type, kind)) throwViolation(token, `${kind} cannot be ${validator.formatType(type)}`)
  const isVarying = kind === 'a vertex output' || kind === 'a fragment input'
  if (isVarying && !qualifiers.has('flat') && (contains(type, 'int') || contains(type, 'uint')))
    throwViolation(token, `${kind} that contains integers must be flat`)
  const { vertexAttributes } = validator.limits
  if (kind === 'an attribute' && (location ?? 0) >= vertexAttributes)
    throwViolation(token, `the location ${location} exceeds the limit of ${vertexAttributes} attributes`)
}

/** Checks that each fragment output has its own draw buffers. */
export function checkOutputLocations({ limits }: Validator, outputs: readonly VariableSymbol[]): void {
  const namesByLocation = new Map<number, string>()
  for (const { token, type, location } of outputs) {
    if (location === undefined && outputs.length > 1)
      throwViolation(token, 'each of several fragment outputs must have a location')
    const first = location ?? 0
    const end = first + (type.kind === 'array' ? type.length : 1)
    if (end > limits.drawBuffers)
      throwViolation(token, `the location ${end - 1} exceeds the limit of ${limits.drawBuffers} draw buffers`)
    for (let i = first; i < end; i++) {
      if (namesByLocation.has(i)) throwViolation(token, `the location ${i} conflicts with '${namesByLocation.get(i)}'`)
      namesByLocation.set(i, token.text)
    }
  }
}

function canBeInvariant({ version, isVertex }: Validator, { name, qualifiers }: VariableSymbol): boolean {
  return qualifiers.has('out') || (version === 100 && !isVertex && qualifiers.has('in') && name !== 'gl_FrontFacing')
}

export function checkQualifierStatement(
  validator: Validator,
  { token, qualifierList, names }: QualifierStatement,
): void {
  checkQualifiers(qualifierList, names.length > 0 ? 'a redeclaration' : 'a uniform block')
  if (names.length === 0 && !(hasQualifier(qualifierList, 'layout') && hasQualifier(qualifierList, 'uniform')))
    throwViolation(token, 'expected a declaration or a default block layout')
  for (const name of names) {
    const variable = validator.findSymbol(name.text)
    if (variable?.kind !== 'variable' || !canBeInvariant(validator, variable))
      throwViolation(name, 'expected a variable that can be invariant')
    variable.qualifiers.add('invariant')
  }
}

export function checkUniformBlock(validator: Validator, node: UniformBlock): void {
  const { token, fields, instance } = node
  if (validator.version === 100) throwViolation(token, 'a uniform block requires version 300')
  checkQualifiers(node.qualifierList, 'a uniform block')
  const members = resolveFields(validator, node, 'a block member').map((member, i) => {
    if (contains(member.type, 'sampler')) throwViolation(fields[i].token, 'a uniform block cannot contain a sampler')
    const qualifiers = new Set(member.qualifiers)
    if (resolveRowMajor(qualifiers, node.isRowMajor)) qualifiers.add('row_major')
    return { ...member, qualifiers }
  })
  let length: number | undefined
  if (instance?.initializer) throwViolation(instance.token, 'a uniform block cannot have an initializer')
  if (instance?.type.kind === 'array') {
    const { size, element } = instance.type
    if (!size || element.kind === 'array') throwViolation(instance.token, 'an array of blocks must have one size')
    length = checkConstantInteger(validator, size, 'an array size').value
  }
  const block = { name: token.text, instanceName: instance?.token.text, length, members, isStaticallyUsed: false }
  validator.uniformBlocks.push(block)
  validator.declareSymbol(token, { kind: 'block' })
  const declareUniform = (name: Token, type: Type) =>
    validator.declareSymbol(name, { ...createVariable(name, type, new Set(['uniform'])), block })
  if (instance) {
    const type = createStructType(token.text, members, token)
    declareUniform(instance.token, length === undefined ? type : createArrayType(type, length, instance.token))
  } else for (const [i, { type }] of members.entries()) declareUniform(fields[i].token, type)
}
