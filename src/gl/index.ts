import { getContextClass } from './api.ts'
import { explainPixel } from './debug/explain-pixel.ts'
import { createCanvas } from './host/canvas.ts'
import { createContext } from './host/create-context.ts'
import { readCanvas } from './host/read-canvas.ts'
import { installWebGL } from './install-webgl.ts'

export type * from './debug/reports.ts'
export type { ContextOptions, StackglExtensions } from './host/create-context.ts'
export type { DeviceOptions } from './host/device-options.ts'
export type { CanvasImage } from './host/frame.ts'
export type { InstallOptions } from './host/install.ts'

/** The class of WebGL 1 contexts, which npm's `gl` exports too. */
export const WebGLRenderingContext = getContextClass(1) as typeof globalThis.WebGLRenderingContext
/** The class of WebGL 2 contexts. */
export const WebGL2RenderingContext = getContextClass(2) as typeof globalThis.WebGL2RenderingContext

interface Exports {
  createCanvas: typeof createCanvas
  createContext: typeof createContext
  explainPixel: typeof explainPixel
  installWebGL: typeof installWebGL
  readCanvas: typeof readCanvas
  WebGLRenderingContext: typeof WebGLRenderingContext
  WebGL2RenderingContext: typeof WebGL2RenderingContext
  default: typeof createContext
}

/** As with npm's `gl`, the default export and the result of `require` are `createContext`, with the rest as properties. */
const defaultExport: typeof createContext & Exports = Object.assign(createContext, {
  createCanvas,
  createContext,
  explainPixel,
  installWebGL,
  readCanvas,
  WebGLRenderingContext,
  WebGL2RenderingContext,
  default: createContext,
})

export {
  createCanvas,
  createContext,
  defaultExport as default,
  defaultExport as 'module.exports',
  explainPixel,
  installWebGL,
  readCanvas,
}
