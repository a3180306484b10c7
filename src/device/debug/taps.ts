// Decodes the sampler's taps (addresses and fixed-point weights) into texel coordinates, weights and colors.

import type { ScalarType } from '../../base/program.ts'
import type { TapReport, TexelReport } from '../../base/reports.ts'
import type { Vec4Tuple } from '../../base/values.ts'
import { Level, Storage, TAP_BYTES, Tap, TextureKind, TextureUnit, WEIGHT_BITS } from '../generated/layout.ts'
import { getStorageBytes } from '../texture/format.ts'
import { LEVEL_STRUCT_BYTES } from '../texture/level.ts'
import type { CoreMemory } from './core-memory.ts'

function readTexel(memory: CoreMemory, storage: number, address: number, type: ScalarType): Vec4Tuple {
  const { view } = memory.heap
  if (storage === Storage.Single) return [memory.readScalar(address, type), 0, 0, 1]
  const readChannel = (index: number) => {
    if (storage === Storage.Unorm8) return view.getUint8(address + index) / 255
    if (storage === Storage.Fixed16) return view.getInt16(address + 2 * index, true) / 0x7fff
    return memory.readScalar(address + 4 * index, type)
  }
  return [readChannel(0), readChannel(1), readChannel(2), readChannel(3)]
}

/** The index of the mip level whose storage contains `address`. */
function findLevelIndex(memory: CoreMemory, levelsAddress: number, address: number): number {
  for (let index = 0, levelAddress = levelsAddress; ; index++, levelAddress += LEVEL_STRUCT_BYTES) {
    const offset = address - memory.readInt(levelAddress + Level.gutterOrigin)
    if (
      offset >= 0 &&
      offset < memory.readFloat(levelAddress + Level.sliceCount) * memory.readInt(levelAddress + Level.slicePitch)
    )
      return index
  }
}

/** Decodes the lane of a `Tap` at `tapAddress`. Returns null if all four weights are zero. */
function readTap(memory: CoreMemory, unitAddress: number, tapAddress: number, type: ScalarType): TapReport | null {
  const weightedTexels = [0, 1, 2, 3].flatMap((texelIndex) => {
    const [right, down] = [texelIndex & 1, texelIndex >> 1]
    const weight = memory.heap.view.getInt16(tapAddress + (down ? Tap.bottomWeights : Tap.topWeights) + 2 * right, true)
    return weight > 0 ? { right, down, weight: weight / (1 << WEIGHT_BITS) } : []
  })
  if (weightedTexels.length === 0) return null

  const topAddress = memory.readInt(tapAddress + Tap.top)
  const levelsAddress = memory.readInt(unitAddress + TextureUnit.levelsAddress)
  const index = findLevelIndex(memory, levelsAddress, topAddress)
  const levelAddress = levelsAddress + index * LEVEL_STRUCT_BYTES
  const [originAddress, pitch, slicePitch, storage] = [
    Level.gutterOrigin,
    Level.pitch,
    Level.slicePitch,
    Level.storage,
  ].map((field) => memory.readInt(levelAddress + field))
  const texelStride = getStorageBytes(storage)
  const sliceOffset = (topAddress - originAddress) % slicePitch
  // Padded coordinates include the one-texel gutter, which repeats the opposite edge except on a cube face.
  const isCube = memory.readInt(unitAddress + TextureUnit.kind) === TextureKind.Cube
  const toTexelCoordinate = (padded: number, size: number) => (isCube ? padded - 1 : (padded - 1 + size) % size)
  const texels = weightedTexels.map(
    ({ right, down, weight }): TexelReport => ({
      x: toTexelCoordinate((sliceOffset % pitch) / texelStride + right, memory.readFloat(levelAddress + Level.width)),
      y: toTexelCoordinate(Math.floor(sliceOffset / pitch) + down, memory.readFloat(levelAddress + Level.height)),
      weight,
      color: readTexel(memory, storage, topAddress + right * texelStride + down * pitch, type),
    }),
  )
  const weight = texels.reduce((sum, texel) => sum + texel.weight, 0)
  return { level: index, layer: Math.floor((topAddress - originAddress) / slicePitch), weight, texels }
}

/** The taps of `lane`, sorted by mip level. The last lookup must have been a replay of a single quad. */
export function readTaps(memory: CoreMemory, unitAddress: number, lane: number, type: ScalarType): TapReport[] {
  const taps: TapReport[] = []
  const endAddress = memory.readInt(memory.getScratchAddress('tapEnds'))
  for (let address = memory.getScratchAddress('taps'); address < endAddress; address += TAP_BYTES) {
    const tap = readTap(memory, unitAddress, address + 4 * lane, type)
    if (tap) taps.push(tap)
  }
  return taps.sort((a, b) => a.level - b.level)
}
