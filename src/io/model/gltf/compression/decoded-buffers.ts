import type { JSONDocument } from '@gltf-transform/core'
import type { ModelBudget } from '../../budget.ts'
import { OBJECT_BYTES } from '../charge-objects.ts'
import type { BufferRange } from '../check-structure.ts'

/** For the error on a host that forbids compiling WebAssembly. */
export const GEOMETRY_DECODER = {
  name: "this model's geometry decoder",
  remedy: "Allow 'wasm-unsafe-eval', or export the model without compression.",
}

/** Charges `byteLength`, then adds the result of `decode` to the document as a new buffer. Returns its range. */
export function addDecodedBuffer(
  { json, resources }: JSONDocument,
  budget: ModelBudget,
  byteLength: number,
  decode: () => ArrayBuffer,
): BufferRange {
  budget.charge(byteLength + OBJECT_BYTES, 'decompressed geometry')
  json.buffers ??= []
  const buffer = json.buffers.length
  const uri = `decoded:${buffer}`
  resources[uri] = new Uint8Array(decode(), 0, byteLength)
  json.buffers.push({ uri, byteLength })
  return { buffer, byteOffset: 0, byteLength }
}
