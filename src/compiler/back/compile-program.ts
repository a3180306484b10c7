import { LIMITS } from '../../base/limits.ts'
import type { Program } from '../../base/program.ts'
import { createTooLargeError } from '../ir/graph.ts'
import type { ProgramIr } from '../ir/types.ts'
import { describeProgram } from './describe-program.ts'
import { writeGlsl } from './glsl/program.ts'
import { linkProgram } from './link.ts'
import { writeWasm } from './wasm/module.ts'

/** Optimizes `ir` and emits it as WASM and as GLSL. */
export function compileProgram(ir: ProgramIr): Program {
  const linked = linkProgram(ir)
  const description = describeProgram(ir, linked)
  const { textures } = description
  if (textures.length > LIMITS.textureUnits)
    throw createTooLargeError(`reads ${textures.length} textures, and the limit is ${LIMITS.textureUnits}`)
  return { ...description, ...writeWasm(linked), glsl: writeGlsl(linked, ir.uniforms, textures) }
}
