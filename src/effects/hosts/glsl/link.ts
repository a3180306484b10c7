import { LIMITS } from '../../../base/limits.ts'
import type { Program } from '../../../base/program.ts'
import { getScalarCount } from '../../../base/program.ts'
import {
  type Bindings,
  collectVertexOutputs,
  type Global,
  getColorTarget,
  isDepthOutput,
  lowerEntryPoint,
  type Output,
  type Port,
  readBuiltInInput,
  readVarying,
  ShaderError,
  type UniformPart,
} from '../../../compiler/front/index.ts'
import type { StageBuilder } from '../../../compiler/ir/builder.ts'
import type { FragmentOutputs, Value, VertexOutputs } from '../../../compiler/ir/types.ts'
import type { AutoUniform, PassRequest } from '../definition.ts'
import { HostBuilder } from '../hlsl/host-builder.ts'
import { SceneValues } from '../scene-values.ts'
import { widenToVec4 } from '../vectors.ts'
import { getVaryingName } from './default-vertex.ts'
import { findTextureForSizeUniform, type Uniforms } from './parameters.ts'
import type { Stage } from './stage.ts'

/** Both stages of a program. */
export interface Stages {
  vertex: Stage
  fragment: Stage
  /** There is no user vertex shader. v then increases upward like y, so textures are sampled bottom row first. */
  isFragmentOnly: boolean
}

/** The material inputs that change the generated code. */
export interface Variant extends Pick<PassRequest, 'premultipliedTextures' | 'renderTargets' | 'mirrorOnceTextures'> {
  /** The names of the texture size uniforms that the material sets. */
  overriddenSizes: readonly string[]
}

const WHITE = [1, 1, 1, 1]

/** Equal for equal types, even of two files. */
const getTypeKey = ({ type }: Global) => JSON.stringify(type)

/** Lowers both stages and links them into one program. */
export class ProgramLinker {
  /** Whether the program computes a uniform's value itself, which the original source would not do. */
  computesUniforms = false
  readonly #stages: Stages
  readonly #uniforms: Uniforms
  readonly #variant: Variant
  readonly #builder: HostBuilder
  readonly #scene: SceneValues

  constructor(stages: Stages, uniforms: Uniforms, variant: Variant) {
    this.#stages = stages
    this.#uniforms = uniforms
    this.#variant = variant
    const premultiplies = ({ name }: { name: string }) => variant.premultipliedTextures.has(name)
    this.#builder = new HostBuilder({
      // A render target stores its top row first, and OpenGL has its bottom row at v = 0.
      flipsTexture: ({ name }) => stages.isFragmentOnly || variant.renderTargets.has(name),
      mirrorOnceTextures: variant.mirrorOnceTextures,
      usesNearestFilter: ({ name }) => variant.renderTargets.get(name) === 'nearest',
      adjustDerivativeY: (value) => this.#applyClipYSign(this.#builder.fragment, value),
      premultiplies,
    })
    this.#scene = new SceneValues(this.#builder)
  }

  link(): { program: Program; autoUniforms: AutoUniform[] } {
    // A driver may keep a uniform that is unreachable here, so every uniform is allocated.
    for (const parameter of this.#uniforms.parameters.values()) {
      if (parameter.type === 'texture') continue
      const { name, type, size, vectors, length } = parameter
      this.#builder.uniform({ name, type, size, vectors, length })
    }
    const vertex = this.#emitVertexOutputs(this.#lowerStage(this.#stages.vertex, (port) => this.#emitVertexInput(port)))
    const fragment = this.#emitFragmentOutputs(
      this.#lowerStage(this.#stages.fragment, (port) => this.#emitFragmentInput(port)),
    )
    const program = this.#builder.compileStages(vertex, fragment)
    return { program, autoUniforms: [...this.#uniforms.autoUniforms, ...this.#scene.autoUniforms] }
  }

  /** Negates `value` where a pair draws in OpenGL's row order: see `usesGlRowOrder`. */
  #applyClipYSign(b: StageBuilder, value: Value): Value {
    return this.#stages.isFragmentOnly ? value : b.op('mul', value, this.#scene.read(b, { name: 'clipYSign' })[0])
  }

  /** Selects `flipped` where a pair draws in OpenGL's row order, and `value` elsewhere. */
  #selectByRowOrder(value: Value, flipped: Value): Value {
    const b = this.#builder.fragment
    return b.op('select', b.op('lt', this.#applyClipYSign(b, b.float(1)), b.float(0)), flipped, value)
  }

  #lowerStage({ unit, name: stage, origin }: Stage, input: Bindings['input']): Output[] {
    return lowerEntryPoint(unit, { name: 'main', position: origin, stage }, this.#builder[stage], {
      input,
      uniform: (part) => this.#emitUniform(stage, part),
      sampler: ({ sampler, dimension, scalar: type, shadow }) =>
        this.#builder.texture({ name: sampler?.path ?? '', dimension, type, shadow }),
    })
  }

  #emitUniform(stage: Stage['name'], { path }: UniformPart): Value[] {
    const b = this.#builder[stage]
    const { parameters } = this.#uniforms
    const parameter = parameters.get(path)
    if (!parameter || parameter.type === 'texture') throw new TypeError(`${path} was not collected as a number`)
    const textureName = this.#variant.overriddenSizes.includes(path)
      ? undefined
      : findTextureForSizeUniform(parameters, parameter)
    if (textureName) {
      this.computesUniforms = true
      const texture = this.#builder.texture({ name: textureName, dimension: '2d', type: 'float', shadow: false })
      return [b.textureInfo(texture, 'width'), b.textureInfo(texture, 'height')]
    }
    const uniform = this.#builder.uniform(parameter)
    return Array.from({ length: getScalarCount(uniform) }, (_, index) => b.uniform(uniform, index))
  }

  /** The columns of a matrix are attributes of their own: `name`, `name1` and so on. */
  #emitVertexInput(port: Port): Value[] {
    const b = this.#builder.vertex
    const { semantic, index, type } = port
    const builtIn = readBuiltInInput(b, port)
    if (builtIn) return builtIn
    const attribute = { name: semantic + (index || ''), fallback: semantic === 'color' ? WHITE : undefined }
    return Array.from({ length: type.size }, (_, component) => b.attribute(attribute, component))
  }

  #emitVertexOutputs(outputs: readonly Output[]): VertexOutputs {
    const { position, ...others } = collectVertexOutputs(outputs)
    if (!position) {
      const hint = 'Set it to the position in clip space.'
      throw new ShaderError(
        'shader-type',
        this.#stages.vertex.origin,
        'the vertex shader never writes gl_Position',
        hint,
      )
    }
    return { ...others, position: position.with(1, this.#applyClipYSign(this.#builder.vertex, position[1])) }
  }

  #emitFragmentInput(port: Port): Value[] {
    const b = this.#builder.fragment
    const { semantic } = port
    const builtIn = readBuiltInInput(b, port)
    if (builtIn && semantic === 'gl_PointCoord')
      return builtIn.with(1, this.#selectByRowOrder(builtIn[1], b.op('sub', b.float(1), builtIn[1])))
    if (builtIn && semantic === 'gl_FragCoord') {
      const [, height] = this.#scene.read(b, { name: 'targetSize' })
      return builtIn.with(1, this.#selectByRowOrder(b.op('sub', height, builtIn[1]), builtIn[1]))
    }
    if (builtIn) return builtIn
    if (this.#stages.isFragmentOnly) return readVarying(b, port, getVaryingName(semantic))
    this.#checkVarying(port)
    return readVarying(b, port)
  }

  #checkVarying({ semantic, position }: Port): void {
    const [name] = semantic.split('.')
    const [vertexOutput, fragmentInput] = [this.#stages.vertex, this.#stages.fragment].map(
      ({ unit }) => unit.declared.get(name)?.global,
    )
    if (vertexOutput?.storage === 'out' && fragmentInput && getTypeKey(vertexOutput) === getTypeKey(fragmentInput))
      return
    const reason = `the vertex shader has no output '${name}'${vertexOutput?.storage === 'out' ? ' of this type' : ''}`
    throw new ShaderError('shader-type', position, reason, 'Declare it in both stages, with the same name and type.')
  }

  #emitFragmentOutputs(outputs: readonly Output[]): FragmentOutputs {
    const b = this.#builder.fragment
    const toRgba = (components: readonly Value[]) => widenToVec4(b, components, 'float')
    const colors: Value[][] = []
    let depth: Value | undefined
    for (const { port, values } of outputs) {
      const target = getColorTarget(port)
      if (isDepthOutput(port)) depth = values[0]
      else if (target >= 0 && target < LIMITS.colorTargets && !colors[target]) colors[target] = toRgba(values)
      else {
        const hint = `Declare each output with its own layout(location = n), from 0 to ${LIMITS.colorTargets - 1}.`
        throw new ShaderError(
          'shader-type',
          port.position,
          `'${port.name}' cannot write to color target ${target}`,
          hint,
        )
      }
    }
    return {
      colors: Array.from({ length: Math.max(colors.length, 1) }, (_, index) => colors[index] ?? toRgba([])),
      depth,
    }
  }
}
