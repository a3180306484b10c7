import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { runProcess } from '../../package/install.ts'
import { bundleModule } from '../../support/server.ts'
import { useTempDirectory } from '../../support/temp-directory.ts'

const directory = useTempDirectory()
writeFileSync(
  join(directory, 'job.mjs'),
  await bundleModule(fileURLToPath(new URL('process.node.ts', import.meta.url))),
)

const runJob = async (name: string) =>
  JSON.parse((await runProcess(directory, process.execPath, ['--expose-gc', 'job.mjs', name])).stdout)

test('workers start for the first large frame of a synchronous program, change no pixel, and let it exit', async () => {
  expect(await runJob('threads')).toEqual({ workerCounts: [0, 0, 2], imageCount: 1 })
})

test('workers start for a small frame whose shader has a loop', async () => {
  expect(await runJob('loop')).toEqual([0, 2])
})

test('the last context to be used is collected, with its texture and drawing buffer', async () => {
  const { isCollected, freedMebibytes } = await runJob('collection')
  expect(isCollected).toBe(true)
  expect(freedMebibytes).toBeGreaterThanOrEqual(8)
})

// Leaking the textures would add 150 MiB over the last three fifths.
test('memory levels off in a synchronous loop that abandons 1,000 contexts', async ({ annotate }) => {
  const { shared, collected } = await runJob('contexts')
  await annotate(`MiB after each fifth: shared ${shared}, collected ${collected}`)
  expect(shared[4] - shared[1]).toBeLessThan(4)
  expect(collected[4] - collected[1]).toBeLessThan(16)
})

test('memory is constant in a synchronous loop of 10,000 frames that delete their objects', async () => {
  const { shared, collected } = await runJob('deletingFrames')
  expect(shared[4]).toBe(shared[0])
  expect(collected[4] - collected[1]).toBeLessThan(2)
})

// Each fifth has a burst of 480 MiB of textures, and too little other garbage to start a collection.
test('memory levels off over 10,000 frames that each abandon a buffer and a texture', async ({ annotate }) => {
  const { shared, collected } = await runJob('abandoningFrames')
  await annotate(`MiB after each fifth: shared ${shared}, collected ${collected}`)
  expect(shared[4]).toBeLessThan(256)
  expect(collected[4] - collected[1]).toBeLessThan(16)
})
