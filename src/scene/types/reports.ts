// What a renderer reports about how it rendered an image.

import type { LookupReport, ShadedFragment } from '../../base/reports.ts'
import type { Vec3Tuple, Vec4Tuple } from '../../base/values.ts'
import type { RgbaImage } from './renderer.ts'
import type { Scene } from './scene.ts'

export type { LookupReport, TapReport, TexelReport } from '../../base/reports.ts'

/** One primitive's contribution to a pixel. */
export interface FragmentReport extends ShadedFragment {
  /** Its index in `scene.draws`, or -1 for the skybox. */
  readonly draw: number
  /** That triangle's indices into the mesh's attributes. */
  readonly vertices: readonly number[]
  /** In execution order. */
  readonly lookups: readonly LookupReport[]
}

/** What `explain` returns. */
export interface PixelReport {
  readonly x: number
  readonly y: number
  /** The pixel's four bytes, exactly as `render` returns them. */
  readonly color: Vec4Tuple
  /** The final value in the depth buffer. */
  readonly depth: number
  /** The last of `fragments`, or null where the clear color shows. */
  readonly fragment: FragmentReport | null
  /** Those that passed every test and wrote color, in order. Of more than 256, the last 256. */
  readonly fragments: readonly FragmentReport[]
}

/** Every debug view. */
export const DEBUG_VIEWS = ['mip-level', 'anisotropy', 'overdraw', 'uv', 'normal', 'depth'] as const
/** What `debugView` shows instead of color. */
export type DebugView = (typeof DEBUG_VIEWS)[number]

/** Selects the lookup or varying that `debugView` shows. */
export interface DebugViewOptions {
  /** For `mip-level` and `anisotropy`: a name as in {@link LookupReport.texture}. Default: each pixel's first lookup. */
  texture?: string
  /** For `uv` and `normal`: a name as in {@link FragmentReport.varyings}. Default: the first that is named like one. */
  varying?: string
}

/** An image in false colors, with the values that it visualizes. */
export interface DebugImage extends RgbaImage {
  /** One number for each pixel; two for `uv` and three for `normal`. NaN where there is none. */
  readonly values: Float32Array
  /** The colors, as bytes, of some values. Intermediate values are interpolated. Empty for `uv` and `normal`. */
  readonly legend: readonly { readonly value: number; readonly color: Vec3Tuple }[]
}

/** A renderer that can report how it computed its pixels. The code for that loads on first use. */
export interface Debuggable {
  /** Reports which draws, triangles and texels contribute to the pixel `x` from the left and `y` from the top. */
  explain(scene: Scene, x: number, y: number): Promise<PixelReport>
  /** Draws a scene with one quantity instead of its colors. */
  debugView(scene: Scene, view: DebugView, options?: DebugViewOptions): Promise<DebugImage>
}
