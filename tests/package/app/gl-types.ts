import 'texelith/gl/register'
import createContext, { createCanvas, installWebGL, readCanvas } from 'texelith/gl'

export const uninstall: () => void = installWebGL({ threads: 2, fallback: true })
export const gl1: WebGLRenderingContext = createContext(1, 1)
export const gl2: WebGL2RenderingContext = createContext(1, 1, { createWebGL2Context: true })
export const pixels: Uint8Array = readCanvas(createCanvas(1, 1)).data

createContext(1, 1).getExtension('STACKGL_destroy_context').destroy()
