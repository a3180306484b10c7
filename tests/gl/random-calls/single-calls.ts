// Plausible arguments for the methods that need no preceding calls.

import type { ObjectKind, SequenceBuilder } from './builder.ts'
import { ANY_ENUM, type EnumGroup, ENUM_GROUPS as GROUPS } from './enums.ts'
import type { Value } from './sequence.ts'
import { pickTextureParameter } from './textures.ts'

/** Generates one argument. An `EnumGroup` gives one of its enums. */
type Parameter = EnumGroup | ((builder: SequenceBuilder) => Value)
/** A function generates all arguments at once. */
type Signatures = Record<string, readonly Parameter[] | ((builder: SequenceBuilder) => Value[])>

const oneOf =
  (...values: Value[]): Parameter =>
  (builder) =>
    builder.pick(values)
const object =
  (kind: ObjectKind): Parameter =>
  (builder) =>
    builder.pickObject(kind)
const nullableObject =
  (kind: ObjectKind): Parameter =>
  (builder) =>
    builder.pickBoolean(0.3) ? null : builder.pickObject(kind)
const list =
  (parameter: Parameter, length?: number): Parameter =>
  (builder) =>
    Array.from({ length: length ?? builder.pickInteger(0, 2) }, () => pickArgument(builder, parameter))
const repeat = (parameter: Parameter, count: number): Parameter[] => new Array(count).fill(parameter)

const pickArgument = (builder: SequenceBuilder, parameter: Parameter): Value =>
  typeof parameter === 'string' ? builder.pickEnum(parameter) : parameter(builder)

const float: Parameter = (builder) => builder.pickFloat()
const flag: Parameter = (builder) => builder.pickBoolean(0.8)
const bytes: Parameter = (builder) => builder.createArray(builder.pick(['Uint8Array', 'Float32Array']), 16)
const index = oneOf(0, 0, 1, 2)
const byteOffset = oneOf(0, 0, 4, 16, 256)
const stencilBits = oneOf(0, 1, 0xff, 0xff)
const rectangle = [oneOf(0, -3, 5), oneOf(0, -3, 5), oneOf(7, 64, 200), oneOf(7, 64, 200)]
const name = oneOf(
  ...['position', 'color', 'value0', 'value0[1]', 'map', 'Block', 'first', 'output0'].map((text) => ({ text })),
)
const [program, shader] = [object('Program'), object('Shader')]
const attachments = list(`${GROUPS.attachment} ${GROUPS.defaultAttachment}`)
const renderbufferFormat = `${GROUPS.renderbufferColorFormat} ${GROUPS.renderbufferDepthFormat}`

const pickTexParameterArguments = (builder: SequenceBuilder): Value[] => [
  builder.pickEnum(GROUPS.textureTarget),
  ...pickTextureParameter(builder),
]
const pickSamplerParameterArguments = (builder: SequenceBuilder): Value[] => [
  builder.pickObject('Sampler'),
  ...pickTextureParameter(builder),
]

const defineLifetimeMethods = (...kinds: ObjectKind[]): Signatures =>
  Object.fromEntries(kinds.flatMap((kind) => ['is', 'delete'].map((verb) => [verb + kind, [object(kind)]])))

const WEBGL1_SIGNATURES: Signatures = {
  ...defineLifetimeMethods('Buffer', 'Framebuffer', 'Program', 'Renderbuffer', 'Shader', 'Texture', 'VertexArray'),
  activeTexture: ['TEXTURE0 TEXTURE0 TEXTURE1 TEXTURE2'],
  attachShader: [program, shader],
  bindAttribLocation: [program, index, name],
  bindBuffer: [GROUPS.bufferTarget, nullableObject('Buffer')],
  bindFramebuffer: [GROUPS.framebufferTarget, nullableObject('Framebuffer')],
  bindRenderbuffer: ['RENDERBUFFER', nullableObject('Renderbuffer')],
  bindTexture: [GROUPS.textureTarget, nullableObject('Texture')],
  bindVertexArray: [nullableObject('VertexArray')],
  blendColor: repeat(float, 4),
  blendEquation: [GROUPS.blendEquation],
  blendEquationSeparate: repeat(GROUPS.blendEquation, 2),
  blendFunc: repeat(GROUPS.blendFactor, 2),
  blendFuncSeparate: repeat(GROUPS.blendFactor, 4),
  bufferData: [GROUPS.bufferTarget, oneOf(0, 10, 512), GROUPS.usage],
  bufferSubData: [GROUPS.bufferTarget, byteOffset, bytes],
  checkFramebufferStatus: [GROUPS.framebufferTarget],
  clear: [oneOf(0, 0x4000, 0x4500)],
  clearDepth: [float],
  clearStencil: [stencilBits],
  clipControlEXT: ['LOWER_LEFT_EXT UPPER_LEFT_EXT', 'NEGATIVE_ONE_TO_ONE_EXT ZERO_TO_ONE_EXT'],
  colorMask: repeat(flag, 4),
  compileShader: [shader],
  cullFace: [GROUPS.face],
  depthFunc: [GROUPS.compare],
  depthMask: [flag],
  depthRange: [float, float],
  detachShader: [program, shader],
  disable: [GROUPS.capability],
  disableVertexAttribArray: [index],
  drawArrays: [GROUPS.mode, index, oneOf(0, 3, 40)],
  drawBuffers: [list(GROUPS.drawBuffer)],
  drawElements: [GROUPS.mode, oneOf(0, 3, 40), GROUPS.indexType, byteOffset],
  drawingBufferStorage: ['RGBA8 SRGB8_ALPHA8 RGBA16F', oneOf(0, 90, 200), oneOf(100)],
  enable: [GROUPS.capability],
  enableVertexAttribArray: [index],
  finish: [],
  flush: [],
  framebufferRenderbuffer: [
    GROUPS.framebufferTarget,
    GROUPS.attachment,
    'RENDERBUFFER',
    nullableObject('Renderbuffer'),
  ],
  framebufferTexture2D: [
    GROUPS.framebufferTarget,
    GROUPS.attachment,
    GROUPS.imageTarget,
    nullableObject('Texture'),
    index,
  ],
  frontFace: ['CW CCW'],
  generateMipmap: [GROUPS.textureTarget],
  getActiveAttrib: [program, index],
  getActiveUniform: [program, index],
  getAttachedShaders: [program],
  getAttribLocation: [program, name],
  getBufferParameter: [GROUPS.bufferTarget, 'BUFFER_SIZE BUFFER_USAGE'],
  getContextAttributes: [],
  getError: [],
  getFramebufferAttachmentParameter: [
    GROUPS.framebufferTarget,
    `${GROUPS.attachment} ${GROUPS.defaultAttachment}`,
    GROUPS.attachmentParameter,
  ],
  getParameter: [ANY_ENUM],
  getProgramInfoLog: [program],
  getProgramParameter: [program, GROUPS.programParameter],
  getRenderbufferParameter: ['RENDERBUFFER', GROUPS.renderbufferParameter],
  getShaderInfoLog: [shader],
  getShaderParameter: [shader, GROUPS.shaderParameter],
  getShaderPrecisionFormat: [GROUPS.shaderType, GROUPS.precision],
  getShaderSource: [shader],
  getSupportedExtensions: [],
  getTexParameter: [GROUPS.textureTarget, GROUPS.textureParameter],
  getUniform: [program, object('UniformLocation')],
  getVertexAttrib: [index, GROUPS.attributeParameter],
  getVertexAttribOffset: [index, 'VERTEX_ATTRIB_ARRAY_POINTER'],
  hint: ['GENERATE_MIPMAP_HINT FRAGMENT_SHADER_DERIVATIVE_HINT', 'DONT_CARE FASTEST NICEST'],
  isContextLost: [],
  isEnabled: [GROUPS.capability],
  lineWidth: [float],
  linkProgram: [program],
  pixelStorei: [GROUPS.pixelStore, oneOf(0, 0, 1, 2, 4, 8)],
  polygonOffset: [float, float],
  renderbufferStorage: ['RENDERBUFFER', renderbufferFormat, oneOf(0, 8, 16), oneOf(8, 16)],
  restoreContext: [],
  sampleCoverage: [float, flag],
  scissor: rectangle,
  stencilFunc: [GROUPS.compare, stencilBits, stencilBits],
  stencilFuncSeparate: [GROUPS.face, GROUPS.compare, stencilBits, stencilBits],
  stencilMask: [stencilBits],
  stencilMaskSeparate: [GROUPS.face, stencilBits],
  stencilOp: repeat(GROUPS.stencilOperation, 3),
  stencilOpSeparate: [GROUPS.face, ...repeat(GROUPS.stencilOperation, 3)],
  texParameterf: pickTexParameterArguments,
  texParameteri: pickTexParameterArguments,
  useProgram: [nullableObject('Program')],
  validateProgram: [program],
  ...Object.fromEntries(
    [1, 2, 3, 4].flatMap((count) => [
      [`vertexAttrib${count}f`, [index, ...repeat(float, count)]],
      [`vertexAttrib${count}fv`, [index, list(float, count)]],
    ]),
  ),
  vertexAttribDivisor: [index, index],
  vertexAttribPointer: [index, oneOf(1, 3, 4), GROUPS.attributeType, flag, byteOffset, byteOffset],
  viewport: rectangle,
}

const WEBGL2_SIGNATURES: Signatures = {
  ...WEBGL1_SIGNATURES,
  ...defineLifetimeMethods('Query', 'Sampler', 'Sync', 'TransformFeedback'),
  beginQuery: [GROUPS.queryTarget, object('Query')],
  beginTransformFeedback: [GROUPS.feedbackMode],
  bindBufferBase: [GROUPS.indexedTarget, index, nullableObject('Buffer')],
  bindBufferRange: [GROUPS.indexedTarget, index, nullableObject('Buffer'), byteOffset, oneOf(16, 32, 1024)],
  bindSampler: [index, nullableObject('Sampler')],
  bindTransformFeedback: ['TRANSFORM_FEEDBACK', nullableObject('TransformFeedback')],
  blendEquationiOES: [index, GROUPS.blendEquation],
  blendEquationSeparateiOES: [index, ...repeat(GROUPS.blendEquation, 2)],
  blendFunciOES: [index, ...repeat(GROUPS.blendFactor, 2)],
  blendFuncSeparateiOES: [index, ...repeat(GROUPS.blendFactor, 4)],
  bufferData: [GROUPS.bufferTarget, bytes, GROUPS.usage, index, oneOf(0, 8)],
  bufferSubData: [GROUPS.bufferTarget, byteOffset, bytes, index, oneOf(0, 8)],
  clearBufferfi: ['DEPTH_STENCIL', oneOf(0), float, stencilBits],
  clearBufferfv: ['COLOR COLOR DEPTH', index, list(float, 5), oneOf(0, 1)],
  clearBufferiv: ['COLOR STENCIL', index, list(stencilBits, 4)],
  clearBufferuiv: ['COLOR', index, list(stencilBits, 4)],
  clientWaitSync: [object('Sync'), oneOf(0, 1), oneOf(0)],
  colorMaskiOES: [index, ...repeat(flag, 4)],
  copyBufferSubData: [GROUPS.bufferTarget, GROUPS.bufferTarget, byteOffset, byteOffset, oneOf(0, 4, 16)],
  disableiOES: ['BLEND', index],
  enableiOES: ['BLEND', index],
  endQuery: [GROUPS.queryTarget],
  endTransformFeedback: [],
  framebufferTextureLayer: [GROUPS.framebufferTarget, GROUPS.attachment, nullableObject('Texture'), index, index],
  getActiveUniformBlockName: [program, index],
  getActiveUniformBlockParameter: [program, index, GROUPS.blockParameter],
  getActiveUniforms: [program, list(index), GROUPS.uniformParameter],
  getBufferSubData: [GROUPS.bufferTarget, byteOffset, bytes, index, oneOf(0, 8)],
  getFragDataLocation: [program, name],
  getIndexedParameter: [GROUPS.indexedParameter, index],
  getInternalformatParameter: ['RENDERBUFFER', renderbufferFormat, 'SAMPLES'],
  getQuery: [GROUPS.queryTarget, 'CURRENT_QUERY'],
  getQueryParameter: [object('Query'), 'QUERY_RESULT QUERY_RESULT_AVAILABLE'],
  getSamplerParameter: [object('Sampler'), GROUPS.textureParameter],
  getSyncParameter: [object('Sync'), 'OBJECT_TYPE SYNC_STATUS SYNC_CONDITION SYNC_FLAGS'],
  getTransformFeedbackVarying: [program, index],
  getUniformBlockIndex: [program, name],
  getUniformIndices: [program, list(name)],
  invalidateFramebuffer: [GROUPS.framebufferTarget, attachments],
  invalidateSubFramebuffer: [GROUPS.framebufferTarget, attachments, ...rectangle],
  pauseTransformFeedback: [],
  provokingVertexWEBGL: ['FIRST_VERTEX_CONVENTION_WEBGL LAST_VERTEX_CONVENTION_WEBGL'],
  readBuffer: [GROUPS.drawBuffer],
  resumeTransformFeedback: [],
  samplerParameterf: pickSamplerParameterArguments,
  samplerParameteri: pickSamplerParameterArguments,
  uniformBlockBinding: [program, index, index],
  vertexAttribI4iv: [index, list(stencilBits, 4)],
  vertexAttribI4uiv: [index, list(stencilBits, 4)],
  vertexAttribIPointer: [index, oneOf(1, 3, 4), GROUPS.integerType, byteOffset, byteOffset],
  waitSync: [object('Sync'), oneOf(0), oneOf(-1)],
}

/** Methods with many cases are selected more often. */
const FREQUENT_METHODS = [
  'enable',
  'enable',
  'getParameter',
  'getParameter',
  'getParameter',
  'texParameteri',
  'getFramebufferAttachmentParameter',
]

export function addSingleCall(builder: SequenceBuilder): void {
  const signatures = builder.version === 1 ? WEBGL1_SIGNATURES : WEBGL2_SIGNATURES
  const methodName = builder.pick(builder.pickBoolean(0.2) ? FREQUENT_METHODS : Object.keys(signatures))
  const signature = signatures[methodName]
  const args =
    typeof signature === 'function'
      ? signature(builder)
      : signature.map((parameter) => pickArgument(builder, parameter))
  builder.addCall(methodName, ...args)
}
