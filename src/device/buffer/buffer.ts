import { checkInteger } from '../../base/check.ts'
import { TexelithError } from '../../base/error.ts'
import type { Heap } from '../memory/heap.ts'

/** Vertex fetch loads 16 bytes for each element. */
export const BUFFER_PADDING_BYTES = 16

/** How the recorded commands use a buffer. */
export interface BufferUse {
  readonly epoch: number
  /** The address of the word through which the commands find the buffer's bytes. */
  readonly handle: number
  /** The range of bytes that they read or write. */
  start: number
  end: number
  isWritten: boolean
}

/** Mutable bytes in the shared memory, zero at first. */
export class DeviceBuffer {
  readonly byteLength: number
  /** 0 once the buffer is destroyed. */
  address: number
  use: BufferUse | null = null
  /** The primitive lists that were assembled from this buffer's current bytes, by range and topology. */
  readonly primitiveLists = new Map<number, { start: number; end: number; list: PrimitiveList }>()

  constructor(heap: Heap, byteLength: number, data?: Uint8Array) {
    this.byteLength = checkInteger(byteLength, 'byteLength', 0, Number.MAX_SAFE_INTEGER, 'invalid-size')
    this.address = heap.allocate(byteLength + BUFFER_PADDING_BYTES)
    if (data) heap.bytes.set(data, this.address)
    else heap.bytes.fill(0, this.address, this.address + byteLength)
  }

  checkRange(byteOffset: number, byteLength: number): void {
    if (!this.address) throw new TexelithError('disposed', `The buffer of ${this.byteLength} bytes is destroyed.`)
    checkInteger(byteOffset, 'byteOffset', 0, this.byteLength, 'invalid-size')
    checkInteger(byteLength, 'byteLength', 0, this.byteLength - byteOffset, 'invalid-size')
  }
}

/** An assembled range of vertices, as meshlets in the shared memory. It does not refer to the index buffer. */
export interface PrimitiveList {
  /** The address of each `core.Meshlet`, which is a heap block. */
  readonly meshlets: readonly number[]
  readonly verticesPerPrimitive: number
  readonly primitiveCount: number
  /** The vertices to shade. One that several meshlets use counts in each. */
  readonly vertexCount: number
  /** The range of its vertex indices. */
  readonly minVertex: number
  readonly maxVertex: number
  readonly byteLength: number
  /** The last `CommandList.epoch` in which it was drawn. */
  readEpoch: number
}
