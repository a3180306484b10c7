// Promotes variables to SSA values: one node per element, with selects for dynamic indices. Long arrays that are stored
// to at dynamic indices stay in memory; the environment maps those to their latest access.

import { getOrCreate } from '../../base/get-or-create.ts'
import type { Environment } from './environment.ts'
import { createTooLargeError, type Graph } from './graph.ts'
import { clampIndex } from './index-range.ts'
import type { Node } from './node.ts'
import type { Statement, Variable } from './types.ts'

const MAX_SELECTED_LENGTH = 16
const MAX_LENGTH = 16384

/** Calls `visit` for each statement of `body`, recursively. */
export function forEachStatement(body: readonly Statement[], visit: (statement: Statement) => void): void {
  for (const statement of body) {
    visit(statement)
    if ('body' in statement) forEachStatement(statement.body, visit)
    if (statement.kind === 'if') forEachStatement([...statement.whenTrue, ...statement.whenFalse], visit)
  }
}

export class VariableLowering {
  readonly #graph: Graph
  readonly #inMemory = new Set<Variable>()

  constructor(graph: Graph, body: readonly Statement[]) {
    this.#graph = graph
    forEachStatement(body, (statement) => {
      if (statement.kind !== 'store' || statement.index.kind === 'constant') return
      if (statement.variable.length > MAX_SELECTED_LENGTH) this.#inMemory.add(statement.variable)
    })
  }

  /** Returns the element indices of the variables in `environment` that the loop `body` may modify. */
  findModifiedElements(body: readonly Statement[], environment: Environment): Map<Variable, Set<number>> {
    const changed = new Map<Variable, Set<number>>()
    forEachStatement(body, (statement) => {
      if (statement.kind !== 'store' && statement.kind !== 'load') return
      const { variable, index } = statement
      const isInMemory = this.#inMemory.has(variable)
      if (!environment.has(variable) || (statement.kind === 'load' && !isInMemory)) return
      const indices = getOrCreate(changed, variable, () => new Set())
      if (index.kind === 'constant' && !isInMemory) indices.add(Math.min(Math.max(index.value, 0), variable.length - 1))
      else for (const elementIndex of environment.elements(variable).keys()) indices.add(elementIndex)
    })
    return changed
  }

  declare(environment: Environment, variable: Variable, getActiveMask: () => Node): void {
    const { type, length } = variable
    if (length > MAX_LENGTH)
      throw createTooLargeError(`has an array of ${length} scalars, and the limit is ${MAX_LENGTH}`)
    const elements = this.#inMemory.has(variable)
      ? [this.#graph.add({ op: 'clear', array: variable }, type, [getActiveMask()])]
      : new Array<Node>(length).fill(this.#graph.constant(type, 0))
    environment.declare(variable, elements)
  }

  load(environment: Environment, variable: Variable, unclampedIndex: Node): Node {
    const graph = this.#graph
    const index = clampIndex(graph, unclampedIndex, variable.length)
    if (this.#inMemory.has(variable)) return this.#access(environment, 'read', variable, [index])
    const elements = environment.elements(variable)
    if (index.op === 'constant') return elements[index.value]
    if (!elements.every((element) => element.op === 'constant')) return this.#buildSelectTree(elements, index)
    const values = elements.map(({ value }) => value)
    return graph.intern({ op: 'table', values }, variable.type, [index], elements.map(({ id }) => id).join())
  }

  store(
    environment: Environment,
    variable: Variable,
    unclampedIndex: Node,
    value: Node,
    getActiveMask: () => Node,
  ): void {
    const graph = this.#graph
    const index = clampIndex(graph, unclampedIndex, variable.length)
    if (this.#inMemory.has(variable)) {
      this.#access(environment, 'write', variable, [index, value, getActiveMask()])
    } else if (index.op === 'constant') {
      environment.set(variable, value, index.value)
    } else {
      const replace = (element: Node, elementIndex: number) =>
        graph.op('select', graph.op('eq', index, elementIndex), value, element)
      environment.declare(variable, environment.elements(variable).map(replace))
    }
  }

  #access(environment: Environment, op: 'read' | 'write', array: Variable, args: Node[]): Node {
    const node = this.#graph.add({ op, array }, array.type, [environment.get(array), ...args])
    environment.set(array, node)
    return node
  }

  /** Selects `elements[index]` with a binary tree that has one level per bit of `index`. */
  #buildSelectTree(elements: readonly Node[], index: Node): Node {
    const graph = this.#graph
    let candidates = elements
    for (let bit = 1; candidates.length > 1; bit *= 2) {
      const isBitClear = graph.op('eq', graph.op('and', index, bit), 0)
      candidates = candidates.flatMap((first, candidateIndex, all) =>
        candidateIndex % 2 ? [] : graph.op('select', isBitClear, first, all[candidateIndex + 1] ?? first),
      )
    }
    return candidates[0]
  }
}
