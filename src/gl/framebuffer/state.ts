import type { Vec4Tuple } from '../../base/values.ts'
import type { GlObject } from '../core/object.ts'
import type { DrawingBuffer } from './drawing-buffer.ts'
import type { GlFramebuffer } from './framebuffer.ts'
import type { GlRenderbuffer } from './renderbuffer.ts'

export class FramebufferState {
  /** These two are the drawing buffer while null is bound. */
  draw: GlFramebuffer
  read: GlFramebuffer
  renderbuffer: GlRenderbuffer | null = null
  clearColor: Vec4Tuple = [0, 0, 0, 0]
  clearDepth = 1
  clearStencil = 0

  constructor(drawingBuffer: DrawingBuffer) {
    this.draw = this.read = drawingBuffer
  }

  /** Deleting a texture or a renderbuffer detaches it from the bound framebuffers. */
  detach(object: GlObject): void {
    this.draw.detach(object)
    this.read.detach(object)
  }
}
