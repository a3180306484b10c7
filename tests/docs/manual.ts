import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { PROJECT_ROOT } from '../support/server.ts'

const paths = ['README.md', ...readdirSync(join(PROJECT_ROOT, 'docs')).map((name) => `docs/${name}`)]

/** The README and every page under docs/. */
export const PAGES = paths
  .filter((path) => path.endsWith('.md') && existsSync(join(PROJECT_ROOT, path)))
  .map((path) => ({ path, text: readFileSync(join(PROJECT_ROOT, path), 'utf8').replaceAll('\r\n', '\n') }))

function detectRuntime(code: string) {
  if (/from 'vitest'/.test(code)) return 'vitest'
  return /texelith\/(webgl2|benchmark)|\bdocument\.|createWorkerRenderer/.test(code) ? 'browser' : 'node'
}

/** Every `ts` or `js` code block. Each is a complete module, and the APIs that it uses determine its runtime. */
export const SAMPLES = PAGES.flatMap(({ path, text }) =>
  [...text.matchAll(/^```(?:ts|js|typescript|javascript)\n(.*?)^```/gms)].map(({ 1: code, index }) => {
    const location = `${path}:${text.slice(0, index).split('\n').length}`
    return { location, name: location.replace(/\W/g, '-'), code, runtime: detectRuntime(code) }
  }),
)
