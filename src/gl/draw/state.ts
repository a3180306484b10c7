// The fixed-function state, in GL's terms.

import type { Rect, Vec4Tuple } from '../../base/values.ts'
import type { DrawState } from '../../device/draw/draw-state.ts'
import { EXTENSIONS } from '../constants/extensions.ts'
import * as GL from '../constants/index.ts'
import { GL_LIMITS } from '../core/limits.ts'
import type { DrawTarget } from '../framebuffer/framebuffer.ts'
import type { Executable } from '../program/executable.ts'

/** Every stencil buffer has 8 bits. */
export const MAX_STENCIL_VALUE = 255

/** Clamps a GLclampf to 0..1. NaN gives 0. */
export const clampToUnit = (value: number): number => (value > 0 ? Math.min(value, 1) : 0)

/** The blend state and color mask of one draw buffer. */
export class DrawBufferState {
  isBlendEnabled = false
  equationRgb: GLenum = GL.FUNC_ADD
  equationAlpha: GLenum = GL.FUNC_ADD
  sourceRgb: GLenum = GL.ONE
  destinationRgb: GLenum = GL.ZERO
  sourceAlpha: GLenum = GL.ONE
  destinationAlpha: GLenum = GL.ZERO
  /** 1 red, 2 green, 4 blue, 8 alpha. */
  colorMask = 15
}

export class StencilFaceState {
  compare: GLenum = GL.ALWAYS
  reference = 0
  readMask = 0xffffffff
  writeMask = 0xffffffff
  failOperation: GLenum = GL.KEEP
  depthFailOperation: GLenum = GL.KEEP
  passOperation: GLenum = GL.KEEP
}

/** Validated state, in the device's form. */
export interface ResolvedDraw {
  readonly executable: Executable
  readonly target: DrawTarget
  readonly state: DrawState
}

export class RenderState {
  /** The enabled capabilities, except BLEND, which each draw buffer has. */
  readonly capabilities = new Set<GLenum>([GL.DITHER])
  readonly drawBuffers = Array.from({ length: GL_LIMITS.drawBuffers }, () => new DrawBufferState())
  blendColor: Vec4Tuple = [0, 0, 0, 0]
  readonly stencilFront = new StencilFaceState()
  readonly stencilBack = new StencilFaceState()
  cullFace: GLenum = GL.BACK
  frontFace: GLenum = GL.CCW
  depthCompare: GLenum = GL.LESS
  depthMask = true
  depthRange: readonly [near: number, far: number] = [0, 1]
  polygonOffsetFactor = 0
  polygonOffsetUnits = 0
  sampleCoverageValue = 1
  sampleCoverageInvert = false
  lineWidth = 1
  viewport: Rect
  scissor: Rect
  clipOrigin: GLenum = EXTENSIONS.EXT_clip_control.constants.LOWER_LEFT_EXT
  clipDepthMode: GLenum = EXTENSIONS.EXT_clip_control.constants.NEGATIVE_ONE_TO_ONE_EXT
  provokingVertex: GLenum = EXTENSIONS.WEBGL_provoking_vertex.constants.LAST_VERTEX_CONVENTION_WEBGL
  readonly hints = new Map<GLenum, GLenum>()
  /** The state of the last draw. The parts that `context.dirty` does not name are still valid. */
  lastDraw: ResolvedDraw | null = null

  constructor(width: number, height: number) {
    this.viewport = this.scissor = { x: 0, y: 0, width, height }
  }
}
