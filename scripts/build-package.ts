// Builds dist/ from the source and the output of `build:core` in build/.
import { execFileSync } from 'node:child_process'
import { chmodSync, copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { build } from 'vite'
import manifest from '../package.json' with { type: 'json' }
import { breakLines } from './break-lines.ts'
import { bundleInjectScript } from './bundle-inject.ts'
import { completeNotices } from './complete-notices.ts'
import { convertToCommonJs } from './convert-to-commonjs.ts'

await build({ logLevel: 'warn' })
writeFileSync('dist/gl-inject.js', await bundleInjectScript())
await convertToCommonJs()
for (const name of readdirSync('dist', { recursive: true, encoding: 'utf8' })) {
  if (name.endsWith('.js')) writeFileSync(`dist/${name}`, breakLines(readFileSync(`dist/${name}`, 'utf8')))
}
chmodSync(manifest.bin.texelith, 0o755)
// Vite has listed the libraries that it bundled; these are the decoders that were compiled in.
const notices = completeNotices(readFileSync('dist/THIRD-PARTY-LICENSES.txt', 'utf8'))
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', `${notices}\n${readFileSync('build/THIRD-PARTY-LICENSES.txt')}`)

execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json'], { stdio: 'inherit' })

// The inlined modules and workers also ship as files, for pages with a strict Content-Security-Policy.
for (const name of readdirSync('build')) {
  if (`./${name}` in manifest.exports) copyFileSync(`build/${name}`, `dist/${name}`)
}
