import type { DeviceBuffer } from '../../device/buffer/buffer.ts'
import * as GL from '../constants/index.ts'
import { GL_LIMITS } from '../core/limits.ts'
import { GlObject } from '../core/object.ts'

export class GlBuffer extends GlObject {
  static readonly interfaceName = 'WebGLBuffer'
  /** Null until `bufferData`. */
  storage: DeviceBuffer | null = null
  usage: GLenum = GL.STATIC_DRAW
  /** Decided by the first binding. A buffer contains either indices or other data. */
  isIndexBuffer = false

  get byteLength(): number {
    return this.storage?.byteLength ?? 0
  }

  /** Replaces the storage with `contents` zero bytes, or a copy of `contents`. It is empty after OUT_OF_MEMORY. */
  allocateStorage(contents: number | ArrayBufferView): DeviceBuffer {
    this.resources.destroy(this.storage)
    this.storage = null
    this.storage = this.resources.add(this.owner.device.createBuffer(contents))
    return this.storage
  }
}

/** An indexed binding. */
export interface BufferRangeBinding {
  readonly buffer: GlBuffer
  readonly byteOffset: number
  /** 0 for `bindBufferBase`, which binds the whole buffer. */
  readonly byteLength: number
}

/** The number of bytes of the binding that are inside its buffer now. */
export function getBoundByteLength({ buffer, byteOffset, byteLength }: BufferRangeBinding): number {
  return Math.max(0, Math.min(byteLength || Infinity, buffer.byteLength - byteOffset))
}

/** The context's own binding points. Deleting a buffer clears them, so they do not retain it. */
export class BufferState {
  array: GlBuffer | null = null
  copyRead: GlBuffer | null = null
  copyWrite: GlBuffer | null = null
  pixelPack: GlBuffer | null = null
  pixelUnpack: GlBuffer | null = null
  transformFeedback: GlBuffer | null = null
  uniform: GlBuffer | null = null
  readonly uniformRanges = new Array<BufferRangeBinding | null>(GL_LIMITS.uniformBufferBindings).fill(null)
}
