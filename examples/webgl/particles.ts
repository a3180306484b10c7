// WebGL 2: particles that transform feedback moves, drawn as blended points colored by a 3D texture.

import { hashToUnit } from '../assets.ts'
import { bindNewBuffer, bindNewTexture, CAMERA_GLSL, useNewProgram, type WebGLExample } from './helpers.ts'

const PARTICLE_COUNT = 600
const STEP_COUNT = 8

const VERTEX = `#version 300 es
layout(location = 0) in vec3 position;
uniform highp sampler3D palette;
out vec3 nextPosition;
out vec3 color;
${CAMERA_GLSL}
void main() {
  float angle = 0.15 / (0.2 + dot(position.xz, position.xz));
  vec2 turned = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * position.xz;
  nextPosition = vec3(turned.x, 0.85 * position.y, turned.y);
  color = textureLod(palette, 0.5 * position + 0.5, 0.0).rgb;
  gl_Position = project(position, 4.0);
  gl_PointSize = 36.0 / gl_Position.w;
}`

const FRAGMENT = `#version 300 es
precision highp float;
in vec3 color;
out vec4 result;
void main() { result = vec4(color, 1) * 0.6 * (1.0 - smoothstep(0.0, 0.45, distance(gl_PointCoord, vec2(0.5)))); }`

export const particles: WebGLExample = {
  version: 2,
  attributes: { antialias: false, alpha: false },
  draw(gl) {
    useNewProgram(gl, VERTEX, FRAGMENT, (program) =>
      gl.transformFeedbackVaryings(program, ['nextPosition'], gl.INTERLEAVED_ATTRIBS),
    )
    const palette = Uint8Array.from({ length: 4 * 64 }, (_, index) => 60 + 195 * hashToUnit(index, 1))
    bindNewTexture(gl, 0, gl.TEXTURE_3D, gl.LINEAR)
    gl.texImage3D(gl.TEXTURE_3D, 0, gl.RGBA8, 4, 4, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, palette)
    const positions = Float32Array.from({ length: 3 * PARTICLE_COUNT }, (_, index) => 2 * hashToUnit(index, 2) - 1)
    const buffers = [0, 1].map(() => bindNewBuffer(gl, gl.ARRAY_BUFFER, positions))

    gl.enableVertexAttribArray(0)
    gl.enable(gl.BLEND)
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_COLOR)
    gl.enable(gl.RASTERIZER_DISCARD)
    for (let step = 0; step < STEP_COUNT; step++) {
      if (step === STEP_COUNT - 2) gl.disable(gl.RASTERIZER_DISCARD)
      gl.bindBuffer(gl.ARRAY_BUFFER, buffers[step % 2])
      gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0)
      gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, buffers[1 - (step % 2)])
      gl.beginTransformFeedback(gl.POINTS)
      gl.drawArrays(gl.POINTS, 0, PARTICLE_COUNT)
      gl.endTransformFeedback()
    }
  },
}
