import { describe, expect, test } from 'vitest'
import { createTestContext, expectError } from '../fixtures.ts'
import { BLACK, BLUE, bindNewTexture, drawLookup, evaluateLookup, fillImage, GREEN, RED } from './fixtures.ts'

describe('an incomplete texture reads as (0, 0, 0, 1)', () => {
  test.each([
    ['sampler2D', 'vec2(0)'],
    ['isampler3D', 'vec3(0)'],
    ['usamplerCube', 'vec3(1)'],
    ['sampler2DArray', 'vec3(0)'],
  ])('if none is bound for a %s', (samplerType, coordinates) => {
    expect(evaluateLookup(createTestContext(2), `texture(tex, ${coordinates})`, samplerType)).toEqual([0, 0, 0, 1])
  })

  test('until every level has its size and format', () => {
    const gl = createTestContext(1)
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture())
    fillImage(gl, gl.TEXTURE_2D, 0, 2, 1, RED)
    expect(drawLookup(gl)).toEqual(BLACK)
    fillImage(gl, gl.TEXTURE_2D, 1, 2, 1, RED)
    expect(drawLookup(gl)).toEqual(BLACK)
    gl.texImage2D(gl.TEXTURE_2D, 1, gl.RGB, 1, 1, 0, gl.RGB, gl.UNSIGNED_BYTE, null)
    expect(drawLookup(gl)).toEqual(BLACK)
    fillImage(gl, gl.TEXTURE_2D, 1, 1, 1, RED)
    expect(drawLookup(gl)).toEqual(RED)
  })

  test('until a cube map has six equal faces', () => {
    const gl = createTestContext(1)
    bindNewTexture(gl, gl.TEXTURE_CUBE_MAP)
    for (let face = 0; face < 6; face++)
      fillImage(gl, gl.TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, face ? 1 : 2, face ? 1 : 2, RED)
    expect(drawLookup(gl, 'textureCube(tex, vec3(1))', 'samplerCube')).toEqual(BLACK)
    fillImage(gl, gl.TEXTURE_CUBE_MAP_POSITIVE_X, 0, 1, 1, RED)
    expect(drawLookup(gl, 'textureCube(tex, vec3(1))', 'samplerCube')).toEqual(RED)
  })

  test.each([
    [1, BLACK],
    [2, RED],
  ] as const)('if it repeats and is not a power of two, in WebGL 1 only (version %i)', (version, expected) => {
    const gl = createTestContext(version)
    bindNewTexture(gl)
    fillImage(gl, gl.TEXTURE_2D, 0, 3, 1, RED)
    expect(drawLookup(gl)).toEqual(expected)
    for (const pname of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, pname, gl.CLAMP_TO_EDGE)
    expect(drawLookup(gl)).toEqual(RED)
  })

  test('until an extension makes its format filterable', () => {
    const gl = createTestContext(2)
    bindNewTexture(gl)
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.LINEAR)
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.R32F, 1, 1, 0, gl.RED, gl.FLOAT, Float32Array.of(1))
    expect(drawLookup(gl)).toEqual(BLACK)
    gl.getExtension('OES_texture_float_linear')
    expect(drawLookup(gl)).toEqual(RED)
  })
})

test("a sampler object replaces the texture's parameters until it is deleted", () => {
  const gl = createTestContext(2)
  bindNewTexture(gl)
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 2, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(...RED, ...GREEN))
  fillImage(gl, gl.TEXTURE_2D, 1, 1, 1, BLUE)
  const lookup = 'texture2D(tex, vec2(1.25, 0))'
  const sampler = gl.createSampler()
  gl.bindSampler(0, sampler)
  gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_S, gl.MIRRORED_REPEAT)
  expect(drawLookup(gl, lookup)).toEqual(GREEN)
  gl.samplerParameterf(sampler, gl.TEXTURE_MIN_LOD, 1)
  expect(drawLookup(gl, lookup)).toEqual(BLUE)
  gl.deleteSampler(sampler)
  expect([gl.getParameter(gl.SAMPLER_BINDING), gl.isSampler(sampler)]).toEqual([null, false])
  expect(drawLookup(gl, lookup)).toEqual(RED)
})

test('texelFetchOffset does not offset the layer of an array', () => {
  const gl = createTestContext(2)
  const data = Uint8Array.of(1, 2, 3, 4)
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1)
  const fetchTexel = (target: GLenum, samplerType: string, offset: string) => {
    bindNewTexture(gl, target)
    gl.texImage3D(target, 0, gl.R8UI, 2, 1, 2, 0, gl.RED_INTEGER, gl.UNSIGNED_BYTE, data)
    return evaluateLookup(gl, `texelFetchOffset(tex, ivec3(0), 0, ${offset})`, samplerType)[0]
  }
  expect(fetchTexel(gl.TEXTURE_3D, 'usampler3D', 'ivec3(1, 0, 1)')).toBe(4)
  expect(fetchTexel(gl.TEXTURE_2D_ARRAY, 'usampler2DArray', 'ivec2(1, 0)')).toBe(2)
})

test('anisotropy keeps the detail along the minor axis', () => {
  const gl = createTestContext(2)
  const { TEXTURE_MAX_ANISOTROPY_EXT } = gl.getExtension(
    'EXT_texture_filter_anisotropic',
  ) as EXT_texture_filter_anisotropic
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture())
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_NEAREST)
  for (const [level, color] of [RED, GREEN, BLUE].entries())
    fillImage(gl, gl.TEXTURE_2D, level, 4 >> level, 4 >> level, color)
  const lookup = 'textureGrad(tex, vec2(0.5), vec2(1, 0), vec2(0, 0.25))'
  expect(evaluateLookup(gl, lookup)).toEqual([0, 0, 1, 1])
  gl.texParameterf(gl.TEXTURE_2D, TEXTURE_MAX_ANISOTROPY_EXT, 4)
  expect(evaluateLookup(gl, lookup)).toEqual([1, 0, 0, 1])
  expectError(gl, gl.INVALID_VALUE, () => gl.texParameterf(gl.TEXTURE_2D, TEXTURE_MAX_ANISOTROPY_EXT, 0.5))
})

test('a draw fails if the sampler type does not match the format or the compare mode', () => {
  const gl = createTestContext(2)
  const draw =
    (samplerType: string, coordinates = 'vec2(0)') =>
    () =>
      evaluateLookup(gl, `texture(tex, ${coordinates})`, samplerType)
  bindNewTexture(gl)
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R8I, 1, 1)
  expectError(gl, gl.INVALID_OPERATION, draw('sampler2D'))
  expectError(gl, gl.INVALID_OPERATION, draw('usampler2D'))
  bindNewTexture(gl)
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT16, 1, 1)
  expectError(gl, gl.INVALID_OPERATION, draw('sampler2DShadow', 'vec3(0)'))
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE)
  expectError(gl, gl.INVALID_OPERATION, draw('sampler2D'))
  expectError(gl, gl.NO_ERROR, draw('sampler2DShadow', 'vec3(0)'))
})

test('a draw is a feedback loop only if it samples the attached level', () => {
  const gl = createTestContext(2)
  const texture = bindNewTexture(gl)
  gl.texStorage2D(gl.TEXTURE_2D, 2, gl.RGBA8, 2, 2)
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 1, 1, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.from(GREEN))
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer())
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 1)
  expect(drawLookup(gl)).toEqual(GREEN)
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST)
  expectError(gl, gl.INVALID_OPERATION, () => drawLookup(gl))
})

test('validates bindings and parameters', () => {
  const gl = createTestContext(2)
  const texture = gl.createTexture()
  expect(gl.isTexture(texture)).toBe(false)
  expectError(gl, gl.INVALID_ENUM, () => gl.activeTexture(gl.TEXTURE0 + 32))
  gl.activeTexture(gl.TEXTURE3)
  gl.bindTexture(gl.TEXTURE_3D, texture)
  expect(gl.getParameter(gl.TEXTURE_BINDING_3D)).toBe(texture)
  expectError(gl, gl.INVALID_OPERATION, () => gl.bindTexture(gl.TEXTURE_2D, texture))
  expectError(gl, gl.INVALID_OPERATION, () => gl.getTexParameter(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S))
  expectError(gl, gl.INVALID_ENUM, () =>
    gl.texParameteri(gl.TEXTURE_3D, gl.TEXTURE_MAG_FILTER, gl.LINEAR_MIPMAP_LINEAR),
  )
  expectError(gl, gl.INVALID_ENUM, () => gl.texParameteri(gl.TEXTURE_3D, gl.TEXTURE_IMMUTABLE_FORMAT, 1))
  expectError(gl, gl.INVALID_VALUE, () => gl.texParameteri(gl.TEXTURE_3D, gl.TEXTURE_BASE_LEVEL, -1))
  expectError(gl, gl.INVALID_ENUM, () => gl.samplerParameteri(gl.createSampler(), gl.TEXTURE_BASE_LEVEL, 0))
  expectError(gl, gl.INVALID_VALUE, () => gl.bindSampler(32, null))
  gl.texParameterf(gl.TEXTURE_3D, gl.TEXTURE_MAX_LEVEL, 2.6)
  expect(gl.getTexParameter(gl.TEXTURE_3D, gl.TEXTURE_MAX_LEVEL)).toBe(3)
  gl.deleteTexture(texture)
  expect(gl.getParameter(gl.TEXTURE_BINDING_3D)).toBeNull()
})
