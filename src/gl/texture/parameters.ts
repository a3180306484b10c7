// The parameters of texture and sampler objects, and their translation to the device's sampler state.

import { LIMITS } from '../../base/limits.ts'
import type { AddressMode, Sampler } from '../../base/sampler.ts'
import { COMPARE_FUNCTIONS } from '../../base/values.ts'
import { DEFAULT_SAMPLER } from '../../device/texture/unit.ts'
import { EXTENSIONS } from '../constants/extensions.ts'
import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { Dirty, type Feature, type Gated } from '../core/context-base.ts'
import { checkRange, throwInvalidEnum } from '../core/error.ts'
import type { GlSampler, GlTexture, SamplerParameters } from './state.ts'
import { getBoundTexture } from './targets.ts'

const MAG_FILTERS: Record<GLenum, Sampler['magFilter']> = { [GL.NEAREST]: 'nearest', [GL.LINEAR]: 'linear' }

const MIN_FILTERS: Record<GLenum, Pick<Sampler, 'minFilter' | 'mipmapFilter'>> = {
  [GL.NEAREST]: { minFilter: 'nearest', mipmapFilter: 'none' },
  [GL.LINEAR]: { minFilter: 'linear', mipmapFilter: 'none' },
  [GL.NEAREST_MIPMAP_NEAREST]: { minFilter: 'nearest', mipmapFilter: 'nearest' },
  [GL.LINEAR_MIPMAP_NEAREST]: { minFilter: 'linear', mipmapFilter: 'nearest' },
  [GL.NEAREST_MIPMAP_LINEAR]: { minFilter: 'nearest', mipmapFilter: 'linear' },
  [GL.LINEAR_MIPMAP_LINEAR]: { minFilter: 'linear', mipmapFilter: 'linear' },
}

const WRAP_MODES: Record<GLenum, AddressMode> = {
  [GL.REPEAT]: 'repeat',
  [GL.MIRRORED_REPEAT]: 'mirror-repeat',
  [GL.CLAMP_TO_EDGE]: 'clamp-to-edge',
}

/** Anisotropy applies only if both filters are linear. A NaN level of detail counts as 0. */
export function toDeviceSampler(parameters: SamplerParameters): Sampler {
  const { minFilter, mipmapFilter } = MIN_FILTERS[parameters.minFilter]
  const magFilter = MAG_FILTERS[parameters.magFilter]
  const isLinear = minFilter === 'linear' && magFilter === 'linear'
  return {
    ...DEFAULT_SAMPLER,
    magFilter,
    minFilter,
    mipmapFilter,
    addressModeU: WRAP_MODES[parameters.wrapS],
    addressModeV: WRAP_MODES[parameters.wrapT],
    addressModeW: WRAP_MODES[parameters.wrapR],
    maxAnisotropy: isLinear ? Math.floor(parameters.maxAnisotropy) : 1,
    lodMinClamp: parameters.minLod || 0,
    lodMaxClamp: parameters.maxLod || 0,
    compare: parameters.compareMode === GL.NONE ? null : COMPARE_FUNCTIONS[parameters.compareFunction - GL.NEVER],
  }
}

interface Parameter<Target> extends Gated {
  get(object: Target): number | boolean
  /** Absent if the parameter is read-only. */
  set?(object: Target, value: number): void
}

const WEBGL2: Feature[] = ['webgl2']

/** Rounds a float parameter to the nearest GLint. */
const toInteger = (value: number): number => Math.max(-0x80000000, Math.min(Math.round(value), 0x7fffffff)) | 0

/** `convert` validates a value, and returns what is stored. */
function defineSamplerParameter(
  field: keyof SamplerParameters,
  convert: (value: number) => number,
  requires?: Feature[],
): Parameter<GlTexture | GlSampler> {
  return {
    requires,
    get: ({ parameters }) => parameters[field],
    set(object, value) {
      const converted = convert(value)
      if (converted !== object.parameters[field]) object.parameters = { ...object.parameters, [field]: converted }
    },
  }
}

function defineEnumParameter(
  field: keyof SamplerParameters,
  isValid: (value: GLenum) => unknown,
  requires?: Feature[],
) {
  const convert = (value: GLenum): GLenum => (isValid(value) ? value : throwInvalidEnum('param', value >>> 0))
  return defineSamplerParameter(field, (value) => convert(toInteger(value)), requires)
}

function checkAnisotropy(value: number): number {
  checkRange('param', value, 1, LIMITS.maxAnisotropy)
  return value
}

// biome-ignore format: one parameter a line
const SAMPLER_PARAMETERS: Record<GLenum, Parameter<GlTexture | GlSampler>> = {
  [GL.TEXTURE_MIN_FILTER]: defineEnumParameter('minFilter', (value) => MIN_FILTERS[value]),
  [GL.TEXTURE_MAG_FILTER]: defineEnumParameter('magFilter', (value) => MAG_FILTERS[value]),
  [GL.TEXTURE_WRAP_S]: defineEnumParameter('wrapS', (value) => WRAP_MODES[value]),
  [GL.TEXTURE_WRAP_T]: defineEnumParameter('wrapT', (value) => WRAP_MODES[value]),
  [GL.TEXTURE_WRAP_R]: defineEnumParameter('wrapR', (value) => WRAP_MODES[value], WEBGL2),
  [GL.TEXTURE_COMPARE_MODE]: defineEnumParameter('compareMode', (value) => value === GL.NONE || value === GL.COMPARE_REF_TO_TEXTURE, WEBGL2),
  [GL.TEXTURE_COMPARE_FUNC]: defineEnumParameter('compareFunction', (value) => COMPARE_FUNCTIONS[value - GL.NEVER], WEBGL2),
  [GL.TEXTURE_MIN_LOD]: defineSamplerParameter('minLod', Math.fround, WEBGL2),
  [GL.TEXTURE_MAX_LOD]: defineSamplerParameter('maxLod', Math.fround, WEBGL2),
  [EXTENSIONS.EXT_texture_filter_anisotropic.constants.TEXTURE_MAX_ANISOTROPY_EXT]:
    defineSamplerParameter('maxAnisotropy', checkAnisotropy, ['EXT_texture_filter_anisotropic']),
}

const defineLevelParameter = (field: 'baseLevel' | 'maxLevel'): Parameter<GlTexture> => ({
  requires: WEBGL2,
  get: (texture) => texture[field],
  set(texture, value) {
    checkRange('param', toInteger(value), 0)
    texture[field] = toInteger(value)
    texture.samplings = null
  },
})

const TEXTURE_PARAMETERS: Record<GLenum, Parameter<GlTexture>> = {
  ...SAMPLER_PARAMETERS,
  [GL.TEXTURE_BASE_LEVEL]: defineLevelParameter('baseLevel'),
  [GL.TEXTURE_MAX_LEVEL]: defineLevelParameter('maxLevel'),
  [GL.TEXTURE_IMMUTABLE_FORMAT]: { requires: WEBGL2, get: (texture) => texture.immutableLevelCount > 0 },
  [GL.TEXTURE_IMMUTABLE_LEVELS]: { requires: WEBGL2, get: (texture) => texture.immutableLevelCount },
}

export function setTextureParameter(context: Context, target: GLenum, pname: GLenum, value: number): void {
  const texture = getBoundTexture(context, target)
  const { set = throwInvalidEnum('pname', pname) } = context.lookUpEnum(TEXTURE_PARAMETERS, 'pname', pname)
  set(texture, value)
  // The range of levels affects the completeness of framebuffers.
  if (!texture.samplings) context.dirty = Dirty.All
}

export function getTextureParameter(context: Context, target: GLenum, pname: GLenum): number | boolean {
  const texture = getBoundTexture(context, target)
  return context.lookUpEnum(TEXTURE_PARAMETERS, 'pname', pname).get(texture)
}

export function setSamplerParameter(context: Context, sampler: GlSampler, pname: GLenum, value: number): void {
  context.checkObject(sampler)
  context.lookUpEnum(SAMPLER_PARAMETERS, 'pname', pname).set?.(sampler, value)
}

export function getSamplerParameter(context: Context, sampler: GlSampler, pname: GLenum): number | boolean {
  context.checkObject(sampler)
  return context.lookUpEnum(SAMPLER_PARAMETERS, 'pname', pname).get(sampler)
}
