// The built-in materials as device programs.

import { getOrCreate } from '../../base/get-or-create.ts'
import { exp2 } from '../../base/math/scalar.ts'
import type { ProgramAttribute } from '../../base/program.ts'
import type { DeviceProgram } from '../../device/draw/program-table.ts'
import * as core from '../../device/generated/layout.ts'
import type { BuiltinParameters, BuiltinShader } from '../../scene/types/index.ts'
import { assignRegisters, hasPositionalLight, type MaterialRegisters } from './material-registers.ts'

type MaterialProgram = DeviceProgram & { readonly attributes: readonly ProgramAttribute[] }

/** The material kernel's configuration that stays the same from frame to frame. */
export interface MaterialVariant {
  /** Variants with the same inputs and outputs share one object. */
  readonly program: MaterialProgram
  readonly registers: MaterialRegisters
  readonly isTwoSided: boolean
  readonly highlightThreshold: number
}

/** A highlight below 2^-20 of its peak is treated as zero, so most pixels skip the power function. */
const MIN_HIGHLIGHT_LOG2 = -20

function getHighlightThreshold({ shininess, glossMap }: BuiltinParameters): number {
  return glossMap ? 0 : exp2((2 * MIN_HIGHLIGHT_LOG2) / shininess)
}

/** By key, of which there are a few hundred. */
const programs = /* @__PURE__ */ new Map<string, MaterialProgram>()

function createVariant(shader: BuiltinShader, isTwoSided: boolean): MaterialVariant {
  const { surface } = shader
  const registers = assignRegisters(shader)
  const { attributes, varyingCount, pixelsReadNormals, hasHighlights } = registers
  const frontFacing = pixelsReadNormals && isTwoSided
  const discards = surface.alphaCutoff > 0 || surface.alphaLimit !== undefined
  const key = `material ${attributes.map(({ name }) => name)} ${varyingCount} ${frontFacing} ${discards} ${surface.centroid}`
  const program = getOrCreate(programs, key, () => ({
    key,
    kernel: 'material' as const,
    attributes,
    varyings: { smooth: varyingCount, centroid: surface.centroid ? varyingCount : 0, flat: 0 },
    reads: { position: false, frontFacing, alive: false, pointCoordinate: false },
    ignoresVertexIndices: true,
    colorOutputCount: null,
    discards,
    writesDepth: false,
    writesPointSize: false,
    temporaryCount: core.Temporary.Count,
  }))
  return { program, registers, isTwoSided, highlightThreshold: hasHighlights ? getHighlightThreshold(surface) : 2 }
}

const variants = /* @__PURE__ */ new WeakMap<BuiltinParameters, MaterialVariant[]>()

export function getMaterialVariant(shader: BuiltinShader, isTwoSided: boolean): MaterialVariant {
  const { surface, view, vertexColors, shadowUnit } = shader
  const index = +isTwoSided | (+vertexColors << 1) | (+(shadowUnit !== null) << 2) | (+hasPositionalLight(view) << 3)
  const surfaceVariants = getOrCreate(variants, surface, () => [])
  surfaceVariants[index] ??= createVariant(shader, isTwoSided)
  return surfaceVariants[index]
}
