// The only module that distinguishes Node worker threads from web workers.
import { source } from '../generated/pool-worker.ts'

export interface Thread {
  postMessage(message: unknown): void
  terminate(): unknown
}

export interface ThreadEvents {
  onReady(): void
  onLost(reason: string): void
}

const getNodeThreads = (): typeof import('node:worker_threads') | undefined =>
  globalThis.process?.getBuiltinModule?.('node:worker_threads')

export function getCoreCount(): number {
  return (
    globalThis.process?.getBuiltinModule?.('node:os').availableParallelism() ??
    globalThis.navigator?.hardwareConcurrency ??
    1
  )
}

/** Why no thread can be started here, if none can. */
export function getThreadsUnavailableReason(): string | undefined {
  if (getNodeThreads()) return undefined
  if (typeof Worker === 'undefined') return 'This environment has no workers.'
  if (globalThis.crossOriginIsolated) return undefined
  return 'The page is not cross-origin isolated. Serve it with Cross-Origin-Opener-Policy: same-origin and Cross-Origin-Embedder-Policy: require-corp.'
}

/** The blob URL of the pool's script, once a web worker has been started from it. */
export let scriptUrl: string | undefined

export function spawnThread(workerUrl: string | URL | undefined, { onReady, onLost }: ThreadEvents): Thread {
  const node = getNodeThreads()
  if (node) {
    const worker = new node.Worker(workerUrl ?? source, { eval: !workerUrl, execArgv: [] })
    worker.on('message', onReady)
    worker.on('error', (error) => onLost(`A worker failed: ${error}`))
    worker.on('exit', () => onLost('A worker stopped.'))
    // An idle pool lets the process exit. A waiting frame keeps the event loop alive with a timer.
    worker.unref()
    return worker
  }
  if (!workerUrl) scriptUrl ??= URL.createObjectURL(new Blob([source], { type: 'text/javascript' }))
  const worker = new Worker(workerUrl ?? (scriptUrl as string))
  worker.onmessage = onReady
  worker.onerror = (event) => {
    event.preventDefault()
    onLost(
      `A worker failed: ${event.message || 'it could not start. Allow `worker-src blob:`, or pass a `workerUrl` that is served with the same COEP header.'}`,
    )
  }
  return worker
}
