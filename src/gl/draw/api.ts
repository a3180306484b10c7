import type { ApiPart } from '../method.ts'
import { BLEND_METHODS, BLEND_PARAMETERS, INDEXED_BLEND_METHODS, INDEXED_BLEND_PARAMETERS } from './blend.ts'
import { CAPABILITY_METHODS, CAPABILITY_PARAMETERS } from './capabilities.ts'
import { DEPTH_STENCIL_METHODS, DEPTH_STENCIL_PARAMETERS } from './depth-stencil.ts'
import { DRAW_METHODS, INSTANCED_DRAW_METHODS, WEBGL2_DRAW_METHODS } from './draw-methods.ts'
import { MULTI_DRAW_METHODS } from './multi-draw.ts'
import { RASTERIZER_EXTENSIONS, RASTERIZER_METHODS, RASTERIZER_PARAMETERS } from './rasterizer.ts'

export const DRAW_API = {
  webgl1: { ...CAPABILITY_METHODS, ...BLEND_METHODS, ...DEPTH_STENCIL_METHODS, ...RASTERIZER_METHODS, ...DRAW_METHODS },
  webgl2: WEBGL2_DRAW_METHODS,
  extensions: {
    ...RASTERIZER_EXTENSIONS,
    ANGLE_instanced_arrays: INSTANCED_DRAW_METHODS,
    OES_draw_buffers_indexed: INDEXED_BLEND_METHODS,
    WEBGL_multi_draw: MULTI_DRAW_METHODS,
  },
  parameters: { ...CAPABILITY_PARAMETERS, ...BLEND_PARAMETERS, ...DEPTH_STENCIL_PARAMETERS, ...RASTERIZER_PARAMETERS },
  indexedParameters: INDEXED_BLEND_PARAMETERS,
} satisfies ApiPart
