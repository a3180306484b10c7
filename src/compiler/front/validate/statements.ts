import { throwViolation } from '../diagnostic.ts'
import type { Loop, Statement, StatementOf } from '../syntax/ast.ts'
import { BOOL, isSameType, VOID } from '../types.ts'
import { checkDeclaration } from './declarations.ts'
import { checkCondition } from './expressions.ts'
import { restrictLoop } from './loop-limits.ts'
import { checkDefaultPrecision } from './qualifiers.ts'
import { checkConstantInteger } from './resolve-type.ts'
import { isInteger } from './type-rules.ts'
import type { Validator } from './validator.ts'

/** The jumps that the enclosing statements allow. */
interface Jumps {
  readonly break?: boolean
  readonly continue?: boolean
}

function checkLoopTest(validator: Validator, test: Loop['test']): void {
  if (test?.kind !== 'declaration') return void (test && checkCondition(validator, test))
  const [variable] = checkDeclaration(validator, test)
  if (variable?.type !== BOOL || !test.variables[0].initializer)
    throwViolation(test.token, "a condition can declare only a 'bool' with an initializer")
}

function checkLoop(validator: Validator, loop: Loop): void {
  const { setup, test, step, body, isDoWhile } = loop
  const jumps = { break: true, continue: true }
  if (setup) checkStatement(validator, setup, {})
  checkLoopTest(validator, test)
  if (step) validator.checkExpression(step)
  if (validator.version === 100) restrictLoop(validator, loop)
  // The body of `for` and `while` is in the scope of the header.
  if (isDoWhile) checkScoped(validator, body, jumps)
  else checkStatements(validator, body.kind === 'block' ? body.body : [body], jumps)
}

function checkSwitch(validator: Validator, { token, selector, cases }: StatementOf<'switch'>, jumps: Jumps): void {
  const { type } = validator.checkExpression(selector)
  if (type.kind !== 'scalar' || !isInteger(type)) throwViolation(token, 'the selector must be a scalar integer')
  const values = new Set<number | undefined>()
  for (const { token: keyword, label, body } of cases) {
    const constant = label && checkConstantInteger(validator, label, 'a case label')
    if (constant && constant.type !== type) throwViolation(keyword, `the label must be ${validator.formatType(type)}`)
    if (values.has(constant?.value)) throwViolation(keyword, 'duplicate label')
    values.add(constant?.value)
    checkStatements(validator, body, { ...jumps, break: true })
  }
  const last = cases.at(-1)
  if (last?.body.length === 0) throwViolation(last.token, 'the last label of a switch must have a statement')
}

function checkReturn(validator: Validator, { token, value }: StatementOf<'return'>): void {
  const expected = validator.currentFunction?.result ?? VOID
  const isMatch = value
    ? expected !== VOID && isSameType(validator.checkExpression(value).type, expected)
    : expected === VOID
  if (!isMatch) throwViolation(token, `the function returns ${validator.formatType(expected)}`)
  validator.hasReturn = true
}

function checkScoped(validator: Validator, node: Statement, jumps: Jumps): void {
  if (node.kind === 'declaration' || node.kind === 'precision')
    validator.withScope(() => checkStatement(validator, node, jumps))
  else checkStatement(validator, node, jumps)
}

function checkStatement(validator: Validator, node: Statement, jumps: Jumps): unknown {
  switch (node.kind) {
    case 'declaration':
      return checkDeclaration(validator, node)
    case 'precision':
      return checkDefaultPrecision(validator, node)
    case 'expression':
      return validator.checkExpression(node.expression)
    case 'block':
      return validator.withScope(() => checkStatements(validator, node.body, jumps))
    case 'if':
      checkCondition(validator, node.test)
      checkScoped(validator, node.whenTrue, jumps)
      return node.whenFalse && checkScoped(validator, node.whenFalse, jumps)
    case 'loop':
      return validator.withScope(() => checkLoop(validator, node))
    case 'switch':
      return validator.withScope(() => checkSwitch(validator, node, jumps))
    case 'return':
      return checkReturn(validator, node)
    case 'discard':
      return validator.isVertex && throwViolation(node.token, 'only a fragment shader can discard')
    case 'break':
    case 'continue':
      return jumps[node.kind] || throwViolation(node.token, 'the statement is outside a loop')
  }
}

/** Checks statements in the current scope. */
export function checkStatements(validator: Validator, body: readonly Statement[], jumps: Jumps = {}): void {
  for (const node of body) checkStatement(validator, node, jumps)
}
