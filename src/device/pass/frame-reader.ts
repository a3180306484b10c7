// Reads finished frames from a framebuffer whose attachments must also survive the read.
//
// Storing depth and multisamples costs more than drawing a light frame, and an application that clears them next never
// uses them. So once several frames have started with a clear, a frame's pass stores nothing and stays in the command
// list. The next clear makes it dead work; any other use runs it again, with its stores and the same result.

import type { DeviceContext } from '../context.ts'
import { runTaskSync } from '../task.ts'
import { recordRead } from './blit.ts'
import type { HostImage, PassAttachment, RenderPass } from './command-list.ts'
import { listUsedAttachments } from './dead-work.ts'
import { executeCommands } from './execute.ts'
import type { Framebuffer } from './framebuffer.ts'

/** Each pass that runs twice multiplies the required number of frames by this, which bounds the repeated work. */
const BACKOFF_FACTOR = 4

/** Runs the commands as if nothing could read `attachments` afterwards. */
function executeWithoutStores(context: DeviceContext, attachments: PassAttachment[], keepsCommands: boolean): void {
  for (const { storage } of attachments) storage.ownerCount--
  try {
    runTaskSync(executeCommands(context, keepsCommands))
  } catch (error) {
    context.commands.reset()
    throw error
  } finally {
    for (const { storage } of attachments) storage.ownerCount++
  }
}

const isRepeatable = (pass: RenderPass): boolean =>
  !pass.hasSideEffects &&
  listUsedAttachments(pass).every(({ clearValue, resolveTarget }) => clearValue && !resolveTarget)

/** For a framebuffer whose render area is all of its attachments, and whose textures share no level. */
export class FrameReader {
  private readonly context: DeviceContext
  private retainedPass: RenderPass | null = null
  /** The number of consecutive reads of a repeatable pass. */
  private repeatableFrameCount = 0
  private requiredFrameCount = 3

  constructor(context: DeviceContext) {
    this.context = context
  }

  /** Reads the first color attachment, which must have 8 bits, from the tiles of the last pass. False if that is on another framebuffer. */
  readLastPass(framebuffer: Framebuffer, image: HostImage): boolean {
    const { context, retainedPass } = this
    const pass = context.commands.passes.at(-1)
    if (pass?.framebuffer !== framebuffer) return false
    if (pass.attachments.some(({ view, storage }) => storage !== view.texture.getLevel(view.level))) return false
    const wasRepeated =
      retainedPass && listUsedAttachments(retainedPass).some((each) => each.isLive || each.resolveTarget)
    const isMispredicted = wasRepeated || pass === retainedPass
    if (isMispredicted) this.requiredFrameCount *= BACKOFF_FACTOR
    this.repeatableFrameCount = !isMispredicted && isRepeatable(pass) ? this.repeatableFrameCount + 1 : 0
    this.retainedPass = null

    recordRead(context, framebuffer, 'color', image)
    if (this.repeatableFrameCount < this.requiredFrameCount) runTaskSync(executeCommands(context))
    else this.executeAndRetain(pass)
    return true
  }

  /** Must follow each clear. If it has made the retained pass dead, this frees what that pass keeps in use. */
  releaseRetainedPass(): void {
    const { context, retainedPass } = this
    const { commands } = context
    const clearPass = commands.passes.at(-1)
    if (!retainedPass || commands.passes[0] !== retainedPass) return
    if (clearPass?.framebuffer !== retainedPass.framebuffer || clearPass === retainedPass) return
    const cleared = clearPass.attachments.filter(({ clearValue }) => clearValue)
    const isCleared = ({ view }: PassAttachment): boolean => cleared.some((each) => each.view === view)
    if (clearPass.draws.length > 0 || !listUsedAttachments(retainedPass).every(isCleared)) return
    const { width, height } = clearPass.framebuffer.area
    context.pool.prewakeWorkers(width * height)
    commands.passes.pop()
    executeWithoutStores(context, cleared, false)
    for (const [index, attachment] of commands.openPass(clearPass.framebuffer).attachments.entries())
      attachment.clearValue = clearPass.attachments[index].clearValue
  }

  private executeAndRetain(pass: RenderPass): void {
    executeWithoutStores(this.context, listUsedAttachments(pass), true)
    for (const attachment of pass.attachments) attachment.resolveTarget = null
    this.context.commands.passes = [pass]
    this.retainedPass = pass
  }
}
