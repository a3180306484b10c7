import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import { expect, test } from 'vitest'
import { PROJECT_ROOT } from '../support/server.ts'
import { useTempDirectory } from '../support/temp-directory.ts'

const directory = useTempDirectory()
for (const path of ['biome.json', '.gitignore', 'scripts/lint']) {
  cpSync(join(PROJECT_ROOT, path), join(directory, path), { recursive: true })
}

/** Lints `code` as the file `path`, and returns the comma-separated line numbers of the errors. */
function getLintErrorLines(path: string, code: string): string {
  mkdirSync(dirname(join(directory, path)), { recursive: true })
  writeFileSync(join(directory, path), code)
  const args = [join(PROJECT_ROOT, 'node_modules/@biomejs/biome/bin/biome'), 'lint', '--reporter=github', path]
  const { stdout } = spawnSync(process.execPath, args, { cwd: directory, encoding: 'utf8' })
  return [...stdout.matchAll(/^::error.*,line=(\d+)/gm)].map((match) => match[1]).join()
}

test('engine-dependent Math is banned only in code that produces pixels', () => {
  const code = `export let a = Math.sqrt(Math.PI * Math.floor(2.5))
    export const b = [1].map(Math.sin)
    export const { cos } = Math
    export const c = 2 ** a
    a **= 2`
  expect(getLintErrorLines('src/io/a.ts', code)).toBe('2,3,4,5')
  expect(getLintErrorLines('examples/a.ts', code)).toBe('2,3,4,5')
  expect(getLintErrorLines('bench/a.ts', code)).toBe('')
})

const LAYERS = readdirSync(join(PROJECT_ROOT, 'src'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map((entry) => entry.name)
const IO_DEPENDENCIES = ['base', 'device', 'scene', 'renderer']
/** The other layers that each directory of src/ may import. */
const ALLOWED_IMPORTS: Record<string, string[]> = {
  base: [],
  device: ['base'],
  compiler: ['base'],
  scene: ['base'],
  renderer: ['base', 'device', 'scene'],
  effects: ['base', 'compiler', 'scene'],
  io: IO_DEPENDENCIES,
  gl: ['base', 'device', 'compiler', 'io'],
  shader: ['compiler', 'effects'],
  benchmark: [...IO_DEPENDENCIES, 'io', 'testing', 'gl'],
  testing: [...IO_DEPENDENCIES, 'io'],
  webgl2: [...IO_DEPENDENCIES, 'io', 'testing'],
  canvas: [...IO_DEPENDENCIES, 'io', 'testing'],
  vitest: [...IO_DEPENDENCIES, 'io', 'testing'],
  reporter: [...IO_DEPENDENCIES, 'io', 'testing'],
  cli: LAYERS.filter((layer) => layer !== 'cli'),
}

/** Returns the sorted `targets` that `path` may import. Both are relative to src/, and a target may be a directory. */
function listAllowedImports(path: string, targets: string[]): string[] {
  const lines = targets.map((target) => {
    const specifier = posix.relative(posix.dirname(path), target.endsWith('.ts') ? target : `${target}/target.ts`)
    return `export * from '${specifier.startsWith('.') ? specifier : `./${specifier}`}'`
  })
  const errorLines = getLintErrorLines(`src/${path}`, lines.join('\n')).split(',').map(Number)
  return targets.filter((_, index) => !errorLines.includes(index + 1)).toSorted()
}

test('every directory of src is a layer with an import rule', () => {
  expect(Object.keys(ALLOWED_IMPORTS).toSorted()).toEqual(LAYERS.toSorted())
})

test.each(Object.entries(ALLOWED_IMPORTS))('src/%s imports only itself and %j', (layer, allowed) => {
  expect(listAllowedImports(`${layer}/nested/a.ts`, LAYERS)).toEqual([layer, ...allowed].toSorted())
})

test.each([
  ['ir', ['compiler/ir']],
  ['front', ['compiler/front', 'compiler/ir']],
  ['back', ['compiler/back', 'compiler/ir']],
])('src/compiler/%s imports only %j, base and generated core files', (part, allowed) => {
  const generated = ['device/generated/layout.ts', 'device/generated/transcendental.ts']
  const otherLayers = LAYERS.filter((layer) => layer !== 'compiler')
  const targets = [...otherLayers, ...generated, 'device/generated', 'compiler/ir', 'compiler/front', 'compiler/back']
  expect(listAllowedImports(`compiler/${part}/a.ts`, targets)).toEqual(['base', ...allowed, ...generated])
})

test.each(['load-effect.ts', 'model-materials.ts'])('src/effects/%s may also import io', (filename) => {
  const expected = [...ALLOWED_IMPORTS.effects, 'effects', 'io'].toSorted()
  expect(listAllowedImports(`effects/${filename}`, LAYERS)).toEqual(expected)
})

test('only the compiler adapter of io/pbr may import the compiler', () => {
  expect(listAllowedImports('io/pbr/compile-glsl.ts', LAYERS)).toEqual(['base', 'compiler', 'io'])
  expect(listAllowedImports('io/pbr/a.ts', ['compiler'])).toEqual([])
})

test('io/model imports io/texture, and not the reverse', () => {
  expect(listAllowedImports('io/model/a.ts', ['io/texture'])).toEqual(['io/texture'])
  expect(listAllowedImports('io/texture/a.ts', [...LAYERS, 'io/model'])).toEqual([...IO_DEPENDENCIES, 'io'].toSorted())
})

test('type-only and dynamic imports obey the import direction', () => {
  const code = `export type { A } from '../scene/target.ts'
    export const lazy = import('../scene/target.ts')`
  expect(getLintErrorLines('src/device/a.ts', code)).toBe('1,2')
  expect(getLintErrorLines('src/renderer/a.ts', code)).toBe('')
})

test('src/shader contains only its entry', () => {
  expect(readdirSync(join(PROJECT_ROOT, 'src/shader'))).toEqual(['index.ts'])
})

test('imports form no cycle', () => {
  expect(getLintErrorLines('src/scene/first.ts', "export * from './second.ts'")).toBe('')
  expect(getLintErrorLines('src/scene/second.ts', "export * from './first.ts'")).toBe('1')
})

test('type-only imports form no cycle', () => {
  expect(getLintErrorLines('src/scene/third.ts', "import type { B } from './fourth.ts'\nexport type A = B[]")).toBe('')
  expect(getLintErrorLines('src/scene/fourth.ts', "import type { A } from './third.ts'\nexport type B = A[]")).toBe('1')
})
