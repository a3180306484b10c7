// Conversion between client texels and the core's storage classes.

import { canonicalizeNaN, div, mul, saturate, selectLanes, splat } from '../math/lanes'
import { encodeSrgbTexel, widenSrgbPixel } from '../math/srgb'
import {
  ChannelType,
  decodeTexel,
  getChannelLanes,
  getDefaultTexel,
  halvesToFloats,
  isIntegerFormat,
  loadChannelBits,
  PixelFormat,
  roundToChannelType,
  roundToSharedExponent,
} from './format'
import { getRowAddress, getTexelBytes, Level, Storage } from './level'
import { getStoredOne, loadIntegerTexel, loadTexel, storeBytes, storeTexel } from './texel'

/** Rows of a box in a level, numbered through the box's slices, and the same rows tightly packed. */
@unmanaged
export class ConvertJob {
  level: Level = changetype<Level>(0)
  levelFormat: PixelFormat = changetype<PixelFormat>(0)
  packedAddress: usize = 0
  packedFormat: PixelFormat = changetype<PixelFormat>(0)
  x: i32 = 0
  y: i32 = 0
  z: i32 = 0
  width: i32 = 0
  height: i32 = 0
  /** The row of the box that is at `packedAddress`. */
  firstRow: i32 = 0
  rowCount: i32 = 0
  rowsPerWorkItem: i32 = 0
}

enum Conversion {
  Import,
  Export,
  /** Rounds the level's texels to its format, in place. */
  Round,
}

/** Rounds `value` to `format` and stores it. Lanes outside `channelLanes` get their default. */
function storeRoundedTexel(texel: usize, storage: Storage, format: PixelFormat, value: v128, channelLanes: v128): void {
  const rounded =
    format.type === ChannelType.SharedExponent
      ? roundToSharedExponent(value)
      : roundToChannelType(format.type, value, format.limit)
  const complete = selectLanes(channelLanes, rounded, getDefaultTexel(format))
  if (storage === Storage.Float) v128.store(texel, complete)
  else if (storage === Storage.Single) v128.store32_lane(texel, complete, 0)
  else if (format.type !== ChannelType.Srgb) storeTexel(texel, storage, mul(complete, getStoredOne(storage)))
  else {
    storeTexel(texel, Storage.Unorm8, encodeSrgbTexel(saturate(complete)))
    widenSrgbPixel(texel, texel)
  }
}

function importRow(job: ConvertJob, packed: usize, stored: usize): void {
  const storage = job.level.storage
  const source = job.packedFormat
  const target = job.levelFormat
  const step = source.texelBytes
  const end = packed + job.width * step
  const isSameFormat = changetype<usize>(source) === changetype<usize>(target)
  const channelLanes = v128.and(getChannelLanes(source), getChannelLanes(target))
  const isNative = storage === Storage.Unorm8 || (source.channelBits === 32 && source.type >= ChannelType.Float32)
  if (isSameFormat && isNative && step === getTexelBytes(storage)) memory.copy(stored, packed, end - packed)
  else if (isSameFormat && source.type === ChannelType.Srgb && step === 4) {
    for (; packed < end; packed += 4, stored += 8) widenSrgbPixel(packed, stored)
  } else if (storage === Storage.Unorm8 && source.type === ChannelType.Unorm && source.channelBits === 8) {
    for (; packed < end; packed += step, stored += 4)
      storeBytes(stored, selectLanes(channelLanes, loadChannelBits(source, packed), i32x4(0, 0, 0, 255)))
  } else if (isSameFormat && source.type === ChannelType.Float16) {
    for (; packed < end; packed += step, stored += getTexelBytes(storage)) {
      storeTexel(
        stored,
        storage,
        selectLanes(channelLanes, halvesToFloats(loadChannelBits(source, packed)), f32x4(0, 0, 0, 1)),
      )
    }
  } else {
    for (; packed < end; packed += step, stored += getTexelBytes(storage)) {
      storeRoundedTexel(stored, storage, target, decodeTexel(source, packed), channelLanes)
    }
  }
}

/** The packed format is RGBA: 8-bit unorm or sRGB, or 32-bit float or integer. */
function exportRow(job: ConvertJob, packed: usize, stored: usize): void {
  const storage = job.level.storage
  const format = job.packedFormat
  const end = stored + job.width * getTexelBytes(storage)
  if (storage === Storage.Unorm8 && format.type === ChannelType.Unorm) {
    memory.copy(packed, stored, end - stored)
    return
  }
  for (; stored < end; stored += getTexelBytes(storage), packed += format.texelBytes) {
    if (isIntegerFormat(format)) {
      v128.store(packed, loadIntegerTexel(stored, storage))
      continue
    }
    const color = div(loadTexel(stored, storage), getStoredOne(storage))
    if (format.type === ChannelType.Float32) v128.store(packed, canonicalizeNaN(color))
    else if (format.type === ChannelType.Srgb) storeTexel(packed, Storage.Unorm8, encodeSrgbTexel(saturate(color)))
    else storeTexel(packed, Storage.Unorm8, mul(saturate(color), splat(255)))
  }
}

function roundRow(job: ConvertJob, stored: usize): void {
  const storage = job.level.storage
  for (let x = 0; x < job.width; x++, stored += getTexelBytes(storage)) {
    const color = div(loadTexel(stored, storage), getStoredOne(storage))
    storeRoundedTexel(stored, storage, job.levelFormat, color, getChannelLanes(job.levelFormat))
  }
}

function convertRows(job: ConvertJob, workItem: i32, conversion: Conversion): void {
  const level = job.level
  const end = min((workItem + 1) * job.rowsPerWorkItem, job.rowCount)
  for (let index = workItem * job.rowsPerWorkItem; index < end; index++) {
    const row = job.firstRow + index
    const stored =
      getRowAddress(level, job.z + row / job.height, job.y + (row % job.height)) + job.x * getTexelBytes(level.storage)
    const packed = job.packedAddress + index * job.width * job.packedFormat.texelBytes
    if (conversion === Conversion.Import) importRow(job, packed, stored)
    else if (conversion === Conversion.Export) exportRow(job, packed, stored)
    else roundRow(job, stored)
  }
}

export function importRows(job: ConvertJob, workItem: i32): void {
  convertRows(job, workItem, Conversion.Import)
}

export function exportRows(job: ConvertJob, workItem: i32): void {
  convertRows(job, workItem, Conversion.Export)
}

export function roundRows(job: ConvertJob, workItem: i32): void {
  convertRows(job, workItem, Conversion.Round)
}
