import { explainPixel, readCanvas } from 'texelith/gl'
import { describe, expect, test } from 'vitest'
import { MAX_ENTRIES, MAX_UNCLEARED_FRAMES } from '../../../src/gl/debug/journal.ts'
import { createProgram, createQuadProgram, createTestContext, drawQuad, expectError, type Gl } from '../fixtures.ts'

const HEADER = '#version 300 es\nprecision highp float; in vec2 uv; out vec4 color;'
const SAMPLE = `${HEADER} uniform sampler2D map; void main() { color = texture(map, uv); }`

/** Returns a function that draws a quad of one color, with the program that this makes current. */
function createColorDraw(gl: Gl): (color: number[], z?: number) => void {
  const program = createQuadProgram(gl, `${HEADER} uniform vec4 tint; void main() { color = tint; }`)
  return (color, z) => {
    gl.useProgram(program)
    gl.uniform4fv(gl.getUniformLocation(program, 'tint'), color)
    drawQuad(gl, z)
  }
}

/** 2x2: red and green in the bottom row, blue and white in the top row. */
function createTexture(gl: Gl): WebGLTexture {
  const texture = gl.createTexture()
  const texels = Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255)
  gl.bindTexture(gl.TEXTURE_2D, texture)
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 2, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels)
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
  return texture
}

function attachTexture(gl: Gl, texture: WebGLTexture): WebGLFramebuffer {
  const framebuffer = gl.createFramebuffer()
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0)
  return framebuffer
}

const listTints = ({ fragments }: ReturnType<typeof explainPixel>) => fragments.map(({ draw }) => draw.uniforms.tint)
const expectUnexplained = (action: () => unknown, text: string) =>
  expect(action).toThrow(expect.objectContaining({ code: 'pixel-unexplained', message: expect.stringContaining(text) }))
const [RED, GREEN, BLUE] = [0, 1, 2].map((channel) => [0, 0, 0, 1].with(channel, 1))

describe.each([
  ['the last frame', false],
  ['a callback', true],
])('explainPixel on %s', (_, usesCallback) => {
  function explainFrame(gl: Gl, x: number, y: number, drawFrame: () => void) {
    if (usesCallback) return explainPixel(gl, x, y, drawFrame)
    drawFrame()
    readCanvas(gl)
    return explainPixel(gl, x, y)
  }

  test('names the call, the program, the inputs and the lookups', () => {
    const gl = createTestContext(2)
    const texture = createTexture(gl)
    const program = createQuadProgram(gl, SAMPLE.replace('\n', '\n#define SHADER_NAME textured quad\n'))
    const { color, fragment, background } = explainFrame(gl, 1, 0, () => drawQuad(gl, 0.5))
    const call = { index: 0, method: 'drawArrays', arguments: [gl.TRIANGLE_STRIP, 0, 4] }
    expect(fragment).toMatchObject({
      draw: { ...call, programName: 'textured quad', uniforms: { map: [0] } },
      triangle: 1,
      depth: 0.75,
      frontFacing: true,
      isBlended: false,
      varyings: { uv: [0.375, 0.875] },
      lookups: [{ sampler: 'map', isRendered: false, coordinates: [0.375, 0.875], lod: 0 }],
    })
    expect(fragment?.vertices.toSorted()).toEqual([1, 2, 3])
    expect(fragment?.draw.program).toBe(program)
    const lookup = fragment?.lookups[0]
    expect(lookup?.texture).toBe(texture)
    expect(lookup?.gradients).toEqual({ x: [0.25, 0], y: [0, 0.25] })
    // The texel position is (0.25, 1.25), and the row past the top repeats row 0.
    expect(lookup?.taps[0].texels).toEqual([
      { x: 0, y: 1, weight: 9 / 16, color: BLUE },
      { x: 1, y: 1, weight: 3 / 16, color: [1, 1, 1, 1] },
      { x: 0, y: 0, weight: 3 / 16, color: RED },
      { x: 1, y: 0, weight: 1 / 16, color: GREEN },
    ])
    expect([color, background]).toEqual([[96, 64, 191, 255], null])
    expectError(gl, gl.NO_ERROR)
  })

  test.each([false, true])('lists the fragments that pass depth and stencil, with antialias %s', (antialias) => {
    const gl = createTestContext(2, { width: 70, height: 70, antialias, stencil: true })
    const drawColor = createColorDraw(gl)
    const report = explainFrame(gl, 67, 2, () => {
      gl.clearColor(0.5, 0, 0, 1)
      gl.clearStencil(3)
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT)
      gl.enable(gl.DEPTH_TEST)
      gl.colorMask(false, false, false, false)
      drawColor(GREEN, 0.5)
      gl.colorMask(true, true, true, true)
      drawColor(GREEN, 0.75)
      drawColor(RED, 0.25)
      gl.enable(gl.STENCIL_TEST)
      gl.stencilFunc(gl.EQUAL, 2, 255)
      drawColor(GREEN, 0)
      gl.stencilFunc(gl.EQUAL, 3, 255)
      gl.enable(gl.BLEND)
      gl.blendFunc(gl.ONE, gl.ONE)
      drawColor(BLUE, -0.5)
    })
    const coverage = antialias ? 15 : 1
    expect(report).toMatchObject({
      color: [255, 0, 255, 255],
      background: { kind: 'clear', method: 'clear', color: [0.5, 0, 0, 1] },
      fragments: [
        { draw: { index: 2, uniforms: { tint: RED } }, isBlended: false, coverage, color: RED },
        { draw: { index: 4, uniforms: { tint: BLUE } }, isBlended: true, coverage, color: BLUE },
      ],
    })
  })

  test('names a blit, and a texture that an earlier pass rendered', () => {
    const gl = createTestContext(2)
    const drawColor = createColorDraw(gl)
    const program = createQuadProgram(gl, SAMPLE)
    const texture = createTexture(gl)
    const framebuffer = attachTexture(gl, texture)
    const drawFrame = () => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
      drawColor(GREEN)
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null)
      gl.clear(gl.COLOR_BUFFER_BIT)
      gl.useProgram(program)
      drawQuad(gl)
      gl.blitFramebuffer(0, 0, 2, 2, 0, 0, 2, 4, gl.COLOR_BUFFER_BIT, gl.NEAREST)
    }
    const { fragments, background } = explainFrame(gl, 1, 0, drawFrame)
    expect(fragments).toEqual([])
    expect(background).toMatchObject({ kind: 'blit', method: 'blitFramebuffer', sourcePosition: [1.5, 1.75] })
    expect(background?.kind === 'blit' && background.attachment === texture && background.framebuffer).toBe(framebuffer)
    expect(explainFrame(gl, 2, 0, drawFrame).fragment?.lookups).toMatchObject([{ isRendered: true, result: GREEN }])
  })

  test('reports instances, multi-draws, uniform blocks, integer lookups and missing textures', () => {
    const gl = createTestContext(2)
    const multiDraw = gl.getExtension('WEBGL_multi_draw')
    createProgram(
      gl,
      `#version 300 es
      flat out int id;
      void main() { id = gl_VertexID; gl_PointSize = 1.0; gl_Position = vec4(id == 5 && gl_InstanceID == 1 ? 0.25 : 0.75, 0.25, 0, 1); }`,
      `#version 300 es
      precision highp float; flat in int id; out vec4 color;
      uniform highp isampler2D codes; uniform samplerCube missing; uniform Light { float power; ivec2 cell; } lights[1];
      void main() { color = vec4(texelFetch(codes, ivec2(0), 0) * id) * lights[0].power + texture(missing, vec3(1)); }`,
    )
    gl.uniform1i(gl.getUniformLocation(gl.getParameter(gl.CURRENT_PROGRAM), 'missing'), 1)
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture())
    gl.texImage2D(gl.TEXTURE_2D, 2, gl.R32I, 1, 1, 0, gl.RED_INTEGER, gl.INT, Int32Array.of(-7))
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, 2)
    for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, name, gl.NEAREST)
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer())
    gl.bufferData(gl.UNIFORM_BUFFER, Int32Array.of(0x3f000000, 0, -1, 2), gl.STATIC_DRAW)
    const { fragments } = explainFrame(gl, 2, 1, () =>
      multiDraw?.multiDrawArraysInstancedWEBGL(gl.POINTS, [0, 3], 0, [3, 3], 0, [2, 2], 0, 2),
    )
    const uniforms = { 'Light[0].power': [0.5], 'Light[0].cell': [-1, 2], missing: [1] }
    expect(fragments).toMatchObject([
      { draw: { index: 0, method: 'multiDrawArraysInstancedWEBGL', drawId: 1, uniforms }, instance: 1, vertices: [5] },
    ])
    expect(fragments[0].varyings).toEqual({ id: [5] })
    expect(fragments[0].lookups.toSorted((a, b) => a.sampler.localeCompare(b.sampler))).toMatchObject([
      {
        sampler: 'codes',
        kind: 'fetch',
        result: [-7, 0, 0, 1],
        taps: [{ level: 2, texels: [{ color: [-7, 0, 0, 1] }] }],
      },
      { sampler: 'missing', texture: null, result: [0, 0, 0, 1] },
    ])
  })

  test('follows a resize during the frame', () => {
    const gl = createTestContext(2)
    const drawColor = createColorDraw(gl)
    const report = explainFrame(gl, 1, 6, () => {
      drawColor(RED)
      gl.canvas.height = 8
      drawColor(GREEN)
    })
    expect([listTints(report), report.color]).toEqual([[GREEN], [0, 255, 0, 255]])
  })
})

test('a replay changes neither the frame, nor depth, nor a query, in any of a series of frames', () => {
  const gl = createTestContext(2, { antialias: true })
  const drawColor = createColorDraw(gl)
  const query = gl.createQuery()
  gl.enable(gl.DEPTH_TEST)
  for (let frame = 0; frame < 6; frame++) {
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
    drawColor([frame / 8, 0, 0, 1])
    readCanvas(gl)
  }
  const image = readCanvas(gl)
  gl.beginQuery(gl.ANY_SAMPLES_PASSED, query)
  expect(explainPixel(gl, 0, 1).fragments).toMatchObject([{ draw: { index: 0 }, color: [5 / 8, 0, 0, 1] }])
  drawColor(GREEN, 0.5)
  gl.endQuery(gl.ANY_SAMPLES_PASSED)
  expect(readCanvas(gl)).toEqual(image)
})

test.each<[string, string, (gl: WebGL2RenderingContext, texture: WebGLTexture) => void]>([
  ['bufferSubData', 'a buffer', (gl) => gl.bufferSubData(gl.ARRAY_BUFFER, 0, Float32Array.of(0))],
  ['copyBufferSubData', 'a buffer', (gl) => gl.copyBufferSubData(gl.ARRAY_BUFFER, gl.ARRAY_BUFFER, 0, 4, 4)],
  ['bufferData', 'a buffer', (gl) => gl.bufferData(gl.ARRAY_BUFFER, 4, gl.STATIC_DRAW)],
  ['deleteTexture', "the texture 'map'", (gl, texture) => gl.deleteTexture(texture)],
  [
    'texSubImage2D',
    "the texture 'map'",
    (gl) => gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)),
  ],
  ['copyTexSubImage2D', "the texture 'map'", (gl) => gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, 1, 1)],
  [
    'a clear of an attachment',
    "the texture 'map'",
    (gl, texture) => {
      attachTexture(gl, texture)
      gl.clear(gl.COLOR_BUFFER_BIT)
      gl.bindFramebuffer(gl.FRAMEBUFFER, null)
    },
  ],
])('after %s, a replay names %s, and a callback works', (_, input, change) => {
  const gl = createTestContext(2)
  createQuadProgram(gl, SAMPLE)
  const drawFrame = () => {
    const texture = createTexture(gl)
    drawQuad(gl)
    change(gl, texture)
  }
  drawFrame()
  expectUnexplained(() => explainPixel(gl, 0, 0), `${input} of draw call 0 (drawArrays) was changed`)
  expect(explainPixel(gl, 0, 0, drawFrame).fragment?.lookups[0].result[2]).toBeCloseTo(0.75)
  expectError(gl, gl.NO_ERROR)
})

test('a draw that cannot be replayed does not matter outside its scissor, or under an opaque fragment', () => {
  const gl = createTestContext(2)
  const drawColor = createColorDraw(gl)
  drawColor(BLUE)
  gl.enable(gl.SCISSOR_TEST)
  gl.scissor(0, 0, 2, 4)
  drawColor(RED)
  gl.bufferSubData(gl.ARRAY_BUFFER, 0, Float32Array.of(0))
  gl.scissor(0, 0, 1, 4)
  drawColor(GREEN)
  expect([0, 2].map((x) => listTints(explainPixel(gl, x, 0)))).toEqual([[GREEN], [BLUE]])
  expectUnexplained(() => explainPixel(gl, 1, 0), 'draw call 1')
})

test('depth from before the clear of color is known only if it is uniform', () => {
  const gl = createTestContext(2, { antialias: true })
  const drawColor = createColorDraw(gl)
  const drawFrame = () => {
    gl.clear(gl.COLOR_BUFFER_BIT)
    drawColor(RED, 0.5)
    drawColor(GREEN, -0.25)
  }
  gl.enable(gl.DEPTH_TEST)
  gl.depthFunc(gl.LEQUAL)
  gl.clearBufferfv(gl.DEPTH, 0, [0.5])
  drawFrame()
  expect(listTints(explainPixel(gl, 0, 1))).toEqual([GREEN])
  drawFrame()
  expectUnexplained(() => explainPixel(gl, 0, 1), 'depth values from before the last clear of color')
  expect(listTints(explainPixel(gl, 0, 1, drawFrame))).toEqual([GREEN])
  gl.invalidateFramebuffer(gl.FRAMEBUFFER, [gl.DEPTH])
  drawFrame()
  expect(listTints(explainPixel(gl, 0, 1))).toEqual([RED, GREEN])
})

test('a frame that is never cleared keeps a bounded journal', () => {
  const gl = createTestContext(2)
  const drawColor = createColorDraw(gl)
  drawColor(RED)
  for (let index = 0; index < MAX_ENTRIES; index++) gl.drawArrays(gl.TRIANGLES, 0, 1)
  expectUnexplained(() => explainPixel(gl, 0, 1), 'than the context keeps')
  drawColor(GREEN)
  expect(explainPixel(gl, 0, 1).fragments).toMatchObject([{ draw: { index: MAX_ENTRIES + 1 } }])
})

test('a few frames that are read and not cleared accumulate', () => {
  const gl = createTestContext(2)
  const drawColor = createColorDraw(gl)
  gl.enable(gl.BLEND)
  for (let frameCount = 1; frameCount <= MAX_UNCLEARED_FRAMES; frameCount++) {
    drawColor(RED)
    expect(explainPixel(gl, 0, 1).fragments.length).toBe(frameCount)
  }
  drawColor(RED)
  expectUnexplained(() => explainPixel(gl, 0, 1), 'than the context keeps')
})

test('rejects invalid arguments and a lost context, and recovers from a callback that throws', () => {
  const gl = createTestContext(1)
  expect(explainPixel(gl, 3, 3)).toEqual({
    x: 3,
    y: 3,
    color: [0, 0, 0, 0],
    fragment: null,
    fragments: [],
    background: null,
  })
  expect(() => explainPixel(gl, 4, 0)).toThrow('x is 4')
  expect(() => explainPixel(gl, 0, 0.5)).toThrow('y is 0.5')
  expect(() => explainPixel({} as Gl, 0, 0)).toThrow('a context of texelith/gl')
  expect(() => explainPixel(gl, 0, 0, async () => {})).toThrow('must be synchronous')
  expectUnexplained(() => explainPixel(gl, 0, 0, () => {}), 'did not draw')
  expectUnexplained(() => explainPixel(gl, 0, 0, () => explainPixel(gl, 0, 0)), 'another call')
  expect(explainPixel(gl, 0, 0, () => gl.clear(gl.COLOR_BUFFER_BIT)).background?.method).toBe('clear')
  gl.getExtension('WEBGL_lose_context')?.loseContext()
  expect(() => explainPixel(gl, 0, 0)).toThrow(expect.objectContaining({ code: 'context-lost' }))
})
