import { checkInteger, checkKeys } from '../base/check.ts'
import { type ComparableImage, getLevelSize, type IntegerImage, toCommonBitDepth } from './comparable-image.ts'

/** How far two images may differ and still match. Without either, they must be equal byte for byte. */
export interface Tolerance {
  /** A pixel differs when some channel is more than this many levels (of 255) off. Default 0. */
  tolerance?: number
  /** How many pixels may differ. Default 0. */
  maxDifferentPixels?: number
}

/** What {@link compareImages} found. Positions count from the top left. */
export interface ImageComparison {
  pass: boolean
  /** How many pixels differ, where and by how much, as text. */
  message: string
  /** Pixels beyond the tolerance. Where sizes differ, a pixel that only one image has is among them. */
  differentPixels: number
  /** The largest difference in any channel, from 0 to 255. A 16-bit comparison gives fractions. */
  maxDifference: number
  /** Peak signal-to-noise ratio over red, green and blue, in decibels. Infinite when they are equal. */
  psnr: number
  /** The smallest rectangle that contains every differing pixel, if there is one. */
  bounds?: { x: number; y: number; width: number; height: number }
  /** The first pixel with the largest difference, among those that both images have, at the compared bit depth. */
  worst?: { x: number; y: number; actual: number[]; expected: number[] }
}

/** Fills in the defaults of a tolerance, after checking it. */
export function resolveTolerance(options: Tolerance): Required<Tolerance> {
  checkKeys(options, ['tolerance', 'maxDifferentPixels'], 'the comparison options')
  const { tolerance = 0, maxDifferentPixels = 0 } = options
  checkInteger(tolerance, 'tolerance', 0, 255)
  checkInteger(maxDifferentPixels, 'maxDifferentPixels', 0, Number.MAX_SAFE_INTEGER)
  return { tolerance, maxDifferentPixels }
}

/**
 * Compares two RGBA images by their pixels: exactly, unless a tolerance is set. Different sizes never match.
 * If either has 16 bits a sample, they are compared at 16 bits.
 *
 * @example
 * const { pass, message } = compareImages(await renderer.render(scene), golden, { tolerance: 1 })
 */
export function compareImages(
  actualImage: ComparableImage,
  expectedImage: ComparableImage,
  options: Tolerance = {},
): ImageComparison {
  const [actual, expected] = toCommonBitDepth(actualImage, expectedImage)
  const { tolerance, maxDifferentPixels } = resolveTolerance(options)
  const metrics = measureDifference(actual, expected, tolerance)
  const isSameSize = actual.width === expected.width && actual.height === expected.height
  const message = isSameSize
    ? describeDifference(metrics, actual, tolerance)
    : `The image is ${actual.width}x${actual.height}, but ${expected.width}x${expected.height} was expected.`
  return { pass: isSameSize && metrics.differentPixels <= maxDifferentPixels, message, ...metrics }
}

/** The largest difference between the channels of the pixels that start at these sample indices. */
export function getPixelDistance(a: IntegerImage, offsetA: number, b: IntegerImage, offsetB: number): number {
  let distance = 0
  for (let c = 0; c < 4; c++) distance = Math.max(distance, Math.abs(a.data[offsetA + c] - b.data[offsetB + c]))
  return distance
}

/** The index of the first sample of a pixel. */
export function getPixelOffset(image: IntegerImage, x: number, y: number): number {
  return (y * image.width + x) * 4
}

type DifferenceMetrics = Omit<ImageComparison, 'pass' | 'message'>

function measureDifference(actual: IntegerImage, expected: IntegerImage, tolerance: number): DifferenceMetrics {
  const width = Math.min(actual.width, expected.width)
  const height = Math.min(actual.height, expected.height)
  const box = { left: width, top: height, right: -1, bottom: -1 }
  const worst = { x: 0, y: 0 }
  const levelSize = getLevelSize(actual)
  let differentPixels = (actual.data.length + expected.data.length) / 4 - 2 * width * height
  let maxDifference = 0
  let squaredError = 0

  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const actualOffset = getPixelOffset(actual, x, y)
      const expectedOffset = getPixelOffset(expected, x, y)
      const distance = getPixelDistance(actual, actualOffset, expected, expectedOffset) / levelSize
      if (distance === 0) continue
      for (let c = 0; c < 3; c++) {
        const error = (actual.data[actualOffset + c] - expected.data[expectedOffset + c]) / levelSize
        squaredError += error * error
      }
      if (distance > maxDifference) Object.assign(worst, { x, y })
      maxDifference = Math.max(maxDifference, distance)
      if (distance <= tolerance) continue
      differentPixels++
      box.left = Math.min(box.left, x)
      box.right = Math.max(box.right, x)
      box.top = Math.min(box.top, y)
      box.bottom = y
    }
  }

  // biome-ignore lint/plugin: a figure for the report, which no pixel depends on
  const psnr = 10 * Math.log10((255 * 255 * 3 * width * height) / squaredError)
  const metrics: DifferenceMetrics = { differentPixels, maxDifference, psnr }
  if (box.right >= 0) {
    metrics.bounds = { x: box.left, y: box.top, width: box.right - box.left + 1, height: box.bottom - box.top + 1 }
  }
  if (maxDifference > 0)
    metrics.worst = { ...worst, actual: getPixel(actual, worst), expected: getPixel(expected, worst) }
  return metrics
}

function getPixel(image: IntegerImage, { x, y }: { x: number; y: number }): number[] {
  const offset = getPixelOffset(image, x, y)
  return [...image.data.subarray(offset, offset + 4)]
}

function describeDifference(
  { differentPixels, maxDifference, bounds, worst }: DifferenceMetrics,
  image: IntegerImage,
  tolerance: number,
) {
  if (!worst) return 'The images are identical.'
  const toleranceText = tolerance > 0 ? ` by more than ${tolerance * getLevelSize(image)}` : ''
  const levelSize = getLevelSize(image)
  const pixelCount = image.width * image.height
  const percentage = Number(((100 * differentPixels) / pixelCount).toPrecision(2))
  const extent = bounds
    ? `${differentPixels} of ${pixelCount} pixels (${percentage}%) differ${differentPixels === 1 ? 's' : ''}${toleranceText}, ` +
      `within ${bounds.width}x${bounds.height} at (${bounds.x}, ${bounds.y}).`
    : `No pixel differs${toleranceText}.`
  return (
    `${extent} The largest difference is ${Math.round(maxDifference * levelSize)} of ${255 * levelSize}, at (${worst.x}, ${worst.y}): ` +
    `expected [${worst.expected.join(', ')}], got [${worst.actual.join(', ')}].`
  )
}
