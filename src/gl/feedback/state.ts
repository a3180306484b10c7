import type { BufferRangeBinding, GlBuffer } from '../buffer/state.ts'
import * as GL from '../constants/index.ts'
import { GL_LIMITS } from '../core/limits.ts'
import { GlObject, type ObjectOwner, replaceReference } from '../core/object.ts'
import type { GlProgram } from '../program/state.ts'

export class GlTransformFeedback extends GlObject {
  static readonly interfaceName = 'WebGLTransformFeedback'
  readonly ranges = new Array<BufferRangeBinding | null>(GL_LIMITS.feedbackBuffers).fill(null)
  /** The program that was current at `beginTransformFeedback`, or null while inactive. */
  program: GlProgram | null = null
  isPaused = false
  primitiveMode: GLenum = GL.POINTS
  /** The vertices that have been written since `beginTransformFeedback`. */
  vertexCount = 0

  get isActive(): boolean {
    return this.program !== null
  }

  /** Whether it is active and not paused. */
  get isCapturing(): boolean {
    return this.program !== null && !this.isPaused
  }

  setRange(index: number, range: BufferRangeBinding | null): void {
    replaceReference(this.ranges[index]?.buffer ?? null, range?.buffer ?? null)
    this.ranges[index] = range
  }

  countBindings(buffer: GlBuffer): number {
    let count = 0
    for (const range of this.ranges) if (range?.buffer === buffer) count++
    return count
  }

  protected override destroy(): void {
    for (const index of this.ranges.keys()) this.setRange(index, null)
  }
}

export class FeedbackState {
  readonly defaultObject: GlTransformFeedback
  /** The bound transform feedback object. */
  current: GlTransformFeedback
  /** Those that are active, whether bound or not. */
  readonly activeObjects = new Set<GlTransformFeedback>()

  constructor(owner: ObjectOwner) {
    this.current = this.defaultObject = new GlTransformFeedback(owner)
  }
}
