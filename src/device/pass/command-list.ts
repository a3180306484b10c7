// The commands that are recorded and not yet run, as render passes, and the resources that they keep alive.

import type { Rect } from '../../base/values.ts'
import type { BufferUse, DeviceBuffer, PrimitiveList } from '../buffer/buffer.ts'
import type { DrawState } from '../draw/draw-state.ts'
import type { Pipeline } from '../draw/pipeline.ts'
import type { Heap } from '../memory/heap.ts'
import { LinearAllocator } from '../memory/linear-allocator.ts'
import type { TextureLevel } from '../texture/level.ts'
import type { EncodedUnit, SampledTexture } from '../texture/unit.ts'
import type { Framebuffer, ResolvedAttachment } from './framebuffer.ts'

/** Client memory that receives the render area of an 8-bit or depth attachment, when its pass runs. */
export interface HostImage {
  /** Four bytes for each pixel, starting at the render area's first. */
  readonly data: ArrayBufferView
  /** Default: tightly packed. */
  readonly bytesPerRow?: number
  /** Whether the rows are in reverse order. */
  readonly flipY?: boolean
}

/** A slice of a level, at the framebuffer pixels `bounds`. */
export interface PositionedSlice {
  readonly storage: TextureLevel
  readonly layer: number
  readonly bounds: Rect
}

export interface PassAttachment extends PositionedSlice {
  readonly view: ResolvedAttachment
  /** The value that the render area starts with, or null to load it. */
  clearValue: ArrayLike<number> | null
  /** Receives the resolved render area at the end of the pass. */
  resolveTarget: PositionedSlice | HostImage | null
  /** Whether anything can read the result. `removeDeadWork` decides it. */
  isLive: boolean
}

export interface RecordedDraw {
  readonly pipelineAddress: number
  readonly attributesAddress: number
  readonly uniformsAddress: number
  readonly uniformStride: number
  readonly primitives: PrimitiveList
  readonly baseVertex: number
  readonly firstInstance: number
  readonly instanceCount: number
}

export interface RenderPass {
  readonly framebuffer: Framebuffer
  /** In the framebuffer's order. */
  readonly attachments: readonly PassAttachment[]
  readonly draws: RecordedDraw[]
  readonly sampledLevels: Set<TextureLevel>
  readonly programSlots: Set<number>
  temporaryCount: number
  packetCount: number
  primitiveCount: number
  /** An estimate of the arena memory that its primitives need. */
  arenaBytes: number
  usesDepth: boolean
  usesStencil: boolean
  /** Whether it writes a query or a transform feedback buffer. */
  hasSideEffects: boolean
}

/** A `DrawState` in the core's memory. */
export interface EncodedState {
  readonly state: DrawState
  readonly pass: RenderPass
  readonly pipelineAddress: number
  readonly attributesAddress: number
  readonly attributeReads: readonly AttributeRead[]
  readonly units: readonly EncodedUnit[]
  readonly verticesPerPrimitive: number
  /** Arena bytes for each vertex, and an estimate for each primitive. */
  readonly vertexBytes: number
  readonly primitiveBytes: number
}

/** What is needed to find the bytes of a buffer that a draw reads through one attribute. */
export interface AttributeRead {
  readonly use: BufferUse
  readonly byteOffset: number
  readonly byteStride: number
  readonly elementBytes: number
  readonly elementCount: number
  readonly divisor: number
}

// The budgets that cause a flush. Memory is also limited to a sixteenth of the heap for each.
const MAX_DRAWS = 1 << 16
const MAX_PASSES = 256
const MAX_ENCODED_BYTES = 16 << 20
const MAX_RETIRED_BYTES = 64 << 20

export class CommandList {
  /** For what the commands point to. */
  readonly allocator: LinearAllocator
  /** Incremented when the list is reset. A resource is in use if it records the current value. */
  epoch = 0
  passes: RenderPass[] = []
  drawCount = 0
  /**
   * By `DrawState`, and the latest one by its pipeline and by its attributes. Valid for the open pass, until a
   * resource that any of them refers to gets new storage.
   */
  readonly encodedStates = new Map<DrawState | Pipeline | DrawState['attributes'], EncodedState>()
  /** Valid for as long as `encodedStates`. */
  readonly encodedUnits = new Map<SampledTexture, EncodedUnit>()
  /** A debugging hook. */
  onStateEncoded?: (state: DrawState, encoded: EncodedState) => void
  private readonly heap: Heap
  private currentPass: RenderPass | null = null
  /** Storage that its owner has released, and that is freed after the commands run. */
  private retiredBlocks: number[] = []
  private retiredLevels: TextureLevel[] = []
  private retiredBytes = 0

  constructor(heap: Heap) {
    this.heap = heap
    this.allocator = new LinearAllocator(heap)
  }

  get isFull(): boolean {
    const isMemoryFull =
      this.allocator.byteLength > Math.min(MAX_ENCODED_BYTES, this.heap.maxBytes / 16) || !this.canRetire(0)
    return isMemoryFull || this.drawCount >= MAX_DRAWS || this.passes.length >= MAX_PASSES
  }

  canRetire(byteLength: number): boolean {
    return this.retiredBytes + byteLength <= Math.min(MAX_RETIRED_BYTES, this.heap.maxBytes / 16)
  }

  /** Returns the open pass if it is on `framebuffer`, and otherwise starts one. */
  openPass(framebuffer: Framebuffer): RenderPass {
    if (this.currentPass?.framebuffer === framebuffer) return this.currentPass
    const attachments = framebuffer.attachments.map((view): PassAttachment => {
      const storage = view.texture.getLevel(view.level)
      return {
        view,
        storage,
        layer: view.layer,
        bounds: view.bounds,
        clearValue: null,
        resolveTarget: null,
        isLive: true,
      }
    })
    for (const { storage } of attachments) storage.writeEpoch = this.epoch
    this.closePass()
    this.currentPass = {
      framebuffer,
      attachments,
      draws: [],
      sampledLevels: new Set(),
      programSlots: new Set(),
      temporaryCount: 0,
      packetCount: 0,
      primitiveCount: 0,
      arenaBytes: 0,
      usesDepth: false,
      usesStencil: false,
      hasSideEffects: false,
    }
    this.passes.push(this.currentPass)
    return this.currentPass
  }

  closePass(): void {
    this.currentPass = null
    this.clearEncodings()
  }

  private clearEncodings(): void {
    this.encodedStates.clear()
    this.encodedUnits.clear()
  }

  isRead(level: TextureLevel): boolean {
    return level.readEpoch === this.epoch
  }

  isWritten(level: TextureLevel): boolean {
    return level.writeEpoch === this.epoch
  }

  trackSampledLevel(pass: RenderPass, level: TextureLevel): void {
    pass.sampledLevels.add(level)
    level.readEpoch = this.epoch
  }

  getBufferUse({ use }: DeviceBuffer): BufferUse | null {
    return use?.epoch === this.epoch ? use : null
  }

  useBuffer(buffer: DeviceBuffer): BufferUse {
    buffer.checkRange(0, 0)
    buffer.use = this.getBufferUse(buffer) ?? {
      epoch: this.epoch,
      handle: this.allocator.writeInts([buffer.address]),
      start: Infinity,
      end: 0,
      isWritten: false,
    }
    return buffer.use
  }

  /** Frees a heap block after the commands run. */
  retireBlock(address: number): void {
    this.retiredBlocks.push(address)
    this.retiredBytes += this.heap.getBlockSize(address)
    this.clearEncodings()
  }

  /** Removes one owner of `level`. Without owners it is freed, after any commands that use it. */
  releaseLevel(level: TextureLevel): void {
    const isInUse = this.isRead(level) || this.isWritten(level)
    if (isInUse) this.clearEncodings()
    if (--level.ownerCount > 0) return
    if (isInUse) this.retiredLevels.push(level)
    else level.free()
    if (level.address) this.retiredBytes += level.byteLength
  }

  releasePrimitiveList({ meshlets, readEpoch }: PrimitiveList): void {
    for (const address of meshlets) {
      if (readEpoch === this.epoch) this.retireBlock(address)
      else this.heap.free(address)
    }
  }

  /** Discards the commands. */
  reset(): void {
    for (const address of this.retiredBlocks) this.heap.free(address)
    for (const level of this.retiredLevels) level.free()
    this.closePass()
    this.allocator.reset()
    this.passes = []
    this.retiredBlocks = []
    this.retiredLevels = []
    this.drawCount = this.retiredBytes = 0
    this.epoch++
  }
}
