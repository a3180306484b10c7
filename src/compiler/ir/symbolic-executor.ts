// Executes a stage's statements symbolically to build its value graph (if-conversion). Each path has its own
// environment, and selects merge them at join points. Inactive lanes execute every path, and their results are ignored.

import { Environment, type IncomingEdge } from './environment.ts'
import { createTooLargeError, Graph } from './graph.ts'
import { LoopBuilder } from './loop.ts'
import type { Node } from './node.ts'
import type { Input, Label, LoopBudget, Statement, Value, Variable } from './types.ts'
import { readsQuadNeighbors, type StageContext, ValueTable } from './values.ts'
import { forEachStatement, VariableLowering } from './variables.ts'

const DEFAULT_LOOP_BUDGET: LoopBudget = { iterationCount: 1 << 20, operationsPerIteration: Infinity }
/** The minimum number of iterations charged for an iteration that contains a lookup. */
const SAMPLING_ITERATION_COST = 16
const MAX_LOOP_DEPTH = 24
/** A loop with a constant trip count is unrolled within these limits. `statements` applies to the entire stage. */
const UNROLL_LIMITS = { iterations: 64, nodes: 1500, statements: 200_000 }

// Variables that the executor declares implicitly.
const DISCARDED: Variable = { type: 'bool', length: 1 }
const ITERATION_COUNT: Variable = { type: 'int', length: 1 }
/** The 1-based index of an exit's label in its loop's `destinations`. */
const DESTINATION: Variable = { type: 'int', length: 1 }

const COVERED: Input = { from: 'system', name: 'covered' }

type Loop = Statement & { kind: 'loop' }

/** A branch, block or loop, whose end is a join point. */
interface JumpTarget {
  /** The length of `#path` on entry. */
  pathLength: number
  incomingEdges: IncomingEdge[]
  /** Set for a loop that is not unrolled: the labels of its exits, which are dispatched after the loop. */
  destinations?: Label[]
  label?: Label
}

export class SymbolicExecutor {
  readonly graph = new Graph()
  readonly #context: StageContext
  readonly #values: ValueTable
  readonly #variables: VariableLowering
  /** Null in unreachable code. */
  #environment: Environment | null = new Environment()
  /** The path condition: the active lanes are those in which all of these are true. */
  readonly #path: Node[] = []
  readonly #targets: JumpTarget[] = []
  /** A placeholder for the coverage mask at the entry of each outermost loop. */
  readonly #helperLaneMasks: Node[] = []
  /** Loops that failed to unroll. Retrying would take time exponential in their nesting depth. */
  readonly #unrollFailures = new Set<Loop>()
  #executedCount = 0

  constructor(body: Statement[], context: StageContext) {
    this.#context = context
    this.#values = new ValueTable(this.graph, context)
    this.#variables = new VariableLowering(this.graph, body)
    for (const variable of [DISCARDED, ITERATION_COUNT, DESTINATION]) this.#execute({ kind: 'declare', variable })
    this.#run(body)
    // Helper lanes skip a loop, unless a later derivative may depend on its results.
    const lastDerivative = this.graph.nodes.findLastIndex(readsQuadNeighbors)
    for (const helperLaneMask of this.#helperLaneMasks)
      if (helperLaneMask.id < lastDerivative) Object.assign(helperLaneMask, { op: 'constant', value: 1 })
  }

  get discarded(): Node {
    return this.#currentEnvironment.get(DISCARDED)
  }

  /** The loop iterations executed. It depends on every budget check, so it must be scheduled as a stage output. */
  get iterationCount(): Node {
    return this.#currentEnvironment.get(ITERATION_COUNT)
  }

  getNode(value: Value): Node {
    return this.#values.getNode(value)
  }

  get #currentEnvironment(): Environment {
    return this.#environment as Environment
  }

  readonly #getActiveMask = (): Node => this.graph.all(this.#path)

  #run(body: readonly Statement[]): void {
    for (const statement of body) if (this.#environment) this.#execute(statement)
    for (const statement of body) if (statement.kind === 'declare') this.#environment?.delete(statement.variable)
  }

  #execute(statement: Statement): void {
    this.#executedCount++
    switch (statement.kind) {
      case 'declare':
        this.#variables.declare(this.#currentEnvironment, statement.variable, this.#getActiveMask)
        break
      case 'load': {
        const { variable, index, result } = statement
        this.#values.bind(result, this.#variables.load(this.#currentEnvironment, variable, this.getNode(index)))
        break
      }
      case 'store': {
        const { variable, index, value } = statement
        this.#variables.store(
          this.#currentEnvironment,
          variable,
          this.getNode(index),
          this.getNode(value),
          this.#getActiveMask,
        )
        break
      }
      case 'sample':
        this.#values.sample(statement.lookup, statement.results)
        break
      case 'if': {
        const { condition, whenTrue, whenFalse } = statement
        this.#branch(this.getNode(condition), (isTaken) => this.#run(isTaken ? whenTrue : whenFalse))
        break
      }
      case 'block':
        this.#join(this.#enter({ label: statement.label }, () => this.#run(statement.body)))
        break
      case 'loop':
        if (!this.#unroll(statement)) this.#buildLoop(statement)
        break
      case 'exit':
        this.#exit(statement.label)
        break
      case 'discard':
        this.#currentEnvironment.set(DISCARDED, this.graph.true)
    }
  }

  /** The number of unmerged edges into the enclosing jump targets. */
  get #pendingEdgeCount(): number {
    return this.#targets.reduce((sum, { incomingEdges }) => sum + incomingEdges.length, 0)
  }

  #enter(
    kind: Pick<JumpTarget, 'label' | 'destinations'>,
    run: (target: JumpTarget) => void,
  ): JumpTarget & { hasOuterExit: boolean } {
    const target: JumpTarget = { ...kind, pathLength: this.#path.length, incomingEdges: [] }
    const pendingEdgeCount = this.#pendingEdgeCount
    this.#targets.push(target)
    run(target)
    this.#targets.pop()
    return { ...target, hasOuterExit: this.#pendingEdgeCount > pendingEdgeCount }
  }

  #addIncomingEdge({ pathLength, incomingEdges }: JumpTarget): void {
    if (!this.#environment) return
    incomingEdges.push({ condition: this.graph.all(this.#path.slice(pathLength)), environment: this.#environment })
    this.#environment = null
  }

  /** Merges `incomingEdges` into one edge. Lanes on none of them get the values of the last. */
  #merge(incomingEdges: IncomingEdge[]): IncomingEdge {
    return incomingEdges.reduceRight((later, { condition, environment }) => ({
      environment: Environment.merge(this.graph, condition, environment, later.environment),
      condition: this.graph.op('or', condition, later.condition),
    }))
  }

  /** Continues after `target`. `hasOuterExit` is true if some lanes jumped to an enclosing target instead. */
  #join(target: JumpTarget & { hasOuterExit: boolean }): void {
    this.#addIncomingEdge(target)
    this.#path.length = target.pathLength
    if (target.incomingEdges.length === 0) return
    const { condition, environment } = this.#merge(target.incomingEdges)
    this.#environment = environment
    if (target.hasOuterExit) this.#narrowPath(condition)
  }

  /** Adds `condition` to the path. One entry for each jump target keeps a long `switch` from taking quadratic time. */
  #narrowPath(condition: Node): void {
    const { pathLength } = this.#targets.at(-1) as JumpTarget
    this.#path.push(this.graph.all([...this.#path.splice(pathLength), condition]))
  }

  #branch(condition: Node, runSide: (isTaken: boolean) => void): void {
    if (condition.op === 'constant') {
      runSide(condition.value !== 0)
      return
    }
    const target = this.#enter({}, (sides) => {
      const elseEnvironment = this.#currentEnvironment.copy()
      this.#path.push(condition)
      runSide(true)
      this.#addIncomingEdge(sides)
      this.#path.splice(sides.pathLength, Infinity, this.graph.op('not', condition))
      this.#environment = elseEnvironment
      runSide(false)
    })
    this.#join(target)
  }

  #exit(label: Label): void {
    const target = this.#targets.findLast(
      (candidate) => candidate.label === label || candidate.destinations,
    ) as JumpTarget
    const { destinations } = target
    if (destinations) {
      if (!destinations.includes(label)) destinations.push(label)
      this.#currentEnvironment.set(DESTINATION, this.graph.constant('int', destinations.indexOf(label) + 1))
    }
    this.#addIncomingEdge(target)
  }

  /** Unrolls `loop`. Rolls back and returns false unless it exits unconditionally within `UNROLL_LIMITS`. */
  #unroll(loop: Loop): boolean {
    if (this.#unrollFailures.has(loop)) return false
    const { label, body } = loop
    const before = this.#currentEnvironment.copy()
    const edgeCounts = this.#targets.map(({ incomingEdges }) => incomingEdges.length)
    const maxNodeCount = this.graph.nodes.length + UNROLL_LIMITS.nodes
    const target = this.#enter({ label }, () => {
      const pendingEdgeCount = this.#pendingEdgeCount
      for (
        let iteration = 0;
        iteration <= UNROLL_LIMITS.iterations && this.#environment && this.#pendingEdgeCount === pendingEdgeCount;
        iteration++
      ) {
        if (this.graph.nodes.length > maxNodeCount || this.#executedCount > UNROLL_LIMITS.statements) break
        this.#values.withScope(() => this.#run(body))
      }
    })
    if (!this.#environment) {
      this.#join(target)
      return true
    }
    this.#unrollFailures.add(loop)
    this.#environment = before
    this.#path.length = target.pathLength
    for (const [index, count] of edgeCounts.entries()) this.#targets[index].incomingEdges.length = count
    return false
  }

  #buildLoop({ label, body, location }: Loop): void {
    const { graph } = this
    const level = 2 + this.#targets.filter(({ destinations }) => destinations).length
    if (level - 1 > MAX_LOOP_DEPTH)
      throw createTooLargeError(`nests loops more than ${MAX_LOOP_DEPTH} deep, at ${location}`)
    const entryMask = graph.all([
      this.#getActiveMask(),
      graph.op('not', this.discarded),
      level === 2 ? this.#createHelperLaneMask() : graph.true,
    ])
    const iterationsBefore = this.iterationCount
    const kinds = new Set<Statement['kind']>()
    forEachStatement(body, ({ kind }) => kinds.add(kind))
    const changed = this.#variables.findModifiedElements(body, this.#currentEnvironment)
    for (const variable of [ITERATION_COUNT, DESTINATION])
      this.#currentEnvironment.set(variable, graph.constant('int', 0))
    for (const variable of [ITERATION_COUNT, DESTINATION, ...(kinds.has('discard') ? [DISCARDED] : [])]) {
      changed.set(variable, new Set([0]))
    }
    const loop = new LoopBuilder(graph, level, entryMask, this.#currentEnvironment, changed)

    const outerPath = this.#path.splice(0, Infinity, loop.activeMask)
    const destinations: Label[] = []
    const { loopBudget = DEFAULT_LOOP_BUDGET } = this.#context
    // It is not interned, because its value grows once the size of the body is known.
    const cost = graph.add({ op: 'constant', value: kinds.has('sample') ? SAMPLING_ITERATION_COST : 1 }, 'int')
    const { incomingEdges } = this.#enter({ label, destinations }, () => {
      this.#currentEnvironment.set(ITERATION_COUNT, graph.op('add', this.iterationCount, cost))
      this.#values.withScope(() => this.#run(body))
      if (this.#environment && kinds.has('discard'))
        this.#branch(this.discarded, (isTaken) => isTaken && this.#exit(label))
    })
    cost.value = Math.max(cost.value, Math.ceil((graph.nodes.length - cost.id) / loopBudget.operationsPerIteration))
    const continueCondition = this.#environment
      ? graph.op('and', this.#getActiveMask(), graph.op('lt', this.iterationCount, loopBudget.iterationCount))
      : graph.false
    const { environment, unfinishedMask } = loop.close(
      continueCondition,
      this.#environment,
      incomingEdges[0] && this.#merge(incomingEdges),
    )
    this.#environment = environment
    this.#path.splice(0, Infinity, ...outerPath)

    // The count is needed only by an enclosing loop, or to keep the budget checks of nested loops live.
    const totalIterations =
      level > 2 || kinds.has('loop') ? graph.op('add', iterationsBefore, this.iterationCount) : iterationsBefore
    const overrunMask = graph.all([entryMask, unfinishedMask, this.#coverageMask])
    this.#currentEnvironment.set(
      ITERATION_COUNT,
      graph.add({ op: 'check', code: this.#getLoopCode(location) }, 'int', [overrunMask, totalIterations]),
    )
    const destination = this.#currentEnvironment.get(DESTINATION)
    for (const [index, outer] of destinations.entries()) {
      if (outer !== label)
        this.#branch(graph.op('eq', destination, index + 1), (isTaken) => isTaken && this.#exit(outer))
    }
  }

  #getLoopCode(location: string): number {
    const { loopLocations } = this.#context
    return loopLocations.indexOf(location) + 1 || loopLocations.push(location)
  }

  get #coverageMask(): Node {
    return this.#context.isFragment ? this.getNode({ kind: 'input', type: 'bool', input: COVERED }) : this.graph.true
  }

  #createHelperLaneMask(): Node {
    if (!this.#context.isFragment) return this.graph.true
    const helperLaneMask = this.graph.add({ op: 'input', input: COVERED }, 'bool')
    this.#helperLaneMasks.push(helperLaneMask)
    return helperLaneMask
  }
}
