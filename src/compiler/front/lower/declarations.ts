import { getOrCreate } from '../../../base/get-or-create.ts'
import { ShaderError, suggestIdentifier, throwTypeError, throwUnsupported } from '../diagnostic.ts'
import { LIMITS } from '../limits.ts'
import type { Declaration, Expression, TypeNode, Variable } from '../syntax/ast.ts'
import type { Position, Token } from '../token.ts'
import { countComponents, type Field, type StructType, type Type } from '../types.ts'
import { evaluateInteger } from './constants.ts'
import { constructFromComponents } from './construct.ts'
import type { Context } from './context.ts'
import { convert } from './convert.ts'
import type { Operand } from './operand.ts'

const depths = new WeakMap<Type, number>()

function checkSize<Checked extends Type>(type: Checked, parts: readonly Type[], position: Position): Checked {
  const depth = parts.reduce((maxDepth, part) => Math.max(maxDepth, depths.get(part) ?? 0), 0) + 1
  depths.set(type, depth)
  if (parts.some((part) => countComponents(part) === 0)) {
    throwTypeError(
      position,
      'a field or an element must have at least one component',
      'It cannot be void, a string or an empty struct.',
    )
  }
  if (depth <= LIMITS.typeDepth && countComponents(type) <= LIMITS.components) return type
  const reason = `a type is limited to ${LIMITS.components} components, nested ${LIMITS.typeDepth} deep`
  throw new ShaderError('shader-limit', position, reason, 'Keep large data in a texture.')
}

export function createArrayType(element: Type, length: number, position: Position): Type {
  if (!(length >= 1)) throwTypeError(position, `an array cannot have ${length} elements`, 'Give it at least one.')
  return checkSize({ kind: 'array', element, length }, [element], position)
}

export function createStructType(name: string, fields: readonly Field[], position: Position): StructType {
  const parts = fields.map((field) => field.type)
  return checkSize({ kind: 'struct', name, fields }, parts, position)
}

function resolveNamedType({ scope, unit }: Context, token: Token): Type {
  const type = scope.findType(token.text)
  if (type) return type
  const error = unit.deferredErrors.get(token.text)
  if (error) throw error
  const knownNames = [...scope.listNames('types'), ...unit.dialect.types.keys()]
  return throwTypeError(
    token,
    `unknown type '${token.text}'`,
    suggestIdentifier(token.text, knownNames, 'Declare it, or include the file that does.'),
  )
}

/** A struct definition is resolved once per declarator, and must yield the same type object each time. */
const structs = new WeakMap<TypeNode, Type>()

export function resolveType(context: Context, node: TypeNode): Type {
  switch (node.kind) {
    case 'built-in':
      return node.type
    case 'named':
      return resolveNamedType(context, node.token)
    case 'unsupported':
      return throwUnsupported(
        node.token,
        `the type ${node.token.text}`,
        'Use uniforms, and 2D, 3D, cube or array textures.',
      )
    case 'array':
      if (!node.size)
        throwTypeError(node.token, 'this array needs a size', 'Write one between the brackets, or give it values.')
      return createArrayType(
        resolveType(context, node.element),
        evaluateInteger(context, node.size, 'an array size'),
        node.token,
      )
    case 'struct': {
      const type = getOrCreate(structs, node, () => defineStruct(context, node))
      if (node.name) context.scope.types.set(node.name, type)
      return type
    }
  }
}

function defineStruct(context: Context, node: Extract<TypeNode, { kind: 'struct' }>): Type {
  const fields = node.fields.map(({ token, type, semantic, qualifiers }) => ({
    name: token.text,
    type: resolveType(context, type),
    semantic,
    qualifiers,
  }))
  return createStructType(node.name, fields, node.token)
}

/** Adds the struct or typedefs of a declaration to the scope, and returns its variables. */
export function declareTypes(context: Context, { type, variables }: Declaration): readonly Variable[] {
  if (type.kind === 'struct') resolveType(context, type)
  if (!variables[0]?.qualifiers.has('typedef')) return variables
  for (const alias of variables) context.scope.types.set(alias.token.text, resolveType(context, alias.type))
  return []
}

function lowerInitializerList(context: Context, node: Expression): Operand[] {
  return node.kind === 'list'
    ? node.items.flatMap((item) => lowerInitializerList(context, item))
    : [context.lowerValue(node)]
}

/** Lowers a variable's initializer and converts it to the variable's type. Infers the size of an unsized array. */
export function lowerInitializer(context: Context, { type: node, initializer, token }: Variable): Operand {
  if (!initializer) throwTypeError(token, `'${token.text}' needs a value`, 'Give it one with =.')
  const element = node.kind === 'array' && !node.size ? resolveType(context, node.element) : undefined
  if (initializer.kind === 'list' && !context.isHlsl) {
    throwTypeError(initializer.token, 'GLSL ES has no lists in braces', 'Use a constructor, such as float[](1.0, 2.0).')
  }
  const items = lowerInitializerList(context, initializer)
  const providedCount = items.reduce((sum, item) => sum + item.components.length, 0)
  const type = element
    ? createArrayType(element, Math.ceil(providedCount / countComponents(element)), token)
    : resolveType(context, node)
  // Cg broadcasts a single scalar in braces to a vector.
  const isList = initializer.kind === 'list' && (providedCount !== 1 || type.kind !== 'vector')
  return isList
    ? constructFromComponents(context, type, items, initializer.token)
    : convert(context, items[0], type, initializer.token)
}
