import type { Rect } from '../../base/values.ts'
import * as core from '../generated/layout.ts'
import { type Heap, toBytes } from '../memory/heap.ts'
import type { LinearAllocator } from '../memory/linear-allocator.ts'
import type { HostImage, PassAttachment } from './command-list.ts'

/** How many tiles a range of pixels overlaps. */
export const countTiles = (start: number, size: number): number =>
  ((start + size - 1) >> core.TILE_SHIFT) - (start >> core.TILE_SHIFT) + 1

/** Copies resolved tiles to client memory one tile row at a time, while they are in cache and workers draw the rest. */
export class Readback {
  /** The address of the core's count of finished tiles in each tile row. */
  readonly storedTileCountsAddress: number
  /** The address of the `core.Surface` that the core resolves each image into. */
  readonly surfaces = new Map<HostImage, number>()
  private readonly heap: Heap
  private readonly area: Rect
  private readonly tileColumnCount: number
  private tileRow = 0
  private copiedRowCount = 0

  /** Allocates staging rows for each of the attachments that resolves to client memory. */
  constructor(allocator: LinearAllocator, area: Rect, attachments: readonly PassAttachment[]) {
    this.storedTileCountsAddress = allocator.writeInts(new Int32Array(Math.max(1, countTiles(area.y, area.height))))
    this.heap = allocator.heap
    this.area = area
    this.tileColumnCount = countTiles(area.x, area.width)

    const pitch = 4 * area.width
    for (const { resolveTarget } of attachments) {
      if (!resolveTarget || !('data' in resolveTarget)) continue
      const origin = allocator.allocate(pitch * area.height) - area.y * pitch - 4 * area.x
      const fields = { origin, pitch, samplePitch: 0, storage: core.Storage.Unorm8 }
      this.surfaces.set(resolveTarget, allocator.writeStruct(core.SurfaceEncoder, fields))
    }
  }

  /** This runs after every tile, and usually has nothing to copy. */
  copyFinishedRows(threadCount: number): void {
    const { ints } = this.heap
    while (
      this.copiedRowCount < this.area.height &&
      Atomics.load(ints, this.storedTileCountsAddress / 4 + this.tileRow) === this.tileColumnCount
    ) {
      this.copyTileRow(threadCount)
    }
  }

  /** On one thread no later row is in progress, so the next tile row reuses the staging rows, which are in cache. */
  private copyTileRow(threadCount: number): void {
    const { bytes, ints } = this.heap
    const { x, y, width, height } = this.area
    const pitch = 4 * width
    const firstRow = this.copiedRowCount
    this.copiedRowCount = Math.min(height, (((y >> core.TILE_SHIFT) + ++this.tileRow) << core.TILE_SHIFT) - y)
    const rowCount = this.copiedRowCount - firstRow
    for (const [image, surface] of this.surfaces) {
      const { bytesPerRow = pitch, flipY } = image
      const originIndex = (surface + core.Surface.origin) / 4
      const start = (ints[originIndex] + (y + firstRow) * pitch + 4 * x) | 0
      const rowsPerCopy = bytesPerRow === pitch && !flipY ? rowCount : 1
      for (let row = 0; row < rowCount; row += rowsPerCopy) {
        const rows = bytes.subarray(start + row * pitch, start + (row + rowsPerCopy) * pitch)
        toBytes(image.data).set(rows, (flipY ? height - 1 - firstRow - row : firstRow + row) * bytesPerRow)
      }
      if (threadCount === 1) ints[originIndex] -= rowCount * pitch
    }
  }
}
