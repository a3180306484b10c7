import { type Document, GLB_BUFFER, type GLTF, type JSONDocument, Logger, WebIO } from '@gltf-transform/core'
import { decodeText } from '../../decode-text.ts'
import { readBytes } from '../../source.ts'
import type { ModelBudget } from '../budget.ts'
import type { ModelFiles } from '../model-files.ts'
import { chargeJsonText, chargeObjectGraph } from './charge-objects.ts'
import { checkHierarchy, checkRanges, checkSparseIndices, setSparseOffsets } from './check-structure.ts'
import { checkSupport, EXTENSIONS } from './check-support.ts'
import { decompressGeometry, removeFallbackUris } from './compression/decompress.ts'

const GLB_MAGIC = 0x46546c67
const BINARY_CHUNK = 0x004e4942
const HEADER_BYTES = 12
const CHUNK_HEADER_BYTES = 8

/** Parses a glTF or GLB file. Its references are read here, so the library itself never opens or fetches anything. */
export async function readDocument(
  bytes: Uint8Array,
  files: ModelFiles,
  budget: ModelBudget,
): Promise<{ document: Document; json: GLTF.IGLTF }> {
  const { json: storedJson, resources } = splitContainer(bytes, budget)
  const json = checkSupport(storedJson, files)
  chargeObjectGraph(json, budget)
  checkHierarchy(json)

  const readUri = (uri: string) => (/^data:/i.test(uri) ? readBytes(uri) : files.read(decodePath(uri)))
  const listUris = (entries: { uri?: string }[] = []) => new Set(entries.flatMap(({ uri }) => uri ?? []))
  const addResource = (uri: string, data: Uint8Array | undefined) => {
    if (!data) return
    budget.charge(data.length, 'a buffer or image file')
    resources[uri] = data as Uint8Array<ArrayBuffer>
  }
  removeFallbackUris(json)
  for (const uri of listUris(json.buffers)) addResource(uri, await readUri(uri))
  for (const uri of listUris(json.images)) addResource(uri, await files.readOptional(readUri(uri)))
  await decompressGeometry({ json, resources }, budget)
  checkRanges({ json, resources }, budget)
  checkSparseIndices({ json, resources })
  setSparseOffsets(json)

  const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT)).registerExtensions(EXTENSIONS)
  // Animations are read from the JSON, which needs no library objects for their channels and samplers.
  return { document: await io.readJSON({ json: { ...json, animations: [] }, resources }), json }
}

/** Splits a GLB into JSON and binary chunks. The library rejects external references and unaligned input. */
function splitContainer(bytes: Uint8Array, budget: ModelBudget): JSONDocument {
  const parseJson = (text: Uint8Array) => {
    chargeJsonText(text, budget)
    return JSON.parse(decodeText(text))
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  if (bytes.length < HEADER_BYTES || view.getUint32(0, true) !== GLB_MAGIC)
    return { json: parseJson(bytes), resources: {} }

  if (view.getUint32(4, true) === 1) return { json: { asset: { version: '1.0' } }, resources: {} }
  const length = view.getUint32(8, true)
  if (length > bytes.length) throw new Error(`it is truncated at ${bytes.length} of ${length} bytes`)
  const readChunk = (offset: number) =>
    bytes.subarray(offset + CHUNK_HEADER_BYTES).subarray(0, view.getUint32(offset, true))
  const text = readChunk(HEADER_BYTES)
  const nextChunkOffset = HEADER_BYTES + CHUNK_HEADER_BYTES + text.length
  const hasBinary =
    nextChunkOffset + CHUNK_HEADER_BYTES <= length && view.getUint32(nextChunkOffset + 4, true) === BINARY_CHUNK
  return {
    json: parseJson(text),
    resources: hasBinary ? { [GLB_BUFFER]: readChunk(nextChunkOffset) as Uint8Array<ArrayBuffer> } : {},
  }
}

/** Some exporters write a path instead of a URI, with unescaped percent signs. */
function decodePath(uri: string): string {
  try {
    return decodeURIComponent(uri)
  } catch {
    return uri
  }
}
