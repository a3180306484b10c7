import { mkdirSync, writeFileSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { build } from 'esbuild'
import manifest from '../package.json' with { type: 'json' }

/**
 * Writes the targets of the `require` conditions, and a CommonJS copy of their modules in dist/cjs/, for Jest, which cannot
 * load ES modules without a Node flag. Node and bundlers match an earlier condition, so they keep one instance of each module.
 */
export async function convertToCommonJs(): Promise<void> {
  const entryPoints = Object.values(manifest.exports).flatMap((entry) =>
    typeof entry === 'object' && 'require' in entry ? [entry.default] : [],
  )
  const { metafile } = await build({
    entryPoints,
    bundle: true,
    format: 'esm',
    packages: 'external',
    ignoreAnnotations: true,
    outdir: 'dist/cjs',
    metafile: true,
    write: false,
  })
  const { outputFiles } = await build({
    entryPoints: Object.keys(metafile.inputs),
    format: 'cjs',
    outbase: 'dist',
    outdir: 'dist/cjs',
    minifyWhitespace: true,
    supported: { 'dynamic-import': false },
    // `createRequire`, its only use, takes a path too.
    define: { 'import.meta.url': '__filename' },
    write: false,
  })
  for (const { path, text } of outputFiles) {
    // Node's `require` returns an ES module's export of this name.
    const footer = basename(path) === 'gl.js' ? "module.exports=module.exports['module.exports']\n" : ''
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, `'use strict';${text}${footer}`)
  }
  for (const path of entryPoints) {
    const name = basename(path)
    // With the flag, Jest resolves a setup file to this target but a test's imports to the ES modules, which must be shared.
    const source = `module.exports = require('node:vm').SourceTextModule ? require('./${name}') : require('./cjs/${name}')\n`
    writeFileSync(path.replace(/js$/, 'cjs'), source)
  }
  writeFileSync('dist/cjs/package.json', '{ "type": "commonjs" }\n')
}
