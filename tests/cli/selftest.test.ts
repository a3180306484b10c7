import { run } from 'texelith/cli'
import { expect, test, vi } from 'vitest'

// Two scenes and the three WebGL examples replace the full table, which tests/engines draws.
vi.mock('../../examples/index.ts', async (original) => {
  const { phong, nearest } = (await original()).examples
  return { examples: { phong, nearest } }
})
vi.mock('../../examples/special-floats.ts', () => ({ specialFloatExamples: {} }))
vi.mock('../../examples/hashes.json', async (original) => {
  const { phong, nearest } = (await original()).default
  return { default: { phong, nearest } }
})
const output = vi.spyOn(process.stdout, 'write').mockReturnValue(true)
const errors = vi.spyOn(process.stderr, 'write').mockReturnValue(true)

test('passes on one thread and on several, then names the scene whose hash is changed', async () => {
  expect(await run(['selftest'])).toBe(0)
  expect(output.mock.calls.join()).toMatch(/All 5 scenes.*1 thread.*All 5 scenes.*3 threads/s)

  const { default: hashes } = await import('../../examples/hashes.json')
  hashes.nearest = hashes.phong
  expect(await run(['selftest', '--threads', '2'])).toBe(1)
  expect(errors).toHaveBeenLastCalledWith(expect.stringMatching(/1 of 5 scenes differ.*2 threads\): nearest\./))
})
