// gl_ClipDistance and gl_CullDistance, as varyings and a `discard` at the start of the fragment stage.

import { getVaryingKey, type Output } from '../../../compiler/front/index.ts'
import type { ProgramBuilder } from '../../../compiler/ir/builder.ts'
import type { Value } from '../../../compiler/ir/types.ts'
import { throwLinkError } from './error.ts'
import type { Stages } from './match-stages.ts'

/** The int uniform that has a bit for each enabled clip distance. */
export const CLIP_DISTANCE_MASK = '#clipDistanceMask'

const CLIP_DISTANCE = 'gl_ClipDistance'
const CULL_DISTANCE = 'gl_CullDistance'

export function matchDistanceArrays({ vertex, fragment }: Stages): void {
  for (const name of [CLIP_DISTANCE, CULL_DISTANCE]) {
    const [outputLength, inputLength] = [vertex, fragment].map(({ builtIns }) => {
      const type = builtIns.get(name)?.type
      return type?.kind === 'array' ? type.length : 0
    })
    if (fragment.builtIns.get(name)?.isStaticallyUsed && inputLength !== outputLength)
      throwLinkError(
        `${name} has length ${outputLength} in the vertex shader, and ${inputLength} in the fragment shader`,
      )
  }
}

/** The test is at the centroid, which is inside the primitive. All the samples of a pixel share its result. */
function isClipped(builder: ProgramBuilder, key: string, index: number): Value {
  const { fragment } = builder
  const mask = fragment.uniform(builder.uniform({ name: CLIP_DISTANCE_MASK, type: 'int', size: 1, vectors: 1 }))
  const isEnabled = fragment.op('ne', fragment.op('and', mask, fragment.int(1 << index)), fragment.int(0))
  return fragment.op(
    'and',
    isEnabled,
    fragment.op('lt', fragment.varying(key, 'float', false, true), fragment.float(0)),
  )
}

/**
 * The varying is 0 at a vertex with a negative distance, and else 1. It and its derivatives are all 0 exactly where it is
 * 0 at every vertex.
 */
function isCulled({ fragment }: ProgramBuilder, key: string): Value {
  const value = fragment.varying(key)
  const isNonzero = [value, fragment.op('ddx', value), fragment.op('ddy', value)]
    .map((term) => fragment.op('lt', fragment.float(0), fragment.op('abs', term)))
    .reduce((a, b) => fragment.op('or', a, b))
  return fragment.op('not', isNonzero)
}

/** Must precede the lowering of the fragment shader. Returns the varyings that the vertex stage must add. */
export function lowerDistances(builder: ProgramBuilder, vertexOutputs: readonly Output[]): [string, Value][] {
  const { vertex, fragment } = builder
  const varyings: [string, Value][] = []
  const conditions: Value[] = []
  for (const { port, values } of vertexOutputs) {
    const key = getVaryingKey(`#${port.semantic}`, port.index, 0)
    if (port.semantic === CLIP_DISTANCE) {
      varyings.push([key, values[0]])
      conditions.push(isClipped(builder, key, port.index))
    } else if (port.semantic === CULL_DISTANCE) {
      const isNegative = vertex.op('lt', values[0], vertex.float(0))
      varyings.push([key, vertex.op('select', isNegative, vertex.float(0), vertex.float(1))])
      conditions.push(isCulled(builder, key))
    }
  }
  for (const condition of conditions) fragment.if(condition, () => fragment.discard())
  return varyings
}
