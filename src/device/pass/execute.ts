// Runs the recorded passes. A pass is one or more partial renders, each a geometry job and then a tile job. Another one
// starts when an arena or the packet list is full. Tiles are stored and loaded losslessly, so no pixel changes.

import type { DeviceContext } from '../context.ts'
import * as core from '../generated/layout.ts'
import { alignUp } from '../memory/heap.ts'
import { type LinearAllocator, withAllocator } from '../memory/linear-allocator.ts'
import type { Task } from '../task.ts'
import type { TextureLevel } from '../texture/level.ts'
import type { JobKind } from '../threads/core-instance.ts'
import type { Job } from '../threads/pool.ts'
import type { RenderPass } from './command-list.ts'
import { removeDeadWork } from './dead-work.ts'
import { encodeAttachments, getTileLayout, type TileLayout } from './encode-attachments.ts'
import { PacketWriter } from './packet-writer.ts'
import { countTiles, Readback } from './readback.ts'

const MAX_PACKETS = 1 << 16
const MAX_MESHLET_BYTES = (core.MESHLET_VERTICES + 16) * (core.VARYINGS_OFFSET + 4 * core.MAX_VARYINGS)
/** Beyond this, another partial render costs less than the cache misses of a larger arena. */
const MAX_ARENA_BYTES = 48 << 20
/** The work of one primitive, in pixels. */
const PRIMITIVE_WORK = 8
/** The work of a pixel whose program has a loop. Blurs and environment prefilters take 20 to 256 lookups for each. */
const LOOP_WORK = 16

class PassExecutor {
  private readonly context: DeviceContext
  private readonly pass: RenderPass
  private readonly layout: TileLayout
  private readonly tileCount: number
  private isFirstPartialRender = true

  constructor(context: DeviceContext, pass: RenderPass) {
    const { x, y, width, height } = pass.framebuffer.area
    this.context = context
    this.pass = pass
    this.layout = getTileLayout(pass)
    this.tileCount = width && height ? countTiles(x, width) * countTiles(y, height) : 0
  }

  *execute(allocator: LinearAllocator): Task {
    const { draws, packetCount } = this.pass
    const packetsAddress = allocator.allocate(Math.min(packetCount, MAX_PACKETS) * core.DrawPacket.bytes)
    const writer = new PacketWriter(draws)
    let remainingCount = packetCount
    do {
      const count = Math.min(remainingCount, MAX_PACKETS)
      writer.writePackets(allocator.heap.view, packetsAddress, count)
      remainingCount -= count
      yield* this.drawPackets(packetsAddress, count, remainingCount === 0)
    } while (remainingCount > 0)
  }

  private *drawPackets(packetsAddress: number, packetCount: number, endsPass: boolean): Task {
    const { context } = this
    for (let firstKey = 0; ; context.arenaSlackBytes = Math.min(4 * context.arenaSlackBytes, MAX_ARENA_BYTES)) {
      firstKey = yield* withAllocator(context.heap, (allocator) =>
        this.runPartialRender(allocator, packetsAddress, packetCount, firstKey, endsPass),
      )
      if (firstKey === packetCount << core.PRIMITIVE_BITS) return
    }
  }

  /** An arena of this size holds one meshlet and one primitive in every tile, so each partial render makes progress. */
  private get minArenaBytes(): number {
    return MAX_MESHLET_BYTES + (this.tileCount + 1) * core.BIN_BLOCK_BYTES
  }

  private encodeArenas(allocator: LinearAllocator, threadCount: number, estimatedBytes: number): number {
    const { heap, arenaSlackBytes } = this.context
    const requestedBytes = estimatedBytes * Math.min(1, 2 / threadCount) + arenaSlackBytes
    const totalLimit = Math.min(2 * MAX_ARENA_BYTES, heap.maxBytes / 8, heap.largestFreeBytes / 4)
    const arenaBytes = alignUp(
      Math.min(requestedBytes, MAX_ARENA_BYTES, totalLimit / threadCount) + this.minArenaBytes,
      64,
    )
    const binBytes = alignUp(this.tileCount * core.Bin.bytes, 64)
    const arenasAddress = allocator.allocate(threadCount * (core.ARENA_BYTES + binBytes + arenaBytes))
    for (let thread = 0; thread < threadCount; thread++) {
      const binsAddress = arenasAddress + threadCount * core.ARENA_BYTES + thread * (binBytes + arenaBytes)
      const next = binsAddress + binBytes
      heap.bytes.fill(0, binsAddress, next)
      const end = (next + arenaBytes) & -core.BIN_BLOCK_BYTES
      core.writeArena(heap.view, arenasAddress + thread * core.ARENA_BYTES, { binsAddress, next, end })
    }
    return arenasAddress
  }

  /** Runs a job whose parameter is a `core.Pass`, and throws the error that a shader reports in it. */
  private *runJob(
    { parameters, threadCount, slots, extraScratchBytes }: Omit<Job, 'kind' | 'workItemCount'>,
    kind: JobKind,
    workItemCount: number,
    afterWorkItem?: () => void,
  ): Task {
    const { heap, pool, programs } = this.context
    const errorIndex = (parameters[0] + core.Pass.errorCode) / 4
    const onAbort = () => Atomics.store(heap.ints, errorIndex, core.ABORTED)
    yield* pool.runJob({
      kind,
      parameters,
      workItemCount,
      threadCount,
      slots,
      extraScratchBytes,
      afterWorkItem,
      onAbort,
    })
    if (!heap.ints[errorIndex]) return
    throw programs.createError(heap.ints[(parameters[0] + core.Pass.errorProgramSlot) / 4], heap.ints[errorIndex])
  }

  /** Returns the key of the first primitive that is not yet drawn. */
  private *runPartialRender(
    allocator: LinearAllocator,
    packetsAddress: number,
    packetCount: number,
    firstKey: number,
    endsPass: boolean,
  ): Task<number> {
    const { pass, layout, tileCount } = this
    const { heap, pool, programs } = this.context
    const { area, sampleCount } = pass.framebuffer
    const packetFraction = packetCount / Math.max(1, pass.packetCount)
    const primitiveCount = packetFraction * pass.primitiveCount
    const temporaryBytes = pass.temporaryCount * core.REGISTER_BYTES
    const extraScratchBytes = temporaryBytes + layout.bufferCount * core.TILE_BUFFER_BYTES
    const readback = new Readback(allocator, area, endsPass ? pass.attachments : [])
    const pixelWork = [...pass.programSlots].some((slot) => programs.hasLoops(slot)) ? LOOP_WORK : 1
    const work = area.width * area.height * sampleCount * pixelWork + PRIMITIVE_WORK * primitiveCount
    const threadCount = pool.selectThreadCount(work, extraScratchBytes + this.minArenaBytes)
    const packetsPerWorkItem = Math.ceil(Math.min(32, (256 * packetCount + 1) / (primitiveCount + 1)))
    const lastKey = packetCount << core.PRIMITIVE_BITS
    const address = allocator.writeStruct(core.PassEncoder, {
      left: area.x,
      top: area.y,
      right: area.x + area.width - 1,
      bottom: area.y + area.height - 1,
      tileColumnCount: countTiles(area.x, area.width),
      sampleCount,
      attachmentsAddress: 0,
      attachmentCount: layout.attachments.length,
      firstStencilBuffer: layout.firstStencilBuffer,
      registerBytes: core.Register.Temporary * core.REGISTER_BYTES + temporaryBytes,
      packetsAddress,
      packetCount,
      packetsPerWorkItem,
      threadCount,
      arenasAddress: this.encodeArenas(allocator, threadCount, packetFraction * pass.arenaBytes),
      firstKey,
      endKey: lastKey,
      storedTileCountsAddress: readback.storedTileCountsAddress,
      errorCode: 0,
      errorProgramSlot: 0,
      skipsEmptyTiles: false,
      isInterruptible: pool.instance.timeSlicer !== undefined,
    })
    const job = { parameters: [address], threadCount, slots: pass.programSlots, extraScratchBytes }
    const workItemCount = Math.ceil((packetCount - (firstKey >> core.PRIMITIVE_BITS)) / packetsPerWorkItem)
    yield* this.runJob(job, 'processPackets', workItemCount)
    const endKey = heap.ints[(address + core.Pass.endKey) / 4]
    const partialRender = { isFirst: this.isFirstPartialRender, isLast: endsPass && endKey === lastKey }
    const { attachmentsAddress, skipsEmptyTiles } = encodeAttachments(allocator, pass, layout, readback, partialRender)
    heap.ints[(address + core.Pass.attachmentsAddress) / 4] = attachmentsAddress
    heap.bytes[address + core.Pass.skipsEmptyTiles] = Number(skipsEmptyTiles)
    this.isFirstPartialRender = false
    const copyFinishedRows =
      partialRender.isLast && readback.surfaces.size > 0 ? () => readback.copyFinishedRows(threadCount) : undefined
    yield* this.runJob(job, 'renderTile', tileCount, copyFinishedRows)
    copyFinishedRows?.()
    return endKey
  }
}

/**
 * Runs and discards the recorded commands. After an error, those that have not run are discarded too. With
 * `keepsCommands`, the caller must remove the passes that must not run again.
 */
export function* executeCommands(context: DeviceContext, keepsCommands = false): Task {
  const { commands, heap, pool } = context
  let unallocatedLevels: TextureLevel[] = []
  try {
    for (const pass of removeDeadWork(commands.passes)) {
      for (const level of pass.sampledLevels) level.refreshGutter(pool.instance)
      unallocatedLevels = []
      for (const { storage, resolveTarget } of pass.attachments) {
        if (!storage.address) unallocatedLevels.push(storage)
        if (resolveTarget && 'storage' in resolveTarget && !resolveTarget.storage.address)
          unallocatedLevels.push(resolveTarget.storage)
      }
      yield* withAllocator(heap, (allocator) => new PassExecutor(context, pass).execute(allocator))
    }
  } catch (error) {
    // A level that the failed pass would have overwritten was not zeroed when it was allocated.
    for (const level of unallocatedLevels) level.free()
    throw error
  } finally {
    if (!keepsCommands) commands.reset()
  }
}
