import * as fc from 'fast-check'
import { installWebGL } from 'texelith/gl'
import { expect, test } from 'vitest'
import { PORTABLE_MATH } from '../../../src/base/math/portable-math.ts'

const NAMES = Object.keys(PORTABLE_MATH)
const POSITIVE_SPECIAL_VALUES = [
  0,
  Number.MIN_VALUE,
  1e-300,
  0.5,
  1,
  2,
  3,
  709.9,
  745,
  1e300,
  Number.MAX_VALUE,
  Infinity,
]
const SPECIAL_VALUES = [Number.NaN, ...POSITIVE_SPECIAL_VALUES.flatMap((value) => [value, -value])]

const getBits = (value: number): bigint => new BigInt64Array(Float64Array.of(value).buffer)[0]

/** The engine's own functions have an error too: under 1 ulp, or under 2 for the composite ones. */
function expectNearEngine(name: string, values: number[]): void {
  const [actual, expected] = [PORTABLE_MATH[name](...values), Math[name](...values)]
  const isSpecial = !Number.isFinite(expected) || expected === 0
  const ulpCount = Math.abs(Number(getBits(actual) - getBits(expected)))
  const maxUlpCount = /h$|hypot|log10/.test(name) ? 2 : 1
  if (isSpecial ? !Object.is(actual, expected) : ulpCount > maxUlpCount)
    expect.fail(
      `${name}(${values.map((value) => (Object.is(value, -0) ? '-0' : value))}) is ${actual}, not ${expected}`,
    )
}

test('every function that ECMAScript lets engines approximate is replaced', () => {
  const exactNames = 'abs ceil clz32 f16round floor fround imul max min random round sign sqrt sumPrecise trunc'.split(
    ' ',
  )
  const functionNames = Object.getOwnPropertyNames(Math).filter((name) => typeof Math[name] === 'function')
  expect(NAMES.toSorted()).toEqual(functionNames.filter((name) => !exactNames.includes(name)).toSorted())
})

test.each(NAMES)('%s agrees with the engine at special values', (name) => {
  for (const x of SPECIAL_VALUES) for (const y of SPECIAL_VALUES) expectNearEngine(name, [x, y])
})

test.each(NAMES)('%s is within rounding of the engine', async (name) => {
  const uniform = (limit: number) => fc.integer().map((integer) => (integer / 2 ** 31) * limit)
  const number = fc.oneof(fc.double(), uniform(Math.SQRT2), uniform(10 * Math.E), uniform(250 * Math.PI))
  await fc.assert(
    fc.property(number, number, (x, y) => expectNearEngine(name, [x, y])),
    { seed: 1, numRuns: 1500 },
  )
})

test('results that a double can hold are exact', () => {
  const { pow, log2, log10, cbrt, hypot } = PORTABLE_MATH
  for (let exponent = -1074; exponent < 1024; exponent++) expect(log2(pow(2, exponent))).toBe(exponent)
  for (let exponent = 0; exponent <= 22; exponent++) {
    expect(pow(10, exponent)).toBe(Number(`1e${exponent}`))
    expect(log10(Number(`1e${exponent}`))).toBe(exponent)
  }
  expect([pow(-3, 5), pow(49, 0.5), cbrt(-27), hypot(2, 3, 6), hypot()]).toEqual([-243, 7, -3, 7, 0])
})

test('the double nearest to a multiple of PI / 2 is reduced exactly', () => {
  // From Muller, "Elementary Functions", the worst case of range reduction.
  expect(PORTABLE_MATH.cos(6381956970095103 * 2 ** 797)).toBe(-4.687165924254628e-19)
})

test('portableMath replaces the functions, which convert their arguments, until the uninstall', () => {
  const { sin } = Math
  const uninstall = installWebGL({ portableMath: true })
  const [installed, result] = [Math.sin, ('2' as never) ** ('3' as never)]
  uninstall()
  expect([installed, result, Math.sin]).toEqual([PORTABLE_MATH.sin, 8, sin])
})
