import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { Dirty } from '../core/context-base.ts'
import { throwInvalidEnum } from '../core/error.ts'
import { arrayBufferView, type Converter, instance, int64, nullable, optional, uint, uint64 } from '../core/idl.ts'
import { type ApiPart, defineMethod, GETTER } from '../method.ts'
import { defineCreate, defineDelete, defineIs } from '../object-methods.ts'
import {
  BINDING_PARAMETERS,
  bindBuffer,
  bindBufferRange,
  getBoundBuffer,
  INDEXED_BINDING_PARAMETERS,
  unbindBuffer,
} from './bindings.ts'
import { copyBufferSubData, getBufferSubData, selectElements, setBufferData, setBufferSubData } from './data.ts'
import { GlBuffer } from './state.ts'

const nullableBuffer = nullable(instance(GlBuffer))
const optionalOffset = optional(uint64, 0)
const optionalLength = optional(uint, 0)

/** Also for a buffer from another realm. */
function isArrayBuffer(value: unknown): value is ArrayBufferLike {
  const tag = Object.prototype.toString.call(value)
  return tag === '[object ArrayBuffer]' || tag === '[object SharedArrayBuffer]'
}

/** A detached buffer has no bytes, and no view of it can be created. */
const bufferSource: Converter<ArrayBufferView> = (value) => {
  if (ArrayBuffer.isView(value) || !isArrayBuffer(value)) return arrayBufferView(value)
  return value.byteLength > 0 ? new Uint8Array(value) : new Uint8Array()
}

const sizeOrBufferSource = nullable((value) =>
  ArrayBuffer.isView(value) || isArrayBuffer(value) ? bufferSource(value) : int64(value),
)

function getBufferParameter(context: Context, target: GLenum, pname: GLenum): number {
  if (pname !== GL.BUFFER_SIZE && pname !== GL.BUFFER_USAGE) throwInvalidEnum('pname', pname)
  const buffer = getBoundBuffer(context, target)
  return pname === GL.BUFFER_SIZE ? buffer.byteLength : buffer.usage
}

/** Draws read the element array binding and the bytes of buffers anew, and no other generic binding affects them. */
const KEEPS_DRAW_STATE = { dirty: Dirty.None }

const bufferData = defineMethod([uint, sizeOrBufferSource, uint], setBufferData, KEEPS_DRAW_STATE)
const bufferSubData = defineMethod([uint, int64, bufferSource], setBufferSubData, KEEPS_DRAW_STATE)

export const BUFFER_API = {
  webgl1: {
    createBuffer: defineCreate(GlBuffer),
    deleteBuffer: defineDelete(GlBuffer, unbindBuffer),
    isBuffer: defineIs(GlBuffer),
    bindBuffer: defineMethod([uint, nullableBuffer], bindBuffer, KEEPS_DRAW_STATE),
    bufferData,
    bufferSubData,
    getBufferParameter: defineMethod([uint, uint], getBufferParameter, GETTER),
  },
  webgl2: {
    bindBufferBase: defineMethod([uint, uint, nullableBuffer], bindBufferRange, { dirty: Dirty.UniformBuffers }),
    bindBufferRange: defineMethod([uint, uint, nullableBuffer, int64, int64], bindBufferRange, {
      dirty: Dirty.UniformBuffers,
    }),
    bufferData: [
      ...bufferData,
      ...defineMethod(
        [uint, arrayBufferView, uint, uint64, optionalLength],
        (context, target, view, usage, srcOffset, length) =>
          setBufferData(context, target, selectElements(view, srcOffset, length), usage),
        KEEPS_DRAW_STATE,
      ),
    ],
    bufferSubData: [
      ...bufferSubData,
      ...defineMethod(
        [uint, int64, arrayBufferView, uint64, optionalLength],
        (context, target, offset, view, srcOffset, length) =>
          setBufferSubData(context, target, offset, selectElements(view, srcOffset, length)),
        KEEPS_DRAW_STATE,
      ),
    ],
    copyBufferSubData: defineMethod([uint, uint, int64, int64, int64], copyBufferSubData, KEEPS_DRAW_STATE),
    getBufferSubData: defineMethod(
      [uint, int64, arrayBufferView, optionalOffset, optionalLength],
      getBufferSubData,
      KEEPS_DRAW_STATE,
    ),
  },
  parameters: BINDING_PARAMETERS,
  indexedParameters: INDEXED_BINDING_PARAMETERS,
} satisfies ApiPart
