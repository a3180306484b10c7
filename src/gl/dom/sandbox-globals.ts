// Jest's jsdom environment runs tests in a VM context that has jsdom's globals and none of Node's. Loaders need some.

import type { Patches } from '../core/patches.ts'

type GlobalObject = typeof globalThis

/** jsdom's Blob may have no `arrayBuffer`. */
function readBlob(blob: Blob): Promise<ArrayBuffer> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(reader.result as ArrayBuffer)
    reader.onerror = () => reject(reader.error)
    reader.readAsArrayBuffer(blob)
  })
}

/** Node accepts no AbortSignal but its own. */
function convertInit(node: GlobalObject, init: RequestInit | undefined): RequestInit | undefined {
  const signal = init?.signal
  if (!signal || signal instanceof node.AbortSignal) return init
  const controller = new node.AbortController()
  const { aborted, reason } = signal as AbortSignal
  if (aborted) controller.abort(reason)
  else (signal as AbortSignal).addEventListener('abort', () => controller.abort((signal as AbortSignal).reason))
  return { ...init, signal: controller.signal }
}

function installFetch(patches: Patches, node: GlobalObject): void {
  class Request extends node.Request {
    constructor(input: RequestInfo | URL, init?: RequestInit) {
      super(input, convertInit(node, init))
    }
  }
  class Response extends node.Response {
    /** Loaders test the result with `instanceof ArrayBuffer`, so it is copied into this realm. */
    override async arrayBuffer(): Promise<ArrayBuffer> {
      return new Uint8Array(await super.arrayBuffer()).slice().buffer
    }
  }
  const blobsByUrl = new Map<string, Blob>()

  async function fetch(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
    const blob = blobsByUrl.get(Object(input).url ?? `${input}`)
    if (blob) return new Response(await blob.arrayBuffer(), { headers: { 'content-type': blob.type } })
    const response = await node.fetch(input, convertInit(node, init))
    return Object.setPrototypeOf(response, Response.prototype)
  }

  patches.addGlobals({ fetch, Request, Response, Headers: node.Headers })
  if (URL.createObjectURL !== undefined) return
  patches.setProperty(URL, 'createObjectURL', (blob: Blob) => {
    const url = `blob:${location.origin}/${node.crypto.randomUUID()}`
    blobsByUrl.set(url, blob)
    return url
  })
  patches.setProperty(URL, 'revokeObjectURL', (url: string) => void blobsByUrl.delete(url))
}

/** Defines the globals of Node that a VM context lacks. Does nothing in Node's main context. */
export function installSandboxGlobals(patches: Patches): void {
  const node: GlobalObject = process.getBuiltinModule('node:vm').runInThisContext('globalThis')
  if (node === globalThis) return
  const { TextDecoder, TextEncoder, structuredClone } = node
  patches.addGlobals({ TextDecoder, TextEncoder, structuredClone })
  if (globalThis.fetch === undefined) installFetch(patches, node)
  if (Blob.prototype.arrayBuffer !== undefined) return
  patches.setProperty(Blob.prototype, 'arrayBuffer', function (this: Blob) {
    return readBlob(this)
  })
}
