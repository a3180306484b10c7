// The enums of the fixed-function state, each with the device's name for it.

import type { BlendOperation, StencilOperation } from '../../base/render-state.ts'
import { COMPARE_FUNCTIONS, type CompareFunction } from '../../base/values.ts'
import type { DeviceBlendComponent, PipelineState } from '../../device/draw/pipeline.ts'
import { EXTENSIONS } from '../constants/extensions.ts'
import * as GL from '../constants/index.ts'
import type { Gated } from '../core/context-base.ts'

type EnumTable<Value> = Readonly<Record<GLenum, Gated & { readonly value: Value }>>

const { FIRST_VERTEX_CONVENTION_WEBGL, LAST_VERTEX_CONVENTION_WEBGL } = EXTENSIONS.WEBGL_provoking_vertex.constants
const { LOWER_LEFT_EXT, UPPER_LEFT_EXT, NEGATIVE_ONE_TO_ONE_EXT, ZERO_TO_ONE_EXT } =
  EXTENSIONS.EXT_clip_control.constants

export const COMPARISONS: EnumTable<CompareFunction> = Object.fromEntries(
  COMPARE_FUNCTIONS.map((value, index) => [GL.NEVER + index, { value }]),
)

export const BLEND_EQUATIONS: EnumTable<BlendOperation> = {
  [GL.FUNC_ADD]: { value: 'add' },
  [GL.FUNC_SUBTRACT]: { value: 'subtract' },
  [GL.FUNC_REVERSE_SUBTRACT]: { value: 'reverse-subtract' },
  [GL.MIN]: { value: 'min', requires: ['webgl2', 'EXT_blend_minmax'] },
  [GL.MAX]: { value: 'max', requires: ['webgl2', 'EXT_blend_minmax'] },
}

export const SOURCE_FACTORS: EnumTable<DeviceBlendComponent['srcFactor']> = {
  [GL.ZERO]: { value: 'zero' },
  [GL.ONE]: { value: 'one' },
  [GL.SRC_COLOR]: { value: 'src' },
  [GL.ONE_MINUS_SRC_COLOR]: { value: 'one-minus-src' },
  [GL.SRC_ALPHA]: { value: 'src-alpha' },
  [GL.ONE_MINUS_SRC_ALPHA]: { value: 'one-minus-src-alpha' },
  [GL.DST_ALPHA]: { value: 'dst-alpha' },
  [GL.ONE_MINUS_DST_ALPHA]: { value: 'one-minus-dst-alpha' },
  [GL.DST_COLOR]: { value: 'dst' },
  [GL.ONE_MINUS_DST_COLOR]: { value: 'one-minus-dst' },
  [GL.SRC_ALPHA_SATURATE]: { value: 'src-alpha-saturated' },
  [GL.CONSTANT_COLOR]: { value: 'constant' },
  [GL.ONE_MINUS_CONSTANT_COLOR]: { value: 'one-minus-constant' },
  [GL.CONSTANT_ALPHA]: { value: 'constant-alpha' },
  [GL.ONE_MINUS_CONSTANT_ALPHA]: { value: 'one-minus-constant-alpha' },
}

export const DESTINATION_FACTORS: typeof SOURCE_FACTORS = {
  ...SOURCE_FACTORS,
  [GL.SRC_ALPHA_SATURATE]: { value: 'src-alpha-saturated', requires: ['webgl2'] },
}

export const isConstantColorFactor = (factor: GLenum): boolean =>
  factor === GL.CONSTANT_COLOR || factor === GL.ONE_MINUS_CONSTANT_COLOR

export const isConstantAlphaFactor = (factor: GLenum): boolean =>
  factor === GL.CONSTANT_ALPHA || factor === GL.ONE_MINUS_CONSTANT_ALPHA

export const STENCIL_ACTIONS: EnumTable<StencilOperation> = {
  [GL.KEEP]: { value: 'keep' },
  [GL.ZERO]: { value: 'zero' },
  [GL.REPLACE]: { value: 'replace' },
  [GL.INVERT]: { value: 'invert' },
  [GL.INCR]: { value: 'increment-clamp' },
  [GL.DECR]: { value: 'decrement-clamp' },
  [GL.INCR_WRAP]: { value: 'increment-wrap' },
  [GL.DECR_WRAP]: { value: 'decrement-wrap' },
}

export const FACES: EnumTable<PipelineState['cull']> = {
  [GL.FRONT]: { value: 'front' },
  [GL.BACK]: { value: 'back' },
  [GL.FRONT_AND_BACK]: { value: 'front-and-back' },
}

export const WINDINGS: EnumTable<PipelineState['frontFace']> = {
  [GL.CW]: { value: 'cw' },
  [GL.CCW]: { value: 'ccw' },
}

export const PROVOKING_VERTICES: EnumTable<PipelineState['provokingVertex']> = {
  [FIRST_VERTEX_CONVENTION_WEBGL]: { value: 'first' },
  [LAST_VERTEX_CONVENTION_WEBGL]: { value: 'last' },
}

/** The values are those of the device's `Viewport.flipsY`. */
export const CLIP_ORIGINS: EnumTable<boolean> = {
  [LOWER_LEFT_EXT]: { value: false },
  [UPPER_LEFT_EXT]: { value: true },
}

/** The values are those of the device's `Viewport.nearZ`. */
export const CLIP_DEPTH_MODES: EnumTable<-1 | 0> = {
  [NEGATIVE_ONE_TO_ONE_EXT]: { value: -1 },
  [ZERO_TO_ONE_EXT]: { value: 0 },
}
