// The textures of a draw: completeness, and the errors that depend on the program and the framebuffer.

import type { SampledTexture } from '../../device/texture/unit.ts'
import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { throwInvalidOperation } from '../core/error.ts'
import { type DrawTarget, hasFeedbackLoop } from '../framebuffer/resolve.ts'
import type { Executable, SamplerInput } from '../program/state.ts'
import type { InternalFormat } from './formats.ts'
import { findBaseFaces, findMipChain, getBaseLevel } from './mip-chain.ts'
import { toDeviceSampler } from './parameters.ts'
import { type GlTexture, getImageTexture, initializeImage, type SamplerParameters, type Sampling } from './state.ts'
import { isPowerOfTwoSize } from './targets.ts'

function getSamplerType(
  { isColor, isInteger, componentType }: InternalFormat,
  { compareMode }: SamplerParameters,
): Sampling['samplerType'] {
  if (!isColor && compareMode !== GL.NONE) return 'shadow'
  return !isInteger ? 'float' : componentType === GL.INT ? 'int' : 'uint'
}

/** The texture behind each binding but the placeholders, and the number of the binding's first level. */
export const bindingSources = new WeakMap<SampledTexture, { texture: GlTexture; firstLevel: number }>()

/** Null if the texture is incomplete with these parameters. */
function computeSampling(context: Context, texture: GlTexture, parameters: SamplerParameters): Sampling | null {
  const baseFaces = findBaseFaces(texture)
  if (!baseFaces) return null
  const [base] = baseFaces
  const { format } = base
  const state = toDeviceSampler(parameters)
  const usesMipmaps = state.mipmapFilter !== 'none'
  const isFiltered = [state.magFilter, state.minFilter, state.mipmapFilter].includes('linear')
  const isShadow = !format.isColor && state.compare !== null
  const isFilterable = format.isColor ? format.isFilterable(context) : isShadow || context.version === 1
  if (isFiltered && !isFilterable) return null
  const isClamped = parameters.wrapS === GL.CLAMP_TO_EDGE && parameters.wrapT === GL.CLAMP_TO_EDGE
  if (context.version === 1 && !isPowerOfTwoSize(base) && (usesMipmaps || !isClamped)) return null
  const chain = usesMipmaps ? findMipChain(texture) : [baseFaces]
  const firstLevel = getBaseLevel(texture)
  if (!chain || (texture.immutableLevelCount === 0 && firstLevel > texture.maxLevel)) return null

  for (const image of chain.flat()) initializeImage(context.device, image)
  const [baseTexture, ...mipTextures] = chain.map(([image]) => getImageTexture(image))
  return {
    sampled: { texture: baseTexture, mipTextures, sampler: context.device.getSampler(state) },
    samplerType: getSamplerType(format, parameters),
    firstLevel,
    lastLevel: firstLevel + mipTextures.length,
  }
}

function getSampling(context: Context, texture: GlTexture, parameters: SamplerParameters): Sampling | null {
  // An extension can make a format filterable.
  const featureCount = context.features.size
  if (texture.samplings?.featureCount !== featureCount)
    texture.samplings = { featureCount, byParameters: new WeakMap() }
  const { byParameters } = texture.samplings
  let sampling = byParameters.get(parameters)
  if (sampling === undefined) {
    sampling = computeSampling(context, texture, parameters)
    byParameters.set(parameters, sampling)
    if (sampling) bindingSources.set(sampling.sampled, { texture, firstLevel: sampling.firstLevel })
  }
  return sampling
}

/** One texel of (0, 0, 0, 1). A comparison with it fails. */
function getPlaceholder(
  { device, textures }: Context,
  { type, dimension, baseType, shadow }: SamplerInput,
): SampledTexture {
  let placeholder = textures.placeholders.get(type)
  if (!placeholder) {
    const format = shadow ? 'depth32float' : baseType === 'float' ? 'rgb8unorm' : 'rgb8uint'
    const texture = device.createTexture({
      kind: dimension,
      format,
      width: 1,
      height: 1,
      depth: dimension === 'cube' ? 6 : 1,
    })
    placeholder = {
      texture: textures.placeholderResources.add(texture),
      sampler: device.getSampler({ compare: 'never' }),
    }
    textures.placeholders.set(type, placeholder)
  }
  return placeholder
}

/** Undefined if the sampler's texture is absent or incomplete. */
function resolveSampler(context: Context, input: SamplerInput, target: DrawTarget): SampledTexture | undefined {
  const { textures, sampler } = context.textures.units[input.unit]
  const texture = textures[input.dimension]
  if (!texture) return undefined
  const { parameters } = sampler ?? texture
  const sampling = getSampling(context, texture, parameters)
  // An incomplete texture's format must match the sampler too.
  const baseFormat = sampling ? undefined : texture.getImage(getBaseLevel(texture))?.format
  const requiredType = sampling?.samplerType ?? (baseFormat && getSamplerType(baseFormat, parameters))
  const samplerType = input.shadow ? 'shadow' : input.baseType
  if (requiredType && requiredType !== samplerType)
    throwInvalidOperation(`a ${samplerType} sampler reads unit ${input.unit}, which needs a ${requiredType} sampler`)
  if (!sampling) return undefined
  if (hasFeedbackLoop(target, texture, sampling.firstLevel, sampling.lastLevel))
    throwInvalidOperation(`the texture of unit ${input.unit} forms a feedback loop with the framebuffer`)
  return sampling.sampled
}

const previousResults = new WeakMap<Executable, SampledTexture[]>()

/** In the order of `executable.samplers`. It returns the same array as for this program's last draw if nothing changed. */
export function resolveTextures(context: Context, executable: Executable, target: DrawTarget): SampledTexture[] {
  const { samplers, activeSamplers } = executable
  if (activeSamplers.length > samplers.length)
    for (const input of activeSamplers) resolveSampler(context, input, target)
  const previous = previousResults.get(executable)
  let result = previous ?? []
  for (let index = 0; index < samplers.length; index++) {
    const sampled = resolveSampler(context, samplers[index], target) ?? getPlaceholder(context, samplers[index])
    if (result[index] === sampled) continue
    if (result === previous) result = previous.slice()
    result[index] = sampled
  }
  if (result !== previous) previousResults.set(executable, result)
  return result
}
