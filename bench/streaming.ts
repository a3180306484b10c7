// Streams the Phong scene at 1280x720 from a worker in Chromium: its frame rate against the render-only rate, and the CPU time
// of the page's thread as the browser itself counts it, painting and garbage collection included.
// Run: npm run script bench/streaming.ts [gpu]

import { summarizeTimes } from '../src/benchmark/timing.ts'
import { openPage } from '../tests/support/page.ts'

const FRAME_COUNT = 60
const ROUND_COUNT = 5

const { call, page, close } = await openPage(new URL('streaming-page.ts', import.meta.url), {
  gl: process.argv[2] === 'gpu' ? 'gpu' : undefined,
})
const devTools = await page.context().newCDPSession(page)
await devTools.send('Performance.enable')

async function getMainThreadMs(): Promise<number> {
  const { metrics } = await devTools.send('Performance.getMetrics')
  return 1000 * (metrics.find(({ name }) => name === 'ThreadTime')?.value ?? Number.NaN)
}

async function measureRound(vsync: boolean) {
  const renderRate = await call<number>('measureRenderRate', FRAME_COUNT)
  const startMs = await getMainThreadMs()
  const streamRate = await call<number>('measureStreamRate', FRAME_COUNT, vsync)
  return {
    'render-only fps': renderRate,
    'streamed fps': streamRate,
    '% of render-only': (100 * streamRate) / renderRate,
    'page ms a frame': ((await getMainThreadMs()) - startMs) / FRAME_COUNT,
  }
}

async function measureMedians(vsync: boolean) {
  const rounds: Record<string, number>[] = []
  for (let i = 0; i < ROUND_COUNT; i++) rounds.push(await measureRound(vsync))
  const getMedian = (key: string) => summarizeTimes(rounds.map((row) => row[key])).median
  return Object.fromEntries(Object.keys(rounds[0]).map((key) => [key, Number(getMedian(key).toFixed(2))]))
}

try {
  await measureRound(false)
  console.table({ 'vsync off': await measureMedians(false), 'vsync on (60 Hz)': await measureMedians(true) })
} finally {
  await close()
}
