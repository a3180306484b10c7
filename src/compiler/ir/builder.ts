import { CLIP_W_KEYS, getScalarCount, type ProgramUniformBlock, TEXTURE_WORDS } from '../../base/program.ts'
import { type Constant, foldPrimitive, getResultType, isPrimitive, normalizeConstant } from './fold.ts'
import { Graph } from './graph.ts'
import {
  type Attribute,
  type FragmentOutputs,
  type Label,
  type Lookup,
  type Operator,
  type ProgramIr,
  type ProgramTexture,
  type ProgramUniform,
  type ScalarType,
  type Statement,
  SYSTEM_INPUTS,
  type SystemInput,
  type TextureField,
  type Value,
  type Variable,
  type VertexOutputs,
} from './types.ts'

function foldOperation(operator: Operator, type: ScalarType, operands: Constant[]): number {
  if (isPrimitive(operator)) return foldPrimitive(operator, type, operands)
  const graph = new Graph()
  const args = operands.map((operand) => graph.constant(operand.type, operand.value))
  return (graph.apply(operator, type, args) as Constant).value
}

/**
 * Builds the IR of one stage. Operations on constants are folded, so a front end can evaluate constant expressions with
 * it; loads are never folded. The optimizer removes variables, blocks and common subexpressions.
 *
 * `return` is an exit from a block around the inlined call, `break` an exit from the loop, and `continue` an exit from
 * a block around the loop's body. Callbacks run once, synchronously.
 */
export class StageBuilder {
  readonly body: Statement[] = []
  #current = this.body

  constant(type: ScalarType, value: number): Value {
    return { kind: 'constant', type, value: normalizeConstant(type, value) }
  }

  float(value: number): Value {
    return this.constant('float', value)
  }

  int(value: number): Value {
    return this.constant('int', value)
  }

  bool(value: boolean): Value {
    return this.constant('bool', Number(value))
  }

  op(operator: Exclude<Operator, 'convert' | 'bitcast'>, ...operands: Value[]): Value {
    return this.#createOperation(operator, getResultType(operator, operands), operands)
  }

  /** Converts as a constructor does. Floats truncate and saturate, and NaN gives 0. */
  convert(value: Value, type: ScalarType): Value {
    return value.type === type ? value : this.#createOperation('convert', type, [value])
  }

  /** Reinterprets the bits of `value`. NaN is canonicalized to 0x7fc00000. */
  bitcast(value: Value, type: Exclude<ScalarType, 'bool'>): Value {
    if (value.type === type) return value
    const bits = this.#createOperation('bitcast', type, [value])
    if (value.type !== 'float') return bits
    return this.op('select', this.keepsBits(value), bits, this.constant(type, 0x7fc00000))
  }

  /** Whether `bitcast` keeps the bits of the float `value`. */
  protected keepsBits(value: Value): Value {
    return this.op('eq', value, value)
  }

  system(name: SystemInput): Value {
    return { kind: 'input', type: SYSTEM_INPUTS[name], input: { from: 'system', name } }
  }

  /** An integer `type` needs an attribute that the device fetches as integers. Otherwise convert the float. */
  attribute(attribute: Attribute, component: number, type: ScalarType = 'float'): Value {
    return { kind: 'input', type, input: { from: 'attribute', attribute, component } }
  }

  /** Only floats are interpolated. */
  varying(key: string, type: ScalarType = 'float', flat = false, centroid = false): Value {
    const isFlat = flat || type !== 'float'
    return { kind: 'input', type, input: { from: 'varying', key, flat: isFlat, centroid: centroid && !isFlat } }
  }

  /** A float interpolated linearly in screen space: scaling by w and then by 1 / w cancels perspective correction. */
  readScreenLinearVarying(key: string, centroid = false): Value {
    const input = { from: 'varying', key, flat: false, centroid, scaledByW: true } as const
    const inverseW = centroid ? this.#readCentroidInverseW() : this.system('pixelInverseW')
    return this.op('mul', { kind: 'input', type: 'float', input }, inverseW)
  }

  /** 1 / w at the centroid. Where that is the pixel's center, the result equals `pixelInverseW` bit for bit. */
  #readCentroidInverseW(): Value {
    const centroidW = this.varying(CLIP_W_KEYS.centroid, 'float', false, true)
    const isAtCenter = this.op('eq', centroidW, this.varying(CLIP_W_KEYS.center))
    return this.op('select', isAtCenter, this.system('pixelInverseW'), this.op('div', this.float(1), centroidW))
  }

  /** The scalar at `index` of all the uniform's scalars. */
  uniform(uniform: ProgramUniform, index: Value | number = 0): Value {
    return { kind: 'uniform', type: uniform.type, uniform, index: this.#toIndex(index) }
  }

  textureInfo(texture: ProgramTexture, field: TextureField): Value {
    return { kind: 'textureInfo', type: 'int', texture, field }
  }

  /** Returns the four RGBA channels. */
  sample(lookup: Lookup): Value[] {
    const results = Array.from({ length: 4 }, (): Value => ({ kind: 'result', type: lookup.texture.type }))
    this.#current.push({ kind: 'sample', lookup, results })
    return results
  }

  /** Declares a variable that is zeroed each time the declaration executes, and is scoped to the current body. */
  variable(type: ScalarType, length = 1): Variable {
    const variable = { type, length }
    this.#current.push({ kind: 'declare', variable })
    return variable
  }

  /** Returns the current value of `variable[index]`; later stores do not affect it. */
  load(variable: Variable, index: Value | number = 0): Value {
    const result: Value = { kind: 'result', type: variable.type }
    this.#current.push({ kind: 'load', variable, index: this.#toIndex(index), result })
    return result
  }

  store(variable: Variable, value: Value, index: Value | number = 0): void {
    if (value.type !== variable.type) throw new TypeError(`Cannot store a ${value.type} in a ${variable.type}`)
    this.#current.push({ kind: 'store', variable, index: this.#toIndex(index), value })
  }

  if(condition: Value, whenTrue: () => void, whenFalse?: () => void): void {
    this.#current.push({
      kind: 'if',
      condition,
      whenTrue: this.captureStatements(whenTrue),
      whenFalse: this.captureStatements(whenFalse),
    })
  }

  block(write: (label: Label) => void): void {
    const label = Symbol()
    this.#current.push({ kind: 'block', label, body: this.captureStatements(() => write(label)) })
  }

  /** Repeats until an `exit`. `location`, such as `water.fx:12`, appears in the loop budget error. */
  loop(location: string, write: (label: Label) => void): void {
    const label = Symbol()
    this.#current.push({ kind: 'loop', label, location, body: this.captureStatements(() => write(label)) })
  }

  /** Jumps to the end of the enclosing block or loop named `label`. */
  exit(label: Label): void {
    this.#current.push({ kind: 'exit', label })
  }

  discard(): void {
    this.#current.push({ kind: 'discard' })
  }

  /** Returns the statements that `write` emits, without appending them to the current body. */
  captureStatements(write?: () => void): Statement[] {
    const outer = this.#current
    const body: Statement[] = []
    this.#current = body
    try {
      write?.()
    } finally {
      this.#current = outer
    }
    return body
  }

  #toIndex(index: Value | number): Value {
    return typeof index === 'number' ? this.int(index) : this.convert(index, 'int')
  }

  #createOperation(operator: Operator, type: ScalarType, operands: Value[]): Value {
    if (!operands.every((operand) => operand.kind === 'constant'))
      return { kind: 'operation', type, operator, operands }
    return this.constant(type, foldOperation(operator, type, operands))
  }
}

/** Builds a program: two stages, and their shared uniforms and textures. */
export class ProgramBuilder {
  readonly vertex = new StageBuilder()
  readonly fragment = new StageBuilder()
  readonly uniforms = new Map<string, ProgramUniform>()
  readonly textures = new Map<string, ProgramTexture>()
  #wordCount = 0

  /** Declares a uniform, or returns the existing one with the same name. */
  uniform(descriptor: Omit<ProgramUniform, 'offset'>): ProgramUniform {
    return this.#declare(this.uniforms, descriptor, getScalarCount(descriptor))
  }

  /** Declares a texture, or returns the existing one with the same name. */
  texture(descriptor: Omit<ProgramTexture, 'offset'>): ProgramTexture {
    return this.#declare(this.textures, descriptor, TEXTURE_WORDS.length)
  }

  /** Declares a uniform block. Shaders read it through uniforms that have `isInBuffer` and the block's `offset`. */
  uniformBlock(byteLength: number): ProgramUniformBlock {
    this.#wordCount += 2
    return { byteLength, offset: this.#wordCount - 2 }
  }

  finish(vertex: VertexOutputs, fragment: FragmentOutputs): ProgramIr {
    return {
      uniforms: [...this.uniforms.values()],
      textures: [...this.textures.values()],
      wordCount: Math.max(4, Math.ceil(this.#wordCount / 4) * 4),
      vertex: { body: this.vertex.body, outputs: vertex },
      fragment: { body: this.fragment.body, outputs: fragment },
    }
  }

  #declare<T extends { name: string }>(
    declarations: Map<string, T & { offset: number }>,
    descriptor: T,
    wordCount: number,
  ) {
    let declared = declarations.get(descriptor.name)
    if (!declared) {
      declared = { ...descriptor, offset: this.#wordCount }
      declarations.set(descriptor.name, declared)
      this.#wordCount += wordCount
    }
    return declared
  }
}
