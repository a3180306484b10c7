// A context's state. Each directory's `state.ts` declares a part of it, and must not import this file.

import { BufferState } from './buffer/state.ts'
import * as GL from './constants/index.ts'
import { ContextBase, Dirty } from './core/context-base.ts'
import { ObjectOwner } from './core/object.ts'
import { makeResident } from './core/residency.ts'
import { activateContext } from './core/shared-device.ts'
import type { TrackingDevice } from './core/tracking-device.ts'
import { RenderState } from './draw/state.ts'
import { FeedbackState } from './feedback/state.ts'
import { type ContextAttributes, DrawingBuffer } from './framebuffer/drawing-buffer.ts'
import { FramebufferState } from './framebuffer/state.ts'
import { ProgramState } from './program/state.ts'
import { QueryState } from './query/state.ts'
import { TextureState } from './texture/state.ts'
import { VertexState } from './vertex/state.ts'

/** What a context needs of its canvas. */
export interface ContextHost {
  readonly canvas: { readonly width: number; readonly height: number }
  readonly threadCount: number
  /** Called for each command that writes the drawing buffer, so it must be cheap. */
  onDrawingBufferWrite(): void
  onLost(isRequested: boolean): void
  /** Starts to restore a context that was lost on request. Returns false if it may not be restored. */
  requestRestore(): boolean
}

export class Context extends ContextBase {
  readonly host: ContextHost
  readonly attributes: ContextAttributes
  /** The extension objects that `getExtension` has returned. */
  readonly extensionObjects = new Map<string, object>()
  drawingBufferColorSpace: PredefinedColorSpace = 'srgb'
  unpackColorSpace: PredefinedColorSpace = 'srgb'
  drawingBuffer!: DrawingBuffer
  render!: RenderState
  buffers!: BufferState
  vertices!: VertexState
  textures!: TextureState
  framebuffers!: FramebufferState
  programs!: ProgramState
  queries!: QueryState
  feedback!: FeedbackState

  constructor(version: 1 | 2, device: TrackingDevice, attributes: ContextAttributes, host: ContextHost) {
    super(version, device, host.threadCount)
    this.host = host
    this.attributes = attributes
    activateContext(this)
    this.resetState()
  }

  lose(cause?: string): void {
    if (this.isLost) return
    this.destroy()
    if (cause) this.logWarning(`CONTEXT_LOST_WEBGL: ${cause}`)
    this.host.onLost(!cause)
  }

  /** Loses the context without an event, so it is never restored. */
  destroy(): void {
    this.isLost = true
    this.errors.clear()
    this.errors.add(GL.CONTEXT_LOST_WEBGL)
    this.device.discardCommands()
    this.owner.destroyResources()
  }

  /** Gives the drawing buffer the size of the canvas, and clears it. */
  resetDrawingBuffer(): void {
    const { width, height } = this.host.canvas
    this.dirty = Dirty.All
    this.drawingBuffer.resize(width, height)
  }

  /** Returns a lost context to its initial state, with no objects and no extensions but WEBGL_lose_context. */
  restore(): void {
    activateContext(this)
    for (const feature of this.features) {
      if (feature === `webgl${this.version}` || feature === 'WEBGL_lose_context') continue
      this.features.delete(feature)
      this.extensionObjects.delete(feature)
    }
    this.owner = new ObjectOwner(this.device)
    makeResident(this.owner)
    this.errors.clear()
    this.isLost = false
    this.resetState()
  }

  private resetState(): void {
    const { owner, host } = this
    this.drawingBuffer = new DrawingBuffer(owner, this.attributes, host.canvas.width, host.canvas.height)
    this.render = new RenderState(this.drawingBuffer.width, this.drawingBuffer.height)
    this.buffers = new BufferState()
    this.vertices = new VertexState(owner)
    this.textures = new TextureState(owner)
    this.framebuffers = new FramebufferState(this.drawingBuffer)
    this.programs = new ProgramState()
    this.queries = new QueryState()
    this.feedback = new FeedbackState(owner)
    this.dirty = Dirty.All
  }
}
