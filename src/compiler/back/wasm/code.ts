import { OPCODE, SIMD } from '../../ir/opcodes.ts'

/** A byte offset, or a callback that resolves it after register allocation. */
export type Offset = number | (() => number)

/** Local indices of a stage function: four parameters, the i32 locals, then the v128 locals. */
export const LOCAL = {
  registers: 0,
  uniforms: 1,
  quadCount: 2,
  fuel: 3,
  quadAddress: 4,
  endAddress: 5,
  cursor: 6,
  listEnd: 7,
  blockAddress: 8,
  anyLane: 9,
  firstValue: 10,
} as const

export const NO_RESULT = 0x40

/** Encodes a non-negative `value`. If `isSigned`, the sign bit of the last 7-bit group stays clear. */
export function encodeLeb128(value: number, isSigned = false): number[] {
  return value < (isSigned ? 64 : 128) ? [value] : [(value & 127) | 128, ...encodeLeb128(value >>> 7, isSigned)]
}

/** An instruction sequence. `append` stores a reference, so the appended sequence can still grow. */
export class Code {
  readonly #parts: (number | Code | (() => number[]))[] = []

  get isEmpty(): boolean {
    return this.#parts.length === 0
  }

  emit(...bytes: number[]): this {
    this.#parts.push(...bytes)
    return this
  }

  append(code: Code): this {
    this.#parts.push(code)
    return this
  }

  emitLeb128(value: Offset, isSigned = false): this {
    if (typeof value === 'number') return this.emit(...encodeLeb128(value, isSigned))
    this.#parts.push(() => encodeLeb128(value(), isSigned))
    return this
  }

  getLocal(localIndex: number): this {
    return this.emit(OPCODE.getLocal).emitLeb128(localIndex)
  }

  setLocal(localIndex: number): this {
    return this.emit(OPCODE.setLocal).emitLeb128(localIndex)
  }

  pushI32(value: Offset): this {
    return this.emit(OPCODE.constant).emitLeb128(value, true)
  }

  emitSimd(opcode: number): this {
    return this.emit(OPCODE.simd).emitLeb128(opcode)
  }

  /** Emits a SIMD load or store with an alignment hint of one byte. */
  emitMemoryAccess(opcode: number, offset: Offset): this {
    return this.emitSimd(opcode).emit(0).emitLeb128(offset)
  }

  /** Pushes a constant with the four 32-bit patterns in `lanes`. */
  pushV128(lanes: readonly number[]): this {
    return this.emitSimd(SIMD.constant).emit(...new Uint8Array(Int32Array.from(lanes).buffer))
  }

  /** Selects four of the eight 32-bit lanes of the top two vectors. */
  shuffle(...lanes: number[]): this {
    return this.emitSimd(SIMD.shuffle).emit(...lanes.flatMap((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte)))
  }

  toBytes(bytes: number[] = []): number[] {
    for (const part of this.#parts) {
      if (typeof part === 'number') bytes.push(part)
      else if (part instanceof Code) part.toBytes(bytes)
      else bytes.push(...part())
    }
    return bytes
  }
}
