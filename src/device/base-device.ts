import type { SampleInputs } from '../base/sampler.ts'
import { DeviceBuffer, type PrimitiveList } from './buffer/buffer.ts'
import { destroyBuffer } from './buffer/buffer-access.ts'
import { assemblePrimitives, type PrimitiveRange } from './buffer/primitive-list.ts'
import { type BlockFormats, DeviceContext, type DeviceOptions } from './context.ts'
import type { DrawParameters, DrawState } from './draw/draw-state.ts'
import { internPipeline, type Pipeline, type PipelineState } from './draw/pipeline.ts'
import type { DeviceProgram } from './draw/program-table.ts'
import { recordDraw } from './draw/record-draw.ts'
import { toBytes } from './memory/heap.ts'
import { type BlitOptions, recordBlit, recordRead } from './pass/blit.ts'
import { type ClearOptions, recordClear } from './pass/clear.ts'
import type { HostImage } from './pass/command-list.ts'
import { executeCommands } from './pass/execute.ts'
import { createFramebuffer, type Framebuffer, type FramebufferDescriptor } from './pass/framebuffer.ts'
import type { Task } from './task.ts'
import { findMinAlpha, generateMipmaps, type MipmapOptions } from './texture/mipmaps.ts'
import { sampleTexture } from './texture/sample.ts'
import { buildSummedAreaTable } from './texture/summed-area-table.ts'
import { DeviceTexture, type TextureDescriptor } from './texture/texture.ts'
import { type DataLayout, type ReadFormat, readTexture, type TextureRegion, writeTexture } from './texture/transfer.ts'
import type { SampledTexture } from './texture/unit.ts'

/**
 * A software GPU: one shared memory, its threads, and the resources and commands that scenes need. `Device` adds
 * the rest of OpenGL ES 3.0, which the main entry thus does not contain.
 *
 * Commands are recorded, and run when something needs their result or a budget fills. Every method behaves as if they
 * had run in order. The methods are synchronous; `tasks` has the long-running ones in a form that can wait and abort.
 */
export class BaseDevice {
  /** For front ends that manage memory, threads or debugging. */
  readonly context: DeviceContext

  readonly tasks = {
    flush: (): Task => executeCommands(this.context),
    writeTexture: (region: TextureRegion, data: ArrayBufferView, layout: DataLayout = {}): Task =>
      writeTexture(this.context, region, data, layout),
    readTexture: (
      region: TextureRegion,
      into: ArrayBufferView,
      layout: DataLayout & { readonly format: ReadFormat },
    ): Task => readTexture(this.context, region, into, layout),
    generateMipmaps: (texture: DeviceTexture, options: MipmapOptions = {}): Task =>
      generateMipmaps(this.context, texture, options),
    /** The smallest alpha in level 0. */
    findMinAlpha: (texture: DeviceTexture): Task<number> => findMinAlpha(this.context, texture.getSampleableLevel(0)),
    /** For level 0 of an 8-bit 2D texture. It lasts until that level is written to. */
    buildSummedAreaTable: (texture: DeviceTexture): Task =>
      buildSummedAreaTable(this.context, texture.getSampleableLevel(0)),
    sampleTexture: (texture: SampledTexture, inputs: SampleInputs): Task =>
      sampleTexture(this.context, texture, inputs),
  }

  constructor(options: DeviceOptions) {
    this.context = new DeviceContext(options)
  }

  /** A buffer of `contents` zero bytes, or with a copy of `contents`. */
  createBuffer(contents: number | ArrayBufferView): DeviceBuffer {
    const data = typeof contents === 'number' ? undefined : toBytes(contents)
    return new DeviceBuffer(this.context.heap, data?.length ?? (contents as number), data)
  }

  /** The memory is freed once the recorded commands that use it have run. */
  destroyBuffer(buffer: DeviceBuffer): void {
    destroyBuffer(this.context, buffer)
  }

  /** Assembles a range into a list that the caller owns, and that outlives the index buffer. */
  createPrimitiveList(range: PrimitiveRange): PrimitiveList {
    return assemblePrimitives(this.context, range)
  }

  destroyPrimitiveList(primitives: PrimitiveList): void {
    this.context.commands.releasePrimitiveList(primitives)
  }

  createTexture(descriptor: TextureDescriptor): DeviceTexture {
    return new DeviceTexture(this.context.heap, descriptor)
  }

  /** The memory is freed once the recorded commands that use it have run. They store nothing that only it could read. */
  destroyTexture({ levels }: DeviceTexture): void {
    for (const level of levels.splice(0)) this.context.commands.releaseLevel(level)
  }

  /** Enables writes of compressed formats. The arguments are from codecs.ts, which is loaded on demand. */
  installCodecs(module: WebAssembly.Module, blockFormats: BlockFormats): void {
    this.context.pool.installExtension({ module, slot: 'codecs' })
    this.context.blockFormats = blockFormats
  }

  createFramebuffer(descriptor: FramebufferDescriptor): Framebuffer {
    return createFramebuffer(descriptor)
  }

  /** Equal states give the same object. The omitted fields have OpenGL's initial values. */
  getPipeline(program: DeviceProgram, state: Partial<PipelineState> = {}): Pipeline {
    return internPipeline(this.context.pipelines, program, state)
  }

  clear(framebuffer: Framebuffer, options: ClearOptions): void {
    recordClear(this.context, framebuffer, options)
  }

  draw(state: DrawState, parameters: DrawParameters): void {
    recordDraw(this.context, state, parameters)
  }

  /** Copies, scales and converts color, depth or stencil, or resolves a multisampled source. */
  blit(options: BlitOptions): void {
    recordBlit(this.context, options)
  }

  /** Records a resolve of the render area into client memory, which the next flush fills. It needs no texture storage. */
  queueRead(framebuffer: Framebuffer, aspect: 'color' | 'depth', image: HostImage): void {
    recordRead(this.context, framebuffer, aspect, image)
  }

  /** Whether a draw with `program` would flush first. A front end that must not block calls `tasks.flush` then. */
  needsFlush(program?: DeviceProgram): boolean {
    return this.context.commands.isFull || (program !== undefined && this.context.programs.wouldEvict(program))
  }

  /** Drops the recorded commands without running them. */
  discardCommands(): void {
    this.context.commands.reset()
  }

  /** Stops the worker threads. */
  dispose(): void {
    this.context.pool.dispose()
  }
}
