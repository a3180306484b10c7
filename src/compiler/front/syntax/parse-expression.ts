import { ShaderError } from '../diagnostic.ts'
import { type Token, unquote } from '../token.ts'
import type { Expression, ExpressionOf, TypeNode } from './ast.ts'
import { parseTypeName } from './parse-type-name.ts'
import type { Parser } from './parser.ts'

const PRECEDENCE_LEVELS = ['||', '^^', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %']
const PRECEDENCE = new Map(
  PRECEDENCE_LEVELS.flatMap((level, i) => level.split(' ').map((operator) => [operator, i + 1])),
)
const ASSIGNMENTS = new Set(['=', '+=', '-=', '*=', '/=', '%=', '<<=', '>>=', '&=', '|=', '^='])
const KEYWORDS = new Set('if else for while do switch case default return break continue discard struct'.split(' '))

const INTEGER = /^(0x[\da-f]+|\d+)(u?l{0,2}|lu)$/i
const REAL = /^((?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)(?:[fhlx]|lf)?$/i

/** The value of decimal, octal or hexadecimal `digits`. */
export function parseInteger(digits: string): number {
  return /^0[0-7]+$/.test(digits) ? Number.parseInt(digits, 8) : Number(digits)
}

function parseNumber({ isHlsl, isStrict }: Parser, token: Token): ExpressionOf<'literal'> {
  const [, digits, suffix] = INTEGER.exec(token.text) ?? []
  if (digits) {
    const value = parseInteger(digits)
    if (value > 0xffffffff && !isStrict) return { kind: 'literal', token, scalar: 'float', value }
    return {
      kind: 'literal',
      token,
      scalar: /u/i.test(suffix) || (isHlsl && value > 0x7fffffff) ? 'uint' : 'int',
      value: Math.min(value, 0xffffffff),
    }
  }
  const real = REAL.exec(token.text)
  if (real) return { kind: 'literal', token, scalar: 'float', value: Number(real[1]) }
  throw new ShaderError(
    'shader-syntax',
    token,
    `'${token.text}' is not a number`,
    'Write numbers like 1, 0x1F, 1.5 or 2e-3.',
  )
}

/** HLSL lets a number be swizzled, and the lexer reads `0.5.xxx` and `1.xx` as one token. */
function parseSwizzledNumber(p: Parser): Expression {
  const token = p.next()
  const [, number, swizzle] = (p.isHlsl && /^(.*)\.([xyzw]{1,4}|[rgba]{1,4})$/.exec(token.text)) || []
  if (!swizzle) return parseNumber(p, token)
  return { kind: 'member', token: { ...token, text: swizzle }, object: parseNumber(p, { ...token, text: number }) }
}

function parseArguments(p: Parser): Expression[] {
  p.expect('(')
  if (p.is('void') && p.is(')', 1)) p.next()
  return p.parseList(')', parseAssignment)
}

/** The `[size]`s, if any, that make arrays of `element`. */
export function parseArraySuffix(p: Parser, element: TypeNode): TypeNode {
  if (!p.is('[')) return element
  const token = p.next()
  const size = p.is(']') ? undefined : parseAssignment(p)
  p.expect(']')
  return { kind: 'array', token, size, element: p.withNesting(() => parseArraySuffix(p, element)) }
}

function startsConstructor(p: Parser): boolean {
  if (!p.isType()) return false
  if (p.is('[', 1)) return !p.dialect.lacksArrayTypes && p.is('(', p.skipBrackets(1))
  return p.dialect.types.has(p.peek().text) && (p.is('(', 1) || (p.is('<', 1) && p.isType(2)))
}

function parsePrimary(p: Parser): Expression {
  const token = p.peek()
  if (token.kind === 'number') return parseSwizzledNumber(p)
  if (token.kind === 'string') {
    let text = ''
    while (p.peek().kind === 'string') text += unquote(p.next())
    return { kind: 'string', token, text }
  }
  if (p.accept('(')) {
    const inner = parseExpression(p)
    p.expect(')', 'Check that the brackets pair up.')
    return inner
  }
  // A strict dialect has its own keywords, and validation finds that none of them is declared.
  if (token.kind !== 'name' || (!p.isStrict && KEYWORDS.has(token.text)))
    p.throwUnexpected('an expression', 'A value or a name is missing here.')
  if (startsConstructor(p))
    return { kind: 'construct', token, type: parseArraySuffix(p, parseTypeName(p)), args: parseArguments(p) }
  p.next()
  const word = p.isHlsl && (token.text === 'TRUE' || token.text === 'FALSE') ? token.text.toLowerCase() : token.text
  if (word === 'true' || word === 'false')
    return { kind: 'literal', token, scalar: 'bool', value: Number(word === 'true') }
  return p.is('(') ? { kind: 'call', token, args: parseArguments(p) } : { kind: 'name', token }
}

function parsePostfix(p: Parser): Expression {
  for (let object = parsePrimary(p); ; ) {
    const token = p.peek()
    if (p.accept('.')) {
      const name = p.expectKind('name', 'a field or a swizzle')
      object = p.is('(')
        ? { kind: 'method', token: name, object, args: parseArguments(p) }
        : { kind: 'member', token: name, object }
    } else if (p.accept('[')) {
      object = { kind: 'index', token, object, index: parseExpression(p) }
      p.expect(']')
    } else if (p.accept('++') || p.accept('--')) {
      object = { kind: 'step', token, operator: token.text === '++' ? '+' : '-', isPrefix: false, target: object }
    } else return object
  }
}

function startsCast(p: Parser): boolean {
  if (!p.isHlsl || !p.is('(')) return false
  if (p.is('const', 1) || p.is('unsigned', 1)) return true
  if (!p.isType(1)) return false
  if (p.is('<', 2)) return p.isType(3)
  // A variable may share a type's name, so an operand must follow.
  const close = p.skipBrackets(2)
  const after = p.peek(close + 1)
  return p.is(')', close) && (after.kind !== 'symbol' || /^(\+\+|--|[-+!~(])$/.test(after.text))
}

function parseUnary(p: Parser): Expression {
  const token = p.peek()
  const operator = token.text
  if (operator === '-' || operator === '+' || operator === '!' || operator === '~') {
    p.next()
    return { kind: 'unary', token, operator, operand: p.withNesting(parseUnary) }
  }
  if (p.accept('++') || p.accept('--')) {
    return {
      kind: 'step',
      token,
      operator: operator === '++' ? '+' : '-',
      isPrefix: true,
      target: p.withNesting(parseUnary),
    }
  }
  if (!startsCast(p)) return parsePostfix(p)
  p.next()
  p.accept('const')
  const type = parseArraySuffix(p, parseTypeName(p))
  p.expect(')')
  return { kind: 'cast', token, type, operand: p.withNesting(parseUnary) }
}

function parseBinary(p: Parser, minPrecedence: number): Expression {
  for (let left = parseUnary(p); ; ) {
    const precedence = PRECEDENCE.get(p.peek().text) ?? 0
    if (precedence < minPrecedence) return left
    const token = p.next()
    const right = p.withNesting(() => parseBinary(p, precedence + 1))
    left = { kind: 'binary', token, operator: token.text, left, right }
  }
}

function parseAssignmentOrConditional(p: Parser): Expression {
  const left = parseBinary(p, 1)
  const token = p.peek()
  if (p.accept('?')) {
    const whenTrue = parseExpression(p)
    p.expect(':')
    return { kind: 'conditional', token, test: left, whenTrue, whenFalse: parseAssignment(p) }
  }
  if (!ASSIGNMENTS.has(token.text)) return left
  p.next()
  return { kind: 'assign', token, operator: token.text.slice(0, -1), target: left, value: parseAssignment(p) }
}

/** An expression with no comma operator at its top. */
export function parseAssignment(p: Parser): Expression {
  return p.withNesting(parseAssignmentOrConditional)
}

export function parseExpression(p: Parser): Expression {
  let left = parseAssignment(p)
  while (p.is(',')) left = { kind: 'binary', token: p.next(), operator: ',', left, right: parseAssignment(p) }
  return left
}

/** An expression, or a list of initializers in braces. */
export function parseInitializer(p: Parser): Expression {
  if (!p.is('{')) return parseAssignment(p)
  return { kind: 'list', token: p.next(), items: p.parseList('}', () => p.withNesting(parseInitializer)) }
}
