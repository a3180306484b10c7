// The component types of attribute arrays.

import type { VertexBufferAttribute } from '../../device/draw/draw-state.ts'
import * as GL from '../constants/index.ts'
import type { Gated } from '../core/context-base.ts'
import type { BaseType } from '../program/executable.ts'

export interface ComponentType extends Gated {
  readonly deviceType: VertexBufferAttribute['type']
  /** The alignment of offsets and strides, in bytes. */
  readonly alignment: number
  /** What `vertexAttribIPointer` gives the shader. Absent if it does not accept the type. */
  readonly integerType?: BaseType
  /** Whether one word contains four components. */
  readonly isPacked?: boolean
}

const requires = ['webgl2'] as const

export const COMPONENT_TYPES: Record<GLenum, ComponentType> = {
  [GL.BYTE]: { deviceType: 'sint8', alignment: 1, integerType: 'int' },
  [GL.UNSIGNED_BYTE]: { deviceType: 'uint8', alignment: 1, integerType: 'uint' },
  [GL.SHORT]: { deviceType: 'sint16', alignment: 2, integerType: 'int' },
  [GL.UNSIGNED_SHORT]: { deviceType: 'uint16', alignment: 2, integerType: 'uint' },
  [GL.FLOAT]: { deviceType: 'float32', alignment: 4 },
  [GL.INT]: { requires, deviceType: 'sint32', alignment: 4, integerType: 'int' },
  [GL.UNSIGNED_INT]: { requires, deviceType: 'uint32', alignment: 4, integerType: 'uint' },
  [GL.HALF_FLOAT]: { requires, deviceType: 'float16', alignment: 2 },
  [GL.INT_2_10_10_10_REV]: { requires, deviceType: 'sint10-10-10-2', alignment: 4, isPacked: true },
  [GL.UNSIGNED_INT_2_10_10_10_REV]: { requires, deviceType: 'uint10-10-10-2', alignment: 4, isPacked: true },
}
