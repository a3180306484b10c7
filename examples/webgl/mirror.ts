// WebGL 1: a textured torus above its reflection, with mipmaps, a stencil mask, blending and antialiasing.

import {
  bindNewBuffer,
  bindNewTexture,
  bindTorus,
  CAMERA_GLSL,
  createCheckerboard,
  useNewProgram,
  type WebGLExample,
} from './helpers.ts'

const VERTEX = `
attribute vec3 position, normal;
attribute vec2 uv;
uniform vec2 heightTransform;
varying vec3 viewNormal;
varying vec2 coordinates;
${CAMERA_GLSL}
void main() {
  viewNormal = tilt * normal;
  coordinates = uv;
  gl_Position = project(vec3(position.x, position.y * heightTransform.x + heightTransform.y, position.z), 3.6);
}`

const FRAGMENT = `
precision highp float;
uniform sampler2D map;
uniform vec4 tint;
varying vec3 viewNormal;
varying vec2 coordinates;
void main() {
  vec3 normal = normalize(viewNormal);
  float diffuse = 0.25 + 0.75 * max(dot(normal, vec3(0.36, 0.8, 0.48)), 0.0);
  float specular = pow(max(dot(normal, vec3(0.21, 0.465, 0.86)), 0.0), 40.0);
  gl_FragColor = tint * vec4(texture2D(map, coordinates * vec2(4, 2)).rgb * diffuse + 0.6 * specular, 1);
}`

export const mirror: WebGLExample = {
  version: 1,
  attributes: { antialias: true, stencil: true, alpha: false },
  draw(gl) {
    const { getLocation } = useNewProgram(gl, VERTEX, FRAGMENT, (program) => {
      for (const [location, name] of ['position', 'normal', 'uv'].entries())
        gl.bindAttribLocation(program, location, name)
    })
    bindNewTexture(gl, 0, gl.TEXTURE_2D, gl.LINEAR_MIPMAP_LINEAR, gl.LINEAR)
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 64, 64, 0, gl.RGBA, gl.UNSIGNED_BYTE, createCheckerboard(64))
    gl.generateMipmap(gl.TEXTURE_2D)
    gl.clearColor(0.1, 0.12, 0.2, 1)
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT)

    bindNewBuffer(gl, gl.ARRAY_BUFFER, Float32Array.of(-1.6, 0, 0, 0, 0, 1.3, 1.6, 0, 0, 0, 0, -1.6))
    gl.enableVertexAttribArray(0)
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0)
    gl.vertexAttrib3f(1, 0, 1, 0)
    gl.vertexAttrib2f(2, 0.1, 0.1)
    gl.uniform2f(getLocation('heightTransform'), 0, -0.1)
    gl.uniform4f(getLocation('tint'), 0.3, 0.4, 0.5, 1)
    gl.enable(gl.STENCIL_TEST)
    gl.stencilFunc(gl.ALWAYS, 1, 255)
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.REPLACE)
    gl.drawArrays(gl.TRIANGLE_FAN, 0, 4)

    const indexCount = bindTorus(gl)
    gl.enable(gl.DEPTH_TEST)
    gl.enable(gl.CULL_FACE)
    gl.enable(gl.BLEND)
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA)
    gl.stencilFunc(gl.EQUAL, 1, 255)
    for (const side of [-1, 1]) {
      if (side > 0) gl.disable(gl.STENCIL_TEST)
      gl.frontFace(side > 0 ? gl.CCW : gl.CW)
      gl.uniform2f(getLocation('heightTransform'), side, 0.45 * side - 0.1)
      gl.uniform4f(getLocation('tint'), 1, 1, 1, side > 0 ? 1 : 0.5)
      gl.drawElements(gl.TRIANGLES, indexCount, gl.UNSIGNED_SHORT, 0)
    }
  },
}
