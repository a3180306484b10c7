import { applyOrientation, needsReorientation } from '../../io/texture/orient.ts'
import { createImageShape, type Orientation } from '../../io/texture/texture-file.ts'
import type { Pixels } from './pixels.ts'

export function orientPixels(pixels: Pixels, orientation: Orientation = {}): Pixels {
  if (!needsReorientation(orientation)) return pixels
  const texels = { ...createImageShape(pixels.width, pixels.height), levels: [pixels.data] }
  const { width, height, levels } = applyOrientation(texels, orientation)
  return { ...pixels, width, height, data: levels[0] as Pixels['data'] }
}
