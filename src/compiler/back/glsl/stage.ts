// Emits the statements of one stage. Each node becomes a variable `t<id>`, declared at the top of `main`.

import type { ProgramTexture, ProgramUniform } from '../../../base/program.ts'
import type { Node, NodeOf } from '../../ir/node.ts'
import type { Instruction, Schedule, ScheduledLoop } from '../../ir/schedule.ts'
import type { Input, Variable } from '../../ir/types.ts'
import { readsQuadNeighbors } from '../../ir/values.ts'
import { formatLiteral, formatLookupCall, formatOperation, formatSamplerType, formatVectorType } from './expressions.ts'

/** The uniforms, textures and inputs that a stage can reference. */
export interface GlslScope {
  uniforms: readonly ProgramUniform[]
  textures: readonly ProgramTexture[]
  formatInput(formatInput: Input, node: Node): string
}

function hasDerivatives(instruction: Instruction): boolean {
  if (instruction.op === 'scheduledLoop')
    return [...instruction.instructions, ...instruction.latch].some(hasDerivatives)
  return instruction.op === 'guard' ? instruction.instructions.some(hasDerivatives) : readsQuadNeighbors(instruction)
}

export class GlslStageWriter {
  readonly #globals = new Set<string>()
  readonly #locals: string[] = []
  readonly #lines: string[] = []
  readonly #arrays: Variable[] = []
  /** The `result` nodes of each loop, keyed by its active-mask phi. */
  readonly #loopResults = new Map<Node, Node[]>()
  readonly #scope: GlslScope
  readonly #divergentNodes: Set<Node>

  constructor({ preamble, perLane, nodes, divergentNodes }: Schedule, scope: GlslScope) {
    this.#scope = scope
    this.#divergentNodes = divergentNodes
    for (const node of nodes) {
      if (node.op === 'loop') this.#loopResults.set(node.phis[0], [])
      if (node.op === 'result') this.#loopResults.get((node.args[0] as NodeOf<'loop'>).phis[0])?.push(node)
    }
    this.#writeInstructions([...preamble, ...perLane])
  }

  readonly formatNode = (node: Node): string => (node.op === 'constant' ? formatLiteral(node) : `t${node.id}`)

  /** Returns the shader source. `declarations` declares its inputs and outputs, and `epilogue` assigns the outputs. */
  toText(declarations: string[], epilogue: string[]): string {
    const header = ['#version 300 es', 'precision highp float;', 'precision highp int;']
    const body = [this.#locals, this.#lines, epilogue].flat()
    return [header, declarations, [...this.#globals], 'void main() {', body, '}', ''].flat().join('\n')
  }

  #writeInstructions(instructions: readonly Instruction[]): void {
    for (const instruction of instructions) {
      if (instruction.op === 'scheduledLoop') this.#writeLoop(instruction)
      else if (instruction.op !== 'guard') this.#writeNode(instruction)
      // GPU derivatives are undefined in divergent control flow, so omit the guard.
      else if (this.#divergentNodes.has(instruction.condition) && hasDerivatives(instruction))
        this.#writeInstructions(instruction.instructions)
      else {
        this.#lines.push(`if (${instruction.side ? '' : '!'}${this.formatNode(instruction.condition)}) {`)
        this.#writeInstructions(instruction.instructions)
        this.#lines.push('}')
      }
    }
  }

  /** Tests at the loop header: SwiftShader loses the live-out values of a lane that breaks while others continue. */
  #writeLoop({ phis, instructions, continueCondition, latch }: ScheduledLoop): void {
    for (const phi of phis) this.#assign(phi, this.formatNode(phi.args[0]))
    this.#lines.push('for (bool continues = true; continues; ) {')
    this.#writeInstructions(instructions)
    for (const result of this.#loopResults.get(phis[0]) ?? []) this.#assign(result, this.formatNode(result.args[1]))
    this.#lines.push(`continues = ${this.formatNode(continueCondition)};`, 'if (continues) {')
    this.#writeInstructions(latch)
    for (const phi of phis) this.#lines.push(`${phi.type} next${phi.id} = ${this.formatNode(phi.args[1])};`)
    for (const phi of phis) this.#lines.push(`${this.formatNode(phi)} = next${phi.id};`)
    this.#lines.push('}', '}')
  }

  #writeNode(node: Node): void {
    if (node.op === 'sample') {
      this.#assign(
        node,
        formatLookupCall(node.lookup, this.#declareSampler(node.lookup.texture), this.formatNode),
        formatVectorType(node.type, 4),
      )
    } else if (node.op !== 'constant' && node.op !== 'result') this.#assign(node, this.#formatExpression(node))
  }

  #assign(node: Node, value: string, type: string = node.type): void {
    this.#locals.push(`${type} ${this.formatNode(node)};`)
    this.#lines.push(`${this.formatNode(node)} = ${value};`)
  }

  #formatExpression(node: Node): string {
    const args = node.args.map(this.formatNode)
    const [a, b, c, mask] = args
    const { type } = node
    switch (node.op) {
      case 'input':
        return this.#scope.formatInput(node.input, node)
      case 'channel':
        return `${a}[${node.channel}]`
      case 'check':
        return b
      case 'uniform':
        return this.#formatUniform(node)
      case 'textureInfo':
        return this.#formatTextureInfo(node)
      case 'table': {
        const values = node.values.map((value) => formatLiteral({ type, value }))
        this.#globals.add(`const ${type} table${node.id}[] = ${type}[](${values.join(', ')});`)
        return `table${node.id}[${a}]`
      }
      case 'read':
        return `${this.#declareArray(node.array)}[${b}]`
      case 'write':
        return `${this.#declareArray(node.array)}[${b}] = ${mask} ? ${c} : ${this.#declareArray(node.array)}[${b}]`
      case 'clear':
        this.#lines.push(
          `for (int i = 0; i < ${node.array.length}; i++) ${this.#declareArray(node.array)}[i] = ${type}(0);`,
        )
        return `${type}(0)`
      default:
        return formatOperation(node as NodeOf<'add'>, args)
    }
  }

  #declareArray(array: Variable): string {
    const name = `array${this.#arrays.indexOf(array) + 1 || this.#arrays.push(array)}`
    this.#globals.add(`${array.type} ${name}[${array.length}];`)
    return name
  }

  #formatUniform({ uniform, base, args: [index] }: NodeOf<'uniform'>): string {
    const { type, size, vectors, length = 1 } = uniform
    const name = `uniform${this.#scope.uniforms.indexOf(uniform)}`
    this.#globals.add(`uniform ${formatVectorType(type, size)} ${name}[${vectors * length}];`)
    const indexText = base ? `(${this.formatNode(index)} + ${base})` : this.formatNode(index)
    return size === 1 ? `${name}[${indexText}]` : `${name}[${indexText} / ${size}][${indexText} % ${size}]`
  }

  #declareSampler(texture: ProgramTexture): string {
    const name = `texture${this.#scope.textures.findIndex(({ offset }) => offset === texture.offset)}`
    this.#globals.add(`uniform highp ${formatSamplerType(texture)} ${name};`)
    return name
  }

  /** GLSL ES has no level count query, so `levels` assumes a full mip chain. */
  #formatTextureInfo({ texture, field }: NodeOf<'textureInfo'>): string {
    const size = `textureSize(${this.#declareSampler(texture)}, 0)`
    if (field === 'levels') return `int(log2(float(max(${size}.x, ${size}.y)) + 0.5)) + 1`
    if (field !== 'depth') return `${size}.${field === 'width' ? 'x' : 'y'}`
    return { '2d': '1', cube: '6', '3d': `${size}.z`, '2d-array': `${size}.z` }[texture.dimension]
  }
}
