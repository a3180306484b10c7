import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  createProgram,
  createQuadProgram,
  createTestContext,
  drawQuad,
  expectError,
  type Gl,
  readPixel,
  readPixels,
} from '../fixtures.ts'
import {
  bindColorBuffers,
  EMPTY,
  FULL,
  getExtension,
  readRed,
  setAttribute,
  setPixelPositions,
  takeCoverage,
  useColorProgram,
} from './fixtures.ts'

interface ClipControl {
  clipControlEXT(origin: GLenum, depth: GLenum): void
  LOWER_LEFT_EXT: GLenum
  UPPER_LEFT_EXT: GLenum
  NEGATIVE_ONE_TO_ONE_EXT: GLenum
  ZERO_TO_ONE_EXT: GLenum
  CLIP_ORIGIN_EXT: GLenum
}

const DEPTH_SOURCE = 'void main() { gl_FragColor = vec4(gl_FragCoord.z); }'

test('the viewport and the scissor both limit a draw, at any position', () => {
  const gl = createTestContext(1)
  useColorProgram(gl)
  setAttribute(gl, 0, 2, [-9, -9, 30, -9, -9, 30])
  const draw = (...viewport: [number, number, number, number]): string => {
    gl.viewport(...viewport)
    gl.drawArrays(gl.TRIANGLES, 0, 3)
    return takeCoverage(gl)
  }
  expect(draw(1, 0, 2, 3)).toBe('.... .##. .##. .##.')
  expect(draw(-16383, -16382, 0x7fffffff, 0x7fffffff)).toBe('.... .... #... #...')
  expect(draw(3, 3, 16384, 16384)).toBe('...# .... .... ....')
  for (const x of [0x7fffffff, -0x80000000, 1 << 24]) expect(draw(x, 0, 4, 4)).toBe(EMPTY)
  expect(draw(0, 0, 0, 4)).toBe(EMPTY)
  gl.enable(gl.SCISSOR_TEST)
  gl.scissor(2, 1, 0x7fffffff, 0x7fffffff)
  expect(draw(1, 0, 2, 3)).toBe('.... ..#. ..#. ....')
})

test('culling follows frontFace, and spares points', () => {
  const gl = createTestContext(1)
  useColorProgram(gl)
  gl.enable(gl.CULL_FACE)
  const results = [gl.CCW, gl.CW].flatMap((winding) =>
    [gl.BACK, gl.FRONT, gl.FRONT_AND_BACK].map((face) => {
      gl.frontFace(winding)
      gl.cullFace(face)
      drawQuad(gl)
      return takeCoverage(gl)
    }),
  )
  expect(results).toEqual([FULL, EMPTY, EMPTY, EMPTY, FULL, EMPTY])
  setPixelPositions(gl, [0.5, 0.5])
  gl.drawArrays(gl.POINTS, 0, 1)
  expect(takeCoverage(gl)).toBe('.... .... .... #...')
})

test('each depth function compares the fragment with the buffer', () => {
  const gl = createTestContext(1)
  useColorProgram(gl)
  gl.clearDepth(0.5)
  gl.clear(gl.DEPTH_BUFFER_BIT)
  gl.enable(gl.DEPTH_TEST)
  gl.depthMask(false)
  for (let outcomes = 0; outcomes < 8; outcomes++) {
    gl.depthFunc(gl.NEVER + outcomes)
    for (const [bit, z] of [-0.5, 0, 0.5].entries()) {
      drawQuad(gl, z)
      expect(takeCoverage(gl)).toBe((outcomes >> bit) & 1 ? FULL : EMPTY)
    }
  }
})

test('depth is written only with the test enabled, and polygon offset moves it', () => {
  const gl = createTestContext(1)
  useColorProgram(gl)
  drawQuad(gl, -1)
  takeCoverage(gl)
  gl.enable(gl.DEPTH_TEST)
  gl.polygonOffset(0, -2)
  const draw = (): string => {
    drawQuad(gl)
    return takeCoverage(gl)
  }
  expect([draw(), draw()]).toEqual([FULL, EMPTY])
  gl.enable(gl.POLYGON_OFFSET_FILL)
  expect([draw(), draw()]).toEqual([FULL, EMPTY])
})

test('each stencil operation updates the buffer', () => {
  const gl = createTestContext(1, { stencil: true })
  useColorProgram(gl)
  gl.enable(gl.STENCIL_TEST)
  const cases = [
    [gl.KEEP, 5, 5],
    [gl.ZERO, 5, 0],
    [gl.REPLACE, 5, 9],
    [gl.INVERT, 5, 250],
    [gl.INCR, 255, 255],
    [gl.INCR_WRAP, 255, 0],
    [gl.DECR, 0, 0],
    [gl.DECR_WRAP, 0, 255],
  ]
  for (const [operation, initial, expected] of cases) {
    gl.clearStencil(initial)
    gl.clear(gl.STENCIL_BUFFER_BIT)
    gl.stencilFunc(gl.NEVER, 9, 255)
    gl.stencilOp(operation, gl.KEEP, gl.KEEP)
    drawQuad(gl)
    expect(takeCoverage(gl)).toBe(EMPTY)
    gl.stencilFunc(gl.EQUAL, expected, 255)
    drawQuad(gl)
    expect(takeCoverage(gl)).toBe(FULL)
  }
})

test('blending matches the equations of the specification', async () => {
  const gl = createTestContext(2, { width: 1, height: 1 })
  const setColor = useColorProgram(gl)
  gl.enable(gl.BLEND)
  type Color = [number, number, number, number]
  type Factor = (channel: number, source: Color, destination: Color, constant: Color) => number
  const terms: [GLenum, GLenum, Factor][] = [
    [gl.ZERO, gl.ONE, () => 0],
    [gl.SRC_COLOR, gl.ONE_MINUS_SRC_COLOR, (channel, source) => source[channel]],
    [gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, (_, source) => source[3]],
    [gl.DST_COLOR, gl.ONE_MINUS_DST_COLOR, (channel, _, destination) => destination[channel]],
    [gl.DST_ALPHA, gl.ONE_MINUS_DST_ALPHA, (_, __, destination) => destination[3]],
    [gl.CONSTANT_COLOR, gl.ONE_MINUS_CONSTANT_COLOR, (channel, _, __, constant) => constant[channel]],
  ]
  const factors = fc.constantFrom<[GLenum, Factor]>(
    [
      gl.SRC_ALPHA_SATURATE,
      (channel, source, destination) => (channel === 3 ? 1 : Math.min(source[3], 1 - destination[3])),
    ],
    ...terms.flatMap(([name, complement, getFactor]): [GLenum, Factor][] => [
      [name, getFactor],
      [complement, (...operands) => 1 - getFactor(...operands)],
    ]),
  )
  const component = fc.tuple(
    fc.constantFrom(gl.FUNC_ADD, gl.FUNC_SUBTRACT, gl.FUNC_REVERSE_SUBTRACT, gl.MIN, gl.MAX),
    factors,
    factors,
  )
  const channel = fc.nat(255).map((byte) => byte / 255)
  const color = fc.tuple(channel, channel, channel, channel)
  const property = fc.property(
    component,
    component,
    color,
    color,
    color,
    (rgb, alpha, source, destination, constant) => {
      gl.clearColor(...destination)
      gl.clear(gl.COLOR_BUFFER_BIT)
      gl.blendColor(...constant)
      gl.blendEquationSeparate(rgb[0], alpha[0])
      gl.blendFuncSeparate(rgb[1][0], rgb[2][0], alpha[1][0], alpha[2][0])
      setColor(...source)
      drawQuad(gl)
      for (const [index, actual] of readPixel(gl).entries()) {
        const [equation, [, getSourceFactor], [, getDestinationFactor]] = index < 3 ? rgb : alpha
        const sourceTerm = source[index] * getSourceFactor(index, source, destination, constant)
        const destinationTerm = destination[index] * getDestinationFactor(index, source, destination, constant)
        const expected = {
          [gl.FUNC_ADD]: sourceTerm + destinationTerm,
          [gl.FUNC_SUBTRACT]: sourceTerm - destinationTerm,
          [gl.FUNC_REVERSE_SUBTRACT]: destinationTerm - sourceTerm,
          [gl.MIN]: Math.min(source[index], destination[index]),
          [gl.MAX]: Math.max(source[index], destination[index]),
        }[equation]
        expect(Math.abs(actual - 255 * Math.min(Math.max(expected, 0), 1))).toBeLessThan(0.51)
      }
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 200 })
})

test('sample coverage and alpha to coverage select a fraction of the samples', () => {
  const gl = createTestContext(1, { antialias: true })
  const setColor = useColorProgram(gl)
  const draw = (): number => {
    gl.clear(gl.COLOR_BUFFER_BIT)
    drawQuad(gl)
    return readPixel(gl)[0]
  }
  gl.sampleCoverage(0.25, false)
  expect(draw()).toBe(255)
  gl.enable(gl.SAMPLE_COVERAGE)
  expect(draw()).toBe(64)
  gl.sampleCoverage(0.25, true)
  expect(draw()).toBe(191)
  gl.disable(gl.SAMPLE_COVERAGE)
  gl.enable(gl.SAMPLE_ALPHA_TO_COVERAGE)
  setColor(1, 1, 1, 0.25)
  expect(draw()).toBe(64)
})

test('OES_draw_buffers_indexed blends and masks each draw buffer separately', () => {
  const gl = createTestContext(2)
  expectError(gl, gl.INVALID_ENUM, () => gl.getIndexedParameter(gl.BLEND_SRC_RGB, 1))
  const extension = getExtension<OES_draw_buffers_indexed>(gl, 'OES_draw_buffers_indexed')
  createQuadProgram(gl, '#version 300 es\nout lowp vec4 colors[2]; void main() { colors[0] = colors[1] = vec4(0.2); }')
  bindColorBuffers(gl, [gl.RGBA8, gl.RGBA8])
  extension.colorMaskiOES(0, true, false, true, false)
  extension.enableiOES(gl.BLEND, 1)
  extension.blendFunciOES(1, gl.ONE, gl.ONE)
  extension.blendEquationSeparateiOES(1, gl.FUNC_ADD, gl.MAX)
  drawQuad(gl)
  drawQuad(gl)
  expect(readPixel(gl)).toEqual([51, 0, 51, 0])
  gl.readBuffer(gl.COLOR_ATTACHMENT1)
  expect(readPixel(gl)).toEqual([102, 102, 102, 51])
  expect([0, 1].map((index) => gl.getIndexedParameter(gl.BLEND_DST_RGB, index))).toEqual([gl.ZERO, gl.ONE])
  expect(gl.isEnabled(gl.BLEND)).toBe(false)
  expectError(gl, gl.INVALID_VALUE, () => extension.blendEquationiOES(8, gl.MIN))
  expectError(gl, gl.INVALID_ENUM, () => extension.disableiOES(gl.DEPTH_TEST, 0))
  gl.enable(gl.BLEND)
  gl.blendFunc(gl.CONSTANT_COLOR, gl.ONE)
  extension.blendFuncSeparateiOES(1, gl.CONSTANT_ALPHA, gl.ONE, gl.ONE, gl.ONE)
  expectError(gl, gl.INVALID_OPERATION, () => drawQuad(gl))
})

test('WEBGL_provoking_vertex selects the vertex of flat varyings', () => {
  const gl = createTestContext(2, { width: 2, height: 1 })
  const extension = getExtension<{ provokingVertexWEBGL(mode: GLenum): void; FIRST_VERTEX_CONVENTION_WEBGL: GLenum }>(
    gl,
    'WEBGL_provoking_vertex',
  )
  createProgram(
    gl,
    '#version 300 es\nin vec4 position; flat out int index; void main() { gl_Position = position; index = gl_VertexID; }',
    '#version 300 es\nflat in int index; out highp vec4 color; void main() { color = vec4(index) / 255.0; }',
  )
  drawQuad(gl)
  expect(readRed(gl)).toEqual([2, 3])
  extension.provokingVertexWEBGL(extension.FIRST_VERTEX_CONVENTION_WEBGL)
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4)
  expect(readRed(gl)).toEqual([0, 1])
  expectError(gl, gl.INVALID_ENUM, () => extension.provokingVertexWEBGL(gl.FRONT))
})

test('the depth range and the clip depth mode map and clip z', () => {
  const gl = createTestContext(1, { width: 4, height: 1 })
  const extension = getExtension<ClipControl>(gl, 'EXT_clip_control')
  createQuadProgram(gl, DEPTH_SOURCE)
  setAttribute(gl, 0, 3, [-1, -1, -1, 1, -1, 1, -1, 1, -1, 1, 1, 1])
  gl.depthRange(0.2, 0.2 + 160 / 255)
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4)
  expect(readRed(gl)).toEqual([71, 111, 151, 191])
  extension.clipControlEXT(extension.LOWER_LEFT_EXT, extension.ZERO_TO_ONE_EXT)
  gl.clear(gl.COLOR_BUFFER_BIT)
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4)
  expect(readRed(gl)).toEqual([0, 0, 91, 171])
  expectError(gl, gl.INVALID_ENUM, () => extension.clipControlEXT(extension.UPPER_LEFT_EXT, extension.UPPER_LEFT_EXT))
  expect(gl.getParameter(extension.CLIP_ORIGIN_EXT)).toBe(extension.LOWER_LEFT_EXT)
})

test('zero-to-one depth keeps the precision of small values', () => {
  const gl = createTestContext(1)
  const extension = getExtension<ClipControl>(gl, 'EXT_clip_control')
  extension.clipControlEXT(extension.LOWER_LEFT_EXT, extension.ZERO_TO_ONE_EXT)
  createQuadProgram(gl, 'void main() { gl_FragColor = vec4(gl_FragCoord.z * 1e20); }')
  drawQuad(gl, 0.2e-20)
  expect(readPixel(gl)[0]).toBe(51)
})

test('an upper-left origin flips the image, and neither facing nor gl_PointCoord', () => {
  const gl = createTestContext(1)
  const extension = getExtension<ClipControl>(gl, 'EXT_clip_control')
  extension.clipControlEXT(extension.UPPER_LEFT_EXT, extension.NEGATIVE_ONE_TO_ONE_EXT)
  gl.enable(gl.CULL_FACE)
  createQuadProgram(gl, 'varying lowp vec2 uv; void main() { gl_FragColor = vec4(gl_FrontFacing && uv.y > 0.75); }')
  drawQuad(gl)
  expect(takeCoverage(gl)).toBe('.... .... .... ####')
  createProgram(
    gl,
    'void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 4.0; }',
    'void main() { gl_FragColor = vec4(gl_PointCoord.y < 0.25); }',
  )
  gl.drawArrays(gl.POINTS, 0, 1)
  expect(takeCoverage(gl)).toBe('#### .... .... ....')
})

test('incrementally derived state draws the same bytes as state that is derived and flushed for each draw', async () => {
  const createChanges = (gl: WebGL2RenderingContext): ((value: number) => void)[] => {
    const programs = ['texture2D(map, uv)', 'texture2D(map, uv).gbra * 0.7'].map((color) =>
      createQuadProgram(gl, `varying highp vec2 uv; uniform sampler2D map; void main() { gl_FragColor = ${color}; }`),
    )
    const textures = [1, 2, 3].map((seed) => {
      const texture = gl.createTexture()
      gl.bindTexture(gl.TEXTURE_2D, texture)
      gl.texImage2D(
        gl.TEXTURE_2D,
        0,
        gl.RGBA,
        1,
        1,
        0,
        gl.RGBA,
        gl.UNSIGNED_BYTE,
        Uint8Array.of(70 * seed, 30, 200, 50 * seed),
      )
      return texture
    })
    const vertexArrays = [-0.5, 0, 0.5].map((z) => {
      const vertexArray = gl.createVertexArray()
      gl.bindVertexArray(vertexArray)
      setAttribute(gl, 0, 3, [-1, -1, z, 1, z, 0, z, 1, -z])
      return vertexArray
    })
    const toggle = (capability: GLenum) => (value: number) =>
      value % 2 ? gl.enable(capability) : gl.disable(capability)
    return [
      ...[gl.BLEND, gl.DEPTH_TEST, gl.SCISSOR_TEST, gl.STENCIL_TEST, gl.CULL_FACE, gl.POLYGON_OFFSET_FILL].map(toggle),
      (value) => gl.useProgram(programs[value % 2]),
      (value) => gl.bindTexture(gl.TEXTURE_2D, textures[value % 3]),
      (value) =>
        gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4).fill(30 * value)),
      (value) => gl.bindVertexArray(vertexArrays[value % 3]),
      (value) => gl.bufferSubData(gl.ARRAY_BUFFER, 0, Float32Array.of(-value / 8)),
      (value) => gl.viewport(value % 3, 0, 4 + value, 8),
      (value) => gl.scissor(0, value, 6, 6),
      (value) => gl.blendFunc(gl.SRC_ALPHA, gl.SRC_COLOR + value),
      (value) => gl.colorMask(value > 1, true, value < 6, true),
      (value) => gl.depthFunc(gl.NEVER + value),
      (value) => gl.depthRange(value / 8, 1),
      (value) => gl.polygonOffset(value - 4, 0),
      (value) => gl.frontFace(value % 4 ? gl.CCW : gl.CW),
      (value) => gl.stencilFunc(gl.NEVER + value, 1, 255),
      (value) => gl.stencilOp(gl.INCR, gl.KEEP, value % 2 ? gl.INCR : gl.ZERO),
    ]
  }
  const render = (steps: [number, number][], beforeDraw: (gl: Gl) => void): number[] => {
    const gl = createTestContext(2, { width: 8, height: 8, stencil: true })
    const changes = createChanges(gl)
    for (const [index, value] of steps) {
      changes[index % changes.length](value)
      beforeDraw(gl)
      gl.drawArrays(gl.TRIANGLES, 0, 3)
    }
    expectError(gl, gl.NO_ERROR)
    return readPixels(gl)
  }
  // `getExtension` marks all state as dirty.
  const invalidate = (gl: Gl): void => {
    gl.getExtension('WEBGL_lose_context')
    gl.finish()
  }
  const steps = fc.array(fc.tuple(fc.nat(1000), fc.nat(7)), { minLength: 10, maxLength: 40 })
  const property = fc.property(steps, (list) => {
    expect(render(list, () => {})).toEqual(render(list, invalidate))
  })
  await fc.assert(property, { seed: 1, numRuns: 25 })
})
