import type { VertexAttribute, VertexBufferAttribute } from '../../device/draw/draw-state.ts'
import type { GlBuffer } from '../buffer/state.ts'
import * as GL from '../constants/index.ts'
import { GL_LIMITS } from '../core/limits.ts'
import { GlObject, type ObjectOwner, replaceReference } from '../core/object.ts'
import type { BaseType } from '../program/executable.ts'

/** One generic attribute's array in a vertex array object. */
export class AttributeArray {
  isEnabled = false
  buffer: GlBuffer | null = null
  size = 4
  type: GLenum = GL.FLOAT
  isNormalized = false
  isInteger = false
  /** 0 means tightly packed. */
  stride = 0
  offset = 0
  divisor = 0
  /** The device's form of the fields from `size` on, or null after one of them changed. */
  resolved: VertexBufferAttribute | null = null

  setBuffer(buffer: GlBuffer | null): void {
    this.buffer = replaceReference(this.buffer, buffer)
  }
}

export class GlVertexArray extends GlObject {
  static readonly interfaceName: string = 'WebGLVertexArrayObject'
  readonly attributes = Array.from({ length: GL_LIMITS.vertexAttributes }, () => new AttributeArray())
  elementBuffer: GlBuffer | null = null
  /** The last result of `resolveAttributes` with this object bound. */
  resolved: readonly VertexAttribute[] = []

  setElementBuffer(buffer: GlBuffer | null): void {
    this.elementBuffer = replaceReference(this.elementBuffer, buffer)
  }

  protected override destroy(): void {
    this.setElementBuffer(null)
    for (const attribute of this.attributes) attribute.setBuffer(null)
  }
}

export class GlVertexArrayOes extends GlVertexArray {
  static override readonly interfaceName = 'WebGLVertexArrayObjectOES'
}

/** The value of an attribute whose array is disabled. Integers of both kinds are stored as their bits. */
export interface CurrentValue {
  readonly baseType: BaseType
  readonly constant: readonly number[] | Int32Array
}

export class VertexState {
  readonly defaultArray: GlVertexArray
  /** The bound vertex array. */
  array: GlVertexArray
  readonly currentValues = new Array<CurrentValue>(GL_LIMITS.vertexAttributes).fill({
    baseType: 'float',
    constant: [0, 0, 0, 1],
  })

  constructor(owner: ObjectOwner) {
    this.array = this.defaultArray = new GlVertexArray(owner)
  }
}
