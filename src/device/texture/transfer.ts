// Uploads, read-back and copies. Client memory passes through a staging block of bounded size.

import { checkInteger, createLengthError, createValueError } from '../../base/check.ts'
import { TexelithError } from '../../base/error.ts'
import type { DeviceContext } from '../context.ts'
import * as core from '../generated/layout.ts'
import { type Heap, toBytes } from '../memory/heap.ts'
import { withAllocator } from '../memory/linear-allocator.ts'
import { executeCommands } from '../pass/execute.ts'
import type { Task } from '../task.ts'
import { BLOCK_ROWS_PER_WORK_ITEM } from '../threads/core-instance.ts'
import { type DeviceFormat, type DeviceFormatInfo, encodePixelFormat, getFormatInfo } from './format.ts'
import { type Box, checkBox, type TextureLevel } from './level.ts'
import type { DeviceTexture } from './texture.ts'

const STAGING_BYTES = 1 << 21
const TEXELS_PER_WORK_ITEM = 1 << 14
/** A partial write to a larger level that recorded draws read costs less as a flush than as a copy of the level. */
const MAX_COPY_ON_WRITE_BYTES = 1 << 24

export const getRowsPerWorkItem = (width: number): number => Math.ceil(TEXELS_PER_WORK_ITEM / width)

/** Texels of one level. The box defaults to all of it. */
export interface TextureRegion {
  readonly texture: DeviceTexture
  /** Default 0. */
  readonly level?: number
  readonly box?: Box
}

/** How client memory stores the texels of a box. A row of a compressed format is a row of blocks. */
export interface DataLayout {
  /** Default: the texture's. It must be compressed, or an integer format, exactly if the texture's is. */
  readonly format?: DeviceFormat
  /** These two default to tight packing. */
  readonly bytesPerRow?: number
  readonly bytesPerSlice?: number
  /** The first row ends where the data ends, and the strides go backwards from there. */
  readonly isReversed?: boolean
}

/** The RGBA formats of `readTexture`. With `rgba8unorm`, an sRGB texture gives linear values. */
export type ReadFormat = 'rgba8unorm' | 'rgba8unorm-srgb' | 'rgba32float' | 'rgba32uint' | 'rgba32sint'

function resolveRegion({ texture, level: levelIndex = 0, box }: TextureRegion): { level: TextureLevel; box: Box } {
  const level = texture.getSampleableLevel(levelIndex)
  if (box) checkBox(box, level)
  return { level, box: box ?? level.box }
}

/**
 * Returns storage for the region's level that no command or other texture uses. It has the current texels outside the
 * box, and with `preservesBox` inside it too.
 */
export function* prepareWrite(context: DeviceContext, region: TextureRegion, preservesBox = false): Task<TextureLevel> {
  const { commands } = context
  let { level, box } = resolveRegion(region)
  const isOverwritten =
    !preservesBox && box.width * box.height * box.depth === level.width * level.height * level.sliceCount
  const isCopyExpensive = !isOverwritten && level.byteLength > MAX_COPY_ON_WRITE_BYTES
  if (
    commands.isWritten(level) ||
    (commands.isRead(level) && (isCopyExpensive || !commands.canRetire(level.byteLength)))
  )
    yield* executeCommands(context)
  if (commands.isRead(level) || level.ownerCount > 1) {
    const replacement = level.createSibling()
    if (isOverwritten) replacement.allocate(true)
    else replacement.copyFrom(level)
    commands.releaseLevel(level)
    level = region.texture.levels[region.level ?? 0] = replacement
  }
  level.allocate(isOverwritten)
  level.markWritten(box)
  return level
}

/** Runs the commands that write `level`, and allocates it. */
export function* prepareRead(context: DeviceContext, level: TextureLevel): Task {
  if (context.commands.isWritten(level)) yield* executeCommands(context)
  level.allocate()
}

/** Rows of `box`, numbered through its slices, and their tightly packed copy in the heap. */
interface RowRange {
  readonly level: TextureLevel
  readonly box: Box
  readonly packedAddress: number
  readonly packedFormat: DeviceFormatInfo
  readonly firstRow: number
  readonly rowCount: number
}

export function convertRows(
  { heap, pool }: DeviceContext,
  kind: 'importRows' | 'exportRows' | 'roundRows',
  rows: RowRange,
): Task {
  const { level, box, packedAddress, packedFormat, firstRow, rowCount } = rows
  return withAllocator(heap, (allocator) => {
    const levelFormat = encodePixelFormat(allocator, level.format)
    const isSameFormat = packedFormat.pixelFormat === level.format.pixelFormat
    const rowsPerWorkItem = getRowsPerWorkItem(box.width)
    const job = allocator.writeStruct(core.ConvertJobEncoder, {
      level: level.address,
      levelFormat,
      packedAddress,
      packedFormat: isSameFormat ? levelFormat : encodePixelFormat(allocator, packedFormat),
      ...box,
      firstRow,
      rowCount,
      rowsPerWorkItem,
    })
    const threadCount = pool.selectThreadCount((rowCount * box.width) / 4)
    return pool.runJob({ kind, parameters: [job], workItemCount: Math.ceil(rowCount / rowsPerWorkItem), threadCount })
  })
}

/** Client memory as rows of blocks, which are numbered through the slices. */
class ClientRows {
  readonly rowBytes: number
  readonly rowsPerSlice: number
  private readonly bytes: Uint8Array
  private readonly bytesPerRow: number
  private readonly bytesPerSlice: number
  private readonly isReversed?: boolean

  constructor(data: ArrayBufferView, { blockSize, blockBytes }: DeviceFormatInfo, box: Box, layout: DataLayout) {
    this.bytes = toBytes(data)
    this.isReversed = layout.isReversed
    this.rowBytes = Math.ceil(box.width / blockSize) * blockBytes
    this.rowsPerSlice = Math.ceil(box.height / blockSize)
    this.bytesPerRow = checkInteger(layout.bytesPerRow ?? this.rowBytes, 'bytesPerRow', 0, 0x7fffffff)
    this.bytesPerSlice = checkInteger(
      layout.bytesPerSlice ?? this.bytesPerRow * this.rowsPerSlice,
      'bytesPerSlice',
      0,
      Number.MAX_SAFE_INTEGER,
    )
    const byteLength = this.getRowOffset(box.depth * this.rowsPerSlice - 1) + this.rowBytes
    if (this.bytes.length < byteLength)
      throw createLengthError('data', this.bytes.length, byteLength, 'the bytes of the box')
  }

  /** Copies `rowCount` rows to or from tightly packed rows at `address`. */
  copy(direction: 'toHeap' | 'fromHeap', heap: Heap, address: number, firstRow: number, rowCount: number): void {
    const { rowBytes } = this
    const isTight =
      !this.isReversed && this.bytesPerRow === rowBytes && this.bytesPerSlice === rowBytes * this.rowsPerSlice
    const runBytes = isTight ? rowCount * rowBytes : rowBytes
    for (let offset = 0, row = firstRow; offset < rowCount * rowBytes; offset += runBytes, row++) {
      const start = this.isReversed ? this.bytes.length - rowBytes - this.getRowOffset(row) : this.getRowOffset(row)
      if (direction === 'toHeap') heap.bytes.set(this.bytes.subarray(start, start + runBytes), address + offset)
      else this.bytes.set(heap.bytes.subarray(address + offset, address + offset + runBytes), start)
    }
  }

  private getRowOffset(row: number): number {
    return Math.floor(row / this.rowsPerSlice) * this.bytesPerSlice + (row % this.rowsPerSlice) * this.bytesPerRow
  }
}

function* streamRows(
  context: DeviceContext,
  kind: 'importRows' | 'exportRows',
  { level, box, packedFormat }: Pick<RowRange, 'level' | 'box' | 'packedFormat'>,
  rows: ClientRows,
): Task {
  const { heap } = context
  const totalRowCount = box.height * box.depth
  const rowsPerStep = Math.min(totalRowCount, Math.ceil(STAGING_BYTES / rows.rowBytes))
  // The last texel is read as a full vector.
  const packedAddress = heap.allocate(rowsPerStep * rows.rowBytes + 16)
  try {
    for (let firstRow = 0; firstRow < totalRowCount; firstRow += rowsPerStep) {
      const rowCount = Math.min(rowsPerStep, totalRowCount - firstRow)
      if (kind === 'importRows') rows.copy('toHeap', heap, packedAddress, firstRow, rowCount)
      yield* convertRows(context, kind, { level, box, packedFormat, packedAddress, firstRow, rowCount })
      if (kind === 'exportRows') rows.copy('fromHeap', heap, packedAddress, firstRow, rowCount)
    }
  } finally {
    heap.free(packedAddress)
  }
}

function decodeBlocks(
  context: DeviceContext,
  level: TextureLevel,
  box: Box,
  blockFormat: number,
  blocks: ClientRows,
): Task {
  const { heap, pool } = context
  const { width, height } = box
  const isSrgb = level.format.pixelFormat.type === core.ChannelType.Srgb
  const rowsPerStep = Math.min(height, 4 * Math.ceil(STAGING_BYTES / (16 * width)))
  return withAllocator(heap, function* (allocator) {
    const blocksAddress = allocator.allocate(Math.ceil(rowsPerStep / 4) * blocks.rowBytes)
    // sRGB blocks decode to encoded bytes, which are then imported.
    const packedAddress = isSrgb ? allocator.allocate(4 * width * rowsPerStep + 16) : 0
    for (let slice = 0; slice < box.depth; slice++) {
      for (let y = 0; y < height; y += rowsPerStep) {
        const rowCount = Math.min(rowsPerStep, height - y)
        const blockRowCount = Math.ceil(rowCount / 4)
        blocks.copy('toHeap', heap, blocksAddress, slice * blocks.rowsPerSlice + y / 4, blockRowCount)
        const destination = isSrgb
          ? [packedAddress, 4 * width]
          : [level.getTexelAddress(box.x, box.y + y, box.z + slice), level.pitch]
        yield* pool.runJob({
          kind: 'decodeRows',
          slots: ['codecs'],
          parameters: [blockFormat, blocksAddress, width, rowCount, ...destination],
          workItemCount: Math.ceil(blockRowCount / BLOCK_ROWS_PER_WORK_ITEM),
          threadCount: pool.selectThreadCount((width * rowCount) / 2),
        })
        if (!isSrgb) continue
        const firstRow = slice * height + y
        yield* convertRows(context, 'importRows', {
          level,
          box,
          packedAddress,
          packedFormat: level.format,
          firstRow,
          rowCount,
        })
      }
    }
  })
}

function checkDataFormat(
  format: DeviceFormat,
  { format: textureFormat }: DeviceTexture,
  isWrite: boolean,
): DeviceFormatInfo {
  const [data, texture] = [getFormatInfo(format), getFormatInfo(textureFormat)]
  const needsSameFormat = isWrite && (data.blockSize > 1 || texture.blockSize > 1)
  if (needsSameFormat ? format === textureFormat : data.isInteger === texture.isInteger) return data
  throw createValueError('format', format, `convertible to and from "${textureFormat}"`, 'unsupported-format')
}

export function* writeTexture(
  context: DeviceContext,
  region: TextureRegion,
  data: ArrayBufferView,
  layout: DataLayout,
): Task {
  const { format = region.texture.format } = layout
  const { box } = resolveRegion(region)
  const packedFormat = checkDataFormat(format, region.texture, true)
  const rows = new ClientRows(data, packedFormat, box, layout)
  const blockFormat = context.blockFormats?.[format]?.blockFormat
  if (packedFormat.blockSize > 1 && blockFormat === undefined) {
    throw new TexelithError('not-loaded', `Writing "${format}" needs the block codecs. Call installCodecs first.`)
  }
  const level = yield* prepareWrite(context, region)
  if (blockFormat === undefined) yield* streamRows(context, 'importRows', { level, box, packedFormat }, rows)
  else yield* decodeBlocks(context, level, box, blockFormat, rows)
}

export function* readTexture(
  context: DeviceContext,
  region: TextureRegion,
  into: ArrayBufferView,
  layout: DataLayout & { readonly format: ReadFormat },
): Task {
  const { level, box } = resolveRegion(region)
  const packedFormat = checkDataFormat(layout.format, region.texture, false)
  const rows = new ClientRows(into, packedFormat, box, layout)
  yield* prepareRead(context, level)
  yield* streamRows(context, 'exportRows', { level, box, packedFormat }, rows)
}
