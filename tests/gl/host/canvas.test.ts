import createDefault, { createCanvas, createContext, readCanvas, WebGLRenderingContext } from 'texelith/gl'
import { decodePng } from 'texelith/io'
import { describe, expect, test } from 'vitest'
import { createQuadProgram, createTestContext, drawQuad, expectError, readPixel } from '../fixtures.ts'
import { clearTo } from './support.ts'

describe('createCanvas', () => {
  test('gives one context, of the first version that is requested', () => {
    const canvas = createCanvas(3, 2)
    const messages: string[] = []
    canvas.addEventListener('webglcontextcreationerror', (event) => messages.push(event.statusMessage))
    const gl = canvas.getContext('webgl')
    expect(canvas.getContext('experimental-webgl')).toBe(gl)
    expect(gl.canvas).toBe(canvas)
    expect([canvas.getContext('webgl2'), canvas.getContext('WEBGL')]).toEqual([null, null])
    expect(messages).toEqual([expect.stringMatching(/different type/)])
  })

  test("converts the context attributes, with WebGL's defaults", () => {
    const gl = createCanvas().getContext('webgl2', { stencil: 1, alpha: null, depth: undefined } as never)
    expect(gl.getContextAttributes()).toEqual({
      alpha: false,
      antialias: true,
      depth: true,
      desynchronized: false,
      failIfMajorPerformanceCaveat: false,
      powerPreference: 'default',
      premultipliedAlpha: true,
      preserveDrawingBuffer: false,
      stencil: true,
      xrCompatible: false,
    })
    expect(() => createCanvas().getContext('webgl', { powerPreference: 'fast' })).toThrow(TypeError)
  })

  test.each([
    [[-1, 1], /width is -1/],
    [[1, 1, { thread: 2 }], /Did you mean "threads"/],
    [[1, 1, { threads: 0 }], /threads is 0/],
    [[1, 1, { maxMemory: 5 }], /maxMemory is 5/],
  ])('rejects the arguments %j', (parameters, message) => {
    expect(() => createCanvas(...parameters)).toThrow(message)
  })

  test('rejects a maxMemory that the shared memory does not have', () => {
    createTestContext(1)
    expect(() => createCanvas(1, 1, { maxMemory: 1 << 25 }).getContext('webgl')).toThrow(/as for the first context/)
  })
})

describe('assigning the size', () => {
  test('resizes the drawing buffer and keeps the viewport', () => {
    const gl = createTestContext(2)
    Object.assign(gl.canvas, { width: '7.9', height: 0 })
    expect([gl.canvas.width, gl.drawingBufferWidth, gl.drawingBufferHeight]).toEqual([7, 7, 1])
    expect([...gl.getParameter(gl.VIEWPORT)]).toEqual([0, 0, 4, 4])
    gl.canvas.width = -1
    expect(gl.canvas.width).toBe(300)
  })

  test('clears the drawing buffer only if the size changes', () => {
    const gl = createTestContext(1, { preserveDrawingBuffer: true })
    clearTo(gl, 1, 0, 0, 1)
    gl.canvas.width = 4
    expect(readPixel(gl)).toEqual([255, 0, 0, 255])
    gl.canvas.width = 5
    expect(readPixel(gl)).toEqual([0, 0, 0, 0])
  })
})

test('only a valid, different drawingBufferColorSpace clears the drawing buffer', () => {
  const gl = createTestContext(2)
  clearTo(gl, 1, 0, 0, 1)
  for (const name of ['srgb', 'rec2020']) Object.assign(gl, { drawingBufferColorSpace: name, unpackColorSpace: name })
  expect([gl.drawingBufferColorSpace, gl.unpackColorSpace, readPixel(gl)]).toEqual(['srgb', 'srgb', [255, 0, 0, 255]])
  gl.drawingBufferColorSpace = gl.unpackColorSpace = 'display-p3'
  expect([gl.drawingBufferColorSpace, gl.unpackColorSpace]).toEqual(['display-p3', 'display-p3'])
  expect(readPixel(gl)).toEqual([0, 0, 0, 0])
})

describe('readCanvas', () => {
  test('gives the top row first, for a canvas or a context', () => {
    const gl = createTestContext(1, { width: 1, height: 2 })
    createQuadProgram(gl, 'varying highp vec2 uv; void main() { gl_FragColor = vec4(step(0.5, uv.y), 0, 0, 1); }')
    drawQuad(gl)
    const expected = { width: 1, height: 2, data: Uint8Array.of(255, 0, 0, 255, 0, 0, 0, 255) }
    expect([readCanvas(gl), readCanvas(gl.canvas)]).toEqual([expected, expected])
  })

  test.each([
    [{}, [64, 128, 255, 64]],
    [{ premultipliedAlpha: false }, [16, 32, 128, 64]],
    [{ alpha: false }, [16, 32, 128, 255]],
  ])('gives straight alpha with the attributes %j', (attributes, expected) => {
    const gl = createTestContext(2, { width: 1, height: 1, ...attributes })
    clearTo(gl, 16 / 255, 32 / 255, 128 / 255, 64 / 255)
    expect([...readCanvas(gl).data]).toEqual(expected)
  })

  test('rejects a canvas without a context', () => {
    expect(() => readCanvas(createCanvas())).toThrow(/a canvas that has one/)
  })
})

test('toDataURL and toBlob encode the frame as PNG', async () => {
  const gl = createTestContext(1, { width: 1, height: 1, premultipliedAlpha: false })
  const canvas = gl.canvas as HTMLCanvasElement
  clearTo(gl, 1, 0.2, 0.4, 1 / 255)
  const [prefix, base64] = canvas.toDataURL('image/jpeg').split(',')
  const blob = await new Promise<Blob>((resolve) => canvas.toBlob(resolve))
  expect([prefix, blob.type]).toEqual(['data:image/png;base64', 'image/png'])
  expect(await blob.bytes()).toEqual(Uint8Array.fromBase64(base64))
  expect([...decodePng(await blob.bytes()).data]).toEqual([255, 51, 102, 1])
  canvas.width = 0
  expect([canvas.toDataURL(), await new Promise((resolve) => canvas.toBlob(resolve))]).toEqual(['data:,', null])
})

describe("the interface of npm's gl", () => {
  test('has its defaults, and returns null for an empty size', () => {
    const gl = createDefault(2.5, 3, { alpha: false, preferLowPowerToHighPerformance: true } as never)
    expect(gl).toBeInstanceOf(WebGLRenderingContext)
    expect([gl.drawingBufferWidth, gl.drawingBufferHeight]).toEqual([2, 3])
    expect(gl.getContextAttributes()).toMatchObject({ antialias: false, premultipliedAlpha: false, depth: true })
    expect([createContext(0, 1), createContext(1, Number.NaN)]).toEqual([null, null])
  })

  test('resizes the drawing buffer, and keeps the contents at the same size', () => {
    const gl = createTestContext(1)
    const { resize } = gl.getExtension('STACKGL_resize_drawingbuffer')
    clearTo(gl, 0, 1, 0, 1)
    resize(4, 4)
    expect(readPixel(gl)).toEqual([0, 255, 0, 255])
    expectError(gl, gl.INVALID_VALUE, () => resize(0, 4))
    resize(9, 5)
    expect([gl.drawingBufferWidth, gl.drawingBufferHeight, readPixel(gl)]).toEqual([9, 5, [0, 0, 0, 0]])
  })
})
