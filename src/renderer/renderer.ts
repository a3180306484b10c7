import { checkInteger, checkKeys } from '../base/check.ts'
import { checkDimension } from '../base/texture-shape.ts'
import { checkPrecompiledModule } from '../device/compile-module.ts'
import { NEXT_TICK, type Task, TimeSlicer } from '../device/task.ts'
import { MAX_THREADS } from '../device/threads/control.ts'
import { checkThreadCount, getDefaultThreadCount } from '../device/threads/thread-count.ts'
import { getOutputBuffer, planFrame, planTargetPasses } from '../scene/plan-frame.ts'
import { captureRequest, planPrefetch, planSample } from '../scene/plan-sample.ts'
import { planRead } from '../scene/render-target.ts'
import type {
  Attachment,
  Debuggable,
  Frame,
  MeshData,
  Output,
  Renderer,
  Sampleable,
  SampleOptions,
  TargetImage,
  TextureBinding,
} from '../scene/types/index.ts'
import type { SampleRequest } from '../scene/types/renderer.ts'
import { CallQueue } from './call-queue.ts'
import { RendererContext } from './context.ts'
import { readRgba } from './read-levels.ts'
import { type OutputArrays, renderPass } from './render-pass.ts'
import { makeMeshResident } from './resident-mesh.ts'
import { makeBindingResident } from './resident-texture.ts'

/** What `createRenderer` takes. No option changes a pixel. */
export interface RendererOptions {
  /**
   * Counting the calling thread; at most 64 are used. Default: the environment variable `TEXELITH_THREADS`, else one for
   * each core, up to 16; in a test runner's worker up to 2, and in Jest 1.
   */
  threads?: number
  /** The most bytes of WASM memory to use, from 16 MiB to 2 GiB. Default 1 GiB, or as much of it as the device grants. */
  maxMemory?: number
  /** The budget for uploaded textures and meshes. Default: half of `maxMemory`. */
  cacheBytes?: number
  /** Where `texelith/pool-worker.js` is served, for pages that may not start workers from blobs. */
  workerUrl?: string | URL
  /** `texelith/core.wasm`, compiled, for hosts that may not compile bytes. */
  module?: WebAssembly.Module
  /** `texelith/codecs.wasm`, compiled, for compressed textures on such hosts. */
  codecsModule?: WebAssembly.Module
}

/** The renderer that needs no GPU. */
export interface WasmRenderer extends Renderer, Debuggable {
  /** Bytes of WASM memory that it has grown to. */
  readonly memoryBytes: number
  /** `sample`, without a promise. Earlier calls must have finished. */
  sampleSync(texture: Sampleable, coordinates: ArrayLike<number>, options?: SampleOptions): Float32Array
  /** Starts the workers and waits for them. Otherwise they start with the first large job, and join when ready. */
  startThreads(): Promise<void>
}

function* renderFrame(
  context: RendererContext,
  { passes }: Frame,
  outputArrays?: OutputArrays,
  signal?: AbortSignal,
): Task {
  const { instance } = context.device.context.pool
  instance.timeSlicer = signal && new TimeSlicer(signal)
  try {
    for (const pass of passes) yield* renderPass(context, pass, outputArrays)
  } finally {
    instance.timeSlicer = undefined
  }
}

function* readTarget({ device, targets }: RendererContext, { target, level, layer }: Attachment): Task<TargetImage> {
  const texture = level > 0 ? yield* targets.getMipmappedTexture(target) : targets.getTexture(target)
  const { width, height } = texture.getLevel(level)
  const data = yield* readRgba(device, texture, level, layer)
  return { width, height, data: target.format === 'depth32float' ? data.filter((_, index) => index % 4 === 0) : data }
}

function* sampleBinding(context: RendererContext, request: SampleRequest): Task<Float32Array> {
  const { binding, lookup, lod, into } = request
  const { lodBias, lodMinClamp } = binding.sampler
  const readsOnlyLevelZero = lookup !== 'gradient' && lod === 0 && lodBias <= 0 && lodMinClamp <= 0
  yield* context.device.tasks.sampleTexture(yield* makeBindingResident(context, binding, !readsOnlyLevelZero), request)
  return into
}

function* prefetchResources(context: RendererContext, resources: readonly (TextureBinding | MeshData)[]): Task {
  for (const resource of resources) {
    context.residency.trimToBudget()
    if ('sampler' in resource) yield* makeBindingResident(context, resource)
    else
      yield* makeMeshResident(
        context,
        resource,
        Object.entries(resource.attributes).map(([name, { size }]) => ({ name, size })),
      )
  }
}

/** Loads the debugging code inside a call, so that calls stay in order. */
function* loadDebugModule(): Task<typeof import('./debug/index.ts')> {
  let debugModule!: typeof import('./debug/index.ts')
  yield { ...NEXT_TICK, promise: async () => (debugModule = await import('./debug/index.ts')) }
  return debugModule
}

function* startThreads({ device }: RendererContext): Task {
  const { pool } = device.context
  pool.startWorkers()
  while (pool.isStarting) yield NEXT_TICK
}

function createContext(options: RendererOptions): RendererContext {
  checkKeys(options, ['threads', 'maxMemory', 'cacheBytes', 'workerUrl', 'module', 'codecsModule'], 'createRenderer')
  checkPrecompiledModule(options.module, 'module', 'core.wasm', 'sampleBatch')
  checkPrecompiledModule(options.codecsModule, 'codecsModule', 'codecs.wasm', 'decodeBlocks')
  const { threads = getDefaultThreadCount(), maxMemory = 1 << 30, cacheBytes } = options
  return new RendererContext({
    ...options,
    threads: Math.min(checkThreadCount(threads, 'threads'), MAX_THREADS),
    maxMemory: Math.min(checkInteger(maxMemory, 'maxMemory', 1 << 24, 0x80000000), 0x7fff0000),
    cacheBytes: cacheBytes === undefined ? undefined : checkInteger(cacheBytes, 'cacheBytes', 0, 0x80000000),
  })
}

function getInfo({ device }: RendererContext): Renderer['info'] {
  const { threadCount, reason } = device.context.pool
  return { backend: 'wasm', name: 'texelith', threads: threadCount, ...(reason && { reason }) }
}

/**
 * Makes a renderer that runs on the CPU and gives the same bytes on every machine.
 *
 * @example
 * const renderer = await createRenderer()
 * const image = await renderer.render({ width: 64, height: 64, clear: [0, 0, 1, 1], draws: [] })
 * renderer.dispose()
 */
export async function createRenderer(options: RendererOptions = {}): Promise<WasmRenderer> {
  let openContext: RendererContext | null = createContext(options)
  let info = getInfo(openContext)
  const queue = new CallQueue(openContext)
  function dispose(): void {
    queue.dispose()
    openContext = null
  }

  return {
    get info() {
      if (openContext) info = getInfo(openContext)
      return info
    },
    get memoryBytes() {
      return openContext?.device.context.heap.bytes.length ?? 0
    },
    async render(scene, renderOptions = {}) {
      const frame = planFrame(scene, renderOptions)
      const output = frame.passes.at(-1)?.output as Output
      const { width, height } = output.region
      const color = getOutputBuffer(output, renderOptions.into)
      const depth = output.depth ? new Float32Array(width * height) : undefined
      const { signal } = renderOptions
      await queue.enqueue((context) => renderFrame(context, frame, { color, depth }, signal))
      signal?.throwIfAborted()
      return { width, height, data: color, ...(depth && { depth }) }
    },
    async renderTo(passes) {
      const frame = planTargetPasses(passes)
      return queue.enqueue((context) => renderFrame(context, frame))
    },
    async read(target, readOptions) {
      const attachment = planRead(target, readOptions)
      return queue.enqueue((context) => readTarget(context, attachment))
    },
    async sample(texture, coordinates, sampleOptions) {
      const request = { ...planSample(texture, coordinates, sampleOptions) }
      return queue.enqueue(
        (context) => sampleBinding(context, request),
        () => Object.assign(request, captureRequest(request)),
      )
    },
    sampleSync(texture, coordinates, sampleOptions) {
      const request = planSample(texture, coordinates, sampleOptions)
      return queue.runSync((context) => sampleBinding(context, request))
    },
    async explain(scene, x, y) {
      checkInteger(x, 'x', 0, checkDimension(scene?.width, 'width') - 1)
      checkInteger(y, 'y', 0, checkDimension(scene.height, 'height') - 1)
      const frame = planFrame(scene, { region: { x, y, width: 1, height: 1 }, depth: true })
      return queue.enqueue(function* (context) {
        return yield* (yield* loadDebugModule()).explainPixel(context, frame, x, y)
      })
    },
    async debugView(scene, view, viewOptions) {
      const frame = planFrame(scene, { depth: true })
      const captured = { ...viewOptions }
      return queue.enqueue(function* (context) {
        return yield* (yield* loadDebugModule()).drawDebugView(context, frame, view, captured)
      })
    },
    async prefetch(...resources) {
      const planned = planPrefetch(resources)
      return queue.enqueue((context) => prefetchResources(context, planned))
    },
    async cacheStats() {
      return queue.enqueue(function* ({ residency }) {
        yield* []
        return residency.getStats()
      })
    },
    startThreads: async () => queue.enqueue(startThreads),
    dispose,
    [Symbol.dispose]: dispose,
  }
}
