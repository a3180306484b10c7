// The program's part of a draw's state, and its draw-time errors.

import type { BufferRange } from '../../device/draw/draw-state.ts'
import { checkBufferUse } from '../buffer/bindings.ts'
import { getBoundByteLength } from '../buffer/state.ts'
import type { Context } from '../context.ts'
import { throwInvalidOperation } from '../core/error.ts'
import type { Executable } from './executable.ts'

const NO_BUFFERS: readonly BufferRange[] = []

/** Also writes gl_DepthRange. The result is valid until a bit of `Dirty` is set. */
export function resolveProgram({ programs, render }: Context): Executable {
  const executable = programs.current?.executable ?? throwInvalidOperation('no linked program is in use')
  const conflict = executable.findSamplerConflict()
  if (conflict) throwInvalidOperation(conflict)
  const { depthRangeOffset } = executable.linked
  if (depthRangeOffset >= 0) {
    const [near, far] = render.depthRange
    executable.uniformFloats.set([near, far, far - near], depthRangeOffset)
  }
  return executable
}

/** The result is valid until `Dirty.UniformBuffers` is set. */
export function resolveUniformBuffers(context: Context, { uniformBlocks, linked }: Executable): readonly BufferRange[] {
  if (uniformBlocks.length === 0) return NO_BUFFERS
  return uniformBlocks.map(({ binding, byteLength }, index) => {
    const range = context.buffers.uniformRanges[binding]
    const boundLength = range ? getBoundByteLength(range) : 0
    if (!range?.buffer.storage || boundLength < byteLength) {
      const { name } = linked.blocks[index]
      throwInvalidOperation(
        `the uniform block '${name}' has ${byteLength} bytes, and binding ${binding} has ${boundLength}`,
      )
    }
    checkBufferUse(context, range.buffer)
    return { buffer: range.buffer.storage, byteOffset: range.byteOffset }
  })
}
