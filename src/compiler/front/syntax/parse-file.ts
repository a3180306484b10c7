import { throwUnsupported } from '../diagnostic.ts'
import { resolveRowMajor } from '../types.ts'
import type { Declaration, FunctionNode, QualifierStatement, TopLevel, UniformBlock, Variable } from './ast.ts'
import {
  parseAnnotations,
  parseBindings,
  parseDeclaration,
  parseDefaultPrecision,
  parseFields,
  parseQualifiers,
  parseSpecifiers,
  parseType,
  parseVariable,
  type Specifiers,
} from './parse-declaration.ts'
import { parseArraySuffix } from './parse-expression.ts'
import { parseStatement, skipAttributes } from './parse-statement.ts'
import type { Parser } from './parser.ts'

function parseParameter(p: Parser): Variable {
  const specifiers = parseSpecifiers(p)
  if (!p.is(',') && !p.is(')') && !p.is('[')) return parseVariable(p, specifiers)
  const type = parseArraySuffix(p, specifiers.type)
  return { ...specifiers, type, token: { ...specifiers.type.token, text: '' }, registers: [], annotations: [] }
}

function parseFunction(p: Parser, { type: result, qualifierList }: Specifiers): FunctionNode {
  const token = p.expectKind('name', 'a name')
  p.next()
  if (p.is('void') && p.is(')', 1)) p.next()
  const parameters = p.parseList(')', parseParameter)
  const { semantic } = parseBindings(p)
  parseAnnotations(p)
  return {
    kind: 'function',
    token,
    result,
    qualifierList,
    semantic,
    parameters,
    body: p.accept(';') ? undefined : p.parseBlock(parseStatement),
  }
}

/** The members of a block without an instance name are globals. */
function toGlobals(fields: readonly Variable[]): Declaration[] {
  return fields.map((field): Declaration => {
    const variable = { ...field, qualifiers: new Set([...field.qualifiers, 'uniform']) }
    return { kind: 'declaration', token: field.token, type: field.type, qualifierList: [], variables: [variable] }
  })
}

function parseUniformBlock(p: Parser, specifiers: Omit<Specifiers, 'type'>): UniformBlock {
  const token = p.expectKind('name', 'a block name')
  const fields = parseFields(p)
  const isInstance = !p.accept(';')
  const isRowMajor = resolveRowMajor(specifiers.qualifiers, p.isRowMajor)
  const block = { name: token.text, isInstance, isRowMajor }
  const node = { kind: 'uniform-block', token, qualifierList: specifiers.qualifierList, fields, isRowMajor } as const
  if (!isInstance) return { ...node, declarations: toGlobals(fields.map((field) => ({ ...field, block }))) }
  const type = { kind: 'struct', token, name: '', fields } as const
  const instance = { ...parseVariable(p, { ...specifiers, type }), block }
  p.expectSemicolon()
  return {
    ...node,
    instance,
    declarations: [{ kind: 'declaration', token, type, qualifierList: [], variables: [instance] }],
  }
}

/** The rest of `invariant gl_Position;` or `layout(std140) uniform;`. */
function parseQualifierStatement(
  p: Parser,
  { qualifiers, qualifierList }: Omit<Specifiers, 'type'>,
): QualifierStatement {
  // In a lenient dialect, `uniform` is not a qualifier here because no identifier follows it.
  if (qualifiers.has('uniform') || p.is('uniform')) p.isRowMajor = resolveRowMajor(qualifiers, p.isRowMajor)
  const names = p.parseList(';', () => p.expectKind('name', 'a name'))
  return { kind: 'qualifiers', token: qualifierList[0].token, qualifierList, names }
}

/** Parses an effect framework declaration. Returns `undefined` if the next token does not start one. */
function parseEffectItem(p: Parser): TopLevel[] | undefined {
  const token = p.peek()
  if (/^technique(9|10|11)?$/i.test(token.text)) {
    p.next()
    const name = p.peek().kind === 'name' ? p.next().text : ''
    return [{ kind: 'technique', token, name, annotations: parseAnnotations(p), body: p.readEnclosed('{', '}') }]
  }
  if (/^(vertex|pixel|geometry|hull|domain|compute)shader$/i.test(token.text) && !p.isType()) {
    p.next()
    const name = p.expectKind('name', 'a name').text
    p.readUntil('=', ';')
    return [{ kind: 'shader', token, name, initializer: p.accept('=') ? p.readUntil(';') : [] }]
  }
  if (p.accept('cbuffer') || p.accept('tbuffer')) {
    p.readUntil('{')
    return toGlobals(parseFields(p))
  }
  if (/^(namespace|interface|class|template)$/.test(token.text))
    throwUnsupported(token, `'${token.text}'`, 'Use structs and functions.')
  return undefined
}

function parseItem(p: Parser): TopLevel[] {
  skipAttributes(p)
  const precision = parseDefaultPrecision(p)
  if (precision) return [precision]
  if (!p.isStrict && p.accept(';')) return []
  const qualified = parseQualifiers(p)
  const effectItem = p.isHlsl ? parseEffectItem(p) : undefined
  if (effectItem) return effectItem
  if (qualified.qualifiers.has('uniform') && p.is('{', 1) && !p.is('struct')) return [parseUniformBlock(p, qualified)]
  if (!p.isHlsl && qualified.qualifiers.size > 0 && !p.isType() && (p.is(';') || p.is(';', 1) || p.is(',', 1)))
    return [parseQualifierStatement(p, qualified)]
  if (p.peek().kind !== 'name') p.throwUnexpected('a declaration', "Check for an extra '}' above.")
  const specifiers = { ...qualified, type: parseType(p) }
  return [p.is('(', 1) ? parseFunction(p, specifiers) : parseDeclaration(p, specifiers)]
}

/** Everything at file scope, in order. */
export function parseFile(p: Parser): TopLevel[] {
  const items: TopLevel[] = []
  while (!p.isAtEnd) for (const item of parseItem(p)) items.push(item)
  return items
}
