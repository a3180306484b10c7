import type { MapLookup } from '../maps.ts'
import { LIGHTING } from './lighting.ts'
import { LOBES } from './lobes.ts'
import { declareMaps, SURFACE } from './surface.ts'
import { TRANSMISSION } from './transmission.ts'
import { declareVaryings } from './vertex.ts'

const MAIN = /* glsl */ `
uniform vec4 baseColor, tint;
uniform vec3 emissive;
/** Fragments are kept if their alpha is at least x and below y. */
uniform vec2 alphaRange;
uniform float exposure;
out vec4 fragmentColor;

/** Khronos PBR Neutral. */
vec3 applyToneMapping(vec3 color) {
  const float F90 = 0.04, COMPRESSION_START = 0.8 - F90, DESATURATION = 0.15, HEADROOM = 1.0 - COMPRESSION_START;
  float darkest = min(min(color.r, color.g), color.b);
  color -= darkest <= 2.0 * F90 ? darkest - darkest * darkest / (4.0 * F90) : F90;
  float peak = max(maxComponent(color), COMPRESSION_START);
  float newPeak = 1.0 - HEADROOM * HEADROOM / (peak + HEADROOM - COMPRESSION_START);
  return mix(vec3(newPeak), color * (newPeak / peak), 1.0 / (DESATURATION * (peak - newPeak) + 1.0));
}

void main() {
  vec4 base = baseColor * tint * mapValue;
#if VERTEX_COLORS
  base *= clamp(vertexColor, 0.0, 1.0);
#endif
  Surface s = readSurface(base.rgb);
  Reflection sum = Reflection(emissive * emissiveMapValue.rgb, vec3(0.0), vec3(0.0));
  addIndirectLight(s, sum);
#if ALPHA_TEST
  if (base.a < alphaRange.x || base.a >= alphaRange.y) discard;
#endif
  addSceneLights(s, sum);

  vec3 color = sum.base;
#if CLEARCOAT
  float coat = s.clearcoat * mix(0.04, 1.0, getSchlickWeight(abs(dot(s.clearcoatNormal, s.V))));
  color = mix(color, sum.clearcoat, coat);
  sum.transmittance *= 1.0 - coat;
#endif
  color *= exposure;
#if TONE_MAPPING
  color = applyToneMapping(color);
#endif

#if TRANSMISSION
  // The backdrop is already exposed and tone mapped. The output is premultiplied, and as translucent as the backdrop.
  vec3 transmittance = sum.transmittance * getVolumeTransmittance(s);
  vec4 behind = readBackdrop(s);
  color += transmittance * behind.rgb;
  float alpha = max(1.0 - (1.0 - behind.a) * dot(transmittance, vec3(1.0 / 3.0)), saturate(maxComponent(color)));
  fragmentColor = vec4(color, alpha) * (BLENDS > 0 ? base.a : 1.0);
#else
  fragmentColor = vec4(color, base.a);
#endif
}
`

export function createFragmentShader(lookups: readonly MapLookup[]): string {
  return [declareVaryings('in'), declareMaps(lookups), LOBES, SURFACE, TRANSMISSION, LIGHTING, MAIN].join('\n')
}
