import { checkArray, checkBoolean, checkKeys } from '../base/check.ts'
import { createRenderer } from '../renderer/renderer.ts'
import { checkRenderer } from '../scene/check-renderer.ts'
import { getOutputBuffer, planFrame } from '../scene/plan-frame.ts'
import type { Output, Renderer, Scene } from '../scene/types/index.ts'
import { type BenchmarkResult, type FrameCounts, resolveFrameCounts, summarizeTimes, timeRoundRobin } from './timing.ts'

/** Options of {@link benchmark}. */
export interface BenchmarkOptions extends FrameCounts {
  /** Default: a temporary renderer from `createRenderer`. */
  renderers?: readonly Renderer[]
  /**
   * Whether a GPU's time includes reading the image back. Default true. Without it, the time still runs until the GPU
   * has finished. It has no effect on a software renderer.
   */
  readback?: boolean
}

/** A renderer that can draw a frame and wait for it without readback. */
export interface DrawsWithoutReadback {
  draw(scene: Scene): Promise<void>
}

/**
 * Times a scene on each renderer, from submission until the frame is finished. The renderers run round-robin, so that
 * system load and thermal throttling affect them equally.
 *
 * @example
 * const [cpu, gpu] = await benchmark(scene, { renderers: [await createRenderer(), await createWebGL2Renderer()] })
 * console.log(`${gpu.name} takes ${gpu.median / cpu.median} times as long`)
 */
export async function benchmark(scene: Scene, options: BenchmarkOptions = {}): Promise<BenchmarkResult[]> {
  checkKeys(options, ['renderers', 'readback', 'frames', 'warmup'], 'benchmark')
  const readback = checkBoolean(options.readback ?? true, 'readback')
  const { frames, warmup } = resolveFrameCounts(options)
  const into = getOutputBuffer(planFrame(scene).passes.at(-1)?.output as Output)
  if (!options.renderers) {
    const renderer = await createRenderer()
    return benchmark(scene, { ...options, renderers: [renderer] }).finally(() => renderer.dispose())
  }
  const renderers: readonly (Renderer & Partial<DrawsWithoutReadback>)[] = checkArray(options.renderers, 'renderers')
  for (const renderer of renderers) checkRenderer(renderer)

  const timers = renderers.map((renderer) => async () => {
    const start = performance.now()
    await (!readback && renderer.draw ? renderer.draw(scene) : renderer.render(scene, { into }))
    return performance.now() - start
  })
  const times = await timeRoundRobin(timers, 1 + warmup + frames)
  return renderers.map(({ info }, index) => ({
    name: info.name,
    firstFrame: times[index][0],
    ...summarizeTimes(times[index].slice(1 + warmup)),
  }))
}
