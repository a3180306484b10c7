// A scene for the tests that run outside Vitest's process.

type Gl = WebGLRenderingContext | WebGL2RenderingContext

const VERTEX_SOURCE = 'attribute vec4 position; void main() { gl_Position = position; }'
const FRAGMENT_SOURCE = `precision highp float; uniform sampler2D map;
void main() { gl_FragColor = texture2D(map, vec2(0.5)) * vec4(fract(gl_FragCoord.xy / 37.0), 1.0, 1.0); }`

/** Shared, because garbage of its size would make the collector run whatever the context reports. */
const WHITE_TEXELS = new Uint8Array(4 << 20).fill(255)

export function useSceneProgram(gl: Gl, fragmentSource = FRAGMENT_SOURCE): void {
  const program = gl.createProgram()
  for (const [type, source] of [
    [gl.VERTEX_SHADER, VERTEX_SOURCE],
    [gl.FRAGMENT_SHADER, fragmentSource],
  ] as const) {
    const shader = gl.createShader(type)
    gl.shaderSource(shader, source)
    gl.compileShader(shader)
    gl.attachShader(program, shader)
  }
  gl.linkProgram(program)
  gl.useProgram(program)
}

/** Covers the viewport with a pattern. It creates a buffer and a texture, and leaves them bound. */
export function drawScene(gl: Gl, textureSize = 1): void {
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture())
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, textureSize, textureSize, 0, gl.RGBA, gl.UNSIGNED_BYTE, WHITE_TEXELS)
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer())
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 3, -1, -1, 3), gl.STATIC_DRAW)
  gl.enableVertexAttribArray(0)
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0)
  gl.drawArrays(gl.TRIANGLES, 0, 3)
}

export const computeChecksum = (data: Uint8Array): number =>
  data.reduce((checksum, byte) => (Math.imul(checksum, 31) + byte) | 0, 0)
