import { Cursor } from '../cursor.ts'
import { ShaderError } from '../diagnostic.ts'
import { GLSL } from '../dialect.ts'
import { LIMITS } from '../limits.ts'
import type { Expression, ExpressionOf } from '../syntax/ast.ts'
import { parseExpression } from '../syntax/parse-expression.ts'
import { Parser } from '../syntax/parser.ts'
import type { Token } from '../token.ts'
import type { Macros } from './macros.ts'

const OPERATORS: Record<string, ((a: number, b: number) => number | boolean) | undefined> = {
  '*': (a, b) => a * b,
  '/': (a, b) => Math.trunc(a / b),
  '%': (a, b) => a % b,
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '&': (a, b) => a & b,
  '^': (a, b) => a ^ b,
  '|': (a, b) => a | b,
  '&&': (a, b) => a !== 0 && b !== 0,
  '||': (a, b) => a !== 0 || b !== 0,
}

/** Throws for the operands that GLSL ES does not define. */
function checkOperands({ operator, token }: ExpressionOf<'binary'>, right: number): void {
  const isUndefined = operator === '/' || operator === '%' ? right === 0 : /<<|>>/.test(operator) && right >>> 0 > 31
  if (isUndefined)
    throw new ShaderError('shader-syntax', token, `the right operand of '${operator}' cannot be ${right}`)
}

/** With `isStrict`, the operators and operands are GLSL ES's, and results wrap to 32 bits. */
export function evaluateNode(node: Expression, isStrict: boolean, depth = 0): number {
  if (depth > LIMITS.inlinedNesting) {
    throw new ShaderError('shader-limit', node.token, 'this condition has too many terms', 'Split it into several.')
  }
  const evaluateOperand = (operand: Expression) => evaluateNode(operand, isStrict, depth + 1)
  switch (node.kind) {
    case 'literal':
      if (!isStrict) return node.value
      if (node.scalar === 'bool') break
      return node.value | 0
    // Identifiers that remain after macro expansion evaluate to 0.
    case 'name':
    case 'call':
      if (isStrict) throw new ShaderError('shader-syntax', node.token, `the macro '${node.token.text}' is not defined`)
      return 0
    case 'unary': {
      const operand = evaluateOperand(node.operand)
      return { '-': -operand, '+': operand, '~': ~operand, '!': Number(operand === 0) }[node.operator]
    }
    case 'conditional':
      return evaluateOperand(evaluateOperand(node.test) ? node.whenTrue : node.whenFalse)
    case 'binary': {
      const left = evaluateOperand(node.left)
      if (node.operator === (left ? '||' : '&&')) return Number(left !== 0)
      const right = evaluateOperand(node.right)
      if (isStrict) checkOperands(node, right)
      const result =
        isStrict && node.operator === '*' ? Math.imul(left, right) : OPERATORS[node.operator]?.(left, right)
      if (result !== undefined) return isStrict ? Number(result) | 0 : Number(result)
    }
  }
  throw new ShaderError(
    'shader-syntax',
    node.token,
    'this is not allowed in a preprocessor condition',
    'Use integers, macros and defined().',
  )
}

/** Consumes `line`, and returns its tokens with each `defined` operation replaced by its value. */
export function replaceDefined(line: Cursor, macros: Macros): Token[] {
  const tokens: Token[] = []
  while (!line.isAtEnd) {
    if (!line.accept('defined')) tokens.push(line.next())
    else {
      const isParenthesized = line.accept('(')
      const name = line.expectKind('name', 'a macro name')
      if (isParenthesized) line.expect(')')
      tokens.push({ ...name, kind: 'number', text: macros.has(name.text) ? '1' : '0' })
    }
  }
  return tokens
}

/** Evaluates the operand of `#if`, `#elif` or `#line`. */
export function evaluateCondition(line: Cursor, macros: Macros): number {
  const origin = line.peek()
  const tokens = replaceDefined(new Cursor(macros.expandCondition(line.tokens.slice(line.index)), origin), macros)
  return evaluateNode(parseExpression(new Parser(tokens, origin, GLSL)), false)
}
