// Materials that run compiled programs, as cloneable data. `texelith/shader` creates them.

import type { Program, ProgramUniform } from '../base/program.ts'
import type { RenderState } from '../base/render-state.ts'
import type { Resource } from '../base/resource.ts'
import type { Sampler } from '../base/sampler.ts'
import type { BuiltinMaterialData, MaterialMap, ResolvedLight } from './types/builtin-material.ts'
import type { TextureBinding } from './types/sampler.ts'

/** One of the scene's matrices, or sixteen numbers, column-major, that change a convention. */
export type MatrixFactor = 'world' | 'view' | 'projection' | readonly number[]

/** Factors multiplied as written, as in `['projection', 'view', 'world']`, then inverted, then transposed. */
export interface SceneMatrix {
  /** Column i of the result fills vector i of the uniform, truncated to the uniform's size. */
  readonly product: readonly MatrixFactor[]
  readonly inverse?: boolean
  readonly transpose?: boolean
}

/**
 * Four numbers from the scene, in world space.
 *
 * | name | value |
 * |---|---|
 * | `cameraPosition` | x, y, z, 1 |
 * | `clipPlanes` | near, far, 1 / far, and 1 for a parallel projection or else 0 |
 * | `time` | seconds, 0, 0, 1 |
 * | `frame` | the frame index at `FRAME_RATE`, 0, 0, 1 |
 * | `isRenderTarget` | 1 in a pass that draws into render targets and 0 in the output image, 0, 0, 1 |
 * | `clipYSign` | -1 if the pass stores clip y = -1 in its first row for GLSL pairs and else 1, 0, 0, 1 |
 * | `size` | the viewport's width, height, 1 / width, 1 / height |
 * | `targetSize` | the same for the full target, which pixel coordinates refer to |
 * | `resolution` | the target's width, height, 1, width / height |
 * | `tint` | the instance's color, or white |
 * | `ambient` | r, g, b, 1 |
 * | `lightColor` | r, g, b times the intensity, 1 |
 * | `lightDirection` | the direction of propagation (a point light's: toward the origin), 0 |
 * | `lightPosition` | x, y, z, 1; for a directional light the direction toward it, 0 |
 * | `lightPoint` | x, y, z, 1; a directional light is positioned at the camera's distance from the origin |
 * | `lightAttenuation` | constant, linear, quadratic, 1 / range or 0 |
 * | `lightCone` | `coneScale`, `coneOffset`, 0, 1 |
 * | `shadowLight` | the index of the light whose shadow map has the slot `light`, its `normalOffset`, 0, 1 |
 * | `shadowMatrix` | the sixteen numbers of that shadow's `matrix` |
 */
export interface SceneVector {
  readonly name:
    | 'cameraPosition'
    | 'clipPlanes'
    | 'time'
    | 'frame'
    | 'isRenderTarget'
    | 'clipYSign'
    | 'size'
    | 'targetSize'
    | 'resolution'
    | 'tint'
    | 'ambient'
    | `light${'Color' | 'Direction' | 'Position' | 'Point' | 'Attenuation' | 'Cone'}`
    | `shadow${'Light' | 'Matrix'}`
  /** An index among the lights that are not ambient (default 0), the first directional one, or the pass's own. */
  readonly light?: number | 'main' | 'current'
  /** Sixteen numbers, column-major, that the four are multiplied by. */
  readonly transform?: readonly number[]
}

/** Fills a uniform from the scene at each draw. Where the scene has no such light, the uniform keeps its value. */
export interface SceneBinding {
  readonly uniform: ProgramUniform
  /** The array index. Default 0. */
  readonly element?: number
  readonly value: SceneMatrix | SceneVector
}

/**
 * A texture of the pass's own framebuffer, top row first. `grab` is the color before this draw; draws with the same
 * `name` share the first one's texture. `depth` is the depth, from 0 to 1, of the draws that write depth and do not
 * blend.
 */
export interface SceneTexture {
  readonly scene: 'grab' | 'depth'
  readonly name?: string
  readonly sampler: Sampler
}

/** One pass of an effect, which draws the mesh with one program and render state. */
export interface EffectPass {
  readonly program: Program
  readonly state: RenderState
  /** The uniform block, `program.uniformWordCount` long, before scene bindings are applied. `writeUniform` fills it. */
  readonly words: Int32Array
  readonly bindings: readonly SceneBinding[]
  /** One for each of `program.textures`. These are the live textures, so updates to them take effect. */
  readonly textures: readonly (TextureBinding | SceneTexture)[]
  /** Whether its color is encoded as sRGB in a scene without `format`. Default: if it samples an sRGB texture. */
  readonly encodesSrgb?: boolean
  /** Draws once for each light of these types, apart from the first directional one. */
  readonly perLight?: readonly ResolvedLight['type'][]
  /** Draws the vertices or the edges of triangles, without culling. */
  readonly fill?: 'points' | 'lines'
  /** For each shadow map that the program can read, the index in `textures` that the map replaces. */
  readonly shadowUnits?: readonly number[]
  /** The map whose coordinates define the tangents of a mesh that has none. */
  readonly tangentMap?: Pick<MaterialMap, 'coordinates' | 'transform'>
  /** In a sorted pass, it precedes the blended draws. */
  readonly isPrepass?: boolean
}

/** A compiled effect with its values. */
export interface EffectMaterialData extends Resource {
  readonly type: 'effect-material'
  readonly passes: readonly EffectPass[]
  /** A built-in material with the same alpha and render state, which decides the shadow that this one casts. */
  readonly shadowCaster?: BuiltinMaterialData
}

/** Shades a draw call with a program. The call's `textures` match `program.textures`. */
export interface EffectShader {
  readonly type: 'effect'
  readonly program: Program
  /** The same for all the call's instances, and complete except for the texture words, which the renderer adds. */
  readonly words: Int32Array
}
