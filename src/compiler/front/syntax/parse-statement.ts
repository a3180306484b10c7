import { throwUnsupported } from '../diagnostic.ts'
import type { Token } from '../token.ts'
import type { Declaration, Expression, Statement, SwitchCase } from './ast.ts'
import {
  parseDeclaration,
  parseDefaultPrecision,
  parseSpecifiers,
  parseVariable,
  startsDeclaration,
} from './parse-declaration.ts'
import { parseExpression } from './parse-expression.ts'
import type { Parser } from './parser.ts'

/** Skips HLSL's `[unroll]`, `[branch]` and the like, which change no result. */
export function skipAttributes(p: Parser): void {
  while (p.isHlsl && p.is('[')) p.readEnclosed('[', ']')
}

function parseParenthesized<Result>(p: Parser, rule: (parser: Parser) => Result): Result {
  p.expect('(')
  const result = rule(p)
  p.expect(')', 'Check that the brackets pair up.')
  return result
}

function parseLoopTest(p: Parser): Expression | Declaration {
  if (!startsDeclaration(p)) return parseExpression(p)
  const specifiers = parseSpecifiers(p)
  return {
    kind: 'declaration',
    token: specifiers.type.token,
    type: specifiers.type,
    qualifierList: specifiers.qualifierList,
    variables: [parseVariable(p, specifiers)],
  }
}

function parseFor(p: Parser, token: Token): Statement {
  p.expect('(')
  const setup = parseSimpleStatement(p)
  const test = p.is(';') ? undefined : parseLoopTest(p)
  p.expectSemicolon()
  const step = p.is(')') ? undefined : parseExpression(p)
  p.expect(')')
  return { kind: 'loop', token, setup, test, step, body: p.withNesting(parseStatement), isDoWhile: false }
}

function parseDo(p: Parser, token: Token): Statement {
  const body = p.withNesting(parseStatement)
  p.expect('while')
  const test = parseParenthesized(p, parseExpression)
  p.expectSemicolon()
  return { kind: 'loop', token, test, body, isDoWhile: true }
}

function parseCase(p: Parser): SwitchCase {
  const token = p.is('default') ? p.next() : p.expect('case')
  const label = token.text === 'case' ? parseExpression(p) : undefined
  p.expect(':')
  const body: Statement[] = []
  while (!p.is('case') && !p.is('default') && !p.is('}')) body.push(parseStatement(p))
  return { token, label, body }
}

function parseSimpleStatement(p: Parser): Statement {
  const token = p.peek()
  const precision = parseDefaultPrecision(p)
  if (precision) return precision
  if (p.accept(';')) return { kind: 'block', token, body: [] }
  if (startsDeclaration(p)) return parseDeclaration(p)
  const expression = parseExpression(p)
  p.expectSemicolon()
  return { kind: 'expression', token, expression }
}

export function parseStatement(p: Parser): Statement {
  skipAttributes(p)
  if (p.is('{')) return { kind: 'block', token: p.peek(), body: p.parseBlock(parseStatement) }
  const token = p.next()
  switch (token.text) {
    case 'if': {
      const test = parseParenthesized(p, parseExpression)
      const whenTrue = p.withNesting(parseStatement)
      return {
        kind: 'if',
        token,
        test,
        whenTrue,
        whenFalse: p.accept('else') ? p.withNesting(parseStatement) : undefined,
      }
    }
    case 'for':
      return parseFor(p, token)
    case 'while':
      return {
        kind: 'loop',
        token,
        test: parseParenthesized(p, parseLoopTest),
        body: p.withNesting(parseStatement),
        isDoWhile: false,
      }
    case 'do':
      return parseDo(p, token)
    case 'switch':
      return { kind: 'switch', token, selector: parseParenthesized(p, parseExpression), cases: p.parseBlock(parseCase) }
    case 'return': {
      const value = p.is(';') ? undefined : parseExpression(p)
      p.expectSemicolon()
      return { kind: 'return', token, value }
    }
    case 'break':
    case 'continue':
    case 'discard':
      p.expectSemicolon()
      return { kind: token.text, token }
    case 'asm':
      return throwUnsupported(token, 'inline assembly', 'Write this part in HLSL.')
    case '':
      return p.throwUnexpected('a statement', "Check for a missing '}'.")
    case 'else':
      p.index--
      return p.throwUnexpected('a statement', "This 'else' has no 'if'; look for an extra ';' or missing braces.")
    default:
      p.index--
      return parseSimpleStatement(p)
  }
}
