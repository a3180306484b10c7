// The sampler's fast paths skip steps and reuse scratch memory, so an inspected lookup is replayed with a texel offset
// of zero. That selects the generic path, which returns the same bytes and leaves its footprints and taps in scratch
// memory.

import type { ScalarType } from '../../base/program.ts'
import type { LookupReport, TapReport } from '../../base/reports.ts'
import { Addressing, Extra, Footprint, FRACTION_BITS, Lookup, REGISTER_BYTES } from '../generated/layout.ts'
import { DeviceTexture } from '../texture/texture.ts'
import type { SampledTexture } from '../texture/unit.ts'
import { type CoreMemory, getRegisterAddress } from './core-memory.ts'
import { readTaps } from './taps.ts'

export interface TextureUnitInfo {
  readonly binding: SampledTexture
  readonly name: string
  /** The scalar type of its texels. Default `float`. */
  readonly type?: ScalarType
}

/** The arguments of `sampleBatch`. */
type SampleCall = Readonly<Record<'unit' | 'lookup' | 'coordinates' | 'extras' | 'result' | 'quadCount', number>>

/** In the order of `Lookup`. */
const LOOKUP_KINDS = ['implicit', 'bias', 'level', 'gradient', 'fetch', 'gather'] as const

/** A completed `sampleBatch` call: one texture lookup for each lane. */
export class LookupBatch {
  readonly name: string
  readonly laneCount: number
  /** Whether it reads mip levels through taps, and so has a footprint. */
  readonly isFiltered: boolean
  private readonly memory: CoreMemory
  private readonly binding: SampledTexture
  private readonly type: ScalarType
  private readonly call: SampleCall
  private readonly kind: LookupReport['kind']

  constructor(memory: CoreMemory, { binding, name, type = 'float' }: TextureUnitInfo, call: SampleCall) {
    this.memory = memory
    this.binding = binding
    this.type = type
    this.call = call
    this.name = name
    this.laneCount = 4 * call.quadCount
    this.kind = LOOKUP_KINDS[call.lookup & Lookup.Kind]
    const isFetchOrGather = this.kind === 'fetch' || this.kind === 'gather'
    this.isFiltered = binding.texture instanceof DeviceTexture && (isFetchOrGather || !binding.sampler.summedArea)
  }

  /** Writes each lane's level of detail or anisotropic probe count to `output`. */
  readMetric(metric: 'lod' | 'anisotropy', output: Float32Array): void {
    const { getLod, getAnisotropy } = this.replay(0, this.call.quadCount)
    const getValue = metric === 'lod' ? getLod : getAnisotropy
    for (let lane = 0; lane < this.laneCount; lane++) output[lane] = getValue(lane)
  }

  createReport(lane: number): LookupReport {
    const { memory, kind } = this
    const { lookup, coordinates, extras, result } = this.call
    const axisCount = this.binding.texture.kind === '2d' ? 2 : 3
    const readCoordinate = (axis: number) =>
      memory[kind === 'fetch' ? 'readInt' : 'readFloat'](getRegisterAddress(coordinates, axis) + 4 * lane)
    const reference =
      lookup & Lookup.WithCompare ? memory.readFloat(getRegisterAddress(extras, Extra.Reference) + 4 * lane) : null
    return {
      texture: this.name,
      kind,
      coordinates: [0, 1, 2].slice(0, axisCount).map(readCoordinate),
      gradients: this.readGradients(lane),
      reference,
      ...this.readFiltering(lane),
      result: memory.readColor(result, lane, this.type),
    }
  }

  private readFiltering(lane: number): { lod: number | null; anisotropy: number; taps: TapReport[] } {
    if (!this.isFiltered) return { lod: null, anisotropy: 1, taps: [] }
    const { getLod, getAnisotropy } = this.replay(lane >> 2, 1)
    const taps = this.kind === 'gather' ? [] : readTaps(this.memory, this.call.unit, lane & 3, this.type)
    return { lod: getLod(lane & 3), anisotropy: getAnisotropy(lane & 3), taps }
  }

  private readGradients(lane: number): LookupReport['gradients'] {
    const { memory, kind } = this
    const { coordinates, extras } = this.call
    const axisCount = this.binding.texture.kind.startsWith('2d') ? 2 : 3
    if (kind === 'gradient') {
      const [x, y] = [Extra.GradientX, Extra.GradientY].map((register) =>
        memory.readVector(getRegisterAddress(extras, register), axisCount, lane),
      )
      return { x, y }
    }
    if (kind !== 'implicit' && kind !== 'bias') return null
    const [topLeft, ...neighbors] = [0, 1, 2].map((laneInQuad) =>
      memory.readVector(coordinates, axisCount, (lane & ~3) + laneInQuad),
    )
    const [x, y] = neighbors.map((point) => point.map((value, axis) => Math.fround(value - topLeft[axis])))
    return { x, y }
  }

  /** Replays the lookup for `quadCount` quads. The returned functions take lane indices relative to `firstQuad`. */
  private replay(firstQuad: number, quadCount: number) {
    const { memory } = this
    const { unit, lookup, coordinates, extras } = this.call
    const { lookupRegistersAddress, heap, instance } = memory
    const byteOffset = 16 * firstQuad
    for (let index = 0; index < Extra.Count; index++) {
      const [source, destination] = [
        getRegisterAddress(extras + byteOffset, index),
        getRegisterAddress(lookupRegistersAddress, index),
      ]
      const isProvided = index >= Extra.Offset ? lookup & Lookup.WithOffset : lookup !== Lookup.Implicit
      if (isProvided) heap.bytes.copyWithin(destination, source, source + 16 * quadCount)
      else heap.bytes.fill(0, destination, destination + 16 * quadCount)
    }
    const result = lookupRegistersAddress + Extra.Count * REGISTER_BYTES
    instance.exports.setObserved(0)
    instance.exports.sampleBatch(
      unit,
      lookup | Lookup.WithOffset,
      coordinates + byteOffset,
      lookupRegistersAddress,
      result,
      quadCount,
    )
    instance.exports.setObserved(1)

    const addressing = memory.getScratchAddress('addressing')
    const footprints = memory.getScratchAddress('footprints')
    const shift = heap.bytes[addressing + Addressing.hasFootprintPerQuad] ? 2 : 0
    const isAnisotropic = heap.bytes[addressing + Addressing.isAnisotropic]
    const getFootprintAddress = (field: number, lane: number) =>
      getRegisterAddress(footprints, field) + 4 * (lane >> shift)
    return {
      getLod: (lane: number) =>
        memory.readInt(getFootprintAddress(Footprint.Level, lane)) +
        memory.readInt(getFootprintAddress(Footprint.Blend, lane)) / (1 << FRACTION_BITS),
      getAnisotropy: (lane: number) =>
        isAnisotropic ? memory.readFloat(getFootprintAddress(Footprint.Probes, lane)) : 1,
    }
  }
}
