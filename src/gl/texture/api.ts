import * as GL from '../constants/index.ts'
import { Dirty } from '../core/context-base.ts'
import { float, instance, int, nullable, uint } from '../core/idl.ts'
import { type ApiPart, defineMethod, GETTER } from '../method.ts'
import { defineCreate, defineDelete, defineIs } from '../object-methods.ts'
import {
  BINDING_PARAMETERS,
  bindSampler,
  bindTexture,
  setActiveTexture,
  setPixelStore,
  unbindSampler,
  unbindTexture,
} from './bindings.ts'
import { listCompressedFormats } from './compressed.ts'
import { WEBGL1_IMAGE_METHODS, WEBGL2_IMAGE_METHODS } from './image-methods.ts'
import { generateMipmap } from './levels.ts'
import { getSamplerParameter, getTextureParameter, setSamplerParameter, setTextureParameter } from './parameters.ts'
import { GlSampler, GlTexture } from './state.ts'

const sampler = instance(GlSampler)
const nullableSampler = nullable(sampler)
const nullableTexture = nullable(instance(GlTexture))

const AFFECTS_NO_DRAW = { dirty: Dirty.None }
const AFFECTS_TEXTURES = { dirty: Dirty.Textures }

export const TEXTURE_API = {
  webgl1: {
    createTexture: defineCreate(GlTexture),
    deleteTexture: defineDelete(GlTexture, unbindTexture),
    isTexture: defineIs(GlTexture),
    activeTexture: defineMethod([uint], setActiveTexture, AFFECTS_NO_DRAW),
    bindTexture: defineMethod([uint, nullableTexture], bindTexture, AFFECTS_TEXTURES),
    pixelStorei: defineMethod([uint, int], setPixelStore, AFFECTS_NO_DRAW),
    texParameteri: defineMethod([uint, uint, int], setTextureParameter, AFFECTS_TEXTURES),
    texParameterf: defineMethod([uint, uint, float], setTextureParameter, AFFECTS_TEXTURES),
    getTexParameter: defineMethod([uint, uint], getTextureParameter, GETTER),
    generateMipmap: defineMethod([uint], generateMipmap),
    ...WEBGL1_IMAGE_METHODS,
  },
  webgl2: {
    createSampler: defineCreate(GlSampler),
    deleteSampler: defineDelete(GlSampler, unbindSampler),
    isSampler: defineIs(GlSampler, ({ isDeleted }) => !isDeleted),
    bindSampler: defineMethod([uint, nullableSampler], bindSampler, AFFECTS_TEXTURES),
    samplerParameteri: defineMethod([sampler, uint, int], setSamplerParameter, AFFECTS_TEXTURES),
    samplerParameterf: defineMethod([sampler, uint, float], setSamplerParameter, AFFECTS_TEXTURES),
    getSamplerParameter: defineMethod([sampler, uint], getSamplerParameter, GETTER),
    ...WEBGL2_IMAGE_METHODS,
  },
  parameters: { ...BINDING_PARAMETERS, [GL.COMPRESSED_TEXTURE_FORMATS]: { get: listCompressedFormats } },
} satisfies ApiPart
