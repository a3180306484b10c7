import * as fc from 'fast-check'
import { readCanvas } from 'texelith/gl'
import { describe, expect, test } from 'vitest'
import type { Context } from '../../../src/gl/context.ts'
import { unwrapHandle } from '../../../src/gl/core/interfaces.ts'
import {
  createQuadProgram,
  createTestContext,
  drawQuad,
  expectError,
  type Gl,
  readPixel,
  readPixels,
} from '../fixtures.ts'
import { bindNewFramebuffer, clearColorBuffer, GREEN, RED, TRANSPARENT } from './fixtures.ts'

const getContext = (gl: Gl): Context => unwrapHandle(gl) as Context

/** Whether each attachment of the drawing buffer has memory: depth, color, then any stencil. */
const listAllocations = (gl: Gl): boolean[] | undefined =>
  getContext(gl).drawingBuffer.drawTarget?.framebuffer.attachments.map(
    ({ texture }) => texture.getLevel(0).address !== 0,
  )

/** Returns a function that draws a depth-tested quad, whose red is its window depth. */
function prepareDepthQuads(gl: Gl): (z: number) => void {
  createQuadProgram(gl, 'void main() { gl_FragColor = vec4(gl_FragCoord.z, 0, 0, 1); }')
  gl.enable(gl.DEPTH_TEST)
  return (z) => drawQuad(gl, z)
}

describe.each([false, true])('antialias %s', (antialias) => {
  test('presentation clears every buffer without storing it, and keeps the frame for readCanvas', () => {
    const gl = createTestContext(2, { width: 1, height: 2, antialias })
    const drawAtDepth = prepareDepthQuads(gl)
    drawAtDepth(-1)
    clearColorBuffer(gl, GREEN, [0, 1, 1, 1])
    getContext(gl).drawingBuffer.markPresented()
    const frame = [...GREEN, 0, 0, 0, 255]
    expect([...readCanvas(gl).data]).toEqual(frame)
    expect(listAllocations(gl)).toEqual([false, false])
    expect(readPixels(gl)).toEqual([...TRANSPARENT, ...TRANSPARENT])
    expect([...readCanvas(gl).data]).toEqual(frame)
    drawAtDepth(0.6)
    expect([...readCanvas(gl).data]).toEqual([204, 0, 0, 255, 204, 0, 0, 255])
  })

  test('a resize clears it, even with commands pending', () => {
    const gl = createTestContext(1, { antialias })
    clearColorBuffer(gl, RED)
    Object.assign(gl.canvas, { width: 1, height: 1 })
    expect(readPixel(gl)).toEqual(TRANSPARENT)
    expectError(gl, gl.NO_ERROR)
  })

  test('preserveDrawingBuffer keeps it after presentation', () => {
    const gl = createTestContext(1, { antialias, preserveDrawingBuffer: true })
    clearColorBuffer(gl, RED)
    getContext(gl).drawingBuffer.markPresented()
    expect(readPixel(gl)).toEqual(RED)
  })

  test('frames that start with a clear store nothing, and drawing can still continue after a read', () => {
    const gl = createTestContext(2, { width: 1, height: 1, antialias, stencil: true })
    const drawAtDepth = prepareDepthQuads(gl)
    const { commands } = getContext(gl).device.context
    for (let frame = 0; frame < 6; frame++) {
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
      expect(commands.drawCount).toBe(0)
      drawAtDepth(-0.2)
      expect(readPixel(gl)[0]).toBe(102)
    }
    expect(commands.passes.map(({ attachments }) => attachments.slice(0, 2).map(({ isLive }) => isLive))).toEqual([
      [false, false],
    ])
    drawAtDepth(0.2)
    expect(readPixel(gl)[0]).toBe(102)
  })

  test('the result does not depend on where reads fall', async () => {
    const step = fc.oneof(
      fc.record({ kind: fc.constant('frames'), value: fc.integer({ min: 1, max: 5 }) }),
      fc.record({ kind: fc.constant('draw'), value: fc.nat(4) }),
      fc.record({
        kind: fc.constantFrom('clearColor', 'clearDepth', 'read', 'readPart', 'present', 'flush'),
        value: fc.nat(4),
      }),
    )
    const gl = createTestContext(2, { width: 2, height: 1, antialias, stencil: true })
    const drawAtDepth = prepareDepthQuads(gl)
    const { drawingBuffer, device } = getContext(gl)
    const property = fc.property(fc.array(step, { maxLength: 12 }), (steps) => {
      Reflect.set(drawingBuffer.frameReader, 'requiredFrameCount', 1)
      // The model: depth in fifths, and the red byte.
      let [depth, red] = [5, 0]
      const draw = (value: number): void => {
        drawAtDepth(0.4 * value - 1)
        if (value < depth) [depth, red] = [value, 51 * value]
      }
      const clear = (mask: GLbitfield): void => {
        gl.clear(mask)
        if (mask & gl.COLOR_BUFFER_BIT) red = 0
        if (mask & gl.DEPTH_BUFFER_BIT) depth = 5
      }
      for (const { kind, value } of [{ kind: 'frames', value: 1 }, ...steps, { kind: 'read', value: 0 }]) {
        for (let frame = 0; kind === 'frames' && frame < value; frame++) {
          clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
          draw(4 - frame)
          expect(readPixels(gl)[0]).toBe(red)
        }
        if (kind === 'draw') draw(value)
        if (kind === 'clearColor') clear(gl.COLOR_BUFFER_BIT)
        if (kind === 'clearDepth') clear(gl.DEPTH_BUFFER_BIT)
        if (kind === 'read') expect(readPixels(gl)[4]).toBe(red)
        if (kind === 'readPart') expect(readPixel(gl, 1)[0]).toBe(red)
        if (kind === 'flush') device.flush()
        if (kind !== 'present') continue
        drawingBuffer.markPresented()
        ;[depth, red] = [5, 0]
      }
    })
    await fc.assert(property, { seed: 1, numRuns: 150 })
  })
})

test('the size is at least 1, and within the limits', () => {
  const getSize = (width: number, height: number, antialias = false) => {
    const gl = createTestContext(1, { antialias })
    Object.assign(gl.canvas, { width, height })
    return [gl.drawingBufferWidth, gl.drawingBufferHeight]
  }
  expect(getSize(0, 0)).toEqual([1, 1])
  expect(getSize(100000, 2)).toEqual([16384, 2])
  expect(getSize(16384, 16384)).toEqual([8192, 8192])
  expect(getSize(16384, 4096, true)).toEqual([8192, 2048])
})

test('drawingBufferStorage sets the format and size', () => {
  type WithStorage = {
    drawingBufferFormat: GLenum
    drawingBufferStorage(format: GLenum, width: number, height: number): void
  }
  const gl = createTestContext(2, { antialias: true }) as WebGL2RenderingContext & WithStorage
  expect(gl.drawingBufferFormat).toBe(gl.RGBA8)
  expectError(gl, gl.INVALID_ENUM, () => gl.drawingBufferStorage(gl.RGBA16F, 1, 1))
  expectError(gl, gl.INVALID_VALUE, () => gl.drawingBufferStorage(gl.RGBA8, 16385, 1))
  gl.getExtension('EXT_color_buffer_float')
  gl.clearColor(0.5, 2, 0, 1)
  for (const [format, expected] of [
    [gl.SRGB8_ALPHA8, [188, 255, 0, 255]],
    [gl.RGBA16F, [128, 255, 0, 255]],
  ] as const) {
    gl.drawingBufferStorage(format, 1, 1)
    gl.clear(gl.COLOR_BUFFER_BIT)
    expect([gl.drawingBufferFormat, ...readCanvas(gl).data]).toEqual([format, ...expected])
  }
  const pixel = new Float32Array(4)
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.FLOAT, pixel)
  expect([...pixel]).toEqual([0.5, 2, 0, 1])
})

test('a frame that runs again samples its textures as they were', () => {
  const gl = createTestContext(2, { width: 70, height: 130, antialias: true })
  const texture = gl.createTexture()
  gl.bindTexture(gl.TEXTURE_2D, texture)
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 1, 1)
  const framebuffer = bindNewFramebuffer(gl)
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0)
  createQuadProgram(
    gl,
    `precision highp float; uniform sampler2D map;
    void main() { gl_FragColor = texture2D(map, vec2(0)) + vec4(0, floor(gl_FragCoord.y) / 255.0, 0, 0); }`,
  )
  const fillTexture = (red: number): void => {
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
    clearColorBuffer(gl, [red, 0, 0, 255])
    gl.bindFramebuffer(gl.FRAMEBUFFER, null)
  }
  for (let frame = 1; frame <= 5; frame++) {
    fillTexture(frame)
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
    drawQuad(gl)
    const { data } = readCanvas(gl)
    expect([...data.subarray(0, 4), ...data.subarray(-4)]).toEqual([frame, 129, 0, 255, frame, 0, 0, 255])
  }
  expect(getContext(gl).device.context.commands.passes).toHaveLength(1)
  fillTexture(9)
  expect(readPixel(gl, 69, 100)).toEqual([5, 100, 0, 255])
})
