import { defineEventHandlers, ProgressEvent } from './events.ts'

const READY_STATES = { EMPTY: 0, LOADING: 1, DONE: 2 }

export class HeadlessFileReader extends EventTarget {
  readyState = READY_STATES.EMPTY
  result: string | ArrayBuffer | null = null
  error: unknown = null

  readAsArrayBuffer(blob: Blob): void {
    this.#read(blob, (buffer) => buffer)
  }

  readAsText(blob: Blob, encoding?: string): void {
    this.#read(blob, (buffer) => new TextDecoder(encoding).decode(buffer))
  }

  readAsDataURL(blob: Blob): void {
    const type = blob.type || 'application/octet-stream'
    this.#read(blob, (buffer) => `data:${type};base64,${new Uint8Array(buffer).toBase64()}`)
  }

  async #read(blob: Blob, decode: (buffer: ArrayBuffer) => string | ArrayBuffer): Promise<void> {
    Object.assign(this, { readyState: READY_STATES.LOADING, result: null, error: null })
    try {
      this.result = decode(await blob.arrayBuffer())
    } catch (error) {
      this.error = error
    }
    this.readyState = READY_STATES.DONE
    const progress = { lengthComputable: true, loaded: blob.size, total: blob.size }
    for (const type of [this.error ? 'error' : 'load', 'loadend']) this.dispatchEvent(new ProgressEvent(type, progress))
  }
}

for (const target of [HeadlessFileReader, HeadlessFileReader.prototype]) Object.assign(target, READY_STATES)
defineEventHandlers(HeadlessFileReader.prototype, ['load', 'error', 'loadend'])
