// The overloads of the methods that define or update images. Each is a list of leading integers, then a data source.

import type { Box } from '../../device/texture/level.ts'
import type { Context } from '../context.ts'
import {
  arrayBufferView,
  type Converter,
  int,
  int64,
  nullable,
  optional,
  uint,
  uint64,
  unconverted,
} from '../core/idl.ts'
import { imageSource, isImageSource } from '../image/read-source.ts'
import { type Converted, defineMethod, type Method, type Methods } from '../method.ts'
import { type CompressedRequest, uploadBlocksFromBuffer, uploadBlocksFromView } from './compressed.ts'
import { copyToImage, copyToSubImage } from './copy.ts'
import { allocateStorage } from './levels.ts'
import { type UploadRequest, uploadFromBuffer, uploadFromView } from './upload.ts'
import { uploadFromSource } from './upload-source.ts'

/** The leading arguments of an overload, by their names in the specification. */
const CONVERTERS = {
  target: uint,
  level: int,
  levels: int,
  internalformat: uint,
  xoffset: int,
  yoffset: int,
  zoffset: int,
  x: int,
  y: int,
  width: int,
  height: int,
  depth: int,
  border: int,
  format: uint,
  type: uint,
}

type ArgumentName = keyof typeof CONVERTERS

/** An argument that the overload lacks is undefined. */
type Arguments = Record<ArgumentName, number> & { readonly is3d: boolean; readonly box: Box }

function defineOverload<const Converters extends readonly Converter<unknown>[]>(
  names: readonly ArgumentName[],
  trailing: Converters,
  run: (context: Context, leading: Arguments, ...rest: Converted<Converters>) => void,
): Method {
  const is3d = names.includes('depth') || names.includes('zoffset')
  const converters: Converter<unknown>[] = [...names.map((name) => CONVERTERS[name]), ...trailing]
  return defineMethod(converters, (context, ...values) => {
    const named = Object.fromEntries(names.map((name, index) => [name, values[index]])) as Arguments
    const { xoffset = 0, yoffset = 0, zoffset = 0, width, height, depth = 1 } = named
    const box = { x: xoffset, y: yoffset, z: zoffset, width, height, depth }
    run(context, { ...named, is3d, box }, ...(values.slice(names.length) as Converted<Converters>))
  })
}

const nullableView = nullable(arrayBufferView)
const optionalOffset = optional(uint64, 0)
const optionalLength = optional(uint, 0)

const SIZE_2D = ['width', 'height'] as const
const SIZE_3D = [...SIZE_2D, 'depth'] as const
const IMAGE = ['target', 'level', 'internalformat'] as const
const SUB_IMAGE_2D = ['target', 'level', 'xoffset', 'yoffset'] as const
const SUB_IMAGE_3D = [...SUB_IMAGE_2D, 'zoffset'] as const
const FORMAT = ['format', 'type'] as const
const TEX_IMAGE_2D = [...IMAGE, ...SIZE_2D, 'border', ...FORMAT] as const
const TEX_SUB_IMAGE_2D = [...SUB_IMAGE_2D, ...SIZE_2D, ...FORMAT] as const
const COMPRESSED_IMAGE_2D = [...IMAGE, ...SIZE_2D, 'border'] as const
const COMPRESSED_SUB_IMAGE_2D = [...SUB_IMAGE_2D, ...SIZE_2D, 'format'] as const

/** The overload that takes its size from the source. */
const defineUnsizedSourceOverload = (names: readonly ArgumentName[]): Method =>
  defineOverload([...names, ...FORMAT], [imageSource], (context, request, source) =>
    uploadFromSource(context, request, source, true),
  )

type PixelSource = ArrayBufferView | TexImageSource | number | null

/** Web IDL's choice among a nullable view, an image source and an offset into the unpack buffer. */
const pixelSource: Converter<PixelSource> = (value) => {
  if (value === null || value === undefined) return null
  return ArrayBuffer.isView(value) || isImageSource(value) ? value : int64(value)
}

function uploadFromPixelSource(context: Context, request: UploadRequest, source: PixelSource): void {
  if (typeof source === 'number') uploadFromBuffer(context, request, source)
  else if (source === null || ArrayBuffer.isView(source)) uploadFromView(context, request, source)
  else uploadFromSource(context, request, source)
}

/** WebGL 2's overloads with a size. `view` converts the view of the one with `srcOffset`. */
const defineSizedOverloads = (
  names: readonly ArgumentName[],
  view: Converter<ArrayBufferView | null> = arrayBufferView,
): Method => [
  ...defineOverload(names, [pixelSource], uploadFromPixelSource),
  ...defineOverload(names, [view, uint64], uploadFromView),
]

const toCompressedRequest = (request: Arguments): CompressedRequest => ({
  ...request,
  format: request.format ?? request.internalformat,
})

function uploadBlocks(
  context: Context,
  request: Arguments,
  view: ArrayBufferView,
  offset?: number,
  length?: number,
): void {
  uploadBlocksFromView(context, toCompressedRequest(request), view, offset, length)
}

/** With two trailing arguments, the type of the first selects between a view and the unpack buffer. */
const defineCompressedOverloads = (names: readonly ArgumentName[]): Method => [
  ...defineOverload(names, [arrayBufferView], uploadBlocks),
  ...defineOverload(names, [unconverted, unconverted], (context, request, source, offset) => {
    if (ArrayBuffer.isView(source)) uploadBlocks(context, request, source, uint64(offset))
    else uploadBlocksFromBuffer(context, toCompressedRequest(request), int(source), int64(offset))
  }),
  ...defineOverload(names, [arrayBufferView, optionalOffset, optionalLength], uploadBlocks),
]

const defineStorage = (size: readonly ArgumentName[]): Method =>
  defineOverload(['target', 'levels', 'internalformat', ...size], [], (context, request) =>
    allocateStorage(context, { ...request, ...request.box, levelCount: request.levels }),
  )

export const WEBGL1_IMAGE_METHODS = {
  texImage2D: [...defineUnsizedSourceOverload(IMAGE), ...defineOverload(TEX_IMAGE_2D, [nullableView], uploadFromView)],
  texSubImage2D: [
    ...defineUnsizedSourceOverload(SUB_IMAGE_2D),
    ...defineOverload(TEX_SUB_IMAGE_2D, [nullableView], uploadFromView),
  ],
  compressedTexImage2D: defineOverload(COMPRESSED_IMAGE_2D, [arrayBufferView], uploadBlocks),
  compressedTexSubImage2D: defineOverload(COMPRESSED_SUB_IMAGE_2D, [arrayBufferView], uploadBlocks),
  copyTexImage2D: defineOverload([...IMAGE, 'x', 'y', ...SIZE_2D, 'border'], [], copyToImage),
  copyTexSubImage2D: defineOverload([...SUB_IMAGE_2D, 'x', 'y', ...SIZE_2D], [], copyToSubImage),
} satisfies Methods

export const WEBGL2_IMAGE_METHODS = {
  texImage2D: [...defineUnsizedSourceOverload(IMAGE), ...defineSizedOverloads(TEX_IMAGE_2D)],
  texSubImage2D: [...defineUnsizedSourceOverload(SUB_IMAGE_2D), ...defineSizedOverloads(TEX_SUB_IMAGE_2D)],
  texImage3D: defineSizedOverloads([...IMAGE, ...SIZE_3D, 'border', ...FORMAT]),
  texSubImage3D: defineSizedOverloads([...SUB_IMAGE_3D, ...SIZE_3D, ...FORMAT], nullableView),
  compressedTexImage2D: defineCompressedOverloads(COMPRESSED_IMAGE_2D),
  compressedTexSubImage2D: defineCompressedOverloads(COMPRESSED_SUB_IMAGE_2D),
  compressedTexImage3D: defineCompressedOverloads([...IMAGE, ...SIZE_3D, 'border']),
  compressedTexSubImage3D: defineCompressedOverloads([...SUB_IMAGE_3D, ...SIZE_3D, 'format']),
  copyTexSubImage3D: defineOverload([...SUB_IMAGE_3D, 'x', 'y', ...SIZE_2D], [], copyToSubImage),
  texStorage2D: defineStorage(SIZE_2D),
  texStorage3D: defineStorage(SIZE_3D),
} satisfies Methods
