// Runs a prelude in each dedicated worker that a page starts. The worker's entry becomes a blob that runs the prelude
// and then loads the real script, so the prelude must restore the base URL that the worker would have had.

import { scriptUrl as poolScriptUrl } from '../../device/threads/spawn.ts'
import { type Interceptor, Patches } from '../core/patches.ts'

const { createObjectURL, revokeObjectURL } = URL

const createScriptUrl = (source: BlobPart): string => createObjectURL(new Blob([source], { type: 'text/javascript' }))

/** Throws if a Content-Security-Policy forbids `blob:` URLs. */
function readBlobUrl(url: string): string {
  const request = new XMLHttpRequest()
  request.open('GET', url, false)
  request.send()
  return request.responseText
}

/** A policy that forbids `blob:` workers reports that too late, but one that forbids all `blob:` URLs fails here. */
function checkBlobUrlsAllowed(): void {
  const url = createScriptUrl('')
  try {
    readBlobUrl(url)
  } finally {
    revokeObjectURL(url)
  }
}

function createEntrySource(url: URL, prelude: string, isModule: boolean): string {
  // The page may revoke its own blob URL as soon as the constructor returns, so the worker loads a copy.
  const copyUrl = url.protocol === 'blob:' && createScriptUrl(readBlobUrl(url.href))
  if (!copyUrl) checkBlobUrlsAllowed()
  const script = JSON.stringify(copyUrl || url.href)
  const revokeCopy = copyUrl ? `self.URL.revokeObjectURL(${script});` : ''
  if (!isModule) return `${prelude}\ntry { importScripts(${script}) } finally { ${revokeCopy} }`
  const preludeUrl = JSON.stringify(createScriptUrl(prelude))
  return `import ${preludeUrl}; import ${script}; self.URL.revokeObjectURL(${preludeUrl}); ${revokeCopy}`
}

/** A script that throws gives an ErrorEvent, and one that is not loaded gives an Event. */
function explainLoadError(event: Event, url: URL): void {
  if (event instanceof ErrorEvent) return
  console.warn(
    `texelith: the worker ${url} did not load. If a Content-Security-Policy forbids blob: workers, set ` +
      '`globalThis.texelithOptions = { workers: false }` before gl-inject.js runs.',
  )
}

/** A worker that cannot get the prelude starts unchanged: one from a `data:` URL, or one that the page's policy protects. */
export function hookWorkers(patches: Patches, createPrelude: (scriptUrl: string) => string): void {
  patches.interceptConstructor(globalThis, 'Worker', (construct, _, parameters) => {
    const [script, options] = parameters
    const url = typeof script === 'string' || script instanceof URL ? URL.parse(script, getBaseUrl()) : null
    if (!url || url.protocol === 'data:' || url.origin !== self.origin || url.href === poolScriptUrl)
      return construct(...parameters)
    let entryUrl: string | undefined
    try {
      entryUrl = createScriptUrl(createEntrySource(url, createPrelude(url.href), Object(options).type === 'module'))
      const worker = construct(entryUrl, options) as Worker
      worker.addEventListener('error', (event) => explainLoadError(event, url))
      return worker
    } catch {
      return construct(...parameters)
    } finally {
      if (entryUrl) revokeObjectURL(entryUrl)
    }
  })
}

const getBaseUrl = (): string => globalThis.document?.baseURI ?? location.href

/** The functions and constructors of a worker that take a URL, and the index of that argument. */
const URL_METHODS = [
  ['XMLHttpRequest', 'open', 1],
  ['Cache', 'add', 0],
  ['Cache', 'delete', 0],
  ['Cache', 'match', 0],
  ['Cache', 'put', 0],
  ['CacheStorage', 'match', 0],
] as const
const URL_CONSTRUCTORS = ['Request', 'WebSocket', 'EventSource', 'Worker']

/** Makes this worker's `location`, and the base of its relative URLs, `baseUrl`. It outlasts an uninstall. */
export function redirectRelativeUrls(baseUrl: string): void {
  const patches = new Patches()
  const resolveUrl = (value: unknown): unknown =>
    typeof value === 'string' ? (URL.parse(value, baseUrl)?.href ?? value) : value
  const createInterceptor =
    (urlIndex: number): Interceptor =>
    (method, receiver, parameters) =>
      method.apply(
        receiver,
        parameters.map((value, index) => (index === urlIndex ? resolveUrl(value) : value)),
      )

  patches.interceptMethod(globalThis, 'importScripts', (method, receiver, urls) =>
    method.apply(receiver, urls.map(resolveUrl)),
  )
  patches.interceptMethod(globalThis, 'fetch', createInterceptor(0))
  for (const [name, key, index] of URL_METHODS)
    patches.interceptMethod(globalThis[name]?.prototype, key, createInterceptor(index))
  for (const name of URL_CONSTRUCTORS) patches.interceptConstructor(globalThis, name, createInterceptor(0))
  const url = new URL(baseUrl)
  const locationPrototype = Object.getPrototypeOf(location)
  for (const key of Object.keys(locationPrototype))
    patches.interceptAccessor(locationPrototype, key, 'get', () => Reflect.get(url, key))
  patches.interceptMethod(locationPrototype, 'toString', () => baseUrl)
}
