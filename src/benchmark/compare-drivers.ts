// The result of a WebGL benchmark, for a drawing function and for a page.

import { type CanvasImage, toStraightAlpha } from '../gl/host/frame.ts'
import { compareImages, type ImageComparison } from '../testing/compare-images.ts'
import type { Readback } from './frame-tools.ts'
import type { BenchmarkResult } from './timing.ts'

/** One driver's times in milliseconds, and its last frame. */
export interface DriverResult extends BenchmarkResult {
  /** RGBA8 with straight alpha, top row first. */
  readonly image: CanvasImage
}

/** What `benchmarkWebGL` returns. */
export interface WebGLBenchmarkResult<Driver = DriverResult> {
  readonly texelith: Driver
  /** Its `name` is that of the browser's driver. */
  readonly browser: Driver
  /** texelith's image is the actual one, and the browser's is the expected one. */
  readonly difference: ImageComparison
}

export function toCanvasImage(readback: Readback): CanvasImage {
  const { width, height } = readback
  const data = new Uint8Array(readback.data.length)
  for (let row = 0; row < height; row++)
    data.set(readback.data.subarray(4 * width * row, 4 * width * (row + 1)), 4 * width * (height - 1 - row))
  return toStraightAlpha({ ...readback, data, colorSpace: 'srgb' })
}

export function compareDrivers<Driver extends Pick<DriverResult, 'image'>>(
  [texelith, browser]: readonly Driver[],
  tolerance: number | undefined,
): WebGLBenchmarkResult<Driver> {
  return { texelith, browser, difference: compareImages(texelith.image, browser.image, { tolerance }) }
}
