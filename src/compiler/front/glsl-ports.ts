// Connects the ports of a GLSL stage to the IR's system values and varyings.

import type { StageBuilder } from '../ir/builder.ts'
import type { SystemInput, Value, VertexOutputs } from '../ir/types.ts'
import type { Output, Port } from './interface.ts'

const BUILT_IN_INPUTS = new Map<string, readonly SystemInput[]>([
  ['gl_VertexID', ['vertexIndex']],
  ['gl_InstanceID', ['instanceIndex']],
  ['gl_FrontFacing', ['frontFacing']],
  ['gl_PointCoord', ['pointX', 'pointY']],
  ['gl_FragCoord', ['pixelX', 'pixelY', 'pixelDepth', 'pixelInverseW']],
])

/** `index` counts the vectors of an array or a matrix. */
export const getVaryingKey = (name: string, index: number, component: number) => `${name}[${index}].${component}`

/** The value of a built-in input, or undefined for any other port. The y of `gl_FragCoord` increases with the row. */
export function readBuiltInInput(builder: StageBuilder, { semantic }: Port): Value[] | undefined {
  return BUILT_IN_INPUTS.get(semantic)?.map((name) => builder.system(name))
}

/** `name` is the vertex output's. */
export function readVarying(builder: StageBuilder, port: Port, name = port.semantic): Value[] {
  const { index, type, flat, centroid } = port
  return Array.from({ length: type.size }, (_, component) =>
    builder.varying(getVaryingKey(name, index, component), type.scalar, flat, centroid),
  )
}

/** `position` is undefined if the stage never references `gl_Position`. */
export function collectVertexOutputs(
  outputs: readonly Output[],
): Omit<VertexOutputs, 'position'> & { position: Value[] | undefined } {
  const findBuiltIn = (name: string) => outputs.find(({ port }) => port.semantic === name)?.values
  const varyings = outputs.flatMap(({ port, values }) =>
    values.map((value, component) => [getVaryingKey(port.semantic, port.index, component), value] as const),
  )
  return {
    position: findBuiltIn('gl_Position')?.slice(),
    pointSize: findBuiltIn('gl_PointSize')?.[0],
    varyings: new Map(varyings),
  }
}

export const isDepthOutput = ({ semantic }: Port): boolean => semantic.startsWith('gl_FragDepth')

/** The color target of a fragment output. */
export const getColorTarget = ({ location = 0, index }: Port): number => location + index
