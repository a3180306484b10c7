// The built-in materials in GLSL, by the formulas of `Surface`. Each shader contains only what its draws use.
import { FORMATS } from '../../base/formats.ts'
import type { BuiltinParameters, BuiltinShader, DrawCall, MaterialLayer, MaterialMap } from '../../scene/types/index.ts'
import { INSTANCE_LOCATION } from '../meshes.ts'
import type { ProgramSource } from '../program.ts'
import { generateLighting } from './lighting.ts'
import { generateLookupFunctions, getSamplerType, type Lookup } from './lookup.ts'
import { declareOutputConversion, type OutputConversion } from './output-conversion.ts'
import { emitIf, FINALIZE_POSITION, HEADER } from './text.ts'

/** All that a surface's GLSL depends on. */
export interface SurfaceVariant {
  readonly shader: BuiltinShader
  readonly draw: DrawCall
  readonly conversion: OutputConversion
  readonly lookups: readonly Lookup[]
  /** The mesh attributes that it reads, by location. */
  readonly attributes: readonly string[]
  readonly colorTargetCount: number
}

const LAYER_BLENDS: Record<MaterialLayer['blend'], string> = {
  over: 'vec4(mix(base.rgb, t.rgb, k), base.a * (1.0 - k) + k)',
  premultiplied: 'vec4(base.rgb * (1.0 - k) + t.rgb * o, base.a * (1.0 - k) + k)',
  mix: 'mix(base, t, o)',
  multiply: 'vec4(base.rgb * mix(vec3(1), t.rgb, k), base.a)',
  add: 'vec4(base.rgb + t.rgb * k, base.a)',
}

const COMMON = `
uniform vec4 material[4], eye, ambient;
#define COLOR material[0]
#define SPECULAR material[1].rgb
#define SHININESS material[1].w
#define EMISSIVE material[2].rgb
#define REFLECTIVITY material[2].w
#define NORMAL_SCALE material[3].xy
#define CUTOFF material[3].z
#define POINT_SIZE material[3].w
vec3 unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-37)); }
`

/** Whether a map reads its source coordinates as they are. */
export function isUntransformed({ transform, scroll }: MaterialMap): boolean {
  return transform.every((value, i) => value === (i % 5 === 0 ? 1 : 0)) && scroll.every((speed) => speed === 0)
}

/** Every map of a surface, by the name of the uniform that contains its transform. */
export function listNamedMaps(surface: BuiltinParameters): [string, MaterialMap][] {
  const names = ['map', 'specularMap', 'glossMap', 'emissiveMap', 'normalMap', 'bumpMap'] as const
  return [
    ...names.flatMap((name): [string, MaterialMap][] => (surface[name] ? [[name, surface[name]]] : [])),
    ...surface.layers.map(({ map }, index): [string, MaterialMap] => [`layer${index}`, map]),
  ]
}

/** Generates the vertex and fragment shaders. */
export function generateSurfaceSource(variant: SurfaceVariant): ProgramSource {
  const varyings = listVaryings(variant)
  const positionPlaceholder = emitIf(!needsPosition(variant.shader), '\nconst vec3 P = vec3(0);')
  const interpolation = emitIf(variant.shader.surface.centroid, 'centroid ')
  const declare = (qualifier: string) =>
    varyings.map(([type, name]) => `${interpolation}${qualifier} ${type} ${name};`).join('\n') + positionPlaceholder
  return {
    vertex: HEADER + COMMON + declare('out') + generateVertexStage(variant, varyings),
    fragment: HEADER + COMMON + declare('in') + generateFragmentStage(variant),
    attributes: { ...variant.attributes, [INSTANCE_LOCATION]: 'world', [INSTANCE_LOCATION + 4]: 'tint' },
    samplers: variant.lookups.map((_, unit) => `texture${unit}`),
  }
}

type Varying = readonly [type: string, name: string, value: string]

function needsPosition({ view }: BuiltinShader): boolean {
  return view.lights.some(({ type, shadow }) => type !== 'directional' || shadow)
}

function listVaryings({ shader, draw }: SurfaceVariant): Varying[] {
  const { surface, vertexColors } = shader
  const sources = new Set(listNamedMaps(surface).map(([, map]) => map.coordinates))
  const varyings = [...sources].map((source): Varying => {
    return source === 'position' ? ['vec3', 'v_position', 'position.xyz'] : ['vec2', `v_${source}`, `${source}.xy`]
  })
  const tints = [emitIf(vertexColors, 'color'), emitIf(draw.tints, 'tint')].filter(Boolean)
  if (tints.length > 0) varyings.push(['vec4', 'v_color', tints.join(' * ')])
  if (surface.lighting === 'none') return varyings
  if (needsPosition(shader)) varyings.push(['vec3', 'P', 'worldPosition.xyz'])
  varyings.push(
    ['vec3', 'toEye', 'eye.xyz - worldPosition.xyz * eye.w'],
    ['vec3', 'Nv', 'unit(normalMatrix * normal.xyz)'],
  )
  if (surface.normalMap || surface.bumpMap) {
    varyings.push(['vec3', 'Tv', 'unit(W * tangent.xyz)'], ['vec3', 'Bv', 'cross(Nv, Tv) * tangent.w * handedness'])
  }
  if (surface.lighting === 'vertex') varyings.push(['vec3', 'D', 'vec3(0)'], ['vec3', 'S', 'vec3(0)'])
  return varyings
}

function generateVertexStage({ shader, draw, attributes }: SurfaceVariant, varyings: readonly Varying[]): string {
  const isInstanced = draw.worlds.length > 16
  const isVertexLit = shader.surface.lighting === 'vertex'
  const normals = isInstanced
    ? `float handedness = determinant(W) < 0.0 ? -1.0 : 1.0;
  mat3 normalMatrix = mat3(cross(W[1], W[2]), cross(W[2], W[0]), cross(W[0], W[1])) * handedness;`
    : 'float handedness = worldNormalMatrix[3][3];\n  mat3 normalMatrix = mat3(worldNormalMatrix);'
  return `
${attributes.map((name) => `in vec4 ${name};`).join('\n')}
${isInstanced ? 'in' : 'uniform'} mat4 world;
${emitIf(draw.tints, `${isInstanced ? 'in' : 'uniform'} vec4 tint;`)}
uniform mat4 toClip;
${emitIf(!isInstanced, 'uniform mat4 worldNormalMatrix;')}
${emitIf(isVertexLit, generateLighting(shader, false))}
${FINALIZE_POSITION}
invariant gl_Position;
void main() {
  mat3 W = mat3(world);
  vec4 worldPosition = world * position;
  ${normals}
  ${varyings.map(([, name, value]) => `${name} = ${value};`).join('\n  ')}
  ${emitIf(isVertexLit, 'accumulateLight(P, Nv, Nv, unit(toEye), SHININESS, D, S);')}
  ${emitIf(draw.mesh.topology === 'points', 'gl_PointSize = POINT_SIZE;')}
  gl_Position = toClip * ${isInstanced ? 'worldPosition' : 'position'};
  tx_finalizePosition();
}`
}

function generateFragmentStage(variant: SurfaceVariant): string {
  const { shader, draw, lookups, colorTargetCount } = variant
  const { surface } = shader
  const maps = listNamedMaps(surface).map(([name, map]) => {
    const source = map.coordinates === 'position' ? 'vec4(v_position, 1)' : `vec4(v_${map.coordinates}, 0, 1)`
    const rows = [0, 1, 2].map((row) => `dot(${name}[${row}], s)`).join(', ')
    return `uniform vec4 ${name}[3];
vec4 read_${name}(vec2 uvOffset) {
  vec4 s = ${source};
  return ${generateLookup(map.unit, `${isUntransformed(map) ? 's.xyz' : `vec3(${rows})`} + vec3(uvOffset, 0)`)};
}`
  })
  const layers = surface.layers.map(
    ({ blend }, i) => `{
    vec4 t = read_layer${i}(vec2(0));
    float o = opacities[${i >> 2}][${i & 3}], k = t.a * o;
    base = ${LAYER_BLENDS[blend]};
  }`,
  )
  const targets = Array.from({ length: colorTargetCount }, (_, target) => target)
  return `
${lookups.map((lookup, unit) => `uniform ${getSamplerType(lookup)} texture${unit};`).join('\n')}
${generateLookupFunctions(lookups, 'fragment')}
${maps.join('\n')}
uniform vec4 opacities[2], bump;
${declareOutputConversion(variant.conversion)}
${emitIf(surface.lighting !== 'none', generateLighting(shader, surface.lighting === 'pixel'))}
${targets.map((target) => `layout(location = ${target}) out vec4 color${target};`).join('\n')}
void main() {
  vec4 base = ${generateMapValue(surface, 'map')};
  ${layers.join('\n  ')}
  ${emitIf(getActiveTerms(surface).hasTint, 'base *= COLOR;')}
  ${emitIf(shader.vertexColors || draw.tints, 'base *= v_color;')}
  vec3 rgb = base.rgb;
  ${surface.lighting === 'none' ? '' : generateShading(variant)}
  ${emitIf(surface.alphaCutoff > 0, 'if (base.a < CUTOFF) discard;')}
  ${emitIf(surface.alphaLimit !== undefined, `if (base.a >= float(${surface.alphaLimit})) discard;`)}
  ${targets.map((target) => `color${target} = tx_convertOutput(vec4(rgb, ${draw.forceOpaque ? 1 : 'base.a'}));`).join('\n  ')}
}`
}

function generateLookup(unit: number, coordinates: string): string {
  return `tx_unit${unit}_implicit(texture${unit}, ${coordinates}, 0.0, ivec3(0), 0.0)`
}

function generateMapValue(
  surface: BuiltinParameters,
  name: 'map' | 'specularMap' | 'glossMap' | 'emissiveMap',
): string {
  return surface[name] ? `read_${name}(vec2(0))` : 'vec4(1)'
}

function generateShading({ shader: { surface }, draw }: SurfaceVariant): string {
  const { environmentUnit } = surface
  const reflection = `${generateLookup(environmentUnit ?? 0, '2.0 * dot(N, V) * N - V')}.rgb`
  const perPixel = `vec3 D = vec3(0), S = vec3(0);
  accumulateLight(P, N, unit(Nv) * facing, V, SHININESS * ${generateMapValue(surface, 'glossMap')}.r, D, S);`
  return `float facing = ${draw.state.cull === 'back' ? '1.0' : 'gl_FrontFacing ? 1.0 : -1.0'};
  ${generateShadingNormal(surface, draw)}
  vec3 V = unit(toEye), specularFactor = ${generateMapValue(surface, 'specularMap')}.rgb;
  ${emitIf(surface.lighting === 'pixel', perPixel)}
  rgb *= ambient.rgb + D;
  ${emitIf(environmentUnit !== null, `rgb = mix(rgb, ${reflection}, REFLECTIVITY * specularFactor);`)}
  ${emitIf(getActiveTerms(surface).hasSpecular, 'rgb += SPECULAR * specularFactor * S;')}
  ${emitIf(getActiveTerms(surface).hasEmissive, `rgb += EMISSIVE * ${generateMapValue(surface, 'emissiveMap')}.rgb;`)}`
}

/** Which shading terms of a surface have an effect. The others are omitted from the GLSL. */
export function getActiveTerms({ color, specular, emissive }: BuiltinParameters) {
  return {
    hasTint: color.some((channel) => channel !== 1),
    hasSpecular: specular.some(Boolean),
    hasEmissive: emissive.some(Boolean),
  }
}

function generateShadingNormal({ normalMap, bumpMap }: BuiltinParameters, draw: DrawCall): string {
  if (!normalMap && !bumpMap) return 'vec3 N = unit(Nv) * facing;'
  const texture = normalMap && draw.textures[normalMap.unit].texture
  const format = texture && texture.type !== 'procedural' ? FORMATS[texture.format] : undefined
  const fromMap = `t = read_normalMap(vec2(0)).xyz${emitIf(!format?.signed, ' * 2.0 - 1.0')};
  ${emitIf(format?.channels === 2, 't.z = sqrt(max(0.0, 1.0 - dot(t.xy, t.xy)));')}
  t.xy *= NORMAL_SCALE;`
  // `bump.xy` is half a texel, and `bump.zw` the slope for a height difference of 1.
  const fromHeights = `t.x -= t.z * bump.z * (read_bumpMap(vec2(bump.x, 0)).r - read_bumpMap(vec2(-bump.x, 0)).r);
  t.y += t.z * bump.w * (read_bumpMap(vec2(0, bump.y)).r - read_bumpMap(vec2(0, -bump.y)).r);`
  return `vec3 t = vec3(0, 0, 1);
  ${emitIf(normalMap, fromMap)}
  ${emitIf(bumpMap, fromHeights)}
  vec3 N = unit(t.x * Tv + t.y * Bv + t.z * Nv) * facing;`
}
