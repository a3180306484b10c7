import { throwUnsupported } from '../diagnostic.ts'
import type { Token } from '../token.ts'
import type { Declaration, DefaultPrecision, Expression, LayoutEntry, Qualifier, TypeNode, Variable } from './ast.ts'
import { parseArraySuffix, parseAssignment, parseInitializer } from './parse-expression.ts'
import { parseTypeName } from './parse-type-name.ts'
import type { Parser } from './parser.ts'

/** The qualifiers and type that precede the declarators. */
export interface Specifiers {
  readonly qualifiers: ReadonlySet<string>
  readonly qualifierList: readonly Qualifier[]
  readonly location?: Expression
  readonly type: TypeNode
}

/** The fields between braces, of a struct or of a block of uniforms. */
export function parseFields(p: Parser): Variable[] {
  return p
    .parseBlock(() => {
      if (!p.isStrict && p.accept(';')) return []
      const specifiers = parseSpecifiers(p)
      if (p.isStrict && p.peek().kind !== 'name') p.throwUnexpected('a field name')
      if (p.is('(', 1)) throwUnsupported(p.peek(), 'a member function', 'Make it a function that takes the struct.')
      return parseDeclaration(p, specifiers).variables
    })
    .flat()
}

function parseStruct(p: Parser, token: Token): TypeNode {
  const name = p.peek().kind === 'name' ? p.next() : undefined
  if (name && !p.isStrict && !p.is('{') && !p.is(':')) return { kind: 'named', token: name }
  if (p.is(':')) throwUnsupported(p.peek(), 'struct inheritance', 'Repeat the fields of the base.')
  if (name) p.userTypes.add(name.text)
  return { kind: 'struct', token, name: name?.text ?? '', fields: parseFields(p) }
}

export function parseType(p: Parser): TypeNode {
  const base = p.is('struct') ? parseStruct(p, p.next()) : parseTypeName(p)
  return p.dialect.lacksArrayTypes ? base : parseArraySuffix(p, base)
}

function parseLayoutEntries(p: Parser): LayoutEntry[] {
  p.expect('(')
  return p.parseList(')', () => ({
    token: p.expectKind('name', 'a layout qualifier'),
    value: p.accept('=') ? parseAssignment(p) : undefined,
  }))
}

export function parseQualifiers(p: Parser): Omit<Specifiers, 'type'> {
  const qualifiers = new Set<string>()
  const qualifierList: Qualifier[] = []
  let location: Expression | undefined
  while (p.isQualifier()) {
    const token = p.next()
    const entries = token.text === 'layout' ? parseLayoutEntries(p) : []
    qualifiers.add(token.text)
    qualifierList.push({ token, entries })
    for (const { token: name, value } of entries) {
      if (name.text === 'location') location = value
      if (name.text === 'row_major' || name.text === 'column_major') {
        // The last matrix layout in the list takes precedence.
        qualifiers.delete(name.text === 'row_major' ? 'column_major' : 'row_major')
        qualifiers.add(name.text)
      }
    }
  }
  return { qualifiers, qualifierList, location }
}

/** Parses a GLSL precision statement, if one follows. A lenient dialect skips all of it but the `;`. */
export function parseDefaultPrecision(p: Parser): DefaultPrecision | undefined {
  if (p.isHlsl || !p.is('precision')) return undefined
  if (!p.isStrict) return void p.readUntil(';')
  p.next()
  const node: DefaultPrecision = { kind: 'precision', token: p.next(), type: parseType(p) }
  p.expectSemicolon()
  return node
}

export function parseSpecifiers(p: Parser): Specifiers {
  return { ...parseQualifiers(p), type: parseType(p) }
}

/**
 * Whether a declaration follows. Two consecutive identifiers always start one, so an unknown type is reported as such.
 */
export function startsDeclaration(p: Parser): boolean {
  if (p.peek().kind !== 'name') return false
  if (p.peek(1).kind === 'name' || p.is('struct')) return true
  // A built-in type that starts no constructor, as in the empty declaration `float;`.
  if (p.isStrict && p.dialect.types.has(p.peek().text)) return !p.is('(', p.skipBrackets(1))
  return p.isType() && (p.is('<', 1) ? p.isType(2) : p.peek(p.skipBrackets(1)).kind === 'name')
}

/** HLSL's `: SEMANTIC`, `: register(...)` and `: packoffset(...)`, in any order. */
export function parseBindings(p: Parser): Pick<Variable, 'semantic' | 'registers'> {
  const registers: string[] = []
  let semantic: string | undefined
  while (p.isHlsl && p.accept(':')) {
    const word = p.expectKind('name', 'a semantic').text
    if (!p.is('(')) semantic = word
    else {
      const slot = p.readEnclosed('(', ')').find((token) => /^[a-z]\d+$/i.test(token.text))
      if (slot && word.toLowerCase() === 'register') registers.push(slot.text.toLowerCase())
    }
  }
  return { semantic, registers }
}

export function parseAnnotations(p: Parser): Variable[] {
  const annotations: Variable[] = []
  if (!p.isHlsl || !p.accept('<')) return annotations
  while (!p.acceptClosingAngle()) {
    if (p.accept(';')) continue
    for (const variable of p.withNesting(() => parseDeclaration(p)).variables) annotations.push(variable)
  }
  return annotations
}

/** One name, with its array sizes, bindings, annotations and initial value. */
export function parseVariable(p: Parser, { qualifiers, qualifierList, location, type: base }: Specifiers): Variable {
  const token = p.expectKind('name', 'a name')
  const type = parseArraySuffix(p, base)
  const before = parseBindings(p)
  const annotations = parseAnnotations(p)
  const after = parseBindings(p)
  const semantic = before.semantic ?? after.semantic
  const registers = before.registers.concat(after.registers)
  let initializer: Expression | undefined
  let states: Token[] | undefined
  if (p.isHlsl && p.is('=') && /^(sampler|stateblock)_state$/i.test(p.peek(1).text)) p.index += 2
  if (p.isHlsl && p.is('{')) states = p.readEnclosed('{', '}')
  else if (p.accept('=')) initializer = parseInitializer(p)
  return { token, type, qualifiers, qualifierList, location, semantic, registers, annotations, initializer, states }
}

/** A declaration, up to and including its `;`. */
export function parseDeclaration(p: Parser, specifiers = parseSpecifiers(p)): Declaration {
  const { type, qualifiers, qualifierList } = specifiers
  const variables: Variable[] = []
  // If a struct lacks its `;`, the next type name must not be parsed as a declarator.
  if (!p.is(';') && !(!p.isStrict && type.kind === 'struct' && p.peek(1).kind === 'name')) {
    // GLSL ES lets the first declarator be empty.
    if (p.isStrict) p.accept(',')
    do variables.push(parseVariable(p, specifiers))
    while (p.accept(','))
  }
  if (qualifiers.has('typedef')) for (const { token } of variables) p.userTypes.add(token.text)
  p.expectSemicolon()
  return { kind: 'declaration', token: type.token, type, qualifierList, variables }
}
