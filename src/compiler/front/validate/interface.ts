// The options and the results of `validateShader`.

import type { Field, Type } from '../types.ts'
import type { TranslationUnit } from '../unit.ts'

/** The implementation limits that the built-in constants report, and that validation enforces. */
export interface ShaderLimits {
  readonly vertexAttributes: number
  readonly stageUniformVectors: number
  readonly varyingVectors: number
  readonly stageTextureUnits: number
  readonly combinedTextureUnits: number
  readonly drawBuffers: number
  readonly clipDistances: number
  readonly minTexelOffset: number
  readonly maxTexelOffset: number
}

export interface ValidationOptions {
  readonly stage: 'vertex' | 'fragment'
  readonly webglVersion: 1 | 2
  /** The enabled WebGL extensions, such as `OES_standard_derivatives`. Names without a GLSL part are ignored. */
  readonly extensions: ReadonlySet<string>
  readonly limits: ShaderLimits
}

/** A global that is visible outside its stage. */
export interface InterfaceVariable {
  readonly name: string
  /** The `qualifiers` of struct fields include their effective precision. */
  readonly type: Type
  /**
   * The effective qualifiers: `attribute` and `varying` are `in` or `out`, a default precision is included, and so is
   * `invariant` from a later redeclaration.
   */
  readonly qualifiers: ReadonlySet<string>
  readonly location?: number
  /** Some expression names it, even if that never executes. */
  readonly isStaticallyUsed: boolean
}

export interface InterfaceBlock {
  readonly name: string
  readonly instanceName?: string
  /** The element count of an array of blocks. */
  readonly length?: number
  /** Their `qualifiers` include the effective precision, and `row_major` if that is the effective matrix layout. */
  readonly members: readonly Field[]
  readonly isStaticallyUsed: boolean
}

export interface ValidShader {
  readonly isValid: true
  readonly version: 100 | 300
  /**
   * The input of `lowerEntryPoint`. Its globals include the statically used built-in variables, with the storage `in`
   * (`gl_FragCoord`, `gl_VertexID`, `gl_DrawID`), `out` (`gl_Position`, `gl_FragData`, `gl_FragDepthEXT`,
   * `gl_ClipDistance`) or `uniform` (`gl_DepthRange`).
   */
  readonly unit: TranslationUnit
  /** The attributes of a vertex shader, or the varyings of a fragment shader. No list has built-in variables. */
  readonly inputs: readonly InterfaceVariable[]
  /** The varyings of a vertex shader, or the color outputs of a fragment shader. */
  readonly outputs: readonly InterfaceVariable[]
  /** The uniforms of the default block. */
  readonly uniforms: readonly InterfaceVariable[]
  readonly uniformBlocks: readonly InterfaceBlock[]
  /** The built-in variables that are statically used, redeclared or invariant, by name. */
  readonly builtIns: ReadonlyMap<string, InterfaceVariable>
  /** The shader has `#pragma STDGL invariant(all)`, which the `qualifiers` of its outputs do not reflect. */
  readonly isAllInvariant: boolean
  /** The GLSL extensions that `#extension` enables, such as `GL_EXT_draw_buffers`. */
  readonly enabledExtensions: ReadonlySet<string>
}

export interface InvalidShader {
  readonly isValid: false
  /** The line of the first error, as `#line` numbers it. */
  readonly line: number
  /** The first error, as `ERROR: 0:LINE: message` and a line feed. */
  readonly infoLog: string
}

export type ValidationResult = ValidShader | InvalidShader
