import { getScalarCount } from '../../base/program.ts'
import type { Graph } from './graph.ts'
import { clampIndex, splitConstantTerm } from './index-range.ts'
import type { Node } from './node.ts'
import type { Input, Lookup, LoopBudget, Value } from './types.ts'

/** The parameters of a stage that the linker provides. */
export interface StageContext {
  isFragment: boolean
  /** Whether `input` has a producer. An unconnected input is zero. */
  isConnected(input: Input): boolean
  /** The source locations of the program's loops; a loop's code is its index plus 1. */
  loopLocations: string[]
  loopBudget?: LoopBudget
}

function getInputKey(input: Input): string {
  if (input.from === 'system') return input.name
  return input.from === 'varying' ? `:${input.key}` : `${input.component}:${input.attribute.name}`
}

/** Maps a stage's IR values to graph nodes. */
export class ValueTable {
  readonly #graph: Graph
  readonly #context: StageContext
  readonly #nodes = new Map<Value, Node>()
  readonly #order: Value[] = []
  /** The results of the program's bitcasts. Those inside composites may depend on a NaN's bits, and are excluded. */
  readonly #bitcasts = new Set<Node>()

  constructor(graph: Graph, context: StageContext) {
    this.#graph = graph
    this.#context = context
  }

  bind(value: Value, getNode: Node): void {
    this.#nodes.set(value, getNode)
    this.#order.push(value)
  }

  /** Removes the bindings that `run` creates, because a value in a loop maps to a different node in each iteration. */
  withScope(run: () => void): void {
    const outerCount = this.#order.length
    run()
    for (const value of this.#order.splice(outerCount)) this.#nodes.delete(value)
  }

  /** Uses an explicit stack, because a long sum is a deep tree. */
  getNode(root: Value): Node {
    const pending = [root]
    for (let value = pending.pop(); value; value = pending.pop()) {
      if (this.#nodes.has(value)) continue
      const operands = value.kind === 'operation' ? value.operands : value.kind === 'uniform' ? [value.index] : []
      const args = operands.map((operand) => this.#nodes.get(operand))
      if (args.every((arg) => arg !== undefined)) this.bind(value, this.#translate(value, args))
      else pending.push(value, ...operands.toReversed())
    }
    return this.#nodes.get(root) as Node
  }

  sample(source: Lookup, results: Value[]): void {
    const graph = this.#graph
    const args: Node[] = []
    const addOperand = (value: Value) => args[args.push(this.getNode(value)) - 1]
    const lookup: Lookup<Node> = {
      ...source,
      coordinates: source.coordinates.map(addOperand),
      level: source.level && addOperand(source.level),
      reference: source.reference && addOperand(source.reference),
      gradientX: source.gradientX?.map(addOperand),
      gradientY: source.gradientY?.map(addOperand),
      offset: source.offset?.map((value) =>
        addOperand({ kind: 'operation', type: 'float', operator: 'convert', operands: [value] }),
      ),
    }
    if (!this.#context.isFragment && usesDerivatives(lookup)) {
      lookup.kind = 'level'
      lookup.level = addOperand({ kind: 'constant', type: 'float', value: 0 })
    }
    const discriminator = `${lookup.kind} ${lookup.texture.offset} ${lookup.offset?.length}`
    const sampleNode = graph.intern({ op: 'sample', lookup }, lookup.texture.type, args, discriminator)
    for (const [channel, result] of results.entries()) {
      this.bind(result, graph.intern({ op: 'channel', channel }, result.type, [sampleNode], channel))
    }
  }

  #translate(value: Value, args: Node[]): Node {
    const graph = this.#graph
    const { type } = value
    switch (value.kind) {
      case 'constant':
        return graph.constant(type, value.value)
      case 'operation': {
        const { operator } = value
        if (!this.#context.isFragment && (operator === 'ddx' || operator === 'ddy')) return graph.constant(type, 0)
        if (operator === 'hasDefinedBits' && this.#bitcasts.has(args[0])) return graph.true
        const node = graph.apply(operator, type, args, operator === 'select' ? graph.nodes.length : undefined)
        if (operator === 'bitcast' && node.op === 'bitcast') this.#bitcasts.add(node)
        return node
      }
      case 'input': {
        const { input } = value
        if (!this.#context.isConnected(input)) return graph.constant(type, 0)
        return graph.intern({ op: 'input', input }, type, [], getInputKey(input))
      }
      case 'uniform': {
        const { uniform } = value
        const [index, base] = splitConstantTerm(clampIndex(graph, args[0], getScalarCount(uniform)))
        const wordType = type === 'bool' ? 'int' : type
        const word = graph.intern({ op: 'uniform', uniform, base }, wordType, [index], `${uniform.offset}+${base}`)
        return graph.apply('convert', type, [word])
      }
      case 'textureInfo': {
        const { texture, field } = value
        return graph.intern({ op: 'textureInfo', texture, field }, type, [], `${texture.offset} ${field}`)
      }
      case 'result':
        throw new TypeError('A value is used outside the body that defines it')
    }
  }
}

function usesDerivatives({ kind }: Lookup<Node>): boolean {
  return kind === 'implicit' || kind === 'bias'
}

/** Whether a node reads the other pixels of its quad. */
export function readsQuadNeighbors(node: Node): boolean {
  return node.op === 'ddx' || node.op === 'ddy' || (node.op === 'sample' && usesDerivatives(node.lookup))
}
