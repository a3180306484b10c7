import { suggestIdentifier, throwTypeError } from '../diagnostic.ts'
import type { Global, UniformPart } from '../interface.ts'
import type { Variable } from '../syntax/ast.ts'
import type { Token } from '../token.ts'
import { countComponents, isNumeric, isResource, listComponentTypes, type Type } from '../types.ts'
import { constructFromComponents } from './construct.ts'
import type { Context, DeclaredGlobal } from './context.ts'
import { lowerInitializer } from './declarations.ts'
import type { Target } from './emitter.ts'
import { allocate, bindImmutable, type Component, createZero, type Operand } from './operand.ts'
import { getGlobalPorts, readPorts } from './ports.ts'

/** Splits a uniform into resources, numeric values and numeric arrays. */
export function listUniformParts(global: Global): UniformPart[] {
  const parts: UniformPart[] = []
  let offset = 0
  const visit = (type: Type, path: string): void => {
    if (type.kind === 'struct') for (const field of type.fields) visit(field.type, `${path}.${field.name}`)
    else if (type.kind === 'array' && !isNumeric(type.element)) {
      for (let i = 0; i < type.length; i++) visit(type.element, `${path}[${i}]`)
    } else if (type.kind !== 'string') {
      parts.push({ global, path, type, offset })
      offset += countComponents(type)
    }
  }
  visit(global.type, global.name)
  return parts
}

/** Returns the value of the uniform `global`, from `bindings`. */
export function bindUniform(context: Context, { bindings }: Target, global: Global): Operand {
  const getComponents = (part: UniformPart): readonly Component[] =>
    isResource(part.type) ? [{ kind: 'handle', resource: part }] : bindings.uniform(part)
  return constructFromComponents(
    context,
    global.type,
    [{ type: global.type, components: listUniformParts(global).flatMap(getComponents) }],
    global.position,
  )
}

/** In a constant expression, an HLSL uniform evaluates to its initial value; other globals are non-constant. */
function createPlaceholder(context: Context, { type, storage, initial }: Global): Operand {
  if (!context.isHlsl || storage !== 'uniform') return allocate(context, type)
  if (!initial) return createZero(context, type)
  return {
    type,
    components: listComponentTypes(type).map((scalar, i) =>
      context.builder.constant(scalar === 'resource' ? 'int' : scalar, initial[i]),
    ),
  }
}

function getInitialValue(context: Context, { global, node }: DeclaredGlobal): Operand | undefined {
  const { target } = context
  if (global.storage === 'out') return undefined
  if (global.storage === 'private' || global.type.kind === 'string')
    return node.initializer && lowerInitializer(context, node)
  if (!target) return createPlaceholder(context, global)
  return global.storage === 'in'
    ? readPorts(context, target, global.type, getGlobalPorts(global))
    : bindUniform(context, target, global)
}

function materialize(context: Context, declared: DeclaredGlobal): Operand {
  const { name, type, storage, qualifiers, position } = declared.global
  context.chargeBudget(countComponents(type), position)
  context.target?.bindings.onReference?.(declared.global)
  const value = getInitialValue(context, declared)
  if (!value) return allocate(context, type)
  // Direct3D 9 lets a shader assign to its own copy of a uniform.
  const mayChange = !qualifiers.has('const') && (storage === 'private' || context.isHlsl)
  const keepsPlaceholder = !context.target && storage === 'uniform'
  const isMutable = mayChange && !keepsPlaceholder && context.unit.sideEffects.isWrittenAnywhere(name)
  return isMutable ? allocate(context, type, value) : bindImmutable(context, value)
}

/** Resolves an identifier to a variable. A global is allocated and initialized on its first reference. */
export function resolveVariable(context: Context, token: Token): Operand {
  const { unit, scope, globals } = context
  const name = token.text
  const found = scope.findVariable(name) ?? globals.get(name)
  if (found === 'initializing')
    throwTypeError(token, `'${name}' is used in its own initial value`, 'Remove the circular dependency.')
  if (found) return found
  const declared = unit.declared.get(name)
  if (declared) {
    globals.set(name, 'initializing')
    try {
      const operand = context.hoistToPrologue(() => context.withFileScope(() => materialize(context, declared)))
      globals.set(name, operand)
      return operand
    } finally {
      if (globals.get(name) === 'initializing') globals.delete(name)
    }
  }
  const counter = scope.findLoopCounter(name)
  if (counter) return counter
  const error = unit.deferredErrors.get(name)
  if (error) throw error
  const knownNames = [...scope.listNames('variables'), ...unit.declared.keys()]
  return throwTypeError(
    token,
    `'${name}' is not declared`,
    suggestIdentifier(name, knownNames, 'Declare it, or include the file that does.'),
  )
}

/** Converts a parameter without an argument to a uniform. */
export function toUniform({ token, qualifiers, semantic, registers }: Variable, type: Type): Global {
  return {
    name: token.text,
    position: token,
    type,
    storage: 'uniform',
    qualifiers,
    semantic,
    registers,
    annotations: new Map(),
  }
}
