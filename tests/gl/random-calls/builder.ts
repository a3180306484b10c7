// Collects calls, and corrupts one argument in some of them.

import { createSeededRandom } from '../../io/texture/test-images.ts'
import { ANY_ENUM, ENUM_GROUPS, type EnumGroup, TEXTURE_FORMATS } from './enums.ts'
import type { ArrayTypeName, ArrayValue, Call, Value } from './sequence.ts'

export type ObjectKind =
  | 'Buffer'
  | 'Framebuffer'
  | 'Program'
  | 'Query'
  | 'Renderbuffer'
  | 'Sampler'
  | 'Shader'
  | 'Sync'
  | 'Texture'
  | 'TransformFeedback'
  | 'UniformLocation'
  | 'VertexArray'

/** WebGL 1's names of the WebGL 2 methods that it has through extensions. */
const WEBGL1_SUFFIXES: [RegExp, string][] = [
  [/VertexArray$/, 'OES'],
  [/^(draw\w+Instanced|vertexAttribDivisor)$/, 'ANGLE'],
  [/^drawBuffers$/, 'WEBGL'],
]

/** Both are above every limit on sizes and indices. */
const LARGE_INTEGERS = [1 << 20, 0x7fffffff]
/** A large argument of these methods is valid, and would take minutes or gigabytes. */
const UNBOUNDED_METHODS = /^(draw(Arrays|Elements|Range)|multiDraw|bufferData)/

const splitNames = (names: string): string[] => names.match(/\w+/g) ?? []

export class SequenceBuilder {
  readonly version: 1 | 2
  readonly calls: Call[] = []
  /** The probability that a call is corrupted. */
  corruptionRate = 0
  private readonly random: (bound: number) => number
  private readonly variables = new Map<string, string[]>()

  constructor(version: 1 | 2, seed: number) {
    this.version = version
    this.random = createSeededRandom(seed)
  }

  /** True with the given probability. */
  pickBoolean(probability = 0.5): boolean {
    return this.random(1000) < 1000 * probability
  }

  /** Both bounds are inclusive. */
  pickInteger(min: number, max: number): number {
    return min + this.random(Math.floor(max) - min + 1)
  }

  /** A multiple of 1/8 from -0.25 to 1.25. */
  pickFloat(): number {
    return this.pickInteger(-2, 10) / 8
  }

  pick<const Item>(items: readonly Item[]): Item {
    return items[this.pickInteger(0, items.length - 1)]
  }

  pickEnum(group: EnumGroup): string {
    const isExtended = this.version === 2 || this.pickBoolean(0.12)
    return this.pick(splitNames(isExtended ? group : group.split('|')[0]))
  }

  /** One of the latest objects of this kind, or null if there is none. */
  pickObject(kind: ObjectKind): string | null {
    return this.pick((this.variables.get(kind) ?? [null]).slice(-6))
  }

  listObjects(kind: ObjectKind): readonly string[] {
    return this.variables.get(kind) ?? []
  }

  createArray(array: ArrayTypeName, length: number, max = array === 'Float32Array' ? 1.25 : 0xffffffff): ArrayValue {
    return { array, length, seed: this.pickInteger(0, 9999), max }
  }

  addCall(name: string, ...args: Value[]): void {
    this.appendCall({ name, args })
  }

  /** Returns the variable that receives the result. */
  addCreation(kind: ObjectKind, name = `create${kind}`, ...args: Value[]): string {
    const variable = `$${kind}${this.listObjects(kind).length}`
    this.appendCall({ name, args, variable })
    this.variables.set(kind, [...this.listObjects(kind), variable])
    return variable
  }

  private appendCall(call: Call): void {
    const suffix = this.version === 1 ? WEBGL1_SUFFIXES.find(([pattern]) => pattern.test(call.name))?.[1] : ''
    const isCorrupted = call.args.length > 0 && this.pickBoolean(this.corruptionRate)
    const args = isCorrupted ? this.corruptList(call.name, call.args) : call.args
    this.calls.push({ ...call, name: call.name + (suffix ?? ''), args })
  }

  private corruptList(name: string, values: readonly Value[]): Value[] {
    if (values.length === 0 || this.pickBoolean(0.03)) return values.slice(0, -1)
    const index = this.pickInteger(0, values.length - 1)
    const corrupted = this.corruptValue(name, values[index])
    // Chromium's renderer process crashes on an image source with a negative size.
    const hasImage = values.some((value) => value instanceof Object && 'image' in value)
    return values.with(index, hasImage && typeof corrupted === 'number' ? Math.abs(corrupted) : corrupted)
  }

  private corruptValue(name: string, value: Value): Value {
    if (typeof value === 'boolean') return !value
    if (typeof value === 'number') {
      const largeValues = UNBOUNDED_METHODS.test(name) ? [] : LARGE_INTEGERS
      return this.pick([-1, 0, 1, 3, value + 1, value - 1, 2 * value, ...largeValues])
    }
    if (typeof value === 'string') return value.startsWith('$') ? this.corruptObject(value) : this.corruptEnum(value)
    if (value === null) return null
    if (Array.isArray(value)) return this.corruptList(name, value)
    if ('text' in value) {
      const { text } = value
      return { text: this.pick(['', `gl_${text}`, `webgl_${text}`, `${text}$`, `${text}[0]`, text.slice(0, -1)]) }
    }
    if ('image' in value) return this.pick<Value>([null, { ...value, image: [3, 1] }])
    const array = this.pick(['Uint8Array', 'Int16Array', 'Uint32Array', 'Float32Array'] as const)
    const length = this.pick([0, 1, Math.max(0, value.length - 1), value.length + 1])
    return this.pick<Value>([null, { ...value, length }, { ...value, length }, { ...value, array }])
  }

  private corruptObject(variable: string): Value {
    const kind = variable.replace(/\$|\d/g, '') as ObjectKind
    const otherKind = this.pick(['Buffer', 'Texture', 'Program', 'Shader'] as const)
    return this.pick([
      null,
      `$foreign${kind}`,
      this.pickObject(kind),
      this.pickObject(kind),
      this.pickObject(otherKind),
    ])
  }

  /** Mostly an enum with the same role, which is more likely to reach the later checks. */
  private corruptEnum(name: string): string {
    const formats = TEXTURE_FORMATS[this.version]
    const groups = [
      ...Object.values(ENUM_GROUPS).map(splitNames),
      ...(['internalFormat', 'format', 'type'] as const).map((field) => formats.map((format) => format[field])),
    ].filter((names) => names.includes(name))
    return this.pick(groups.length > 0 && this.pickBoolean(0.6) ? this.pick(groups) : splitNames(ANY_ENUM))
  }
}
