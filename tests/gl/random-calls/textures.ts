// Generates textures, and the calls that update them.

import type { SequenceBuilder } from './builder.ts'
import { ENUM_GROUPS, getCompressedByteLength, TEXTURE_FORMATS, type TextureFormat } from './enums.ts'
import type { Value } from './sequence.ts'

export interface TextureInfo {
  readonly variable: string
  readonly target: string
  readonly format: TextureFormat
  /** If it is set, it replaces `format`. */
  readonly compressedFormat?: string
  readonly width: number
  readonly height: number
}

const LAYER_COUNT = 3
const CUBE_FACES = ['X', 'Y', 'Z'].flatMap((axis) => [`POSITIVE_${axis}`, `NEGATIVE_${axis}`])

export const isVolume = (target: string): boolean => ENUM_GROUPS.volumeTarget.split(' ').includes(target)

export const listImageTargets = (target: string): string[] =>
  target === 'TEXTURE_CUBE_MAP' ? CUBE_FACES.map((face) => `${target}_${face}`) : [target]

export function addBuffer(builder: SequenceBuilder, target: string, data: Value): string {
  const buffer = builder.addCreation('Buffer')
  builder.addCall('bindBuffer', target, buffer)
  builder.addCall('bufferData', target, data, builder.pickEnum(ENUM_GROUPS.usage))
  return buffer
}

/** Adds the call with `data` as an array, as an array with an offset, or in a pixel unpack buffer. */
function addUpload(builder: SequenceBuilder, name: string, args: Value[], data: Value, bufferArgs: Value[]): void {
  if (builder.version === 1 || data === null || builder.pickBoolean(0.7)) builder.addCall(name, ...args, data)
  else if (builder.pickBoolean()) builder.addCall(name, ...args, data, name.startsWith('compressed') ? 0 : 4)
  else {
    addBuffer(builder, 'PIXEL_UNPACK_BUFFER', data)
    builder.addCall(name, ...args, ...bufferArgs)
    builder.addCall('bindBuffer', 'PIXEL_UNPACK_BUFFER', null)
  }
}

/** Defines an image, or replaces a part of it if there is an `offset`. `size` has two or three dimensions. */
function addImage(
  builder: SequenceBuilder,
  { format: { internalFormat, format, type, array, isDepth }, compressedFormat }: TextureInfo,
  target: string,
  level: number,
  size: number[],
  offset?: number[],
): void {
  const [width, height, depth = 1] = size
  const name = `${offset ? 'Sub' : ''}Image${size.length}D`
  const region = offset ? [...offset, ...size] : [compressedFormat ?? internalFormat, ...size, 0]
  if (compressedFormat) {
    const data = builder.createArray('Uint8Array', getCompressedByteLength(compressedFormat, width, height) * depth)
    const args = [target, level, ...region, ...(offset ? [compressedFormat] : [])]
    addUpload(builder, `compressedTex${name}`, args, data, [data.length, 0])
  } else if (builder.pickBoolean(isDepth ? 0.03 : 0.12)) {
    const hasSize = size.length === 3 || (builder.version === 2 && builder.pickBoolean())
    const image = { image: [width, height * depth], seed: builder.pickInteger(0, 9999) } as const
    builder.addCall(
      `tex${name}`,
      target,
      level,
      ...(hasSize ? region : (offset ?? [internalFormat])),
      format,
      type,
      image,
    )
  } else {
    const isEmpty = !offset && (builder.pickBoolean(0.2) || (isDepth && builder.version === 1))
    const data = isEmpty ? null : builder.createArray(array, 4 * (width + 2) * height * depth)
    addUpload(builder, `tex${name}`, [target, level, ...region, format, type], data, [0])
  }
}

export interface TextureRequest {
  readonly target?: string
  readonly acceptsFormat?: (format: TextureFormat) => boolean
  /** A request for an attachment has one. */
  readonly size?: readonly [width: number, height: number]
}

export function addTexture(builder: SequenceBuilder, request: TextureRequest = {}): TextureInfo {
  const { target = builder.pickEnum(ENUM_GROUPS.textureTarget), acceptsFormat = () => true } = request
  const format = builder.pick(TEXTURE_FORMATS[builder.version].filter(acceptsFormat))
  const isCompressed = !request.size && !format.prefix && builder.pickBoolean(0.2)
  const compressedFormat = isCompressed ? builder.pickEnum(ENUM_GROUPS.compressedFormat) : undefined
  const pickSide = () => builder.pick(isCompressed ? [4, 8, 12] : [1, 4, 5, 8, 16])
  const [width, requestedHeight] = request.size ?? [pickSide(), pickSide()]
  const height = target === 'TEXTURE_CUBE_MAP' ? width : requestedHeight
  const texture = { variable: builder.addCreation('Texture'), target, format, compressedFormat, width, height }
  const size = isVolume(target) ? [width, height, LAYER_COUNT] : [width, height]
  builder.addCall('bindTexture', target, texture.variable)
  if (builder.version === 2 && builder.pickBoolean()) builder.addCall('bindBuffer', 'PIXEL_UNPACK_BUFFER', null)
  if (builder.version === 2 && format.internalFormat !== format.format && builder.pickBoolean(0.4)) {
    const internalFormat = compressedFormat ?? format.internalFormat
    builder.addCall(`texStorage${size.length}D`, target, builder.pick([1, 1, 2, 3]), internalFormat, ...size)
    if (!request.size) addTextureUpdate(builder, texture)
  } else if (builder.version === 2 || size.length === 2) {
    for (const imageTarget of listImageTargets(target)) addImage(builder, texture, imageTarget, 0, size)
  }
  if (builder.pickBoolean(0.3)) builder.addCall('generateMipmap', target)
  else {
    const filter = builder.pickEnum(format.prefix || format.isDepth ? 'NEAREST' : 'NEAREST LINEAR')
    for (const pname of ['TEXTURE_MIN_FILTER', 'TEXTURE_MAG_FILTER'])
      builder.addCall('texParameteri', target, pname, filter)
  }
  return texture
}

export function addTextureUpdate(builder: SequenceBuilder, texture: TextureInfo): void {
  const { variable, target, format, compressedFormat, width, height } = texture
  if (builder.version === 1 && isVolume(target)) return
  const imageTarget = builder.pick(listImageTargets(target))
  const step = compressedFormat ? 4 : 1
  const [x, y] = [width, height].map((side) => step * builder.pickInteger(0, side / step / 2))
  const [layerOffset, layerCount] = isVolume(target) ? [[1], [2]] : [[], []]
  const offset = [x, y, ...layerOffset]
  const source = [builder.pickInteger(-2, 8), builder.pickInteger(-2, 8)]
  builder.addCall('bindTexture', target, variable)
  const choice = builder.pickInteger(0, 5)
  if (choice < 3) addImage(builder, texture, imageTarget, 0, [width - x, height - y, ...layerCount], offset)
  else if (choice === 3) addImage(builder, texture, imageTarget, 1, [width >> 1, height >> 1, ...layerOffset])
  else if (choice === 4 || isVolume(target))
    builder.addCall(`copyTexSubImage${offset.length}D`, imageTarget, 0, ...offset, ...source, width - x, height - y)
  else builder.addCall('copyTexImage2D', imageTarget, 0, format.internalFormat, ...source, width, height, 0)
}

/** A `pname` of a texture or a sampler, and a value for it. */
export function pickTextureParameter(builder: SequenceBuilder): [string, Value] {
  const pname = builder.pickEnum(ENUM_GROUPS.textureParameter)
  if (pname.includes('WRAP')) return [pname, builder.pickEnum(ENUM_GROUPS.wrap)]
  if (pname.includes('FILTER')) return [pname, builder.pickEnum(ENUM_GROUPS.minFilter)]
  if (pname.endsWith('FUNC')) return [pname, builder.pickEnum(ENUM_GROUPS.compare)]
  if (pname.endsWith('MODE')) return [pname, builder.pickEnum('NONE COMPARE_REF_TO_TEXTURE')]
  return [pname, builder.pickInteger(0, 3)]
}
