// Lowers a pair of shaders to the IR, with OpenGL's conventions, for a framebuffer whose row 0 is at the bottom.

import type { VaryingScalar } from '../../../base/program.ts'
import {
  type Bindings,
  collectVertexOutputs,
  type Global,
  getColorTarget,
  getVaryingKey,
  isDepthOutput,
  lowerEntryPoint,
  type Output,
  type Port,
  readBuiltInInput,
  readVarying,
  type UniformPart,
} from '../../../compiler/front/index.ts'
import { ProgramBuilder, StageBuilder } from '../../../compiler/ir/builder.ts'
import type { FragmentOutputs, LoopBudget, ProgramIr, Value, VertexOutputs } from '../../../compiler/ir/types.ts'
import type { Stage } from '../compile.ts'
import { lowerDistances } from './clip-cull.ts'
import type { Stages } from './match-stages.ts'
import { UniformLayout } from './uniform-layout.ts'

export type BaseType = 'float' | 'int' | 'uint'

/** One column of an attribute. */
export interface AttributeColumn {
  readonly name: string
  readonly column: number
}

/** About 2^28 operations for each vertex or pixel, so an endless loop is detected within seconds whatever its size. */
const LOOP_BUDGET: LoopBudget = { iterationCount: 1 << 24, operationsPerIteration: 16 }

const DRAW_ID = 'gl_DrawID'

class GlStageBuilder extends StageBuilder {
  /** `dFdy` assumes that rows go downward, and here they go upward. */
  override op(...[operator, ...operands]: Parameters<StageBuilder['op']>): Value {
    const value = super.op(operator, ...operands)
    return operator === 'ddy' ? super.op('neg', value) : value
  }

  /** An integer survives `intBitsToFloat` and `floatBitsToInt`, even if its bits are a NaN's. */
  protected override keepsBits(value: Value): Value {
    return this.op('hasDefinedBits', value)
  }
}

class GlProgramBuilder extends ProgramBuilder {
  override readonly vertex = new GlStageBuilder()
  override readonly fragment = new GlStageBuilder()
}

/** Canonicalizes the computed NaNs among the `captured` floats, which the device then stores as they are. */
function captureVaryings(
  builder: StageBuilder,
  outputs: VertexOutputs,
  captured: readonly VaryingScalar[],
): VertexOutputs {
  const varyings = new Map(outputs.varyings)
  for (const { key } of captured) {
    const value = varyings.get(key)
    if (value?.type === 'float')
      varyings.set(key, builder.op('select', builder.op('hasDefinedBits', value), value, builder.float(Number.NaN)))
  }
  return { ...outputs, varyings, captured }
}

export class StageLowering {
  readonly ir: ProgramIr
  readonly layout: UniformLayout
  /** The globals that each stage's `main` references, directly or through calls. These are the active ones. */
  readonly referenced: Record<Stage, Map<string, Global>> = { vertex: new Map(), fragment: new Map() }
  /** By the name of the IR's attribute. */
  readonly attributeColumns = new Map<string, AttributeColumn>()
  /** The word that contains each sampler's unit, by the name of the IR's texture. */
  readonly samplerWords = new Map<string, number>()
  /** By color target. */
  readonly outputTypes: (BaseType | undefined)[] = []
  private readonly builder = new GlProgramBuilder()
  private readonly stages: Stages

  constructor(stages: Stages, captured: readonly VaryingScalar[]) {
    this.stages = stages
    this.layout = new UniformLayout(this.builder)
    for (const block of [...stages.vertex.uniformBlocks, ...stages.fragment.uniformBlocks])
      this.layout.declareBlock(block)
    const vertex = captureVaryings(this.builder.vertex, this.lowerVertexStage(), captured)
    this.ir = { ...this.builder.finish(vertex, this.lowerFragmentStage()), loopBudget: LOOP_BUDGET }
  }

  get drawIdOffset(): number {
    return this.layout.getWordOffset(DRAW_ID)
  }

  private lowerStage(stage: Stage, readInput: Bindings['input']): Output[] {
    const { builder, layout } = this
    const { unit } = this.stages[stage]
    const position = { file: { name: stage, text: '' }, offset: 0 }
    return lowerEntryPoint(unit, { name: 'main', position, stage, isValidated: true }, builder[stage], {
      onReference: (global) => {
        this.referenced[stage].set(global.name, global)
        if (global.storage === 'uniform') layout.addReference(stage, global)
      },
      input: (port) => readBuiltInInput(builder[stage], port) ?? readInput(port),
      uniform: (part) => layout.read(stage, part),
      sampler: ({ sampler, dimension, scalar, shadow }) => {
        const { path, global, offset } = sampler as UniformPart
        this.samplerWords.set(path, layout.getWordOffset(global.name) + offset)
        return builder.texture({ name: path, dimension, type: scalar, shadow })
      },
    })
  }

  private readAttribute({ semantic: name, index: column, type }: Port): Value[] {
    const { builder } = this
    if (name === DRAW_ID) return [builder.vertex.uniform(builder.uniform({ name, type: 'int', size: 1, vectors: 1 }))]
    const attribute = { name: getVaryingKey(name, column, 0) }
    this.attributeColumns.set(attribute.name, { name, column })
    return Array.from({ length: type.size }, (_, component) =>
      builder.vertex.attribute(attribute, component, type.scalar),
    )
  }

  private lowerVertexStage(): VertexOutputs {
    const zero = this.builder.vertex.float(0)
    const ports = this.lowerStage('vertex', (port) => this.readAttribute(port))
    const outputs = collectVertexOutputs(ports)
    const varyings = new Map([...outputs.varyings, ...lowerDistances(this.builder, ports)])
    // Transform feedback may capture a gl_PointSize that only an uncalled function writes.
    const pointSize = outputs.pointSize ?? (this.stages.vertex.builtIns.has('gl_PointSize') ? zero : undefined)
    return { varyings, position: outputs.position ?? [zero, zero, zero, zero], pointSize }
  }

  private lowerFragmentStage(): FragmentOutputs {
    const { fragment } = this.builder
    // An integer is stored as it is: a bitcast would canonicalize constants that have the bits of a NaN.
    const toRgba = (values: readonly Value[] = [], type: BaseType = 'float') =>
      [0, 0, 0, 1].map((fallback, index) => values[index] ?? fragment.constant(type, fallback))
    const colors: (readonly Value[])[] = []
    let depth: Value | undefined
    for (const { port, values } of this.lowerStage('fragment', (port) => readVarying(fragment, port))) {
      if (isDepthOutput(port)) depth = values[0]
      else {
        colors[getColorTarget(port)] = values
        this.outputTypes[getColorTarget(port)] = port.type.scalar as BaseType
      }
    }
    return { colors: Array.from(colors, (values, target) => toRgba(values, this.outputTypes[target])), depth }
  }
}
