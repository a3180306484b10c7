const createContext = require('texelith/gl')
const { createRenderer } = require('texelith')
const { assertGolden, hashImage } = require('texelith/testing')

const RED = { width: 1, height: 1, data: Uint8Array.of(255, 0, 0, 255) }
const SHADERS = {
  VERTEX_SHADER: 'void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }',
  FRAGMENT_SHADER: 'uniform sampler2D map; void main() { gl_FragColor = texture2D(map, vec2(0.5)); }',
}

function drawTexel(gl, image) {
  const program = gl.createProgram()
  for (const [type, source] of Object.entries(SHADERS)) {
    const shader = gl.createShader(gl[type])
    gl.shaderSource(shader, source)
    gl.compileShader(shader)
    gl.attachShader(program, shader)
  }
  gl.linkProgram(program)
  gl.useProgram(program)
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture())
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image)
  gl.drawArrays(gl.POINTS, 0, 1)
  return gl
}

beforeEach(() => jest.useFakeTimers())

test('a context is compared with a golden', async () => {
  await assertGolden(drawTexel(createContext(1, 1), RED), 'goldens/red.png')
  await expect(assertGolden(createContext(1, 1), 'goldens/red.png')).rejects.toThrow(/1 of 1 pixels/)
})

test('a canvas draws an image from a local file', async () => {
  const image = Object.assign(new Image(), { src: 'goldens/red.png' })
  await image.decode()
  const canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 1 })
  drawTexel(canvas.getContext('webgl2'), image)
  expect(hashImage(canvas)).toBe(hashImage(RED))
})

test('a fence opens no message port, which would keep this VM context in memory', () => {
  const ports = jest.spyOn(process.getBuiltinModule('node:worker_threads'), 'MessageChannel')
  const gl = createContext(1, 1, { createWebGL2Context: true })
  expect(gl.isSync(gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0))).toBe(true)
  expect(ports).not.toHaveBeenCalled()
  ports.mockRestore()
})

test('the scene renderer starts its threads', async () => {
  const renderer = await createRenderer({ threads: 2 })
  expect(hashImage(await renderer.render({ width: 1, height: 1, clear: [1, 0, 0], draws: [] }))).toBe(hashImage(RED))
  renderer.dispose()
})
