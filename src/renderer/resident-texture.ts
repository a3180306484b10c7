// The device textures of scene textures: uploaded levels, generated mips and their alpha-aware variants.

import { TexelithError } from '../base/error.ts'
import { FORMATS } from '../base/formats.ts'
import { getFullLevelCount, type TextureShape } from '../base/texture-shape.ts'
import type { Task } from '../device/task.ts'
import type { DeviceFormat } from '../device/texture/format.ts'
import { getSummedAreaTableBytes } from '../device/texture/summed-area-table.ts'
import type { DeviceTexture, TextureDescriptor } from '../device/texture/texture.ts'
import type { SampledTexture } from '../device/texture/unit.ts'
import { getLevelCount, getPatchesSince } from '../scene/texture-patches.ts'
import type { TextureBinding } from '../scene/types/sampler.ts'
import type { RenderTargetData, TextureData } from '../scene/types/texture.ts'
import type { RendererContext } from './context.ts'
import type { CacheEntry } from './residency.ts'

/** The levels of a device texture that a binding may read. */
export interface ResidentLevels {
  readonly texture: DeviceTexture
  readonly levelCount: number
}

/** How a binding's generated mips treat alpha. */
export type AlphaUse = Pick<TextureBinding, 'alphaWeighted' | 'alphaCutoff'>

const UPLOAD_KEY = 'upload'

/**
 * Buffers of single-level textures that their owner no longer needs. The first renderer to upload one frees it, and
 * never evicts its texture.
 */
export const singleUseBuffers = /* @__PURE__ */ new WeakSet<ArrayBufferLike>()

const usesAlpha = ({ alphaWeighted, alphaCutoff }: AlphaUse): boolean => alphaWeighted || alphaCutoff > 0

const sumLevelBytes = ({ levels }: DeviceTexture, firstLevel: number, endLevel = levels.length): number =>
  levels.slice(firstLevel, endLevel).reduce((sum, { byteLength }) => sum + byteLength, 0)

const getShape = ({ kind, format, width, height, depth }: TextureShape<DeviceFormat>) => ({
  kind,
  format,
  width,
  height,
  depth,
})

function* loadCodecs({ device, codecsModule }: RendererContext): Task {
  if (device.context.blockFormats) return
  yield {
    async promise() {
      const { BLOCK_CODECS, compileCodecs } = await import('../device/codecs.ts')
      device.installCodecs(codecsModule ?? (await compileCodecs()), BLOCK_CODECS)
    },
    block() {
      throw new TexelithError(
        'not-loaded',
        'The decoders of compressed textures load on demand. Call `await renderer.prefetch(texture)` first.',
      )
    },
  }
}

/** Returns the entry's texture `key`. A new one from `create` gets its levels from `fill`, and is cached only if that succeeds. */
function* getCachedTexture(
  { device, residency }: RendererContext,
  entry: CacheEntry,
  key: string,
  descriptor: TextureDescriptor,
  [firstLevel, endLevel]: readonly [number, number?],
  fill: (texture: DeviceTexture) => Task,
): Task<DeviceTexture> {
  const existing = entry.allocations.get(key)
  if (existing) return existing.value as DeviceTexture
  const value = device.createTexture(descriptor)
  const byteLength = sumLevelBytes(value, firstLevel, endLevel)
  // A closure would share this scope, and so keep `fill` and its source texels reachable from the cache.
  const destroy = device.destroyTexture.bind(device, value)
  try {
    return yield* residency.getAllocation(entry, key, byteLength, function* () {
      yield* fill(value)
      return { value, byteLength, destroy }
    })
  } catch (error) {
    destroy()
    throw error
  }
}

/** Returns the source's entry. If an earlier version is resident, only the regions updated since then are uploaded. */
function* useTextureEntry({ device, residency }: RendererContext, source: TextureData): Task<CacheEntry> {
  const staleEntry = residency.findUnpinnedEntry(source)
  const texture = staleEntry?.allocations.get(UPLOAD_KEY)?.value as DeviceTexture | undefined
  const patches = staleEntry && texture && getPatchesSince(source, staleEntry.version)
  const entry = residency.useEntry(source, Boolean(patches))
  if (!patches) return entry
  residency.destroyAllocations(entry, UPLOAD_KEY)
  // Generated mips are no longer counted as resident, so their memory is released.
  for (const level of texture.levels.slice(getLevelCount(source))) level.free()
  try {
    for (const { level, box, texels } of patches) yield* device.tasks.writeTexture({ texture, level, box }, texels)
  } catch (error) {
    residency.destroyAllocations(entry)
    throw error
  }
  return entry
}

function* getAlphaMips(
  context: RendererContext,
  entry: CacheEntry,
  source: DeviceTexture,
  { alphaCutoff }: AlphaUse,
): Task<DeviceTexture | null> {
  const { device, residency } = context
  const levelCount = getFullLevelCount(source)
  const minAlpha = yield* residency.getAllocation(entry, 'min-alpha', 0, function* () {
    return { value: yield* device.tasks.findMinAlpha(source), byteLength: 0 }
  })
  // Standard mips are the same for an opaque texture or a single texel.
  if (minAlpha === 1 || levelCount === 1) return null
  // Level 0 is shared unless it has transparent texels, whose color is replaced.
  const descriptor = { ...getShape(source), levelCount, baseLevelSource: source }
  return yield* getCachedTexture(
    context,
    entry,
    `alpha ${alphaCutoff}`,
    descriptor,
    [minAlpha > 0 ? 1 : 0],
    (texture) => device.tasks.generateMipmaps(texture, { keepsPrecision: true, isAlphaWeighted: true, alphaCutoff }),
  )
}

/** Makes a texture resident: its own levels and, if it has one level and `use` is not null, generated mips. */
export function* makeTextureResident(
  context: RendererContext,
  source: TextureData,
  use: AlphaUse | null,
): Task<ResidentLevels> {
  const { device, residency } = context
  const entry = yield* useTextureEntry(context, source)
  const uploadedCount = getLevelCount(source)
  const levelCount = uploadedCount > 1 ? uploadedCount : getFullLevelCount(source)
  const texture = yield* getCachedTexture(
    context,
    entry,
    UPLOAD_KEY,
    { ...getShape(source), levelCount },
    [0, uploadedCount],
    function* (texture) {
      if (FORMATS[source.format].storage === 'compressed') yield* loadCodecs(context)
      for (const [level, texels] of source.levels.entries())
        yield* device.tasks.writeTexture({ texture, level }, texels)
      const buffer = source.levels[0].buffer as ArrayBuffer
      if (!singleUseBuffers.has(buffer)) return
      entry.lastUseTime = Number.POSITIVE_INFINITY
      buffer.transfer(0)
    },
  )
  if (!use || uploadedCount > 1) return { texture, levelCount: uploadedCount }

  const alphaMips = usesAlpha(use) ? yield* getAlphaMips(context, entry, texture, use) : null
  if (alphaMips) return { texture: alphaMips, levelCount }
  if (!entry.allocations.has('mips')) {
    const byteLength = sumLevelBytes(texture, 1)
    yield* residency.getAllocation(entry, 'mips', byteLength, function* () {
      yield* device.tasks.generateMipmaps(texture, { keepsPrecision: true })
      return { value: null, byteLength }
    })
  }
  return { texture, levelCount }
}

function* getTargetTexture(
  context: RendererContext,
  target: RenderTargetData,
  use: AlphaUse | null,
): Task<DeviceTexture> {
  const { targets, residency } = context
  if (use && usesAlpha(use) && target.autoMipmaps) {
    const entry = residency.useEntry({ id: target.id, version: targets.getVersion(target) })
    const alphaMips = yield* getAlphaMips(context, entry, targets.getTexture(target), use)
    if (alphaMips) return alphaMips
  }
  return use ? yield* targets.getMipmappedTexture(target) : targets.getTexture(target)
}

/** Makes what the binding reads resident. */
export function* makeBindingResident(
  context: RendererContext,
  binding: TextureBinding,
  needsMips = true,
): Task<SampledTexture> {
  const { texture: source, sampler } = binding
  const use = needsMips && sampler.mipmapFilter !== 'none' ? binding : null
  if (source.type === 'procedural') return { texture: source, sampler }
  if (source.type === 'render-target') return { texture: yield* getTargetTexture(context, source, use), sampler }
  if (!sampler.summedArea) return { ...(yield* makeTextureResident(context, source, use)), sampler }

  const levels = yield* makeTextureResident(context, source, use && { alphaWeighted: false, alphaCutoff: 0 })
  const byteLength = getSummedAreaTableBytes(levels.texture.getLevel(0))
  yield* context.residency.getAllocation(context.residency.useEntry(source), 'summed-area', byteLength, function* () {
    yield* context.device.tasks.buildSummedAreaTable(levels.texture)
    return { value: null, byteLength }
  })
  return { ...levels, sampler }
}
