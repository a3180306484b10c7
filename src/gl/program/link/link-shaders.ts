// Links a pair of shaders, through a cache that the contexts of a thread share.

import type { Program } from '../../../base/program.ts'
import { compileLazily } from '../../../compiler/back/index.ts'
import { isResource, type NumericType, type ValidShader } from '../../../compiler/front/index.ts'
import type { DeviceProgram } from '../../../device/draw/program-table.ts'
import { GL_LIMITS } from '../../core/limits.ts'
import { BoundedCache } from '../cache.ts'
import type { CompiledShader, Stage } from '../compile.ts'
import { type ActiveInfo, describeLeaf, listLeaves } from '../variables.ts'
import type { LinkedAttribute } from './attribute-locations.ts'
import { CLIP_DISTANCE_MASK, matchDistanceArrays } from './clip-cull.ts'
import { catchLinkError, checkLimit, throwLinkError } from './error.ts'
import {
  type CapturedVarying,
  describeFeedback,
  type FeedbackLayout,
  type FeedbackRequest,
  listStoredScalars,
  resolveCapturedVaryings,
} from './feedback.ts'
import { type AttributeColumn, type BaseType, StageLowering } from './lower-stages.ts'
import { indexByName, matchStages, type Stages } from './match-stages.ts'
import { checkPacking } from './packing.ts'
import type { ActiveBlock, ActiveUniform } from './uniform-layout.ts'

/** The immutable part of a link's result, which does not depend on attribute bindings. */
export interface LinkedProgram {
  readonly device: Omit<DeviceProgram, 'textures'> & Pick<Program, 'textures' | 'varyings'>
  readonly operationCount: number
  readonly uniformWordCount: number
  /** The attributes that take locations. */
  readonly attributes: readonly LinkedAttribute[]
  /** The active attributes, built-in ones included. */
  readonly attributeInfos: readonly ActiveInfo[]
  /** In the order of `device.attributes`. */
  readonly attributeColumns: readonly AttributeColumn[]
  readonly uniforms: readonly ActiveUniform[]
  readonly uniformsByName: ReadonlyMap<string, ActiveUniform>
  /** In the order of `device.uniformBlocks`. */
  readonly blocks: readonly ActiveBlock[]
  /** The word that contains the unit of each of `device.textures`. */
  readonly samplerWords: readonly number[]
  /** The active user-defined fragment outputs. */
  readonly outputs: ReadonlyMap<string, { readonly location: number; readonly length: number | undefined }>
  readonly outputTypes: readonly (BaseType | undefined)[]
  readonly feedback: FeedbackLayout
  readonly drawIdOffset: number
  readonly depthRangeOffset: number
  readonly clipDistanceMaskOffset: number
}

const STAGES = ['vertex', 'fragment'] as const
const BUILT_IN_ATTRIBUTES = ['gl_VertexID', 'gl_InstanceID']

/** A program that has never drawn retains its graph, so the size of an entry includes its operations. */
const cache = new BoundedCache<LinkedProgram | string>(128, 250_000, (key, linked) =>
  typeof linked === 'string' ? key.length : key.length + linked.operationCount + linked.uniforms.length,
)

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0)

const listStaticallyUsed = <Variable extends { isStaticallyUsed: boolean }>(variables: readonly Variable[]) =>
  variables.filter(({ isStaticallyUsed }) => isStaticallyUsed)

function checkDeclarationLimits(stages: Stages, captured: readonly CapturedVarying[]): void {
  const { vertex, fragment } = stages
  for (const stage of STAGES) {
    const { uniforms, uniformBlocks } = stages[stage]
    checkPacking(`uniforms of the ${stage} shader`, listStaticallyUsed(uniforms), GL_LIMITS.stageUniformVectors)
    const blockCount = sum(uniformBlocks.map(({ length = 1 }) => length))
    checkLimit(`uniform blocks in the ${stage} shader`, blockCount, GL_LIMITS.stageUniformBlocks)
  }
  const varyings = indexByName([...listStaticallyUsed(fragment.inputs), ...captured.map(({ variable }) => variable)])
  const userVaryings = [...varyings.values()].filter(({ name }) => !vertex.builtIns.has(name))
  checkPacking('varyings', userVaryings, GL_LIMITS.varyingVectors)
  const locationCount = sum(listStaticallyUsed(vertex.inputs).map(({ type }) => (type as NumericType).count))
  checkLimit('attribute locations', locationCount, GL_LIMITS.vertexAttributes)
}

function checkSamplerLimits({ referenced }: StageLowering): void {
  for (const stage of STAGES) {
    const leaves = [...referenced[stage].values()]
      .filter(({ storage, block }) => storage === 'uniform' && !block)
      .flatMap(listLeaves)
    const samplerCount = sum(leaves.map(({ type, length = 1 }) => (isResource(type) ? length : 0)))
    checkLimit(`samplers in the ${stage} shader`, samplerCount, GL_LIMITS.stageTextureUnits)
  }
}

function describeAttributes(
  vertex: ValidShader,
  { referenced }: StageLowering,
): Pick<LinkedProgram, 'attributes' | 'attributeInfos'> {
  const names = [...vertex.inputs.map(({ name }) => name), ...BUILT_IN_ATTRIBUTES]
  const attributes = vertex.inputs.map(({ name, type, location }) => ({
    name,
    type: type as NumericType,
    location,
    isActive: referenced.vertex.has(name),
  }))
  return {
    // In GLSL ES 3.00, inactive attributes may not alias either.
    attributes: attributes.filter(({ isActive }) => isActive || vertex.version === 300),
    attributeInfos: names
      .flatMap((name) => referenced.vertex.get(name) ?? [])
      .flatMap(listLeaves)
      .map(describeLeaf),
  }
}

function describeOutputs({ outputs }: ValidShader, { referenced }: StageLowering): LinkedProgram['outputs'] {
  return new Map(
    outputs
      .filter(({ name }) => referenced.fragment.has(name))
      .map(({ name, type, location = 0 }) => [
        name,
        { location, length: type.kind === 'array' ? type.length : undefined },
      ]),
  )
}

function linkStages(stages: Stages, request: FeedbackRequest): LinkedProgram {
  const { vertex, fragment } = stages
  matchStages(stages)
  matchDistanceArrays(stages)
  const captured = resolveCapturedVaryings(vertex, request)
  checkDeclarationLimits(stages, captured)
  const lowering = new StageLowering(stages, listStoredScalars(captured))
  checkSamplerLimits(lowering)
  const { ir, layout, referenced } = lowering
  const program = compileLazily(ir)
  const broadcastsColor =
    referenced.fragment.has('gl_FragColor') && fragment.enabledExtensions.has('GL_EXT_draw_buffers')
  return {
    device: Object.assign(program as LinkedProgram['device'], {
      uniformBlocks: layout.blocks.length > 0 ? layout.blocks : undefined,
      colorOutputCount: broadcastsColor ? null : program.colorOutputCount,
      ignoresVertexIndices: !BUILT_IN_ATTRIBUTES.some((name) => referenced.vertex.has(name)),
    }),
    operationCount: program.operationCount,
    uniformWordCount: program.uniformWordCount,
    ...describeAttributes(vertex, lowering),
    attributeColumns: program.attributes.map(({ name }) => lowering.attributeColumns.get(name) as AttributeColumn),
    uniforms: layout.uniforms,
    uniformsByName: indexByName(layout.uniforms),
    blocks: layout.blocks,
    samplerWords: program.textures.map(({ name }) => lowering.samplerWords.get(name) as number),
    outputs: describeOutputs(fragment, lowering),
    outputTypes: broadcastsColor ? new Array(GL_LIMITS.drawBuffers).fill('float') : Array.from(lowering.outputTypes),
    feedback: describeFeedback(request.mode, captured, program.varyings.scalars),
    drawIdOffset: lowering.drawIdOffset,
    clipDistanceMaskOffset: layout.getWordOffset(CLIP_DISTANCE_MASK),
    depthRangeOffset: layout.getWordOffset('gl_DepthRange'),
  }
}

function requireValidShader(stage: Stage, shader: CompiledShader | undefined): ValidShader {
  return shader?.result.isValid ? shader.result : throwLinkError(`no compiled ${stage} shader is attached`)
}

/** Returns the linked program, or the info log of the failure. */
export function linkShaders(
  vertex: CompiledShader | undefined,
  fragment: CompiledShader | undefined,
  request: FeedbackRequest,
): LinkedProgram | string {
  const link = () =>
    linkStages(
      { vertex: requireValidShader('vertex', vertex), fragment: requireValidShader('fragment', fragment) },
      request,
    )
  return cache.getOrCreate(JSON.stringify([vertex?.id, fragment?.id, request]), () => catchLinkError(link))
}
