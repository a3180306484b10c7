// Allocates a program's uniforms and uniform blocks, and describes them for the API.

import { getOrCreate } from '../../../base/get-or-create.ts'
import type { ProgramUniform, ProgramUniformBlock, ScalarType } from '../../../base/program.ts'
import {
  countComponents,
  type Global,
  getNumericShape,
  type InterfaceBlock,
  type UniformPart,
} from '../../../compiler/front/index.ts'
import type { ProgramBuilder } from '../../../compiler/ir/builder.ts'
import type { Value } from '../../../compiler/ir/types.ts'
import { GL_LIMITS } from '../../core/limits.ts'
import type { Stage } from '../compile.ts'
import { type Leaf, listLeaves } from '../variables.ts'
import { checkLimit } from './error.ts'
import { indexByName } from './match-stages.ts'
import { type BlockMember, computeStd140Layout, listWordIndices, type Std140Offsets } from './std140.ts'

export interface ActiveUniform extends Leaf, Std140Offsets {
  /** Its index among the program's active uniforms. */
  readonly index: number
  /** -1 in the default block, where the std140 offsets are -1 too. */
  readonly blockIndex: number
  /** The index of its first word in the uniform words, or -1 in a uniform block. A sampler's word is its unit. */
  readonly wordOffset: number
}

/** One block, or one element of an array of blocks, such as `Lights[1]`. */
export interface ActiveBlock extends ProgramUniformBlock {
  readonly name: string
  readonly uniformIndices: readonly number[]
  readonly referencingStages: ReadonlySet<Stage>
}

interface BlockDeclaration {
  readonly members: ReadonlyMap<string, BlockMember>
  readonly elements: readonly ActiveBlock[]
  readonly referencingStages: Set<Stage>
}

const DEFAULT_BLOCK = { blockIndex: -1, byteOffset: -1, arrayStride: -1, matrixStride: -1, isRowMajor: false }

export class UniformLayout {
  readonly uniforms: ActiveUniform[] = []
  readonly blocks: ActiveBlock[] = []
  private readonly builder: ProgramBuilder
  private readonly declarations = new Map<string, BlockDeclaration>()
  private readonly views = new Map<string, ProgramUniform>()

  constructor(builder: ProgramBuilder) {
    this.builder = builder
  }

  /** A std140 block and all its members are active, whether or not a shader references them. */
  declareBlock({ name, instanceName, length, members: fields }: InterfaceBlock): void {
    if (this.declarations.has(name)) return
    const { members, byteLength } = computeStd140Layout(fields)
    checkLimit(`bytes in the uniform block '${name}'`, byteLength, GL_LIMITS.uniformBlockBytes)
    const prefix = instanceName ? `${name}.` : ''
    const blockIndex = this.blocks.length
    const uniformIndices = members.map((member) =>
      this.addUniform({ ...member, name: prefix + member.name, blockIndex, wordOffset: -1 }),
    )
    const referencingStages = new Set<Stage>()
    const elements = Array.from({ length: length ?? 1 }, (_, index) => ({
      ...this.builder.uniformBlock(byteLength),
      name: length === undefined ? name : `${name}[${index}]`,
      uniformIndices,
      referencingStages,
    }))
    this.blocks.push(...elements)
    this.declarations.set(name, { members: indexByName(members), elements, referencingStages })
  }

  /** Makes a uniform active. */
  addReference(stage: Stage, global: Global): void {
    const { name, type, block } = global
    if (block) this.declarations.get(block.name)?.referencingStages.add(stage)
    if (block || this.builder.uniforms.has(name)) return
    const { offset } = this.builder.uniform({ name, type: 'int', size: 1, vectors: 1, length: countComponents(type) })

    for (const leaf of listLeaves(global))
      this.addUniform({ ...leaf, ...DEFAULT_BLOCK, wordOffset: offset + leaf.componentOffset })
  }

  /** The index in the uniform words of the active uniform `name` of the default block, or -1. */
  getWordOffset(name: string): number {
    return this.builder.uniforms.get(name)?.offset ?? -1
  }

  /** The components of a numeric part of an active uniform. */
  read(stage: Stage, part: UniformPart): Value[] {
    const { storage, indices } = this.locate(part)
    const type = getNumericShape(part.type)?.type as ScalarType
    // All parts share one view for each scalar type, so that an array of structs is indexed by address.
    const view = getOrCreate(this.views, `${storage.offset} ${type}`, () => ({ ...storage, type }))
    return indices.map((index) => this.builder[stage].uniform(view, index))
  }

  /** Returns its index. */
  private addUniform(uniform: Omit<ActiveUniform, 'index'>): number {
    return this.uniforms.push({ ...uniform, index: this.uniforms.length }) - 1
  }

  private locate({ global, path, type, offset }: UniformPart): { storage: ProgramUniform; indices: number[] } {
    const { name, block } = global
    if (!block) {
      const indices = Array.from({ length: countComponents(type) }, (_, index) => offset + index)
      return { storage: this.builder.uniforms.get(name) as ProgramUniform, indices }
    }
    const { members, elements } = this.declarations.get(block.name) as BlockDeclaration
    const member = members.get(block.isInstance ? path.slice(path.indexOf('.') + 1) : path) as BlockMember
    const isArrayOfBlocks = block.isInstance && global.type.kind === 'array'
    const element = elements[isArrayOfBlocks ? Number.parseInt(path.slice(name.length + 1), 10) : 0]
    const words = { type: 'int', size: 1, vectors: 1, length: element.byteLength / 4 } as const
    return { storage: { ...words, name, offset: element.offset, isInBuffer: true }, indices: listWordIndices(member) }
  }
}
