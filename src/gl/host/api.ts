import type { Context } from '../context.ts'
import { Dirty } from '../core/context-base.ts'
import { checkRange, throwInvalidOperation } from '../core/error.ts'
import { int, string } from '../core/idl.ts'
import { runInContext } from '../core/shared-device.ts'
import { type ApiPart, defineMethod, GETTER } from '../method.ts'

/** An IDL attribute of a context. */
interface ContextProperty {
  readonly get: (context: Context) => unknown
  readonly set?: (context: Context, value: unknown) => void
}

/** Assigning any other string to an attribute of an enumeration type does nothing. */
const isColorSpace = (name: string): name is PredefinedColorSpace => name === 'srgb' || name === 'display-p3'

export const CONTEXT_PROPERTIES: Readonly<Record<string, ContextProperty>> = {
  canvas: { get: ({ host }) => host.canvas },
  drawingBufferWidth: { get: ({ isLost, drawingBuffer }) => (isLost ? 0 : drawingBuffer.width) },
  drawingBufferHeight: { get: ({ isLost, drawingBuffer }) => (isLost ? 0 : drawingBuffer.height) },
  drawingBufferFormat: { get: ({ isLost, drawingBuffer }) => (isLost ? 0 : drawingBuffer.format.sizedFormat) },
  drawingBufferColorSpace: {
    get: (context) => context.drawingBufferColorSpace,
    set(context, value) {
      const name = string(value)
      if (!isColorSpace(name) || name === context.drawingBufferColorSpace) return
      context.drawingBufferColorSpace = name
      runInContext(context, 'drawingBufferColorSpace', () => context.resetDrawingBuffer())
      context.host.onDrawingBufferWrite()
    },
  },
  unpackColorSpace: {
    get: (context) => context.unpackColorSpace,
    set(context, value) {
      const name = string(value)
      if (isColorSpace(name)) context.unpackColorSpace = name
    },
  },
}

function loseContext(context: Context): void {
  if (context.isLost) throwInvalidOperation('the context is already lost')
  context.lose()
}

function restoreContext({ isLost, host }: Context): void {
  if (!isLost) throwInvalidOperation('the context is not lost')
  if (!host.requestRestore())
    throwInvalidOperation('it needs loseContext(), and then preventDefault() on the webglcontextlost event')
}

function resize({ host }: Context, width: number, height: number): void {
  checkRange('width', width, 1)
  checkRange('height', height, 1)
  Object.assign(host.canvas, { width, height })
}

const rejectXr = (): Promise<never> =>
  Promise.reject(new DOMException('A texelith context cannot render to an XR device.', 'InvalidStateError'))

const WHEN_LOST = { dirty: Dirty.None, runsWhenLost: true }

export const HOST_API = {
  webgl1: {
    getContextAttributes: defineMethod([], ({ attributes }) => ({ ...attributes }), GETTER),
    isContextLost: defineMethod([], ({ isLost }) => isLost, WHEN_LOST),
    makeXRCompatible: defineMethod([], rejectXr, WHEN_LOST),
  },
  extensions: {
    WEBGL_lose_context: {
      loseContext: defineMethod([], loseContext, WHEN_LOST),
      restoreContext: defineMethod([], restoreContext, WHEN_LOST),
    },
    STACKGL_destroy_context: { destroy: defineMethod([], (context) => context.destroy()) },
    STACKGL_resize_drawingbuffer: { resize: defineMethod([int, int], resize) },
  },
} satisfies ApiPart
