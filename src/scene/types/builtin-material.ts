// The built-in materials as renderers see them. The formulas here are the specification that every renderer follows.
// `normalize` returns zero for a zero vector, `saturate` clamps to 0..1, and `mix(a, b, t)` is `a + (b - a) * t`.

import type { RenderState } from '../../base/render-state.ts'
import type { Resource } from '../../base/resource.ts'
import type { Vec3Tuple, Vec4Tuple } from '../../base/values.ts'
import type { TextureBinding } from './sampler.ts'

/** One texture lookup, with gradients taken across the pixel quad. */
export interface MaterialMap {
  /** An index into the draw's `textures`. */
  readonly unit: number
  /** The source `s`: `(u, v, 0, 1)` from a UV set, or `(x, y, z, 1)` from the position before `world`. */
  readonly coordinates: 'uv' | 'uv2' | 'position'
  /** Three rows of four. Coordinate `i` is `dot(row[i], s) + scroll[i] * time`; `getMapTransform` applies `time`. */
  readonly transform: readonly number[]
  readonly scroll: Vec3Tuple
  /** A shift of each coordinate that changes no sample, or Infinity. Scrolling wraps by it, to stay precise. */
  readonly period: Vec3Tuple
}

/**
 * With `b` the base so far, `t` the layer's sample, `o` its opacity and `k = t.a * o`:
 *
 * | blend | rgb | alpha |
 * |---|---|---|
 * | `over` | `mix(b, t, k)` | `b.a * (1 - k) + k` |
 * | `premultiplied` | `b * (1 - k) + t * o` | `b.a * (1 - k) + k` |
 * | `mix` | `mix(b, t, o)` | `mix(b.a, t.a, o)` |
 * | `multiply` | `b * mix(1, t, k)` | `b.a` |
 * | `add` | `b + t * k` | `b.a` |
 */
export interface MaterialLayer {
  readonly map: MaterialMap
  readonly blend: 'over' | 'premultiplied' | 'mix' | 'multiply' | 'add'
  readonly opacity: number
}

/**
 * A built-in material with every default filled in. A missing map reads as 1. An unlit material has no maps but `map`
 * and `layers`.
 *
 * **Vertex.** `P = (world * (position, 1)).xyz`, and the clip position is `viewProjection * world * (position, 1)`.
 * With `W` the upper 3x3 of `world`, `Nv = normalize(inverse(transpose(W)) * normal)`,
 * `Tv = normalize(W * tangent.xyz)` and `Bv = cross(Nv, Tv) * tangent.w * sign(det(W))`. All four are interpolated.
 *
 * **Base.** `base = map`, then each layer in order, then `base *= color * vertex color * instance tint`.
 * The pixel is discarded if `alphaCutoff > 0` and `base.a < alphaCutoff`. Its alpha is `base.a`; unlit, its color is
 * `base.rgb`.
 *
 * **Normal.** `t = (0, 0, 1)`, or with a normal map `t = sample.xyz * 2 - 1` (just `sample.xyz` if the format is
 * `signed`). A two-channel format takes `t.z = sqrt(max(0, 1 - t.x^2 - t.y^2))`. Then `t.xy *= normalScale`. A bump
 * map of `w` by `h` texels (1024 if procedural) is read four times, half a texel to each side of its coordinates:
 * `t.x -= t.z * bumpScale * w * (red(u + 0.5 / w, v) - red(u - 0.5 / w, v))` and
 * `t.y += t.z * bumpScale * h * (red(u, v + 0.5 / h) - red(u, v - 0.5 / h))`.
 * `N = normalize(t.x * Tv + t.y * Bv + t.z * Nv)`, negated on a back face.
 *
 * **Light.** `V = normalize(eye.xyz - P * eye.w)`. For each light, with `L` and `E` as {@link ResolvedLight} defines
 * them and only where `dot(N, L) > 0`: `D += E * dot(N, L)` and `S += E * max(x, 0)^n`, a power that is 0 for
 * `x <= 0`. Here `n = shininess * glossMap.r`, and `x = dot(2 * dot(N, L) * N - L, V)` for `phong` or
 * `dot(N, normalize(L + V))` for `blinn-phong`. With `vertex` lighting, `D` and `S` are found at each vertex from
 * `Nv`, with no shadows and no regard to facing, and are interpolated.
 *
 * **Color.** `rgb = base.rgb * (ambient + D)`. With an environment map,
 * `rgb = mix(rgb, environment(2 * dot(N, V) * N - V).rgb, reflectivity * specularMap.rgb)`. Last,
 * `rgb += specular * specularMap.rgb * S + emissive * emissiveMap.rgb`.
 *
 * Every color target of the pass gets the same value.
 */
export interface BuiltinParameters {
  readonly lighting: 'none' | 'vertex' | 'pixel'
  readonly highlight: 'phong' | 'blinn-phong'
  readonly color: Vec4Tuple
  readonly map: MaterialMap | null
  readonly layers: readonly MaterialLayer[]
  /** Null uses them if the mesh has them. Renderers read `BuiltinShader.vertexColors`. */
  readonly vertexColors: boolean | null
  readonly alphaCutoff: number
  /** Pixels with `base.a >= alphaLimit` are discarded. The planner sets it on the call that follows a prepass. */
  readonly alphaLimit?: number
  /** The planner expands this into an additional draw call. Renderers do not read it. */
  readonly opaquePrepass: boolean
  readonly pointSize: number
  /** Whether every varying is interpolated at the centroid. */
  readonly centroid: boolean
  readonly specular: Vec3Tuple
  readonly shininess: number
  readonly emissive: Vec3Tuple
  readonly specularMap: MaterialMap | null
  readonly glossMap: MaterialMap | null
  readonly emissiveMap: MaterialMap | null
  readonly normalMap: MaterialMap | null
  readonly normalScale: readonly [number, number]
  readonly bumpMap: MaterialMap | null
  readonly bumpScale: number
  /** The cube map's index in the draw's `textures`. */
  readonly environmentUnit: number | null
  readonly reflectivity: number
  /** The mesh attributes that it reads, apart from `color`. */
  readonly attributes: readonly string[]
}

/** A built-in material as cloneable data. */
export interface BuiltinMaterialData extends Resource {
  readonly type: 'surface-material'
  readonly surface: BuiltinParameters
  readonly state: RenderState
  /** What the `unit` of each map refers to. These are the live textures, so updates to them take effect. */
  readonly textures: readonly TextureBinding[]
}

/**
 * A light in world space. Directional: `L = -direction` and `E = color`. Point and spot: with
 * `d = |position - P|`, `L = normalize(position - P)` and
 * `E = color * saturate(1 - (d * inverseRange)^4)^2 / (attenuation[0] + attenuation[1] * d + attenuation[2] * d^2)`.
 * A spot's `E` is also scaled by `saturate(dot(-L, direction) * coneScale + coneOffset)^2`, and any `E` by its shadow.
 */
export interface ResolvedLight {
  readonly type: 'directional' | 'point' | 'spot'
  /** Times the intensity. */
  readonly color: Vec3Tuple
  readonly position: Vec3Tuple
  /** The direction of propagation, of unit length. */
  readonly direction: Vec3Tuple
  readonly attenuation: Vec3Tuple
  /** 0 for no limit. */
  readonly inverseRange: number
  /** 0 and 1 unless it is a spot. */
  readonly coneScale: number
  readonly coneOffset: number
  readonly shadow: ResolvedShadow | null
}

/**
 * `q = matrix * (P + Ng * normalOffset * d, 1)`, where `Ng = normalize(Nv)`, negated on a back face, and `d` is the
 * distance to a spot light or 1 for a directional one. The light is scaled by one comparison lookup, of level 0, at
 * `q.xy / q.w` with the reference `min(q.z / q.w, 1)`. The binding's sampler is bilinear, `less-equal` and clamps.
 */
export interface ResolvedShadow {
  /** The map is the draw's `textures[shader.shadowUnit + slot]`. */
  readonly slot: number
  /** From world space to the map's u, v and depth. */
  readonly matrix: readonly number[]
  readonly normalOffset: number
}

/** The camera, lights and time that the draws of a pass share. */
export interface View {
  readonly view: readonly number[]
  readonly projection: readonly number[]
  readonly viewProjection: readonly number[]
  /** The camera's position and 1, or for a parallel projection the direction toward it and 0. */
  readonly eye: Vec4Tuple
  /** The sum of the ambient lights. */
  readonly ambient: Vec3Tuple
  readonly lights: readonly ResolvedLight[]
  /** Seconds. */
  readonly time: number
}

/** Shades a draw with a built-in material. Draws with equal shading share one of these. */
export interface BuiltinShader {
  readonly type: 'surface'
  readonly surface: BuiltinParameters
  readonly view: View
  /** Whether the mesh's `color` attribute tints the base. */
  readonly vertexColors: boolean
  /** Where the shadow maps start in the draw's `textures`; null if the draw receives no shadows. */
  readonly shadowUnit: number | null
}
