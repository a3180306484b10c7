// An asynchronous XMLHttpRequest on top of `fetch`.

import { defineEventHandlers, ProgressEvent } from './events.ts'

const READY_STATES = { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 }

export class HeadlessXmlHttpRequest extends EventTarget {
  readyState = READY_STATES.UNSENT
  responseType: XMLHttpRequestResponseType = ''
  response: unknown = null
  timeout = 0
  withCredentials = false
  #request = { method: 'GET', url: '', headers: new Headers() }
  #response: Response | undefined
  #mediaType: string | undefined
  /** Set while a request is in progress. */
  #controller: AbortController | undefined

  get status(): number {
    return this.#response?.status ?? 0
  }

  get statusText(): string {
    return this.#response?.statusText ?? ''
  }

  get responseURL(): string {
    return this.#response?.url ?? ''
  }

  get responseText(): string {
    return typeof this.response === 'string' ? this.response : ''
  }

  open(method: string, url: string | URL, isAsync = true): void {
    if (!isAsync) throw new DOMException('XMLHttpRequest cannot be synchronous in Node.', 'NotSupportedError')
    this.#reset()
    this.#request = { method, url: `${url}`, headers: new Headers() }
    this.#setReadyState(READY_STATES.OPENED)
  }

  setRequestHeader(name: string, value: string): void {
    this.#request.headers.append(name, value)
  }

  overrideMimeType(mediaType: string): void {
    this.#mediaType = mediaType
  }

  getResponseHeader(name: string): string | null {
    return this.#response?.headers.get(name) ?? null
  }

  getAllResponseHeaders(): string {
    return Array.from(this.#response?.headers ?? [], ([name, value]) => `${name}: ${value}\r\n`).join('')
  }

  send(body: BodyInit | null = null): void {
    if (this.readyState !== READY_STATES.OPENED || this.#controller) {
      throw new DOMException("XMLHttpRequest's state must be OPENED.", 'InvalidStateError')
    }
    const controller = new AbortController()
    this.#controller = controller
    this.dispatchEvent(new ProgressEvent('loadstart'))
    const signal = AbortSignal.any([controller.signal, ...(this.timeout ? [AbortSignal.timeout(this.timeout)] : [])])
    this.#load(body, signal).catch(() => {
      if (this.#controller === controller) this.#fail(signal.aborted ? 'timeout' : 'error')
    })
  }

  abort(): void {
    if (this.#controller) this.#fail('abort')
    if (this.readyState === READY_STATES.DONE) this.readyState = READY_STATES.UNSENT
  }

  async #load(body: BodyInit | null, signal: AbortSignal): Promise<void> {
    const { method, url, headers } = this.#request
    const response = await fetch(url, { method, headers, signal, body: /^(GET|HEAD)$/i.test(method) ? null : body })
    const buffer = await response.arrayBuffer()
    // A listener may abort the request or open another.
    for (const readyState of [READY_STATES.HEADERS_RECEIVED, READY_STATES.LOADING]) {
      signal.throwIfAborted()
      this.#response = response
      this.#setReadyState(readyState)
    }
    const progress = { lengthComputable: true, loaded: buffer.byteLength, total: buffer.byteLength }
    this.dispatchEvent(new ProgressEvent('progress', progress))
    signal.throwIfAborted()
    this.response = this.#decodeBody(buffer)
    this.#controller = undefined
    this.#finish('load', progress)
  }

  #decodeBody(buffer: ArrayBuffer): unknown {
    const type = this.#mediaType ?? this.getResponseHeader('content-type') ?? ''
    if (this.responseType === 'arraybuffer') return buffer
    if (this.responseType === 'blob') return new Blob([buffer], { type })
    if (this.responseType === 'document') return null
    if (this.responseType !== 'json') return new TextDecoder(/charset="?([\w-]+)/i.exec(type)?.[1]).decode(buffer)
    try {
      return JSON.parse(new TextDecoder().decode(buffer))
    } catch {
      return null
    }
  }

  #reset(): void {
    this.#controller?.abort()
    this.#controller = undefined
    this.#response = undefined
    this.response = null
  }

  #fail(eventType: string): void {
    this.#reset()
    this.#finish(eventType)
  }

  #finish(eventType: string, progress?: ProgressEventInit): void {
    this.#setReadyState(READY_STATES.DONE)
    for (const type of [eventType, 'loadend']) this.dispatchEvent(new ProgressEvent(type, progress))
  }

  #setReadyState(readyState: number): void {
    this.readyState = readyState
    this.dispatchEvent(new Event('readystatechange'))
  }
}

for (const target of [HeadlessXmlHttpRequest, HeadlessXmlHttpRequest.prototype]) Object.assign(target, READY_STATES)
defineEventHandlers(HeadlessXmlHttpRequest.prototype, [
  'readystatechange',
  'loadstart',
  'progress',
  'load',
  'error',
  'abort',
  'timeout',
  'loadend',
])
