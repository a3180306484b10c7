import { throwViolation } from '../diagnostic.ts'
import { applyBinary, applyUnary } from '../lower/operators.ts'
import type { Expression, ExpressionOf } from '../syntax/ast.ts'
import type { Token } from '../token.ts'
import { BOOL, isNumeric, isSameType, type Type, vector } from '../types.ts'
import { checkIndex, checkMember, checkMethod, checkName } from './access.ts'
import { checkCall, checkConstructor, checkWritable, deriveResult } from './calls.ts'
import { isCopyable } from './resolve-type.ts'
import { contains, inferType } from './type-rules.ts'
import { Constness, type Typed, type Validator } from './validator.ts'

function throwOperandTypes(validator: Validator, token: Token, ...types: Type[]): never {
  return throwViolation(token, `wrong operand types: ${types.map((type) => validator.formatType(type)).join(' and ')}`)
}

/** Whether the sequence operator can take `type`. */
function isSequenceOperand({ isWebgl2 }: Validator, type: Type): boolean {
  return !isWebgl2 || (type.kind !== 'void' && !contains(type, 'array'))
}

function inferBinaryType(validator: Validator, operator: string, left: Type, right: Type, token: Token): Type {
  if (operator === '==' || operator === '!=')
    return isSameType(left, right) && isCopyable(validator, left)
      ? BOOL
      : throwOperandTypes(validator, token, left, right)
  // Lowering also broadcasts the shifted operand.
  if ((operator === '<<' || operator === '>>') && left.kind === 'scalar' && right.kind !== 'scalar')
    throwOperandTypes(validator, token, left, right)
  return inferType(operator, [left, right], token, (context, [a, b]) => applyBinary(context, operator, a, b, token))
}

function checkRightOperand(validator: Validator, left: Typed, node: ExpressionOf<'binary'>): Typed {
  const { operator, token } = node
  const right = validator.checkExpression(node.right)
  if (operator !== ',')
    return deriveResult(inferBinaryType(validator, operator, left.type, right.type, token), [left, right])
  if (!isSequenceOperand(validator, left.type) || !isSequenceOperand(validator, right.type))
    throwOperandTypes(validator, token, left.type, right.type)
  return validator.version === 300
    ? { type: right.type, constness: Constness.None }
    : deriveResult(right.type, [left, right])
}

/** Iterates instead of recursing, because a long sum is a deep left-associative tree. */
function checkBinary(validator: Validator, root: ExpressionOf<'binary'>): Typed {
  const spine: ExpressionOf<'binary'>[] = []
  let first: Expression = root
  for (; first.kind === 'binary'; first = first.left) spine.push(first)
  return spine.reduceRight((left, node) => checkRightOperand(validator, left, node), validator.checkExpression(first))
}

function checkUnary(validator: Validator, { operator, operand: node, token }: ExpressionOf<'unary'>): Typed {
  const { type, constness } = validator.checkExpression(node)
  inferType(operator, [type], token, (context, [operand]) => applyUnary(context, operator, operand, token))
  return { type, constness }
}

function checkIncrement(validator: Validator, node: ExpressionOf<'step'>): Typed {
  const target = validator.checkExpression(node.target)
  const { type } = target
  checkWritable(validator, target, node.token)
  if (!isNumeric(type) || type.scalar === 'bool') throwOperandTypes(validator, node.token, type)
  return { type, constness: Constness.None }
}

function checkAssignment(validator: Validator, node: ExpressionOf<'assign'>): Typed {
  const { operator, token } = node
  const target = validator.checkExpression(node.target)
  const value = validator.checkExpression(node.value)
  checkWritable(validator, target, token)
  const type = operator ? inferBinaryType(validator, operator, target.type, value.type, token) : value.type
  if (!isSameType(type, target.type) || !isCopyable(validator, type))
    throwOperandTypes(validator, token, target.type, value.type)
  return { type, constness: Constness.None }
}

/** Checks the test of an `if`, a loop or a conditional operator. */
export function checkCondition(validator: Validator, node: Expression): Typed {
  const test = validator.checkExpression(node)
  if (test.type !== BOOL)
    throwViolation(node.token, `a condition must be a 'bool', not ${validator.formatType(test.type)}`)
  return test
}

function checkConditional(validator: Validator, node: ExpressionOf<'conditional'>): Typed {
  const test = checkCondition(validator, node.test)
  const a = validator.checkExpression(node.whenTrue)
  const b = validator.checkExpression(node.whenFalse)
  // The specifications allow structs too, but no browser does.
  const isAllowed = isNumeric(a.type) || (a.type.kind === 'void' && !validator.isWebgl2)
  if (!isSameType(a.type, b.type) || !isAllowed) throwOperandTypes(validator, node.token, a.type, b.type)
  return deriveResult(a.type, [test, a, b])
}

/** Checks one node. Call it through `Validator`, which limits the recursion depth. */
export function checkExpression(validator: Validator, node: Expression): Typed {
  switch (node.kind) {
    case 'literal':
      return { type: vector(node.scalar), constness: Constness.Constant }
    case 'name':
      return checkName(validator, node.token)
    case 'unary':
      return checkUnary(validator, node)
    case 'step':
      return checkIncrement(validator, node)
    case 'binary':
      return checkBinary(validator, node)
    case 'assign':
      return checkAssignment(validator, node)
    case 'conditional':
      return checkConditional(validator, node)
    case 'call':
      return checkCall(validator, node)
    case 'construct':
      return checkConstructor(validator, node)
    case 'method':
      return checkMethod(validator, node)
    case 'member':
      return checkMember(validator, node)
    case 'index':
      return checkIndex(validator, node)
    default:
      return throwViolation(node.token, 'syntax error')
  }
}
