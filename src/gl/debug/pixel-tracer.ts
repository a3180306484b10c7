// Replays journal entries on attachments of one pixel, and collects the fragments that write its color. The drawing
// buffer is not changed.

import { MAX_REPORTED_FRAGMENTS } from '../../base/reports.ts'
import { containsRect, type Rect } from '../../base/values.ts'
import { createPixelObserver, observeDraws } from '../../device/debug/observe.ts'
import { listProgramVaryings } from '../../device/debug/varyings.ts'
import type { Framebuffer, FramebufferAttachment } from '../../device/pass/framebuffer.ts'
import { runTaskSync } from '../../device/task.ts'
import type { DeviceTexture, TextureSlice } from '../../device/texture/texture.ts'
import type { Context } from '../context.ts'
import { ResourceSet } from '../core/resources.ts'
import type { Aspect } from '../framebuffer/renderbuffer.ts'
import { describeDraw, describeLookup } from './describe-draw.ts'
import {
  type BlitEntry,
  type ClearEntry,
  type DrawEntry,
  getClearExtent,
  INITIAL_VALUES,
  type JournalEntry,
  splitColorMask,
  type TestedAspect,
  writesAspect,
} from './journal.ts'
import type { GlDrawReport, GlFragmentReport, GlPixelReport } from './reports.ts'

const ASPECTS = ['color', 'depth', 'stencil'] as const
const TESTED_ASPECTS = ['depth', 'stencil'] as const

const testsAspect = ({ state: { framebuffer, pipeline } }: DrawEntry, aspect: TestedAspect): boolean =>
  framebuffer[aspect] !== null && (aspect === 'depth' ? pipeline.depthCompare !== 'always' : pipeline.stencil !== null)

export class PixelTracer {
  fragments: GlFragmentReport[] = []
  background: GlPixelReport['background'] = null
  /** Why the replay lacks the pixel's current value of each aspect, if it does. */
  readonly unknownCauses = new Map<Aspect, string>()
  /** The drawing buffer's textures, which a resize replaces. */
  readonly sources: Readonly<Record<Aspect, DeviceTexture>>
  private readonly context: Context
  private readonly pixel: Rect
  private readonly resources: ResourceSet
  private readonly attachments: Readonly<Record<Aspect, FramebufferAttachment>>

  /** `y` counts from the bottom. */
  constructor(context: Context, x: number, y: number) {
    const { device, drawingBuffer, owner } = context
    const { depth, stencil } = drawingBuffer.depthStencil.slices
    const getTexture = (slice: TextureSlice | null) => (slice as TextureSlice).texture
    this.context = context
    this.pixel = { x, y, width: 1, height: 1 }
    this.resources = new ResourceSet(device, owner.resourceSets)
    this.sources = {
      color: getTexture(drawingBuffer.color.slices.color),
      depth: getTexture(depth),
      stencil: getTexture(stencil),
    }
    const createAttachment = (aspect: Aspect): FramebufferAttachment => {
      const { format, sampleCount } = this.sources[aspect]
      const texture = device.createTexture({ kind: '2d', format, width: 1, height: 1, depth: 1, sampleCount })
      return { texture: this.resources.add(texture), origin: { x, y } }
    }
    this.attachments = {
      color: createAttachment('color'),
      depth: createAttachment('depth'),
      stencil: createAttachment('stencil'),
    }
  }

  /** Replays the last frame. */
  replayJournal(): void {
    const { entries, baseValues, isTruncated } = this.context.drawingBuffer.journal
    const truncation = 'more commands followed the last clear than the context keeps'
    if (isTruncated) this.unknownCauses.set('color', truncation)
    for (const aspect of TESTED_ASPECTS) {
      const value = baseValues[aspect]
      if (value !== null) this.fillAspect(aspect, value)
      else
        this.unknownCauses.set(
          aspect,
          isTruncated ? truncation : `it is tested against ${aspect} values from before the last clear of color`,
        )
    }
    for (const entry of entries) this.replayEntry(entry)
  }

  /** Replays an entry as it is added to the journal, when its inputs and the drawing buffer are current. */
  replayCurrentEntry(entry: JournalEntry): void {
    if (entry.kind === 'draw' && this.isInScissor(entry.state.scissor))
      for (const aspect of TESTED_ASPECTS) if (testsAspect(entry, aspect)) this.copyAspect(aspect)
    this.replayEntry(entry)
  }

  dispose(): void {
    this.resources.destroyAll()
  }

  private isInScissor(scissor: Rect | undefined): boolean {
    return !scissor || containsRect(scissor, this.pixel)
  }

  private replayEntry(entry: JournalEntry): void {
    if (entry.kind === 'invalidate') this.fillAspect(entry.aspect, INITIAL_VALUES[entry.aspect])
    else if (entry.kind === 'clear') {
      if (this.isInScissor(entry.options.scissor)) this.replayClear(entry)
    } else if (entry.kind === 'blit') {
      if (this.isInScissor(entry.scissor)) this.replayBlit(entry)
    } else if (this.isInScissor(entry.state.scissor)) this.replayDraw(entry)
  }

  private fillAspect(aspect: TestedAspect, value: number): void {
    const { device } = this.context
    device.clear(device.createFramebuffer({ [aspect]: this.attachments[aspect] }), { [aspect]: value })
    this.unknownCauses.delete(aspect)
  }

  /** Copies the pixel's samples from the drawing buffer. Each is one word, in a slice of its own. */
  private copyAspect(aspect: TestedAspect): void {
    const { device } = this.context
    device.flush()
    const [source, destination] = [this.sources[aspect], this.attachments[aspect].texture].map((texture) =>
      texture.getLevel(0),
    )
    destination.allocate()
    const { ints } = device.context.heap
    for (let sample = 0; sample < source.sliceCount; sample++) {
      const word = source.address ? ints[source.getTexelAddress(this.pixel.x, this.pixel.y, sample) / 4] : 0
      ints[destination.getTexelAddress(0, 0, sample) / 4] = word
    }
    this.unknownCauses.delete(aspect)
  }

  /** The one-pixel framebuffer with the aspects that `original` has. */
  private mirrorFramebuffer(original: Framebuffer): Framebuffer {
    const { color, depth, stencil } = this.attachments
    return this.context.device.createFramebuffer({
      colors: original.colors.map((view) => view && color),
      depth: original.depth && depth,
      stencil: original.stencil && stencil,
      yOrigin: original.yOrigin,
    })
  }

  private setBackground(background: GlPixelReport['background']): void {
    this.background = background
    this.fragments = []
    this.unknownCauses.delete('color')
  }

  private replayClear(entry: ClearEntry): void {
    const { call, framebuffer, options } = entry
    if (framebuffer.attachments.length > 0) this.context.device.clear(this.mirrorFramebuffer(framebuffer), options)
    for (const aspect of TESTED_ASPECTS) if (getClearExtent(entry, aspect) === 'full') this.unknownCauses.delete(aspect)
    const extent = getClearExtent(entry, 'color')
    if (extent === 'none') return
    const report = { kind: 'clear', ...call, color: Array.from(options.colors?.[0] ?? []) } as const
    if (extent === 'full') this.setBackground(report)
    else if (this.fragments.length === 0) this.background = report
  }

  private replayBlit({ call, aspect, framebuffer, source, sourceRect, destinationRect }: BlitEntry): void {
    if (aspect !== 'color') {
      this.unknownCauses.set(aspect, `it is tested against ${aspect} values that blitFramebuffer wrote`)
      return
    }
    const mapToSource = (start: 'x' | 'y', size: 'width' | 'height'): number =>
      sourceRect[start] +
      ((this.pixel[start] + 0.5 - destinationRect[start]) * sourceRect[size]) / destinationRect[size]
    const sourcePosition = [mapToSource('x', 'width'), mapToSource('y', 'height')] as const
    this.setBackground({ kind: 'blit', ...call, framebuffer, attachment: source.object.handle, sourcePosition })
  }

  /** Why the draw cannot be replayed, if it cannot. */
  private findUnknownInput(entry: DrawEntry): string | undefined {
    const { device } = this.context
    const { state, range, time, executable } = entry
    const describeChange = (input: string): string =>
      `${input} of draw call ${entry.index} (${entry.call.method}) was changed or deleted after that call`
    const buffers = [
      ...(state.attributes ?? []),
      ...(state.uniformBuffers ?? []),
      ...(range.indices ? [range.indices] : []),
    ]
    for (const binding of buffers) {
      if ('buffer' in binding && (!binding.buffer.address || device.isWrittenAfter(binding.buffer, time)))
        return describeChange('a buffer')
    }
    for (const [index, { texture, mipTextures = [] }] of (state.textures ?? []).entries()) {
      const levels = [texture as DeviceTexture, ...mipTextures]
      if (levels.some((level) => level.levels.length === 0 || device.isWrittenAfter(level, time)))
        return describeChange(`the texture '${executable.linked.device.textures[index].name}'`)
    }
    const unknownAspect = TESTED_ASPECTS.find((aspect) => testsAspect(entry, aspect) && this.unknownCauses.has(aspect))
    return unknownAspect && this.unknownCauses.get(unknownAspect)
  }

  private replayDraw(entry: DrawEntry): void {
    const writtenAspects = ASPECTS.filter((aspect) => writesAspect(entry.state, aspect))
    if (writtenAspects.length === 0) return
    const cause = this.findUnknownInput(entry)
    if (cause) {
      if (writtenAspects.includes('color')) this.setBackground(null)
      for (const aspect of writtenAspects) this.unknownCauses.set(aspect, cause)
      return
    }
    const { device, drawingBuffer } = this.context
    const words = drawingBuffer.journal.getUniformWords(entry)
    const shaded = this.shadeFragments(entry, words)
    if (shaded.length === 0 || !writtenAspects.includes('color')) return

    const { framebuffer, pipeline } = entry.state
    const [{ blend, colorMask }] = pipeline.targets
    const draw: GlDrawReport = describeDraw(device, entry, words)
    this.fragments.push(...shaded.map((fragment) => ({ draw, isBlended: blend !== null, ...fragment })))
    this.fragments = this.fragments.slice(-MAX_REPORTED_FRAGMENTS)
    const coverage = shaded.reduce((mask, fragment) => mask | fragment.coverage, 0)
    const [keptChannels] = splitColorMask(framebuffer, colorMask)
    if (!blend && !keptChannels && coverage === (1 << framebuffer.sampleCount) - 1) this.unknownCauses.delete('color')
  }

  private shadeFragments(entry: DrawEntry, uniforms: Int32Array): Omit<GlFragmentReport, 'draw' | 'isBlended'>[] {
    const { device } = this.context
    const { executable, state, range, baseVertex, instanceCount } = entry
    const program = executable.linked.device
    const varyings = listProgramVaryings(program)
    device.flush()
    const primitives = device.getPrimitiveList(range)
    const fragments: ReturnType<PixelTracer['shadeFragments']> = []
    const observer = createPixelObserver(this.pixel.x, this.pixel.y, (batch, lane, lookups) => {
      fragments.push({
        ...batch.readFragment(lane, varyings, program.writesDepth),
        vertices: batch.readVertexIndices(lane, primitives.verticesPerPrimitive),
        lookups: lookups.map((lookup) => describeLookup(device, entry, lookup)),
      })
      if (fragments.length > MAX_REPORTED_FRAGMENTS) fragments.shift()
    })
    const replayedState = {
      ...state,
      framebuffer: this.mirrorFramebuffer(state.framebuffer),
      // Samplers that share a binding would share a unit, and so a name.
      textures: state.textures?.map((binding) => ({ ...binding })),
      occlusionQuery: undefined,
    }
    const draw = () => {
      device.draw(replayedState, { primitives, uniforms, baseVertex, instanceCount })
      return device.tasks.flush()
    }
    runTaskSync(observeDraws(device.context, () => ({ call: entry, textures: program.textures }), observer, draw))
    return fragments
  }
}
