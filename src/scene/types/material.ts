import type { RenderStateOptions } from '../../base/render-state.ts'
import type { Color } from '../../base/values.ts'
import type { EffectMaterialData } from '../effect-types.ts'
import type { BuiltinMaterialData, MaterialLayer, MaterialMap } from './builtin-material.ts'
import type { SamplerOptions } from './sampler.ts'
import type { Sampleable } from './texture.ts'

/** The sampler and texture coordinate transform of a map: `matrix * (source * tiling) + offset + scroll * time`. */
export interface MappingOptions {
  /** Repeats: one number, or one for each coordinate. */
  tiling?: number | ArrayLike<number>
  offset?: ArrayLike<number>
  /** Offset gained in each second of the scene's `time`. */
  scroll?: ArrayLike<number>
  /** An affine matrix, column-major: 3x3 for (u, v, 1), or 4x4. */
  matrix?: ArrayLike<number>
  sampler?: SamplerOptions
}

/** A texture with its own mapping options. Omitted options come from the material. */
export interface MapOptions extends MappingOptions {
  texture: Sampleable
  /** Default `uv`; for volumes and cubes `position`, which is in the mesh's own space. */
  coordinates?: MaterialMap['coordinates']
  /** The layer of an array. */
  layer?: number
}

/** A material's map: a texture, or a texture with options. */
export type MapInput = Sampleable | MapOptions

/** A texture composited over the base color. */
export interface LayerOptions extends MapOptions {
  /** Default `over`. */
  blend?: MaterialLayer['blend']
  /** Default 1. With `mix`, this is the cross-fade weight. */
  opacity?: number
}

/** What `unlit` takes. Its mapping options are the defaults for every map. */
export interface UnlitOptions extends RenderStateOptions, MappingOptions {
  /** Tints the base. Default white. */
  color?: Color
  /** Multiplies alpha. Below 1, and without `alphaCutoff`, it makes `blend` default to `alpha`. */
  opacity?: number
  map?: MapInput
  layers?: readonly (Sampleable | LayerOptions)[]
  /** Whether the mesh's colors tint the base. Default: if it has any. */
  vertexColors?: boolean
  /** Pixels whose alpha is below this are discarded. */
  alphaCutoff?: number
  /** With alpha blending, first draws the fragments with alpha of at least 0.99 with depth writes. Default false. */
  opaquePrepass?: boolean
  /** The width of a point, in pixels. Default 1. */
  pointSize?: number
  /** With multisampling, interpolates inside the triangle, so that edges read no adjacent atlas cell. Default false. */
  centroid?: boolean
}

/** What `phong` takes. {@link BuiltinParameters} specifies the formulas. */
export interface PhongOptions extends UnlitOptions {
  /** Default black, or white with a `specularMap`. */
  specular?: Color
  /** Default 32. */
  shininess?: number
  /** Default black, or white with an `emissiveMap`. */
  emissive?: Color
  specularMap?: MapInput
  /** Red scales `shininess`. */
  glossMap?: MapInput
  emissiveMap?: MapInput
  /** In tangent space, with green up the texture, as in glTF and OpenGL. */
  normalMap?: MapInput
  /** Scales the normal map's x and y: one number or two. `[1, -1]` reads a Direct3D-style map. */
  normalScale?: number | ArrayLike<number>
  /** Red is height. */
  bumpMap?: MapInput
  /** The height of white over black, as a fraction of the map's width. Default 0.02. */
  bumpScale?: number
  /** A cube map to reflect. */
  environmentMap?: Sampleable | { texture: Sampleable; sampler?: SamplerOptions }
  /** From 0 to 1, the default, which is a mirror. */
  reflectivity?: number
  /** Default `pixel`. */
  lighting?: 'pixel' | 'vertex'
  /** Default `phong`. */
  highlight?: 'phong' | 'blinn-phong'
}

/** A built-in material that can change. */
export interface SurfaceMaterial<Options = PhongOptions> extends BuiltinMaterialData {
  /** Creates a new version with the options in `changes` replaced. `undefined` restores a default. */
  update(changes: Options): void
}

/** Anything that a draw can be shaded with. */
export type Material = BuiltinMaterialData | EffectMaterialData
