// The file of an <img>, for what the browser's decoded copy has lost: straight alpha, 16-bit samples, and the values
// before a color profile. It is requested again, which the browser's cache normally answers.

import { TexelithError } from '../../base/error.ts'
import { hasText } from '../../io/texture/byte-reader.ts'
import { readTiffOrientation } from '../../io/texture/jpeg/exif.ts'
import { PNG_SIGNATURE, readChunks } from '../../io/texture/png/chunks.ts'
import { readPng, readPngShape } from '../../io/texture/png/read-png.ts'
import { orientPixels } from './orient-pixels.ts'
import type { Pixels } from './pixels.ts'

export interface PngFile {
  readonly hasColorProfile: boolean
  readonly is16Bit: boolean
  /** Undefined if the file is damaged, which browsers tolerate. */
  decode(): Pixels | undefined
}

interface ImageFile {
  readonly url: string
  readonly isSvg?: boolean
  readonly png?: PngFile
}

const COLOR_CHUNK_TYPES = ['iCCP', 'cICP', 'gAMA', 'cHRM']

const filesByImage = new WeakMap<HTMLImageElement, ImageFile>()

/** The format that a data: URL's media type or a path's extension names, if it is an image format. */
function getFormatName(url: string): string | undefined {
  const [, mediaSubtype] = /^data:image\/(\w+)/i.exec(url) ?? []
  const name = (mediaSubtype ?? /^[^?#]*\.(\w+)(?:[?#]|$)/.exec(url)?.[1])?.toLowerCase()
  return ['png', 'svg', 'jpg', 'jpeg', 'webp', 'avif', 'gif', 'bmp'].find((candidate) => candidate === name)
}

function ignoreFileErrors<Result>(read: () => Result): Result | undefined {
  try {
    return read()
  } catch (error) {
    if (error instanceof TexelithError || error instanceof DOMException) return undefined
    throw error
  }
}

function parsePng(bytes: Uint8Array): PngFile {
  const chunks = readChunks(bytes, [...COLOR_CHUNK_TYPES, 'eXIf'])
  const exif = chunks.find(({ type }) => type === 'eXIf')
  const decode = (): Pixels => {
    const { width, height, levels } = readPng(bytes)
    return orientPixels({ width, height, data: levels[0] as Pixels['data'] }, exif && readTiffOrientation(exif.data))
  }
  return {
    hasColorProfile: chunks.some(({ type }) => COLOR_CHUNK_TYPES.includes(type)),
    is16Bit: readPngShape(bytes).format === 'rgba32float',
    decode: () => ignoreFileErrors(decode),
  }
}

/** Throws a NetworkError for a revoked blob: URL, or one that the page's Content-Security-Policy forbids. */
function requestFile({ currentSrc: url, crossOrigin }: HTMLImageElement): ImageFile {
  const request = new XMLHttpRequest()
  request.open('GET', url, false)
  request.withCredentials = crossOrigin === 'use-credentials'
  // A page's synchronous request can only return text. This encoding maps each byte to the low byte of a code unit.
  request.overrideMimeType('text/plain; charset=x-user-defined')
  request.send()
  const text = request.responseText
  const bytes = new Uint8Array(text.length)
  for (let index = 0; index < bytes.length; index++) bytes[index] = text.charCodeAt(index)
  if (hasText(bytes, PNG_SIGNATURE)) return { url, png: parsePng(bytes) }
  return { url, isSvg: /^\s*</.test(text) }
}

function getFile(image: HTMLImageElement): ImageFile {
  const cached = filesByImage.get(image)
  if (cached?.url === image.currentSrc) return cached
  const file = ignoreFileErrors(() => requestFile(image)) ?? { url: image.currentSrc }
  filesByImage.set(image, file)
  return file
}

export function isSvgImage(image: HTMLImageElement): boolean {
  const formatName = getFormatName(image.currentSrc)
  return formatName ? formatName === 'svg' : Boolean(getFile(image).isSvg)
}

/** Undefined if the image is not a PNG, or its file cannot be read again. */
export function getPngFile(image: HTMLImageElement): PngFile | undefined {
  return (getFormatName(image.currentSrc) ?? 'png') === 'png' ? getFile(image).png : undefined
}
