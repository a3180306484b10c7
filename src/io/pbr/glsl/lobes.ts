/** The terms of the BRDF, from appendix B of glTF 2.0 and its KHR_materials extensions. */
export const LOBES = /* glsl */ `
const float PI = 3.14159265359;

float square(float x) { return x * x; }
float saturate(float x) { return clamp(x, 0.0, 1.0); }
float maxComponent(vec3 v) { return max(max(v.x, v.y), v.z); }

float getSchlickWeight(float cosine) {
  float x = saturate(1.0 - cosine);
  return square(x * x) * x;
}

/** The GGX distribution times the height-correlated Smith visibility. */
float evaluateGgx(float alpha, vec3 N, vec3 H, float NdotV, float NdotL) {
  float alpha2 = alpha * alpha;
  // The cross product gives 1 - NdotH^2 without cancellation, which matters for a narrow highlight.
  vec3 NcrossH = cross(N, H);
  float denominator = dot(NcrossH, NcrossH) + alpha2 * square(dot(N, H));
  float masking = NdotL * sqrt(mix(NdotV * NdotV, 1.0, alpha2)) + NdotV * sqrt(mix(NdotL * NdotL, 1.0, alpha2));
  return alpha2 / max(2.0 * PI * denominator * denominator * masking, 1e-30);
}

#if ANISOTROPY
/** As evaluateGgx, with vectors in the frame whose x is the rougher direction and whose z is the normal. */
float evaluateAnisotropicGgx(vec2 alpha, vec3 V, vec3 L, vec3 H) {
  vec3 stretch = vec3(alpha, 1.0), slope = H / stretch;
  float masking = L.z * length(V * stretch) + V.z * length(L * stretch);
  return 1.0 / max(2.0 * PI * alpha.x * alpha.y * square(dot(slope, slope)) * masking, 1e-30);
}
#endif

#if SHEEN
float evaluateSheenFit(float x, float alpha) {
  float t = square(1.0 - alpha);
  float power = pow(max(x, 1e-6), mix(0.19823, 0.16801, t));
  return mix(21.5473, 25.3245, t) / (1.0 + mix(3.82987, 3.32435, t) * power)
    + mix(-1.97760, -1.27393, t) * x + mix(-4.32054, -4.85967, t);
}

float getSheenLambda(float cosine, float alpha) {
  float fit = evaluateSheenFit(min(cosine, 1.0 - cosine), alpha);
  return exp(cosine < 0.5 ? fit : 2.0 * evaluateSheenFit(0.5, alpha) - fit);
}

/** The Charlie distribution and its visibility, of Conty and Kulla (2017). */
float evaluateSheen(float alpha, float NdotH, float NdotV, float NdotL) {
  float distribution = (2.0 + 1.0 / alpha) * pow(max(1.0 - NdotH * NdotH, 1e-12), 0.5 / alpha) / (2.0 * PI);
  float masking = 1.0 + getSheenLambda(NdotV, alpha) + getSheenLambda(NdotL, alpha);
  return distribution / max(4.0 * NdotV * NdotL * masking, 1e-12);
}
#endif

#if IRIDESCENCE
const mat3 XYZ_TO_REC709 = mat3(
  3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560, 1.0572252);

/** The Fourier transform of the CIE matching functions, fitted by four Gaussians: X, Y, Z and a second lobe of X. */
vec3 evaluateSensitivity(float pathNanometers, vec3 shift) {
  const vec4 variance = vec4(4.3278e-3, 9.3046e-3, 6.6121e-3, 4.5282e-3);
  const vec4 amplitude = vec4(5.4856, 4.4201, 5.2481, 0.9747) * sqrt(2.0 * PI * variance) / 1.0685;
  float phase = 2.0 * PI * 1e-3 * pathNanometers;
  vec4 lobes = amplitude * cos(vec4(1.6810, 1.7953, 2.2084, 2.2399) * phase + shift.xyzx) * exp(-phase * phase * variance);
  return XYZ_TO_REC709 * vec3(lobes.x + lobes.w, lobes.yz);
}

/** The reflectance of a thin film in air, after Belcour and Barla (2017). filmIor is at least 1. */
vec3 evaluateThinFilm(float filmIor, float nanometers, vec3 baseF0, float cosine) {
  float filmCosine = sqrt(max(1.0 - (1.0 - cosine * cosine) / (filmIor * filmIor), 0.0));
  float top = mix(square((filmIor - 1.0) / (filmIor + 1.0)), 1.0, getSchlickWeight(cosine));
  vec3 root = sqrt(clamp(baseF0, 0.0, 0.9999));
  vec3 baseIor = (1.0 + root) / (1.0 - root);
  vec3 contrast = (baseIor - filmIor) / (baseIor + filmIor);
  vec3 bottom = mix(contrast * contrast, vec3(1.0), getSchlickWeight(filmCosine));
  vec3 shift = PI * (1.0 + vec3(lessThan(baseIor, vec3(filmIor))));
  float path = 2.0 * filmIor * nanometers * filmCosine;

  vec3 roundTrip = clamp(top * bottom, 1e-5, 0.9999);
  vec3 inner = square(1.0 - top) * bottom / (1.0 - roundTrip);
  vec3 harmonics = sqrt(roundTrip) * evaluateSensitivity(path, shift) + roundTrip * evaluateSensitivity(2.0 * path, 2.0 * shift);
  return max(top + inner + 2.0 * (inner - (1.0 - top)) * harmonics, 0.0);
}
#endif
`
