// Resolves the names of transform feedback varyings.

import type { VaryingScalar } from '../../../base/program.ts'
import { getVaryingKey, type InterfaceVariable, isNumeric, type ValidShader } from '../../../compiler/front/index.ts'
import type { FeedbackBuffer } from '../../../device/draw/draw-state.ts'
import * as GL from '../../constants/index.ts'
import { GL_LIMITS } from '../../core/limits.ts'
import { type ActiveInfo, findElement, getTypeEnum, listLeaves } from '../variables.ts'
import { checkLimit, throwLinkError } from './error.ts'
import { indexByName } from './match-stages.ts'

/** The arguments of `transformFeedbackVaryings`. */
export interface FeedbackRequest {
  readonly mode: GLenum
  readonly names: readonly string[]
}

export interface CapturedVarying {
  readonly info: ActiveInfo
  readonly variable: InterfaceVariable
  readonly scalars: readonly VaryingScalar[]
}

export interface FeedbackLayout {
  /** INTERLEAVED_ATTRIBS or SEPARATE_ATTRIBS. */
  readonly mode: GLenum
  readonly varyings: readonly ActiveInfo[]
  /** One for each buffer that a draw writes. It is empty if the program captures no varyings. */
  readonly buffers: readonly Pick<FeedbackBuffer, 'scalars'>[]
}

/** The outputs that the device does not store as varyings. */
const SYSTEM_SOURCES = new Map<string, FeedbackBuffer['scalars'][number]['source']>([
  ...(['x', 'y', 'z', 'w'] as const).map((axis, index) => [getVaryingKey('gl_Position', 0, index), axis] as const),
  [getVaryingKey('gl_PointSize', 0, 0), 'pointSize'],
])

export function resolveCapturedVaryings(vertex: ValidShader, { mode, names }: FeedbackRequest): CapturedVarying[] {
  const variables = [...vertex.outputs, ...vertex.builtIns.values()].filter(({ qualifiers }) => qualifiers.has('out'))
  const outputs = indexByName(
    variables.flatMap((variable) => listLeaves(variable).map((leaf) => ({ ...leaf, variable }))),
  )
  const keys = new Set<string>()
  const captured = names.map((name): CapturedVarying => {
    const { variable: leaf, index } = findElement(outputs, name) ?? {}
    if (!leaf || leaf.name !== leaf.variable.name || !isNumeric(leaf.type))
      return throwLinkError(`the transform feedback varying '${name}' is not a numeric output of the vertex shader`)
    const { type, variable, length = 1 } = leaf
    const size = index === undefined ? length : 1
    const scalars = Array.from({ length: size * type.count * type.size }, (_, scalar) => ({
      key: getVaryingKey(leaf.name, (index ?? 0) * type.count + Math.floor(scalar / type.size), scalar % type.size),
      type: type.scalar,
    }))
    if (scalars.some(({ key }) => keys.has(key))) throwLinkError(`transform feedback captures '${name}' twice`)
    for (const { key } of scalars) keys.add(key)
    if (mode === GL.SEPARATE_ATTRIBS)
      checkLimit(`captured components of '${name}'`, scalars.length, GL_LIMITS.feedbackSeparateComponents)
    return { info: { name, size, type: getTypeEnum(type) }, variable, scalars }
  })
  checkLimit('captured components', keys.size, GL_LIMITS.feedbackInterleavedComponents)
  return captured
}

/** The scalars of `captured` that the device must store as varyings. */
export function listStoredScalars(captured: readonly CapturedVarying[]): VaryingScalar[] {
  return captured.flatMap(({ scalars }) => scalars).filter(({ key }) => !SYSTEM_SOURCES.has(key))
}

/** `stored` are the varying scalars of the device's program. */
export function describeFeedback(
  mode: GLenum,
  captured: readonly CapturedVarying[],
  stored: readonly VaryingScalar[],
): FeedbackLayout {
  const separate = captured.map(({ scalars }) =>
    scalars.map(({ key }) => ({
      source: SYSTEM_SOURCES.get(key) ?? stored.findIndex((scalar) => scalar.key === key),
      isFloat: SYSTEM_SOURCES.has(key),
    })),
  )
  const buffers = mode === GL.SEPARATE_ATTRIBS || captured.length === 0 ? separate : [separate.flat()]
  return { mode, varyings: captured.map(({ info }) => info), buffers: buffers.map((scalars) => ({ scalars })) }
}
