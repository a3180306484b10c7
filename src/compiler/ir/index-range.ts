// Keeps dynamic indices inside their arrays, with a range analysis that avoids clamping an index twice.

import type { Graph } from './graph.ts'
import type { Node } from './node.ts'

type Range = readonly [min: number, max: number]

const INT_RANGE: Range = [-0x80000000, 0x7fffffff]
/** Enough for a few levels of `clamp(i) * stride + offset`. */
const MAX_DEPTH = 8

const RANGE_RULES: Partial<Record<Node['op'], (a: number, b: number) => number>> = {
  add: (a, b) => a + b,
  mul: (a, b) => a * b,
  pmin: Math.min,
  pmax: Math.max,
}

/** Bounds on the value of the int `node`. */
function getRange(node: Node, depth = 0): Range {
  if (node.op === 'constant') return [node.value, node.value]
  const apply = RANGE_RULES[node.op]
  if (!apply || depth === MAX_DEPTH) return INT_RANGE
  const [left, right] = node.args.map((arg) => getRange(arg, depth + 1))
  const extremes = left.flatMap((a) => right.map((b) => apply(a, b)))
  const [min, max] = [Math.min(...extremes), Math.max(...extremes)]
  return min < INT_RANGE[0] || max > INT_RANGE[1] ? INT_RANGE : [min, max]
}

export function clampIndex(graph: Graph, index: Node, length: number): Node {
  if (length === 1) return graph.constant('int', 0)
  if (index.op === 'constant') return graph.constant('int', Math.min(Math.max(index.value, 0), length - 1))
  const [min, max] = getRange(index)
  return min >= 0 && max < length ? index : graph.op('pmin', graph.op('pmax', index, 0), length - 1)
}

/** Splits `index` into two non-negative terms, so that the components of one element share the dynamic term. */
export function splitConstantTerm(index: Node): [dynamic: Node, constant: number] {
  const [dynamic, constant] = index.args
  const isSplit = index.op === 'add' && constant.op === 'constant' && constant.value > 0 && getRange(dynamic)[0] >= 0
  return isSplit ? [dynamic, constant.value] : [index, 0]
}
