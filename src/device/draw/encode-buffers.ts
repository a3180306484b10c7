// Encodes a draw's uses of buffers: vertex attributes, uniform blocks and transform feedback.

import { checkInteger, createLengthError, createValueError } from '../../base/check.ts'
import type { BufferUse, DeviceBuffer } from '../buffer/buffer.ts'
import * as core from '../generated/layout.ts'

import type { AttributeRead, CommandList, EncodedState, RecordedDraw } from '../pass/command-list.ts'
import type { DrawState, VertexBufferAttribute } from './draw-state.ts'

const CONVERSION_CODES = {
  integer: core.AttributeConversion.Integer,
  scaled: core.AttributeConversion.Scaled,
  normalized: core.AttributeConversion.Normalized,
}
const FEEDBACK_SYSTEM_SOURCES = ['x', 'y', 'z', 'w', 'pointSize']
const DEFAULT_FLOATS = [0, 0, 0, 1]
const DEFAULT_INTEGERS = /* @__PURE__ */ Int32Array.of(0, 0, 0, 1)

const { Float16, Float32, Signed, Unsigned } = core.AttributeType
const ATTRIBUTE_TYPES: Record<VertexBufferAttribute['type'], { code: number; componentBits: number }> = {
  uint8: { code: Unsigned, componentBits: 8 },
  sint8: { code: Signed, componentBits: 8 },
  uint16: { code: Unsigned, componentBits: 16 },
  sint16: { code: Signed, componentBits: 16 },
  uint32: { code: Unsigned, componentBits: 32 },
  sint32: { code: Signed, componentBits: 32 },
  'uint10-10-10-2': { code: Unsigned, componentBits: 10 },
  'sint10-10-10-2': { code: Signed, componentBits: 10 },
  float16: { code: Float16, componentBits: 16 },
  float32: { code: Float32, componentBits: 32 },
}

/** Sets the fields that locate and convert the attribute's elements. */
function bindAttributeBuffer(
  commands: CommandList,
  attribute: VertexBufferAttribute,
  fields: core.VertexAttributeFields,
): AttributeRead {
  const { buffer, componentCount, conversion = 'scaled', byteOffset = 0, divisor = 0 } = attribute
  const { code, componentBits } = ATTRIBUTE_TYPES[attribute.type]
  const elementBytes =
    componentBits === 10 ? 4 : (checkInteger(componentCount, 'componentCount', 1, 4) * componentBits) / 8
  const byteStride = checkInteger(attribute.byteStride ?? elementBytes, 'byteStride', 1, 0x7fffffff)
  const lastStart =
    buffer.byteLength - checkInteger(byteOffset, 'byteOffset', 0, Number.MAX_SAFE_INTEGER) - elementBytes
  const elementCount = Math.max(0, Math.floor(lastStart / byteStride) + 1)
  const use = commands.useBuffer(buffer)
  fields.componentCount = componentCount
  fields.componentBits = componentBits
  fields.type = code
  fields.conversion = CONVERSION_CODES[conversion]
  fields.bufferHandle = use.handle
  fields.byteOffset = byteOffset
  fields.byteStride = byteStride
  fields.elementCount = elementCount
  fields.divisor = divisor
  if (conversion === 'integer') fields.defaultValue = DEFAULT_INTEGERS
  return { use, byteOffset, byteStride, elementBytes, elementCount, divisor }
}

/** Writes the list of `core.VertexAttribute`. */
export function encodeAttributes(
  commands: CommandList,
  { pipeline, attributes = [] }: DrawState,
): Pick<EncodedState, 'attributesAddress' | 'attributeReads'> {
  const attributeReads: AttributeRead[] = []
  const inputs = pipeline.program.attributes
  if (attributes.length !== inputs.length)
    throw createLengthError('attributes', attributes.length, inputs.length, 'the program')
  let register = inputs.reduce((sum, { size }) => sum + size, core.Register.Attribute as number)
  let next = 0
  for (let index = attributes.length - 1; index >= 0; index--) {
    const attribute = attributes[index]
    register -= inputs[index].size
    const fields: core.VertexAttributeFields = {
      defaultValue: 'constant' in attribute ? attribute.constant : DEFAULT_FLOATS,
      next,
      register,
      registerCount: inputs[index].size,
      componentCount: 0,
      componentBits: 0,
      type: Float32,
      conversion: 0,
      bufferHandle: 0,
      byteOffset: 0,
      byteStride: 0,
      elementCount: 0,
      divisor: 0,
    }
    if ('buffer' in attribute) attributeReads.push(bindAttributeBuffer(commands, attribute, fields))
    next = commands.allocator.writeStruct(core.VertexAttributeEncoder, fields)
  }
  return { attributesAddress: next, attributeReads }
}

function extendUse(use: BufferUse, start: number, end: number): void {
  use.start = Math.min(use.start, start)
  use.end = Math.max(use.end, end)
}

/** Extends each buffer's range of bytes in use by the elements that `draw` fetches. */
export function trackAttributeReads(reads: readonly AttributeRead[], draw: RecordedDraw): void {
  const { primitives, baseVertex, firstInstance, instanceCount } = draw
  // The core adds the base vertex modulo 2^32.
  const wraps = baseVertex + primitives.maxVertex > 0xffffffff
  for (let index = 0; index < reads.length; index++) {
    const { use, byteOffset, byteStride, elementBytes, elementCount, divisor } = reads[index]
    const lastEnd = byteOffset + (elementCount - 1) * byteStride + elementBytes
    if (use.start <= byteOffset && use.end >= lastEnd) continue
    const first = divisor ? Math.floor(firstInstance / divisor) : wraps ? 0 : baseVertex + primitives.minVertex
    const last = divisor ? Math.floor((firstInstance + instanceCount - 1) / divisor) : baseVertex + primitives.maxVertex
    const end = byteOffset + Math.min(last, elementCount - 1) * byteStride + elementBytes
    if (first < elementCount) extendUse(use, byteOffset + first * byteStride, end)
  }
}

/** Writes the locations of the uniform buffers into the uniform words at `address`. */
export function encodeUniformBuffers(commands: CommandList, address: number, state: DrawState): void {
  const { uniformBuffers = [] } = state
  for (const [index, { byteLength, offset }] of (state.pipeline.program.uniformBlocks ?? []).entries()) {
    const { buffer, byteOffset = 0 } = uniformBuffers[index]
    buffer.checkRange(byteOffset, byteLength)
    const use = commands.useBuffer(buffer)
    extendUse(use, byteOffset, byteOffset + byteLength)
    const { ints } = commands.allocator.heap
    ints[address / 4 + offset] = use.handle
    ints[address / 4 + offset + 1] = byteOffset
  }
}

/** Marks a range of `buffer` as written by the recorded commands, and returns the buffer's handle. */
export function trackBufferWrite(
  commands: CommandList,
  buffer: DeviceBuffer,
  byteOffset: number,
  byteLength: number,
): number {
  const use = commands.useBuffer(buffer)
  extendUse(use, byteOffset, byteOffset + byteLength)
  use.isWritten = true
  return use.handle
}

/** Returns the address of the list of `core.FeedbackOutput` for a draw of `vertexCount` vertices. */
export function encodeFeedback(
  commands: CommandList,
  { pipeline, feedbackBuffers = [] }: DrawState,
  vertexCount: number,
): number {
  const { smooth, flat } = pipeline.program.varyings
  let next = 0
  for (const { buffer, byteOffset = 0, scalars } of feedbackBuffers) {
    const byteStride = 4 * scalars.length
    const bufferHandle = trackBufferWrite(commands, buffer, byteOffset, vertexCount * byteStride)
    for (const [index, { source, isFloat }] of scalars.entries()) {
      if (source === 'pointSize' && !pipeline.program.writesPointSize)
        throw createValueError('source', source, 'an output of the program')
      next = commands.allocator.writeStruct(core.FeedbackOutputEncoder, {
        next,
        source:
          typeof source === 'string'
            ? FEEDBACK_SYSTEM_SOURCES.indexOf(source)
            : core.FIRST_FEEDBACK_VARYING + checkInteger(source, 'source', 0, smooth + flat - 1),
        bufferHandle,
        byteOffset: byteOffset + 4 * index,
        byteStride,
        isFloat,
      })
    }
  }
  return next
}
