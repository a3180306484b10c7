import { int } from '../core/idl.ts'
import { createCanvas } from './canvas.ts'
import type { DeviceOptions } from './device-options.ts'

/** Options of {@link createContext}. As in npm's `gl`, unknown ones are ignored and `antialias` is off by default. */
export interface ContextOptions extends WebGLContextAttributes, DeviceOptions {
  /** Default false: WebGL 1. */
  createWebGL2Context?: boolean
}

/** The extensions of npm's `gl`, which every context has. */
export interface StackglExtensions {
  /** `destroy` frees the context's memory at once. The context is then lost, and fires no event. */
  getExtension(name: 'STACKGL_destroy_context'): { destroy(): void }
  getExtension(name: 'STACKGL_resize_drawingbuffer'): { resize(width: number, height: number): void }
}

/**
 * A context on a new headless canvas, with the arguments of npm's `gl` package. Like that package, it returns null
 * unless `width` and `height` are at least 1.
 *
 * @example
 * const gl = createContext(800, 600, { createWebGL2Context: true })
 */
export function createContext(
  width: number,
  height: number,
  options: ContextOptions & { createWebGL2Context: true },
): StackglExtensions & WebGL2RenderingContext
export function createContext(
  width: number,
  height: number,
  options?: ContextOptions,
): StackglExtensions & WebGLRenderingContext
export function createContext(width: number, height: number, options?: ContextOptions): unknown {
  if (int(width) < 1 || int(height) < 1) return null
  const { threads, maxMemory, workerUrl, createWebGL2Context, ...attributes } = options ?? {}
  const { alpha = true, antialias = false, premultipliedAlpha = true } = attributes
  return createCanvas(int(width), int(height), { threads, maxMemory, workerUrl }).getContext(
    createWebGL2Context ? 'webgl2' : 'webgl',
    { ...attributes, antialias, premultipliedAlpha: alpha && premultipliedAlpha },
  )
}
