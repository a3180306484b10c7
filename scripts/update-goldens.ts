// Regenerates the golden image and hash of every example. Review the changed images before committing them.
import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { createRenderer } from 'texelith'
import { matchGolden } from 'texelith/testing'
import { checkedScenes, hashScenes, hashWebGLExamples } from '../examples/selftest.ts'
import { GOLDEN_DIRECTORY, GOLDEN_FRAME } from '../tests/examples/goldens.ts'

const renderer = await createRenderer()
for (const [name, example] of Object.entries(checkedScenes)) {
  const image = await renderer.render(example.scene(GOLDEN_FRAME))
  const { outcome, message } = await matchGolden(image, new URL(`${name}.png`, GOLDEN_DIRECTORY), { update: 'all' })
  if (outcome !== 'matched') console.log(message)
}
renderer.dispose()

for (const file of readdirSync(GOLDEN_DIRECTORY)) {
  if (file.endsWith('.png') && !(file.slice(0, -4) in checkedScenes)) rmSync(new URL(file, GOLDEN_DIRECTORY))
}

const tables = { 'hashes.json': (await hashScenes({ threads: 1 })).actual, 'webgl/hashes.json': hashWebGLExamples() }
for (const [path, hashes] of Object.entries(tables)) {
  writeFileSync(new URL(`../examples/${path}`, import.meta.url), `${JSON.stringify(hashes, null, 2)}\n`)
}
