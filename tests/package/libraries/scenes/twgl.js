import * as twgl from 'twgl.js'

const VERTEX_SHADER = `#version 300 es
uniform Transform { mat4 matrix; };
in vec4 position; in vec2 texcoord; out vec2 uv;
void main() { uv = texcoord; gl_Position = matrix * position; }`
const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform sampler2D map; in vec2 uv; out vec4 color;
void main() { color = texture(map, uv); }`

async function drawTexturedCube() {
  const canvas = document.body.appendChild(document.createElement('canvas'))
  Object.assign(canvas.style, { width: '128px', height: '128px' })
  const gl = twgl.getContext(canvas, { antialias: false })
  twgl.resizeCanvasToDisplaySize(canvas)
  const programInfo = await twgl.createProgramInfoAsync(gl, [VERTEX_SHADER, FRAGMENT_SHADER])
  const { texture } = await twgl.createTextureAsync(gl, { src: 'assets/tiles.png' })
  const bufferInfo = twgl.primitives.createCubeBufferInfo(gl, 2)
  const block = twgl.createUniformBlockInfo(gl, programInfo, 'Transform')
  const view = twgl.m4.inverse(twgl.m4.lookAt([2, 3, 4], [0, 0, 0], [0, 1, 0]))
  twgl.setBlockUniforms(block, { matrix: twgl.m4.multiply(twgl.m4.perspective(0.7, 1, 1, 10), view) })
  twgl.bindFramebufferInfo(gl, null)
  gl.enable(gl.DEPTH_TEST)
  gl.clearColor(0.1, 0.2, 0.3, 1)
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
  gl.useProgram(programInfo.program)
  twgl.setUniformBlock(gl, programInfo, block)
  twgl.setUniforms(programInfo, { map: texture })
  twgl.setBuffersAndAttributes(gl, programInfo, bufferInfo)
  twgl.drawBufferInfo(gl, bufferInfo)
  return canvas
}

export default { 'textured-cube': drawTexturedCube }
