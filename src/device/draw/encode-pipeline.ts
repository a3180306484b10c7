// Encodes a draw's fixed-function state as the core's `Pipeline`.

import { BLEND_OPERATIONS, STENCIL_OPERATIONS } from '../../base/render-state.ts'
import type { CompareFunction, Rect } from '../../base/values.ts'
import * as core from '../generated/layout.ts'
import type { LinearAllocator } from '../memory/linear-allocator.ts'
import type { Framebuffer } from '../pass/framebuffer.ts'
import { getCompareOutcomes } from '../texture/unit.ts'
import type { DrawState } from './draw-state.ts'
import type { DeviceBlendComponent, DeviceStencilFace, Pipeline } from './pipeline.ts'
import type { DeviceProgram } from './program-table.ts'

/**
 * Encodes `compare` as one signed range test: it passes when `(incoming - stored + bias) | 0 < limit`. `bias` maps the
 * smallest passing difference to INT32_MIN. It is valid while |incoming - stored| <= 2^30.
 */
function encodeCompareFunction(compare: CompareFunction): { bias: number; limit: number } {
  const { Less, Equal, Greater } = core.CompareOutcome
  const outcomes = getCompareOutcomes(compare)
  const int32Min = -0x80000000
  if (compare === 'not-equal') return { bias: int32Min - 1, limit: 0x7fffffff }
  const maxDifference = 0x40000000
  const first = outcomes & Less ? -maxDifference : outcomes & Equal ? 0 : 1
  const last = outcomes & Greater ? maxDifference : outcomes & Equal ? 0 : -1
  return { bias: int32Min - first, limit: int32Min + Math.max(0, last - first + 1) }
}

const BLEND_OPERANDS: Record<string, number> = {
  src: core.BlendOperand.Source,
  'src-alpha': core.BlendOperand.SourceAlpha,
  dst: core.BlendOperand.Destination,
  'dst-alpha': core.BlendOperand.DestinationAlpha,
  'src-alpha-saturated': core.BlendOperand.Saturated,
  constant: core.BlendOperand.Constant,
  'constant-alpha': core.BlendOperand.ConstantAlpha,
}

function getFactorTerms(
  factor: DeviceBlendComponent['srcFactor'],
  isAlpha: boolean,
): [operand: number, offset: number, sign: number] {
  if (factor === 'zero') return [core.BlendOperand.None, 0, 0]
  if (factor === 'one' || (isAlpha && factor === 'src-alpha-saturated')) return [core.BlendOperand.None, 1, 0]
  const name = factor.replace('one-minus-', '')
  return name === factor ? [BLEND_OPERANDS[name], 0, 1] : [BLEND_OPERANDS[name], 1, -1]
}

function encodeBlendEquation(allocator: LinearAllocator, component: DeviceBlendComponent, isAlpha: boolean): number {
  const [source, sourceOffset, sourceSign] = getFactorTerms(component.srcFactor, isAlpha)
  const [destination, destinationOffset, destinationSign] = getFactorTerms(component.dstFactor, isAlpha)
  const operation = BLEND_OPERATIONS.indexOf(component.operation)
  const fields = { operation, source, sourceOffset, sourceSign, destination, destinationOffset, destinationSign }
  return allocator.writeStruct(core.BlendEquationEncoder, fields)
}

function encodeStencilFace(allocator: LinearAllocator, face: DeviceStencilFace): number {
  const { bias, limit } = encodeCompareFunction(face.compare)
  return allocator.writeStruct(core.StencilFaceEncoder, {
    compareBias: bias,
    compareLimit: limit,
    reference: face.reference & 255,
    readMask: face.readMask & 255,
    writeMask: face.writeMask & 255,
    fail: STENCIL_OPERATIONS.indexOf(face.failOp),
    depthFail: STENCIL_OPERATIONS.indexOf(face.depthFailOp),
    pass: STENCIL_OPERATIONS.indexOf(face.passOp),
  })
}

/** Returns the list of `core.ColorTarget`, and whether it replaces every channel of every attachment or writes none. */
function encodeColorTargets(allocator: LinearAllocator, { program, targets }: Pipeline, framebuffer: Framebuffer) {
  let [colorTargets, replacedCount, attachmentCount] = [0, 0, 0]
  for (const [output, attachment] of framebuffer.colors.entries()) {
    if (!attachment) continue
    attachmentCount++
    const target = targets[Math.min(output, targets.length - 1)]
    const { channelMask, isInteger, pixelFormat } = attachment.format
    const blend = isInteger ? null : target.blend
    const writeMask = target.colorMask & channelMask
    if (writeMask === 0 || output >= (program.colorOutputCount ?? Infinity)) continue
    const replacesColor = !blend && writeMask === channelMask
    // Alpha is stored as 1 in a format that lacks it, so replacing all four bytes is the same as masking it.
    const storesOpaque = replacesColor && channelMask === 7 && attachment.tileFormat !== core.TileFormat.Planar
    const clampsSource = pixelFormat.type <= core.ChannelType.Srgb
    replacedCount += Number(replacesColor)
    colorTargets = allocator.writeStruct(core.ColorTargetEncoder, {
      blendConstant: blend?.constant.map((value) => (clampsSource ? Math.min(Math.max(value, 0), 1) : value)) ?? [],
      next: colorTargets,
      attachmentIndex: attachmentCount,
      register: core.Register.Color + (program.colorOutputCount === null ? 0 : 4 * output),
      blendColor: blend ? encodeBlendEquation(allocator, blend.color, false) : 0,
      blendAlpha: blend ? encodeBlendEquation(allocator, blend.alpha, true) : 0,
      colorMask: storesOpaque ? 15 : writeMask,
      format:
        target.isSrgb && attachment.tileFormat === core.TileFormat.Unorm8
          ? core.TileFormat.Srgb8
          : attachment.tileFormat,
      forceOpaque: storesOpaque || (!isInteger && Boolean(target.forceOpaque)),
      clampsSource,
    })
  }
  return { colorTargets, isDeferrable: colorTargets === 0 || replacedCount === attachmentCount }
}

function getGuardBand(viewportSize: number): number {
  let guardBand = 1
  while (guardBand * viewportSize <= core.GUARD_BAND) guardBand *= 2
  return guardBand
}

/** Inclusive bounds. An odd edge on the render area's boundary is widened to a whole quad, whose rest is not stored. */
function getScissorBounds(scissor: Rect, area: Rect, isExact: boolean): number[] {
  const getFirst = (start: number, limit: number): number => (start === limit && !isExact ? start & ~1 : start)
  const getLast = (end: number, limit: number): number => (end === limit && !isExact ? (end - 1) | 1 : end - 1)
  return [
    getFirst(scissor.x, area.x),
    getFirst(scissor.y, area.y),
    getLast(scissor.x + scissor.width, area.x + area.width),
    getLast(scissor.y + scissor.height, area.y + area.height),
  ]
}

function getFragmentInputs({ reads, discards }: DeviceProgram, isObserved: boolean): number {
  const { Position, FrontFacing, Alive, PointCoordinate } = core.FragmentInput
  return (
    (reads.position || isObserved ? Position : 0) |
    (reads.frontFacing || isObserved ? FrontFacing : 0) |
    (reads.alive || discards ? Alive : 0) |
    (reads.pointCoordinate ? PointCoordinate : 0)
  )
}

/** What a `core.Pipeline` contains in addition to the `DrawState`. */
export interface PipelineBindings {
  /** The scissor, inside the render area. If it is empty, nothing is rasterized. */
  readonly scissor: Rect
  readonly programSlot: number
  readonly verticesPerPrimitive: number
  readonly feedbackOutputs: number
  readonly occlusionCounter: number
  /** Shades every fragment that passes its tests, with its position and facing. No pixel changes. */
  readonly isObserved: boolean
}

export function encodePipeline(allocator: LinearAllocator, state: DrawState, bindings: PipelineBindings): number {
  const { framebuffer, pipeline, viewport } = state
  const { program, cull } = pipeline
  const { scissor, verticesPerPrimitive, occlusionCounter, isObserved } = bindings
  const { minDepth = 0, maxDepth = 1, nearZ = -1, flipsY = false } = viewport
  const isTriangle = verticesPerPrimitive === 3
  const isMultisampled = framebuffer.sampleCount > 1
  const isTopDown = framebuffer.yOrigin === 'top'
  const isYReversed = isTopDown !== flipsY
  const halfPixel = 1 << (core.SUBPIXEL_BITS - 1)
  // The core's winding is with y pointing to higher rows.
  const frontIsClockwise = (pipeline.frontFace === 'cw') === isYReversed
  const culls = isTriangle && cull !== 'none'

  const [scissorLeft, scissorTop, scissorRight, scissorBottom] = getScissorBounds(
    scissor,
    framebuffer.area,
    occlusionCounter !== 0,
  )
  const isQuadAligned = ((scissorLeft | scissorTop | ~scissorRight | ~scissorBottom) & 1) === 0
  const stencil = framebuffer.stencil && pipeline.stencil
  const depthCompare = framebuffer.depth ? pipeline.depthCompare : 'always'
  const depthFormat = framebuffer.depth?.format.pixelFormat
  const maxDepthCode = depthFormat?.type === core.ChannelType.Unorm ? depthFormat.limit[0] : 0
  const sampleMask = isMultisampled ? pipeline.sampleMask & 15 : 15
  const alphaToCoverage = isMultisampled && pipeline.alphaToCoverage && !framebuffer.colors[0]?.format.isInteger
  const { colorTargets, isDeferrable } = encodeColorTargets(allocator, pipeline, framebuffer)
  const isLate = program.discards || program.writesDepth || alphaToCoverage
  const testsEarly = !isLate || !(program.writesDepth || stencil || depthCompare === 'not-equal')
  const testsDepthOnly = !stencil && isQuadAligned && sampleMask === 15 && maxDepthCode === 0
  const depthTest = encodeCompareFunction(depthCompare)
  const { Deferred, Early, Late } = core.ShadingOrder

  return allocator.writeStruct(core.PipelineEncoder, {
    scissorLeft,
    scissorTop,
    scissorRight,
    scissorBottom,
    scaleX: viewport.width * halfPixel,
    scaleY: (isYReversed ? -1 : 1) * viewport.height * halfPixel,
    centerX: (2 * viewport.x + viewport.width) * halfPixel,
    centerY: (2 * viewport.y + viewport.height) * halfPixel,
    depthScale: (maxDepth - minDepth) / (1 - nearZ),
    depthOffset: nearZ ? (maxDepth + minDepth) / 2 : minDepth,
    nearZ,
    guardX: getGuardBand(Math.max(1, viewport.width)),
    guardY: getGuardBand(Math.max(1, viewport.height)),
    programSlot: bindings.programSlot,
    smoothVaryingCount: program.varyings.smooth,
    centroidVaryingCount: isMultisampled ? (program.varyings.centroid ?? 0) : 0,
    flatVaryingCount: program.varyings.flat,
    fragmentInputs: getFragmentInputs(program, isObserved),
    verticesPerPrimitive,
    provokingVertex: pipeline.provokingVertex === 'first' ? 0 : verticesPerPrimitive - 1,
    pointSize: program.writesPointSize ? 0 : pipeline.pointSize,
    feedbackOutputs: bindings.feedbackOutputs,
    order: isLate ? Late : isDeferrable && !isObserved ? Deferred : Early,
    depthCompareBias: depthTest.bias,
    depthCompareLimit: depthTest.limit,
    depthBias: isTriangle ? pipeline.depthBias / (maxDepthCode || 0x1000000) : 0,
    depthSlopeBias: isTriangle ? pipeline.depthBiasSlopeScale : 0,
    maxDepthCode,
    // Each sample has four bits, one for each pixel of the quad.
    coverageMask: [0, 1, 2, 3].reduce(
      (mask, sample) => mask | (((sampleMask >> sample) & 1) * (15 << (4 * sample))),
      0,
    ),
    stencilFront: stencil ? encodeStencilFace(allocator, stencil.front) : 0,
    stencilBack: stencil ? encodeStencilFace(allocator, stencil.back) : 0,
    occlusionCounter,
    colorTargets,
    readsVertexIndices: !program.ignoresVertexIndices,
    rasterizerDiscard: pipeline.rasterizerDiscard || scissor.width === 0 || scissor.height === 0,
    cullClockwise: culls && cull !== (frontIsClockwise ? 'back' : 'front'),
    cullCounterClockwise: culls && cull !== (frontIsClockwise ? 'front' : 'back'),
    frontIsClockwise,
    isTopDown,
    strictLines: pipeline.strictLines && isMultisampled,
    depthWrite: pipeline.depthWrite && framebuffer.depth !== null,
    testsEarly,
    testsDepthOnly,
    testsInScan: testsEarly && testsDepthOnly && !isMultisampled,
    writesShaderDepth: program.writesDepth,
    alphaToCoverage,
  })
}
