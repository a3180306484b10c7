// The order, combinations and layout entries of qualifiers, and precision.

import { throwViolation } from '../diagnostic.ts'
import type { DefaultPrecision, Qualifier } from '../syntax/ast.ts'
import type { Token } from '../token.ts'
import { FLOAT, INT, isNumeric, type Type } from '../types.ts'
import { getElementType, getTypeName } from './type-rules.ts'
import type { Validator } from './validator.ts'

const PRECISIONS = ['lowp', 'mediump', 'highp']
/** A declaration has at most one qualifier of each group, in this order. `layout` may also precede the first two. */
const GROUPS = [
  ['invariant'],
  ['flat', 'smooth'],
  ['layout'],
  ['centroid'],
  ['const'],
  ['uniform', 'attribute', 'varying', 'in', 'out', 'inout'],
  PRECISIONS,
]
const RANKS = new Map(GROUPS.flatMap((group, rank) => group.map((word) => [word, rank])))
const LAYOUT_RANK = 2

const MATRIX_LAYOUTS = ['row_major', 'column_major']
/** The qualifiers and layout entries that each kind of declaration accepts. */
const ALLOWED = {
  'a field': PRECISIONS,
  'a return type': PRECISIONS,
  'a local variable': ['const', ...PRECISIONS],
  'a parameter': ['const', 'in', 'out', 'inout', ...PRECISIONS],
  'a global variable': ['const', ...PRECISIONS],
  'a uniform': ['uniform', ...PRECISIONS],
  'an attribute': ['attribute', 'in', 'layout', 'location', ...PRECISIONS],
  'a varying': ['varying', 'invariant', ...PRECISIONS],
  'a vertex output': ['out', 'invariant', 'flat', 'smooth', 'centroid', ...PRECISIONS],
  'a fragment input': ['in', 'flat', 'smooth', 'centroid', ...PRECISIONS],
  'a fragment output': ['out', 'invariant', 'layout', 'location', ...PRECISIONS],
  'a uniform block': ['uniform', 'layout', 'std140', ...MATRIX_LAYOUTS],
  'a block member': ['uniform', 'layout', ...MATRIX_LAYOUTS, ...PRECISIONS],
  'a redeclaration': ['invariant'],
}

export type DeclarationKind = keyof typeof ALLOWED

function checkLayout({ token, entries }: Qualifier, kind: DeclarationKind): void {
  if (entries.length === 0) throwViolation(token, 'expected a layout qualifier')
  for (const { token: name, value } of entries) {
    if (RANKS.has(name.text) || !ALLOWED[kind].includes(name.text))
      throwViolation(name, `invalid layout qualifier for ${kind}`)
    if (name.text !== 'location' && value) throwViolation(name, 'the layout qualifier takes no value')
    if (name.text === 'location' && (value?.kind !== 'literal' || !value.scalar.endsWith('int')))
      throwViolation(name, 'the value must be an integer literal')
  }
}

export function checkQualifiers(list: readonly Qualifier[], kind: DeclarationKind): void {
  let previousRank = -1
  let hasLayout = false
  for (const qualifier of list) {
    const { token } = qualifier
    const rank = RANKS.get(token.text) ?? 0
    if (!ALLOWED[kind].includes(token.text)) throwViolation(token, `invalid qualifier for ${kind}`)
    if (rank <= previousRank || (rank === LAYOUT_RANK && hasLayout))
      throwViolation(token, 'the qualifier is repeated or out of order')
    if (rank !== LAYOUT_RANK) previousRank = rank
    else {
      hasLayout = true
      checkLayout(qualifier, kind)
    }
  }
}

export function hasQualifier(list: readonly Qualifier[], word: string): boolean {
  return list.some(({ token }) => token.text === word)
}

/** The type whose default precision applies to `type`. Bools, structs and `void` have no precision. */
function getPrecisionTypeName(type: Type): string | undefined {
  if (type.kind === 'sampler') return getTypeName(type)
  if (!isNumeric(type) || type.scalar === 'bool') return undefined
  return type.scalar === 'float' ? 'float' : 'int'
}

/** Returns the explicit or default precision of a declaration of `type`, if the type has one. */
export function resolvePrecision(
  validator: Validator,
  list: readonly Qualifier[],
  type: Type,
  token: Token,
): string | undefined {
  const explicit = list.find((qualifier) => PRECISIONS.includes(qualifier.token.text))?.token
  const typeName = getPrecisionTypeName(getElementType(type))
  if (!typeName) return explicit && throwViolation(explicit, `${validator.formatType(type)} cannot have a precision`)
  return (
    explicit?.text ??
    validator.findPrecision(typeName) ??
    throwViolation(token, `no precision is specified for '${typeName}'`)
  )
}

export function checkDefaultPrecision({ scope }: Validator, { token, type: node }: DefaultPrecision): void {
  if (!PRECISIONS.includes(token.text)) throwViolation(token, 'expected lowp, mediump or highp')
  if (node.kind !== 'built-in' || (node.type !== FLOAT && node.type !== INT && node.type.kind !== 'sampler'))
    throwViolation(node.token, 'a default precision applies only to float, int and sampler types')
  scope.precisions.set(node.token.text, token.text)
}
