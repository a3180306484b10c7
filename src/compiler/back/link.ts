// Optimizes both stages and assigns their varyings. The fragment stage is linked first, so that the vertex stage
// computes only live varyings.

import { CLIP_W_KEYS, type ProgramAttribute } from '../../base/program.ts'
import { MAX_ATTRIBUTES, MAX_COLOR_TARGETS, MAX_VARYINGS } from '../../device/generated/layout.ts'
import { createTooLargeError, type Graph } from '../ir/graph.ts'
import type { Node } from '../ir/node.ts'
import { type Schedule, scheduleGraph } from '../ir/schedule.ts'
import { SymbolicExecutor } from '../ir/symbolic-executor.ts'
import type { FragmentOutputs, Input, ProgramIr, ScalarType, SystemInput } from '../ir/types.ts'

/** A scalar that the fragment stage reads from the vertex stage. */
export interface Varying {
  key: string
  type: ScalarType
  flat: boolean
  centroid: boolean
  scaledByW?: boolean
}

export interface LinkedProgram {
  /** `outputs.varyings` match `varyings`. `outputs.pointCoordinate` is zero; point assembly overwrites it. */
  vertex: Schedule & { outputs: { position: Node[]; pointSize?: Node; pointCoordinate: Node[]; varyings: Node[] } }
  fragment: Schedule & { outputs: FragmentOutputs<Node> & { discarded?: Node } }
  attributes: ProgramAttribute[]
  /** Varyings that are interpolated at the pixel's center, then centroid varyings, then flat varyings. */
  varyings: Varying[]
  /** The number of registers before `varyings[0]` that are reserved for the point coordinate. */
  pointVaryingCount: number
  systemInputs: Set<SystemInput>
  loopLocations: string[]
}

/** WASM engines allow 50,000 locals in a function. */
const MAX_OPERATIONS = 45_000

function scheduleStage(graph: Graph, outputs: (Node | undefined)[]): Schedule {
  const stage = scheduleGraph(
    graph,
    outputs.filter((node) => node !== undefined),
  )
  checkLimit(stage.nodes.length, MAX_OPERATIONS, 'operations in one stage')
  return stage
}

function checkLimit(count: number, limit: number, description: string): void {
  if (count > limit) throw createTooLargeError(`needs ${count} ${description}, and the limit is ${limit}`)
}

function listInputs({ nodes }: Schedule): (Input & { type: ScalarType })[] {
  return nodes.flatMap((node) => (node.op === 'input' ? { ...node.input, type: node.type } : []))
}

function listSystemInputs(stage: Schedule): SystemInput[] {
  return listInputs(stage).flatMap((input) => (input.from === 'system' ? input.name : []))
}

function linkFragment(ir: ProgramIr, loopLocations: string[]): LinkedProgram['fragment'] {
  const { body, outputs } = ir.fragment
  checkLimit(outputs.colors.length, MAX_COLOR_TARGETS, 'colour outputs')
  const isConnected = (input: Input) => input.from !== 'varying' || ir.vertex.outputs.varyings.has(input.key)
  const flow = new SymbolicExecutor(body, { isFragment: true, isConnected, loopLocations, loopBudget: ir.loopBudget })
  const colors = outputs.colors.map((color) => color.map((value) => flow.getNode(value)))
  const depth = outputs.depth && flow.getNode(outputs.depth)
  const discarded = flow.discarded === flow.graph.false ? undefined : flow.discarded
  const stage = scheduleStage(flow.graph, [...colors.flat(), depth, discarded, flow.iterationCount])
  return { ...stage, outputs: { colors, depth, discarded } }
}

function linkVertex(
  ir: ProgramIr,
  liveVaryings: readonly Varying[],
  pointVaryingCount: number,
  loopLocations: string[],
): LinkedProgram['vertex'] {
  const { body, outputs } = ir.vertex
  const flow = new SymbolicExecutor(body, {
    isFragment: false,
    isConnected: () => true,
    loopLocations,
    loopBudget: ir.loopBudget,
  })
  const position = outputs.position.map((value) => flow.getNode(value))
  const pointSize = outputs.pointSize && flow.getNode(outputs.pointSize)
  const varyings = liveVaryings.map(({ key, type, scaledByW }) => {
    const value = outputs.varyings.get(key)
    const node = value ? flow.graph.apply('convert', type, [flow.getNode(value)]) : flow.graph.constant(type, 0)
    return scaledByW ? flow.graph.op('mul', node, position[3]) : node
  })
  const pointCoordinate = Array.from({ length: pointVaryingCount }, () => flow.graph.constant('float', 0))
  const stage = scheduleStage(flow.graph, [
    ...position,
    pointSize,
    ...pointCoordinate,
    ...varyings,
    flow.iterationCount,
  ])
  return { ...stage, outputs: { position, pointSize, pointCoordinate, varyings } }
}

/** Lists live varyings in the vertex stage's output order, which keeps a vector's components in adjacent registers. */
function listVaryings(ir: ProgramIr, fragment: Schedule): Varying[] {
  const liveInputs = new Map(
    listInputs(fragment).flatMap((input) => (input.from === 'varying' ? [[input.key, input]] : [])),
  )
  const { varyings: written, captured = [] } = ir.vertex.outputs
  const varyings: Varying[] = [...written.keys()].flatMap((key) => liveInputs.get(key) ?? [])
  for (const { key, type } of captured)
    if (!liveInputs.has(key)) varyings.push({ key, type, flat: true, centroid: false })
  return varyings.sort((a, b) => Number(a.flat) - Number(b.flat) || Number(a.centroid) - Number(b.centroid))
}

function listAttributes(vertex: Schedule): ProgramAttribute[] {
  const attributes = new Map<string, ProgramAttribute>()
  for (const input of listInputs(vertex)) {
    if (input.from !== 'attribute') continue
    const { name } = input.attribute
    attributes.set(name, { ...input.attribute, size: Math.max(input.component + 1, attributes.get(name)?.size ?? 0) })
  }
  const scalarCount = [...attributes.values()].reduce((sum, { size }) => sum + size, 0)
  checkLimit(scalarCount, MAX_ATTRIBUTES, 'attribute scalars')
  return [...attributes.values()]
}

/** Adds the varyings of `CLIP_W_KEYS`. Like any other, they are eliminated unless the fragment stage reads them. */
function addClipWVaryings(ir: ProgramIr): ProgramIr {
  const { body, outputs } = ir.vertex
  const varyings = new Map(outputs.varyings)
  for (const key of Object.values(CLIP_W_KEYS)) varyings.set(key, outputs.position[3])
  return { ...ir, vertex: { body, outputs: { ...outputs, varyings } } }
}

export function linkProgram(sourceIr: ProgramIr): LinkedProgram {
  const ir = addClipWVaryings(sourceIr)
  const loopLocations: string[] = []
  const fragment = linkFragment(ir, loopLocations)
  const varyings = listVaryings(ir, fragment)
  const fragmentInputs = listSystemInputs(fragment)
  const pointVaryingCount = fragmentInputs.includes('pointX') || fragmentInputs.includes('pointY') ? 2 : 0
  const vertex = linkVertex(ir, varyings, pointVaryingCount, loopLocations)
  const systemInputs = new Set([...listSystemInputs(vertex), ...fragmentInputs])
  checkLimit(pointVaryingCount + varyings.length, MAX_VARYINGS, 'varying scalars')
  return {
    vertex,
    fragment,
    attributes: listAttributes(vertex),
    varyings,
    pointVaryingCount,
    systemInputs,
    loopLocations,
  }
}
