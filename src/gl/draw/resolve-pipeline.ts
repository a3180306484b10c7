// The device's pipeline for the current program and fixed-function state, and their draw-time errors.

import type { ColorTargetState, DeviceBlendComponent, DeviceStencilFace, Pipeline } from '../../device/draw/pipeline.ts'
import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { throwInvalidOperation } from '../core/error.ts'
import { GL_LIMITS } from '../core/limits.ts'
import { getComponentClass } from '../framebuffer/component-class.ts'
import type { DrawTarget } from '../framebuffer/resolve.ts'
import type { BaseType, Executable } from '../program/executable.ts'
import {
  BLEND_EQUATIONS,
  COMPARISONS,
  FACES,
  isConstantAlphaFactor,
  isConstantColorFactor,
  PROVOKING_VERTICES,
  SOURCE_FACTORS,
  STENCIL_ACTIONS,
  WINDINGS,
} from './enums.ts'
import { type DrawBufferState, MAX_STENCIL_VALUE, type RenderState, type StencilFaceState } from './state.ts'

const UNWRITTEN_TARGET: ColorTargetState = { blend: null, colorMask: 0 }
const BASE_TYPES: Record<GLenum, BaseType> = { [GL.FLOAT]: 'float', [GL.INT]: 'int', [GL.UNSIGNED_INT]: 'uint' }
const ALL_SAMPLES = (1 << GL_LIMITS.samples) - 1

const toBlendComponent = (equation: GLenum, source: GLenum, destination: GLenum): DeviceBlendComponent => ({
  operation: BLEND_EQUATIONS[equation].value,
  srcFactor: SOURCE_FACTORS[source].value,
  dstFactor: SOURCE_FACTORS[destination].value,
})

function toColorTarget(buffer: DrawBufferState, { blendColor }: RenderState): ColorTargetState {
  const blend = buffer.isBlendEnabled
    ? {
        color: toBlendComponent(buffer.equationRgb, buffer.sourceRgb, buffer.destinationRgb),
        alpha: toBlendComponent(buffer.equationAlpha, buffer.sourceAlpha, buffer.destinationAlpha),
        constant: blendColor,
      }
    : null
  return { blend, colorMask: buffer.colorMask }
}

function resolveColorTargets(
  { render }: Context,
  { outputTypes }: Executable,
  { colorFormats }: DrawTarget,
  isDiscarded: boolean,
): ColorTargetState[] {
  const targets = [UNWRITTEN_TARGET]
  let [usesConstantColor, usesConstantAlpha] = [false, false]
  for (let index = 0; index < colorFormats.length; index++) {
    const format = colorFormats[index]
    const buffer = render.drawBuffers[index]
    targets[index] = format ? toColorTarget(buffer, render) : UNWRITTEN_TARGET
    if (!format) continue
    const baseType = BASE_TYPES[getComponentClass(format)]
    if (buffer.colorMask !== 0 && !isDiscarded && outputTypes[index] !== baseType) {
      const outputType = outputTypes[index] ?? 'missing'
      throwInvalidOperation(`draw buffer ${index} has type ${baseType}, and the shader's output is ${outputType}`)
    }
    if (!buffer.isBlendEnabled) continue
    usesConstantColor ||= isConstantColorFactor(buffer.sourceRgb) || isConstantColorFactor(buffer.destinationRgb)
    usesConstantAlpha ||= isConstantAlphaFactor(buffer.sourceRgb) || isConstantAlphaFactor(buffer.destinationRgb)
  }
  if (usesConstantColor && usesConstantAlpha)
    throwInvalidOperation('one draw buffer blends with the constant color, and another with the constant alpha')
  return targets
}

const toStencilFace = (face: StencilFaceState): DeviceStencilFace => ({
  compare: COMPARISONS[face.compare].value,
  failOp: STENCIL_ACTIONS[face.failOperation].value,
  depthFailOp: STENCIL_ACTIONS[face.depthFailOperation].value,
  passOp: STENCIL_ACTIONS[face.passOperation].value,
  reference: face.reference,
  readMask: face.readMask,
  writeMask: face.writeMask,
})

function resolveStencil({ stencilFront: front, stencilBack: back }: RenderState): Pipeline['stencil'] {
  const differences =
    (front.reference ^ back.reference) | (front.readMask ^ back.readMask) | (front.writeMask ^ back.writeMask)
  if (differences & MAX_STENCIL_VALUE)
    throwInvalidOperation('the stencil reference, value mask or write mask differs between front and back faces')
  return { front: toStencilFace(front), back: toStencilFace(back) }
}

function getSampleMask({ sampleCoverageValue, sampleCoverageInvert }: RenderState): number {
  const mask = (1 << Math.round(sampleCoverageValue * GL_LIMITS.samples)) - 1
  return sampleCoverageInvert ? mask ^ ALL_SAMPLES : mask
}

/** The result is not interned: the device encodes a pipeline faster than it could look one up by value. */
export function resolvePipeline(context: Context, executable: Executable, target: DrawTarget): Pipeline {
  const { render } = context
  const { capabilities } = render
  const testsDepth = capabilities.has(GL.DEPTH_TEST)
  const offsetsDepth = capabilities.has(GL.POLYGON_OFFSET_FILL)
  const rasterizerDiscard = capabilities.has(GL.RASTERIZER_DISCARD)
  return {
    program: executable.device,
    cull: capabilities.has(GL.CULL_FACE) ? FACES[render.cullFace].value : 'none',
    frontFace: WINDINGS[render.frontFace].value,
    depthCompare: testsDepth ? COMPARISONS[render.depthCompare].value : 'always',
    depthWrite: testsDepth && render.depthMask,
    depthBias: (offsetsDepth && render.polygonOffsetUnits) || 0,
    depthBiasSlopeScale: (offsetsDepth && render.polygonOffsetFactor) || 0,
    stencil: target.framebuffer.stencil && capabilities.has(GL.STENCIL_TEST) ? resolveStencil(render) : null,
    targets: resolveColorTargets(context, executable, target, rasterizerDiscard),
    provokingVertex: PROVOKING_VERTICES[render.provokingVertex].value,
    pointSize: 1,
    alphaToCoverage: capabilities.has(GL.SAMPLE_ALPHA_TO_COVERAGE),
    sampleMask: capabilities.has(GL.SAMPLE_COVERAGE) ? getSampleMask(render) : ALL_SAMPLES,
    strictLines: true,
    rasterizerDiscard,
  }
}
