// Records draws. A `DrawState` is encoded once for each pass, and a draw then adds only its uniforms.

import { createLengthError } from '../../base/check.ts'
import { intersect } from '../../base/values.ts'
import { finishBufferWrites, prepareBufferWrite } from '../buffer/buffer-access.ts'
import type { DeviceContext } from '../context.ts'
import * as core from '../generated/layout.ts'
import { alignUp } from '../memory/heap.ts'
import type { CommandList, EncodedState, RenderPass } from '../pass/command-list.ts'
import { executeCommands } from '../pass/execute.ts'
import { runTaskSync } from '../task.ts'
import { type EncodedUnit, encodeUnit, type SampledTexture } from '../texture/unit.ts'
import type { DrawParameters, DrawState } from './draw-state.ts'
import {
  encodeAttributes,
  encodeFeedback,
  encodeUniformBuffers,
  trackAttributeReads,
  trackBufferWrite,
} from './encode-buffers.ts'
import { encodePipeline } from './encode-pipeline.ts'

/** The bytes of an occlusion query's buffer: one u64. */
export const QUERY_BYTES = 8

/** Runs the commands whose results the draw needs at recording time, or would conflict with. */
function resolveHazards(context: DeviceContext, state: DrawState, feedbackVertexCount: number): void {
  const { attributes = [], uniformBuffers = [], feedbackBuffers = [] } = state
  for (const attribute of attributes) if ('buffer' in attribute) finishBufferWrites(context, attribute.buffer)
  for (const { buffer } of uniformBuffers) finishBufferWrites(context, buffer)
  for (const { buffer, byteOffset = 0, scalars } of feedbackBuffers) {
    prepareBufferWrite(context, buffer, byteOffset, 4 * scalars.length * feedbackVertexCount)
  }
  if (context.programs.wouldEvict(state.pipeline.program)) runTaskSync(executeCommands(context))
}

const hasSameRasterState = (a: DrawState, b: DrawState): boolean =>
  a.viewport === b.viewport && a.scissor === b.scissor && a.occlusionQuery === b.occlusionQuery

function getEncodedUnit(commands: CommandList, pass: RenderPass, texture: SampledTexture): EncodedUnit {
  let unit = commands.encodedUnits.get(texture)
  if (unit) return unit
  unit = encodeUnit(commands.allocator, texture)
  for (const level of unit.levels) commands.trackSampledLevel(pass, level)
  commands.encodedUnits.set(texture, unit)
  return unit
}

function encodeState(
  context: DeviceContext,
  state: DrawState,
  verticesPerPrimitive: number,
  feedbackVertexCount: number,
): EncodedState {
  const { commands, pool } = context
  const { encodedStates } = commands
  const { framebuffer, pipeline, attributes = [], textures = [], occlusionQuery } = state
  const { smooth, flat } = pipeline.program.varyings
  resolveHazards(context, state, feedbackVertexCount)
  const pass = commands.openPass(framebuffer)
  const programSlot = context.programs.install(pipeline.program)
  const units = textures.map((texture) => getEncodedUnit(commands, pass, texture))
  if (occlusionQuery) trackBufferWrite(commands, occlusionQuery.buffer, 0, QUERY_BYTES)
  const feedbackOutputs = encodeFeedback(commands, state, feedbackVertexCount)

  // States share the structs of the parts that they have in common.
  const sibling = encodedStates.get(attributes)
  const { attributesAddress, attributeReads } =
    sibling?.state.pipeline.program === pipeline.program ? sibling : encodeAttributes(commands, state)
  const previous = encodedStates.get(pipeline)
  const pipelineAddress =
    previous?.verticesPerPrimitive === verticesPerPrimitive &&
    hasSameRasterState(previous.state, state) &&
    !feedbackOutputs
      ? previous.pipelineAddress
      : encodePipeline(commands.allocator, state, {
          scissor: intersect(state.scissor ?? state.viewport, framebuffer.area),
          programSlot,
          verticesPerPrimitive,
          feedbackOutputs,
          occlusionCounter: occlusionQuery?.buffer.address ?? 0,
          isObserved: pool.instance.observer !== undefined,
        })

  pass.programSlots.add(programSlot)
  pass.temporaryCount = Math.max(pass.temporaryCount, pipeline.program.temporaryCount)
  pass.hasSideEffects ||= occlusionQuery !== undefined || feedbackOutputs !== 0
  pass.usesDepth ||= pipeline.depthWrite || pipeline.depthCompare !== 'always'
  pass.usesStencil ||= pipeline.stencil !== null
  const vertexBytes = core.VARYINGS_OFFSET + alignUp(4 * (smooth + flat), 16)
  // Lines and points add four vertices each.
  const primitiveBytes = verticesPerPrimitive === 3 ? 20 : 4 * vertexBytes + 48
  const encoded = {
    state,
    pass,
    pipelineAddress,
    attributesAddress,
    attributeReads,
    units,
    verticesPerPrimitive,
    vertexBytes,
    primitiveBytes,
  }
  // Every state is encoded again after a feedback draw, so that `resolveHazards` sees the buffers that it writes.
  if (feedbackOutputs) encodedStates.clear()
  else {
    encodedStates.set(state, encoded)
    if (pipelineAddress !== previous?.pipelineAddress) encodedStates.set(pipeline, encoded)
    if (attributesAddress !== sibling?.attributesAddress) encodedStates.set(attributes, encoded)
  }
  commands.onStateEncoded?.(state, encoded)
  return encoded
}

function encodeUniforms(
  { heap, commands }: DeviceContext,
  state: DrawState,
  words: Int32Array,
  units: readonly EncodedUnit[],
): number {
  const { textures = [], uniformBlocks } = state.pipeline.program
  if (units.length !== textures.length)
    throw createLengthError('textures', units.length, textures.length, 'the program')
  const address = commands.allocator.writeInts(words)
  const { ints } = heap
  for (let index = 0; index < units.length; index++) {
    const { address: unit, size, levels } = units[index]
    // In the order of `TEXTURE_WORDS`.
    const first = address / 4 + textures[index].offset
    ints[first] = unit
    ints[first + 1] = size.width
    ints[first + 2] = size.height
    ints[first + 3] = size.sliceCount
    ints[first + 4] = Math.max(1, levels.length)
  }
  if (uniformBlocks) encodeUniformBuffers(commands, address, state)
  return address
}

export function recordDraw(context: DeviceContext, state: DrawState, parameters: DrawParameters): void {
  const { commands } = context
  const { primitives, uniforms, uniformStride = 0, baseVertex = 0, firstInstance = 0, instanceCount = 1 } = parameters
  const { verticesPerPrimitive, primitiveCount } = primitives
  if (primitiveCount === 0 || instanceCount <= 0) return
  if (commands.isFull) runTaskSync(executeCommands(context))

  let encoded = commands.encodedStates.get(state)
  if (encoded?.verticesPerPrimitive !== verticesPerPrimitive) {
    encoded = encodeState(context, state, verticesPerPrimitive, instanceCount * primitiveCount * verticesPerPrimitive)
  }
  const { pass, units, pipelineAddress, attributesAddress } = encoded
  const uniformsAddress =
    typeof uniforms === 'function'
      ? uniforms(commands.allocator, units)
      : encodeUniforms(context, state, uniforms, units)
  const draw = {
    pipelineAddress,
    attributesAddress,
    uniformsAddress,
    uniformStride,
    primitives,
    baseVertex,
    firstInstance,
    instanceCount,
  }
  trackAttributeReads(encoded.attributeReads, draw)
  primitives.readEpoch = commands.epoch
  commands.drawCount++
  pass.draws.push(draw)
  pass.packetCount += instanceCount * primitives.meshlets.length
  pass.primitiveCount += instanceCount * primitiveCount
  pass.arenaBytes +=
    instanceCount * (primitives.vertexCount * encoded.vertexBytes + primitiveCount * encoded.primitiveBytes)
}
