import type { ValidationOptions } from './interface.ts'
import type { Version } from './tokens.ts'

/** For each WebGL extension with a GLSL part: its name in `#extension`, and the versions that have it. */
const EXTENSIONS = [
  ['OES_standard_derivatives', 'GL_OES_standard_derivatives', [100]],
  ['EXT_frag_depth', 'GL_EXT_frag_depth', [100]],
  ['EXT_shader_texture_lod', 'GL_EXT_shader_texture_lod', [100]],
  ['WEBGL_draw_buffers', 'GL_EXT_draw_buffers', [100]],
  ['WEBGL_multi_draw', 'GL_ANGLE_multi_draw', [100, 300]],
  ['WEBGL_clip_cull_distance', 'GL_ANGLE_clip_cull_distance', [300]],
] as const

export type GlslExtension = (typeof EXTENSIONS)[number][1]

/** The extensions that a shader of `version` may enable. */
export function listSupportedExtensions({ extensions }: ValidationOptions, version: Version): GlslExtension[] {
  return EXTENSIONS.filter(
    ([name, , versions]) => extensions.has(name) && versions.some((item) => item === version),
  ).map(([, glslName]) => glslName)
}
