// blob: URLs under jsdom and happy-dom. Node's registry accepts only Node's Blobs, and their `fetch` cannot read it.

import type { Patches } from '../core/patches.ts'

const blobsByUrl = new Map<string, Blob>()

export const findBlob = (url: string): Blob | undefined => blobsByUrl.get(url)

export function installObjectUrls(patches: Patches): void {
  const NodeBlob = process.getBuiltinModule('node:buffer').Blob
  if (Blob === (NodeBlob as unknown)) return
  const { createObjectURL, revokeObjectURL } = URL
  const createUrl = (blob: Blob): string => {
    try {
      return createObjectURL.call(URL, blob)
    } catch (error) {
      // The method is absent in jsdom, and its substitute in Vitest fails with some versions of jsdom.
      if (typeof blob?.arrayBuffer !== 'function') throw error
      return `blob:nodedata:${crypto.randomUUID()}`
    }
  }
  patches.setProperty(URL, 'createObjectURL', (blob: Blob) => {
    const url = createUrl(blob)
    blobsByUrl.set(url, blob)
    return url
  })
  patches.setProperty(URL, 'revokeObjectURL', (url: string) => {
    blobsByUrl.delete(url)
    revokeObjectURL?.call(URL, url)
  })
}
