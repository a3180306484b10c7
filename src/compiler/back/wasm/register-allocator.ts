import { getOrCreate } from '../../../base/get-or-create.ts'
import { REGISTER_BYTES, Register } from '../../../device/generated/layout.ts'
import { createTooLargeError } from '../../ir/graph.ts'

export const MAX_TEMPORARIES = 20_000

/** Consecutive registers, live from `firstStep` to `lastStep`. `assignRegisters` sets a temporary's `firstRegister`. */
export interface RegisterRange {
  firstRegister: number
  readonly length: number
  firstStep: number
  lastStep: number
}

/** Register `index` of `range`. */
export interface RegisterRef {
  range: RegisterRange
  index: number
}

/** References a predefined input or output register. */
export function getFixedRegister(index: number): RegisterRef {
  return { range: { firstRegister: index, length: 1, firstStep: 0, lastStep: 0 }, index: 0 }
}

/** Allocates a stage's temporary registers: first the slots of batch-uniform values, then reusable ranges. */
export class RegisterAllocator {
  /** The index of the current batch loop or sampler call. */
  step = 0
  #slotCount = 0
  readonly #ranges: RegisterRange[] = []

  /** Returns the byte offset of `count` new 16-byte slots. */
  allocateSlots(count: number): number {
    this.#slotCount += count
    return Register.Temporary * REGISTER_BYTES + 16 * (this.#slotCount - count)
  }

  allocateRange(length: number, firstStep = this.step): RegisterRange {
    const allocateRange: RegisterRange = { firstRegister: 0, length, firstStep, lastStep: this.step }
    this.#ranges.push(allocateRange)
    return allocateRange
  }

  /** Extends the register's live range to the current step, and returns a callback for its byte offset. */
  useRegister({ range: allocateRange, index }: RegisterRef): () => number {
    allocateRange.lastStep = this.step
    return () => (allocateRange.firstRegister + index) * REGISTER_BYTES
  }

  /** Extends the ranges that are live into the loop that began at `firstStep` to its end, the current step. */
  extendLiveRanges(firstStep: number): void {
    for (const allocateRange of this.#ranges)
      if (allocateRange.firstStep < firstStep && allocateRange.lastStep >= firstStep) allocateRange.lastStep = this.step
  }

  /** Assigns registers by linear scan and returns the temporary count. Reuse keeps the batch in the L1 cache. */
  assignRegisters(): number {
    let count = Math.ceil((16 * this.#slotCount) / REGISTER_BYTES)
    const assignedByLength = new Map<number, RegisterRange[]>()
    for (const allocateRange of this.#ranges.toSorted((a, b) => a.firstStep - b.firstStep)) {
      const candidates = getOrCreate(assignedByLength, allocateRange.length, () => [])
      const freeIndex = candidates.findIndex(({ lastStep }) => lastStep < allocateRange.firstStep)
      allocateRange.firstRegister = freeIndex < 0 ? Register.Temporary + count : candidates[freeIndex].firstRegister
      candidates[freeIndex < 0 ? candidates.length : freeIndex] = allocateRange
      if (freeIndex < 0) count += allocateRange.length
      if (count > MAX_TEMPORARIES) throw createTooLargeError(`has more than ${MAX_TEMPORARIES} live scalars`)
    }
    return count
  }
}
