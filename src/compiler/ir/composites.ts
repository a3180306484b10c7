// Expands composite operators into primitives, for both back ends and for constant folding.

import type { Node, NodeFactory } from './node.ts'
import { inlineTranscendental } from './transcendental.ts'
import type { Composite } from './types.ts'

/** A minimax fit of (atan(t) - t) / t^3 for t from 0 to 1, in t^2, highest power first. */
const ATAN_COEFFICIENTS = [
  -4.82257316e-3, 0.024734199, -0.0602033176, 0.0996848568, -0.140413314, 0.199742153, -0.333323926,
]
const MAX_MULTIPLIED_POWER = 256

function isNeverNaN(node: Node): boolean {
  while (node.op === 'pmin' || node.op === 'pmax' || node.op === 'abs') node = node.args[0]
  return node.op === 'constant' ? !Number.isNaN(node.value) : node.type !== 'float' || node.op === 'convert'
}

/** IEEE 754's minNum and maxNum. `pmin` and `pmax` return their first operand if either is NaN. */
function expandMinMax(graph: NodeFactory, op: 'pmin' | 'pmax', a: Node, b: Node): Node {
  if (isNeverNaN(b)) return graph.op(op, b, a)
  return graph.op(op, isNeverNaN(a) ? a : graph.op('select', graph.op('eq', a, a), a, b), b)
}

function negateWhereNegative(graph: NodeFactory, value: Node, sign: Node): Node {
  return graph.op('select', graph.op('lt', sign, 0), graph.op('neg', value), value)
}

function atan2(graph: NodeFactory, y: Node, x: Node): Node {
  const [absX, absY] = [graph.op('abs', x), graph.op('abs', y)]
  const [smaller, larger] = [graph.op('pmin', absY, absX), graph.op('pmax', absX, absY)]
  const t = graph.op('select', graph.op('eq', smaller, 0), 0, graph.op('div', smaller, larger))
  const square = graph.op('mul', t, t)
  let series = graph.constant('float', ATAN_COEFFICIENTS[0])
  for (const term of ATAN_COEFFICIENTS.slice(1)) series = graph.op('add', graph.op('mul', series, square), term)
  const octant = graph.op('add', t, graph.op('mul', graph.op('mul', t, square), series))
  const quadrant = graph.op('select', graph.op('lt', absX, absY), graph.op('sub', Math.PI / 2, octant), octant)
  const half = graph.op('select', graph.op('lt', x, 0), graph.op('sub', Math.PI, quadrant), quadrant)
  return negateWhereNegative(graph, half, y)
}

function powBySquaring(graph: NodeFactory, base: Node, exponent: number): Node {
  if (exponent === 1) return base
  const root = powBySquaring(graph, base, exponent >> 1)
  const square = graph.op('mul', root, root)
  return exponent & 1 ? graph.op('mul', square, base) : square
}

function pow(graph: NodeFactory, x: Node, y: Node): Node {
  const exponent = y.op === 'constant' ? y.value : Number.NaN
  if (exponent === 0.5) return graph.op('sqrt', graph.op('abs', x))
  if (!Number.isInteger(exponent) || exponent < 1 || exponent > MAX_MULTIPLIED_POWER) {
    return inlineTranscendental(graph, 'pow', [x, y])
  }
  if (exponent === 2) return graph.op('mul', x, x)
  // Flush bases whose power would be denormal to zero, because denormals are slow.
  const base = graph.op('abs', x)
  const minBase = graph.op('exp2', graph.constant('float', -125.99 / exponent))
  return powBySquaring(graph, graph.op('select', graph.op('le', minBase, base), base, 0), exponent)
}

/** sqrt(1 - x^2), factored so that it stays precise near 1. */
function sqrtOneMinusSquare(graph: NodeFactory, x: Node): Node {
  return graph.op('sqrt', graph.op('mul', graph.op('sub', 1, x), graph.op('add', 1, x)))
}

function expandHyperbolic(graph: NodeFactory, op: 'add' | 'sub', x: Node): Node {
  return graph.op('mul', graph.op(op, graph.op('exp', x), graph.op('exp', graph.op('neg', x))), 0.5)
}

/** log(x + sqrt(x^2 + addend)) */
function expandInverseHyperbolic(graph: NodeFactory, x: Node, addend: number): Node {
  return graph.op('log', graph.op('add', x, graph.op('sqrt', graph.op('add', graph.op('mul', x, x), addend))))
}

const EXPANSIONS: Record<Composite, (graph: NodeFactory, a: Node, b: Node) => Node> = {
  gt: (g, a, b) => g.op('lt', b, a),
  ge: (g, a, b) => g.op('le', b, a),
  hasDefinedBits: (g, x) => g.op('eq', x, x),
  min: (g, a, b) => expandMinMax(g, 'pmin', a, b),
  max: (g, a, b) => expandMinMax(g, 'pmax', a, b),
  rem: (g, a, b) => {
    const quotient = g.op('div', a, b)
    return g.op('sub', a, g.op('mul', b, a.type === 'float' ? g.op('trunc', quotient) : quotient))
  },
  sin: (g, x) => inlineTranscendental(g, 'sin', [x]),
  cos: (g, x) => inlineTranscendental(g, 'cos', [x]),
  tan: (g, x) => g.op('div', g.op('sin', x), g.op('cos', x)),
  asin: (g, x) => atan2(g, x, sqrtOneMinusSquare(g, x)),
  acos: (g, x) => atan2(g, sqrtOneMinusSquare(g, x), x),
  atan: (g, x) => g.op('atan2', x, 1),
  atan2,
  sinh: (g, x) => expandHyperbolic(g, 'sub', x),
  cosh: (g, x) => expandHyperbolic(g, 'add', x),
  tanh: (g, x) => g.op('sub', 1, g.op('div', 2, g.op('add', g.op('exp2', g.op('mul', x, 2 * Math.LOG2E)), 1))),
  asinh: (g, x) => negateWhereNegative(g, expandInverseHyperbolic(g, g.op('abs', x), 1), x),
  acosh: (g, x) => expandInverseHyperbolic(g, x, -1),
  atanh: (g, x) => g.op('mul', g.op('log2', g.op('div', g.op('add', 1, x), g.op('sub', 1, x))), Math.LN2 / 2),
  exp: (g, x) => g.op('exp2', g.op('mul', x, Math.LOG2E)),
  exp2: (g, x) => inlineTranscendental(g, 'exp2', [x]),
  log: (g, x) => g.op('mul', g.op('log2', x), Math.LN2),
  log2: (g, x) => inlineTranscendental(g, 'log2', [x]),
  pow,
}

export function expandComposite(graph: NodeFactory, operator: Composite, [a, b]: Node[]): Node {
  return EXPANSIONS[operator](graph, a, b)
}
