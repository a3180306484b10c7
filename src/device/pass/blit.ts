// Copies between attachments: multisample resolves, read-back at the end of a pass, and scaled blits.

import { createLengthError, createValueError } from '../../base/check.ts'
import { TexelithError } from '../../base/error.ts'
import type { Sampler } from '../../base/sampler.ts'
import { containsRect, intersect, type Rect } from '../../base/values.ts'
import type { DeviceContext } from '../context.ts'
import { internPipeline } from '../draw/pipeline.ts'
import type { DeviceProgram } from '../draw/program-table.ts'
import * as core from '../generated/layout.ts'
import { runTaskSync } from '../task.ts'
import type { TextureSlice } from '../texture/texture.ts'
import { DEFAULT_SAMPLER } from '../texture/unit.ts'
import { drawRectangle, RECTANGLE_PROGRAM, recordClear } from './clear.ts'
import type { HostImage, PassAttachment, PositionedSlice, RenderPass } from './command-list.ts'
import { executeCommands } from './execute.ts'
import { createFramebuffer, type Framebuffer, type FramebufferAttachment } from './framebuffer.ts'

export interface BlitOptions {
  /** Only a multisampled source may have an `origin`, which `sourceRect` is then relative to. */
  readonly source: FramebufferAttachment
  /** In texels. A negative width or height mirrors the image. Outside the source, its edge texels repeat. */
  readonly sourceRect: Rect
  readonly destination: TextureSlice
  readonly destinationRect: Rect
  /** Default `nearest`. */
  readonly filter?: 'nearest' | 'linear'
  /** Limits the destination texels that are written. */
  readonly scissor?: Rect
}

const BLIT_PROGRAM: DeviceProgram = {
  ...RECTANGLE_PROGRAM,
  key: 'blit',
  kernel: 'blit',
  colorOutputCount: 1,
  reads: { ...RECTANGLE_PROGRAM.reads, position: true },
}

function normalizeRect({ x, y, width, height }: Rect): Rect {
  return { x: Math.min(x, x + width), y: Math.min(y, y + height), width: Math.abs(width), height: Math.abs(height) }
}

/**
 * Makes the end of a pass resolve `area` of `source` into `target`. If the last pass renders exactly that, it does so
 * from its tiles, and the samples need not be stored.
 */
function addResolve(
  { commands }: DeviceContext,
  source: FramebufferAttachment,
  area: Rect,
  target: PositionedSlice,
): void {
  const level = source.texture.getLevel(source.level ?? 0)
  const findAttachment = (pass?: RenderPass) =>
    pass?.attachments.find(
      ({ storage, layer, resolveTarget }) => storage === level && layer === (source.layer ?? 0) && !resolveTarget,
    )
  const lastPass = commands.passes.at(-1)
  const isSameArea =
    lastPass && containsRect(lastPass.framebuffer.area, area) && containsRect(area, lastPass.framebuffer.area)
  const samplesTarget = lastPass?.sampledLevels.has(target.storage)
  let attachment = isSameArea && !samplesTarget ? findAttachment(lastPass) : undefined
  if (!attachment) {
    const aspect = /^depth|^stencil/.exec(source.texture.format)?.[0]
    attachment = findAttachment(
      commands.openPass(createFramebuffer({ area, ...(aspect ? { [aspect]: source } : { colors: [source] }) })),
    )
  }
  ;(attachment as PassAttachment).resolveTarget = target
  commands.closePass()
}

/** Records a read of the render area of the first color attachment, which must have 8 bits, or of depth as floats. */
export function recordRead(
  { commands }: DeviceContext,
  framebuffer: Framebuffer,
  aspect: 'color' | 'depth',
  image: HostImage,
): void {
  const { area } = framebuffer
  const view = aspect === 'color' ? framebuffer.colors[0] : framebuffer.depth
  if (!view || view.tileFormat === core.TileFormat.Planar) {
    throw createValueError(
      `The ${aspect} attachment's format`,
      view?.texture.format,
      'an 8-bit color format or a depth format',
      'unsupported-format',
    )
  }
  const byteLength = (area.height - 1) * (image.bytesPerRow ?? 4 * area.width) + 4 * area.width
  if (image.data.byteLength < byteLength)
    throw createLengthError('data', image.data.byteLength, byteLength, 'the bytes of the render area')
  const findAttachment = (pass?: RenderPass) =>
    pass?.attachments.find((each) => each.view === view && !each.resolveTarget)
  const attachment = findAttachment(commands.passes.at(-1)) ?? findAttachment(commands.openPass(framebuffer))
  ;(attachment as PassAttachment).resolveTarget = image
  commands.closePass()
}

/** Throws unless `recordBlit` supports this source and destination. */
export function checkBlit({ source, sourceRect, destination, destinationRect }: BlitOptions): void {
  const sourceLevel = source.texture.getLevel(source.level ?? 0)
  const destinationLevel = destination.texture.getSampleableLevel(destination.level ?? 0)
  const isResolve = source.texture.sampleCount > 1
  const isCompatible = isResolve
    ? source.texture.format === destination.texture.format &&
      sourceRect.width === destinationRect.width &&
      sourceRect.height === destinationRect.height
    : sourceLevel.format.isInteger === destinationLevel.format.isInteger &&
      (sourceLevel !== destinationLevel || (source.layer ?? 0) !== (destination.layer ?? 0))
  if (!isCompatible) {
    throw new TexelithError(
      'invalid-option',
      'A blit needs two different slices, both with integer formats or neither. A resolve needs one format and one size.',
    )
  }
}

export function recordBlit(context: DeviceContext, options: BlitOptions): void {
  const { source, sourceRect, destination, destinationRect } = options
  const { commands } = context
  const covered = normalizeRect(destinationRect)
  const framebuffer = createFramebuffer({ colors: [destination], area: intersect(covered, options.scissor ?? covered) })
  const { area } = framebuffer
  if (area.width === 0 || area.height === 0 || sourceRect.width === 0 || sourceRect.height === 0) return
  if (commands.isFull) runTaskSync(executeCommands(context))

  if (source.texture.sampleCount > 1) recordResolve(context, options, area)
  else recordScaledCopy(context, options, framebuffer)
}

/** `area` is the destination texels to write. */
function recordResolve(
  context: DeviceContext,
  { source, sourceRect, destination, destinationRect }: BlitOptions,
  area: Rect,
): void {
  const storage = destination.texture.getLevel(destination.level ?? 0)
  // The pass is in the source's coordinates.
  const bounds = { ...storage.box, x: sourceRect.x - destinationRect.x, y: sourceRect.y - destinationRect.y }
  const sourceBounds = { ...source.texture.getLevel(0).box, x: source.origin?.x ?? 0, y: source.origin?.y ?? 0 }
  const sourceArea = intersect({ ...area, x: area.x + bounds.x, y: area.y + bounds.y }, sourceBounds)
  if (sourceArea.width === 0 || sourceArea.height === 0) return
  storage.writeEpoch = context.commands.epoch
  addResolve(context, source, sourceArea, { storage, layer: destination.layer ?? 0, bounds })
}

function recordScaledCopy(context: DeviceContext, options: BlitOptions, framebuffer: Framebuffer): void {
  const { source, sourceRect, destinationRect, filter = 'nearest' } = options
  const { area } = framebuffer
  const sourceLevel = source.texture.getSampleableLevel(source.level ?? 0)
  const sampler: Sampler = { ...DEFAULT_SAMPLER, magFilter: filter, minFilter: filter }
  const textures = [
    { texture: source.texture, sampler, baseLevel: source.level, levelCount: 1, layer: source.layer ?? 0 },
  ]
  const [scaleX, scaleY] = [sourceRect.width / destinationRect.width, sourceRect.height / destinationRect.height]
  // The draw replaces the whole render area, so the clear only saves loading it.
  recordClear(context, framebuffer, { colors: [[]] })
  const state = { framebuffer, pipeline: internPipeline(context.pipelines, BLIT_PROGRAM, {}), viewport: area, textures }
  drawRectangle(context, state, (allocator, [{ address }]) =>
    allocator.writeStruct(core.BlitUniformsEncoder, {
      scaleX: scaleX / sourceLevel.width,
      scaleY: scaleY / sourceLevel.height,
      offsetX: (sourceRect.x - destinationRect.x * scaleX) / sourceLevel.width,
      offsetY: (sourceRect.y - destinationRect.y * scaleY) / sourceLevel.height,
      unit: address,
    }),
  )
}
