// Local files as the resources of a page whose directory is the working directory.

import type { Patches } from '../core/patches.ts'
import { findBlob } from './object-urls.ts'
import { isReadable, READABLE_FILES_RULE } from './readable-files.ts'

/** At least two letters, since one is a Windows drive. */
const URL_SCHEME = /^[a-z][a-z\d+.-]+:/i

const MEDIA_TYPES = new Map(
  Object.entries({
    avif: 'image/avif',
    bmp: 'image/bmp',
    gif: 'image/gif',
    glb: 'model/gltf-binary',
    gltf: 'model/gltf+json',
    jpeg: 'image/jpeg',
    jpg: 'image/jpeg',
    js: 'text/javascript',
    json: 'application/json',
    png: 'image/png',
    svg: 'image/svg+xml',
    txt: 'text/plain',
    wasm: 'application/wasm',
    webp: 'image/webp',
    xml: 'application/xml',
  }),
)

const getFileSystem = () => process.getBuiltinModule('node:fs')

export function getWorkingDirectoryUrl(): URL {
  return process.getBuiltinModule('node:url').pathToFileURL(`${process.cwd()}/`)
}

function isReadableFile(fileUrl: URL): boolean {
  try {
    return getFileSystem().statSync(fileUrl).isFile() && isReadable(fileUrl)
  } catch {
    // The path is absent, unreadable or not valid on this system.
    return false
  }
}

/** The file: URLs that `reference` may name, in order of precedence. */
function listCandidates(reference: string): (URL | null)[] {
  const directory = getWorkingDirectoryUrl()
  const resolveFromRoot = (path: string): URL | null => URL.parse(`.${path}`, directory)
  if (!URL_SCHEME.test(reference)) {
    if (reference.startsWith('//')) return []
    const asPath = process.getBuiltinModule('node:url').pathToFileURL(reference)
    return [asPath, URL.parse(reference, directory), reference.startsWith('/') ? resolveFromRoot(reference) : null]
  }
  const url = URL.parse(reference)
  if (url?.protocol === 'file:') return [url, resolveFromRoot(url.pathname)]
  // A library has resolved a relative URL against the location of jsdom's or happy-dom's page.
  return url?.protocol.startsWith('http') && url.origin === globalThis.location?.origin
    ? [resolveFromRoot(url.pathname)]
    : []
}

/** The readable file that a path, a relative URL, a file: URL or a URL of the page's origin names. */
export function findLocalFile(reference: string): URL | undefined {
  return listCandidates(reference).find((url): url is URL => url !== null && isReadableFile(url))
}

/** An absolute URL for `reference`, which need not name an existing file. */
export function resolveUrl(reference: string): string {
  if (URL_SCHEME.test(reference)) return reference
  const base = globalThis.location?.href
  return (findLocalFile(reference) ?? URL.parse(reference, base) ?? new URL(reference, getWorkingDirectoryUrl())).href
}

function getMediaType({ pathname }: URL): string {
  return MEDIA_TYPES.get(pathname.slice(pathname.lastIndexOf('.') + 1).toLowerCase()) ?? 'application/octet-stream'
}

interface LocalResource {
  readonly bytes: Uint8Array<ArrayBuffer>
  readonly mediaType: string
}

/** Undefined unless `url` names a local file or an emulated DOM's Blob. */
function readLocalResource(url: string): Promise<LocalResource> | undefined {
  const blob = findBlob(url)
  if (blob) return blob.arrayBuffer().then((buffer) => ({ bytes: new Uint8Array(buffer), mediaType: blob.type }))
  const file = findLocalFile(url)
  if (!file) return undefined
  const reading = getFileSystem().promises.readFile(file)
  return reading.then((bytes) => ({ bytes, mediaType: getMediaType(file) }))
}

function createErrorResponse(fileUrl: string): Response {
  const isForbidden = !isReadable(new URL(fileUrl))
  const statusText = isForbidden ? `Forbidden: ${READABLE_FILES_RULE}` : 'Not Found'
  return new Response(null, { status: isForbidden ? 403 : 404, statusText })
}

function createResponse(resource: LocalResource, isHead: boolean): Response {
  const { bytes, mediaType } = resource
  const headers = { 'content-type': mediaType, 'content-length': `${bytes.length}` }
  return new Response(isHead ? null : bytes, { statusText: 'OK', headers })
}

async function fetchResource(
  fetchRemote: typeof fetch,
  input: RequestInfo | URL,
  init?: RequestInit,
): Promise<Response> {
  const request = typeof input === 'object' && 'url' in input ? input : undefined
  const url = request?.url ?? resolveUrl(`${input}`)
  const method = (init?.method ?? request?.method ?? 'GET').toUpperCase()
  if (method !== 'GET' && method !== 'HEAD') return fetchRemote(input, init)
  const reading = readLocalResource(url)
  if (!reading && !url.startsWith('file:')) return fetchRemote(input, init)
  const response = reading ? createResponse(await reading, method === 'HEAD') : createErrorResponse(url)
  const signal = init?.signal ?? request?.signal
  signal?.throwIfAborted()
  return Object.defineProperty(response, 'url', { value: url })
}

/** Lets the host's `fetch`, `Request` and `XMLHttpRequest` take local files. Other requests reach them unchanged. */
export function installLocalFiles(patches: Patches): void {
  patches.interceptMethod(globalThis, 'fetch', (fetchRemote, _, [input, init]) =>
    fetchResource(fetchRemote as typeof fetch, input as RequestInfo, init as RequestInit),
  )
  if (globalThis.Request) {
    const construct = (type: typeof Request, [input, ...rest]: unknown[], newTarget: typeof Request): object =>
      Reflect.construct(type, [typeof input === 'string' ? resolveUrl(input) : input, ...rest], newTarget)
    patches.setProperty(globalThis, 'Request', new Proxy(Request, { construct }))
  }
  patches.interceptMethod(globalThis.XMLHttpRequest?.prototype, 'open', (open, request, [method, url, ...rest]) => {
    const file = `${method}`.toUpperCase() === 'GET' ? findLocalFile(`${url}`) : undefined
    const dataUrl = file && `data:${getMediaType(file)};base64,${getFileSystem().readFileSync(file, 'base64')}`
    return open.call(request, method, dataUrl ?? url, ...rest)
  })
}

/** Throws an error that names `url` if it cannot be read. */
export async function readResource(url: string): Promise<Uint8Array> {
  const reading = readLocalResource(url)
  if (reading) return (await reading).bytes
  const response = await fetch(url)
  if (!response.ok) throw new Error(`Could not load ${url}: ${response.status} ${response.statusText}.`)
  return new Uint8Array(await response.arrayBuffer())
}
