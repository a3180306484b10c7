// The internal formats of textures and renderbuffers.

import type { DeviceFormat } from '../../device/texture/format.ts'
import { EXTENSIONS } from '../constants/extensions.ts'
import * as GL from '../constants/index.ts'
import type { Feature } from '../core/context-base.ts'

/** Whether a format has a capability in a context. */
export type Capability = (context: { readonly features: ReadonlySet<Feature> }) => boolean

export interface InternalFormat {
  /** The sized or compressed enum. */
  readonly sizedFormat: GLenum
  /** RED, RG, RGB, RGBA, LUMINANCE, ALPHA, LUMINANCE_ALPHA, DEPTH_COMPONENT, DEPTH_STENCIL or STENCIL_INDEX8. */
  readonly baseFormat: GLenum
  /** The format of its color, or else of its depth, or else of its stencil. */
  readonly deviceFormat: DeviceFormat
  /** UNSIGNED_NORMALIZED, SIGNED_NORMALIZED, FLOAT, INT or UNSIGNED_INT. For depth and stencil, that of depth. */
  readonly componentType: GLenum
  /** Red, green, blue and alpha. Luminance counts as red. All are 0 for a compressed format. */
  readonly colorBits: readonly [number, number, number, number]
  readonly depthBits: number
  /** 0 or 8. Stencil is always a `stencil8` device texture. */
  readonly stencilBits: number
  readonly isColor: boolean
  /** For a color format. */
  readonly isInteger: boolean
  readonly isSrgb: boolean
  readonly isCompressed: boolean
  /** The values of `type` with which it can be uploaded. The first one is its own. */
  readonly uploadTypes: readonly GLenum[]
  /** Whether texture methods accept `sizedFormat`. */
  readonly isTextureFormat: Capability
  /** Whether `renderbufferStorage` accepts `sizedFormat`. */
  readonly isRenderbufferFormat: Capability
  /** Whether a texture image of this format is color-, depth- or stencil-renderable. */
  readonly isRenderable: Capability
  readonly isFilterable: Capability
}

const requireAny =
  (...required: Feature[]): Capability =>
  ({ features }) =>
    required.some((feature) => features.has(feature))

const ALWAYS: Capability = () => true
const NEVER: Capability = () => false
const WEBGL2 = requireAny('webgl2')

export const HALF_FLOAT_OES = EXTENSIONS.OES_texture_half_float.constants.HALF_FLOAT_OES

/** The effective formats of unsized luminance and alpha images. No method accepts these enums. */
export const LEGACY_FORMATS = {
  ALPHA8: 0x803c,
  LUMINANCE8: 0x8040,
  LUMINANCE8_ALPHA8: 0x8045,
  ALPHA32F: 0x8816,
  LUMINANCE32F: 0x8818,
  LUMINANCE_ALPHA32F: 0x8819,
  ALPHA16F: 0x881c,
  LUMINANCE16F: 0x881e,
  LUMINANCE_ALPHA16F: 0x881f,
} as const

const BASE_FORMATS: Record<string, GLenum> = {
  r: GL.RED,
  rg: GL.RG,
  rgb: GL.RGB,
  rgba: GL.RGBA,
  l: GL.LUMINANCE,
  a: GL.ALPHA,
  la: GL.LUMINANCE_ALPHA,
}

function getComponentType(deviceFormat: DeviceFormat): GLenum {
  if (deviceFormat.endsWith('float')) return GL.FLOAT
  if (deviceFormat.endsWith('int')) return deviceFormat.endsWith('uint') ? GL.UNSIGNED_INT : GL.INT
  return deviceFormat.endsWith('snorm') ? GL.SIGNED_NORMALIZED : GL.UNSIGNED_NORMALIZED
}

type Overrides = Partial<InternalFormat>

/** By default a color format of WebGL 2, whose channels and bit counts are those in the name of `deviceFormat`. */
function describeFormat(
  sizedFormat: GLenum,
  deviceFormat: DeviceFormat,
  uploadTypes: readonly GLenum[],
  overrides: Overrides = {},
): InternalFormat {
  const [, channels, bitCount] = /^([a-z]+)(\d+)/.exec(deviceFormat) as string[]
  const getBits = (channel: string): number => (channels.replace('l', 'r').includes(channel) ? Number(bitCount) : 0)
  const isInteger = deviceFormat.endsWith('int')
  const { isRenderable = WEBGL2 } = overrides
  return {
    sizedFormat,
    baseFormat: BASE_FORMATS[channels],
    deviceFormat,
    componentType: getComponentType(deviceFormat),
    colorBits: [getBits('r'), getBits('g'), getBits('b'), getBits('a')],
    depthBits: 0,
    stencilBits: 0,
    isColor: true,
    isInteger,
    isSrgb: deviceFormat.endsWith('srgb'),
    isCompressed: false,
    uploadTypes,
    isTextureFormat: WEBGL2,
    isRenderbufferFormat: isRenderable,
    isRenderable,
    isFilterable: isInteger ? NEVER : ALWAYS,
    ...overrides,
  }
}

const SAMPLED_ONLY: Overrides = { isRenderable: NEVER }

/** The formats with one to four channels of one type. */
function describeFamily(
  sizedFormats: readonly [r: GLenum, rg: GLenum, rgb: GLenum, rgba: GLenum],
  suffix: string,
  uploadTypes: readonly GLenum[],
  shared: Overrides = {},
  byChannels: { rgb: Overrides; rgba?: Overrides } = { rgb: SAMPLED_ONLY },
): InternalFormat[] {
  return sizedFormats.map((sizedFormat, index) => {
    const channels = 'rgba'.slice(0, index + 1)
    const overrides = { ...shared, ...byChannels[channels as keyof typeof byChannels] }
    return describeFormat(sizedFormat, (channels + suffix) as DeviceFormat, uploadTypes, overrides)
  })
}

function describeLegacyFamily(sizedFormats: readonly GLenum[], suffix: string, isFilterable: Capability) {
  const overrides = { isTextureFormat: NEVER, isRenderable: NEVER, isFilterable }
  return ['l', 'a', 'la'].map((channels, index) =>
    describeFormat(sizedFormats[index], (channels + suffix) as DeviceFormat, [], overrides),
  )
}

const describePacking = (...colorBits: [number, number, number, number]): Overrides => ({
  baseFormat: colorBits[3] ? GL.RGBA : GL.RGB,
  colorBits,
})

function describeDepthStencil(depthBits: number, stencilBits: number, isRenderbufferFormat = WEBGL2): Overrides {
  const baseFormat = !depthBits ? GL.STENCIL_INDEX8 : stencilBits ? GL.DEPTH_STENCIL : GL.DEPTH_COMPONENT
  const aspects: Overrides = { baseFormat, depthBits, stencilBits, colorBits: [0, 0, 0, 0], isColor: false }
  return { ...aspects, isRenderable: ALWAYS, isRenderbufferFormat }
}

/** `deviceFormats` is in the order of the extension's enums. */
function describeCompressedFamily(extension: keyof typeof EXTENSIONS, deviceFormats: DeviceFormat[]): InternalFormat[] {
  return Object.values(EXTENSIONS[extension].constants).map((sizedFormat, index) => {
    const deviceFormat = deviceFormats[index]
    const [, colors, alpha] = /-(rg?b?)(?:8?(a))?/.exec(deviceFormat) as string[]
    return {
      ...describeFormat(sizedFormat, 'rgba8unorm', [], SAMPLED_ONLY),
      deviceFormat,
      baseFormat: BASE_FORMATS[colors + (alpha ?? '')],
      componentType: getComponentType(deviceFormat),
      colorBits: [0, 0, 0, 0],
      isSrgb: deviceFormat.endsWith('srgb'),
      isCompressed: true,
      isTextureFormat: requireAny(extension),
    }
  })
}

const NORM16 = EXTENSIONS.EXT_texture_norm16.constants
const HAS_NORM16 = requireAny('EXT_texture_norm16')
const RENDERS_FLOAT = requireAny('EXT_color_buffer_float')
const RENDERS_HALF = requireAny('EXT_color_buffer_float', 'EXT_color_buffer_half_float')
const FILTERS_FLOAT = requireAny('OES_texture_float_linear')
const FILTERS_HALF = requireAny('webgl2', 'OES_texture_half_float_linear')
const UNSIZED_IN_WEBGL1: Overrides = { isRenderable: ALWAYS, isRenderbufferFormat: WEBGL2 }
const LEGACY = LEGACY_FORMATS

// biome-ignore format: one format or family a line
const FORMAT_LIST: readonly InternalFormat[] = [
  ...describeFamily([GL.R8, GL.RG8, GL.RGB8, GL.RGBA8], '8unorm', [GL.UNSIGNED_BYTE], {}, { rgb: UNSIZED_IN_WEBGL1, rgba: UNSIZED_IN_WEBGL1 }),
  ...describeFamily([GL.R8_SNORM, GL.RG8_SNORM, GL.RGB8_SNORM, GL.RGBA8_SNORM], '8snorm', [GL.BYTE], SAMPLED_ONLY),
  ...describeFamily([GL.R8UI, GL.RG8UI, GL.RGB8UI, GL.RGBA8UI], '8uint', [GL.UNSIGNED_BYTE]),
  ...describeFamily([GL.R8I, GL.RG8I, GL.RGB8I, GL.RGBA8I], '8sint', [GL.BYTE]),
  ...describeFamily([GL.R16UI, GL.RG16UI, GL.RGB16UI, GL.RGBA16UI], '16uint', [GL.UNSIGNED_SHORT]),
  ...describeFamily([GL.R16I, GL.RG16I, GL.RGB16I, GL.RGBA16I], '16sint', [GL.SHORT]),
  ...describeFamily([GL.R32UI, GL.RG32UI, GL.RGB32UI, GL.RGBA32UI], '32uint', [GL.UNSIGNED_INT]),
  ...describeFamily([GL.R32I, GL.RG32I, GL.RGB32I, GL.RGBA32I], '32sint', [GL.INT]),
  ...describeFamily([NORM16.R16_EXT, NORM16.RG16_EXT, NORM16.RGB16_EXT, NORM16.RGBA16_EXT], '16unorm', [GL.UNSIGNED_SHORT], { isTextureFormat: HAS_NORM16, isRenderable: HAS_NORM16 }),
  ...describeFamily([NORM16.R16_SNORM_EXT, NORM16.RG16_SNORM_EXT, NORM16.RGB16_SNORM_EXT, NORM16.RGBA16_SNORM_EXT], '16snorm', [GL.SHORT], { isTextureFormat: HAS_NORM16, ...SAMPLED_ONLY }),
  ...describeFamily([GL.R16F, GL.RG16F, GL.RGB16F, GL.RGBA16F], '16float', [GL.HALF_FLOAT, GL.FLOAT], { isRenderable: (context) => WEBGL2(context) && RENDERS_HALF(context), isFilterable: FILTERS_HALF }, {
    rgb: { isRenderable: (context) => !WEBGL2(context) && RENDERS_HALF(context) },
    rgba: { isRenderable: RENDERS_HALF },
  }),
  ...describeFamily([GL.R32F, GL.RG32F, GL.RGB32F, GL.RGBA32F], '32float', [GL.FLOAT], { isRenderable: RENDERS_FLOAT, isFilterable: FILTERS_FLOAT }, {
    rgb: { isRenderable: requireAny('WEBGL_color_buffer_float'), isRenderbufferFormat: NEVER },
    rgba: { isRenderable: requireAny('EXT_color_buffer_float', 'WEBGL_color_buffer_float') },
  }),
  describeFormat(GL.SRGB8, 'rgb8unorm-srgb', [GL.UNSIGNED_BYTE], SAMPLED_ONLY),
  describeFormat(GL.SRGB8_ALPHA8, 'rgba8unorm-srgb', [GL.UNSIGNED_BYTE], { isRenderable: requireAny('webgl2', 'EXT_sRGB') }),
  describeFormat(GL.RGB565, 'rgb565unorm', [GL.UNSIGNED_SHORT_5_6_5, GL.UNSIGNED_BYTE], { ...describePacking(5, 6, 5, 0), isRenderable: ALWAYS }),
  describeFormat(GL.RGBA4, 'rgba4unorm', [GL.UNSIGNED_SHORT_4_4_4_4, GL.UNSIGNED_BYTE], { isRenderable: ALWAYS }),
  describeFormat(GL.RGB5_A1, 'rgb5a1unorm', [GL.UNSIGNED_SHORT_5_5_5_1, GL.UNSIGNED_BYTE, GL.UNSIGNED_INT_2_10_10_10_REV], { ...describePacking(5, 5, 5, 1), isRenderable: ALWAYS }),
  describeFormat(GL.RGB10_A2, 'rgb10a2unorm', [GL.UNSIGNED_INT_2_10_10_10_REV], describePacking(10, 10, 10, 2)),
  describeFormat(GL.RGB10_A2UI, 'rgb10a2uint', [GL.UNSIGNED_INT_2_10_10_10_REV], describePacking(10, 10, 10, 2)),
  describeFormat(GL.R11F_G11F_B10F, 'rg11b10ufloat', [GL.UNSIGNED_INT_10F_11F_11F_REV, GL.HALF_FLOAT, GL.FLOAT], { ...describePacking(11, 11, 10, 0), isRenderable: RENDERS_FLOAT }),
  describeFormat(GL.RGB9_E5, 'rgb9e5ufloat', [GL.UNSIGNED_INT_5_9_9_9_REV, GL.HALF_FLOAT, GL.FLOAT], SAMPLED_ONLY),
  ...describeLegacyFamily([LEGACY.LUMINANCE8, LEGACY.ALPHA8, LEGACY.LUMINANCE8_ALPHA8], '8unorm', ALWAYS),
  ...describeLegacyFamily([LEGACY.LUMINANCE16F, LEGACY.ALPHA16F, LEGACY.LUMINANCE_ALPHA16F], '16float', FILTERS_HALF),
  ...describeLegacyFamily([LEGACY.LUMINANCE32F, LEGACY.ALPHA32F, LEGACY.LUMINANCE_ALPHA32F], '32float', FILTERS_FLOAT),

  describeFormat(GL.DEPTH_COMPONENT16, 'depth16unorm', [GL.UNSIGNED_SHORT, GL.UNSIGNED_INT], describeDepthStencil(16, 0, ALWAYS)),
  describeFormat(GL.DEPTH_COMPONENT24, 'depth24plus', [GL.UNSIGNED_INT], describeDepthStencil(24, 0)),
  describeFormat(GL.DEPTH_COMPONENT32F, 'depth32float', [GL.FLOAT], describeDepthStencil(32, 0)),
  describeFormat(GL.DEPTH24_STENCIL8, 'depth24plus', [GL.UNSIGNED_INT_24_8], describeDepthStencil(24, 8)),
  describeFormat(GL.DEPTH32F_STENCIL8, 'depth32float', [GL.FLOAT_32_UNSIGNED_INT_24_8_REV], describeDepthStencil(32, 8)),
  describeFormat(GL.STENCIL_INDEX8, 'stencil8', [], { ...describeDepthStencil(0, 8, ALWAYS), componentType: GL.UNSIGNED_INT, isTextureFormat: NEVER }),

  ...describeCompressedFamily('WEBGL_compressed_texture_s3tc', ['bc1-rgb-unorm', 'bc1-rgba-unorm', 'bc2-rgba-unorm', 'bc3-rgba-unorm']),
  ...describeCompressedFamily('WEBGL_compressed_texture_s3tc_srgb', ['bc1-rgb-unorm-srgb', 'bc1-rgba-unorm-srgb', 'bc2-rgba-unorm-srgb', 'bc3-rgba-unorm-srgb']),
  ...describeCompressedFamily('EXT_texture_compression_rgtc', ['bc4-r-unorm', 'bc4-r-snorm', 'bc5-rg-unorm', 'bc5-rg-snorm']),
  ...describeCompressedFamily('EXT_texture_compression_bptc', ['bc7-rgba-unorm', 'bc7-rgba-unorm-srgb', 'bc6h-rgb-float', 'bc6h-rgb-ufloat']),
  ...describeCompressedFamily('WEBGL_compressed_texture_etc1', ['etc2-rgb8unorm']),
  ...describeCompressedFamily('WEBGL_compressed_texture_etc', [
    'eac-r11unorm', 'eac-r11snorm', 'eac-rg11unorm', 'eac-rg11snorm', 'etc2-rgb8unorm', 'etc2-rgb8unorm-srgb',
    'etc2-rgb8a1unorm', 'etc2-rgb8a1unorm-srgb', 'etc2-rgba8unorm', 'etc2-rgba8unorm-srgb',
  ]),
]

/** By sized or compressed enum. A renderbuffer's unsized DEPTH_STENCIL is not here: it is DEPTH24_STENCIL8. */
export const INTERNAL_FORMATS: Readonly<Record<GLenum, InternalFormat>> = Object.fromEntries(
  FORMAT_LIST.map((format) => [format.sizedFormat, format]),
)
