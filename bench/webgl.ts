// Times the WebGL context in Node: the scenes of native.ts's harness against the same GLSL through `compileEffect`, and
// the JavaScript cost of a draw call.
import { setImmediate } from 'node:timers/promises'
import { createRenderer, multiply, type Renderer, type RgbaImage } from 'texelith'
import { createCanvas, createContext, readCanvas } from 'texelith/gl'
import { compareImages } from 'texelith/testing'
import { useNewProgram } from '../examples/webgl/helpers.ts'
import { summarizeTimes } from '../src/benchmark/timing.ts'
import { createScenes, loadHarness, type NativeHarness, type NativeScene } from './native.ts'

export interface WebglRow {
  scene: string
  threads: number
  /** Medians in milliseconds. Both include reading the frame into an array. */
  context: number
  compileEffect: number
  /** Above 1 if the context is faster. */
  ratio: number
  psnr: number
}

type Gl = WebGL2RenderingContext

const WARM_UP_FRAME_COUNT = 10
const VERTEX_BYTES = 32

/** Each vertex has a position, a normal and a UV, at locations 0 to 2. */
function createVertexArray(gl: Gl, vertices: Float32Array, indices: Uint32Array): WebGLVertexArrayObject {
  const vertexArray = gl.createVertexArray()
  gl.bindVertexArray(vertexArray)
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer())
  gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW)
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer())
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW)
  for (const [location, size] of [3, 3, 2].entries()) {
    gl.enableVertexAttribArray(location)
    gl.vertexAttribPointer(location, size, gl.FLOAT, false, VERTEX_BYTES, 12 * location)
  }
  return vertexArray
}

/** `filter` is as in `NativeScene`. */
function createTexture(gl: Gl, { width, height, data }: RgbaImage, filter: number): WebGLTexture {
  const texture = gl.createTexture()
  gl.bindTexture(gl.TEXTURE_2D, texture)
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, data)
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter > 0 ? gl.LINEAR_MIPMAP_LINEAR : gl.LINEAR)
  if (filter > 0) gl.generateMipmap(gl.TEXTURE_2D)
  const anisotropy = gl.getExtension('EXT_texture_filter_anisotropic') as EXT_texture_filter_anisotropic
  gl.texParameterf(gl.TEXTURE_2D, anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, Math.max(1, filter))
  return texture
}

function checkNoError(gl: Gl): void {
  const code = gl.getError()
  if (code !== gl.NO_ERROR) throw new Error(`The benchmark raised the GL error 0x${code.toString(16)}.`)
}

/** Returns the function that draws a frame and reads it into `pixels`. */
function prepareScene(gl: Gl, scene: NativeScene, { VS, FS }: NativeHarness, pixels: Uint8Array): () => void {
  const matrixLocation = useNewProgram(gl, VS, FS[scene.shader]).getLocation('mvp')
  gl.uniformMatrix4fv(matrixLocation, false, Array.from(multiply(scene.camera.projection, scene.camera.view)))
  createVertexArray(gl, scene.v, scene.i)
  createTexture(gl, scene.texture, scene.filter)
  gl.enable(gl.DEPTH_TEST)
  gl.enable(gl.CULL_FACE)
  return () => {
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
    gl.drawElements(gl.TRIANGLES, scene.i.length, gl.UNSIGNED_INT, 0)
    gl.readPixels(0, 0, scene.width, scene.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels)
  }
}

async function timeScene(
  name: string,
  harness: NativeHarness,
  renderer: Renderer,
  frameCount: number,
): Promise<WebglRow> {
  const nativeScene = harness.scenes[name]()
  const { width, height } = nativeScene
  const { threads } = renderer.info
  const [[, scene]] = createScenes(nativeScene, harness).filter(([material]) => material === 'glsl')
  const gl = createCanvas(width, height, { threads }).getContext('webgl2', { antialias: false }) as Gl
  const into = new Uint8Array(4 * width * height)
  const drawFunctions = [prepareScene(gl, nativeScene, harness, into), () => renderer.render(scene, { into })]
  const times = drawFunctions.map((): number[] => [])
  for (let round = 0; round < WARM_UP_FRAME_COUNT + frameCount; round++) {
    // Presentation happens between tasks, as it does between an application's frames.
    await setImmediate()
    for (const step of drawFunctions.keys()) {
      const index = (round + step) % drawFunctions.length
      const startTime = performance.now()
      await drawFunctions[index]()
      times[index].push(performance.now() - startTime)
    }
  }
  checkNoError(gl)
  const [context, compileEffect] = times.map((list) => summarizeTimes(list.slice(WARM_UP_FRAME_COUNT)).median)
  const { psnr } = compareImages(readCanvas(gl), await renderer.render(scene))
  gl.getExtension('WEBGL_lose_context')?.loseContext()
  return { scene: name, threads, context, compileEffect, ratio: compileEffect / context, psnr }
}

/** Interleaves the context's frames with the effect's. */
export async function benchmarkWebgl(
  harnessDirectory: string,
  threadCounts: number[],
  frameCount: number,
  sceneNames?: string[],
): Promise<WebglRow[]> {
  const harness = await loadHarness(harnessDirectory)
  const rows: WebglRow[] = []
  for (const threads of threadCounts) {
    using renderer = await createRenderer({ threads })
    await renderer.startThreads()
    for (const name of sceneNames ?? Object.keys(harness.scenes))
      rows.push(await timeScene(name, harness, renderer, frameCount))
  }
  return rows
}

const DRAWS_PER_FRAME = 2000
const DRAW_FRAME_COUNT = 40
/** How many vertex arrays and textures the draws cycle through. */
const OBJECT_COUNT = 100

const VERTEX_SOURCE = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
uniform mat4 matrix;
out vec3 shadeAndUv;
void main() { gl_Position = matrix * vec4(position, 1); shadeAndUv = vec3(normal.z, uv); }`

const createFragmentSource = (scale: number): string => `#version 300 es
precision highp float;
uniform sampler2D map;
in vec3 shadeAndUv;
out vec4 color;
void main() { color = texture(map, shadeAndUv.yz) * shadeAndUv.x * ${scale.toFixed(1)}; }`

/**
 * Microseconds for one draw, one matrix uniform and the named changes of state. They include the device's recording and
 * encoding, and exclude rendering, which happens in `finish`.
 */
export function timeDrawCalls(): { change: string; microseconds: number }[] {
  const gl = createContext(64, 64, { createWebGL2Context: true })
  const programs = [1, 2].map((scale) => useNewProgram(gl, VERTEX_SOURCE, createFragmentSource(scale)).program)
  const locations = programs.map((program) => gl.getUniformLocation(program, 'matrix'))
  const vertices = Float32Array.of(0, 0, 0, 0, 0, 1, 0, 0, 0.1, 0, 0, 0, 0, 1, 1, 0, 0, 0.1, 0, 0, 0, 1, 0, 1)
  const image = { width: 256, height: 256, data: new Uint8Array(4 * 256 * 256) }
  const objects = Array.from({ length: OBJECT_COUNT }, () => ({
    vertexArray: createVertexArray(gl, vertices, Uint32Array.of(0, 1, 2)),
    texture: createTexture(gl, image, 1),
  }))
  const matrix = Float32Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
  let programIndex = 1
  const changes = {
    'vertex array': (draw: number) => gl.bindVertexArray(objects[draw % OBJECT_COUNT].vertexArray),
    texture: (draw: number) => gl.bindTexture(gl.TEXTURE_2D, objects[draw % OBJECT_COUNT].texture),
    program(draw: number) {
      programIndex = draw % programs.length
      gl.useProgram(programs[programIndex])
    },
    blending(draw: number) {
      if (draw % 2) gl.disable(gl.BLEND)
      else gl.enable(gl.BLEND)
      gl.blendFunc(gl.SRC_ALPHA, draw % 4 ? gl.ONE : gl.ONE_MINUS_SRC_ALPHA)
    },
  }
  const timeFrame = (changeFunctions: ((draw: number) => void)[]): number => {
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
    const startTime = performance.now()
    for (let draw = 0; draw < DRAWS_PER_FRAME; draw++) {
      for (const changeState of changeFunctions) changeState(draw)
      matrix[12] = draw / DRAWS_PER_FRAME
      gl.uniformMatrix4fv(locations[programIndex], false, matrix)
      gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_INT, 0)
    }
    const elapsedTime = performance.now() - startTime
    gl.finish()
    return (1000 * elapsedTime) / DRAWS_PER_FRAME
  }
  const cases: [string, ((draw: number) => void)[]][] = [
    ['none', []],
    ...Object.entries(changes).map(([name, change]): (typeof cases)[number] => [name, [change]]),
    ['all four', Object.values(changes)],
  ]
  const rounds = Array.from({ length: WARM_UP_FRAME_COUNT + DRAW_FRAME_COUNT }, () =>
    cases.map(([, changeFunctions]) => timeFrame(changeFunctions)),
  ).slice(WARM_UP_FRAME_COUNT)
  checkNoError(gl)
  return cases.map(([change], index) => ({
    change,
    microseconds: summarizeTimes(rounds.map((times) => times[index])).median,
  }))
}
