import type { Program } from '../../base/program.ts'
import type { Node } from '../ir/node.ts'
import type { ProgramIr } from '../ir/types.ts'
import { describeProgram } from './describe-program.ts'
import { type LinkedProgram, linkProgram } from './link.ts'
import { writeWasm } from './wasm/module.ts'
import { MAX_TEMPORARIES } from './wasm/register-allocator.ts'

/** Its coordinates, extra operands and results. */
const MAX_LOOKUP_TEMPORARIES = 24

/** An upper bound on the registers that `node` needs. */
function countTemporaries(node: Node): number {
  if (node.op === 'sample') return MAX_LOOKUP_TEMPORARIES
  if (node.op === 'table') return node.values.length
  return node.op === 'clear' ? node.array.length + 2 : 2
}

function mayExceedTemporaries({ vertex, fragment }: LinkedProgram): boolean {
  return [vertex, fragment].some(
    ({ nodes }) => nodes.reduce((sum, node) => sum + countTemporaries(node), 0) > MAX_TEMPORARIES,
  )
}

/** Releases `linked` once its code is emitted. */
function deferEmission(linked: LinkedProgram): () => ReturnType<typeof writeWasm> {
  let state: LinkedProgram | ReturnType<typeof writeWasm> = linked
  return () => {
    if (!('wasm' in state)) state = writeWasm(state)
    return state
  }
}

/**
 * Optimizes `ir`, and emits its WASM when `wasm` or `temporaryCount` is first read. Every error is thrown by this call.
 * Spreading the result reads both.
 */
export function compileLazily(ir: ProgramIr): Omit<Program, 'glsl'> & { operationCount: number } {
  const linked = linkProgram(ir)
  const getCode = deferEmission(linked)
  if (mayExceedTemporaries(linked)) getCode()
  return {
    ...describeProgram(ir, linked),
    operationCount: linked.vertex.nodes.length + linked.fragment.nodes.length,
    get wasm() {
      return getCode().wasm
    },
    get temporaryCount() {
      return getCode().temporaryCount
    },
  }
}
