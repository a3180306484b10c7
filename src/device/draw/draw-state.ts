// The arguments of a draw.

import type { Rect } from '../../base/values.ts'
import type { DeviceBuffer, PrimitiveList } from '../buffer/buffer.ts'
import type { LinearAllocator } from '../memory/linear-allocator.ts'
import type { Framebuffer } from '../pass/framebuffer.ts'
import type { EncodedUnit, SampledTexture } from '../texture/unit.ts'
import type { Pipeline } from './pipeline.ts'

/** Where one of a program's attributes is read from. */
export interface VertexBufferAttribute {
  readonly buffer: DeviceBuffer
  /** The two `10-10-10-2` types have four components. */
  readonly type: `${'uint' | 'sint'}${8 | 16 | 32 | '10-10-10-2'}` | 'float16' | 'float32'
  /** From 1 to 4. Further components are those of (0, 0, 0, 1). */
  readonly componentCount: number
  /** What the shader receives for an integer type: the value as a float (the default), normalized, or an integer. */
  readonly conversion?: 'scaled' | 'normalized' | 'integer'
  /** Default 0. */
  readonly byteOffset?: number
  /** Default: tightly packed. */
  readonly byteStride?: number
  /** Instances per element. The default, 0, is one element per vertex. */
  readonly divisor?: number
}

/** An element outside its buffer reads as zero. A constant in an Int32Array is passed as integers. */
export type VertexAttribute = VertexBufferAttribute | { readonly constant: ArrayLike<number> }

export interface BufferRange {
  readonly buffer: DeviceBuffer
  /** Default 0. */
  readonly byteOffset?: number
}

/** One transform feedback buffer. Each vertex of each primitive writes `scalars` in order, as 32-bit words. */
export interface FeedbackBuffer extends BufferRange {
  /** An index among the program's varying scalars, or a component of the clip position, or the point size. */
  readonly scalars: readonly {
    readonly source: number | 'x' | 'y' | 'z' | 'w' | 'pointSize'
    readonly isFloat: boolean
  }[]
}

export interface Viewport extends Rect {
  /** The window depths of the near and far planes. Default 0 and 1. */
  readonly minDepth?: number
  readonly maxDepth?: number
  /** The normalized device z of the near plane. Default -1. */
  readonly nearZ?: -1 | 0
  /** Whether clip +y points down. Facing is still decided in clip space. */
  readonly flipsY?: boolean
}

/** Counts the samples that pass the depth and stencil tests. */
export interface OcclusionQuery {
  readonly buffer: DeviceBuffer
}

/**
 * All that consecutive draws can share. The device caches its encoding by identity, so it must not be mutated, and
 * reusing one object makes draws cheap. Rectangles are in the framebuffer's rows and columns.
 */
export interface DrawState {
  readonly framebuffer: Framebuffer
  readonly pipeline: Pipeline
  readonly viewport: Viewport
  /** Default: the viewport. Wide points and lines may extend past the viewport as far as this allows. */
  readonly scissor?: Rect
  /** One for each of the program's attributes, textures and uniform blocks. */
  readonly attributes?: readonly VertexAttribute[]
  /** None may be an attachment of `framebuffer`. */
  readonly textures?: readonly SampledTexture[]
  readonly uniformBuffers?: readonly BufferRange[]
  readonly feedbackBuffers?: readonly FeedbackBuffer[]
  readonly occlusionQuery?: OcclusionQuery
}

/**
 * For a kernel whose uniforms contain addresses. Writes them into `allocator`, which is reset by the next flush, and
 * returns the address of the first instance's. `units` is the same array for draws that may share such data.
 */
export type UniformEncoder = (allocator: LinearAllocator, units: readonly EncodedUnit[]) => number

export interface DrawParameters {
  readonly primitives: PrimitiveList
  /** The program's uniform words, which are copied. The device fills in textures and uniform blocks. */
  readonly uniforms: Int32Array | UniformEncoder
  /** Bytes from one instance's encoded uniforms to the next. Default 0. */
  readonly uniformStride?: number
  /** Added to each vertex index: the first vertex of a non-indexed draw. Default 0. */
  readonly baseVertex?: number
  /** Default 0. */
  readonly firstInstance?: number
  /** Default 1. */
  readonly instanceCount?: number
}
