import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'
import { expect, test } from 'vitest'
import { PROJECT_ROOT } from '../support/server.ts'

/** Bundles `entry` without the chunks that match `external`, and returns its gzipped size and how it imports them. */
async function measureEntry(entry: string, external: string[]) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: PROJECT_ROOT,
    entryPoints: [entry],
    external,
    bundle: true,
    minify: true,
    format: 'esm',
    metafile: true,
    write: false,
  })
  return {
    byteLength: gzipSync(outputFiles[0].contents, { level: 9 }).length,
    externalImportKinds: Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ kind }) => kind)),
  }
}

test('all of the texelith entry, with its WASM and its worker, is at most 100 KB gzipped', async ({ annotate }) => {
  // The block codecs load when a compressed texture is first drawn, and the debugging code when it is first
  // called. Anything else that loads late still counts.
  const { byteLength, externalImportKinds } = await measureEntry('dist/index.js', ['./codecs-*', './debug-*'])
  expect(externalImportKinds).toEqual(['dynamic-import', 'dynamic-import'])
  await annotate(`${byteLength} bytes`)
  expect(byteLength).toBeLessThanOrEqual(100_000)
})

test.for(['dist/gl.js', 'dist/gl-inject.js'])('%s is at most 300 KB gzipped', async (entry, { annotate }) => {
  // The decoders of texelith/io load when Node first decodes an image.
  const { byteLength } = await measureEntry(entry, ['./decode-image-*'])
  await annotate(`${byteLength} bytes`)
  expect(byteLength).toBeLessThanOrEqual(300_000)
})
