// Texture units, what is bound to them, and the pixel storage parameters.

import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import type { Feature, Gated } from '../core/context-base.ts'
import { checkRange, formatEnum, throwInvalidEnum, throwInvalidOperation, throwInvalidValue } from '../core/error.ts'
import type { ParameterTable } from '../method.ts'
import type { PixelStore } from './pixel-store.ts'
import type { GlSampler, GlTexture, TextureState } from './state.ts'
import { TEXTURE_TARGETS } from './targets.ts'

export function setActiveTexture({ textures }: Context, unit: GLenum): void {
  const index = unit - GL.TEXTURE0
  if (index < 0 || index >= textures.units.length) throwInvalidEnum('texture', unit)
  textures.activeUnitIndex = index
}

export function bindTexture(context: Context, target: GLenum, texture: GlTexture | null): void {
  context.checkObject(texture)
  if (texture?.target && texture.target !== target)
    throwInvalidOperation(`target is ${formatEnum(target)}, but the texture's is ${formatEnum(texture.target)}`)
  const { kind } = context.lookUpEnum(TEXTURE_TARGETS, 'target', target)
  context.textures.activeUnit.textures[kind] = texture
  if (!texture) return
  texture.target = target
  texture.kind = kind
  texture.hasBeenBound = true
}

export function unbindTexture(context: Context, texture: GlTexture): void {
  if (!texture.target) return
  context.framebuffers.detach(texture)
  const { kind } = texture
  for (const { textures } of context.textures.units) if (textures[kind] === texture) textures[kind] = null
}

export function bindSampler(context: Context, unitIndex: number, sampler: GlSampler | null): void {
  const { units } = context.textures
  context.checkObject(sampler)
  checkRange('unit', unitIndex, 0, units.length - 1)
  units[unitIndex].sampler = sampler
}

export function unbindSampler(context: Context, sampler: GlSampler): void {
  for (const unit of context.textures.units) if (unit.sampler === sampler) unit.sampler = null
}

interface StoreParameter extends Gated {
  get(context: Context): unknown
  set(state: TextureState, value: number): void
}

const WEBGL2: Feature[] = ['webgl2']

function defineLayoutParameter(direction: 'pack' | 'unpack', field: keyof PixelStore): StoreParameter {
  return {
    requires: field === 'alignment' ? undefined : WEBGL2,
    get: ({ textures }) => textures[direction][field],
    set(state, value) {
      checkRange('param', value, 0)
      if (field === 'alignment' && ![1, 2, 4, 8].includes(value))
        throwInvalidValue(`param is ${value}, and must be 1, 2, 4 or 8`)
      state[direction][field] = value
    },
  }
}

const defineFlagParameter = (field: 'unpackFlipY' | 'unpackPremultiplyAlpha'): StoreParameter => ({
  get: ({ textures }) => textures[field],
  set(state, value) {
    state[field] = value !== 0
  },
})

const STORE_PARAMETERS: Record<GLenum, StoreParameter> = {
  [GL.PACK_ALIGNMENT]: defineLayoutParameter('pack', 'alignment'),
  [GL.PACK_ROW_LENGTH]: defineLayoutParameter('pack', 'rowLength'),
  [GL.PACK_SKIP_PIXELS]: defineLayoutParameter('pack', 'skipPixels'),
  [GL.PACK_SKIP_ROWS]: defineLayoutParameter('pack', 'skipRows'),
  [GL.UNPACK_ALIGNMENT]: defineLayoutParameter('unpack', 'alignment'),
  [GL.UNPACK_ROW_LENGTH]: defineLayoutParameter('unpack', 'rowLength'),
  [GL.UNPACK_IMAGE_HEIGHT]: defineLayoutParameter('unpack', 'imageHeight'),
  [GL.UNPACK_SKIP_PIXELS]: defineLayoutParameter('unpack', 'skipPixels'),
  [GL.UNPACK_SKIP_ROWS]: defineLayoutParameter('unpack', 'skipRows'),
  [GL.UNPACK_SKIP_IMAGES]: defineLayoutParameter('unpack', 'skipImages'),
  [GL.UNPACK_FLIP_Y_WEBGL]: defineFlagParameter('unpackFlipY'),
  [GL.UNPACK_PREMULTIPLY_ALPHA_WEBGL]: defineFlagParameter('unpackPremultiplyAlpha'),
  [GL.UNPACK_COLORSPACE_CONVERSION_WEBGL]: {
    get: ({ textures }) => textures.unpackColorSpaceConversion,
    set(state, value) {
      if (value !== GL.NONE && value !== GL.BROWSER_DEFAULT_WEBGL)
        throwInvalidValue(`param is ${value}, and must be NONE or BROWSER_DEFAULT_WEBGL`)
      state.unpackColorSpaceConversion = value
    },
  },
}

export function setPixelStore(context: Context, pname: GLenum, value: number): void {
  context.lookUpEnum(STORE_PARAMETERS, 'pname', pname).set(context.textures, value)
}

export const BINDING_PARAMETERS: ParameterTable = {
  ...STORE_PARAMETERS,
  ...Object.fromEntries(
    Object.values(TEXTURE_TARGETS).map(({ binding, kind, requires }) => [
      binding,
      { requires, get: ({ textures }: Context) => textures.activeUnit.textures[kind]?.handle ?? null },
    ]),
  ),
  [GL.ACTIVE_TEXTURE]: { get: ({ textures }) => GL.TEXTURE0 + textures.activeUnitIndex },
  [GL.SAMPLER_BINDING]: { requires: WEBGL2, get: ({ textures }) => textures.activeUnit.sampler?.handle ?? null },
}
