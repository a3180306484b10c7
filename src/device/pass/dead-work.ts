// Liveness analysis of the recorded passes: results that nothing can read are not stored, or not rendered at all.

import { getOrCreate } from '../../base/get-or-create.ts'
import { containsRect, type Rect } from '../../base/values.ts'
import type { TextureLevel } from '../texture/level.ts'
import type { PassAttachment, PositionedSlice, RenderPass } from './command-list.ts'

/** Whether the render area is all of the slice. */
export const coversSlice = (area: Rect, { bounds }: PositionedSlice): boolean => containsRect(area, bounds)

/** A depth or stencil attachment that is neither tested, cleared nor resolved keeps its contents, and is not loaded. */
export function listUsedAttachments({
  attachments,
  framebuffer,
  usesDepth,
  usesStencil,
}: RenderPass): PassAttachment[] {
  return attachments.filter(
    ({ view, clearValue, resolveTarget }) =>
      clearValue ||
      resolveTarget ||
      (view === framebuffer.depth ? usesDepth : view !== framebuffer.stencil || usesStencil),
  )
}

/** Sets each attachment's `isLive`, and returns the passes that have an observable effect. */
export function removeDeadWork(passes: readonly RenderPass[]): RenderPass[] {
  /** For each layer, whether later commands read it before they overwrite it. */
  const liveLayers = new Map<TextureLevel, boolean[]>()
  const getLiveLayers = (level: TextureLevel): boolean[] =>
    getOrCreate(liveLayers, level, () => new Array(level.sliceCount).fill(level.ownerCount > 0))
  const isLive = ({ storage, layer }: PositionedSlice): boolean => getLiveLayers(storage)[layer]
  const setLive = ({ storage, layer }: PositionedSlice, value: boolean): void => {
    getLiveLayers(storage)[layer] = value
  }

  const livePasses: RenderPass[] = []
  for (const pass of passes.toReversed()) {
    const { area } = pass.framebuffer
    const attachments = listUsedAttachments(pass)
    let hasEffect = pass.hasSideEffects
    for (const attachment of attachments) {
      const { resolveTarget, clearValue } = attachment
      if (resolveTarget && 'storage' in resolveTarget) {
        if (!isLive(resolveTarget)) attachment.resolveTarget = null
        else if (coversSlice(area, resolveTarget)) setLive(resolveTarget, false)
      }
      attachment.isLive = isLive(attachment) && (clearValue !== null || pass.draws.length > 0)
      hasEffect ||= attachment.isLive || attachment.resolveTarget !== null
    }
    if (!hasEffect) continue
    livePasses.push(pass)
    for (const attachment of attachments) {
      if (attachment.clearValue === null) setLive(attachment, true)
      else if (coversSlice(area, attachment)) setLive(attachment, false)
    }
    for (const level of pass.sampledLevels) getLiveLayers(level).fill(true)
  }
  return livePasses.reverse()
}
