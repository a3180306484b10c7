// Installs programs in every thread's function table.

import { TexelithError } from '../../base/error.ts'
import type { Program, ProgramAttribute, ProgramTexture } from '../../base/program.ts'
import { compileModuleSync } from '../compile-module.ts'
import { getProgramSlot, KERNELS, type KernelName } from '../threads/core-instance.ts'
import type { Pool } from '../threads/pool.ts'

/** What the device needs of a program: a compiled `Program`, or a kernel of the core with the same description. */
export interface DeviceProgram
  extends Pick<
    Program,
    'key' | 'uniformBlocks' | 'reads' | 'discards' | 'writesDepth' | 'writesPointSize' | 'temporaryCount'
  > {
  readonly attributes: readonly Pick<ProgramAttribute, 'size'>[]
  readonly textures?: readonly Pick<ProgramTexture, 'offset'>[]
  readonly varyings: Omit<Program['varyings'], 'scalars'>
  /** `null` writes the first output to every color attachment. */
  readonly colorOutputCount: number | null
  /** Exactly one of these two is set. */
  readonly wasm?: Program['wasm']
  readonly kernel?: KernelName
  readonly loops?: readonly string[]
  /** Whether the vertex stage reads neither the vertex index nor the instance index. */
  readonly ignoresVertexIndices?: boolean
}

/** A full table is emptied, so memory stays bounded under an unbounded sequence of programs. */
const MAX_PROGRAMS = 256
const KERNEL_NAMES = /* @__PURE__ */ Object.keys(KERNELS)

const PROGRAM_MODULE = {
  name: 'an effect',
  remedy: "Effects are compiled at run time: allow 'wasm-unsafe-eval', or use the built-in materials.",
}

export class ProgramTable {
  private readonly pool: Pool
  private readonly slots = new Map<string, number>()
  private readonly loopLocations = new Map<number, DeviceProgram['loops']>()

  constructor(pool: Pool) {
    this.pool = pool
  }

  /** Whether installing `program` would replace programs that recorded draws may use. */
  wouldEvict({ key, kernel }: DeviceProgram): boolean {
    return !kernel && this.slots.size === MAX_PROGRAMS && !this.slots.has(key)
  }

  /** Returns the table index of the program's vertex stage. */
  install(program: DeviceProgram): number {
    if (!program.wasm) return getProgramSlot(KERNEL_NAMES.indexOf(program.kernel as KernelName))
    if (this.wouldEvict(program)) this.slots.clear()
    let slot = this.slots.get(program.key)
    if (slot === undefined) {
      slot = getProgramSlot(KERNEL_NAMES.length + this.slots.size)
      this.pool.installExtension({ module: compileModuleSync(program.wasm, PROGRAM_MODULE), slot })
      this.slots.set(program.key, slot)
      this.loopLocations.set(slot, program.loops)
    }
    return slot
  }

  hasLoops(slot: number): boolean {
    return !!this.loopLocations.get(slot)?.length
  }

  /** The error for the nonzero status that a stage of the program in `slot` returned. */
  createError(slot: number, status: number): TexelithError {
    const location = this.loopLocations.get(slot)?.at(status > 0 ? status - 1 : 0)
    return new TexelithError(
      'loop-budget',
      `${location}: this loop ran past the iteration budget. Check that it ends for every pixel.`,
    )
  }
}
