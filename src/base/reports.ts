// What the device reports about a fragment, for scenes and for WebGL.

import type { Vec4Tuple } from './values.ts'

/** One texel that a lookup read. Past the edge of a cube's face, `x` or `y` is -1 or the face's size. */
export interface TexelReport {
  readonly x: number
  readonly y: number
  /** Its weight in the lookup's result. */
  readonly weight: number
  /** The filter's input: sRGB is decoded to linear. */
  readonly color: Vec4Tuple
}

/** One bilinear or nearest read of one slice of one level. */
export interface TapReport {
  readonly level: number
  /** The face, layer or slice. */
  readonly layer: number
  /** The sum of its texels' weights. The border color's weight is 1 minus the sum over all taps. */
  readonly weight: number
  /** The texels with nonzero weight. */
  readonly texels: readonly TexelReport[]
}

/** One texture lookup of one fragment. */
export interface LookupReport {
  /** The material's option (`map`, `layers[0]`, `environment`, `shadow[0]`...) or the shader's sampler. */
  readonly texture: string
  readonly kind: 'implicit' | 'bias' | 'level' | 'gradient' | 'fetch' | 'gather'
  /** The sampler's input, with the first row at v = 0. */
  readonly coordinates: readonly number[]
  /** How they change with one pixel to the right and one pixel down. Null where the lookup takes no gradients. */
  readonly gradients: { readonly x: readonly number[]; readonly y: readonly number[] } | null
  /** What a shadow lookup compares with. */
  readonly reference: number | null
  /** The level that was read, after bias and clamps; a fraction blends two. Null for procedural and summed-area lookups. */
  readonly lod: number | null
  /** How many anisotropic probes it took. */
  readonly anisotropy: number
  /** Empty for gather, procedural and summed-area lookups. */
  readonly taps: readonly TapReport[]
  /** The outcome of a comparison is in red. */
  readonly result: Vec4Tuple
}

/** The inputs and the output of one fragment. */
export interface ShadedFragment {
  readonly instance: number
  /** Which of the draw's triangles (or lines, or points) it is. */
  readonly triangle: number
  readonly frontFacing: boolean
  /** A bit for each sample that it wrote. */
  readonly coverage: number
  /** From 0 (near) to 1 (far), at the pixel's center. */
  readonly depth: number
  /** The interpolated values that shading read. A component that the shader never uses is null. */
  readonly varyings: Readonly<Record<string, readonly (number | null)[]>>
  /** The shader's output, before clamping and blending. */
  readonly color: Vec4Tuple
}

/** A pixel's report keeps this many of its last fragments. */
export const MAX_REPORTED_FRAGMENTS = 256
