// Runs the third-party decoders that scripts/wrap-decoders.ts embeds. Each file gets a new instance, so its memory,
// which a corrupt file may have damaged, is released after the call.

import { TexelithError } from '../../base/error.ts'
import { getOrCreate } from '../../base/get-or-create.ts'
import { compileModule, type ModuleDescription } from '../../device/compile-module.ts'
import { createCorruptError } from './byte-reader.ts'

export interface Library {
  wasm: string
}

interface EmscriptenLibrary extends Library {
  start(options: object): Promise<unknown>
}

const DECODER_MODULE = {
  name: "this file's decoder",
  remedy: "Allow 'wasm-unsafe-eval', or convert the file to PNG or DDS, which need no WebAssembly to load.",
}

const compiled = new WeakMap<Library, Promise<WebAssembly.Module>>()

export function compileLibrary(
  library: Library,
  description: ModuleDescription = DECODER_MODULE,
): Promise<WebAssembly.Module> {
  return getOrCreate(compiled, library, () => compileModule(Uint8Array.fromBase64(library.wasm), description))
}

interface StartOptions {
  description?: ModuleDescription
  /** For libavif and Draco: called before the module's memory grows to `byteCount`. It throws to prevent that. */
  checkHeapSize?(byteCount: number): void
}

/** Instantiates an Emscripten module. `messages` collects the lines that it prints. */
export async function startLibrary<Exports>(library: EmscriptenLibrary, { description, checkHeapSize }: StartOptions) {
  const module = await compileLibrary(library, description)
  const messages: string[] = []
  const print = (line: string) => messages.push(line)
  const exports = await library.start({
    print,
    printErr: print,
    checkHeapSize,
    instantiateWasm(imports: WebAssembly.Imports, onInstantiated: (instance: WebAssembly.Instance) => void) {
      const instance = new WebAssembly.Instance(module, imports)
      onInstantiated(instance)
      return instance.exports
    },
  })
  return { exports: exports as Exports, messages }
}

/**
 * Instantiates an Emscripten module and calls `callback` with it and its printed lines. Failures become `corrupt-file`.
 */
export async function withLibrary<Exports, Result>(
  container: string,
  library: EmscriptenLibrary,
  callback: (exports: Exports, messages: readonly string[]) => Result,
  options: StartOptions = {},
): Promise<Result> {
  const { exports, messages } = await startLibrary<Exports>(library, options)
  try {
    return callback(exports, messages)
  } catch (cause) {
    if (cause instanceof TexelithError) throw cause
    throw createCorruptError(container, messages.at(-1) ?? 'its decoder failed', cause)
  }
}
