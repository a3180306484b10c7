/** Declares the varyings with the storage qualifier `in` or `out`. */
export const declareVaryings = (storage: 'in' | 'out') => /* glsl */ `
${storage} vec3 worldPosition, vertexNormal, vertexTangent, vertexBitangent;
${storage} vec4 vertexColor;
// A multisampled pixel's center can be outside its triangle, and so in a neighboring atlas cell. Lookups therefore use
// the centroid. Their gradients come from the centers, which are evenly spaced.
centroid ${storage} vec2 uvCentroid, uv2Centroid;
centroid ${storage} vec3 positionCentroid;
${storage} vec2 uvCenter, uv2Center;
${storage} vec3 positionCenter;

vec3 normalizeOrZero(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-37)); }
`

export const VERTEX_SHADER = /* glsl */ `
${declareVaryings('out')}
in vec3 position, normal;
in vec4 tangent, color;
in vec2 uv, uv2;
out vec4 gl_Position;
uniform mat4 world, worldViewProjection;
#if POINT_SIZE
out float gl_PointSize;
uniform float pointSize;
#endif

void main() {
  mat3 basis = mat3(world);
  mat3 cofactors = mat3(cross(basis[1], basis[2]), cross(basis[2], basis[0]), cross(basis[0], basis[1]));
  float handedness = dot(basis[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
  worldPosition = (world * vec4(position, 1.0)).xyz;
  vertexNormal = normalizeOrZero(cofactors * normal) * handedness;
  vertexTangent = normalizeOrZero(basis * tangent.xyz);
  vertexBitangent = cross(vertexNormal, vertexTangent) * (tangent.w * handedness);
  vertexColor = color;
  uvCentroid = uvCenter = uv;
  uv2Centroid = uv2Center = uv2;
  positionCentroid = positionCenter = position;
  gl_Position = worldViewProjection * vec4(position, 1.0);
#if POINT_SIZE
  gl_PointSize = pointSize;
#endif
}
`
