// Emits the code for one quad and tracks value locations: a WASM local in the defining batch loop, otherwise memory.

import { getOrCreate } from '../../../base/get-or-create.ts'
import { TEXTURE_WORDS } from '../../../base/program.ts'
import { REGISTER_BYTES } from '../../../device/generated/layout.ts'
import { getBits } from '../../ir/fold.ts'
import type { Node, NodeOf } from '../../ir/node.ts'
import { LANEWISE, OPCODE, SIMD } from '../../ir/opcodes.ts'
import type { Guard, Instruction, Schedule, ScheduledLoop } from '../../ir/schedule.ts'
import type { Variable } from '../../ir/types.ts'
import { Code, LOCAL, NO_RESULT, type Offset } from './code.ts'
import { emitBackEdge } from './fuel.ts'
import { type IndexedAddress, writeGather, writeScatter } from './gather-scatter.ts'
import { type OperandSource, writeOperation } from './operations.ts'
import type { RegisterAllocator, RegisterRange, RegisterRef } from './register-allocator.ts'

/** One loop over the batch's quads, or the preamble that precedes all of them. */
interface BatchLoop {
  step: number
  /** Loads slots into locals before the loop. `cachedSlots` maps each slot's byte offset to its local. */
  preheader: Code
  cachedSlots: Map<number, number>
  body: Code
  /** Stores the values that later batch loops use. */
  spills: Code
}

const createBatchLoop = (step: number): BatchLoop => ({
  step,
  preheader: new Code(),
  cachedSlots: new Map(),
  body: new Code(),
  spills: new Code(),
})

const LOADS_PER_BARRIER = 8
/** About half of a CPU's vector registers. */
const MAX_CACHED_SLOTS = 9

export class QuadWriter implements OperandSource {
  /** Initializes the constant slots. */
  readonly constants = new Code()
  readonly preamble = createBatchLoop(0)
  batchLoop = this.preamble
  /** The nodes that are stored in the core's register file. */
  readonly registers = new Map<Node, RegisterRef>()
  vectorLocalCount = 1
  readonly #allocator: RegisterAllocator
  readonly divergentNodes: Set<Node>
  readonly #locals = new Map<Node, { local: number; batchLoop: BatchLoop; loop?: ScheduledLoop }>()
  readonly #remainingUses = new Map<Node, number>()
  /** Slot byte offsets, keyed by a hoisted node, a constant's bits or a table's values. */
  readonly #slots = new Map<Node | number | string, number>()
  readonly #arrays = new Map<Variable, RegisterRange>()
  #freeLocals: number[] = []
  #nextLocal: number = LOCAL.firstValue
  #loop?: ScheduledLoop
  #loadsSinceBarrier = 0
  #barrierSlot?: number

  constructor({ nodes, divergentNodes }: Schedule, outputs: readonly Node[], allocator: RegisterAllocator) {
    this.#allocator = allocator
    this.divergentNodes = divergentNodes
    // A guard's use of its condition precedes the selects' uses, so it is not counted.
    for (const node of [...nodes.flatMap(({ args }) => args), ...outputs]) {
      this.#remainingUses.set(node, (this.#remainingUses.get(node) ?? 0) + 1)
    }
  }

  get code(): Code {
    return this.batchLoop.body
  }

  beginBatchLoop(): void {
    this.batchLoop = createBatchLoop(++this.#allocator.step)
    this.#freeLocals = []
    this.#loadsSinceBarrier = 0
    this.#nextLocal = LOCAL.firstValue
  }

  push(node: Node): Code {
    const { code } = this
    if (node.op === 'constant') return this.pushBits(getBits(node))
    const location = this.#locals.get(node)
    if (location?.batchLoop === this.batchLoop) return code.getLocal(location.local)
    if (location?.batchLoop === this.preamble) {
      const slot = this.#getOrCreateSlot(node, 1, (offset) =>
        this.preamble.spills.getLocal(LOCAL.registers).getLocal(location.local).emitMemoryAccess(SIMD.store, offset),
      )
      return this.#pushSlot(slot)
    }
    if (location && !this.registers.has(node)) {
      const register: RegisterRef = { range: this.#allocator.allocateRange(1, location.batchLoop.step), index: 0 }
      location.batchLoop.spills
        .getLocal(LOCAL.quadAddress)
        .getLocal(location.local)
        .emitMemoryAccess(SIMD.store, this.#allocator.useRegister(register))
      this.registers.set(node, register)
    }
    return this.#load(LOCAL.quadAddress, this.#allocator.useRegister(this.registers.get(node) as RegisterRef))
  }

  /** Loads `bits` from a slot: V8 needs several instructions to materialize a vector constant, and one to load it. */
  pushBits(bits: number): Code {
    if (bits === 0) return this.code.pushV128([0, 0, 0, 0])
    return this.#pushSlot(this.#getConstantSlots(bits, [bits, bits, bits, bits]))
  }

  /** Pushes the mask of the lanes that need the guard's instructions. */
  pushGuardMask({ condition, side }: Guard): Code {
    return side ? this.push(condition) : this.push(condition).emitSimd(LANEWISE.bool.not)
  }

  write(instruction: Instruction): void {
    if (instruction.op === 'guard') {
      this.pushGuardMask(instruction).emitSimd(SIMD.anyTrue).emit(OPCODE.if, NO_RESULT)
      for (const inner of instruction.instructions) this.write(inner)
      this.code.emit(OPCODE.end)
    } else if (instruction.op === 'scheduledLoop') this.#writeLoop(instruction)
    else if (instruction.op !== 'constant' && !this.registers.has(instruction)) {
      this.#emitValue(instruction)
      this.#assignLocal(instruction)
      if (instruction.op === 'write')
        writeScatter(this, this.#getArrayAddress(instruction.array), instruction.args[1], instruction)
      for (const arg of instruction.args) this.#releaseLocal(arg)
      if (this.#loadsSinceBarrier >= LOADS_PER_BARRIER) this.#emitSchedulingBarrier(instruction)
    }
  }

  /**
   * V8 preserves the order of memory accesses but schedules arithmetic as late as possible, so a long block would start
   * with all its loads and spill each. A dead store of `node` forces it to be computed before later loads.
   */
  #emitSchedulingBarrier(node: Node): void {
    this.#barrierSlot ??= this.#allocator.allocateSlots(1)
    this.code.getLocal(LOCAL.registers)
    this.push(node).emitMemoryAccess(SIMD.store, this.#barrierSlot)
    this.#loadsSinceBarrier = 0
  }

  /** The first `MAX_CACHED_SLOTS` slots that a batch loop uses are loaded once, in its preheader. */
  #pushSlot(offset: number): Code {
    const { preheader, cachedSlots } = this.batchLoop
    if (!cachedSlots.has(offset) && cachedSlots.size < MAX_CACHED_SLOTS && this.batchLoop !== this.preamble) {
      const local = this.#allocateLocal()
      cachedSlots.set(offset, local)
      preheader.getLocal(LOCAL.registers).emitMemoryAccess(SIMD.load, offset).setLocal(local)
    }
    const local = cachedSlots.get(offset)
    return local === undefined ? this.#load(LOCAL.registers, offset) : this.code.getLocal(local)
  }

  #allocateLocal(): number {
    this.vectorLocalCount = Math.max(this.vectorLocalCount, this.#nextLocal + 1 - LOCAL.anyLane)
    return this.#nextLocal++
  }

  #load(base: number, offset: Offset): Code {
    this.#loadsSinceBarrier++
    return this.code.getLocal(base).emitMemoryAccess(SIMD.load, offset)
  }

  #writeLoop(loop: ScheduledLoop): void {
    const { code } = this
    for (const phi of loop.phis) {
      this.push(phi.args[0])
      this.#assignLocal(phi)
    }
    const outer = this.#loop
    this.#loop = loop
    code.emit(OPCODE.block, NO_RESULT, OPCODE.loop, NO_RESULT)
    for (const instruction of loop.instructions) this.write(instruction)
    this.push(loop.continueCondition).emitSimd(SIMD.anyTrue).emit(OPCODE.isZero, OPCODE.branchIf, 1)
    for (const instruction of loop.latch) this.write(instruction)
    for (const phi of loop.phis) this.push(phi.args[1])
    for (const phi of loop.phis.toReversed()) code.setLocal(this.#locals.get(phi)?.local as number)
    emitBackEdge(code, 1)
    code.emit(OPCODE.end)
    this.#loop = outer
  }

  #emitValue(node: Node): void {
    const [a, b, c, mask] = node.args
    switch (node.op) {
      case 'result':
        this.push(b)
        break
      case 'check':
        this.push(a)
          .emitSimd(SIMD.anyTrue)
          .emit(OPCODE.if, NO_RESULT)
          .pushI32(node.code)
          .emit(OPCODE.return, OPCODE.end)
        this.push(b)
        break
      case 'textureInfo':
        this.code
          .getLocal(LOCAL.uniforms)
          .emitMemoryAccess(SIMD.loadSplat, 4 * (node.texture.offset + TEXTURE_WORDS.indexOf(node.field)))
        break
      case 'uniform':
        writeGather(this, this.#emitUniformAddress(node), a)
        break
      case 'table': {
        const bits = node.values.map((value) => getBits({ type: node.type, value }))
        const offset = this.#getConstantSlots(bits.join(), bits)
        writeGather(this, { baseLocal: LOCAL.registers, offset, stride: 4, laneStride: 0 }, a)
        break
      }
      case 'read':
        writeGather(this, this.#getArrayAddress(node.array), b)
        break
      case 'write':
        this.push(c)
        writeGather(this, this.#getArrayAddress(node.array), b)
        this.push(mask).emitSimd(SIMD.bitSelect)
        break
      case 'clear':
        for (let index = 0; index < node.array.length; index++) {
          this.code.getLocal(LOCAL.quadAddress)
          this.pushBits(0).emitMemoryAccess(SIMD.store, this.#getArrayAddress(node.array, index).offset)
        }
        this.pushBits(0)
        break
      default:
        writeOperation(this, node as NodeOf<'add'>)
    }
  }

  #emitUniformAddress({ uniform: { offset, isInBuffer }, base }: NodeOf<'uniform'>): IndexedAddress {
    if (!isInBuffer) return { baseLocal: LOCAL.uniforms, offset: 4 * (offset + base), stride: 4, laneStride: 0 }
    const pushWord = (index: number) =>
      this.code
        .getLocal(LOCAL.uniforms)
        .emit(OPCODE.load, 0)
        .emitLeb128(4 * index)
    pushWord(offset).emit(OPCODE.load, 0, 0)
    pushWord(offset + 1)
      .emit(OPCODE.add)
      .setLocal(LOCAL.blockAddress)
    return { baseLocal: LOCAL.blockAddress, offset: 4 * base, stride: 4, laneStride: 0 }
  }

  #getArrayAddress(array: Variable, index = 0): IndexedAddress {
    const span = getOrCreate(this.#arrays, array, () => this.#allocator.allocateRange(array.length))
    return {
      baseLocal: LOCAL.quadAddress,
      offset: this.#allocator.useRegister({ range: span, index }),
      stride: REGISTER_BYTES,
      laneStride: 4,
    }
  }

  #getOrCreateSlot(key: Node | number | string, count: number, fill: (offset: number) => void): number {
    let offset = this.#slots.get(key)
    if (offset === undefined) {
      offset = this.#allocator.allocateSlots(count)
      this.#slots.set(key, offset)
      fill(offset)
    }
    return offset
  }

  #getConstantSlots(key: number | string, words: readonly number[]): number {
    return this.#getOrCreateSlot(key, Math.ceil(words.length / 4), (offset) => {
      for (let index = 0; index < words.length; index += 4) {
        const lanes = [0, 1, 2, 3].map((lane) => words[index + lane] ?? 0)
        this.constants
          .getLocal(LOCAL.registers)
          .pushV128(lanes)
          .emitMemoryAccess(SIMD.store, offset + 4 * index)
      }
    })
  }

  /** Pops the stack into a local allocated to `node`. */
  #assignLocal(node: Node): void {
    const local = this.#freeLocals.pop() ?? this.#allocateLocal()
    this.#locals.set(node, { local, batchLoop: this.batchLoop, loop: this.#loop })
    this.code.setLocal(local)
  }

  /** Frees the local of `node` after its last use, unless that use is in an inner loop, which reads it again. */
  #releaseLocal(node: Node): void {
    const remainingUses = (this.#remainingUses.get(node) as number) - 1
    this.#remainingUses.set(node, remainingUses)
    const location = this.#locals.get(node)
    if (remainingUses === 0 && location?.batchLoop === this.batchLoop && location.loop === this.#loop)
      this.#freeLocals.push(location.local)
  }
}
