// Web workers on Node's threads, in which loaders run decoders such as Draco and Basis Universal.
//
// Loaders rarely terminate their workers. So a worker keeps the process alive only until it has handled every message
// and its event loop is empty.

import type { Worker as NodeWorker, Transferable } from 'node:worker_threads'
import { getInterfaceName } from '../image/read-stored.ts'
import { defineEventHandlers } from './events.ts'
import { readResource, resolveUrl } from './local-files.ts'

/**
 * The global scope of a worker. The first message is its script. A classic script does not see `process`, because
 * Emscripten's output would take it for Node and call `require`.
 */
const BOOTSTRAP_SOURCE = `{
  const { parentPort, workerData: { name, isModule } } = require('node:worker_threads')
  const [fs, vm, process] = ['node:fs', 'node:vm', 'node:process'].map(require)
  const target = new EventTarget()
  let handledCount = 0
  let loading
  target.addEventListener('message', (event) => self.onmessage?.(event))
  for (const key of ['addEventListener', 'removeEventListener', 'dispatchEvent']) globalThis[key] = target[key].bind(target)
  for (const key of ['require', 'module', 'exports', '__dirname', '__filename']) delete globalThis[key]
  Object.assign(globalThis, {
    self: globalThis,
    name,
    onmessage: null,
    WorkerGlobalScope: { [Symbol.hasInstance]: (value) => value === globalThis },
    postMessage: (data, options) => parentPort.postMessage({ data }, options?.transfer ?? options),
    close: () => setImmediate(() => process.exit()),
    importScripts(...urls) {
      for (const url of urls) {
        const file = new URL(url, location.protocol === 'file:' ? location : 'file:' + process.cwd() + '/')
        vm.runInThisContext(fs.readFileSync(file, 'utf8'), file.href)
      }
    },
  })
  async function runScript({ url, source }) {
    globalThis.location = new URL(url)
    if (isModule) return import(url.startsWith('file:') ? url : 'data:text/javascript,' + encodeURIComponent(source))
    delete globalThis.process
    vm.runInThisContext(source, url)
  }
  parentPort.on('message', async (data) => {
    handledCount++
    parentPort.unref()
    if (!loading) return (loading = runScript(data))
    await loading
    target.dispatchEvent(new MessageEvent('message', { data }))
  })
  process.on('uncaughtException', (error) => parentPort.postMessage({ error }))
  process.on('beforeExit', () => {
    parentPort.ref()
    parentPort.postMessage({ handledCount })
  })
}`

type WorkerMessage = { data: unknown } | { error: unknown } | { handledCount: number }

/** Captured together with the base class, because a test environment may replace the globals. */
const BaseEvent = Event

/**
 * Gives the binary data in a message the prototypes of the global classes. Under jsdom these are not Node's, and
 * libraries test arrays with `instanceof`.
 */
function adoptBinaryData(data: unknown): void {
  // The iteration also visits the values that it adds, once each.
  const values = new Set([data])
  for (const value of values) {
    if (typeof value !== 'object' || value === null) continue
    const name = getInterfaceName(value)
    if (ArrayBuffer.isView(value)) values.add(value.buffer)
    if (ArrayBuffer.isView(value) || name === 'ArrayBuffer')
      Object.setPrototypeOf(value, Reflect.get(globalThis, name).prototype)
    else for (const member of Object.values(value)) if (typeof member === 'object') values.add(member)
  }
}

export class HeadlessWorker extends EventTarget {
  readonly #thread: NodeWorker
  /** The messages that were posted before the script was read. */
  #pendingMessages: [unknown, Transferable[]][] | undefined = []
  #sentCount = 0
  #isTerminated = false

  constructor(scriptUrl: string | URL, { name = '', type }: WorkerOptions = {}) {
    super()
    const url = resolveUrl(`${scriptUrl}`)
    const { Worker } = process.getBuiltinModule('node:worker_threads')
    const workerData = { name, isModule: type === 'module' }
    this.#thread = new Worker(BOOTSTRAP_SOURCE, { eval: true, execArgv: [], workerData })
    this.#thread.on('message', (message) => this.#receive(message)).on('error', (error) => this.#receive({ error }))
    readResource(url).then(
      (bytes) => {
        this.#send({ url, source: new TextDecoder().decode(bytes) }, [])
        for (const [data, transfer] of this.#pendingMessages ?? []) this.#send(data, transfer)
        this.#pendingMessages = undefined
      },
      (error) => {
        this.#receive({ error })
        this.terminate()
      },
    )
  }

  postMessage(data: unknown, options: Transferable[] | { transfer?: Transferable[] } = []): void {
    const transfer = Array.isArray(options) ? options : (options.transfer ?? [])
    if (this.#pendingMessages) this.#pendingMessages.push(structuredClone([data, transfer], { transfer } as object))
    else this.#send(data, transfer)
  }

  terminate(): void {
    this.#isTerminated = true
    this.#thread.terminate()
  }

  #send(data: unknown, transfer: Transferable[]): void {
    this.#thread.postMessage(data, transfer)
    this.#sentCount++
    this.#thread.ref()
  }

  #receive(message: WorkerMessage): void {
    if (this.#isTerminated) return
    if ('data' in message) {
      adoptBinaryData(message.data)
      this.dispatchEvent(Object.assign(new BaseEvent('message'), message))
    } else if ('error' in message) this.#reportError(message.error)
    else if (message.handledCount === this.#sentCount) this.#thread.unref()
  }

  /** As in a browser, an error is printed unless a listener cancels its event. */
  #reportError(error: unknown): void {
    const event = new BaseEvent('error', { cancelable: true })
    if (this.dispatchEvent(Object.assign(event, { error, message: `${error}` }))) console.error(error)
  }
}

defineEventHandlers(HeadlessWorker.prototype, ['message', 'error'])
