import type { ScalarType } from '../../base/program.ts'
import type { Vec4Tuple } from '../../base/values.ts'
import * as core from '../generated/layout.ts'
import type { Heap } from '../memory/heap.ts'
import type { LinearAllocator } from '../memory/linear-allocator.ts'
import { ControlWord } from '../threads/control.ts'
import type { CoreInstance } from '../threads/core-instance.ts'

/** The address of register `index` in the register file at `baseAddress`. */
export const getRegisterAddress = (baseAddress: number, index: number): number =>
  baseAddress + index * core.REGISTER_BYTES

/** Reads the core's memory while the core is inside an observer hook. */
export class CoreMemory {
  readonly instance: CoreInstance
  readonly heap: Heap
  /** The address of the registers for replayed lookups: the extra operands, then the RGBA result. */
  readonly lookupRegistersAddress: number
  private readonly scratchMapAddress: number

  constructor(instance: CoreInstance, allocator: LinearAllocator) {
    this.instance = instance
    this.heap = allocator.heap
    this.lookupRegistersAddress = allocator.allocate((core.Extra.Count + 4) * core.REGISTER_BYTES)
    this.scratchMapAddress = allocator.allocate(core.ScratchMap.bytes)
  }

  readInt(address: number): number {
    return this.heap.ints[address >> 2]
  }

  readFloat(address: number): number {
    return this.heap.floats[address >> 2]
  }

  readScalar(address: number, type: ScalarType): number {
    if (type === 'float') return this.readFloat(address)
    const bits = this.readInt(address)
    return type === 'bool' ? bits & 1 : type === 'uint' ? bits >>> 0 : bits
  }

  /** Reads one lane of `count` consecutive registers, starting at `baseAddress`. */
  readVector(baseAddress: number, count: number, lane: number, type: ScalarType = 'float'): number[] {
    return Array.from({ length: count }, (_, index) =>
      this.readScalar(getRegisterAddress(baseAddress, index) + 4 * lane, type),
    )
  }

  readColor(baseAddress: number, lane: number, type?: ScalarType): Vec4Tuple {
    const [red, green, blue, alpha] = this.readVector(baseAddress, 4, lane, type)
    return [red, green, blue, alpha]
  }

  /** The address of an area of this thread's scratch memory, for the running job. */
  getScratchAddress(area: keyof core.ScratchMapFields): number {
    this.instance.exports.describeScratch(this.scratchMapAddress)
    return this.readInt(this.scratchMapAddress + core.ScratchMap[area])
  }

  /** The address of the running pass's draw packets. */
  get packetsAddress(): number {
    return this.readInt(this.instance.control[ControlWord.arguments] + core.Pass.packetsAddress)
  }
}
