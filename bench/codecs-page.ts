// The browser side of codecs.ts: times texelith and the GL driver on the same input.
import { summarizeTimes } from '../src/benchmark/timing.ts'
import { BLOCK_CODECS, type CompressedFormat, loadCodecs } from '../src/device/codecs.ts'
import { prepareGlDecoder } from '../tests/renderer/gl-blocks.browser.ts'
import { createRandomBlocks } from '../tests/renderer/random-blocks.ts'

/**
 * Returns the median time of each job in milliseconds. Runs are interleaved, so that noise affects all jobs equally.
 */
export async function measureMedianTimes(jobs: (() => unknown)[], runCount = 11): Promise<number[]> {
  const times = jobs.map((): number[] => [])
  for (let run = -2; run < runCount; run++) {
    for (const [index, job] of jobs.entries()) {
      const start = performance.now()
      await job()
      if (run >= 0) times[index].push(performance.now() - start)
    }
  }
  return times.map((list) => summarizeTimes(list).median)
}

/** Times decoding into a new array. GL reads back floats for formats that texelith does not decode to unorm8. */
export async function timeDecoders(format: CompressedFormat, size: number): Promise<number[]> {
  const codecs = await loadCodecs()
  const blocks = createRandomBlocks(format, size, size)
  const decodeWithGl = prepareGlDecoder(format, size, size, BLOCK_CODECS[format].output !== 'unorm8')
  return measureMedianTimes([
    () => codecs.decode(format, blocks, { width: size, height: size }),
    () => decodeWithGl(blocks),
  ])
}
