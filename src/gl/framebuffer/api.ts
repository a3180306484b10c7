import type { Rect } from '../../base/values.ts'
import * as GL from '../constants/index.ts'
import { Dirty } from '../core/context-base.ts'
import {
  arrayBufferView,
  type Converter,
  float,
  float32List,
  instance,
  int,
  int32List,
  int64,
  nullable,
  optional,
  sequence,
  uint,
  uint32List,
  uint64,
} from '../core/idl.ts'
import { type ApiPart, defineMethod, GETTER, type Method } from '../method.ts'
import { defineCreate, defineDelete, defineIs } from '../object-methods.ts'
import { GlTexture } from '../texture/state.ts'
import { getFramebufferAttachmentParameter } from './attachment-parameters.ts'
import {
  bindFramebuffer,
  drawBuffers,
  framebufferRenderbuffer,
  framebufferTexture2D,
  framebufferTextureLayer,
  getBoundFramebuffer,
  readBuffer,
  unbindFramebuffer,
} from './bindings.ts'
import { blitFramebuffer } from './blit.ts'
import { clear, clearBuffer, clearBufferfi, setClearColor, setClearDepth, setClearStencil } from './clear.ts'
import { getFramebufferStatus } from './completeness.ts'
import { GlFramebuffer } from './framebuffer.ts'
import { invalidateFramebuffer } from './invalidate.ts'
import { FRAMEBUFFER_PARAMETERS } from './parameters.ts'
import { readPixelsToBuffer, readPixelsToView } from './read-pixels.ts'
import { GlRenderbuffer } from './renderbuffer.ts'
import {
  bindRenderbuffer,
  drawingBufferStorage,
  getInternalformatParameter,
  getRenderbufferParameter,
  renderbufferStorageMultisample,
  unbindRenderbuffer,
} from './renderbuffer-methods.ts'

/** For a method that changes nothing that draws derive their state from. */
const KEEPS_DRAW_STATE = { dirty: Dirty.None }
const WRITES_PIXELS = { ...KEEPS_DRAW_STATE, writesPixels: true }

const framebuffer = nullable(instance(GlFramebuffer))
const renderbuffer = nullable(instance(GlRenderbuffer))
const texture = nullable(instance(GlTexture))
const enums = sequence(uint)
const RECT = [int, int, int, int] as const

/** The last argument of WebGL 2's `readPixels` with seven: client memory, or an offset in the pixel pack buffer. */
const viewOrOffset: Converter<ArrayBufferView | number | null> = (value) =>
  value === null || value === undefined ? null : ArrayBuffer.isView(value) ? value : int64(value)

const toRect = (x0: number, y0: number, x1: number, y1: number): Rect => ({
  x: x0,
  y: y0,
  width: x1 - x0,
  height: y1 - y0,
})

const defineClearBuffer = (valueType: GLenum, list: Converter<ArrayLike<number>>): Method =>
  defineMethod(
    [uint, int, list, optional(uint64, 0)],
    (context, ...parameters) => clearBuffer(context, valueType, ...parameters),
    WRITES_PIXELS,
  )

const DRAW_BUFFERS = defineMethod([enums], drawBuffers)

export const FRAMEBUFFER_API = {
  webgl1: {
    createFramebuffer: defineCreate(GlFramebuffer),
    deleteFramebuffer: defineDelete(GlFramebuffer, unbindFramebuffer),
    isFramebuffer: defineIs(GlFramebuffer),
    bindFramebuffer: defineMethod([uint, framebuffer], bindFramebuffer),
    checkFramebufferStatus: defineMethod(
      [uint],
      (context, target) =>
        context.isLost
          ? GL.FRAMEBUFFER_UNSUPPORTED
          : getFramebufferStatus(context, getBoundFramebuffer(context, target)),
      { ...GETTER, errorResult: 0, runsWhenLost: true },
    ),
    framebufferRenderbuffer: defineMethod([uint, uint, uint, renderbuffer], framebufferRenderbuffer),
    framebufferTexture2D: defineMethod([uint, uint, uint, texture, int], framebufferTexture2D),
    getFramebufferAttachmentParameter: defineMethod([uint, uint, uint], getFramebufferAttachmentParameter, GETTER),

    createRenderbuffer: defineCreate(GlRenderbuffer),
    deleteRenderbuffer: defineDelete(GlRenderbuffer, unbindRenderbuffer),
    isRenderbuffer: defineIs(GlRenderbuffer),
    bindRenderbuffer: defineMethod([uint, renderbuffer], bindRenderbuffer, KEEPS_DRAW_STATE),
    renderbufferStorage: defineMethod([uint, uint, int, int], (context, target, ...parameters) =>
      renderbufferStorageMultisample(context, target, 0, ...parameters),
    ),
    getRenderbufferParameter: defineMethod([uint, uint], getRenderbufferParameter, GETTER),
    drawingBufferStorage: defineMethod([uint, uint, uint], drawingBufferStorage),

    clear: defineMethod([uint], clear, WRITES_PIXELS),
    clearColor: defineMethod([float, float, float, float], setClearColor, KEEPS_DRAW_STATE),
    clearDepth: defineMethod([float], setClearDepth, KEEPS_DRAW_STATE),
    clearStencil: defineMethod([int], setClearStencil, KEEPS_DRAW_STATE),
    readPixels: defineMethod(
      [...RECT, uint, uint, nullable(arrayBufferView)],
      (context, x, y, width, height, ...parameters) =>
        readPixelsToView(context, { x, y, width, height }, ...parameters),
      KEEPS_DRAW_STATE,
    ),
  },
  webgl2: {
    framebufferTextureLayer: defineMethod([uint, uint, texture, int, int], framebufferTextureLayer),
    drawBuffers: DRAW_BUFFERS,
    readBuffer: defineMethod([uint], readBuffer, KEEPS_DRAW_STATE),
    renderbufferStorageMultisample: defineMethod([uint, int, uint, int, int], renderbufferStorageMultisample),
    getInternalformatParameter: defineMethod([uint, uint, uint], getInternalformatParameter, GETTER),
    invalidateFramebuffer: defineMethod([uint, enums], invalidateFramebuffer, KEEPS_DRAW_STATE),
    invalidateSubFramebuffer: defineMethod(
      [uint, enums, ...RECT],
      (context, target, names, x, y, width, height) =>
        invalidateFramebuffer(context, target, names, { x, y, width, height }),
      KEEPS_DRAW_STATE,
    ),
    blitFramebuffer: defineMethod(
      [...RECT, ...RECT, uint, uint],
      (context, srcX0, srcY0, srcX1, srcY1, dstX0, dstY0, dstX1, dstY1, mask, filter) =>
        blitFramebuffer(context, toRect(srcX0, srcY0, srcX1, srcY1), toRect(dstX0, dstY0, dstX1, dstY1), mask, filter),
      WRITES_PIXELS,
    ),

    clearBufferfv: defineClearBuffer(GL.FLOAT, float32List),
    clearBufferiv: defineClearBuffer(GL.INT, int32List),
    clearBufferuiv: defineClearBuffer(GL.UNSIGNED_INT, uint32List),
    clearBufferfi: defineMethod([uint, int, float, int], clearBufferfi, WRITES_PIXELS),
    readPixels: [
      ...defineMethod(
        [...RECT, uint, uint, viewOrOffset],
        (context, x, y, width, height, format, type, destination) =>
          typeof destination === 'number'
            ? readPixelsToBuffer(context, { x, y, width, height }, format, type, destination)
            : readPixelsToView(context, { x, y, width, height }, format, type, destination),
        KEEPS_DRAW_STATE,
      ),
      ...defineMethod(
        [...RECT, uint, uint, arrayBufferView, uint64],
        (context, x, y, width, height, ...parameters) =>
          readPixelsToView(context, { x, y, width, height }, ...parameters),
        KEEPS_DRAW_STATE,
      ),
    ],
  },
  extensions: { WEBGL_draw_buffers: { drawBuffersWEBGL: DRAW_BUFFERS } },
  parameters: FRAMEBUFFER_PARAMETERS,
} satisfies ApiPart
