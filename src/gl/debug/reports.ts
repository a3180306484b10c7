// What `explainPixel` returns.

import type { LookupReport, ShadedFragment } from '../../base/reports.ts'
import type { Vec4Tuple } from '../../base/values.ts'

/** A call of a method of the context or of an extension. */
export interface GlCallReport {
  /** Such as `drawElements`. */
  readonly method: string
  /** After their conversion to the method's types. A typed array is the caller's own, and not a copy. */
  readonly arguments: readonly unknown[]
}

/** A draw call, with its program and uniforms. */
export interface GlDrawReport extends GlCallReport {
  /** Counts the draw calls on the canvas from 0, since the last clear of all its color. */
  readonly index: number
  /** Which draw of a multi-draw call it is. Otherwise 0. */
  readonly drawId: number
  readonly program: WebGLProgram
  /** The value of `#define SHADER_NAME` in its shaders, or else of three.js's `SHADER_TYPE`. */
  readonly programName: string | null
  /** The active uniforms at the time of the call, those of blocks included. Matrices are by column, and a sampler is its unit. */
  readonly uniforms: Readonly<Record<string, readonly number[]>>
}

/** One texture lookup of one fragment. Levels have the texture's own numbers, and the y gradient is `dFdy`. */
export interface GlLookupReport extends Omit<LookupReport, 'texture'> {
  /** The name of the sampler uniform. */
  readonly sampler: string
  /** Null if the sampler's unit had no texture, or an incomplete one. */
  readonly texture: WebGLTexture | null
  /** Whether draws, clears or copies from a framebuffer produced the texture, as for the input of a post-processing pass. */
  readonly isRendered: boolean
}

/** One primitive's contribution to a pixel. */
export interface GlFragmentReport extends ShadedFragment {
  readonly draw: GlDrawReport
  /** The primitive's indices into the attribute arrays. */
  readonly vertices: readonly number[]
  /** Whether blending combined it with the color below. */
  readonly isBlended: boolean
  /** Those of the fragment shader, in execution order. */
  readonly lookups: readonly GlLookupReport[]
}

/** A clear. `color` is its value. */
export interface GlClearReport extends GlCallReport {
  readonly kind: 'clear'
  readonly color: readonly number[]
}

/** A `blitFramebuffer` to the canvas. */
export interface GlBlitReport extends GlCallReport {
  readonly kind: 'blit'
  readonly framebuffer: WebGLFramebuffer
  /** The read buffer of `framebuffer`. */
  readonly attachment: WebGLTexture | WebGLRenderbuffer
  /** The position in it of the pixel's center, from the bottom left. */
  readonly sourcePosition: readonly [x: number, y: number]
}

/** What `explainPixel` returns. */
export interface GlPixelReport {
  readonly x: number
  readonly y: number
  /** The pixel's four bytes, exactly as `readCanvas` returns them. */
  readonly color: Vec4Tuple
  /** The last of `fragments`, or null where the background shows. */
  readonly fragment: GlFragmentReport | null
  /** Those that passed every test and wrote color after `background`, in order. Of more than 256, the last 256. */
  readonly fragments: readonly GlFragmentReport[]
  /** The last clear or blit of the pixel's color. Null if there is none, or if it precedes the commands that were replayed. */
  readonly background: GlClearReport | GlBlitReport | null
}
