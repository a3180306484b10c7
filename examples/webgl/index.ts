import { deferred } from './deferred.ts'
import type { WebGLExample } from './helpers.ts'
import { mirror } from './mirror.ts'
import { particles } from './particles.ts'

export const webglExamples: Record<string, WebGLExample> = {
  'webgl-mirror': mirror,
  'webgl-deferred': deferred,
  'webgl-particles': particles,
}

/** Draws an example on a canvas that has no context yet. */
export function drawExample(example: WebGLExample, canvas: HTMLCanvasElement): WebGLRenderingContext {
  const gl = canvas.getContext(example.version === 1 ? 'webgl' : 'webgl2', example.attributes) as WebGL2RenderingContext
  example.draw(gl)
  const error = gl.getError()
  if (error !== gl.NO_ERROR) throw new Error(`The example raised GL error ${error}.`)
  return gl
}
