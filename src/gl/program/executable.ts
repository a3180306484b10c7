// The result of a successful link: a shared `LinkedProgram`, and the state that each link has of its own.

import type { ProgramTexture } from '../../base/program.ts'
import { isResource } from '../../compiler/front/index.ts'
import type { DeviceProgram } from '../../device/draw/program-table.ts'
import { assignAttributeLocations } from './link/attribute-locations.ts'
import type { FeedbackLayout } from './link/feedback.ts'
import type { LinkedProgram } from './link/link-shaders.ts'
import type { BaseType } from './link/lower-stages.ts'
import { getTypeEnum } from './variables.ts'

export type { BaseType, FeedbackLayout }

/** One attribute location. A matrix has one for each column. */
export interface AttributeInput {
  readonly location: number
  readonly baseType: BaseType
}

/** A sampler uniform, or one element of an array of them. */
export interface SamplerInput {
  /** Such as SAMPLER_2D. */
  readonly type: GLenum
  readonly dimension: ProgramTexture['dimension']
  readonly baseType: BaseType
  readonly shadow: boolean
  /** The texture unit. Changing it sets `Dirty.Textures`. */
  unit: number
}

export interface UniformBlockInput {
  readonly byteLength: number
  /** The index of the uniform buffer binding. */
  binding: number
}

/** By the index of the uniform word that contains each one's unit. */
function createSamplers({ uniforms }: LinkedProgram): Map<number, SamplerInput> {
  const samplers = new Map<number, SamplerInput>()
  for (const { type, length = 1, wordOffset } of uniforms) {
    if (!isResource(type)) continue
    const { dimension = '2d', shadow, texel } = type
    for (let index = 0; index < length; index++)
      samplers.set(wordOffset + index, {
        type: getTypeEnum(type),
        dimension,
        baseType: texel.scalar as BaseType,
        shadow,
        unit: 0,
      })
  }
  return samplers
}

export class Executable {
  readonly linked: LinkedProgram
  /** What its shaders call themselves, for debugging. */
  readonly name: string | null
  /** It assumes a framebuffer whose `yOrigin` is `bottom`. */
  readonly device: DeviceProgram
  readonly uniformWords: Int32Array
  /** The same memory as `uniformWords`. */
  readonly uniformFloats: Float32Array
  /** The first location of each active attribute. */
  readonly attributeLocations = new Map<string, number>()
  /** In the order of `device.attributes`. */
  readonly attributes: readonly AttributeInput[]
  /** Those of `attributes`, and those that are active but optimized out. */
  readonly activeAttributes: AttributeInput[] = []
  /** In the order of `device.textures`. */
  readonly samplers: readonly SamplerInput[]
  /** Those of `samplers`, and those that are active but optimized out. */
  readonly activeSamplers: readonly SamplerInput[]
  /** In the order of `device.uniformBlocks`. */
  readonly uniformBlocks: readonly UniformBlockInput[]
  /** By draw buffer. It is undefined where the fragment shader has no output. */
  readonly outputTypes: readonly (BaseType | undefined)[]
  readonly feedback: FeedbackLayout
  /** The index of gl_DrawID in `uniformWords`, or -1. */
  readonly drawIdOffset: number
  private readonly samplersByWord: ReadonlyMap<number, SamplerInput>
  /** Undefined after a sampler changes. */
  private conflictingUnit: number | undefined

  /** Throws a link error if the attributes cannot have locations with these `bindings`. */
  constructor(linked: LinkedProgram, bindings: ReadonlyMap<string, number>, name: string | null) {
    this.linked = linked
    this.name = name
    this.device = linked.device
    this.uniformWords = new Int32Array(linked.uniformWordCount)
    this.uniformFloats = new Float32Array(this.uniformWords.buffer)
    this.attributes = this.locateAttributes(bindings)
    this.samplersByWord = createSamplers(linked)
    this.samplers = linked.samplerWords.map((word) => this.samplersByWord.get(word) as SamplerInput)
    this.activeSamplers = [...this.samplersByWord.values()]
    this.uniformBlocks = linked.blocks.map(({ byteLength }) => ({ byteLength, binding: 0 }))
    this.outputTypes = linked.outputTypes
    this.feedback = linked.feedback
    this.drawIdOffset = linked.drawIdOffset
  }

  /** Sets the sampler whose uniform word is at `wordOffset`, and returns whether its unit changed. */
  setSamplerUnit(wordOffset: number, unit: number): boolean {
    if (this.uniformWords[wordOffset] === unit) return false
    const sampler = this.samplersByWord.get(wordOffset) as SamplerInput
    sampler.unit = this.uniformWords[wordOffset] = unit
    this.conflictingUnit = undefined
    return true
  }

  /** Why the program cannot run with its current samplers, or undefined if it can. */
  findSamplerConflict(): string | undefined {
    const { activeSamplers: samplers } = this
    this.conflictingUnit ??=
      samplers.find((a) => samplers.some((b) => a.unit === b.unit && a.type !== b.type))?.unit ?? -1
    return this.conflictingUnit < 0 ? undefined : `samplers of different types use texture unit ${this.conflictingUnit}`
  }

  private locateAttributes(bindings: ReadonlyMap<string, number>): AttributeInput[] {
    const { attributes, attributeColumns } = this.linked
    const locations = assignAttributeLocations(attributes, bindings)
    const inputsByLocation: AttributeInput[] = []
    for (const { name, type, isActive } of attributes) {
      if (!isActive) continue
      const first = locations.get(name) as number
      this.attributeLocations.set(name, first)
      for (let location = first; location < first + type.count; location++) {
        inputsByLocation[location] = { location, baseType: type.scalar as BaseType }
        this.activeAttributes.push(inputsByLocation[location])
      }
    }
    return attributeColumns.map(({ name, column }) => inputsByLocation[(locations.get(name) as number) + column])
  }
}
