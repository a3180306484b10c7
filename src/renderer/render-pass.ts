// Runs a scene's pass on the device. The output image, multisampling and any depth or stencil without a render target
// use transient attachments, which get memory only if the device splits the pass into partial renders. If they then
// do not fit, the pass is rendered as several smaller areas. Every area keeps the full image's tile grid, and its bytes.

import type { Rect } from '../base/values.ts'
import type { BaseDevice } from '../device/base-device.ts'
import * as core from '../device/generated/layout.ts'
import { MAX_TRANSIENT_FRACTION, TransientStorageError } from '../device/pass/encode-attachments.ts'
import type { Framebuffer, FramebufferAttachment, StraightAlphaOutput } from '../device/pass/framebuffer.ts'
import { countTiles } from '../device/pass/readback.ts'
import type { Task } from '../device/task.ts'
import type { DeviceFormat } from '../device/texture/format.ts'
import type { DeviceTexture } from '../device/texture/texture.ts'
import { isSrgbBlend } from '../scene/plan-draws.ts'
import type { Attachment, Pass } from '../scene/types/frame.ts'
import type { RendererContext } from './context.ts'
import { DrawRecorder, type SetupListener } from './draw-recorder.ts'

/** The client memory that receives the output of a frame's last pass. */
export interface OutputArrays {
  readonly color: Uint8Array
  readonly depth?: Float32Array
}

/** The largest fraction of the heap that stages the output image. */
const MAX_STAGING_FRACTION = 1 / 4

/** Halves the longer side at a tile boundary. Returns null for an area within one tile. */
function splitArea(area: Rect): Rect[] | null {
  const { x, y, width, height } = area
  const [columnCount, rowCount] = [countTiles(x, width), countTiles(y, height)]
  if (columnCount === 1 && rowCount === 1) return null
  const getFirstSize = (start: number, tileCount: number): number =>
    (start & -core.TILE_SIZE) + (tileCount >> 1) * core.TILE_SIZE - start
  if (rowCount >= columnCount) {
    const size = getFirstSize(y, rowCount)
    return [
      { ...area, height: size },
      { ...area, y: y + size, height: height - size },
    ]
  }
  const size = getFirstSize(x, columnCount)
  return [
    { ...area, width: size },
    { ...area, x: x + size, width: width - size },
  ]
}

/** The attachments of one render area of a pass. */
class AreaAttachments {
  readonly colors: FramebufferAttachment[]
  readonly depth: FramebufferAttachment
  readonly stencil: FramebufferAttachment | null
  readonly straightAlpha: StraightAlphaOutput<FramebufferAttachment> | null = null
  private readonly device: BaseDevice
  private readonly transients: DeviceTexture[] = []
  /** Multisampled attachments, and the render targets that they resolve into. */
  private readonly resolves: [FramebufferAttachment, FramebufferAttachment][] = []

  constructor({ device, targets }: RendererContext, pass: Pass, area: Rect) {
    this.device = device
    const createTransient = (format: DeviceFormat): FramebufferAttachment => {
      const { width, height } = area
      const texture = device.createTexture({
        kind: '2d',
        format,
        width,
        height,
        depth: 1,
        sampleCount: pass.samples,
        isTransient: true,
      })
      this.transients.push(texture)
      return { texture, origin: area }
    }
    const attachTarget = ({ target, level, layer, viewFormat }: Attachment): FramebufferAttachment => {
      const isLinearView = viewFormat !== undefined
      const attachment = { texture: targets.getTexture(target), level, layer, isLinearView }
      // Allocated before the draws' resources, which would otherwise compete for the memory. A frame's own target is cleared.
      attachment.texture.getLevel(level).allocate(target.transient && target.depth === 1)
      if (pass.samples === 1) return attachment
      const multisampled = { ...createTransient(target.format), isLinearView }
      this.resolves.push([multisampled, attachment])
      return multisampled
    }
    this.colors = pass.output ? [createTransient(pass.output.format)] : pass.colors.map(attachTarget)
    this.depth = pass.depth ? attachTarget(pass.depth) : createTransient('depth32float')
    this.stencil = pass.draws.some(({ state }) => state.stencil) ? createTransient('stencil8') : null
    if (!pass.output?.unpremultiply) return
    const straightBackground = pass.output.background
    const alphaModes = straightBackground || pass.draws.some(isSrgbBlend) ? createTransient('r32sint') : null
    this.straightAlpha = { premultipliedBackground: pass.clearColor ?? [], straightBackground, alphaModes }
  }

  get transientBytes(): number {
    return this.transients.reduce((sum, texture) => sum + texture.getLevel(0).byteLength, 0)
  }

  recordResolves(area: Rect): void {
    for (const [source, destination] of this.resolves)
      this.device.blit({ source, sourceRect: area, destination, destinationRect: area })
  }

  destroyTransients(): void {
    for (const texture of this.transients) this.device.destroyTexture(texture)
  }
}

class PassRenderer {
  private readonly context: RendererContext
  private readonly pass: Pass
  private readonly outputArrays?: OutputArrays
  private readonly onSetup?: SetupListener
  /** Whether transient attachments are known to need memory. */
  private storesTransients = false

  constructor(context: RendererContext, pass: Pass, outputArrays?: OutputArrays, onSetup?: SetupListener) {
    this.context = context
    this.pass = pass
    this.outputArrays = pass.output ? outputArrays : undefined
    this.onSetup = onSetup
  }

  *renderArea(area: Rect): Task {
    const { device, residency } = this.context
    const { maxBytes } = device.context.heap
    const attachments = new AreaAttachments(this.context, this.pass, area)
    const stagingBytes = 4 * area.width * area.height * (this.outputArrays ? (this.outputArrays.depth ? 2 : 1) : 0)
    const halves = splitArea(area)
    const isTooLarge =
      stagingBytes > maxBytes * MAX_STAGING_FRACTION ||
      (this.storesTransients && attachments.transientBytes > maxBytes * MAX_TRANSIENT_FRACTION)
    try {
      residency.extraReserveBytes = stagingBytes
      if (!halves || !isTooLarge) return yield* this.drawArea(area, attachments)
    } catch (error) {
      device.discardCommands()
      if (!halves || !(error instanceof TransientStorageError)) throw error
      this.storesTransients = true
    } finally {
      attachments.destroyTransients()
      residency.flushDraws = null
      residency.extraReserveBytes = 0
    }
    for (const half of halves) yield* this.renderArea(half)
  }

  private *drawArea(area: Rect, attachments: AreaAttachments): Task {
    const { context, pass } = this
    const { device, residency } = context
    const { colors, depth, stencil, straightAlpha } = attachments
    const framebuffer = device.createFramebuffer({ colors, depth, stencil, straightAlpha, area })
    const recorder = new DrawRecorder(context, framebuffer, this.onSetup)
    residency.flushDraws = () => recorder.flush()
    device.clear(framebuffer, {
      colors: colors.map(() => straightAlpha?.straightBackground ?? pass.clearColor),
      depth: pass.clearDepth ?? (pass.depth ? undefined : 1),
      stencil: pass.clearStencil,
    })
    yield* recorder.recordDraws(pass.draws)
    attachments.recordResolves(area)
    this.queueReads(framebuffer)
    attachments.destroyTransients()
    yield* recorder.flush()
  }

  private queueReads(framebuffer: Framebuffer): void {
    const { context, outputArrays, pass } = this
    if (!outputArrays || !pass.output) return
    const { region } = pass.output
    const { color, depth } = outputArrays
    const firstPixel = (framebuffer.area.y - region.y) * region.width + framebuffer.area.x - region.x
    const bytesPerRow = 4 * region.width
    context.device.queueRead(framebuffer, 'color', { data: color.subarray(4 * firstPixel), bytesPerRow })
    if (depth) context.device.queueRead(framebuffer, 'depth', { data: depth.subarray(firstPixel), bytesPerRow })
  }
}

/** `outputArrays` applies to the pass that has an output. */
export function* renderPass(
  context: RendererContext,
  pass: Pass,
  outputArrays?: OutputArrays,
  onSetup?: SetupListener,
): Task {
  const { width, height } = pass
  context.device.context.pool.prewakeWorkers(width * height)
  try {
    yield* new PassRenderer(context, pass, outputArrays, onSetup).renderArea(
      pass.output?.region ?? { x: 0, y: 0, width, height },
    )
  } finally {
    for (const { target } of pass.depth ? [pass.depth, ...pass.colors] : pass.colors) context.targets.markDrawn(target)
  }
}
