import { LIMITS } from '../../../base/limits.ts'
import { ALBEDO_TABLE_SIZE } from '../albedo-table.ts'
import { LOG2_ALPHA_STEP } from '../environment/prefilter.ts'

const emitShadowSlots = (emit: (slot: number) => string) =>
  Array.from({ length: LIMITS.shadowMaps }, (_, slot) => `#if SHADOW_COUNT > ${slot}\n${emit(slot)}\n#endif`).join('\n')

/** The light that a surface reflects, from the scene's lights and from the environment. */
export const LIGHTING = /* glsl */ `
uniform sampler2D albedoTable;

/** The directional albedo of GGX with Schlick's Fresnel is F0 * x + y. That of sheen is z. */
vec3 readAlbedo(float cosine, float roughness) {
  const float size = ${ALBEDO_TABLE_SIZE}.0;
  return textureLod(albedoTable, (vec2(sqrt(cosine), roughness) * (size - 1.0) + 0.5) / size, 0.0).xyz;
}

/** The radiance of each layer, before the layers above it attenuate it. */
struct Reflection {
  vec3 base, clearcoat;
  /** The fraction of the light from behind the surface that passes through it. */
  vec3 transmittance;
};

uniform vec4 lightColor[${LIMITS.lights}], lightPosition[${LIMITS.lights}], lightAttenuation[${LIMITS.lights}];
uniform vec3 lightDirection[${LIMITS.lights}];
uniform vec2 lightCone[${LIMITS.lights}];
uniform mat4 shadowMatrix[${LIMITS.shadowMaps}];
uniform vec4 shadowLight[${LIMITS.shadowMaps}];
${emitShadowSlots((slot) => `uniform sampler2DShadow shadow${slot};`)}

float readShadow(sampler2DShadow map, int slot, vec3 normal) {
  vec4 light = lightPosition[int(shadowLight[slot].x)];
  float offset = shadowLight[slot].y * (light.w > 0.0 ? distance(light.xyz, worldPosition) : 1.0);
  vec4 q = shadowMatrix[slot] * vec4(worldPosition + normal * offset, 1.0);
  return textureLod(map, vec3(q.xy / q.w, min(q.z / q.w, 1.0)), 0.0);
}

/** Adds the reflection of the irradiance E, from the direction L. */
void addLight(Surface s, vec3 L, vec3 E, inout Reflection sum) {
  vec3 H = normalizeOrZero(L + s.V);
  float NdotL = saturate(dot(s.N, L)), schlick = getSchlickWeight(dot(s.V, H));
  vec3 dielectric = s.specular * mix(s.dielectricF0, vec3(1.0), schlick), metal = mix(s.baseColor, vec3(1.0), schlick);
#if IRIDESCENCE
  dielectric = mix(dielectric, s.dielectricFilm, s.iridescence);
  metal = mix(metal, s.metalFilm, s.iridescence);
#endif
#if ANISOTROPY
  vec2 alpha = vec2(mix(s.alpha, 1.0, s.anisotropy * s.anisotropy), s.alpha);
  mat3 frame = s.anisotropyFrame;
  float microfacet = s.anisotropy > 0.0
    ? evaluateAnisotropicGgx(alpha, vec3((s.V * frame).xy, s.NdotV), vec3((L * frame).xy, NdotL), H * frame)
    : evaluateGgx(s.alpha, s.N, H, s.NdotV, NdotL);
#else
  float microfacet = evaluateGgx(s.alpha, s.N, H, s.NdotV, NdotL);
#endif
  float diffuse = (1.0 - s.metallic) * (1.0 - maxComponent(dielectric)) * (1.0 - s.transmission) / PI;
  vec3 base = (s.baseColor * diffuse + mix(dielectric, metal, s.metallic) * microfacet) * NdotL;

#if TRANSMISSION
  // A thin wall transmits the lobe that it would reflect from the light's mirror image.
  float backCosine = saturate(-dot(s.N, L));
  vec3 backH = normalizeOrZero(L + 2.0 * backCosine * s.N + s.V);
  float backFresnel = s.specular * mix(maxComponent(s.dielectricF0), 1.0, getSchlickWeight(dot(s.V, backH)));
  float btdf = evaluateGgx(max(s.alpha * getRefractionSpread(), MIN_ALPHA), s.N, backH, s.NdotV, backCosine);
  base += s.baseColor * getVolumeTransmittance(s) * ((1.0 - s.metallic) * (1.0 - backFresnel) * s.transmission * btdf * backCosine);
#endif
#if SHEEN
  float albedo = max(readAlbedo(s.NdotV, s.sheenRoughness).z, readAlbedo(abs(dot(s.N, L)), s.sheenRoughness).z);
  base *= 1.0 - maxComponent(s.sheenColor) * albedo;
  base += s.sheenColor * (evaluateSheen(square(s.sheenRoughness), dot(s.N, H), s.NdotV, NdotL) * NdotL);
#endif
  sum.base += base * E;
#if CLEARCOAT
  vec3 coatN = s.clearcoatNormal;
  float coatNdotL = saturate(dot(coatN, L)), coatAlpha = max(square(s.clearcoatRoughness), MIN_ALPHA);
  sum.clearcoat += E * (evaluateGgx(coatAlpha, coatN, H, max(dot(coatN, s.V), MIN_COSINE), coatNdotL) * coatNdotL);
#endif
}

/** As in the built-in materials, a light of intensity 1 shows a white diffuse surface that faces it as 1. */
void addSceneLights(Surface s, inout Reflection sum) {
  vec4 occlusion = vec4(0.0), shadowedIndices = vec4(-1.0);
${emitShadowSlots(
  (slot) => `  shadowedIndices[${slot}] = shadowLight[${slot}].x;
  if (shadowLight[${slot}].w > 0.0) occlusion[${slot}] = 1.0 - readShadow(shadow${slot}, ${slot}, s.geometricNormal);`,
)}
  for (int index = 0; index < ${LIMITS.lights} && lightColor[index].w > 0.0; index++) {
    vec3 toLight = lightPosition[index].xyz - worldPosition * lightPosition[index].w, L = normalizeOrZero(toLight);
    vec4 attenuation = lightAttenuation[index];
    float d = dot(L, toLight);
    float window = saturate(1.0 - square(square(d * attenuation.w)));
    float cone = saturate(lightCone[index].y - dot(L, lightDirection[index]) * lightCone[index].x);
    float falloff = square(window * cone) / max(attenuation.x + (attenuation.y + attenuation.z * d) * d, 1e-12);
    float visibility = 1.0 - dot(occlusion, vec4(equal(shadowedIndices, vec4(index))));
    addLight(s, L, lightColor[index].rgb * (PI * falloff * visibility), sum);
  }
}

uniform samplerCube environment;
uniform vec3 ambient, irradianceHarmonics[9];
uniform vec2 environmentRotation;
uniform float environmentIntensity, environmentMaxLod, environmentFollowsCamera, occlusionStrength;

vec3 rotateAboutY(vec3 v, vec2 rotation) {
  return vec3(rotation.x * v.x - rotation.y * v.z, v.y, rotation.y * v.x + rotation.x * v.z);
}

vec3 toEnvironmentSpace(vec3 direction) {
  vec2 cameraRight = vec2(view[0].x, -view[2].x);
  bool follows = environmentFollowsCamera > 0.0 && dot(cameraRight, cameraRight) > 1e-12;
  return rotateAboutY(rotateAboutY(direction, follows ? normalize(cameraRight) : vec2(1.0, 0.0)), environmentRotation);
}

/** The cosine-weighted mean radiance around N. */
vec3 readIrradiance(vec3 N) {
  vec3 n = toEnvironmentSpace(N), c[9] = irradianceHarmonics;
  vec3 sum = c[0] + c[1] * n.x + c[2] * n.y + c[3] * n.z + c[4] * (n.x * n.y) + c[5] * (n.y * n.z) + c[6] * (n.x * n.z)
    + c[7] * (3.0 * n.z * n.z - 1.0) + c[8] * (n.x * n.x - n.y * n.y);
  return max(sum, 0.0) * environmentIntensity + ambient;
}

/** The mean radiance in the GGX lobe of V. */
vec3 readRadiance(vec3 N, vec3 V, float roughness) {
  float alpha = roughness * roughness;
  // A rough lobe is centered nearer to the normal than the mirror direction is.
  vec3 direction = mix(reflect(-V, N), N, alpha * alpha);
  float lod = environmentMaxLod + log2(max(alpha, 1e-6)) / ${LOG2_ALPHA_STEP};
  // Level 0 has alpha 0, so up to level 1 the interpolation is linear in alpha.
  if (lod < 1.0) lod = alpha * exp2((environmentMaxLod - 1.0) * ${LOG2_ALPHA_STEP});
  return textureLod(environment, toEnvironmentSpace(direction), lod).rgb * environmentIntensity + ambient;
}

/** The energy that leaves after more than one bounce between microfacets, after Fdez-Aguera (2019). */
vec3 getMultipleScattering(vec3 singleScattering, vec3 meanFresnel, float lostEnergy) {
  vec3 bounce = meanFresnel * lostEnergy;
  return singleScattering * bounce / (1.0 - bounce);
}

/** Adds the environment and the ambient light, by the split-sum approximation. */
void addIndirectLight(Surface s, inout Reflection sum) {
  vec2 albedo = readAlbedo(s.NdotV, s.roughness).xy;
  float energy = min(albedo.x + albedo.y, 1.0);
  vec3 dielectric = s.dielectricF0 * albedo.x + albedo.y, metal = s.baseColor * albedo.x + albedo.y;
  vec3 dielectricMean = s.specular * mix(s.dielectricF0, vec3(1.0), 1.0 / 21.0);
  vec3 metalMean = min(mix(s.baseColor, vec3(1.0), 1.0 / 21.0), 1.0);
  dielectric *= s.specular;
#if IRIDESCENCE
  // A spectral color can exceed 1 in an RGB channel.
  dielectric = mix(dielectric, min(s.dielectricFilm, 1.0) * energy, s.iridescence);
  metal = mix(metal, min(s.metalFilm, 1.0) * energy, s.iridescence);
#endif
  vec3 dielectricBounces = getMultipleScattering(dielectric, dielectricMean, 1.0 - energy);
  vec3 bounces = mix(dielectricBounces, getMultipleScattering(metal, metalMean, 1.0 - energy), s.metallic);
  vec3 entering = s.baseColor * ((1.0 - s.metallic) * (1.0 - maxComponent(dielectric + dielectricBounces)));

  vec3 reflectionNormal = s.N;
#if ANISOTROPY
  // Grooves reflect like cylinders, whose normal is the part of V that is perpendicular to their axis.
  vec3 axis = s.anisotropyFrame[1], cylinderNormal = normalizeOrZero(s.V - axis * dot(axis, s.V));
  reflectionNormal = normalizeOrZero(mix(cylinderNormal, s.N, square(square(1.0 - s.anisotropy * (1.0 - s.roughness)))));
#endif
  vec3 irradiance = readIrradiance(s.N);
  vec3 base = mix(dielectric, metal, s.metallic) * readRadiance(reflectionNormal, s.V, s.roughness)
    + (bounces + entering * (1.0 - s.transmission)) * irradiance;
  sum.transmittance = entering * s.transmission;
#if SHEEN
  float sheenAlbedo = readAlbedo(s.NdotV, s.sheenRoughness).z, remainder = 1.0 - maxComponent(s.sheenColor) * sheenAlbedo;
  base = base * remainder + s.sheenColor * sheenAlbedo * irradiance;
  sum.transmittance *= remainder;
#endif
  float occlusion = mix(1.0, occlusionMapValue.r, occlusionStrength);
  sum.base += base * occlusion;
#if CLEARCOAT
  sum.clearcoat += readRadiance(s.clearcoatNormal, s.V, s.clearcoatRoughness) * occlusion;
#endif
}
`
