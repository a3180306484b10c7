import { createHash } from 'node:crypto'
import { setImmediate } from 'node:timers/promises'
import { readCanvas } from 'texelith/gl'
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { acquireDevice } from '../../../src/gl/host/device-options.ts'
import { createSeededRandom } from '../../io/texture/test-images.ts'
import { createSequenceContext, listSeeds, useReplayEnvironment } from './fixtures.ts'
import { generateSequence } from './generate.ts'
import { createForeignObjects, type Gl, Replay } from './replay.ts'
import { formatCall, type Sequence } from './sequence.ts'

const THREAD_COUNT = 3
const { heap, pool } = acquireDevice().device.context

useReplayEnvironment()

beforeAll(async () => {
  pool.setThreadCount(THREAD_COUNT)
  pool.startWorkers()
  await vi.waitUntil(() => !pool.isStarting, 60_000)
  expect(pool.threadCount).toBe(THREAD_COUNT)
}, 60_000)

const hashBytes = ({ buffer, byteOffset, byteLength }: ArrayBufferView): string =>
  createHash('md5')
    .update(new Uint8Array(buffer, byteOffset, byteLength))
    .digest('hex')

const hashFrame = (gl: Gl): string => (gl.isContextLost() ? '' : hashBytes(readCanvas(gl).data))

function startReplay(sequence: Sequence, threads = 1): { gl: Gl; replay: Replay } {
  const contexts = [createSequenceContext(sequence, threads), createSequenceContext(sequence)]
  onTestFinished(() => {
    for (const gl of contexts) gl.getExtension('WEBGL_lose_context')?.loseContext()
  })
  return { gl: contexts[0], replay: new Replay(contexts[0], createForeignObjects(contexts[1])) }
}

async function readQueries(gl: Gl, { variables }: Replay): Promise<unknown[]> {
  if (!('fenceSync' in gl) || gl.isContextLost()) return []
  const sync = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0) as WebGLSync
  while (gl.getSyncParameter(sync, gl.SYNC_STATUS) !== gl.SIGNALED) await setImmediate()
  return [...variables].flatMap(([name, query]) =>
    name.startsWith('$Query') ? gl.getQueryParameter(query as WebGLQuery, gl.QUERY_RESULT) : [],
  )
}

/** All that the sequence can observe: each call's outcome and the bytes that it read, the frame, and the queries. */
async function observeSequence(sequence: Sequence, threads: number, afterCall?: (gl: Gl, index: number) => void) {
  const { gl, replay } = startReplay(sequence, threads)
  const calls = sequence.calls.map((call, index) => {
    const outcome = replay.runCall(call)
    afterCall?.(gl, index)
    return { index, name: call.name, ...outcome, hashes: replay.readArrays.splice(0).map(hashBytes) }
  })
  return { calls, frame: hashFrame(gl), queries: await readQueries(gl, replay) }
}

/** Until the test ends, new blocks contain what earlier work could have left in them. */
function fillNewAllocations(): void {
  const allocate = heap.allocate.bind(heap)
  const spy = vi.spyOn(heap, 'allocate').mockImplementation((byteLength) => {
    const address = allocate(byteLength)
    heap.bytes.fill(0xa5, address, address + Math.min(heap.getBlockSize(address), 1 << 22))
    return address
  })
  onTestFinished(() => spy.mockRestore())
}

test.each(listSeeds(10))('seed %i gives the same bytes whatever the threads, flushes and other work', async (seed) => {
  const sequence = generateSequence(seed)
  const expected = await observeSequence(sequence, 1)
  const failures = expected.calls.filter(
    ({ name, error }) => name !== 'loseContext' && !/^(INVALID_\w+|TypeError|)$/.test(error),
  )
  expect(failures.map(({ index, error }) => `${formatCall(sequence.calls[index])}: ${error}`)).toEqual([])
  expect(await observeSequence(sequence, THREAD_COUNT), 'threads').toEqual(expected)
  expect(await observeSequence(sequence, 1, (gl) => gl.finish()), 'a flush after each call').toEqual(expected)

  fillNewAllocations()
  const random = createSeededRandom(seed)
  const otherSequence = generateSequence(seed + 1001)
  const other = startReplay(otherSequence).replay
  const otherCalls = [...otherSequence.calls]
  const runOtherCalls = () => {
    if (random(20) === 0) for (const call of otherCalls.splice(0, 20)) other.runCall(call)
  }
  expect(await observeSequence(sequence, THREAD_COUNT, runOtherCalls), 'other work').toEqual(expected)
})

test('many generated draws write pixels', () => {
  let [drawCount, writingCount] = [0, 0]
  for (let seed = 0; seed < 6; seed++) {
    const sequence = generateSequence(seed)
    const { gl, replay } = startReplay(sequence)
    for (const call of sequence.calls) {
      const isCanvasDraw =
        /^(draw|multiDraw)(Arrays|Elements|Range)/.test(call.name) && !gl.getParameter(gl.FRAMEBUFFER_BINDING)
      const previousHash = isCanvasDraw && hashFrame(gl)
      replay.runCall(call)
      if (!isCanvasDraw) continue
      drawCount++
      if (hashFrame(gl) !== previousHash) writingCount++
    }
  }
  expect(writingCount / drawCount).toBeGreaterThan(0.35)
})

test.each([1, 2] as const)('the generator reaches every method of WebGL %i and its extensions', (version) => {
  const sequences = Array.from({ length: 150 }, (_, index) => generateSequence(2 * index + version))
  const generatedNames = new Set(sequences.flatMap(({ calls }) => calls.map(({ name }) => name)))
  const { gl } = startReplay(sequences[0])
  const extensionNames = (gl.getSupportedExtensions() ?? []).filter((name) => !name.startsWith('STACKGL'))
  const missingNames: string[] = []
  for (const receiver of [gl, ...extensionNames.map((name) => gl.getExtension(name))]) {
    for (const name in receiver)
      if (typeof receiver[name] === 'function' && !generatedNames.has(name)) missingNames.push(name)
  }
  // It belongs to WebXR, and is asynchronous.
  expect(missingNames).toEqual(['makeXRCompatible'])
})
