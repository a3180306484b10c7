// Generates programs, and the calls that set their uniforms. Every declared input affects the output.

import type { SequenceBuilder } from './builder.ts'
import type { Value } from './sequence.ts'

export type TypePrefix = '' | 'i' | 'u'

interface Uniform {
  readonly type: string
  readonly arrayLength: number
  readonly variable: string
}

interface ProgramFeatures {
  readonly isEs3: boolean
  /** Of attribute 1. Attribute 0 is the position. */
  readonly attributePrefix: TypePrefix
  readonly outputPrefix: TypePrefix
  readonly outputCount: number
  readonly sampler?: { readonly type: string; readonly target: string; readonly prefix: TypePrefix }
  readonly hasBlock: boolean
  readonly feedbackBufferCount: number
}

export interface ProgramInfo extends ProgramFeatures {
  readonly variable: string
  readonly uniforms: readonly Uniform[]
}

const UNIFORM_TYPES = 'float vec2 vec3 vec4 int ivec2 ivec3 ivec4 bool bvec3 mat2 mat3 mat4'.split(' ')
const ES3_UNIFORM_TYPES = 'uint uvec2 uvec3 uvec4 mat2x3 mat2x4 mat3x2 mat3x4 mat4x2 mat4x3'.split(' ')

/** Each sampler's suffix, target and coordinates. The first three exist in GLSL ES 1.00. */
const SAMPLERS = [
  ['2D', 'TEXTURE_2D', 'tint.xy'],
  ['2D', 'TEXTURE_2D', 'tint.xy'],
  ['Cube', 'TEXTURE_CUBE_MAP', 'tint.xyz'],
  ['3D', 'TEXTURE_3D', 'tint.xyz'],
  ['2DArray', 'TEXTURE_2D_ARRAY', 'tint.xyz'],
  ['2DShadow', 'TEXTURE_2D', 'tint.xyz'],
]

function createVertexSource({ isEs3, attributePrefix }: ProgramFeatures): string {
  const [input, output] = isEs3 ? ['in', 'out'] : ['attribute', 'varying']
  return `${isEs3 ? '#version 300 es' : ''}
    ${input} vec4 position; ${input} ${attributePrefix}vec4 color; ${output} vec4 tint;
    void main() {
      tint = position + vec4(color) ${isEs3 ? '+ float(gl_InstanceID + gl_VertexID) / 16.0' : ''};
      gl_Position = position;
      gl_PointSize = 5.0;
    }`
}

function createFragmentSource(builder: SequenceBuilder, features: ProgramFeatures, inputs: [string, string][]): string {
  const { isEs3, outputPrefix, outputCount } = features
  const outputs = Array.from({ length: outputCount }, (_, index) => index)
  const declareOutput = (index: number) => `layout(location = ${index}) out ${outputPrefix}vec4 output${index};`
  const getOutputName = (index: number) =>
    isEs3 ? `output${index}` : outputCount > 1 ? `gl_FragData[${index}]` : 'gl_FragColor'
  const result = outputPrefix ? `${outputPrefix}vec4(fract(sum) * 100.0)` : 'fract(sum)'
  return `${isEs3 ? '#version 300 es' : outputCount > 1 ? '#extension GL_EXT_draw_buffers : require' : ''}
    precision highp float;
    ${isEs3 ? `in vec4 tint; ${outputs.map(declareOutput).join(' ')}` : 'varying vec4 tint;'}
    ${inputs.map(([declaration]) => declaration).join(' ')}
    void main() {
      vec4 sum = tint ${inputs.map(([, expression]) => `+ vec4(${expression})`).join(' ')};
      ${builder.pickBoolean(0.2) ? 'if (fract(sum.x) < 0.25) discard;' : ''}
      ${isEs3 && builder.pickBoolean(0.15) ? 'gl_FragDepth = fract(sum.y);' : ''}
      ${outputs.map((index) => `${getOutputName(index)} = ${result};`).join(' ')}
    }`
}

function addShader(builder: SequenceBuilder, program: string, type: string, text: string): void {
  const shader = builder.addCreation('Shader', 'createShader', type)
  builder.addCall('shaderSource', shader, { text })
  builder.addCall('compileShader', shader)
  builder.addCall('attachShader', program, shader)
}

export function addProgram(builder: SequenceBuilder, requestedPrefix?: TypePrefix): ProgramInfo {
  const isEs3 = builder.version === 2 && (!!requestedPrefix || builder.pickBoolean(0.8))
  const pickPrefix = (): TypePrefix => (isEs3 ? builder.pick(['', '', '', '', 'i', 'u']) : '')
  const [suffix, target, coordinates] = builder.pick(isEs3 ? SAMPLERS : SAMPLERS.slice(0, 3))
  const prefix = suffix.endsWith('Shadow') ? '' : pickPrefix()
  const features: ProgramFeatures = {
    isEs3,
    attributePrefix: pickPrefix(),
    outputPrefix: requestedPrefix ?? '',
    outputCount: (isEs3 || builder.version === 1) && builder.pickBoolean(0.12) ? 2 : 1,
    sampler: builder.pickBoolean(0.7) ? { type: `${prefix}sampler${suffix}`, target, prefix } : undefined,
    hasBlock: isEs3 && builder.pickBoolean(0.3),
    feedbackBufferCount: builder.version === 2 ? builder.pick([0, 1, 2]) : 0,
  }
  const declared = Array.from({ length: builder.pickInteger(1, 3) }, (_, index) => ({
    name: `value${index}`,
    type: builder.pick(isEs3 ? [...UNIFORM_TYPES, ...ES3_UNIFORM_TYPES] : UNIFORM_TYPES),
    arrayLength: builder.pick([0, 0, 2]),
  }))
  const inputs = declared.map(({ name, type, arrayLength }): [string, string] =>
    arrayLength ? [`uniform ${type} ${name}[2];`, `float(${name}[1])`] : [`uniform ${type} ${name};`, `float(${name})`],
  )
  if (features.sampler) {
    const { type } = features.sampler
    inputs.push([`uniform highp ${type} map;`, `texture${isEs3 ? '' : suffix}(map, ${coordinates})`])
    declared.push({ name: 'map', type, arrayLength: 0 })
  }
  if (features.hasBlock) inputs.push(['uniform Block { vec4 first; vec4 second; };', 'first + second'])

  const variable = builder.addCreation('Program')
  addShader(builder, variable, 'VERTEX_SHADER', createVertexSource(features))
  addShader(builder, variable, 'FRAGMENT_SHADER', createFragmentSource(builder, features, inputs))
  // Not corrupted, because the implementation chooses the location of an attribute that has none.
  for (const [location, text] of ['position', 'color'].entries())
    builder.calls.push({ name: 'bindAttribLocation', args: [variable, location, { text }] })
  if (features.feedbackBufferCount > 0) {
    const mode = features.feedbackBufferCount === 1 ? 'INTERLEAVED_ATTRIBS' : 'SEPARATE_ATTRIBS'
    builder.addCall('transformFeedbackVaryings', variable, [{ text: 'tint' }, { text: 'gl_Position' }], mode)
  }
  builder.addCall('linkProgram', variable)
  const uniforms = declared.map(({ name, ...uniform }) => ({
    ...uniform,
    variable: builder.addCreation('UniformLocation', 'getUniformLocation', variable, { text: name }),
  }))
  return { ...features, variable, uniforms }
}

/** Sets a uniform, usually with a method for its type. */
export function addUniformCall(builder: SequenceBuilder, { uniforms }: ProgramInfo): void {
  const { variable, arrayLength, type: declaredType } = builder.pick(uniforms)
  const allTypes = builder.version === 2 ? [...UNIFORM_TYPES, ...ES3_UNIFORM_TYPES] : UNIFORM_TYPES
  const type = builder.pickBoolean(0.85) ? declaredType : builder.pick(allTypes)
  const isSampler = type.includes('sampler')
  const [columnCount = 1, rowCount = columnCount] = isSampler ? [] : (type.match(/\d/g)?.map(Number) ?? [])
  const isMatrix = type.startsWith('mat')
  const suffix = isSampler || /^[ib]/.test(type) ? 'i' : type.startsWith('u') ? 'ui' : 'f'
  if (!isMatrix && builder.pickBoolean()) {
    const pickScalar = () => (suffix === 'f' ? builder.pickFloat() : builder.pickInteger(0, 2))
    builder.addCall(`uniform${columnCount}${suffix}`, variable, ...Array.from({ length: columnCount }, pickScalar))
    return
  }
  const length = columnCount * (isMatrix ? rowCount : 1) * builder.pickInteger(1, arrayLength + 1)
  const range = builder.version === 2 && builder.pickBoolean(0.3) ? [1, length] : []
  const arrayType = ({ f: 'Float32Array', i: 'Int32Array', ui: 'Uint32Array' } as const)[suffix]
  const values: Value[] = [builder.createArray(arrayType, length + range.length, 2), ...range]
  if (!isMatrix) builder.addCall(`uniform${columnCount}${suffix}v`, variable, ...values)
  else
    builder.addCall(
      `uniformMatrix${type.slice(3)}fv`,
      variable,
      builder.version === 2 && builder.pickBoolean(),
      ...values,
    )
}
