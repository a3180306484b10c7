// The values of `getParameter` that describe the implementation. They are the same on every host.

import { LIMITS } from '../base/limits.ts'
import * as core from '../device/generated/layout.ts'
import { EXTENSIONS } from './constants/extensions.ts'
import * as GL from './constants/index.ts'
import type { Feature } from './core/context-base.ts'
import { GL_LIMITS } from './core/limits.ts'
import type { ParameterTable } from './method.ts'

const { UNMASKED_VENDOR_WEBGL, UNMASKED_RENDERER_WEBGL } = EXTENSIONS.WEBGL_debug_renderer_info.constants
const { MAX_TEXTURE_MAX_ANISOTROPY_EXT } = EXTENSIONS.EXT_texture_filter_anisotropic.constants
const { MAX_CLIP_DISTANCES_WEBGL, MAX_CULL_DISTANCES_WEBGL, MAX_COMBINED_CLIP_AND_CULL_DISTANCES_WEBGL } =
  EXTENSIONS.WEBGL_clip_cull_distance.constants

const defineConstants = (values: Record<GLenum, number | string>, requires?: Feature[]): ParameterTable =>
  Object.fromEntries(Object.entries(values).map(([pname, value]) => [pname, { requires, get: () => value }]))

const stageUniformComponents = 4 * GL_LIMITS.stageUniformVectors
const combinedUniformComponents =
  stageUniformComponents + (GL_LIMITS.stageUniformBlocks * GL_LIMITS.uniformBlockBytes) / 4

export const IMPLEMENTATION_PARAMETERS: ParameterTable = {
  [GL.VERSION]: { get: ({ version }) => `WebGL ${version}.0 (texelith)` },
  [GL.SHADING_LANGUAGE_VERSION]: { get: ({ version }) => `WebGL GLSL ES ${version === 1 ? '1.0' : '3.00'} (texelith)` },
  [GL.MAX_VIEWPORT_DIMS]: { get: () => Int32Array.of(GL_LIMITS.viewportSize, GL_LIMITS.viewportSize) },
  [GL.ALIASED_LINE_WIDTH_RANGE]: { get: () => Float32Array.of(1, 1) },
  [GL.ALIASED_POINT_SIZE_RANGE]: { get: () => Float32Array.of(1, GL_LIMITS.pointSize) },
  ...defineConstants({
    [GL.VENDOR]: 'texelith',
    [GL.RENDERER]: 'texelith',
    [GL.SUBPIXEL_BITS]: core.SUBPIXEL_BITS,
    [GL.MAX_TEXTURE_SIZE]: GL_LIMITS.textureSize,
    [GL.MAX_CUBE_MAP_TEXTURE_SIZE]: GL_LIMITS.cubeMapTextureSize,
    [GL.MAX_RENDERBUFFER_SIZE]: GL_LIMITS.renderbufferSize,
    [GL.MAX_VERTEX_ATTRIBS]: GL_LIMITS.vertexAttributes,
    [GL.MAX_TEXTURE_IMAGE_UNITS]: GL_LIMITS.stageTextureUnits,
    [GL.MAX_VERTEX_TEXTURE_IMAGE_UNITS]: GL_LIMITS.stageTextureUnits,
    [GL.MAX_COMBINED_TEXTURE_IMAGE_UNITS]: GL_LIMITS.combinedTextureUnits,
    [GL.MAX_VERTEX_UNIFORM_VECTORS]: GL_LIMITS.stageUniformVectors,
    [GL.MAX_FRAGMENT_UNIFORM_VECTORS]: GL_LIMITS.stageUniformVectors,
    [GL.MAX_VARYING_VECTORS]: GL_LIMITS.varyingVectors,
  }),
  ...defineConstants(
    {
      [GL.MAX_3D_TEXTURE_SIZE]: GL_LIMITS.texture3dSize,
      [GL.MAX_ARRAY_TEXTURE_LAYERS]: GL_LIMITS.arrayTextureLayers,
      [GL.MAX_TEXTURE_LOD_BIAS]: 16,
      [GL.MAX_SAMPLES]: GL_LIMITS.samples,
      [GL.MAX_ELEMENT_INDEX]: 0xfffffffe,
      [GL.MAX_ELEMENTS_INDICES]: 0x7fffffff,
      [GL.MAX_ELEMENTS_VERTICES]: 0x7fffffff,
      [GL.MAX_VERTEX_UNIFORM_COMPONENTS]: stageUniformComponents,
      [GL.MAX_FRAGMENT_UNIFORM_COMPONENTS]: stageUniformComponents,
      [GL.MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS]: combinedUniformComponents,
      [GL.MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS]: combinedUniformComponents,
      [GL.MAX_VARYING_COMPONENTS]: 4 * GL_LIMITS.varyingVectors,
      [GL.MAX_VERTEX_OUTPUT_COMPONENTS]: 4 * GL_LIMITS.varyingVectors,
      [GL.MAX_FRAGMENT_INPUT_COMPONENTS]: 4 * GL_LIMITS.varyingVectors,
      [GL.MAX_VERTEX_UNIFORM_BLOCKS]: GL_LIMITS.stageUniformBlocks,
      [GL.MAX_FRAGMENT_UNIFORM_BLOCKS]: GL_LIMITS.stageUniformBlocks,
      [GL.MAX_COMBINED_UNIFORM_BLOCKS]: 2 * GL_LIMITS.stageUniformBlocks,
      [GL.MAX_UNIFORM_BUFFER_BINDINGS]: GL_LIMITS.uniformBufferBindings,
      [GL.MAX_UNIFORM_BLOCK_SIZE]: GL_LIMITS.uniformBlockBytes,
      [GL.UNIFORM_BUFFER_OFFSET_ALIGNMENT]: GL_LIMITS.uniformBufferOffsetAlignment,
      [GL.MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS]: GL_LIMITS.feedbackBuffers,
      [GL.MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS]: GL_LIMITS.feedbackSeparateComponents,
      [GL.MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS]: GL_LIMITS.feedbackInterleavedComponents,
      [GL.MIN_PROGRAM_TEXEL_OFFSET]: GL_LIMITS.minTexelOffset,
      [GL.MAX_PROGRAM_TEXEL_OFFSET]: GL_LIMITS.maxTexelOffset,
      [GL.MAX_SERVER_WAIT_TIMEOUT]: 0,
      [GL.MAX_CLIENT_WAIT_TIMEOUT_WEBGL]: 0,
    },
    ['webgl2'],
  ),
  ...defineConstants(
    { [GL.MAX_DRAW_BUFFERS]: GL_LIMITS.drawBuffers, [GL.MAX_COLOR_ATTACHMENTS]: GL_LIMITS.drawBuffers },
    ['webgl2', 'WEBGL_draw_buffers'],
  ),
  ...defineConstants({ [MAX_TEXTURE_MAX_ANISOTROPY_EXT]: LIMITS.maxAnisotropy }, ['EXT_texture_filter_anisotropic']),
  ...defineConstants({ [UNMASKED_VENDOR_WEBGL]: 'texelith', [UNMASKED_RENDERER_WEBGL]: 'texelith' }, [
    'WEBGL_debug_renderer_info',
  ]),
  ...defineConstants(
    {
      [MAX_CLIP_DISTANCES_WEBGL]: GL_LIMITS.clipDistances,
      [MAX_CULL_DISTANCES_WEBGL]: GL_LIMITS.clipDistances,
      [MAX_COMBINED_CLIP_AND_CULL_DISTANCES_WEBGL]: GL_LIMITS.clipDistances,
    },
    ['WEBGL_clip_cull_distance'],
  ),
}
