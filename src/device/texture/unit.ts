// Encodes a texture and its sampler as the core's `TextureUnit`.

import { checkInteger } from '../../base/check.ts'
import type { AddressMode, Pattern, Sampler } from '../../base/sampler.ts'
import { COMPARE_FUNCTIONS, type CompareFunction } from '../../base/values.ts'
import * as core from '../generated/layout.ts'
import type { LinearAllocator } from '../memory/linear-allocator.ts'
import { LEVEL_STRUCT_BYTES, type LevelSize, type TextureLevel } from './level.ts'
import { DeviceTexture } from './texture.ts'

const TEXTURE_KIND_CODES = {
  '2d': core.TextureKind.Planar,
  '2d-array': core.TextureKind.Array,
  '3d': core.TextureKind.Volume,
  cube: core.TextureKind.Cube,
}
const MIP_FILTER_CODES = { none: core.MipFilter.None, nearest: core.MipFilter.Nearest, linear: core.MipFilter.Linear }
const WRAP_MODE_CODES: Record<AddressMode, number> = {
  repeat: core.WrapMode.Repeat,
  'mirror-repeat': core.WrapMode.Mirror,
  'clamp-to-edge': core.WrapMode.Clamp,
  'clamp-to-border': core.WrapMode.Border,
  'mirror-once': core.WrapMode.MirrorOnce,
}

/** The size that a shader sees for a procedural texture. */
const PATTERN_SIZE = { width: 1024, height: 1024, sliceCount: 1024 }

/** A range of a texture's levels, or a procedural pattern, and how it is filtered. */
export interface SampledTexture {
  readonly texture: DeviceTexture | Pattern
  /** An integer format ignores its linear filters. `summedArea` needs `buildSummedAreaTable`. */
  readonly sampler: Sampler
  /** Default 0. */
  readonly baseLevel?: number
  /** Default: all the levels from `baseLevel` on. */
  readonly levelCount?: number
  /** Textures of one level each, which continue the mip chain of `texture`. */
  readonly mipTextures?: readonly DeviceTexture[]
  /** Samples this one slice as a 2D texture. */
  readonly layer?: number
}

export interface EncodedUnit {
  /** The address of the `core.TextureUnit`. */
  readonly address: number
  /** Empty for a pattern. */
  readonly levels: readonly TextureLevel[]
  /** The size of the base level. */
  readonly size: LevelSize
}

/** The consecutive `core.Level` structs of allocated levels. */
export function encodeLevels(allocator: LinearAllocator, levels: readonly TextureLevel[]): number {
  const first = allocator.allocate(levels.length * LEVEL_STRUCT_BYTES)
  const { ints } = allocator.heap
  // `copyWithin` has a high fixed cost on shared memory.
  let to = first / 4
  for (const { address } of levels) {
    for (let from = address / 4; from < (address + LEVEL_STRUCT_BYTES) / 4; from++) ints[to++] = ints[from]
  }
  return first
}

function encodePattern(allocator: LinearAllocator, pattern: Pattern): number {
  const [low, high] = pattern.colors
  const fields = { ...pattern, cellular: pattern.pattern === 'cellular', is3d: pattern.kind === '3d', low, high }
  return allocator.writeStruct(core.PatternEncoder, fields)
}

export function getSampledLevels({ texture, baseLevel = 0, levelCount, mipTextures }: SampledTexture): TextureLevel[] {
  if (!(texture instanceof DeviceTexture)) return []
  const endLevel = levelCount === undefined ? texture.levels.length : baseLevel + levelCount
  for (const index of [baseLevel, endLevel - 1]) texture.getSampleableLevel(index)
  const levels = texture.levels.slice(baseLevel, Math.max(endLevel, baseLevel + 1))
  for (const mipTexture of mipTextures ?? []) levels.push(mipTexture.getSampleableLevel(0))
  return levels
}

/** Allocates the sampled levels. Their gutters must be refreshed before the unit is used. */
export function encodeUnit(allocator: LinearAllocator, sampled: SampledTexture): EncodedUnit {
  const { texture, sampler, layer } = sampled
  const levels = getSampledLevels(sampled)
  const baseLevel = levels.at(0)
  for (const level of levels) level.allocate()
  const levelsAddress = encodeLevels(allocator, levels)
  for (const [index, level] of layer === undefined ? [] : levels.entries()) {
    const slice = level.describeSlices(checkInteger(layer, 'layer', 0, level.sliceCount - 1), 1)
    core.writeLevel(allocator.heap.view, levelsAddress + index * LEVEL_STRUCT_BYTES, slice)
  }
  const kind = layer === undefined ? texture.kind : '2d'
  const isInteger = baseLevel?.format.isInteger ?? false
  const { format } = texture as Partial<DeviceTexture>
  const getWrapMode = (mode: AddressMode): number => (kind === 'cube' ? core.WrapMode.Gutter : WRAP_MODE_CODES[mode])
  const address = allocator.writeStruct(core.TextureUnitEncoder, {
    border: sampler.borderColor,
    levelsAddress,
    sumsAddress: sampler.summedArea ? (baseLevel?.summedAreaTable ?? 0) : 0,
    pattern: texture instanceof DeviceTexture ? 0 : encodePattern(allocator, texture),
    lastLevel: sampler.mipmapFilter === 'none' ? 0 : Math.max(0, levels.length - 1),
    kind: TEXTURE_KIND_CODES[kind],
    storage: baseLevel?.storage ?? 0,
    addressU: getWrapMode(sampler.addressModeU),
    addressV: getWrapMode(sampler.addressModeV),
    addressW: getWrapMode(sampler.addressModeW),
    mipFilter: Math.min(MIP_FILTER_CODES[sampler.mipmapFilter], isInteger ? core.MipFilter.Nearest : Infinity),
    maxAnisotropy: isInteger ? 1 : sampler.maxAnisotropy,
    lodBias: sampler.lodBias,
    lodMin: sampler.lodMinClamp,
    lodMax: sampler.lodMaxClamp,
    compare: getCompareOutcomes(sampler.compare ?? 'less-equal'),
    magNearest: isInteger || sampler.magFilter === 'nearest',
    minNearest: isInteger || sampler.minFilter === 'nearest',
    isInteger,
    clampsReference: format === 'depth16unorm' || format === 'depth24plus',
  })
  return { address, levels, size: baseLevel ?? PATTERN_SIZE }
}

/** The bits of `core.CompareOutcome` that pass, which are the function's index in OpenGL's order. */
export const getCompareOutcomes = (compare: CompareFunction): number => COMPARE_FUNCTIONS.indexOf(compare)

/** What `getSampler` starts from: one level, nearest filtering, clamped. */
export const DEFAULT_SAMPLER: Sampler = {
  magFilter: 'nearest',
  minFilter: 'nearest',
  mipmapFilter: 'none',
  addressModeU: 'clamp-to-edge',
  addressModeV: 'clamp-to-edge',
  addressModeW: 'clamp-to-edge',
  maxAnisotropy: 1,
  lodBias: 0,
  lodMinClamp: 0,
  lodMaxClamp: 32,
  borderColor: [0, 0, 0, 0],
  compare: null,
  summedArea: false,
}
