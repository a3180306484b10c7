// The contents of dist/. `npm run build` comes first.

import { execFileSync } from 'node:child_process'
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import { completeNotices } from '../../scripts/complete-notices.ts'
import { CANVAS_PACKAGE_NAME } from '../../src/gl/dom/canvas-package.ts'
import { PROJECT_ROOT } from '../support/server.ts'

const readProjectFile = (path: string) => readFileSync(join(PROJECT_ROOT, path), 'utf8')
const code = globSync('dist/**/*.js', { cwd: PROJECT_ROOT }).map(readProjectFile).join('\n')

test('the code imports exactly the declared dependencies', () => {
  const imports = code.matchAll(/(?:\bfrom|\bimport\(?)\s*["'`]((?:@[\w-]+\/)?[a-z][\w-]*)(?:\/[\w./-]+)?["'`][;)\n]/g)
  const declaredNames = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })
  // The canvas package is loaded synchronously, through `createRequire`.
  expect(new Set([...imports].map(([, name]) => name)).add(CANVAS_PACKAGE_NAME)).toEqual(new Set(declaredNames))
})

test('the public types import no bundled library', () => {
  const entries = Object.entries(manifest.exports).flatMap(
    ([name, entry]) => (name !== './vitest' && entry.types) || [],
  )
  const args = ['--listFilesOnly', '--ignoreConfig', '--module', 'nodenext', ...entries]
  const paths = execFileSync(join(PROJECT_ROOT, 'node_modules/.bin/tsc'), args, { cwd: PROJECT_ROOT, encoding: 'utf8' })
  expect(paths).toContain('dist/types/io/index.d.ts')
  expect(paths.split('\n').filter((path) => /node_modules\/(?!@?typescript)/.test(path))).toEqual([])
})

test('the notices include those in source headers, and a library without any is an error', () => {
  const notices = readProjectFile('dist/THIRD-PARTY-LICENSES.txt')
  for (const holder of ['Adobe Systems', 'Daniel Wirtz']) expect(notices).toContain(holder)
  expect(() => completeNotices('## unlicensed - 1.0.0 (MIT)\n\n')).toThrow(/unlicensed has no license text/)
})
