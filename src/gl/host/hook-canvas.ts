// Gives texelith's contexts to the canvases of a browser or of an emulated DOM.

import { string, uint } from '../core/idl.ts'
import type { Interceptor, Patches } from '../core/patches.ts'
import { type Canvas, type CanvasBinding, getBinding, getWebGLContext, getWebGLVersion } from './binding.ts'
import { convertToBlob, toBlob, toDataURL } from './export-methods.ts'
import type { CanvasImage } from './frame.ts'
import type { Surface } from './surface.ts'

export type GlobalObject = typeof globalThis
export type CanvasClass = GlobalObject['HTMLCanvasElement' | 'OffscreenCanvas']

const SIZE_ATTRIBUTES = ['width', 'height']

/** The canvases that have a context of the host's. */
const foreignCanvases = new WeakSet<object>()
/** They report the changes of size attributes that no interceptor sees, such as through an `Attr`, a microtask late. */
const sizeObservers = new WeakMap<object, MutationObserver>()

/** False for the class of an emulated DOM, whose canvases display nothing. */
export function isNativeCanvasClass(type: CanvasClass | undefined): boolean {
  const getWidth = type && Object.getOwnPropertyDescriptor(type.prototype, 'width')?.get
  return !!getWidth && /\[native code\]\s*\}\s*$/.test(Function.prototype.toString.call(getWidth))
}

function updateSize(canvas: object): void {
  sizeObservers.get(canvas)?.takeRecords()
  getBinding(canvas)?.updateSize()
}

function observeSizeAttributes(canvas: Canvas, { MutationObserver }: GlobalObject): void {
  if (!('nodeType' in canvas)) return
  const observer = new MutationObserver(() => updateSize(canvas))
  observer.observe(canvas as HTMLCanvasElement, { attributeFilter: SIZE_ATTRIBUTES })
  sizeObservers.set(canvas, observer)
}

/** For an emulated canvas whose size is in data properties. */
function observeSizeFields(canvas: Canvas): void {
  for (const key of SIZE_ATTRIBUTES) {
    let size = Object.getOwnPropertyDescriptor(canvas, key)?.value
    if (size === undefined) continue
    Object.defineProperty(canvas, key, {
      get: () => size,
      set(value) {
        size = uint(value)
        updateSize(canvas)
      },
    })
  }
}

/** Returns a memoized test for the host's own WebGL. It uses another canvas, so the user's gets no error event. */
function createSupportTest(type: CanvasClass, globalObject: GlobalObject): (contextId: string) => boolean {
  const { getContext } = type.prototype
  const results = new Map<string, boolean>()
  return (contextId) => {
    if (!results.has(contextId)) {
      const isElement = type === globalObject.HTMLCanvasElement
      const canvas = isElement ? globalObject.document.createElement('canvas') : new globalObject.OffscreenCanvas(1, 1)
      const gl: WebGLRenderingContext | null = Reflect.apply(getContext, canvas, [contextId])
      gl?.getExtension('WEBGL_lose_context')?.loseContext()
      results.set(contextId, gl !== null)
    }
    return results.get(contextId) as boolean
  }
}

function hookGetContext(patches: Patches, type: CanvasClass, globalObject: GlobalObject, isFallback: boolean): void {
  const isNative = isNativeCanvasClass(type)
  const isSupportedByHost = isNative && isFallback ? createSupportTest(type, globalObject) : () => false
  patches.interceptMethod<Canvas, unknown>(type.prototype, 'getContext', (method, canvas, parameters) => {
    if (!(canvas instanceof type) || parameters.length === 0) return method.apply(canvas, parameters)
    const contextId = string(parameters[0])
    const isOffscreenAlias = contextId === 'experimental-webgl' && type !== globalObject.HTMLCanvasElement
    const version = isOffscreenAlias ? undefined : getWebGLVersion(contextId)
    const isBound = getBinding(canvas) !== undefined
    if (!version || (!isBound && isSupportedByHost(contextId))) {
      const context = isBound && !isOffscreenAlias ? null : method.apply(canvas, parameters)
      if (context) foreignCanvases.add(canvas)
      return context
    }
    const acquireSurface = () => {
      if (foreignCanvases.has(canvas)) return null
      // The hint keeps the pixels out of GPU memory, where they would be lost with the GPU process.
      return isNative ? (method.call(canvas, '2d', { willReadFrequently: true }) as Surface | null) : undefined
    }
    const context = getWebGLContext(canvas, version, parameters[1], { realm: globalObject, acquireSurface })
    if (!context || isBound) return context
    if (isNative) observeSizeAttributes(canvas, globalObject)
    else observeSizeFields(canvas)
    return context
  })
}

function hookSize(patches: Patches, prototype: object): void {
  for (const key of SIZE_ATTRIBUTES) {
    patches.interceptAccessor<Canvas>(prototype, key, 'set', (method, canvas, parameters) => {
      method.apply(canvas, parameters)
      updateSize(canvas)
    })
  }
  for (const key of ['setAttribute', 'removeAttribute', 'setAttributeNS', 'removeAttributeNS']) {
    patches.interceptMethod<HTMLCanvasElement, void>(prototype, key, (method, canvas, parameters) => {
      const name = String(parameters[key.endsWith('NS') ? 1 : 0]).toLowerCase()
      const isChange = SIZE_ATTRIBUTES.includes(name) && (key.startsWith('set') || canvas.hasAttribute(name))
      method.apply(canvas, parameters)
      if (isChange) updateSize(canvas)
    })
  }
}

function hookExports(patches: Patches, type: CanvasClass, globalObject: GlobalObject): void {
  const isNative = isNativeCanvasClass(type)
  /** A browser encodes the lossy types, and the color spaces that need a profile. */
  const isEncodedByHost = ({ context }: CanvasBinding, mimeType: unknown): boolean =>
    isNative && (/^image\/(jpeg|webp)$/i.test(String(mimeType)) || context.drawingBufferColorSpace !== 'srgb')
  const createInterceptor =
    (
      getMimeType: (parameters: unknown[]) => unknown,
      encode: (image: CanvasImage | null, parameters: unknown[]) => unknown,
    ): Interceptor<Canvas> =>
    (method, canvas, parameters) => {
      const binding = getBinding(canvas)
      if (binding && !isEncodedByHost(binding, getMimeType(parameters)))
        return encode(canvas.width && canvas.height ? binding.readImage() : null, parameters)
      binding?.presenter.updateSurface()
      return method.apply(canvas, parameters)
    }
  const interceptors = {
    toDataURL: createInterceptor(([mimeType]) => mimeType, toDataURL),
    toBlob: createInterceptor(
      ([, mimeType]) => mimeType,
      (image, [callback]) => toBlob(image, globalObject, callback),
    ),
    convertToBlob: createInterceptor(
      ([options]) => Object(options).type,
      (image) => convertToBlob(image, globalObject),
    ),
  }
  for (const [key, interceptor] of Object.entries(interceptors))
    patches.interceptMethod(type.prototype, key, interceptor)
}

/** With `isFallback`, a browser keeps the versions of WebGL that it supports. */
export function hookCanvasClass(
  patches: Patches,
  type: CanvasClass,
  globalObject: GlobalObject,
  isFallback: boolean,
): void {
  hookGetContext(patches, type, globalObject, isFallback)
  hookSize(patches, type.prototype)
  hookExports(patches, type, globalObject)
}
