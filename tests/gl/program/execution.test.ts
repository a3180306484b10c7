// Built-in variables, integer inputs and outputs, and loops, in running shaders.
import { expect, test } from 'vitest'
import { createProgram, createQuadProgram, createTestContext, drawQuad, expectError, readPixel } from '../fixtures.ts'
import {
  bindTarget,
  createExpressionProgram,
  createFloatContext,
  createRange,
  drawAndRead,
  PRECISION,
  readFloats,
  VERSION_300,
} from './fixtures.ts'

test('gl_FragCoord and dFdy have their origin at the bottom left', () => {
  const gl = createFloatContext(4)
  createExpressionProgram(gl, 'in vec2 uv;', 'gl_FragCoord.xy, dFdx(uv.x), dFdy(uv.y)')
  drawQuad(gl)
  expect(readFloats(gl, 1, 3)).toEqual([1.5, 3.5, 0.25, 0.25])
})

test('gl_PointCoord has its origin at the top left', () => {
  const gl = createFloatContext(2)
  createProgram(
    gl,
    'void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 2.0; }',
    'void main() { gl_FragColor = vec4(gl_PointCoord, 0, 0); }',
  )
  gl.drawArrays(gl.POINTS, 0, 1)
  expect(readFloats(gl)).toEqual([0.25, 0.75, 0, 0])
})

test('gl_DepthRange follows depthRange, and is an active uniform without a location', () => {
  const gl = createFloatContext()
  const program = createExpressionProgram(
    gl,
    '',
    'gl_DepthRange.near, gl_DepthRange.far, gl_DepthRange.diff, gl_FragCoord.z',
  )
  expect(drawAndRead(gl)).toEqual([0, 1, 1, 0.5])
  gl.depthRange(0.25, 0.5)
  expect(drawAndRead(gl)).toEqual([0.25, 0.5, 0.25, 0.375])
  expect(gl.getActiveUniform(program, 1).name).toBe('gl_DepthRange.far')
  expect(gl.getUniformLocation(program, 'gl_DepthRange.far')).toBeNull()
})

test('integers pass from attributes to outputs with every bit, as do the vertex and instance indices', () => {
  const gl = createTestContext(2)
  bindTarget(gl, gl.RGBA32I)
  createProgram(
    gl,
    `${VERSION_300}layout(location = 2) in int a; flat out ivec3 v;
    void main() { v = ivec3(a, gl_VertexID, gl_InstanceID); gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }`,
    `${VERSION_300}${PRECISION}flat in ivec3 v; out ivec4 result; void main() { result = ivec4(v, -1); }`,
  )
  gl.vertexAttribI4i(2, 0x7fc12345, 0, 0, 0)
  gl.drawArraysInstanced(gl.POINTS, 7, 1, 3)
  const pixel = new Int32Array(4)
  gl.readPixels(0, 0, 1, 1, gl.RGBA_INTEGER, gl.INT, pixel)
  expect([...pixel]).toEqual([0x7fc12345, 7, 2, -1])
})

test('outputs go to their locations, and missing components are those of (0, 0, 0, 1)', () => {
  const gl = createTestContext(2)
  bindTarget(gl, gl.RGBA8, 1, 3)
  const program = createQuadProgram(
    gl,
    `${VERSION_300}${PRECISION}layout(location = 1) out vec2 pair[2]; layout(location = 0) out vec4 first;
    void main() { first = vec4(1); pair[1] = vec2(0, 1); }`,
  )
  expect(['first', 'pair', 'pair[1]', 'pair[2]'].map((name) => gl.getFragDataLocation(program, name))).toEqual([
    0, 1, 2, -1,
  ])
  drawQuad(gl)
  gl.readBuffer(gl.COLOR_ATTACHMENT2)
  expect(readPixel(gl)).toEqual([0, 255, 0, 255])
})

test('gl_FragColor is written to every draw buffer only with GL_EXT_draw_buffers', () => {
  const gl = createTestContext(1)
  const extension = gl.getExtension('WEBGL_draw_buffers')
  const attachments = [extension.COLOR_ATTACHMENT0_WEBGL, extension.COLOR_ATTACHMENT1_WEBGL]
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer())
  const textures = attachments.map((attachment) => {
    const texture = gl.createTexture()
    gl.bindTexture(gl.TEXTURE_2D, texture)
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 4, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, null)
    gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0)
    return texture
  })
  extension.drawBuffersWEBGL(attachments)
  const main = 'void main() { gl_FragColor = vec4(0, 1, 0, 1); }'
  createQuadProgram(gl, main)
  expectError(gl, gl.INVALID_OPERATION, () => drawQuad(gl))
  createQuadProgram(gl, `#extension GL_EXT_draw_buffers : require\n${main}`)
  drawQuad(gl)
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer())
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, textures[1], 0)
  expect(readPixel(gl)).toEqual([0, 255, 0, 255])
})

test('a bitcast keeps the bits of a NaN that came from an integer, and canonicalizes a computed one', () => {
  const gl = createFloatContext()
  const components = ['intBitsToFloat(i)', 'intBitsToFloat(i) + 1.0', 'exp2(intBitsToFloat(i)) * intBitsToFloat(i)']
  const program = createExpressionProgram(gl, 'uniform int i;', `${components.map((x) => `floatBitsToInt(${x})`)}, 0`)
  gl.uniform1i(gl.getUniformLocation(program, 'i'), -5)
  expect(drawAndRead(gl)).toEqual([-5, 0x7fc00000, 0x7fc00000, 0])
})

const COUNT_LOOP =
  'uniform int n; int count() { int total = 0; for (int i = 0; i != n; i += 2) total++; return total; }'

test('a loop of three million iterations ends', () => {
  const gl = createFloatContext()
  gl.uniform1i(gl.getUniformLocation(createExpressionProgram(gl, COUNT_LOOP, 'count()'), 'n'), 6_000_000)
  expect(drawAndRead(gl)[0]).toBe(3_000_000)
})

test('an endless loop loses the context', () => {
  const gl = createFloatContext()
  gl.uniform1i(gl.getUniformLocation(createExpressionProgram(gl, COUNT_LOOP, 'count()'), 'n'), 1)
  drawAndRead(gl)
  expect(gl.isContextLost()).toBe(true)
})

test('a switch of 1000 cases falls through and breaks', () => {
  const gl = createFloatContext()
  const cases = createRange(1000).map((index) => `case ${index}: sum += ${index}; ${index % 2 ? 'break;' : ''}`)
  const declarations = `int select(int i) { int sum = 0; switch (i) { ${cases.join('\n')} default: return -1; } return sum; }`
  const calls = 'select(int(gl_FragCoord.x) + 500), select(999), select(1000), 0'
  createExpressionProgram(gl, declarations, calls)
  expect(drawAndRead(gl)).toEqual([1001, 999, -1, 0])
})

test('a shader that is too large fails to link', () => {
  const gl = createFloatContext()
  const declarations = 'uniform int i; float read() { float a[20000]; a[i] = 1.0; return a[0]; }'
  expect(() => createExpressionProgram(gl, declarations, 'read()')).toThrow(/^ERROR: .*array of 20000 scalars/)
})
