import type { Program, VaryingScalar } from '../../base/program.ts'
import { createId } from '../../base/resource.ts'
import type { ProgramIr } from '../ir/types.ts'
import type { LinkedProgram, Varying } from './link.ts'

/** A program without its code. */
export type ProgramDescription = Omit<Program, 'wasm' | 'temporaryCount' | 'glsl'>

function listUsedTextures(ir: ProgramIr, { vertex, fragment }: LinkedProgram): Program['textures'] {
  const usedOffsets = new Set<number>()
  for (const node of [...vertex.nodes, ...fragment.nodes]) {
    if (node.op === 'sample') usedOffsets.add(node.lookup.texture.offset)
    if (node.op === 'textureInfo') usedOffsets.add(node.texture.offset)
  }
  return ir.textures.filter(({ offset }) => usedOffsets.has(offset))
}

function describeVarying({ key, type, centroid, scaledByW }: Varying): VaryingScalar {
  return scaledByW ? { key, type, scaledByW: centroid ? 'centroid' : 'center' } : { key, type }
}

export function describeProgram(ir: ProgramIr, linked: LinkedProgram): ProgramDescription {
  const { attributes, varyings, pointVaryingCount, systemInputs, loopLocations: loops, vertex, fragment } = linked
  const textures = listUsedTextures(ir, linked)
  const flatCount = varyings.filter((varying) => varying.flat).length
  const centroidCount = varyings.filter((varying) => varying.centroid).length
  const pointScalars = [0, 1]
    .slice(0, pointVaryingCount)
    .map((axis) => ({ key: `pointCoordinate.${axis}`, type: 'float' as const }))
  const scalars = [...pointScalars, ...varyings.map(describeVarying)]
  const discards = fragment.outputs.discarded !== undefined
  return {
    key: createId(),
    attributes,
    uniforms: ir.uniforms,
    textures,
    uniformWordCount: ir.wordCount,
    varyings: { smooth: scalars.length - flatCount, centroid: centroidCount, flat: flatCount, scalars },
    reads: {
      position: [...systemInputs].some((name) => name.startsWith('pixel')),
      frontFacing: systemInputs.has('frontFacing'),
      alive: discards || systemInputs.has('covered'),
      pointCoordinate: pointVaryingCount > 0,
    },
    colorOutputCount: fragment.outputs.colors.length,
    discards,
    writesDepth: fragment.outputs.depth !== undefined,
    writesPointSize: vertex.outputs.pointSize !== undefined,
    loops,
  }
}
