// The IR that front ends lower to. It is scalar: the front end flattens vectors, matrices and structs, and inlines
// calls. Values are immutable and pure; statements contain all state and control flow.

import type { ProgramTexture, ProgramUniform, ScalarType } from '../../base/program.ts'

export type { ProgramTexture, ProgramUniform, ScalarType }

/**
 * The operators that the back ends implement. Operands and result have one type, unless a comment says otherwise. Every
 * case is defined, and none traps.
 */
export type Primitive =
  // Numbers. Integers wrap; their x / 0 is 0, and -2^31 / -1 saturates. If an operand is NaN, `pmin` and `pmax` return
  // the first operand.
  | 'add'
  | 'sub'
  | 'mul'
  | 'div'
  | 'neg'
  | 'abs'
  | 'pmin'
  | 'pmax'
  // Floats. For `ddx` x increases rightward, and for `ddy` y increases DOWNWARD (GLSL's dFdy is its negative).
  | 'floor'
  | 'ceil'
  | 'trunc'
  | 'roundEven'
  | 'sqrt'
  | 'ddx'
  | 'ddy'
  // Integers and bools.
  | 'and'
  | 'or'
  | 'xor'
  | 'not'
  // Integers. The count, of either integer type, is taken modulo 32; `shr` keeps an int's sign.
  | 'shl'
  | 'shr'
  // Comparisons, with a bool result.
  | 'eq'
  | 'ne'
  | 'lt'
  | 'le'
  // (bool, whenTrue, whenFalse)
  | 'select'
  // Unary, to the value's type. Created by the builder's `convert` and `bitcast`.
  | 'convert'
  | 'bitcast'

/** The operators that the optimizer expands into primitives. docs/shader-maths.md lists the error bounds. */
export type Composite =
  | 'gt'
  | 'ge'
  // Whether a float has the same bits on every CPU: it is not a NaN, or it is the result of a `bitcast`.
  | 'hasDefinedBits'
  // If one operand is NaN, these return the other.
  | 'min'
  | 'max'
  // Any number type. Has the sign of the dividend, as HLSL's `%` and fmod.
  | 'rem'
  | 'sin'
  | 'cos'
  | 'tan'
  | 'asin'
  | 'acos'
  | 'atan'
  // (y, x)
  | 'atan2'
  | 'sinh'
  | 'cosh'
  | 'tanh'
  | 'asinh'
  | 'acosh'
  | 'atanh'
  | 'exp'
  | 'exp2'
  | 'log'
  | 'log2'
  // Raises the base's magnitude; pow(0, 0) is 1.
  | 'pow'

export type Operator = Primitive | Composite

/** System values. Pixel and point coordinates have their origin at the TOP left; depth ranges from 0 to 1. */
export const SYSTEM_INPUTS = {
  vertexIndex: 'int',
  instanceIndex: 'int',
  pixelX: 'float',
  pixelY: 'float',
  pixelDepth: 'float',
  pixelInverseW: 'float',
  pointX: 'float',
  pointY: 'float',
  frontFacing: 'bool',
  /** False in helper lanes. */
  covered: 'bool',
} as const satisfies Record<string, ScalarType>

export type SystemInput = keyof typeof SYSTEM_INPUTS

/** A vertex input. Components that the mesh lacks are those of (0, 0, 0, 1). */
export interface Attribute {
  /** The mesh attribute: `position`, `normal`, `uv`, `color`, `tangent` or a custom name. */
  name: string
  /** The value for a mesh that lacks the attribute. If undefined, drawing such a mesh is an error. */
  fallback?: readonly number[]
}

export type Input =
  | { from: 'system'; name: SystemInput }
  | { from: 'attribute'; attribute: Attribute; component: number }
  /** `key` names one scalar, such as `TEXCOORD0.1`. One that the vertex stage does not write is zero. */
  | {
      from: 'varying'
      key: string
      flat: boolean
      /** It is interpolated inside the primitive, even if the pixel's center is outside. Never set with `flat`. */
      centroid: boolean
      /** The vertex stage multiplies it by clip w. */
      scaledByW?: boolean
    }

export type Value = { type: ScalarType } & (
  | { kind: 'constant' /** A bool is 0 or 1. */; value: number }
  | { kind: 'operation'; operator: Operator; operands: Value[] }
  | { kind: 'input'; input: Input }
  /** The scalar at `index` of all the uniform's scalars; the index is clamped. */
  | { kind: 'uniform'; uniform: ProgramUniform; index: Value }
  | { kind: 'textureInfo'; texture: ProgramTexture; field: TextureField }
  /** Defined by a `load` or `sample` statement, and scoped to the body that contains that statement. */
  | { kind: 'result' }
)

/** Sizes are of level 0. `depth` is a volume's depth or an array's layers. */
export type TextureField = 'width' | 'height' | 'depth' | 'levels'

/** `length` mutable scalars. Indices are ints, and are clamped. */
export interface Variable {
  type: ScalarType
  length: number
}

/** A texture lookup. `V` is the operand type. */
export interface Lookup<V = Value> {
  texture: ProgramTexture
  /** In the vertex stage, `implicit` and `bias` read level 0. */
  kind: 'implicit' | 'bias' | 'level' | 'gradient' | 'fetch' | 'gather'
  /** Two for 2D, else three; the first row is v = 0. Ints for `fetch`, else floats. */
  coordinates: V[]
  /** A float bias or level, the int level of `fetch`, or the constant int channel of `gather`. */
  level?: V
  /** The reference value of a depth comparison, whose result is the first channel. */
  reference?: V
  gradientX?: V[]
  gradientY?: V[]
  /** Constant ints, in texels. */
  offset?: V[]
}

/** Names a block or a loop, so that `exit` can leave it. */
export type Label = symbol

export type Statement =
  | { kind: 'declare'; variable: Variable }
  | { kind: 'load'; variable: Variable; index: Value; result: Value }
  | { kind: 'store'; variable: Variable; index: Value; value: Value }
  | { kind: 'sample'; lookup: Lookup; results: Value[] }
  | { kind: 'if'; condition: Value; whenTrue: Statement[]; whenFalse: Statement[] }
  | { kind: 'block'; label: Label; body: Statement[] }
  /** Repeats until an `exit`. `location` is its source location, such as `water.fx:12`. */
  | { kind: 'loop'; label: Label; body: Statement[]; location: string }
  | { kind: 'exit'; label: Label }
  /** Discards the fragment, which continues as a helper lane for derivatives. */
  | { kind: 'discard' }

/** Values that are usable at the end of the vertex stage. */
export interface VertexOutputs<V = Value> {
  /** In GL's clip space: y up, z from -w to w. */
  position: V[]
  pointSize?: V
  /** By varying key. Those that the fragment stage does not read are eliminated. */
  varyings: Map<string, V>
  /** The varyings that transform feedback reads, which are never eliminated. */
  captured?: readonly { key: string; type: ScalarType }[]
}

/** Values that are usable at the end of the fragment stage. */
export interface FragmentOutputs<V = Value> {
  /** Four floats for each color target. */
  colors: V[][]
  depth?: V
}

/** The limit on one loop for each vertex or pixel, including its nested loops. */
export interface LoopBudget {
  iterationCount: number
  /** An iteration is charged once for each this many operations of the loop's body. */
  operationsPerIteration: number
}

/** A vertex and a fragment stage, ready for `compileProgram`. */
export interface ProgramIr {
  uniforms: ProgramUniform[]
  textures: ProgramTexture[]
  /** The length of the uniform block, in 32-bit words. */
  wordCount: number
  vertex: { body: Statement[]; outputs: VertexOutputs }
  fragment: { body: Statement[]; outputs: FragmentOutputs }
  /** Default: 2^20 iterations of any size. */
  loopBudget?: LoopBudget
}
