import { readCanvas } from 'texelith/gl'
import { expect, onTestFinished, test, vi } from 'vitest'
import {
  captureWarnings,
  createQuadProgram,
  createTestContext,
  drawQuad,
  expectError,
  type Gl,
  readPixel,
} from '../fixtures.ts'
import { clearTo, getUsedBytes, waitForTasks } from './support.ts'

function recordEvents({ canvas }: Gl, preventsDefault: boolean): string[] {
  const types: string[] = []
  for (const type of ['webglcontextlost', 'webglcontextrestored']) {
    canvas.addEventListener(type, (event) => {
      types.push(type)
      if (preventsDefault) event.preventDefault()
    })
  }
  return types
}

test('a lost context reports it once, ignores calls, and fires its event in a later task', async () => {
  const gl = createTestContext(2)
  const events = recordEvents(gl, false)
  const extension = gl.getExtension('WEBGL_lose_context')
  expectError(gl, gl.INVALID_OPERATION, () => extension.restoreContext())
  gl.enable(0)
  extension.loseContext()
  expectError(gl, gl.CONTEXT_LOST_WEBGL)
  expectError(gl, gl.NO_ERROR, () => gl.enable(0))
  expectError(gl, gl.INVALID_OPERATION, () => extension.loseContext())
  expect([gl.isContextLost(), gl.getContextAttributes(), gl.drawingBufferWidth, events]).toEqual([true, null, 0, []])
  expect(() => readCanvas(gl)).toThrow(expect.objectContaining({ code: 'context-lost' }))
  await waitForTasks()
  expect(events).toEqual(['webglcontextlost'])
  expectError(gl, gl.INVALID_OPERATION, () => extension.restoreContext())
})

test('a restored context has the initial state and the new size, even with fake timers', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'queueMicrotask'] })
  onTestFinished(() => void vi.useRealTimers())
  const gl = createTestContext(1)
  const events = recordEvents(gl, true)
  const extension = gl.getExtension('WEBGL_lose_context')
  const [buffer, oldExtension] = [gl.createBuffer(), gl.getExtension('OES_vertex_array_object')]
  clearTo(gl, 1, 1, 1, 1)
  extension.loseContext()
  gl.canvas.width = 6
  await waitForTasks()
  extension.restoreContext()
  extension.restoreContext()
  expect(gl.isContextLost()).toBe(true)
  await waitForTasks()
  expect(events).toEqual(['webglcontextlost', 'webglcontextrestored'])
  expect([gl.isContextLost(), readPixel(gl), ...gl.getParameter(gl.VIEWPORT)]).toEqual([
    false,
    [0, 0, 0, 0],
    0,
    0,
    6,
    4,
  ])
  expectError(gl, gl.INVALID_OPERATION, () => gl.bindBuffer(gl.ARRAY_BUFFER, buffer))
  expectError(gl, gl.INVALID_ENUM, () => gl.getParameter(oldExtension.VERTEX_ARRAY_BINDING_OES))
  expect(gl.getExtension('WEBGL_lose_context')).toBe(extension)
  expect(gl.getExtension('OES_vertex_array_object')).not.toBe(oldExtension)
})

test('STACKGL_destroy_context frees the memory at once, and fires no event', async () => {
  const gl = createTestContext(1)
  const events = recordEvents(gl, true)
  const initialBytes = getUsedBytes()
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer())
  gl.bufferData(gl.ARRAY_BUFFER, 1 << 20, gl.STATIC_DRAW)
  expect(getUsedBytes()).toBeGreaterThan(initialBytes)
  gl.getExtension('STACKGL_destroy_context').destroy()
  expect(getUsedBytes()).toBeLessThanOrEqual(initialBytes)
  await waitForTasks()
  expect([gl.isContextLost(), events]).toEqual([true, []])
})

test('an endless shader loses only its own context, which logs the cause and is restored on request', async () => {
  const warnings = captureWarnings()
  const [gl, other] = [createTestContext(2, { width: 1, height: 1 }), createTestContext(2)]
  const events = recordEvents(gl, true)
  clearTo(other, 0, 0, 1, 1)
  createQuadProgram(
    gl,
    '#version 300 es\nprecision highp float; in vec2 uv; out vec4 color; void main() { color = vec4(0); while (uv.x > 0.0) color += 1.0; }',
  )
  drawQuad(gl)
  expect(readPixel(other)).toEqual([0, 0, 255, 255])
  expect([gl.isContextLost(), other.isContextLost()]).toEqual([true, false])
  expect(warnings).toEqual([expect.stringMatching(/CONTEXT_LOST_WEBGL.*iteration budget/)])
  await waitForTasks()
  await waitForTasks()
  expect([gl.isContextLost(), events]).toEqual([false, ['webglcontextlost', 'webglcontextrestored']])
})
