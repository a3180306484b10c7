import { checkInteger, checkKeys, createValueError } from '../base/check.ts'
import { TexelithError } from '../base/error.ts'
import { LIMITS } from '../base/limits.ts'
import { Patches } from '../gl/core/patches.ts'
import { createCanvas } from '../gl/host/canvas.ts'
import { resolveTolerance, type Tolerance } from '../testing/compare-images.ts'
import { compareDrivers, toCanvasImage, type WebGLBenchmarkResult } from './compare-drivers.ts'
import { createSeededRandom, type Gl, getRendererName, type Readback, readDrawingBuffer } from './frame-tools.ts'
import { type FrameCounts, resolveFrameCounts, summarizeTimes, timeRoundRobin } from './timing.ts'

/** Draws one frame, synchronously. `frameIndex` counts from 0, and should replace any clock. */
type DrawFrame = (frameIndex: number) => unknown

/** Creates a WebGL context and a scene on `canvas`, and returns the function that draws a frame. It runs once for each driver. */
export type WebGLSetup = (canvas: HTMLCanvasElement) => DrawFrame | Promise<DrawFrame>

/** Options of {@link benchmarkWebGL}. */
export interface WebGLBenchmarkOptions extends FrameCounts, Pick<Tolerance, 'tolerance'> {
  /** The initial size of the canvas. Default 1280 by 720. */
  width?: number
  height?: number
}

/** The user's scene on one canvas. */
class DriverRun {
  gl: Gl | undefined
  readback: Readback | undefined
  private readonly canvas: HTMLCanvasElement
  private readonly setup: WebGLSetup
  private drawFrame: DrawFrame | undefined
  private frameIndex = 0

  constructor(canvas: HTMLCanvasElement, setup: WebGLSetup) {
    this.canvas = canvas
    this.setup = setup
    const { getContext } = canvas
    Reflect.set(canvas, 'getContext', (...parameters: unknown[]) => {
      const context = Reflect.apply(getContext, canvas, parameters)
      if (context && 'drawingBufferWidth' in context) this.gl = context
      return context
    })
  }

  /** The milliseconds until the next frame is read back. The first frame includes the setup. */
  async timeFrame(): Promise<number> {
    // Each frame is a task of its own, as in an animation.
    await new Promise((resolve) => setTimeout(resolve))
    const patches = new Patches()
    patches.setProperty(Math, 'random', createSeededRandom(this.frameIndex))
    try {
      const start = performance.now()
      this.drawFrame ??= await this.setup(this.canvas)
      if (typeof this.drawFrame !== 'function')
        throw createValueError('The result of setup', this.drawFrame, 'the function that draws a frame')
      const result = this.drawFrame(this.frameIndex++)
      if (result instanceof Promise) throw createValueError("The result of a frame's function", result, 'no promise')
      if (!this.gl)
        throw new TexelithError('no-context', 'setup created no WebGL context on the canvas that it was given.')
      this.readback = readDrawingBuffer(this.gl, this.readback)
      const time = performance.now() - start
      if (this.gl.isContextLost()) throw new TexelithError('context-lost', 'A context was lost during the benchmark.')
      return time
    } finally {
      patches.undo()
    }
  }
}

const releaseContext = (gl: Gl | null | undefined): void => gl?.getExtension('WEBGL_lose_context')?.loseContext()

function createBrowserCanvas(): HTMLCanvasElement {
  return globalThis.document?.createElement('canvas') ?? new OffscreenCanvas(1, 1)
}

/** The name of the browser's own driver. */
function findBrowserDriver(): string {
  const gl = typeof OffscreenCanvas === 'undefined' ? null : createBrowserCanvas().getContext('webgl')
  const name = gl && getRendererName(gl)
  releaseContext(gl)
  if (name && !name.includes('texelith')) return name
  throw new TexelithError(
    'no-context',
    "benchmarkWebGL needs a browser's own WebGL, which is missing or replaced by installWebGL. From Node, run `texelith benchmark PAGE`.",
  )
}

/**
 * Times a WebGL scene on texelith and on the browser's driver, from the start of each frame until its pixels are read
 * back, and compares their last frames. Both get the same numbers from `Math.random`.
 *
 * @example
 * const { texelith, browser, difference } = await benchmarkWebGL((canvas) => {
 *   const renderer = new THREE.WebGLRenderer({ canvas })
 *   return () => renderer.render(scene, camera)
 * })
 */
export async function benchmarkWebGL(
  setup: WebGLSetup,
  options: WebGLBenchmarkOptions = {},
): Promise<WebGLBenchmarkResult> {
  if (typeof setup !== 'function') throw createValueError('setup', setup, 'a function')
  checkKeys(options, ['width', 'height', 'frames', 'warmup', 'tolerance'], 'benchmarkWebGL')
  const { frames, warmup } = resolveFrameCounts(options)
  const { tolerance } = resolveTolerance({ tolerance: options.tolerance })
  const width = checkInteger(options.width ?? 1280, 'width', 1, LIMITS.side, 'invalid-size')
  const height = checkInteger(options.height ?? 720, 'height', 1, LIMITS.side, 'invalid-size')
  const names = ['texelith', findBrowserDriver()]
  const canvases = [createCanvas(width, height), Object.assign(createBrowserCanvas(), { width, height })]
  const runs = canvases.map((canvas) => new DriverRun(canvas, setup))
  try {
    const times = await timeRoundRobin(
      runs.map((run) => () => run.timeFrame()),
      1 + warmup + frames,
    )
    const results = runs.map(({ readback }, index) => ({
      name: names[index],
      firstFrame: times[index][0],
      ...summarizeTimes(times[index].slice(1 + warmup)),
      image: toCanvasImage(readback as Readback),
    }))
    return compareDrivers(results, tolerance)
  } finally {
    for (const { gl } of runs) releaseContext(gl)
  }
}
