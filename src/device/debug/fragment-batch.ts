import type { ShadedFragment } from '../../base/reports.ts'
import {
  DrawPacket,
  FRAGMENT_QUAD_BYTES,
  FragmentQuad,
  Meshlet,
  PRIMITIVE_BITS,
  PrimitiveField,
  Register,
} from '../generated/layout.ts'
import { type CoreMemory, getRegisterAddress } from './core-memory.ts'
import type { NamedVarying } from './varyings.ts'

/** A batch of shaded fragment quads of one draw call. Lane `4 * i + j` is pixel `j` of quad `i`. */
export class FragmentBatch {
  readonly pipelineAddress: number
  readonly laneCount: number
  private readonly memory: CoreMemory
  private readonly registersAddress: number
  private readonly quadsAddress: number

  constructor(memory: CoreMemory, packetAddress: number, quadsAddress: number, endAddress: number) {
    this.memory = memory
    this.pipelineAddress = memory.readInt(packetAddress + DrawPacket.pipeline)
    this.quadsAddress = quadsAddress
    this.laneCount = (4 * (endAddress - quadsAddress)) / FRAGMENT_QUAD_BYTES
    this.registersAddress = memory.getScratchAddress('registers')
  }

  /** The lane's coverage mask: bit `i` is set if it writes sample `i`. */
  getCoverage(lane: number): number {
    const bits = this.memory.heap.view.getUint16(this.getQuadAddress(lane) + FragmentQuad.coverage, true) >> (lane & 3)
    return (bits & 1) | ((bits >> 3) & 2) | ((bits >> 6) & 4) | ((bits >> 9) & 8)
  }

  getPixelX(lane: number): number {
    return Math.floor(this.readFloat(Register.Position, lane))
  }

  getPixelY(lane: number): number {
    return Math.floor(this.readFloat(Register.Position + 1, lane))
  }

  readFloat(index: number, lane: number): number {
    return this.memory.readFloat(this.getLaneAddress(index, lane))
  }

  readVarying({ components, type, scale }: NamedVarying, lane: number): (number | null)[] {
    const scaleValue = scale ? this.readFloat(scale.register, lane) : 1
    const factor = scale?.isInverse ? scaleValue : 1 / scaleValue
    return components.map((index) => {
      if (index === null) return null
      const value = this.memory.readScalar(this.getLaneAddress(index, lane), type)
      return type === 'float' ? Math.fround(value * factor) : value
    })
  }

  readFragment(lane: number, varyings: readonly NamedVarying[], writesDepth: boolean): ShadedFragment {
    const { memory } = this
    const { packetAddress, meshletAddress, primitiveIndex } = this.locatePrimitive(lane)
    return {
      instance: memory.readInt(packetAddress + DrawPacket.instanceIndex),
      triangle: memory.readInt(meshletAddress + Meshlet.firstPrimitive) + primitiveIndex,
      frontFacing: memory.readInt(this.getLaneAddress(Register.FrontFacing, lane)) !== 0,
      coverage: this.getCoverage(lane),
      depth: this.readFloat(writesDepth ? Register.Depth : Register.Position + 2, lane),
      varyings: Object.fromEntries(varyings.map((varying) => [varying.name, this.readVarying(varying, lane)])),
      color: memory.readColor(getRegisterAddress(this.registersAddress, Register.Color), lane),
    }
  }

  /** The index in the vertex buffers of each vertex of the lane's primitive. */
  readVertexIndices(lane: number, verticesPerPrimitive: number): number[] {
    const { memory } = this
    const { packetAddress, meshletAddress, primitiveIndex } = this.locatePrimitive(lane)
    const baseVertex = memory.readInt(packetAddress + DrawPacket.baseVertex)
    const vertexIndicesAddress = memory.readInt(meshletAddress + Meshlet.vertexIndicesAddress)
    const firstAddress =
      memory.readInt(meshletAddress + Meshlet.indicesAddress) + 2 * verticesPerPrimitive * primitiveIndex
    return Array.from({ length: verticesPerPrimitive }, (_, vertex) => {
      const meshletVertex = memory.heap.view.getUint16(firstAddress + 2 * vertex, true)
      return (baseVertex + memory.readInt(vertexIndicesAddress + 4 * meshletVertex)) >>> 0
    })
  }

  /** `primitiveIndex` is relative to the meshlet. */
  private locatePrimitive(lane: number) {
    const { memory } = this
    const key = memory.readInt(
      memory.readInt(this.getQuadAddress(lane) + FragmentQuad.primitive) + 16 * PrimitiveField.Key,
    )
    const packetAddress = memory.packetsAddress + (key >>> PRIMITIVE_BITS) * DrawPacket.bytes
    const meshletAddress = memory.readInt(packetAddress + DrawPacket.meshlet)
    return { packetAddress, meshletAddress, primitiveIndex: key & ((1 << PRIMITIVE_BITS) - 1) }
  }

  private getLaneAddress(index: number, lane: number): number {
    return getRegisterAddress(this.registersAddress, index) + 4 * lane
  }

  private getQuadAddress(lane: number): number {
    return this.quadsAddress + (lane >> 2) * FRAGMENT_QUAD_BYTES
  }
}
