// Replays a sequence on any implementation of WebGL.

import { createSeededRandom } from '../../io/texture/test-images.ts'
import { ENUM_VALUES } from './enums.ts'
import type { ArrayValue, Call, Sequence, Value } from './sequence.ts'

export type Gl = WebGLRenderingContext | WebGL2RenderingContext

export interface Outcome {
  /** The names of the GL errors, or of the exception. Empty if there is none. */
  readonly error: string
  /** The return value as JSON, with the variables' names for objects. */
  readonly result?: string
}

const ERROR_NAMES = new Map(
  Object.keys(ENUM_VALUES)
    .filter((name) => /^(INVALID_(?!INDEX)|OUT_OF_MEMORY|CONTEXT_LOST)/.test(name))
    .map((name) => [ENUM_VALUES[name], name]),
)

function createArray({ array, length, seed, max }: ArrayValue): ArrayBufferView {
  const random = createSeededRandom(seed)
  const elements = new globalThis[array](length)
  for (let index = 0; index < length; index++)
    elements[index] = array === 'Float32Array' ? (random(2001) / 1000 - 1) * max : random(Math.floor(max) + 1)
  return elements
}

/** The variables that refer to objects of `gl`, for use in another context. */
export function createForeignObjects(gl: Gl): Map<string, unknown> {
  const objects = new Map<string, unknown>()
  const program = gl.createProgram()
  const sources = new Map([
    [gl.VERTEX_SHADER as GLenum, 'uniform vec4 value; void main() { gl_Position = value; }'],
    [gl.FRAGMENT_SHADER, 'void main() { gl_FragColor = vec4(1); }'],
  ])
  for (const [type, source] of sources) {
    const shader = gl.createShader(type) as WebGLShader
    gl.shaderSource(shader, source)
    gl.compileShader(shader)
    gl.attachShader(program, shader)
    objects.set('$foreignShader', shader)
  }
  gl.linkProgram(program)
  objects.set('$foreignUniformLocation', gl.getUniformLocation(program, 'value'))
  objects.set('$foreignVertexArray', gl.getExtension('OES_vertex_array_object')?.createVertexArrayOES())
  if ('fenceSync' in gl) objects.set('$foreignSync', gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0))
  for (const kind of 'Buffer Framebuffer Program Query Renderbuffer Sampler Texture TransformFeedback VertexArray'.split(
    ' ',
  ))
    if (`create${kind}` in gl) objects.set(`$foreign${kind}`, Reflect.get(gl, `create${kind}`).call(gl))
  return objects
}

export class Replay {
  readonly variables: Map<string, unknown>
  /** The arrays that `readPixels` and `getBufferSubData` were given. */
  readonly readArrays: ArrayBufferView[] = []
  private readonly gl: Gl
  /** The context and its enabled extensions. */
  private readonly receivers: object[]

  constructor(gl: Gl, foreignObjects: Map<string, unknown>) {
    this.gl = gl
    this.receivers = [gl]
    this.variables = new Map(foreignObjects)
  }

  /** An exception other than a TypeError is reported with its stack. */
  runCall({ name, args, variable }: Call): Outcome {
    const receiver = this.receivers.find((candidate) => name in candidate)
    if (!receiver) return { error: '' }
    const values = args.map((value) => this.evaluate(value))
    let result: unknown
    try {
      result = Reflect.get(receiver, name).apply(receiver, values)
    } catch (error) {
      return { error: error instanceof TypeError ? 'TypeError' : `${(error as Error).stack}` }
    }
    if (variable && result) this.variables.set(variable, result)
    if (name === 'getExtension' && result) this.receivers.push(result)
    if (name === 'readPixels' || name === 'getBufferSubData') this.readArrays.push(...values.filter(ArrayBuffer.isView))
    return { error: this.readErrors(), result: JSON.stringify(result, (_, value) => this.serialize(value)) }
  }

  private readErrors(): string {
    const names = []
    for (let code = this.gl.getError(); code !== 0; code = this.gl.getError()) names.push(ERROR_NAMES.get(code))
    return names.join(' ')
  }

  private evaluate(value: Value): unknown {
    if (typeof value === 'string')
      return value.startsWith('$') ? (this.variables.get(value) ?? null) : ENUM_VALUES[value]
    if (typeof value !== 'object' || value === null) return value
    if (Array.isArray(value)) return value.map((element) => this.evaluate(element))
    if ('text' in value) return value.text
    if ('array' in value) return createArray(value)
    const [width, height] = value.image.map((side) => Math.max(1, side))
    const { buffer } = createArray({ array: 'Uint8Array', length: 4 * width * height, seed: value.seed, max: 255 })
    return new ImageData(new Uint8ClampedArray(buffer as ArrayBuffer), width, height)
  }

  private serialize(value: unknown): unknown {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value
    if (ArrayBuffer.isView(value)) return [value.constructor.name, ...(value as Uint8Array)]
    if ('name' in value && 'size' in value && 'type' in value) return [value.name, value.size, value.type]
    return [...this.variables].find(([, object]) => object === value)?.[0] ?? 'object'
  }
}

const CHECKPOINT_INTERVAL = 25

/**
 * `createContext` gives a new context for the sequence's version, size and attributes. If the browser's GPU process
 * fails, which a context reports only in a later task, the outcomes end at the preceding checkpoint.
 */
export function replaySequence(sequence: Sequence, createContext: (sequence: Sequence) => Gl): Outcome[] {
  const [gl, otherGl] = [createContext(sequence), createContext(sequence)]
  const replay = new Replay(gl, createForeignObjects(otherGl))
  const probe = gl.createProgram()
  const outcomes: Outcome[] = []
  for (let start = 0; start < sequence.calls.length; start += CHECKPOINT_INTERVAL) {
    const batch = sequence.calls.slice(start, start + CHECKPOINT_INTERVAL).map((call) => replay.runCall(call))
    if (!gl.isContextLost() && !gl.isProgram(probe)) break
    outcomes.push(...batch)
  }
  for (const context of [gl, otherGl]) context.getExtension('WEBGL_lose_context')?.loseContext()
  return outcomes
}
