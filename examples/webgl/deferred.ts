// WebGL 2: instances into sRGB, half-float and integer targets, then lighting from a uniform block.

import { bindNewBuffer, bindNewTexture, bindTorus, CAMERA_GLSL, useNewProgram, type WebGLExample } from './helpers.ts'

const GEOMETRY_VERTEX = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 3) in vec3 color;
out vec3 viewNormal;
flat out vec3 instanceColor;
flat out uint instanceId;
${CAMERA_GLSL}
void main() {
  viewNormal = tilt * normal;
  instanceColor = color;
  instanceId = uint(gl_InstanceID + 1);
  gl_Position = project(position + vec3(1.5 * float(gl_InstanceID % 3 - 1), 0, 1.6 * float(gl_InstanceID / 3) - 1.0), 5.5);
}`

const GEOMETRY_FRAGMENT = `#version 300 es
precision highp float;
in vec3 viewNormal;
flat in vec3 instanceColor;
flat in uint instanceId;
layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;
layout(location = 2) out uint id;
void main() {
  albedo = vec4(instanceColor, 1);
  normal = vec4(normalize(viewNormal), 0);
  id = instanceId;
}`

const LIGHTING_VERTEX = `#version 300 es
void main() { gl_Position = vec4(4 * (gl_VertexID & 1) - 1, 2 * (gl_VertexID & 2) - 1, 0, 1); }`

const LIGHTING_FRAGMENT = `#version 300 es
precision highp float;
uniform highp sampler2D albedos, normals;
uniform highp usampler2D ids;
struct Light { vec3 direction; vec3 color; };
layout(std140) uniform Lights { Light lights[2]; };
out vec4 color;
void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  uint id = texelFetch(ids, pixel, 0).r;
  if (id == 0u) discard;
  vec3 light = vec3(0.03);
  for (int index = 0; index < lights.length(); index++)
    light += lights[index].color * max(dot(texelFetch(normals, pixel, 0).xyz, lights[index].direction), 0.0);
  if (id != texelFetchOffset(ids, pixel, 0, ivec2(0, 1)).r) light = vec3(0);
  color = vec4(sqrt(light * texelFetch(albedos, pixel, 0).rgb), 1);
}`

export const deferred: WebGLExample = {
  version: 2,
  attributes: { antialias: false, alpha: false },
  draw(gl) {
    const { drawingBufferWidth: width, drawingBufferHeight: height } = gl
    gl.getExtension('EXT_color_buffer_float')
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer())
    for (const [index, format] of [gl.SRGB8_ALPHA8, gl.RGBA16F, gl.R8UI, gl.DEPTH_COMPONENT24].entries()) {
      const texture = bindNewTexture(gl, index, gl.TEXTURE_2D, gl.NEAREST)
      gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height)
      const attachment = index < 3 ? gl.COLOR_ATTACHMENT0 + index : gl.DEPTH_ATTACHMENT
      gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0)
    }
    gl.drawBuffers([gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1, gl.COLOR_ATTACHMENT2])
    gl.clearBufferfv(gl.DEPTH, 0, [1])

    useNewProgram(gl, GEOMETRY_VERTEX, GEOMETRY_FRAGMENT)
    gl.bindVertexArray(gl.createVertexArray())
    const indexCount = bindTorus(gl)
    bindNewBuffer(gl, gl.ARRAY_BUFFER, Uint8Array.of(255, 40, 30, 0, 40, 220, 90, 0, 60, 110, 255, 0))
    gl.enableVertexAttribArray(3)
    gl.vertexAttribPointer(3, 3, gl.UNSIGNED_BYTE, true, 4, 0)
    gl.vertexAttribDivisor(3, 2)
    gl.enable(gl.DEPTH_TEST)
    gl.drawElementsInstanced(gl.TRIANGLES, indexCount, gl.UNSIGNED_SHORT, 0, 6)

    gl.bindFramebuffer(gl.FRAMEBUFFER, null)
    gl.bindVertexArray(null)
    gl.clearColor(0.8, 0.8, 0.75, 1)
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
    const { getLocation } = useNewProgram(gl, LIGHTING_VERTEX, LIGHTING_FRAGMENT)
    for (const [unit, name] of ['albedos', 'normals', 'ids'].entries()) gl.uniform1i(getLocation(name), unit)
    const lights = Float32Array.of(0.6, 0.64, 0.48, 0, 0.9, 0.8, 0.6, 0, -0.8, 0, 0.6, 0, 0.1, 0.2, 0.4, 0)
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, bindNewBuffer(gl, gl.UNIFORM_BUFFER, lights))
    gl.drawArrays(gl.TRIANGLES, 0, 3)
  },
}
