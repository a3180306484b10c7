import { describe, expect, test } from 'vitest'
import { StageBuilder } from '../../../src/compiler/ir/builder.ts'
import { compileFunction } from './run-fragment.ts'

const SAMPLE_COUNT = 50_000
const GOLDEN_RATIO_CONJUGATE = (Math.sqrt(5) - 1) / 2
const sampleLinear = (low, high) =>
  Array.from({ length: SAMPLE_COUNT + 1 }, (_, index) => Math.fround(low + ((high - low) * index) / SAMPLE_COUNT))
const sampleQuasiRandom = (low, high) =>
  sampleLinear(0, 1).map((_, index) => Math.fround(low + (high - low) * ((index * GOLDEN_RATIO_CONJUGATE) % 1)))
const sampleLogarithmic = (low, high) => sampleLinear(low, high).map((exponent) => Math.fround(2 ** exponent))
const compileOperator = (name, arity = 1) =>
  compileFunction('float', (stage, ...args) => stage.op(name, ...args.slice(0, arity)))

const absoluteBound = (bound) => () => bound
const relativeBound = (bound) => (exact) => bound * Math.abs(exact)
const mixedBound = (bound) => (exact) => bound * Math.max(1, Math.abs(exact))

// The table of docs/shader-maths.md. JavaScript's doubles are the reference.
describe.each([
  ['sin', Math.sin, [sampleLinear(-Math.PI, Math.PI)], absoluteBound(2e-7)],
  ['sin', Math.sin, [sampleLinear(-10_000, 10_000)], absoluteBound(3e-7)],
  ['sin', Math.sin, [sampleLogarithmic(-60, 0)], relativeBound(2e-7)],
  ['cos', Math.cos, [sampleLinear(-Math.PI, Math.PI)], absoluteBound(2e-7)],
  ['cos', Math.cos, [sampleLinear(-10_000, 10_000)], absoluteBound(3e-7)],
  ['tan', Math.tan, [sampleLinear(-1.57, 1.57)], relativeBound(4e-7)],
  ['asin', Math.asin, [sampleLinear(-1, 1)], relativeBound(4e-7)],
  ['acos', Math.acos, [sampleLinear(-1, 1)], relativeBound(4e-7)],
  ['atan', Math.atan, [sampleLinear(-50, 50)], relativeBound(3e-7)],
  ['atan2', Math.atan2, [sampleLinear(-3, 3), sampleQuasiRandom(-3, 3)], relativeBound(3e-7)],
  ['exp2', (x) => 2 ** x, [sampleLinear(-126, 127.99)], relativeBound(3e-7)],
  ['exp', Math.exp, [sampleLinear(-87, 88)], (exact, x) => exact * (3e-7 + 8e-8 * Math.abs(x))],
  ['log2', Math.log2, [sampleLogarithmic(-126, 127.99)], relativeBound(4e-7)],
  ['log2', Math.log2, [sampleLinear(0.5, 2)], relativeBound(4e-7)],
  ['log', Math.log, [sampleLinear(0.001, 4)], relativeBound(4e-7)],
  [
    'pow',
    Math.pow,
    [sampleLogarithmic(-6, 6), sampleQuasiRandom(-20, 20)],
    (exact) => exact * 3e-7 * (1 + Math.abs(Math.log2(exact))),
  ],
  ['sinh', Math.sinh, [sampleLinear(-10, 10)], mixedBound(1e-6)],
  ['cosh', Math.cosh, [sampleLinear(-10, 10)], relativeBound(1e-6)],
  ['tanh', Math.tanh, [sampleLinear(-100, 100)], absoluteBound(3e-7)],
  ['asinh', Math.asinh, [sampleLinear(-100, 100)], mixedBound(4e-7)],
  ['acosh', Math.acosh, [sampleLinear(1, 100)], mixedBound(2e-6)],
  ['atanh', Math.atanh, [sampleLinear(-0.999, 0.999)], mixedBound(4e-7)],
  ['sqrt', Math.sqrt, [sampleLogarithmic(-126, 127)], relativeBound(6e-8)],
])('%s, case %#', (name, reference, inputs, getErrorBound) => {
  const results = compileOperator(name, inputs.length)(...inputs)
  const getArguments = (index) => inputs.map((list) => list[index])

  test('is within its stated bound', () => {
    const errorRatios = results.map((result, index) => {
      const exact = reference(...getArguments(index))
      return result === exact ? 0 : Math.abs(result - exact) / getErrorBound(exact, ...getArguments(index))
    })
    expect(errorRatios.reduce((a, b) => Math.max(a, b))).toBeLessThanOrEqual(1)
  })

  test('folds constants to the same bits as at run time', () => {
    const stage = new StageBuilder()
    for (let index = 1; index < SAMPLE_COUNT; index += 997) {
      expect(stage.op(name, ...getArguments(index).map((x) => stage.float(x))).value).toBe(results[index])
    }
  })
})

test.each([3, 8, 40, 200])('a constant power of %d multiplies, and flushes denormals', (exponent) => {
  const bases = sampleLinear(0, 1.5)
  const results = compileFunction('float', (stage, x) => stage.op('pow', x, stage.float(exponent)))(bases)
  const failures = bases.filter((base, index) => {
    const exact = base ** exponent
    if (exact < 2 ** -125) return results[index] !== 0 && results[index] < 2 ** -126
    return !(Math.abs(results[index] - exact) <= exact * exponent * 6e-8)
  })
  expect(failures).toEqual([])
})

test('special values', () => {
  expect(compileOperator('cos')([0])).toEqual([1])
  expect(compileOperator('sin')([0, NaN, Infinity])).toEqual([0, NaN, NaN])
  expect(compileOperator('sin')(sampleLogarithmic(0, 120)).filter((sine) => !(Math.abs(sine) <= 1))).toEqual([])
  expect(compileOperator('exp2')([0, 10, -126, -126.5, -Infinity, 128, NaN])).toEqual([
    1,
    1024,
    2 ** -126,
    0,
    0,
    Infinity,
    NaN,
  ])
  expect(compileOperator('log2')([1, 0.125, 0, 1e-40, -1, Infinity, NaN])).toEqual([
    0,
    -3,
    -Infinity,
    -Infinity,
    NaN,
    Infinity,
    NaN,
  ])
  expect(compileOperator('pow', 2)([0, 0, 0, -2, 1, NaN], [0, 0.01, -1, 2, 1e9, 2])).toEqual([1, 0, Infinity, 4, 1, 0])
  expect(compileOperator('atan2', 2)([0, 0, 1], [0, -1, 0])).toEqual([0, Math.PI, Math.PI / 2].map(Math.fround))
  expect(compileOperator('acos')([1, 2])).toEqual([0, NaN])
  expect(compileOperator('min', 2)([NaN, 1, NaN], [2, NaN, NaN])).toEqual([2, 1, NaN])
  expect(compileOperator('max', 2)([NaN, 1, NaN], [2, NaN, NaN])).toEqual([2, 1, NaN])
})

test('integer division never traps', () => {
  const divide = (type) => compileFunction(type, (stage, a, b) => stage.op('div', a, b))
  expect(divide('int')([7, -7, 5, 0, -(2 ** 31)], [2, 2, 0, 0, -1])).toEqual([3, -3, 0, 0, 2 ** 31 - 1])
  expect(divide('uint')([2 ** 32 - 1, 2 ** 32 - 1, 9], [1, 7, 0])).toEqual([2 ** 32 - 1, 613566756, 0])
})

test('every NaN has the same bits', () => {
  const bits = compileFunction('float', (stage, a, b) => stage.bitcast(stage.op('neg', stage.op('div', a, b)), 'uint'))
  expect(bits([0, Infinity, NaN, -NaN], [0, Infinity, 1, 1])).toEqual(Array(4).fill(0x7fc00000))
})

const EDGE_CASES = {
  float: [
    0,
    1,
    -1,
    0.5,
    -0.5,
    1.5,
    2.5,
    -2.5,
    0.25,
    3,
    2 ** 31,
    -(2 ** 31),
    2 ** 33,
    2 ** -130,
    Infinity,
    -Infinity,
    NaN,
  ],
  int: [0, 1, -1, 2, 3, -7, 8, 31, 32, 33, 2 ** 24 + 1, 2 ** 31 - 1, -(2 ** 31)],
  uint: [0, 1, 2, 3, 8, 31, 33, 2 ** 24 + 1, 2 ** 31, 2 ** 32 - 1],
}
const NUMERIC_OPERATORS = ['add', 'sub', 'mul', 'div', 'rem', 'min', 'max', 'eq', 'ne', 'lt', 'ge', 'neg', 'abs']
const UNARY = ['neg', 'abs', 'not', 'floor', 'ceil', 'trunc', 'roundEven', 'sqrt']

describe.each(['float', 'int', 'uint'])('for each %s', (type) => {
  const typeOperators = type === 'float' ? UNARY.slice(3) : ['and', 'or', 'xor', 'not', 'shl', 'shr']
  const edgeCases = EDGE_CASES[type]
  const clearZeroSigns = (values) => values.map((value) => value + 0)

  test.each([...NUMERIC_OPERATORS, ...typeOperators])('%s is the same whichever operands are constant', (name) => {
    const apply = (stage, a, b) => stage.op(name, ...(UNARY.includes(name) ? [a] : [a, b]))
    const computed = compileFunction(type, apply)
    const stage = new StageBuilder()
    for (const b of edgeCases) {
      const folded = clearZeroSigns(
        edgeCases.map((a) => apply(stage, stage.constant(type, a), stage.constant(type, b)).value),
      )
      expect(
        clearZeroSigns(
          computed(
            edgeCases,
            edgeCases.map(() => b),
          ),
        ),
      ).toEqual(folded)
      expect(
        clearZeroSigns(compileFunction(type, (builder, a) => apply(builder, a, builder.constant(type, b)))(edgeCases)),
      ).toEqual(folded)
    }
  })

  test.each(['float', 'int', 'uint', 'bool'])('converting to a %s is the same for constants', (to) => {
    const stage = new StageBuilder()
    const folded = edgeCases.map((a) => stage.convert(stage.constant(type, a), to).value)
    expect(compileFunction(type, (builder, a) => builder.convert(a, to))(edgeCases)).toEqual(folded)
  })
})
