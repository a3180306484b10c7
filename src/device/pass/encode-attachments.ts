// Encodes a pass's attachments for one partial render: their tile buffers, and their load and store operations.

import { TexelithError } from '../../base/error.ts'
import type { Rect } from '../../base/values.ts'
import * as core from '../generated/layout.ts'
import { describeOutOfMemory, type Heap } from '../memory/heap.ts'
import type { LinearAllocator } from '../memory/linear-allocator.ts'
import { type DeviceFormatInfo, encodePixelFormat, getFormatInfo } from '../texture/format.ts'
import type { PassAttachment, PositionedSlice, RenderPass } from './command-list.ts'
import { coversSlice, listUsedAttachments } from './dead-work.ts'
import type { Framebuffer } from './framebuffer.ts'
import type { Readback } from './readback.ts'

/** Transient attachments did not fit in memory. No attachment has changed, and a smaller render area may fit. */
export class TransientStorageError extends TexelithError {}

/** The largest fraction of the heap that one pass's transient attachments get. */
export const MAX_TRANSIENT_FRACTION = 1 / 4

const DEFAULT_FLOAT_TEXEL = [0, 0, 0, 1]
const DEFAULT_INTEGER_TEXEL = /* @__PURE__ */ Int32Array.of(0, 0, 0, 1)

/** `value` as the lanes of a `clearValue`: integers for an integer format, and defaults for the missing channels. */
export function toClearLanes(
  { isInteger, channelMask }: DeviceFormatInfo,
  value: ArrayLike<number>,
): ArrayLike<number> {
  const lanes = isInteger ? DEFAULT_INTEGER_TEXEL.slice() : DEFAULT_FLOAT_TEXEL.slice()
  for (let channel = 0; channel < 4; channel++) if (channelMask & (1 << channel)) lanes[channel] = value[channel] ?? 0
  return lanes
}

/** The tile buffers of a pass. The depth test always has buffers, and they come first. */
export interface TileLayout {
  readonly attachments: readonly (PassAttachment | null)[]
  readonly firstBuffers: readonly number[]
  readonly firstStencilBuffer: number
  readonly bufferCount: number
}

export function getTileLayout(pass: RenderPass): TileLayout {
  const { depth, stencil, sampleCount } = pass.framebuffer
  const used = listUsedAttachments(pass)
  const attachments = used[0]?.view === depth ? used : [null, ...used]
  let bufferCount = 0
  const firstBuffers = attachments.map((attachment) => {
    const first = bufferCount
    bufferCount += sampleCount * (attachment?.view.tileFormat === core.TileFormat.Planar ? 4 : 1)
    return first
  })
  const firstStencilBuffer = attachments.at(-1)?.view === stencil ? (firstBuffers.at(-1) as number) : 0
  return { attachments, firstBuffers, firstStencilBuffer, bufferCount }
}

function encodeSurface(allocator: LinearAllocator, { storage: level, layer, bounds }: PositionedSlice): number {
  const { pitch, slicePitch: samplePitch, storage } = level
  const origin = level.getTexelAddress(-bounds.x, -bounds.y, layer)
  return allocator.writeStruct(core.SurfaceEncoder, { origin, pitch, samplePitch, storage })
}

/** Allocates a slice that the pass is about to store `sampleCount` samples into. */
function prepareStore(area: Rect, slice: PositionedSlice, sampleCount: number): void {
  slice.storage.allocate(coversSlice(area, slice) && slice.storage.sliceCount === sampleCount)
  slice.storage.markWritten()
}

function allocateTransients(
  heap: Heap,
  { area, sampleCount }: Framebuffer,
  attachments: readonly PassAttachment[],
): void {
  const transients = attachments.filter(({ view }) => view.texture.isTransient)
  const byteLength = transients.reduce((sum, { storage }) => sum + storage.byteLength, 0)
  const createError = (cause?: unknown) =>
    new TransientStorageError('out-of-memory', describeOutOfMemory(byteLength, heap.maxBytes), { cause })
  if (byteLength > heap.maxBytes * MAX_TRANSIENT_FRACTION) throw createError()
  try {
    for (const attachment of transients) prepareStore(area, attachment, sampleCount)
  } catch (cause) {
    throw createError(cause)
  }
}

export interface PartialRender {
  readonly isFirst: boolean
  readonly isLast: boolean
}

/** Every partial render but the last stores all attachments, which the next one loads. */
export function encodeAttachments(
  allocator: LinearAllocator,
  { framebuffer }: RenderPass,
  layout: TileLayout,
  readback: Readback,
  { isFirst, isLast }: PartialRender,
): { attachmentsAddress: number; skipsEmptyTiles: boolean } {
  const { area, sampleCount, straightAlpha } = framebuffer
  const alphaModes = straightAlpha?.alphaModes ?? null
  const initialAlphaMode = straightAlpha?.straightBackground ? core.STRAIGHT : core.TileFormat.Unorm8
  const stored = layout.attachments.filter(
    (attachment): attachment is PassAttachment => attachment !== null && (!isLast || attachment.isLive),
  )
  // An unallocated level reads as zero, so it is cleared in place of a load.
  const loaded = layout.attachments.filter(
    (attachment) => attachment?.storage.address && !(isFirst && attachment.clearValue),
  )
  allocateTransients(allocator.heap, framebuffer, stored)

  const attachmentsAddress = allocator.allocate(layout.attachments.length * core.ATTACHMENT_BYTES)
  let skipsEmptyTiles = true
  for (const [index, attachment] of layout.attachments.entries()) {
    const format = attachment?.view.format ?? getFormatInfo('depth32float')
    const [isLoaded, isStored] = [loaded.includes(attachment), stored.some((each) => each === attachment)]
    const isColor = attachment?.view === framebuffer.colors[0]
    const tileFormat = attachment?.view.tileFormat ?? core.TileFormat.Scalar
    const isPackedColor = tileFormat === core.TileFormat.Unorm8 || tileFormat === core.TileFormat.Srgb8
    const target = isLast ? attachment?.resolveTarget : null
    if (attachment && isStored) prepareStore(area, attachment, sampleCount)
    if (target && 'storage' in target) prepareStore(area, target, 1)
    if (target || (isStored && !isLoaded)) skipsEmptyTiles = false
    const surface = attachment && (isLoaded || isStored) ? encodeSurface(allocator, attachment) : 0
    const fields: core.AttachmentFields = {
      clearValue:
        attachment?.clearValue ?? toClearLanes(format, attachment?.view === alphaModes ? [initialAlphaMode] : []),
      premultipliedBackground: straightAlpha?.premultipliedBackground ?? [],
      straightBackground: straightAlpha?.straightBackground ?? [],
      format: tileFormat,
      pixelFormat: encodePixelFormat(allocator, format),
      firstTileBuffer: layout.firstBuffers[index],
      firstAlphaModeBuffer: isColor && alphaModes ? layout.firstBuffers[index + 1] : 0,
      loadSurface: isLoaded ? surface : 0,
      storeSurface: isStored ? surface : 0,
      resolveSurface: !target
        ? 0
        : 'data' in target
          ? (readback.surfaces.get(target) as number)
          : encodeSurface(allocator, target),
      unpremultiply: isColor && straightAlpha !== null && Boolean(target && 'data' in target),
      hasElidableClear: !isLoaded && sampleCount === 1 && isPackedColor && (format.channelMask & 7) === 7,
    }
    core.writeAttachment(allocator.heap.view, attachmentsAddress + index * core.ATTACHMENT_BYTES, fields)
  }
  return { attachmentsAddress, skipsEmptyTiles }
}
