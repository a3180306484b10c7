import { createContext, installWebGL, readCanvas } from 'texelith/gl'
import { expect, onTestFinished, test } from 'vitest'
import { readPixel } from '../fixtures.ts'
import { clearTo, waitForTasks } from './support.ts'

/** A window whose canvas is written in JavaScript and has no WebGL, as in jsdom and happy-dom. */
function createEmulatedWindow() {
  class HTMLCanvasElement extends EventTarget {
    isConnected = false
    readonly #attributes = new Map<string, string>()

    get width() {
      return Number(this.#attributes.get('width') ?? 2)
    }
    set width(value) {
      this.#attributes.set('width', String(value))
    }
    get height() {
      return 1
    }
    setAttribute(name: string, value: string) {
      this.#attributes.set(name, value)
    }
    getContext(contextId: string) {
      return contextId.includes('webgl') ? null : { contextId }
    }
    toDataURL() {
      return 'emulated'
    }
  }
  class OffscreenCanvas {
    width = 1
    height = 1
    getContext() {
      return null
    }
  }
  return { HTMLCanvasElement, OffscreenCanvas, Event, Blob }
}

function installIntoEmulatedWindow(options = {}) {
  const window = createEmulatedWindow()
  const uninstall = installWebGL({ window, ...options })
  onTestFinished(uninstall)
  return { window, uninstall, createCanvas: () => new window.HTMLCanvasElement() as unknown as HTMLCanvasElement }
}

test.each([false, true])('an emulated canvas gets a context that follows its size, with fallback: %s', (fallback) => {
  const canvas = installIntoEmulatedWindow({ fallback }).createCanvas()
  const gl = canvas.getContext('webgl2')
  canvas.width = 5
  expect(gl.drawingBufferWidth).toBe(5)
  canvas.setAttribute('width', '1')
  clearTo(gl, 0, 1, 0, 1)
  canvas.setAttribute('title', 'unrelated')
  expect([...readCanvas(canvas).data]).toEqual([0, 255, 0, 255])
  expect(canvas.toDataURL()).toMatch(/^data:image\/png;base64,/)
})

test('an emulated OffscreenCanvas needs no accessors and no events', () => {
  const canvas = new (installIntoEmulatedWindow().window.OffscreenCanvas)() as unknown as OffscreenCanvas
  const gl = canvas.getContext('webgl')
  canvas.height = 3
  expect([gl.drawingBufferHeight, canvas.getContext('webgl2')]).toEqual([3, null])
})

test('a canvas has contexts of one type only', () => {
  const { createCanvas } = installIntoEmulatedWindow()
  const [first, second, third] = [createCanvas(), createCanvas(), createCanvas()]
  expect(first.getContext('bitmaprenderer')).toEqual({ contextId: 'bitmaprenderer' })
  expect(third.getContext('2d')).not.toBeNull()
  expect([first.getContext('webgl'), third.getContext('webgl')]).toEqual([null, null])
  expect(first.toDataURL()).toBe('emulated')
  expect(second.getContext('webgl')).not.toBeNull()
  expect([second.getContext('2d'), second.getContext('webgl2')]).toEqual([null, null])
})

test.each([
  [true, false, [0, 0, 0, 0]],
  [true, true, [255, 0, 0, 255]],
  [false, false, [255, 0, 0, 255]],
])(
  'with isConnected %s and preserveDrawingBuffer %s, the next task reads %j',
  async (isConnected, preserveDrawingBuffer, expected) => {
    const canvas = Object.assign(installIntoEmulatedWindow().createCanvas(), { isConnected, width: 1 })
    const gl = canvas.getContext('webgl', { preserveDrawingBuffer })
    clearTo(gl, 1, 0, 0, 1)
    await Promise.resolve()
    expect(readPixel(gl)).toEqual([255, 0, 0, 255])
    await waitForTasks()
    expect(readPixel(gl)).toEqual(expected)
    expect([...readCanvas(gl).data]).toEqual([255, 0, 0, 255])
  },
)

test('the missing classes are defined, with their constants and methods', () => {
  onTestFinished(installWebGL())
  const gl = createContext(1, 1, { createWebGL2Context: true })
  expect(gl).toBeInstanceOf(WebGL2RenderingContext)
  expect(gl).not.toBeInstanceOf(WebGLRenderingContext)
  expect(gl.createSampler()).toBeInstanceOf(WebGLSampler)
  expect([WebGLRenderingContext.RGBA, `${gl}`]).toEqual([0x1908, '[object WebGL2RenderingContext]'])
  expect(WebGL2RenderingContext.prototype.getError.call(gl)).toBe(0)
  expect(new WebGLContextEvent('type', { statusMessage: 'message' }).statusMessage).toBe('message')
  expect(() => new WebGLBuffer()).toThrow(TypeError)
})

test('the uninstall restores every property', () => {
  const window = createEmulatedWindow()
  const describeAll = () => [window, window.HTMLCanvasElement.prototype].map(Object.getOwnPropertyDescriptors)
  const expected = describeAll()
  installWebGL({ window })()
  expect(describeAll()).toEqual(expected)
})

test("the uninstall keeps another library's wrapper, and disables its own below it", () => {
  const { window, uninstall, createCanvas } = installIntoEmulatedWindow()
  const { prototype } = window.HTMLCanvasElement
  const { getContext } = prototype
  function wrapper(contextId: string) {
    return getContext.call(this, contextId)
  }
  prototype.getContext = wrapper
  uninstall()
  expect([prototype.getContext, createCanvas().getContext('webgl')]).toEqual([wrapper, null])
})

test('invalid options change nothing', () => {
  expect(() => installWebGL({ portablemath: true } as never)).toThrow(/Did you mean "portableMath"/)
  expect(() => installWebGL({ fallback: 1 } as never)).toThrow(/fallback is 1/)
  expect(globalThis).not.toHaveProperty('WebGLBuffer')
})
