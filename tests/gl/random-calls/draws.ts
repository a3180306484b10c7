// Generates draws, each after the calls that usually make it valid.

import type { SequenceBuilder } from './builder.ts'
import { ENUM_GROUPS, getArrayType } from './enums.ts'
import type { FramebufferInfo } from './framebuffers.ts'
import { addProgram, addUniformCall, type ProgramInfo } from './programs.ts'
import type { Value } from './sequence.ts'
import { addBuffer, addTexture, addTextureUpdate, type TextureInfo } from './textures.ts'

/** What the sequence has created, assuming that no call failed. */
export interface Resources {
  readonly programs: ProgramInfo[]
  readonly textures: TextureInfo[]
  readonly framebuffers: FramebufferInfo[]
}

const VERTEX_COUNT = 12
const FEEDBACK_BUFFER_BYTES = 1024

/** Undoes, each with a high probability, the settings that make every draw invalid or invisible. */
function addStateReset(builder: SequenceBuilder): void {
  const capabilities = ['CULL_FACE', 'DEPTH_TEST', 'STENCIL_TEST', 'SCISSOR_TEST', 'BLEND', 'RASTERIZER_DISCARD']
  const resets: [string, ...Value[]][] = [
    ...capabilities.slice(0, 4 + builder.version).map((capability): [string, Value] => ['disable', capability]),
    ['colorMask', true, true, true, true],
    ['activeTexture', 'TEXTURE0'],
    ['disableVertexAttribArray', 2],
    ['disableVertexAttribArray', 3],
    ['vertexAttribDivisor', 0, 0],
  ]
  for (const [name, ...args] of resets) if (builder.pickBoolean(0.7)) builder.addCall(name, ...args)
}

function addAttributes(builder: SequenceBuilder, { attributePrefix }: ProgramInfo): void {
  if (builder.pickBoolean(0.4)) builder.addCall('bindVertexArray', builder.addCreation('VertexArray'))
  if (builder.pickBoolean(0.3)) builder.addCall('disableVertexAttribArray', 1)
  else {
    const integerTypes = attributePrefix === 'i' ? 'BYTE SHORT INT' : 'UNSIGNED_BYTE UNSIGNED_SHORT UNSIGNED_INT'
    const type = builder.pickEnum(
      attributePrefix
        ? integerTypes
        : builder.version === 1
          ? 'BYTE UNSIGNED_BYTE SHORT UNSIGNED_SHORT FLOAT'
          : ENUM_GROUPS.attributeType,
    )
    const size = type.endsWith('REV') ? 4 : builder.pickInteger(1, 4)
    const layout = [builder.pick([0, 4, 16]), builder.pick([0, 8])]
    addBuffer(builder, 'ARRAY_BUFFER', builder.createArray(getArrayType(type), builder.pick([8, 256, 256])))
    builder.addCall('enableVertexAttribArray', 1)
    if (attributePrefix) builder.addCall('vertexAttribIPointer', 1, size, type, ...layout)
    else builder.addCall('vertexAttribPointer', 1, size, type, builder.pickBoolean(0.8), ...layout)
    builder.addCall('vertexAttribDivisor', 1, builder.pick([0, 0, 1, 2]))
  }
  builder.addCall({ '': 'vertexAttrib4f', i: 'vertexAttribI4i', u: 'vertexAttribI4ui' }[attributePrefix], 1, 0, 1, 0, 1)
  addBuffer(builder, 'ARRAY_BUFFER', builder.createArray('Float32Array', 3 * VERTEX_COUNT))
  builder.addCall('enableVertexAttribArray', 0)
  builder.addCall('vertexAttribPointer', 0, 3, 'FLOAT', false, 0, 0)
}

function addSampledTexture(
  builder: SequenceBuilder,
  { textures }: Resources,
  { type, target, prefix }: NonNullable<ProgramInfo['sampler']>,
): TextureInfo {
  const isShadow = type.endsWith('Shadow')
  const acceptsFormat = (format: TextureInfo['format']) => format.prefix === prefix && (format.isDepth || !isShadow)
  const candidates = textures.filter((texture) => texture.target === target && acceptsFormat(texture.format))
  if (candidates.length === 0 || builder.pickBoolean(0.3)) {
    candidates.splice(0, Infinity, addTexture(builder, { target, acceptsFormat }))
    textures.push(candidates[0])
  }
  const texture = builder.pick(candidates)
  builder.addCall('bindTexture', target, texture.variable)
  if (isShadow) builder.addCall('texParameteri', target, 'TEXTURE_COMPARE_MODE', 'COMPARE_REF_TO_TEXTURE')
  return texture
}

/** Without `indexType` the draw is not indexed. */
function addDrawCall(builder: SequenceBuilder, mode: string, indexType?: string): void {
  const count = builder.pickInteger(3, VERTEX_COUNT - 2)
  const start = builder.pickInteger(0, 2)
  const offset = start * Number(getArrayType(indexType ?? '').match(/\d+/)) * 0.125
  const kind = indexType ? 'Elements' : 'Arrays'
  const args = indexType ? [count, indexType, offset] : [start, count]
  const listArgs = indexType ? [[count, 3], 0, indexType, [offset, 0], 0] : [[start, 0], 0, [count, 3], 0]
  const choice = builder.pickInteger(0, 9)
  if (choice === 0) builder.addCall(`multiDraw${kind}WEBGL`, mode, ...listArgs, 2)
  else if (choice === 1) builder.addCall(`multiDraw${kind}InstancedWEBGL`, mode, ...listArgs, [2, 1], 0, 2)
  else if (choice < 4) builder.addCall(`draw${kind}Instanced`, mode, ...args, builder.pickInteger(1, 3))
  else if (choice === 4 && indexType && builder.version === 2)
    builder.addCall('drawRangeElements', mode, 0, VERTEX_COUNT, ...args)
  else builder.addCall(`draw${kind}`, mode, ...args)
}

function addFeedbackDraws(builder: SequenceBuilder, { feedbackBufferCount }: ProgramInfo): void {
  const target = 'TRANSFORM_FEEDBACK_BUFFER'
  const mode = builder.pickEnum(ENUM_GROUPS.feedbackMode)
  if (builder.pickBoolean())
    builder.addCall('bindTransformFeedback', 'TRANSFORM_FEEDBACK', builder.addCreation('TransformFeedback'))
  for (let index = 0; index < feedbackBufferCount; index++) {
    const buffer = addBuffer(builder, target, FEEDBACK_BUFFER_BYTES)
    if (builder.pickBoolean()) builder.addCall('bindBufferBase', target, index, buffer)
    else builder.addCall('bindBufferRange', target, index, buffer, 16, FEEDBACK_BUFFER_BYTES / 2)
  }
  builder.addCall('beginTransformFeedback', mode)
  addDrawCall(builder, mode)
  if (builder.pickBoolean()) {
    builder.addCall('pauseTransformFeedback')
    addDrawCall(builder, builder.pickEnum(ENUM_GROUPS.mode))
    builder.addCall('resumeTransformFeedback')
  }
  addDrawCall(builder, mode)
}

/** `addOtherCall` adds an arbitrary call, which then runs while queries and transform feedback are active. */
export function addDraws(builder: SequenceBuilder, resources: Resources, addOtherCall: () => void): void {
  const { variable, width, height, prefix } = builder.pick([
    resources.framebuffers[0],
    ...resources.framebuffers.slice(-2),
  ])
  const findPrograms = () => resources.programs.filter(({ outputPrefix }) => outputPrefix === prefix)
  if (findPrograms().length === 0 || builder.pickBoolean(0.4)) resources.programs.push(addProgram(builder, prefix))
  const program = builder.pick(findPrograms().slice(builder.pickBoolean(0.7) ? -1 : 0))
  builder.addCall('bindFramebuffer', 'FRAMEBUFFER', variable)
  builder.addCall('viewport', 0, 0, width, height)
  builder.addCall('useProgram', program.variable)
  const texture = program.sampler && addSampledTexture(builder, resources, program.sampler)
  if (program.hasBlock)
    builder.addCall(
      'bindBufferBase',
      'UNIFORM_BUFFER',
      0,
      addBuffer(builder, 'UNIFORM_BUFFER', builder.createArray('Float32Array', 8)),
    )
  addAttributes(builder, program)
  if (builder.pickBoolean(0.7)) addStateReset(builder)
  const queryTarget = builder.version === 2 && builder.pickBoolean(0.3) && builder.pickEnum(ENUM_GROUPS.queryTarget)
  if (queryTarget) builder.addCall('beginQuery', queryTarget, builder.addCreation('Query'))

  const capturesVertices = program.feedbackBufferCount > 0 && builder.pickBoolean(0.4)
  const indexType = !capturesVertices && builder.pickBoolean() ? builder.pickEnum(ENUM_GROUPS.indexType) : undefined
  const createIndices = () => builder.createArray(getArrayType(indexType ?? ''), VERTEX_COUNT, VERTEX_COUNT)
  if (capturesVertices) addFeedbackDraws(builder, program)
  if (indexType) addBuffer(builder, 'ELEMENT_ARRAY_BUFFER', createIndices())
  // Each draw is followed by a write to something that it reads.
  for (let remaining = builder.pickInteger(1, 4); remaining > 0; remaining--) {
    addUniformCall(builder, program)
    addDrawCall(builder, builder.pickEnum(ENUM_GROUPS.mode), indexType)
    const positions = builder.createArray('Float32Array', 3 * VERTEX_COUNT)
    const choice = builder.pickInteger(0, 6)
    if (choice === 0) builder.addCall('bufferData', 'ARRAY_BUFFER', positions, 'STREAM_DRAW')
    else if (choice === 1) builder.addCall('bufferSubData', 'ARRAY_BUFFER', 12, { ...positions, length: 9 })
    else if (choice === 2 && indexType) builder.addCall('bufferSubData', 'ELEMENT_ARRAY_BUFFER', 0, createIndices())
    else if (choice === 3 && texture) addTextureUpdate(builder, texture)
    else if (choice === 4 && program.hasBlock)
      builder.addCall('bufferSubData', 'UNIFORM_BUFFER', 8, { ...positions, length: 4 })
    else addOtherCall()
  }
  if (queryTarget) builder.addCall('endQuery', queryTarget)
  if (!capturesVertices) return
  builder.addCall('endTransformFeedback')
  builder.addCall(
    'getBufferSubData',
    'TRANSFORM_FEEDBACK_BUFFER',
    0,
    builder.createArray('Uint8Array', FEEDBACK_BUFFER_BYTES),
  )
}
