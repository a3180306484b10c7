import { join } from 'node:path'
import type { Page } from 'playwright-core'
import { TexelithError } from '../base/error.ts'
import type { Scene } from '../scene/types/index.ts'
import type { SceneCrossCheck } from '../webgl2/index.ts'
import type { GlDriver } from './launch-chromium.ts'
import { receiveFromPage, sendToPage } from './page-transfer.ts'
import { checkBuilt, checkDriver, getDistDirectory, runInChromium } from './run-in-chromium.ts'

/** Every request is answered from disk, so nothing listens here. */
const ORIGIN = 'http://localhost'

interface ChromiumCrossCheckOptions {
  gl: GlDriver
  /** The directory of `webgl2.js`. Default: the package's `dist`. */
  scriptDirectory?: string
  /** Closes the browser. The call then rejects with the signal's reason. */
  signal?: AbortSignal
}

/** Runs `crossCheck` in a local Chromium. */
export async function crossCheckInChromium(
  scene: Scene,
  { gl, scriptDirectory = getDistDirectory(), signal }: ChromiumCrossCheckOptions,
): Promise<SceneCrossCheck> {
  checkBuilt(scriptDirectory, 'webgl2.js')
  const advice = 'If it ran out of memory, use a smaller --size or smaller textures.'
  return runInChromium({ gl, signal, taskName: 'the cross-check', advice }, async (browser) => {
    const result = await crossCheckInPage(await browser.newPage(), scene, scriptDirectory)
    checkDriver(gl, result.glRenderer)
    return result
  })
}

async function crossCheckInPage(page: Page, scene: Scene, scriptDirectory: string): Promise<SceneCrossCheck> {
  await page.route('**/*', (route) => {
    const { pathname } = new URL(route.request().url())
    const response = pathname.endsWith('.js') ? { path: join(scriptDirectory, pathname) } : { contentType: 'text/html' }
    // A rejection here would be unhandled. The page's `import()` fails instead, and that error is reported.
    return route.fulfill(response).catch(() => route.abort().catch(() => {}))
  })
  await page.goto(ORIGIN)
  // A string, because bundlers rewrite `import()` in functions.
  const entry = await page.evaluateHandle<typeof import('../webgl2/index.ts')>("import('/webgl2.js')")
  const outcome = await entry.evaluateHandle(
    ({ crossCheck }, pageScene) =>
      crossCheck(pageScene as Scene).catch((error: TexelithError) => {
        if (error.name !== 'TexelithError') throw error
        return { code: error.code, message: error.message }
      }),
    await sendToPage<object>(page, scene),
  )
  const result = await receiveFromPage(outcome)
  if ('code' in result) throw new TexelithError(result.code, result.message)
  return result
}
