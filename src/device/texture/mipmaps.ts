// Mip generation with a box filter, and its alpha-aware variant.

import { createValueError } from '../../base/check.ts'
import type { DeviceContext } from '../context.ts'
import * as core from '../generated/layout.ts'
import { type LinearAllocator, withAllocator } from '../memory/linear-allocator.ts'
import type { Task } from '../task.ts'
import type { JobKind } from '../threads/core-instance.ts'
import type { TextureLevel } from './level.ts'
import type { DeviceTexture } from './texture.ts'
import { convertRows, getRowsPerWorkItem, prepareRead, prepareWrite } from './transfer.ts'
import { encodeLevels } from './unit.ts'

export interface MipmapOptions {
  /** The level that the others are derived from. Default 0. */
  readonly baseLevel?: number
  /** Levels, counted from the base. Default: all that follow it. */
  readonly levelCount?: number
  /** Textures of one level each, which receive the mips in place of the texture's own levels. */
  readonly mipTextures?: readonly DeviceTexture[]
  /** Keeps the precision of the storage class, in place of rounding each level to the texture's format. */
  readonly keepsPrecision?: boolean
  /** Weights color by alpha, and fills transparent texels with the color around them, in the base level too. */
  readonly isAlphaWeighted?: boolean
  /** With `isAlphaWeighted`: scales each mip's alpha so that the same fraction of it reaches this value as in the base. */
  readonly alphaCutoff?: number
}

/** The smallest alpha in one level, at most 1. */
export function* findMinAlpha(context: DeviceContext, level: TextureLevel): Task<number> {
  yield* prepareRead(context, level)
  let minAlpha = 1
  for (let row = 0; row < level.height * level.sliceCount && minAlpha > 0; row++) {
    minAlpha = Math.min(minAlpha, context.pool.instance.exports.findMinAlpha(level.address, row))
  }
  return minAlpha
}

/** Runs a job whose work items are rows of `level`. `cost` is the work for one texel, in pixels. */
function runRowJob({ pool }: DeviceContext, kind: JobKind, job: number, level: TextureLevel, cost: number): Task {
  const rowCount = level.height * level.sliceCount
  const workItemCount = Math.ceil(rowCount / getRowsPerWorkItem(level.width))
  return pool.runJob({
    kind,
    parameters: [job],
    workItemCount,
    threadCount: pool.selectThreadCount(cost * level.width * rowCount),
  })
}

function preserveCoverage(
  context: DeviceContext,
  allocator: LinearAllocator,
  texture: DeviceTexture,
  levels: TextureLevel[],
  cutoff: number,
): Task {
  const [{ width, height, sliceCount }] = levels
  for (const level of levels) level.refreshGutter(context.pool.instance)
  // An array's layers are separate images.
  const job = {
    levelsAddress: encodeLevels(allocator, levels),
    mipCount: levels.length - 1,
    isLayered: texture.kind === '2d-array',
    cutoff,
  }
  return context.pool.runJob({
    kind: 'preserveCoverage',
    parameters: [allocator.writeStruct(core.CoverageJobEncoder, job)],
    workItemCount: job.mipCount * (job.isLayered ? sliceCount : 1),
    threadCount: context.pool.selectThreadCount(width * height * sliceCount),
  })
}

function* dilateColors(
  context: DeviceContext,
  allocator: LinearAllocator,
  texture: DeviceTexture,
  level: TextureLevel,
  nextLevel = level,
): Task {
  level.markWritten()
  for (const each of [level, nextLevel]) each.refreshGutter(context.pool.instance)
  const job = allocator.writeStruct(core.DilateJobEncoder, {
    level: level.address,
    nextLevel: nextLevel.address,
    sliceRadius: Number(texture.kind === '3d'),
    rowsPerWorkItem: getRowsPerWorkItem(level.width),
  })
  yield* runRowJob(context, 'dilateColors', job, level, 1)
  level.markWritten()
}

export function generateMipmaps(context: DeviceContext, texture: DeviceTexture, options: MipmapOptions): Task {
  const {
    baseLevel = 0,
    mipTextures,
    levelCount = mipTextures ? mipTextures.length + 1 : texture.levels.length - baseLevel,
    isAlphaWeighted = false,
    alphaCutoff = 0,
  } = options
  const levels = [texture.getSampleableLevel(baseLevel)]
  if (levels[0].format.isInteger) throw createValueError('format', texture.format, 'filterable', 'unsupported-format')
  const needsRounding = !options.keepsPrecision && levels[0].storage !== core.Storage.Unorm8
  return withAllocator(context.heap, function* (allocator) {
    yield* prepareRead(context, levels[0])
    const minAlpha = isAlphaWeighted ? yield* findMinAlpha(context, levels[0]) : 1
    if (minAlpha <= 0) levels[0] = yield* prepareWrite(context, { texture, level: baseLevel }, true)
    while (levels.length < levelCount) {
      const region = mipTextures
        ? { texture: mipTextures[levels.length - 1] }
        : { texture, level: baseLevel + levels.length }
      const level = yield* prepareWrite(context, region)
      const job = allocator.writeStruct(core.MipJobEncoder, {
        source: levels[levels.length - 1].address,
        target: level.address,
        rowsPerWorkItem: getRowsPerWorkItem(level.width),
        alphaWeighted: isAlphaWeighted,
      })
      yield* runRowJob(context, 'generateMipRows', job, level, 0.5)
      levels.push(level)
    }
    if (alphaCutoff > minAlpha && isAlphaWeighted)
      yield* preserveCoverage(context, allocator, texture, levels, alphaCutoff)
    for (let index = levelCount - 1; isAlphaWeighted && index >= (minAlpha > 0 ? 1 : 0); index--) {
      yield* dilateColors(context, allocator, texture, levels[index], levels[index + 1])
    }
    for (const level of needsRounding ? levels.slice(1) : []) {
      const rows = {
        packedAddress: 0,
        packedFormat: level.format,
        firstRow: 0,
        rowCount: level.height * level.sliceCount,
      }
      yield* convertRows(context, 'roundRows', { level, box: level.box, ...rows })
      level.markWritten()
    }
  })
}
