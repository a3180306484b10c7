import type { MapLookup } from '../maps.ts'
import { PBR_MAP_KEYS, type PbrMapKey } from '../options.ts'

/** Below this the sheen lobe is narrower than its albedo table resolves. */
export const MIN_SHEEN_ROUGHNESS = 0.07

const SAMPLER_TYPES = { '2d': 'sampler2D', '2d-array': 'sampler2DArray', '3d': 'sampler3D', cube: 'samplerCube' }

const isNormalMap = (name: PbrMapKey) => /normalMap$/i.test(name)

/** The GLSL expression of a map's value. The compiler merges lookups whose expressions are equal. */
function emitLookup(lookup: MapLookup): string {
  const { name, samplerName, kind, coordinates, transformName, isSigned, hasTwoChannels } = lookup
  const emitCoordinates = (location: string, swizzle: string) => {
    const source = `vec4(${coordinates}${location}, ${coordinates === 'position' ? '' : '0.0, '}1.0)`
    return `(${transformName ? `${source} * ${transformName}Transform + ${transformName}Scroll * time` : source}).${swizzle}`
  }
  const centroid = emitCoordinates('Centroid', kind === '2d' ? 'xy' : 'xyz')
  const center = emitCoordinates('Center', kind.startsWith('2d') ? 'xy' : 'xyz')
  const texel = `textureGrad(${samplerName}, ${centroid}, dFdx(${center}), dFdy(${center}))`
  if (!isNormalMap(name)) return texel
  const normal = isSigned ? `${texel}.xyz` : `${texel}.xyz * 2.0 - 1.0`
  return hasTwoChannels ? `reconstructZ(${normal})` : normal
}

/** Declares the maps' uniforms, and for each possible map a macro `<name>Value`, which is neutral if it is absent. */
export function declareMaps(lookups: readonly MapLookup[]): string {
  return PBR_MAP_KEYS.map((name) => {
    const lookup = lookups.find((candidate) => candidate.name === name)
    if (!lookup) return `#define ${name}Value ${name === 'anisotropyMap' ? 'vec3(1.0, 0.5, 1.0)' : 'vec4(1.0)'}`
    return `uniform ${SAMPLER_TYPES[lookup.kind]} ${name};
uniform mat3x4 ${name}Transform;
uniform vec3 ${name}Scroll;
#define HAS_${name}
#define ${name}Value (${emitLookup(lookup)})`
  }).join('\n')
}

/** Evaluates the material's parameters at a fragment. */
export const SURFACE = /* glsl */ `
in bool gl_FrontFacing;
uniform mat4 view;
uniform vec4 clipPlanes;
uniform vec3 cameraPosition, specularColor, sheenColor;
uniform vec2 anisotropyRotation;
uniform float time, metallic, roughness, normalScale, ior, specular, transmission, anisotropy, sheenRoughness;
uniform float clearcoat, clearcoatRoughness, clearcoatNormalScale;
uniform float iridescence, iridescenceIor, iridescenceThickness, iridescenceThicknessMinimum;

/** A punctual light has no highlight on a perfect mirror. */
const float MIN_ALPHA = 0.002;
const float MIN_COSINE = 1e-4;

struct Surface {
  vec3 V, N, geometricNormal;
  float NdotV, metallic, roughness, alpha, specular, transmission;
  vec3 baseColor, dielectricF0;
  vec3 clearcoatNormal;
  float clearcoat, clearcoatRoughness;
  vec3 sheenColor;
  float sheenRoughness;
  vec3 dielectricFilm, metalFilm;
  float iridescence;
  mat3 anisotropyFrame;
  float anisotropy;
};

vec3 reconstructZ(vec3 v) { return vec3(v.xy, sqrt(saturate(1.0 - dot(v.xy, v.xy)))); }

Surface readSurface(vec3 baseColor) {
  Surface s;
  float facing = gl_FrontFacing ? 1.0 : -1.0;
  mat3 frame = mat3(vertexTangent, vertexBitangent, vertexNormal) * facing;
  bool isParallel = clipPlanes.w > 0.0;
  s.V = normalizeOrZero(isParallel ? vec3(view[0].z, view[1].z, view[2].z) : cameraPosition - worldPosition);
  s.N = s.clearcoatNormal = s.geometricNormal = normalizeOrZero(frame[2]);
#ifdef HAS_normalMap
  s.N = normalizeOrZero(frame * (normalMapValue * vec3(normalScale, normalScale, 1.0)));
#endif
  s.NdotV = clamp(dot(s.N, s.V), MIN_COSINE, 1.0);

  s.baseColor = baseColor;
  s.metallic = metallic * metallicRoughnessMapValue.b;
  s.roughness = roughness * metallicRoughnessMapValue.g;
#ifdef HAS_glossinessMap
  s.roughness = 1.0 - (1.0 - s.roughness) * glossinessMapValue.a;
#endif
  s.alpha = max(s.roughness * s.roughness, MIN_ALPHA);
  s.specular = specular * specularMapValue.a;
  s.dielectricF0 = min(square((ior - 1.0) / (ior + 1.0)) * specularColor * specularColorMapValue.rgb, 1.0);
  s.transmission = 0.0;
#if TRANSMISSION
  s.transmission = transmission * transmissionMapValue.r;
#endif

#if CLEARCOAT
  s.clearcoat = clearcoat * clearcoatMapValue.r;
  s.clearcoatRoughness = clearcoatRoughness * clearcoatRoughnessMapValue.g;
#ifdef HAS_clearcoatNormalMap
  s.clearcoatNormal = normalizeOrZero(frame * (clearcoatNormalMapValue * vec3(vec2(clearcoatNormalScale), 1.0)));
#endif
#endif

#if SHEEN
  s.sheenColor = sheenColor * sheenColorMapValue.rgb;
  s.sheenRoughness = max(sheenRoughness * sheenRoughnessMapValue.a, ${MIN_SHEEN_ROUGHNESS});
#endif

#if IRIDESCENCE
  float nanometers = mix(iridescenceThicknessMinimum, iridescenceThickness, iridescenceThicknessMapValue.g);
  s.iridescence = nanometers > 0.0 ? iridescence * iridescenceMapValue.r : 0.0;
  s.dielectricFilm = evaluateThinFilm(iridescenceIor, nanometers, s.specular * s.dielectricF0, s.NdotV);
  s.metalFilm = evaluateThinFilm(iridescenceIor, nanometers, baseColor, s.NdotV);
#endif

#if ANISOTROPY
  vec3 encoded = anisotropyMapValue.rgb;
  vec2 direction = mat2(anisotropyRotation, -anisotropyRotation.y, anisotropyRotation.x) * (encoded.rg * 2.0 - 1.0);
  vec3 B = normalizeOrZero(cross(s.N, frame * vec3(direction, 0.0)));
  s.anisotropyFrame = mat3(cross(B, s.N), B, s.N);
  s.anisotropy = dot(B, B) > 0.5 ? anisotropy * encoded.b : 0.0;
#endif
  return s;
}
`
