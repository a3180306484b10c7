// The interface between the compiler's front end and the effect front ends that call it.

import type { ProgramTexture, Value } from '../ir/types.ts'
import type { Position, SourceFile, Token } from './token.ts'
import type { Dimension, NumericType, Type } from './types.ts'

export type DialectName = 'hlsl' | 'glsl'

export interface PreprocessOptions {
  /** Macros defined before the first line; `true` is 1, and `false` leaves one undefined. */
  readonly defines?: Readonly<Record<string, string | number | boolean>>
  /** Resolves `path`, as written in an `#include` of `from`. Returns `undefined` if there is no such file. */
  readonly include?: (path: string, from: SourceFile) => SourceFile | undefined
}

export interface Preprocessed {
  readonly tokens: readonly Token[]
  readonly origin: Position
  /** Each active `#pragma`, `#version` and `#extension` line, from that word on, with no macro expanded. */
  readonly directives: readonly (readonly Token[])[]
}

/** A compile-time constant: its components in storage order (bools are 0 or 1), or a string's text. */
export interface Constant {
  readonly type: Type
  readonly values: readonly number[]
  readonly text?: string
}

/** The GLSL uniform block that declares a global. */
export interface BlockMembership {
  readonly name: string
  /** Whether the global is the block's instance name. Otherwise it is one member. */
  readonly isInstance: boolean
  /** The matrix layout of the members that declare none. */
  readonly isRowMajor: boolean
}

/** A variable at file scope. Members of a `cbuffer` or of a nameless uniform block are listed one by one. */
export interface Global {
  readonly name: string
  readonly position: Position
  readonly type: Type
  /** `private` is HLSL's `static`, and GLSL's `const` or no qualifier. */
  readonly storage: 'uniform' | 'private' | 'in' | 'out'
  readonly qualifiers: ReadonlySet<string>
  /** As written, such as `WorldViewProjection`. */
  readonly semantic?: string
  /** In lower case and without profiles: `register(vs, c0) : register(ps, c4)` gives `c0` and `c4`. */
  readonly registers: readonly string[]
  /** GLSL's `layout(location = n)`. */
  readonly location?: number
  /** By name as written. */
  readonly annotations: ReadonlyMap<string, Constant>
  /** A uniform's initial value, converted to its type, in storage order. */
  readonly initial?: readonly number[]
  /** The tokens inside the braces of `sampler_state { }`, `SamplerState s { }` or another state object. */
  readonly states?: readonly Token[]
  readonly block?: BlockMembership
}

export interface Technique {
  /** `technique`, `Technique`, `technique10`... */
  readonly keyword: Token
  /** Empty if it has none. */
  readonly name: string
  readonly annotations: ReadonlyMap<string, Constant>
  /** The tokens inside its braces. */
  readonly body: readonly Token[]
}

/** `VertexShader name = compile ...;`, or an array of them, with the tokens after `=`. */
export interface ShaderVariable {
  readonly name: string
  readonly initializer: readonly Token[]
}

/** Platform-specific arithmetic semantics. */
export interface ArithmeticRules {
  /**
   * Direct3D 9's instructions: `pow`, `sqrt`, `rsqrt` and `log` take the absolute value, `normalize(0)` is 0, and
   * `round(x)` is `floor(x + 0.5)`. Otherwise HLSL's `pow` of a negative base is NaN, and `round` takes ties to even.
   * In both modes, a constant exponent from 1 to 8 expands to multiplications.
   */
  readonly direct3d9?: boolean
}

export interface EntryPoint {
  readonly name: string
  /** Where the entry point is named, for errors. */
  readonly position: Position
  readonly stage: 'vertex' | 'fragment'
  /** One expression for each `uniform` parameter, as in `compile ps_2_0 main(true, Sampler)`. */
  readonly arguments?: readonly (readonly Token[])[]
  readonly rules?: ArithmeticRules
  /** The unit comes from `validateShader`, so the functions that are never called need no check. */
  readonly isValidated?: boolean
}

/** A scalar or vector input or output of a stage. Structs, arrays and matrices are split into ports. */
export interface Port {
  /**
   * HLSL: the semantic in upper case, without its index (`TEXCOORD`, `SV_TARGET`); empty if there is none.
   * GLSL: the variable's name (`vUv`, `gl_FragCoord`, `light.color`).
   */
  readonly semantic: string
  /** The semantic's index, plus one for each earlier element of an array or vector of a matrix. */
  readonly index: number
  /** The variable or field, for messages. */
  readonly name: string
  readonly position: Position
  readonly type: NumericType
  /** It is an integer, or is declared `flat` or `nointerpolation`. */
  readonly flat: boolean
  /** It is declared `noperspective`. */
  readonly noPerspective: boolean
  /** It is declared `centroid`, or its semantic has the suffix `_centroid`. */
  readonly centroid: boolean
  readonly location?: number
}

/** A uniform, or a field or element of one that contains structs or resources. Numeric arrays are not split. */
export interface UniformPart {
  readonly global: Global
  /** `World`, `lights[1].color`, `maps[0]`. */
  readonly path: string
  readonly type: Type
  /** The index of its first component in `global.initial`. */
  readonly offset: number
}

/** A texture lookup's resources. `tex2D` and GLSL have only a sampler, and `Load` has only a texture. */
export interface TextureUse {
  readonly texture?: UniformPart
  readonly sampler?: UniformPart
  readonly dimension: Dimension
  readonly shadow: boolean
  /** The component type of the lookup's result. */
  readonly scalar: ProgramTexture['type']
  readonly position: Position
}

/**
 * Connects an entry point to the pipeline. The caller converts API conventions in these callbacks, and on the outputs
 * that `lowerEntryPoint` returns.
 */
export interface Bindings {
  /** Exactly `port.type.size` values, of any scalar type. Called for every input, read or not. */
  input(port: Port): readonly Value[]
  /** Returns a uniform's components in storage order, as pure values. Called once, if the entry point references it. */
  uniform(part: UniformPart): readonly Value[]
  /** Called for each lookup. */
  sampler(use: TextureUse): ProgramTexture
  /** Called once for each global that the entry point references, before any other callback for it. */
  onReference?(global: Global): void
}

/** The final values of one output of an entry point. The caller writes them to the IR. */
export interface Output {
  readonly port: Port
  readonly values: readonly Value[]
}
