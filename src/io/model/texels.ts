// Repacks maps whose channel layout the built-in materials do not support.

import type { RgbaImage } from '../../scene/types/index.ts'

/** The default value of an absent map. */
export const WHITE_TEXEL: RgbaImage = { width: 1, height: 1, data: Uint8Array.of(255, 255, 255, 255) }

/**
 * The byte offset in `image` of the texel nearest to the center of texel (x, y) of `grid`, which may differ in size.
 */
export function getNearestTexelOffset(
  image: RgbaImage,
  grid: { width: number; height: number },
  x: number,
  y: number,
): number {
  const column = Math.floor(((x + 0.5) * image.width) / grid.width)
  const row = Math.floor(((y + 0.5) * image.height) / grid.height)
  return (row * image.width + column) * 4
}
