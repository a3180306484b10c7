// Blend state and color masks, for all draw buffers or, with OES_draw_buffers_indexed, for one.

import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { Dirty, type Gated } from '../core/context-base.ts'
import { checkRange, formatEnum, throwInvalidEnum, throwInvalidOperation } from '../core/error.ts'
import { boolean, float, uint } from '../core/idl.ts'
import { GL_LIMITS } from '../core/limits.ts'
import { defineMethod, type IndexedParameterTable, type Method, type ParameterTable } from '../method.ts'
import {
  BLEND_EQUATIONS,
  DESTINATION_FACTORS,
  isConstantAlphaFactor,
  isConstantColorFactor,
  SOURCE_FACTORS,
} from './enums.ts'
import { clampToUnit, type DrawBufferState } from './state.ts'

type Buffers = readonly DrawBufferState[]
type Factors = [sourceRgb: GLenum, destinationRgb: GLenum, sourceAlpha: GLenum, destinationAlpha: GLenum]

const OPTIONS = { dirty: Dirty.Pipeline }
const UNCLAMPED_BLEND_COLOR: Gated = { requires: ['webgl2', 'EXT_color_buffer_half_float', 'WEBGL_color_buffer_float'] }

function selectBuffer({ render }: Context, index: number): Buffers {
  checkRange('the draw buffer index', index, 0, GL_LIMITS.drawBuffers - 1)
  return [render.drawBuffers[index]]
}

function setEquations(context: Context, buffers: Buffers, rgb: GLenum, alpha: GLenum): void {
  context.lookUpEnum(BLEND_EQUATIONS, 'mode', rgb)
  context.lookUpEnum(BLEND_EQUATIONS, 'modeAlpha', alpha)
  for (const buffer of buffers) {
    buffer.equationRgb = rgb
    buffer.equationAlpha = alpha
  }
}

function checkConstantFactors(source: GLenum, destination: GLenum): void {
  const usesColor = isConstantColorFactor(source) || isConstantColorFactor(destination)
  if (usesColor && (isConstantAlphaFactor(source) || isConstantAlphaFactor(destination))) {
    throwInvalidOperation(
      `the factors ${formatEnum(source)} and ${formatEnum(destination)} combine the constant color and alpha`,
    )
  }
}

function setFactors(
  context: Context,
  buffers: Buffers,
  sourceRgb: GLenum,
  destinationRgb: GLenum,
  sourceAlpha: GLenum,
  destinationAlpha: GLenum,
): void {
  context.lookUpEnum(SOURCE_FACTORS, 'srcRGB', sourceRgb)
  context.lookUpEnum(DESTINATION_FACTORS, 'dstRGB', destinationRgb)
  context.lookUpEnum(SOURCE_FACTORS, 'srcAlpha', sourceAlpha)
  context.lookUpEnum(DESTINATION_FACTORS, 'dstAlpha', destinationAlpha)
  checkConstantFactors(sourceRgb, destinationRgb)
  for (const buffer of buffers) {
    buffer.sourceRgb = sourceRgb
    buffer.destinationRgb = destinationRgb
    buffer.sourceAlpha = sourceAlpha
    buffer.destinationAlpha = destinationAlpha
  }
}

/** Unlike the indexed form, it reports conflicting constants before invalid enums, as Chromium does. */
function setAllFactors(context: Context, ...factors: Factors): void {
  checkConstantFactors(factors[0], factors[1])
  setFactors(context, context.render.drawBuffers, ...factors)
}

function setColorMask(buffers: Buffers, red: boolean, green: boolean, blue: boolean, alpha: boolean): void {
  for (const buffer of buffers) buffer.colorMask = +red | (+green << 1) | (+blue << 2) | (+alpha << 3)
}

function setBlendColor(context: Context, ...color: [red: number, green: number, blue: number, alpha: number]): void {
  const isUnclamped = context.supports(UNCLAMPED_BLEND_COLOR)
  const [red, green, blue, alpha] = color.map((value) => (isUnclamped ? value || 0 : clampToUnit(value)))
  context.render.blendColor = [red, green, blue, alpha]
}

export const BLEND_METHODS = {
  blendColor: defineMethod([float, float, float, float], setBlendColor, OPTIONS),
  blendEquation: defineMethod(
    [uint],
    (context, mode) => setEquations(context, context.render.drawBuffers, mode, mode),
    OPTIONS,
  ),
  blendEquationSeparate: defineMethod(
    [uint, uint],
    (context, rgb, alpha) => setEquations(context, context.render.drawBuffers, rgb, alpha),
    OPTIONS,
  ),
  blendFunc: defineMethod(
    [uint, uint],
    (context, source, destination) => setAllFactors(context, source, destination, source, destination),
    OPTIONS,
  ),
  blendFuncSeparate: defineMethod([uint, uint, uint, uint], setAllFactors, OPTIONS),
  colorMask: defineMethod(
    [boolean, boolean, boolean, boolean],
    ({ render }, ...channels) => setColorMask(render.drawBuffers, ...channels),
    OPTIONS,
  ),
}

function defineIndexedToggle(enables: boolean): Method {
  const setEnabled = (context: Context, target: GLenum, index: number): void => {
    if (target !== GL.BLEND) throwInvalidEnum('target', target)
    selectBuffer(context, index)[0].isBlendEnabled = enables
  }
  return defineMethod([uint, uint], setEnabled, OPTIONS)
}

export const INDEXED_BLEND_METHODS = {
  enableiOES: defineIndexedToggle(true),
  disableiOES: defineIndexedToggle(false),
  blendEquationiOES: defineMethod(
    [uint, uint],
    (context, index, mode) => setEquations(context, selectBuffer(context, index), mode, mode),
    OPTIONS,
  ),
  blendEquationSeparateiOES: defineMethod(
    [uint, uint, uint],
    (context, index, rgb, alpha) => setEquations(context, selectBuffer(context, index), rgb, alpha),
    OPTIONS,
  ),
  blendFunciOES: defineMethod(
    [uint, uint, uint],
    (context, index, source, destination) =>
      setFactors(context, selectBuffer(context, index), source, destination, source, destination),
    OPTIONS,
  ),
  blendFuncSeparateiOES: defineMethod(
    [uint, uint, uint, uint, uint],
    (context, index, ...factors) => setFactors(context, selectBuffer(context, index), ...factors),
    OPTIONS,
  ),
  colorMaskiOES: defineMethod(
    [uint, boolean, boolean, boolean, boolean],
    (context, index, ...channels) => setColorMask(selectBuffer(context, index), ...channels),
    OPTIONS,
  ),
}

const BUFFER_GETTERS = Object.entries<(buffer: DrawBufferState) => unknown>({
  [GL.BLEND_EQUATION_RGB]: (buffer) => buffer.equationRgb,
  [GL.BLEND_EQUATION_ALPHA]: (buffer) => buffer.equationAlpha,
  [GL.BLEND_SRC_RGB]: (buffer) => buffer.sourceRgb,
  [GL.BLEND_DST_RGB]: (buffer) => buffer.destinationRgb,
  [GL.BLEND_SRC_ALPHA]: (buffer) => buffer.sourceAlpha,
  [GL.BLEND_DST_ALPHA]: (buffer) => buffer.destinationAlpha,
  [GL.COLOR_WRITEMASK]: ({ colorMask }) => [1, 2, 4, 8].map((bit) => (colorMask & bit) !== 0),
})

export const BLEND_PARAMETERS: ParameterTable = {
  [GL.BLEND_COLOR]: { get: ({ render }) => Float32Array.from(render.blendColor) },
  ...Object.fromEntries(
    BUFFER_GETTERS.map(([pname, getValue]) => [
      pname,
      { get: ({ render }: Context) => getValue(render.drawBuffers[0]) },
    ]),
  ),
}

export const INDEXED_BLEND_PARAMETERS: IndexedParameterTable = Object.fromEntries(
  BUFFER_GETTERS.map(([target, getValue]) => [
    target,
    {
      requires: ['OES_draw_buffers_indexed'],
      count: GL_LIMITS.drawBuffers,
      get: ({ render }: Context, index: number) => getValue(render.drawBuffers[index]),
    },
  ]),
)
