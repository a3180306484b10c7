// The form of loops that WebGL allows in GLSL ES 1.00, Appendix A, section 4.

import { throwViolation } from '../diagnostic.ts'
import type { Expression, Loop } from '../syntax/ast.ts'
import { FLOAT, INT } from '../types.ts'
import { Constness, type Validator } from './validator.ts'

const COMPARISONS = ['<', '<=', '>', '>=', '==', '!=']

/** Checks the header of `loop`, whose parts are valid, and makes its index read-only for the body. */
export function restrictLoop(validator: Validator, { token, setup, test, step }: Loop): void {
  if (token.text !== 'for') throwViolation(token, 'version 100 allows only for loops')
  const isConstant = (node?: Expression) => node && validator.checkExpression(node).constness === Constness.Constant
  const declarator = setup?.kind === 'declaration' && setup.variables.length === 1 ? setup.variables[0] : undefined
  const index = declarator && validator.findSymbol(declarator.token.text)
  if (
    index?.kind !== 'variable' ||
    (index.type !== INT && index.type !== FLOAT) ||
    !isConstant(declarator?.initializer)
  )
    throwViolation(token, 'the loop must declare one int or float index with a constant initializer')
  const isIndex = (node: Expression) => node.kind === 'name' && node.token.text === index.name
  if (test?.kind !== 'binary' || !COMPARISONS.includes(test.operator) || !isIndex(test.left) || !isConstant(test.right))
    throwViolation(token, `the loop condition must compare '${index.name}' with a constant expression`)
  const isConstantStep =
    step?.kind === 'assign' ? /^[+-]$/.test(step.operator) && isConstant(step.value) : step?.kind === 'step'
  if (!isConstantStep || !step || !('target' in step) || !isIndex(step.target))
    throwViolation(token, `the loop expression must add a constant to '${index.name}' or subtract one from it`)
  index.isWritable = false
  index.constness = Constness.LoopIndex
}
