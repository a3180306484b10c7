// A compiled vertex and fragment shader, as cloneable data. `texelith/shader` creates programs, and renderers run them.

/** The type of one 32-bit scalar. In a uniform block, a bool is 0 or 1. */
export type ScalarType = 'float' | 'int' | 'uint' | 'bool'

/** A scalar, vector or matrix, or an array of them. A struct is one uniform for each member, as in `lights[0].color`. */
export interface ProgramUniform {
  name: string
  type: ScalarType
  /** Scalars in each vector. */
  size: number
  /** The vector count: 1, or for a matrix its columns in GLSL and its rows in HLSL. */
  vectors: number
  /** Elements of an array; absent otherwise. */
  length?: number
  /** Word offset in the uniform block. Scalars are tightly packed: by element, then vector, then component. */
  offset: number
  /** The scalars are the words of a buffer, and `offset` is that of a `ProgramUniformBlock`. */
  isInBuffer?: boolean
}

/** The total number of scalars in a uniform. */
export function getScalarCount({
  size,
  vectors,
  length = 1,
}: Pick<ProgramUniform, 'size' | 'vectors' | 'length'>): number {
  return size * vectors * length
}

/** A texture with its sampler. */
export interface ProgramTexture {
  name: string
  dimension: '2d' | '2d-array' | '3d' | 'cube'
  /** The scalar type that a lookup returns. */
  type: Exclude<ScalarType, 'bool'>
  /** Whether lookups compare with a reference. */
  shadow: boolean
  /** The word offset of its `TEXTURE_WORDS` in the uniform block. */
  offset: number
}

/** The ints that describe a texture in the uniform block. `unit` is the address that the WASM core samples through. */
export const TEXTURE_WORDS = ['unit', 'width', 'height', 'depth', 'levels'] as const

/** A vertex input that the program reads, always as floats. Components that the mesh lacks are those of (0, 0, 0, 1). */
export interface ProgramAttribute {
  /** The name of the mesh attribute. */
  name: string
  /** How many components are read. */
  size: number
  /** The value for a mesh that lacks the attribute. If undefined, such a mesh is an error. */
  fallback?: readonly number[]
}

/** A uniform block that shaders read in its buffer. */
export interface ProgramUniformBlock {
  byteLength: number
  /** The word offset of two uniform words: the address of a word that contains the buffer's address, and a byte offset. */
  offset: number
}

/** One scalar that the fragment stage reads from the vertex stage. */
export interface VaryingScalar {
  /** Such as `input.uv.1`. A key that starts with `#` is internal to the compiler. */
  key: string
  type: ScalarType
  /** Set for `noperspective`: the register contains the value times clip w at this interpolation location. */
  scaledByW?: 'center' | 'centroid'
}

/** The keys of two varyings that equal clip w, one for each interpolation location. */
export const CLIP_W_KEYS = { center: '#w.0', centroid: '#w.1' } as const

/** GLSL text for both stages. */
export interface GlslStages {
  vertex: string
  fragment: string
}

/** A compiled pair of shaders. */
export interface Program {
  /** Unique to one compilation and kept by copies, so it can key a cache in any thread. */
  key: string
  attributes: ProgramAttribute[]
  /** Every uniform that the source declares, used or not. */
  uniforms: ProgramUniform[]
  uniformBlocks?: ProgramUniformBlock[]
  /** Only the textures that the program uses. */
  textures: ProgramTexture[]
  /** The length of the uniform block, in 32-bit words: a multiple of 4. */
  uniformWordCount: number
  /**
   * Scalar counts by interpolation mode. `smooth` includes the two point coordinate scalars, which come first, and the
   * `centroid` ones, which come last.
   */
  varyings: { smooth: number; centroid?: number; flat: number; scalars: VaryingScalar[] }
  /** The system values that the fragment stage reads. */
  reads: { position: boolean; frontFacing: boolean; alive: boolean; pointCoordinate: boolean }
  colorOutputCount: number
  discards: boolean
  writesDepth: boolean
  writesPointSize: boolean
  /** A module that exports `vertex` and `fragment`. */
  wasm: Uint8Array<ArrayBuffer>
  /** How many temporary registers the module needs. */
  temporaryCount: number
  /** The source position of each loop. A stage returns n when `loops[n - 1]` exceeds its iteration budget. */
  loops: string[]
  /**
   * Generated GLSL ES 3.00, with GL's conventions. `attributes[i]` is the vec4 `attribute<i>`, `textures[i]` is the
   * sampler `texture<i>`, and color target i is at location i. `uniforms[i]`, if used, is `uniform<i>`: an array of
   * its vectors, with bools as ints. `uniform float framebufferHeight`, if used, is the target's height in pixels, and
   * `uniform int firstInstance` is added to gl_InstanceID. Loops end silently at their budget.
   */
  glsl: GlslStages
  /** The user's own GLSL, where WebGL2 can run it. Its names are those of `attributes`, `uniforms` and `textures`. */
  source?: GlslStages
}
