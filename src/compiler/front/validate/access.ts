// Names, fields, swizzles, subscripts and `length()`.

import { throwViolation } from '../diagnostic.ts'
import { accessMember, getElementInfo } from '../lower/access.ts'
import type { ExpressionOf } from '../syntax/ast.ts'
import { listDescendants } from '../syntax/walk.ts'
import type { Token } from '../token.ts'
import { INT, type Type } from '../types.ts'
import { evaluateComponents } from './resolve-type.ts'
import { isInteger } from './type-rules.ts'
import { Constness, type Typed, type Validator } from './validator.ts'

const EXCLUSIVE_OUTPUTS = new Map([
  ['gl_FragColor', 'gl_FragData'],
  ['gl_FragData', 'gl_FragColor'],
])

export function checkName(validator: Validator, token: Token): Typed {
  const variable = validator.findSymbol(token.text)
  if (variable?.kind !== 'variable') throwViolation(token, variable ? 'expected a variable' : 'undeclared identifier')
  const { type, constness, isWritable, qualifiers, block } = variable
  if (!validator.currentFunction && (qualifiers.has('in') || qualifiers.has('out') || token.text === 'gl_DepthRange'))
    throwViolation(token, 'a global initializer cannot read an input, an output or a built-in variable')
  if (!variable.isStaticallyUsed) {
    const excluded = validator.builtInScope.symbols.get(EXCLUSIVE_OUTPUTS.get(token.text) ?? '')
    if (excluded?.kind === 'variable' && excluded.isStaticallyUsed)
      throwViolation(token, 'a shader cannot use both gl_FragColor and gl_FragData')
    variable.isStaticallyUsed = true
    if (block) block.isStaticallyUsed = true
  }
  const isAccessOnly = block?.instanceName !== undefined || variable.implicitLength !== undefined
  return { type, constness, isWritable, variable, isAccessOnly }
}

function checkIndexConstness(actual: number, required: number, token: Token): void {
  if (actual >= required) return
  const description = required === Constness.Constant ? 'be constant' : 'contain only constants and loop indices'
  throwViolation(token, `the index must ${description}`)
}

/** Checks the subscripts that lead to a part of `type`. A struct's other fields are exempt from its samplers' rule. */
function checkSamplerIndex({ version }: Validator, type: Type, constness: number | undefined, token: Token): void {
  if (type.kind === 'sampler' && constness !== undefined)
    checkIndexConstness(constness, version === 300 ? Constness.Constant : Constness.LoopIndex, token)
}

export function checkMember(validator: Validator, node: ExpressionOf<'member'>): Typed {
  const { type, constness, isWritable, variable, indexConstness } = validator.checkObject(node.object)
  const member = accessMember(validator.evaluator, { type, components: [], writable: isWritable }, node.token)
  checkSamplerIndex(validator, member.type, indexConstness, node.token)
  return { type: member.type, constness, isWritable: member.writable, variable, indexConstness }
}

/** How constant an index of `object` must be. */
function getRequiredConstness(
  { version, isVertex, isWebgl2 }: Validator,
  { type, variable, isAccessOnly }: Typed,
): number {
  if (version === 300) {
    const isFragmentOutput = !isVertex && type.kind === 'array' && variable?.qualifiers.has('out')
    return isAccessOnly || isFragmentOutput ? Constness.Constant : Constness.None
  }
  if (isWebgl2 && variable?.name === 'gl_FragData' && type.kind === 'array') return Constness.Constant
  return isVertex && variable?.qualifiers.has('uniform') ? Constness.None : Constness.LoopIndex
}

export function checkIndex(validator: Validator, node: ExpressionOf<'index'>): Typed {
  const { token } = node
  const object = validator.checkObject(node.object)
  const index = validator.checkExpression(node.index)
  const { element, length } = getElementInfo(validator.evaluator, object.type, token)
  if (index.type.kind !== 'scalar' || !isInteger(index.type)) throwViolation(token, 'the index must be an integer')
  checkIndexConstness(index.constness, getRequiredConstness(validator, object), token)
  const indexConstness = Math.min(index.constness, object.indexConstness ?? Constness.Constant)
  checkSamplerIndex(validator, element, indexConstness, token)
  const { isWritable, variable } = object
  if (index.constness === Constness.Constant) {
    const [value] = evaluateComponents(validator, node.index)
    if (value < 0 || value >= length) throwViolation(token, `the index ${value} is outside 0 to ${length - 1}`)
    if (variable?.implicitLength !== undefined) variable.implicitLength = Math.max(variable.implicitLength, value + 1)
  }
  const constness = Math.min(object.constness, index.constness)
  const isAccessOnly = object.isAccessOnly && element.kind === 'struct'
  return { type: element, constness, isWritable, variable, isAccessOnly, indexConstness }
}

export function checkMethod(validator: Validator, node: ExpressionOf<'method'>): Typed {
  const { token } = node
  const { type, variable } = validator.checkObject(node.object)
  if (validator.version === 100 || token.text !== 'length' || node.args.length > 0 || type.kind !== 'array')
    throwViolation(token, 'the only method is length() of an array, in version 300')
  if (variable?.implicitLength !== undefined) throwViolation(token, `'${variable.name}' must be redeclared with a size`)
  const hasSideEffects = listDescendants([node.object]).some(({ kind, token: name }) =>
    kind === 'call' ? validator.findSymbol(name.text)?.kind === 'function' : kind === 'assign' || kind === 'step',
  )
  if (hasSideEffects) return { type: INT, constness: Constness.None }
  validator.constants.set(node, { type: INT, components: [validator.evaluator.builder.int(type.length)] })
  return { type: INT, constness: Constness.Constant }
}
