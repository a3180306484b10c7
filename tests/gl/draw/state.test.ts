import { describe, expect, test } from 'vitest'
import { createTestContext, expectError, type Gl } from '../fixtures.ts'

type EnumName = { [Name in keyof Gl]: Gl[Name] extends number ? Name : never }[keyof Gl]
type Values = Partial<Record<EnumName, unknown>>

const getValues = (gl: Gl, values: Values): Values =>
  Object.fromEntries(Object.keys(values).map((name) => [name, gl.getParameter(gl[name as EnumName])]))

const expectValues = (gl: Gl, expected: Values): void => expect(getValues(gl, expected)).toEqual(expected)

const getInitialValues = (gl: Gl): Values => ({
  BLEND_COLOR: new Float32Array(4),
  BLEND_EQUATION_RGB: gl.FUNC_ADD,
  BLEND_EQUATION_ALPHA: gl.FUNC_ADD,
  BLEND_SRC_RGB: gl.ONE,
  BLEND_SRC_ALPHA: gl.ONE,
  BLEND_DST_RGB: gl.ZERO,
  BLEND_DST_ALPHA: gl.ZERO,
  COLOR_WRITEMASK: [true, true, true, true],
  CULL_FACE_MODE: gl.BACK,
  DEPTH_FUNC: gl.LESS,
  DEPTH_RANGE: Float32Array.of(0, 1),
  DEPTH_WRITEMASK: true,
  FRONT_FACE: gl.CCW,
  GENERATE_MIPMAP_HINT: gl.DONT_CARE,
  LINE_WIDTH: 1,
  POLYGON_OFFSET_FACTOR: 0,
  POLYGON_OFFSET_UNITS: 0,
  SAMPLE_COVERAGE_INVERT: false,
  SAMPLE_COVERAGE_VALUE: 1,
  SCISSOR_BOX: Int32Array.of(0, 0, 4, 4),
  STENCIL_FUNC: gl.ALWAYS,
  STENCIL_REF: 0,
  STENCIL_FAIL: gl.KEEP,
  STENCIL_VALUE_MASK: 0xffffffff,
  STENCIL_BACK_WRITEMASK: 0xffffffff,
  VIEWPORT: Int32Array.of(0, 0, 4, 4),
})

describe.each([1, 2] as const)('WebGL %i', (version) => {
  test('invalid arguments raise an error and leave the initial state', () => {
    const gl = createTestContext(version)
    const invalid = gl.TEXTURE_2D
    const callsByError: [GLenum, (() => void)[]][] = [
      [
        gl.INVALID_ENUM,
        [
          () => gl.enable(invalid),
          () => gl.disable(invalid),
          () => expect(gl.isEnabled(invalid)).toBe(false),
          () => gl.hint(invalid, gl.NICEST),
          () => gl.hint(gl.GENERATE_MIPMAP_HINT, invalid),
          () => gl.blendEquationSeparate(gl.FUNC_SUBTRACT, invalid),
          () => gl.blendFuncSeparate(gl.ZERO, gl.ONE, gl.ZERO, invalid),
          () => gl.cullFace(invalid),
          () => gl.frontFace(invalid),
          () => gl.depthFunc(invalid),
          () => gl.stencilFunc(invalid, 1, 1),
          () => gl.stencilOp(gl.ZERO, gl.ZERO, invalid),
          () => gl.stencilMaskSeparate(invalid, 1),
        ],
      ],
      [
        gl.INVALID_VALUE,
        [() => gl.viewport(1, 1, -1, 1), () => gl.scissor(1, 1, 1, -1), () => gl.lineWidth(0), () => gl.lineWidth(NaN)],
      ],
      [
        gl.INVALID_OPERATION,
        [
          () => gl.depthRange(3, 2),
          () => gl.blendFunc(gl.CONSTANT_COLOR, gl.ONE_MINUS_CONSTANT_ALPHA),
          () => gl.blendFuncSeparate(gl.CONSTANT_ALPHA, gl.CONSTANT_COLOR, gl.ONE, gl.ONE),
        ],
      ],
    ]
    for (const [code, calls] of callsByError) for (const call of calls) expectError(gl, code, call)
    expectValues(gl, getInitialValues(gl))
  })

  test('capabilities toggle, and only DITHER starts enabled', () => {
    const gl = createTestContext(version)
    const { BLEND, CULL_FACE, DEPTH_TEST, DITHER, POLYGON_OFFSET_FILL, SAMPLE_COVERAGE, SCISSOR_TEST, STENCIL_TEST } =
      gl
    const capabilities = [
      BLEND,
      CULL_FACE,
      DEPTH_TEST,
      DITHER,
      POLYGON_OFFSET_FILL,
      SAMPLE_COVERAGE,
      SCISSOR_TEST,
      STENCIL_TEST,
    ]
    expect(capabilities.filter((capability) => gl.isEnabled(capability))).toEqual([DITHER])
    gl.disable(DITHER)
    for (const capability of capabilities) {
      gl.enable(capability)
      expect(capabilities.filter((other) => gl.getParameter(other))).toEqual([capability])
      gl.disable(capability)
    }
  })

  test('setters store their values, clamped as the specification says', () => {
    const gl = createTestContext(version)
    gl.blendColor(0.25, -1, 2, 1)
    gl.blendEquationSeparate(gl.FUNC_SUBTRACT, gl.FUNC_REVERSE_SUBTRACT)
    gl.blendFuncSeparate(gl.CONSTANT_COLOR, gl.SRC_ALPHA, gl.DST_COLOR, gl.CONSTANT_ALPHA)
    gl.colorMask(false, true, false, true)
    gl.depthRange(-1, 0.5)
    gl.hint(gl.GENERATE_MIPMAP_HINT, gl.NICEST)
    gl.lineWidth(7)
    gl.polygonOffset(2, -3)
    gl.sampleCoverage(4, true)
    gl.scissor(-1, 2, 100_000, 4)
    gl.viewport(-5, 6, 100_000, 8)
    gl.stencilFuncSeparate(gl.BACK, gl.EQUAL, 1000, 7)
    gl.stencilOpSeparate(gl.FRONT, gl.INCR, gl.DECR, gl.INVERT)
    gl.stencilMask(3)
    expectError(gl, gl.NO_ERROR)
    expectValues(gl, {
      BLEND_COLOR: version === 1 ? Float32Array.of(0.25, 0, 1, 1) : Float32Array.of(0.25, -1, 2, 1),
      BLEND_EQUATION_RGB: gl.FUNC_SUBTRACT,
      BLEND_EQUATION_ALPHA: gl.FUNC_REVERSE_SUBTRACT,
      BLEND_SRC_RGB: gl.CONSTANT_COLOR,
      BLEND_DST_RGB: gl.SRC_ALPHA,
      BLEND_SRC_ALPHA: gl.DST_COLOR,
      BLEND_DST_ALPHA: gl.CONSTANT_ALPHA,
      COLOR_WRITEMASK: [false, true, false, true],
      DEPTH_RANGE: Float32Array.of(0, 0.5),
      GENERATE_MIPMAP_HINT: gl.NICEST,
      LINE_WIDTH: 7,
      POLYGON_OFFSET_FACTOR: 2,
      POLYGON_OFFSET_UNITS: -3,
      SAMPLE_COVERAGE_VALUE: 1,
      SAMPLE_COVERAGE_INVERT: true,
      SCISSOR_BOX: Int32Array.of(-1, 2, 100_000, 4),
      VIEWPORT: Int32Array.of(-5, 6, gl.getParameter(gl.MAX_VIEWPORT_DIMS)[0], 8),
      STENCIL_FUNC: gl.ALWAYS,
      STENCIL_BACK_FUNC: gl.EQUAL,
      STENCIL_BACK_REF: 255,
      STENCIL_BACK_VALUE_MASK: 7,
      STENCIL_FAIL: gl.INCR,
      STENCIL_PASS_DEPTH_FAIL: gl.DECR,
      STENCIL_PASS_DEPTH_PASS: gl.INVERT,
      STENCIL_BACK_FAIL: gl.KEEP,
      STENCIL_WRITEMASK: 3,
      STENCIL_BACK_WRITEMASK: 3,
    })
  })
})

test('WebGL 1 accepts the enums of WebGL 2 only with their extensions', () => {
  const [gl, gl2] = [createTestContext(1), createTestContext(2)]
  const calls: [string | null, (context: Gl) => void][] = [
    ['EXT_blend_minmax', (context) => context.blendEquation(gl2.MIN)],
    ['OES_standard_derivatives', (context) => context.hint(gl2.FRAGMENT_SHADER_DERIVATIVE_HINT, gl.FASTEST)],
    [null, (context) => context.enable(gl2.RASTERIZER_DISCARD)],
    [null, (context) => context.blendFunc(gl.ONE, gl.SRC_ALPHA_SATURATE)],
  ]
  for (const [extension, call] of calls) {
    expectError(gl2, gl.NO_ERROR, () => call(gl2))
    expectError(gl, gl.INVALID_ENUM, () => call(gl))
    if (!extension) continue
    gl.getExtension(extension)
    expectError(gl, gl.NO_ERROR, () => call(gl))
  }
})
