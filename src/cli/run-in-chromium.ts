// What the commands that drive a browser have in common.

import { addAbortListener } from 'node:events'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { Option } from 'commander'
import type { Browser } from 'playwright-core'
import { TexelithError } from '../base/error.ts'
import { createBrowserError, type GlDriver, launchChromium } from './launch-chromium.ts'

export function getDistDirectory(): string {
  return join(dirname(createRequire(import.meta.url).resolve('texelith/package.json')), 'dist')
}

export function checkBuilt(directory: string, scriptName: string): void {
  if (existsSync(join(directory, scriptName))) return
  throw new TexelithError(
    'not-built',
    `"${directory}" has no ${scriptName} for the browser to load. Run \`npm run build\`.`,
  )
}

export const createDriverOption = (description: string): Option =>
  new Option('--gl <driver>', description).choices(['swiftshader', 'llvmpipe', 'gpu']).default('swiftshader')

/** `glRenderer` is the name that the browser's context reports. */
export function checkDriver(gl: GlDriver, glRenderer: string): void {
  if (gl !== 'llvmpipe' || glRenderer.includes('llvmpipe')) return
  const message = `Chromium chose ${glRenderer} instead of llvmpipe. Install Mesa's EGL, or use --gl swiftshader.`
  throw new TexelithError('driver-not-found', message)
}

interface RunOptions {
  gl: GlDriver
  /** Closes the browser. The call then rejects with the signal's reason. */
  signal?: AbortSignal
  /** These two are for the message of a browser failure. */
  taskName: string
  advice: string
}

/** Runs `task` with a new Chromium, and closes it. Any failure becomes a `TexelithError`. */
export async function runInChromium<Result>(
  { gl, signal, taskName, advice }: RunOptions,
  task: (browser: Browser) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted()
  const browser = await launchChromium({ gl })
  const aborted = Promise.withResolvers<never>()
  const abortListener = signal && addAbortListener(signal, () => aborted.reject(signal.reason))
  try {
    return await Promise.race([task(browser), aborted.promise])
  } catch (error) {
    signal?.throwIfAborted()
    if (error instanceof TexelithError) throw error
    throw createBrowserError(`Chromium failed during ${taskName}`, error, advice)
  } finally {
    abortListener?.[Symbol.dispose]()
    await browser.close()
  }
}
