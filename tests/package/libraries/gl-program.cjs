// A program for npm's `gl`, which needs no global.
const requiredCreateContext = require('texelith/gl')

module.exports = function drawTriangle(createContext = requiredCreateContext) {
  const gl = createContext(16, 16, { preserveDrawingBuffer: true })
  gl.getExtension('STACKGL_resize_drawingbuffer').resize(128, 128)
  gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight)
  const program = gl.createProgram()
  for (const [type, source] of [
    [gl.VERTEX_SHADER, 'attribute vec2 a; varying vec2 p; void main() { p = a; gl_Position = vec4(a, 0, 1); }'],
    [gl.FRAGMENT_SHADER, 'varying highp vec2 p; void main() { gl_FragColor = vec4(0.5 + 0.5 * p, 0.5, 1); }'],
  ]) {
    const shader = gl.createShader(type)
    gl.shaderSource(shader, source)
    gl.compileShader(shader)
    gl.attachShader(program, shader)
  }
  gl.linkProgram(program)
  gl.useProgram(program)
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer())
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-0.9, -0.8, 0.9, -0.3, -0.2, 0.9), gl.STATIC_DRAW)
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0)
  gl.enableVertexAttribArray(0)
  gl.clearColor(0, 0, 0, 1)
  gl.clear(gl.COLOR_BUFFER_BIT)
  gl.drawArrays(gl.TRIANGLES, 0, 3)
  return gl.canvas
}
