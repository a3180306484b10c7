import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import {
  type Bindings,
  countComponents,
  lowerEntryPoint,
  type Type,
  type ValidShader,
  validateShader,
} from '../../../../src/compiler/front/index.ts'
import { StageBuilder } from '../../../../src/compiler/ir/builder.ts'
import { GL_LIMITS } from '../../../../src/gl/core/limits.ts'
import { CASES, type ShaderCase } from './cases.ts'

function validate(source: string, { stage = 'vertex', webglVersion = 2, extensions = [] }: Partial<ShaderCase> = {}) {
  return validateShader(source, { stage, webglVersion, extensions: new Set(extensions), limits: GL_LIMITS })
}

function getInfoLog(source: string, options?: Partial<ShaderCase>): string {
  const result = validate(source, options)
  return result.isValid ? '' : result.infoLog
}

function requireValid(source: string, options?: Partial<ShaderCase>): ValidShader {
  const result = validate(source, options)
  if (!result.isValid) throw new Error(`${result.infoLog}${source}`)
  return result
}

function lowerMain({ unit }: ValidShader, stage: ShaderCase['stage']): void {
  const builder = new StageBuilder()
  const createValues = ({ type }: { type: Type }) => new Array(countComponents(type)).fill(builder.system('pixelX'))
  const bindings: Bindings = {
    input: createValues,
    uniform: createValues,
    sampler: ({ dimension, scalar, shadow }) => ({ name: '', dimension, type: scalar, shadow, offset: 0 }),
  }
  const position = { file: { name: '', text: '' }, offset: 0 }
  lowerEntryPoint(unit, { name: 'main', stage, position, isValidated: true }, builder, bindings)
}

const MAIN = 'void main() {}'
const VALID_CASES = CASES.filter(({ error }) => error === undefined)

describe('rules', () => {
  test('accept and lower each valid shader', () => {
    for (const options of VALID_CASES) lowerMain(requireValid(options.source, options), options.stage)
  })

  test('reject each invalid shader for its own reason', () => {
    const results = CASES.map((options) => ({ ...options, infoLog: getInfoLog(options.source, options) }))
    expect(results.filter(({ error, infoLog }) => error !== undefined && !infoLog.includes(error))).toEqual([])
  })

  test.each([
    ['uniform sampler2D s[2]; uniform int i; void main() { s[i]; }', 'loop indices'],
    [
      '#version 300 es\nstruct S { sampler2D s; }; uniform S u[2]; uniform int i; void main() { u[i].s; }',
      'must be constant',
    ],
    [
      '#version 300 es\nint[1] f() { return int[](1); } void main() { const int a = f().length(); }',
      'constant initializer',
    ],
  ])('reject %j by the specification, although Chromium accepts it', (source, error) => {
    expect(getInfoLog(source)).toContain(error)
  })

  test('take the version from the first directive', () => {
    expect(requireValid(MAIN).version).toBe(100)
    expect(requireValid(`// comment\n#version 100\n${MAIN}`).version).toBe(100)
    expect(requireValid(`#version 300 es\n#if __VERSION__ == 300\n${MAIN}\n#endif`).version).toBe(300)
    expect(getInfoLog(`\n#version 300 es\n${MAIN}`)).toContain('first line')
    expect(getInfoLog(`#version 300\n${MAIN}`)).toContain("version '300'")
    expect(getInfoLog(`#version 300 es\n${MAIN}`, { webglVersion: 1 })).toContain('WebGL 1 does not support')
  })

  test.each([[1, 256] as const, [2, 1024] as const])(
    'limit the tokens of WebGL %i to %i characters',
    (webglVersion, length) => {
      expect(getInfoLog(`int ${'a'.repeat(length)}; ${MAIN}`, { webglVersion })).toBe('')
      expect(getInfoLog(`#define ${'a'.repeat(length + 1)}\n${MAIN}`, { webglVersion })).toContain(`limit is ${length}`)
    },
  )

  test('require main, and a float precision in fragment shaders', () => {
    expect(getInfoLog('void main();')).toContain('does not define')
    expect(getInfoLog('void main() { { precision lowp float; float a; } float b; }', { stage: 'fragment' })).toContain(
      "'b' : no precision",
    )
  })

  test('offer an extension only if the context has enabled it', () => {
    const source = `#extension GL_ANGLE_multi_draw : require\n${MAIN}`
    expect(getInfoLog(source)).toContain('not supported')
    expect([...requireValid(source, { extensions: ['WEBGL_multi_draw'] }).enabledExtensions]).toEqual([
      'GL_ANGLE_multi_draw',
    ])
  })
})

test.each([
  ['\n\r\nvoid main() {\r a; }', '0:4'],
  ['/*\n*/ int a\\\nb; void main() { \\\n a; }', '0:4'],
  ['#define A a\nvoid main() {\nA; }', '0:3'],
  ['#line 40\n\nvoid main() { a; }\n#line 7', '0:41'],
  ['#line 40 2\n#line 9\nvoid main() { a; }', '2:9'],
])('the info log of %j has the location %s', (source, location) => {
  expect(getInfoLog(source)).toBe(`ERROR: ${location}: 'a' : undeclared identifier\n`)
})

describe('the interface', () => {
  const summarize = (variables: ValidShader['inputs']) =>
    variables.map(({ name, qualifiers, isStaticallyUsed }) => [
      name,
      [...qualifiers].sort().join(' '),
      isStaticallyUsed,
    ])

  test('has effective qualifiers and static use', () => {
    const shader = requireValid(`attribute vec2 a; precision lowp float; varying float v, w; uniform int u;
      invariant v; invariant gl_PointSize; void uncalled() { v = a.x; } void main() { gl_Position; }`)
    expect(summarize(shader.inputs)).toEqual([['a', 'highp in', true]])
    expect(summarize(shader.outputs)).toEqual([
      ['v', 'invariant lowp out', true],
      ['w', 'lowp out', false],
    ])
    expect(summarize(shader.uniforms)).toEqual([['u', 'highp uniform', false]])
    expect(summarize([...shader.builtIns.values()])).toEqual([
      ['gl_Position', 'highp out', true],
      ['gl_PointSize', 'highp invariant out', false],
    ])
  })

  test('has uniform blocks with their matrix layouts', () => {
    const { uniformBlocks, uniforms } = requireValid(`#version 300 es
      layout(row_major) uniform; uniform A { mat2 a; layout(column_major) mat2 b; } instance[2];
      layout(column_major) uniform B { mat2 c; }; void main() { c; }`)
    expect(uniforms).toEqual([])
    expect(uniformBlocks).toMatchObject([
      { name: 'A', instanceName: 'instance', length: 2, isStaticallyUsed: false },
      { name: 'B', instanceName: undefined, length: undefined, isStaticallyUsed: true },
    ])
    const members = uniformBlocks.flatMap((block) => block.members)
    expect(members.map(({ qualifiers }) => qualifiers.has('row_major'))).toEqual([true, false, false])
  })

  test('sizes the distance arrays by their largest indices', () => {
    const options = { extensions: ['WEBGL_clip_cull_distance'] }
    const createSource = (cullIndex: number) => `#version 300 es
      #extension GL_ANGLE_clip_cull_distance : require
      void main() { gl_ClipDistance[2] = gl_CullDistance[${cullIndex}]; }`
    const { builtIns } = requireValid(createSource(4), options)
    expect([...builtIns.values()].map(({ type }) => type)).toMatchObject([{ length: 3 }, { length: 5 }])
    expect(getInfoLog(createSource(5), options)).toContain('9 clip and cull distances')
  })
})

describe('large input', () => {
  const COUNT = 20_000
  const repeat = (count: number, createText: (i: number) => string) =>
    Array.from({ length: count }, (_, i) => createText(i)).join('')
  const createMain = (body: string) => `void main() { vec4 a; ${body}; }`

  test.each([
    ['parentheses', createMain(`${'('.repeat(COUNT)}a${')'.repeat(COUNT)}`)],
    ['swizzles', createMain(`a${'.xyzw'.repeat(COUNT)}`)],
    ['assignments', createMain(`${'a = '.repeat(COUNT)}a`)],
    ['blocks', createMain(`${'{'.repeat(COUNT)}${'}'.repeat(COUNT)}`)],
    ['else branches', createMain('if (true) a; else '.repeat(COUNT))],
    ['array sizes', createMain(`int b${'[1]'.repeat(COUNT)}`)],
    ['calls', `void f0() {} ${repeat(300, (i) => `void f${i + 1}() { f${i}(); }`)} ${MAIN}`],
  ])('deeply nested %s are rejected', (_, source) => {
    expect(getInfoLog(source)).toMatch(/nested more than \d+ deep/)
  })

  test.each([
    ['a sum', createMain(`const int b = 1${' + 1'.repeat(COUNT)}`)],
    [
      'a chain of constants',
      `const int a0 = 0; ${repeat(COUNT / 4, (i) => `const int a${i + 1} = a${i} + 1;`)} ${MAIN}`,
    ],
    ['calls that double', `void f0() {} ${repeat(200, (i) => `void f${i + 1}() { f${i}(); f${i}(); }`)} ${MAIN}`],
    ['overloads', `${repeat(COUNT / 4, (i) => `void f(int a[${i + 1}]) {}`)} ${MAIN}`],
  ])('%s is accepted', (_, source) => {
    expect(getInfoLog(source)).toBe('')
  })

  test('a variable past the size limit is rejected', () => {
    expect(getInfoLog(createMain('mat4 b[2147483647]'))).toContain('limited to')
  })
})

test('a mutated shader is rejected with a log, or lowers without an error', async () => {
  const splitTokens = (source: string) => source.match(/[\w.]+|\s+|./gs) ?? []
  const vocabulary = [...new Set(CASES.flatMap(({ source }) => splitTokens(source)))]
  const edit = fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom('', ...vocabulary))
  const property = fc.property(
    fc.constantFrom(...VALID_CASES),
    fc.array(edit, { minLength: 1, maxLength: 2 }),
    (options, edits) => {
      const tokens: string[] = splitTokens(options.source)
      for (const [index, deleteCount, text] of edits) tokens.splice(index % tokens.length, deleteCount, text)
      const result = validate(tokens.join(''), options)
      if (result.isValid) lowerMain(result, options.stage)
      else expect(result.infoLog).toMatch(/^ERROR: -?\d+:-?\d+: .+\n$/)
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 2000 })
})
