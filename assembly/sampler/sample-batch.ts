// The sampler's entry point. It computes footprints, emits taps, then filters them, each in a loop over the batch.
import { isObserved, onLookup } from '../debug/observe'
import { splat } from '../math/lanes'
import { getRegister } from '../shade/registers'
import { getLevel, Level, Storage } from '../texture/level'
import { computeSliceCoordinates, emitFastPathTaps } from './address-fast'
import { Addressing, emitGeneralTaps } from './address-general'
import {
  addBorderColor,
  fetchFixed16,
  fetchFloat,
  fetchIntegerTexels,
  fetchNearestUnorm8,
  fetchSingleChannel,
  fetchUnorm8,
  prefetchIfLarge,
} from './fetch'
import {
  broadcastToLanes,
  computeFootprintsAtLodZero,
  computeFootprintsFromGradients,
  computeFootprintsFromLods,
  computeQuadGradients,
  isUniformInQuads,
  packFirstLanes,
} from './footprint'
import { Extra, Lookup } from './lookup'
import { samplePattern } from './pattern'
import { sampleSummedArea } from './summed-area'
import { MipFilter, TextureKind, TextureUnit, usesBorder, WrapMode } from './unit'
import { Footprint, getFootprintRegister, getScratchRegisters, getScratchSlot, ScratchSlot } from './workspace'

function initializeAddressing(lookup: Lookup, coordinates: usize, extras: usize): Addressing {
  const addressing = changetype<Addressing>(getScratchSlot(ScratchSlot.Addressing))
  addressing.coordinates = coordinates
  addressing.offsets = lookup & Lookup.WithOffset ? getRegister(extras, Extra.Offset) : 0
  addressing.gatherTexel = -1
  addressing.hasFootprintPerQuad = false
  addressing.isAnisotropic = false
  return addressing
}

/** Whether the level of detail can change the result. @inline */
function needsFootprints(unit: TextureUnit): bool {
  return unit.lastLevel > 0 || unit.maxAnisotropy > 1 || unit.magNearest !== unit.minNearest
}

/** Whether address-fast.ts supports the lookup. @inline */
function canUseFastPath(unit: TextureUnit, addressing: Addressing): bool {
  if (
    !addressing.hasFootprintPerQuad ||
    addressing.offsets ||
    addressing.gatherTexel >= 0 ||
    unit.kind === TextureKind.Volume
  )
    return false
  return (
    unit.magNearest === unit.minNearest &&
    !usesBorder(unit) &&
    !(addressing.isAnisotropic && unit.kind === TextureKind.Cube)
  )
}

/** Computes one footprint per quad if the LOD is uniform within every quad, and one per lane otherwise. */
function computeFootprints(
  unit: TextureUnit,
  kind: Lookup,
  addressing: Addressing,
  extras: usize,
  quadCount: i32,
): void {
  const quadVectorCount = (quadCount + 3) >> 2
  addressing.isAnisotropic = unit.maxAnisotropy > 1 && kind !== Lookup.Level
  addressing.hasFootprintPerQuad = !needsFootprints(unit)
  if (addressing.hasFootprintPerQuad) {
    if (!canUseFastPath(unit, addressing)) computeFootprintsAtLodZero(unit, quadVectorCount)
    return
  }
  if (kind === Lookup.Gradient) {
    computeFootprintsFromGradients(unit, getRegister(extras, Extra.GradientX), addressing.coordinates, 0, quadCount)
    return
  }

  let lods = kind === Lookup.Implicit ? 0 : getRegister(extras, Extra.Level)
  addressing.hasFootprintPerQuad = !lods || isUniformInQuads(lods, quadCount)
  if (lods && addressing.hasFootprintPerQuad) lods = packFirstLanes(Footprint.Blend, lods, quadCount)
  const vectorCount = addressing.hasFootprintPerQuad ? quadVectorCount : quadCount
  if (kind === Lookup.Level) computeFootprintsFromLods(unit, lods, vectorCount)
  else {
    computeQuadGradients(unit, addressing.coordinates, quadCount)
    if (!addressing.hasFootprintPerQuad) broadcastToLanes(Footprint.GradientX, Footprint.Level, quadCount)
    computeFootprintsFromGradients(
      unit,
      getFootprintRegister(Footprint.GradientX),
      getFootprintRegister(Footprint.Direction),
      lods,
      vectorCount,
    )
  }
}

/** Whether each fast-path lookup reads exactly one 8-bit texel. @inline */
function isNearestUnorm8(unit: TextureUnit): bool {
  return (
    unit.storage === Storage.Unorm8 && unit.magNearest && (unit.lastLevel === 0 || unit.mipFilter === MipFilter.Nearest)
  )
}

function filterTexels(
  unit: TextureUnit,
  addressing: Addressing,
  references: usize,
  result: usize,
  quadCount: i32,
): void {
  const isFastPath = canUseFastPath(unit, addressing)
  const coordinates =
    isFastPath && unit.kind !== TextureKind.Planar
      ? computeSliceCoordinates(unit, addressing.coordinates, quadCount)
      : addressing.coordinates
  for (let firstQuad = 0, endQuad = 0; firstQuad < quadCount; firstQuad = endQuad) {
    endQuad = isFastPath
      ? emitFastPathTaps(unit, coordinates, addressing.isAnisotropic, firstQuad, quadCount)
      : emitGeneralTaps(unit, addressing, firstQuad, quadCount)
    if (unit.isInteger) {
      fetchIntegerTexels(unit.storage, result, firstQuad, endQuad)
      continue
    }
    if (isFastPath && isNearestUnorm8(unit)) {
      fetchNearestUnorm8(result, firstQuad, endQuad)
      continue
    }
    prefetchIfLarge(unit, endQuad)
    if (unit.storage === Storage.Unorm8) fetchUnorm8(result, firstQuad, endQuad)
    else if (unit.storage === Storage.Fixed16) fetchFixed16(result, firstQuad, endQuad)
    else if (unit.storage === Storage.Float) fetchFloat(result, firstQuad, endQuad)
    else fetchSingleChannel(unit, references, result, firstQuad, endQuad)
    if (usesBorder(unit)) addBorderColor(unit, references, result, firstQuad, endQuad)
  }
}

/** Returns a copy of `unit`, in scratch memory, with nearest filters and no LOD bias or clamps. */
function createNearestUnit(unit: TextureUnit): TextureUnit {
  const copy = changetype<TextureUnit>(getScratchSlot(ScratchSlot.Unit))
  memory.copy(changetype<usize>(copy), changetype<usize>(unit), offsetof<TextureUnit>())
  copy.mipFilter = MipFilter.Nearest
  copy.magNearest = copy.minNearest = true
  copy.lodBias = copy.lodMin = 0
  copy.lodMax = copy.lastLevel
  return copy
}

/** textureGather: four nearest lookups, in OpenGL's order: bottom left, bottom right, top right, top left. */
function gatherTexels(
  unit: TextureUnit,
  addressing: Addressing,
  extras: usize,
  references: usize,
  result: usize,
  quadCount: i32,
): void {
  const channel = references ? 0 : load<i32>(getRegister(extras, Extra.Level)) & 3
  addressing.hasFootprintPerQuad = true
  computeFootprintsAtLodZero(unit, (quadCount + 3) >> 2)
  for (let index = 0; index < 4; index++) {
    addressing.gatherTexel = index < 2 ? index + 2 : 3 - index
    filterTexels(unit, addressing, references, getScratchRegisters(), quadCount)
    memory.copy(getRegister(result, index), getRegister(getScratchRegisters(), channel), quadCount << 4)
  }
}

/** texelFetch: a nearest lookup at the texel center, with a zero border. Layers and faces are addressed as depth. */
function fetchTexels(unit: TextureUnit, addressing: Addressing, extras: usize, result: usize, quadCount: i32): void {
  const base = getLevel(unit.levelsAddress, 0)
  const centers = getScratchRegisters()
  const axisCount = unit.kind === TextureKind.Planar ? 2 : 3
  // A layer has no offset.
  const offsetCount = !addressing.offsets ? 0 : unit.kind === TextureKind.Volume ? 3 : 2
  for (let laneOffset = 0; laneOffset < quadCount << 4; laneOffset += 4) {
    const levelIndex = load<u32>(getRegister(extras, Extra.Level) + laneOffset)
    const hasLevel = levelIndex <= <u32>unit.lastLevel
    const level = changetype<usize>(hasLevel ? getLevel(unit.levelsAddress, levelIndex) : base)
    for (let axis = 0; axis < axisCount; axis++) {
      let texel = <f32>load<i32>(getRegister(addressing.coordinates, axis) + laneOffset)
      if (axis < offsetCount) texel += load<f32>(getRegister(addressing.offsets, axis) + laneOffset)
      const size = load<f32>(level + (axis << 2), offsetof<Level>('width'))
      store<f32>(getRegister(centers, axis) + laneOffset, hasLevel ? (texel + 0.5) / size : <f32>Infinity)
    }
    store<f32>(getRegister(centers, 3) + laneOffset, <f32>levelIndex)
  }
  if (axisCount === 3) unit.kind = TextureKind.Volume
  unit.addressU = unit.addressV = unit.addressW = WrapMode.Border
  unit.border = splat(0)
  addressing.coordinates = centers
  addressing.offsets = 0
  computeFootprintsFromLods(unit, getRegister(centers, 3), quadCount)
  filterTexels(unit, addressing, 0, result, quadCount)
}

/** Samples `quadCount` quads of coordinates; lookup.ts describes the registers. `result` must not overlap them. */
export function sampleBatch(
  unit: TextureUnit,
  lookup: Lookup,
  coordinates: usize,
  extras: usize,
  result: usize,
  quadCount: i32,
): void {
  const pattern = unit.pattern
  const kind = lookup & Lookup.Kind
  const addressing = initializeAddressing(lookup, coordinates, extras)
  const references = lookup & Lookup.WithCompare ? getRegister(extras, Extra.Reference) : 0
  if (pattern) samplePattern(pattern, coordinates, result, quadCount)
  else if (kind === Lookup.Fetch) fetchTexels(createNearestUnit(unit), addressing, extras, result, quadCount)
  else if (kind === Lookup.Gather)
    gatherTexels(createNearestUnit(unit), addressing, extras, references, result, quadCount)
  else if (unit.sumsAddress) sampleSummedArea(unit, lookup, coordinates, extras, result, quadCount)
  else {
    computeFootprints(unit, kind, addressing, extras, quadCount)
    filterTexels(unit, addressing, references, result, quadCount)
  }
  if (isObserved) onLookup(unit, lookup, coordinates, extras, result, quadCount)
}
