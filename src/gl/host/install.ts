import { checkBoolean } from '../../base/check.ts'
import { PORTABLE_MATH } from '../../base/math/portable-math.ts'
import { getContextClass } from '../api.ts'
import { getInterface } from '../core/interfaces.ts'
import { Patches } from '../core/patches.ts'
import { isHeadlessClass } from '../dom/element.ts'
import { getContextEventClass } from './context-event.ts'
import { checkDeviceOptions, type DeviceOptions, installedOptions } from './device-options.ts'
import { type GlobalObject, hookCanvasClass, isNativeCanvasClass } from './hook-canvas.ts'
import { hookCanvasReaders } from './hook-readers.ts'

/** Options of {@link installWebGL}. Those of the device become the defaults of `createCanvas` and `createContext` too. */
export interface InstallOptions extends DeviceOptions {
  /** Leaves the versions of WebGL that the browser supports to the browser. Default false. */
  fallback?: boolean
  /**
   * Replaces `Math.sin`, `Math.pow` and the other functions whose last bits differ between engines with ones that agree
   * everywhere, and are within 1 ulp. The `**` operator cannot be replaced. Default false.
   */
  portableMath?: boolean
  /** The window to install into, such as that of a `JSDOM` instance or of a same-origin iframe. Default `globalThis`. */
  window?: object
}

const INTERFACE_NAMES = [
  'WebGLActiveInfo',
  'WebGLBuffer',
  'WebGLFramebuffer',
  'WebGLProgram',
  'WebGLQuery',
  'WebGLRenderbuffer',
  'WebGLSampler',
  'WebGLShader',
  'WebGLShaderPrecisionFormat',
  'WebGLSync',
  'WebGLTexture',
  'WebGLTransformFeedback',
  'WebGLUniformLocation',
  'WebGLVertexArrayObject',
]

function defineMissingInterfaces(patches: Patches, globalObject: GlobalObject): void {
  const define = (name: string, getClass: (name: string) => unknown): void => {
    if (!Reflect.get(globalObject, name)) patches.setProperty(globalObject, name, getClass(name))
  }
  for (const name of INTERFACE_NAMES) define(name, getInterface)
  define('WebGLRenderingContext', () => getContextClass(1))
  define('WebGL2RenderingContext', () => getContextClass(2))
  define('WebGLContextEvent', () => getContextEventClass(globalObject))
}

/** The part of `installWebGL` that changes what the host already has, and defines WebGL's classes. */
export function patchHost(options: InstallOptions): Patches {
  const deviceOptions = checkDeviceOptions(options, 'installWebGL', ['fallback', 'portableMath', 'window'])
  const { fallback = false, portableMath = false } = options
  checkBoolean(fallback, 'fallback')
  checkBoolean(portableMath, 'portableMath')
  const globalObject = (options.window ?? globalThis) as GlobalObject
  const canvasClasses = [globalObject.HTMLCanvasElement, globalObject.OffscreenCanvas].filter(
    (type) => type && !isHeadlessClass(type),
  )

  const patches = new Patches()
  installedOptions.add(deviceOptions)
  patches.onUndo(() => installedOptions.delete(deviceOptions))
  defineMissingInterfaces(patches, globalObject)
  for (const type of canvasClasses) hookCanvasClass(patches, type, globalObject, fallback)
  if (canvasClasses.some(isNativeCanvasClass)) hookCanvasReaders(patches, globalObject)
  if (portableMath) {
    for (const [name, portable] of Object.entries(PORTABLE_MATH)) patches.setProperty(globalObject.Math, name, portable)
  }
  return patches
}
