// Compressed geometry is rewritten as uncompressed glTF before the library reads it, so that the same range checks and
// budget apply to both. Each decoder is imported only by a file that uses it.

import type { GLTF, JSONDocument } from '@gltf-transform/core'
import type { ModelBudget } from '../../budget.ts'
import { DRACO_EXTENSION, MESHOPT_EXTENSIONS } from './extension-names.ts'

/** A meshopt fallback buffer duplicates the compressed data, so it is not read and need not exist. */
export function removeFallbackUris({ buffers = [] }: GLTF.IGLTF): void {
  for (const buffer of buffers) {
    const isFallback = (name: string) => (buffer.extensions?.[name] as { fallback?: boolean } | undefined)?.fallback
    if (MESHOPT_EXTENSIONS.some(isFallback)) delete buffer.uri
  }
}

/** Decodes the meshopt buffer views and the Draco primitives of `document`, in place. */
export async function decompressGeometry(document: JSONDocument, budget: ModelBudget): Promise<void> {
  const { extensionsUsed = [] } = document.json
  if (MESHOPT_EXTENSIONS.some((name) => extensionsUsed.includes(name))) {
    await (await import('./meshopt.ts')).decodeMeshoptViews(document, budget)
  }
  if (extensionsUsed.includes(DRACO_EXTENSION)) {
    await (await import('./draco.ts')).decodeDracoPrimitives(document, budget)
  }
}
