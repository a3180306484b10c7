// Runs in a user's page before its own scripts: fixes the clock and the random seed, takes over its animation frames,
// and times its WebGL work. `installPageDriver` is sent as source, so it must not refer to anything else.

import {
  createSeededRandom,
  type Gl,
  getRendererName,
  type Readback,
  readDrawingBuffer,
} from '../benchmark/frame-tools.ts'

export interface PageStatus {
  readonly contextCount: number
  /** Whether the page asked for a context and got none. */
  readonly hasContextCreationFailed: boolean
  readonly isContextLost: boolean
  readonly hasImage: boolean
  /** The milliseconds of the WebGL work outside animation frames that compiled shaders or drew the first image. */
  readonly setupTime: number
}

export interface PageDriver {
  /** Advances the clock and runs the animation frame callbacks. Returns the milliseconds until the pixels are read back, or null if nothing drew on a canvas. */
  runFrame(): Promise<number | null>
  getStatus(): PageStatus
  /** The last frame of the largest canvas. The page must have an image. */
  getImage(): { name: string; readback: Readback }
}

const TOOLS = { createSeededRandom, getRendererName, readDrawingBuffer }

function installPageDriver(tools: typeof TOOLS): PageDriver {
  const FRAME_MILLISECONDS = 1000 / 60
  const EPOCH = Date.UTC(2020, 0, 1)
  const getRealTime = performance.now.bind(performance)
  const requestRealFrame = requestAnimationFrame.bind(globalThis)
  const setRealTimeout = setTimeout.bind(globalThis)

  let time = 0
  let frameIndex = 0
  let random = tools.createSeededRandom(frameIndex)
  Object.assign(Math, { random: () => random() })
  performance.now = () => time
  Date.now = () => EPOCH + Math.floor(time)
  globalThis.Date = new Proxy(Date, {
    construct: (target, parameters, newTarget) =>
      Reflect.construct(target, parameters.length > 0 ? parameters : [Date.now()], newTarget),
  })
  const callbacks = new Map<number, FrameRequestCallback>()
  let lastCallbackId = 0
  globalThis.requestAnimationFrame = (callback) => {
    callbacks.set(++lastCallbackId, callback)
    return lastCallbackId
  }
  globalThis.cancelAnimationFrame = (id) => void callbacks.delete(id)

  /** Each context, with its last frame. */
  const contexts = new Map<Gl, Readback | undefined>()
  /** The WebGL work of the current animation frame, or of the current script outside one. */
  let work: { start: number; drawnContexts: Set<Gl>; isSetup: boolean } | null = null
  let setupTime = 0
  let hasContextCreationFailed = false
  const hasImage = () => [...contexts.values()].some(Boolean)

  /** Reads back the contexts that `work` drew on, before the browser clears them. */
  function finishWork({ start, drawnContexts }: NonNullable<typeof work>): number {
    for (const gl of drawnContexts) contexts.set(gl, tools.readDrawingBuffer(gl, contexts.get(gl)))
    work = null
    return getRealTime() - start
  }

  function joinWork(): NonNullable<typeof work> {
    if (work) return work
    const scriptWork = { start: getRealTime(), drawnContexts: new Set<Gl>(), isSetup: !hasImage() }
    queueMicrotask(() => {
      const duration = finishWork(scriptWork)
      if (scriptWork.isSetup) setupTime += duration
    })
    work = scriptWork
    return work
  }

  /** Calls `onCall` with the result of each method of `target` whose name matches. */
  function observeMethods(target: object, pattern: RegExp, onCall: (result: unknown, receiver: unknown) => void): void {
    for (const key in target) {
      const method = pattern.test(key) && Reflect.get(target, key)
      if (typeof method !== 'function') continue
      Reflect.set(target, key, function (this: unknown, ...parameters: unknown[]) {
        joinWork()
        const result = method.apply(this, parameters)
        onCall(result, this)
        return result
      })
    }
  }

  function observeContext(gl: Gl): void {
    const WRITE_METHODS = /^((multiD|d)raw(Arrays|Elements|Range)|clear($|Buffer)|blitFramebuffer)/
    const onWrite = (): void => {
      const { drawnContexts } = joinWork()
      if (!drawnContexts.has(gl) && !gl.getParameter(gl.FRAMEBUFFER_BINDING)) drawnContexts.add(gl)
    }
    const extensions = new Set<unknown>([null])
    contexts.set(gl, undefined)
    observeMethods(gl, WRITE_METHODS, onWrite)
    observeMethods(gl, /^compileShader$/, () => {
      joinWork().isSetup = true
    })
    observeMethods(gl, /^getExtension$/, (extension) => {
      if (!extensions.has(extension)) observeMethods(extension as object, WRITE_METHODS, onWrite)
      extensions.add(extension)
    })
  }

  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    const { getContext } = prototype
    Reflect.set(prototype, 'getContext', function (this: unknown, ...parameters: unknown[]) {
      if (!String(parameters[0]).includes('webgl')) return Reflect.apply(getContext, this, parameters)
      joinWork()
      const gl: Gl | null = Reflect.apply(getContext, this, parameters)
      if (!gl) hasContextCreationFailed = true
      else if (!contexts.has(gl)) observeContext(gl)
      return gl
    })
  }

  const findLargestImage = () =>
    [...contexts].reduce((largest, each) =>
      (each[1]?.data.length ?? 0) > (largest[1]?.data.length ?? 0) ? each : largest,
    )

  return {
    async runFrame() {
      time = ++frameIndex * FRAME_MILLISECONDS
      random = tools.createSeededRandom(frameIndex)
      const frameWork = { start: getRealTime(), drawnContexts: new Set<Gl>(), isSetup: false }
      work = frameWork
      for (const [id, callback] of [...callbacks]) {
        if (!callbacks.delete(id)) continue
        // An async callback's continuations precede the next callback, and an exception is reported as uncaught.
        queueMicrotask(() => callback(time))
        for (let tick = 0; tick < 16; tick++) await undefined
      }
      const duration = finishWork(frameWork)
      // The browser composites this frame before the other driver's is timed.
      await new Promise((resolve) => requestRealFrame(() => setRealTimeout(resolve)))
      return frameWork.drawnContexts.size > 0 ? duration : null
    },
    getStatus: () => ({
      contextCount: contexts.size,
      hasContextCreationFailed,
      isContextLost: hasImage() && findLargestImage()[0].isContextLost(),
      hasImage: hasImage(),
      setupTime,
    }),
    getImage() {
      const [gl, readback] = findLargestImage()
      return { name: tools.getRendererName(gl), readback: readback as Readback }
    },
  }
}

/** The global variable that has the `PageDriver`. */
export const PAGE_DRIVER_NAME = 'texelithPageDriver'

export function getPageDriverScript(): string {
  const tools = Object.entries(TOOLS).map(([name, tool]) => `${name}: ${tool}`)
  return `if (window === top) globalThis.${PAGE_DRIVER_NAME} = (${installPageDriver})({ ${tools.join(', ')} });`
}
