// Builds the package into dist/. The demo has a config of its own.
import { resolve } from 'node:path'
import { defineConfig } from 'vite'
import manifest from './package.json' with { type: 'json' }
import { inlineLayoutConstants } from './scripts/inline-layout-constants.ts'

const entries = Object.keys(manifest.exports).flatMap((path) => /^\.\/(\w+)$/.exec(path)?.[1] ?? [])
const textCodecs = resolve('src/base/text-codecs.ts')

export default defineConfig({
  publicDir: false,
  plugins: [inlineLayoutConstants()],
  // `texelith selftest` draws the examples, which import the package by its name.
  resolve: { tsconfigPaths: true },
  build: {
    target: 'es2025',
    license: { fileName: 'THIRD-PARTY-LICENSES.txt' },
    reportCompressedSize: false,
    lib: {
      formats: ['es'],
      entry: {
        index: 'src/index.ts',
        bin: 'src/cli/bin.ts',
        'gl-register': 'src/gl/register/index.ts',
        ...Object.fromEntries(entries.map((name) => [name, `src/${name}/index.ts`])),
      },
    },
    rolldownOptions: {
      // Libraries that run in a browser are devDependencies and are bundled, so that a <script type="module">
      // needs no import map.
      external: [/^node:/, ...Object.keys(manifest.dependencies), 'playwright-core', /^vitest(\/|$)/],
      transform: { inject: { TextDecoder: [textCodecs, 'TextDecoder'], TextEncoder: [textCodecs, 'TextEncoder'] } },
      output: { minify: true, comments: { legal: true }, chunkFileNames: 'chunks/[name]-[hash].js' },
    },
  },
})
