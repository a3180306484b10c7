// Runs the C functions of a meshoptimizer module that scripts/wrap-decoders.ts embeds.

import { TexelithError } from '../../base/error.ts'
import type { ModuleDescription } from '../../device/compile-module.ts'
import { compileLibrary, type Library } from '../texture/wasm-library.ts'

interface RuntimeExports {
  memory: WebAssembly.Memory
  __wasm_call_ctors(): void
  /** Moves the end of the heap by `byteCount`, and returns its previous address. */
  sbrk(byteCount: number): number
}

/** Addresses are signed 32-bit integers in JavaScript. */
const MAX_BUFFER_BYTES = 0x7f000000

/** One instance, whose memory is released with it. */
export class MeshoptModule<Exports> {
  readonly exports: Exports & RuntimeExports

  static async create<Exports>(library: Library, description: ModuleDescription): Promise<MeshoptModule<Exports>> {
    return new MeshoptModule(await WebAssembly.instantiate(await compileLibrary(library, description)))
  }

  private constructor({ exports }: WebAssembly.Instance) {
    this.exports = exports as unknown as Exports & RuntimeExports
    this.exports.__wasm_call_ctors()
  }

  /** Copies `inputs` into the heap, calls `callback` with the buffers' addresses, and returns a copy of the output. */
  run(
    outputBytes: number,
    inputs: readonly ArrayBufferView[],
    callback: (outputAddress: number, inputAddresses: number[]) => void,
  ): ArrayBuffer {
    const { memory, sbrk } = this.exports
    const totalBytes = inputs.reduce((sum, input) => sum + input.byteLength, outputBytes)
    if (totalBytes > MAX_BUFFER_BYTES) {
      const message = `A mesh needs ${totalBytes} bytes to process, but the limit is ${MAX_BUFFER_BYTES}. Split it.`
      throw new TexelithError('limit-exceeded', message)
    }
    const allocate = (byteCount: number) => sbrk(Math.ceil(byteCount / 16) * 16)
    const outputAddress = allocate(outputBytes)
    try {
      const inputAddresses = inputs.map(({ buffer, byteOffset, byteLength }) => {
        const address = allocate(byteLength)
        new Uint8Array(memory.buffer).set(new Uint8Array(buffer, byteOffset, byteLength), address)
        return address
      })
      callback(outputAddress, inputAddresses)
      return memory.buffer.slice(outputAddress, outputAddress + outputBytes)
    } finally {
      sbrk(outputAddress - sbrk(0))
    }
  }
}
