// The result types of operators, constructors and built-in functions. Lowering defines them: each rule is applied to
// placeholder operands, once for each list of types.

import { getOrCreate } from '../../../base/get-or-create.ts'
import { StageBuilder } from '../../ir/builder.ts'
import { GLSL } from '../dialect.ts'
import type { Bindings, UniformPart } from '../interface.ts'
import { Context } from '../lower/context.ts'
import type { Component, Operand } from '../lower/operand.ts'
import type { Position } from '../token.ts'
import { countComponents, isNumeric, type Scalar, type Type } from '../types.ts'
import { TranslationUnit } from '../unit.ts'

const TYPE_NAMES = new Map([...GLSL.types].map(([name, type]) => [type, name]))
/** By operation and built-in operand types. */
const resultTypes = new Map<string, Type>()
const MAX_CACHE_SIZE = 16_384

const PLACEHOLDER_BINDINGS: Bindings = {
  input: () => [],
  uniform: () => [],
  sampler: ({ dimension, scalar, shadow }) => ({ name: '', dimension, type: scalar, shadow, offset: 0 }),
}

/** Integers are constant, as texel offsets must be. The rules for arrays and structs read no components. */
function createPlaceholder(type: Type): Operand {
  if (type.kind === 'sampler') return { type, components: [{ kind: 'handle', resource: { path: '' } as UniformPart }] }
  if (!isNumeric(type)) return { type, components: [] }
  const component: Component =
    type.scalar === 'int' ? { kind: 'constant', type: 'int', value: 1 } : { kind: 'result', type: type.scalar }
  return { type, components: new Array(countComponents(type)).fill(component) }
}

/**
 * Returns the type that `lower` yields for operands of `types`, or throws its error. `operation` names the rule in the
 * cache, and is undefined if the rule depends on a user's type.
 */
export function inferType(
  operation: string | undefined,
  types: readonly Type[],
  position: Position,
  lower: (context: Context, operands: Operand[]) => Operand,
): Type {
  let key = operation
  for (const type of types) key = key && TYPE_NAMES.has(type) ? `${key} ${TYPE_NAMES.get(type)}` : undefined
  const cached = key && resultTypes.get(key)
  if (cached) return cached
  const entry = { name: '', position, stage: 'fragment' } as const
  const target = { entry, builder: new StageBuilder(), bindings: PLACEHOLDER_BINDINGS }
  const { type } = lower(new Context(new TranslationUnit([], GLSL), target), types.map(createPlaceholder))
  if (key && resultTypes.size < MAX_CACHE_SIZE) resultTypes.set(key, type)
  return type
}

/** The name of a built-in type. */
export const getTypeName = (type: Type): string | undefined => TYPE_NAMES.get(type)

export const getElementType = (type: Type): Type => (type.kind === 'array' ? type.element : type)

export function isInteger(type: Type): boolean {
  return isNumeric(type) && (type.scalar === 'int' || type.scalar === 'uint')
}

type Content = Type['kind'] | Scalar
const structContents = new WeakMap<Type, Map<Content, boolean>>()

/** Whether `type`, or a type nested in it, is of the kind or has the component type `content`. */
export function contains(type: Type, content: Content): boolean {
  if (type.kind === content) return true
  if (type.kind === 'array') return contains(type.element, content)
  if (type.kind !== 'struct') return isNumeric(type) && type.scalar === content
  const results = getOrCreate(structContents, type, () => new Map<Content, boolean>())
  return getOrCreate(results, content, () => type.fields.some((field) => contains(field.type, content)))
}
