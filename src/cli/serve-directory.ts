import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { extname, isAbsolute, join, relative, sep } from 'node:path'
import { addInputPath } from './input-files.ts'

/** The types that a browser does not detect from the bytes. */
const CONTENT_TYPES = new Map([
  ['.html', 'text/html'],
  ['.htm', 'text/html'],
  ['.js', 'text/javascript'],
  ['.mjs', 'text/javascript'],
  ['.css', 'text/css'],
  ['.json', 'application/json'],
  ['.wasm', 'application/wasm'],
  ['.svg', 'image/svg+xml'],
])

/** Threads need cross-origin isolation. Unlike `require-corp`, `credentialless` lets a page keep its CDN's files. */
const ISOLATION_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'credentialless',
}

export function isInDirectory(path: string, directory: string): boolean {
  const relativePath = relative(directory, path)
  return relativePath.split(sep)[0] !== '..' && !isAbsolute(relativePath)
}

export interface DirectoryServer {
  readonly origin: string
  close(): void
}

/** Serves the files under the absolute path `root` on a free loopback port, cross-origin isolated. */
export async function serveDirectory(root: string): Promise<DirectoryServer> {
  const server = createServer(async (request, response) => {
    try {
      const path = join(root, decodeURIComponent(new URL(request.url ?? '/', 'http://localhost').pathname))
      // Another host name means that a foreign site has resolved itself to this address.
      if (request.headers.host !== getHost() || !isInDirectory(path, root)) return void response.writeHead(403).end()
      const body = await readFile(path)
      addInputPath(path)
      const type = CONTENT_TYPES.get(extname(path).toLowerCase()) ?? 'application/octet-stream'
      response.writeHead(200, { 'Content-Type': type, 'Content-Length': body.length, ...ISOLATION_HEADERS }).end(body)
    } catch {
      response.writeHead(404).end()
    }
  })
  const getHost = (): string => `127.0.0.1:${(server.address() as AddressInfo).port}`
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    origin: `http://${getHost()}`,
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
}
