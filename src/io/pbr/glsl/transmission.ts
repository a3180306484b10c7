/** Refraction and absorption. What is behind the surface is read from the image of the draws before it. */
export const TRANSMISSION = /* glsl */ `
#if TRANSMISSION
in vec4 gl_FragCoord;
uniform sampler2D backdrop;
uniform mat4 world, viewProjection;
uniform vec4 viewportSize, targetSize;
uniform vec3 log2Attenuation;
uniform float thickness;

/** Microfacets deflect no light at an IOR of 1, and reach their full roughness at 1.5. */
float getRefractionSpread() { return ior == 0.0 ? 1.0 : saturate(2.0 * ior - 2.0); }

/** From the surface to where the refracted view ray leaves the volume, in world space. */
vec3 getRefractedPath(Surface s) {
  vec3 scale = vec3(length(world[0].xyz), length(world[1].xyz), length(world[2].xyz));
  vec3 direction = refract(-s.V, s.N, ior == 0.0 ? 0.0 : 1.0 / ior);
  vec3 local = direction * mat3(world) / max(scale, 1e-20);
  return direction * (thickness * thicknessMapValue.g * length(local * scale));
}

/** The Beer-Lambert law. */
vec3 getVolumeTransmittance(Surface s) { return exp2(log2Attenuation * length(getRefractedPath(s))); }

/** The premultiplied display color behind the surface. */
vec4 readBackdrop(Surface s) {
  vec4 entry = viewProjection * vec4(worldPosition, 1.0), exit = entry + viewProjection * vec4(getRefractedPath(s), 0.0);
  vec2 offset = (exit.xy / max(exit.w, 1e-20) - entry.xy / entry.w) * vec2(0.5, -0.5) * viewportSize.xy;
  // The distance to the backdrop is unknown, so the blur is a fraction of the viewport that grows with alpha.
  float blurPixels = 0.25 * viewportSize.y * s.roughness * s.roughness * getRefractionSpread();
  vec2 coordinates = (gl_FragCoord.xy + offset) * targetSize.zw;
  // Four taps hide the blocks of a magnified mip level.
  vec2 tap = 0.25 * blurPixels * targetSize.zw;
  float lod = log2(max(0.5 * blurPixels, 1.0));
  return 0.25 * (textureLod(backdrop, coordinates + tap, lod) + textureLod(backdrop, coordinates - tap, lod)
    + textureLod(backdrop, coordinates + vec2(tap.x, -tap.y), lod) + textureLod(backdrop, coordinates - vec2(tap.x, -tap.y), lod));
}
#endif
`
