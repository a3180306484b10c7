import { zlibSync } from 'fflate/browser'
import { GlError } from '../../../src/gl/core/error.ts'
import { Patches } from '../../../src/gl/core/patches.ts'
import type { ImageReadOptions } from '../../../src/gl/image/pixels.ts'
import { trackBitmaps } from '../../../src/gl/image/read-bitmap.ts'
import { imageSource, readImageSource } from '../../../src/gl/image/read-source.ts'
import { writeChunks } from '../../../src/io/texture/png/chunks.ts'
import { createExif, createPng, LINEAR_GAMMA, STRAIGHT } from './images.ts'

const createImageData = (rgba = STRAIGHT, colorSpace?: PredefinedColorSpace) =>
  new ImageData(Uint8ClampedArray.from(rgba), Math.sqrt(rgba.length / 4), Math.sqrt(rgba.length / 4), { colorSpace })

async function loadImage(source: string | Uint8Array<ArrayBuffer> | Blob, key = 'src', suffix = '') {
  const url =
    typeof source === 'string' ? source : URL.createObjectURL(source instanceof Blob ? source : new Blob([source]))
  const image = Object.assign(new Image(), { [key]: url + suffix })
  await image.decode()
  return image
}

function drawCanvas(imageData: ImageData): OffscreenCanvas {
  const canvas = new OffscreenCanvas(imageData.width, imageData.height)
  canvas.getContext('2d', { colorSpace: imageData.colorSpace })?.putImageData(imageData, 0, 0)
  return canvas
}

/** 16x8 and black, with a white top right quadrant. */
async function loadJpeg(orientation: number) {
  const canvas = new OffscreenCanvas(16, 8)
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D
  context.fillStyle = 'white'
  context.fillRect(8, 0, 8, 4)
  const jpeg = await canvas.convertToBlob({ type: 'image/jpeg', quality: 1 })
  const exif = Uint8Array.of(0xff, 0xe1, 0, 34, ...new TextEncoder().encode('Exif\0\0'), ...createExif(orientation))
  return loadImage(new Blob([jpeg.slice(0, 2), exif, jpeg.slice(2)]))
}

const createFrame = () =>
  new VideoFrame(Uint8Array.from(STRAIGHT), { format: 'RGBA', codedWidth: 2, codedHeight: 2, timestamp: 0 })

const close = <Source extends { close(): void }>(source: Source): Source => {
  source.close()
  return source
}

const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"><path d="M0 0H4V4H0" fill="lime"/></svg>`

const SOURCES = {
  imageData: () => createImageData(),
  p3ImageData: () => createImageData([234, 51, 35, 255], 'display-p3'),
  p3Canvas: () => drawCanvas(createImageData([234, 51, 35, 255], 'display-p3')),
  redCanvas: () => drawCanvas(createImageData([255, 0, 0, 255])),
  canvas: () => drawCanvas(createImageData()),
  png: () => loadImage(createPng()),
  dataUrlPng: () => loadImage(`data:image/png;base64,${createPng().toBase64()}`),
  linearPng: () => loadImage(createPng(STRAIGHT, [LINEAR_GAMMA])),
  mirroredPng: () => loadImage(createPng(STRAIGHT, [{ type: 'eXIf', data: createExif(2) }])),
  densePng: () => loadImage(createPng(), 'srcset', ' 2x'),
  async revokedPng() {
    const image = await loadImage(createPng())
    URL.revokeObjectURL(image.src)
    return image
  },
  grayPng16() {
    const header = { type: 'IHDR', data: Uint8Array.of(0, 0, 0, 1, 0, 0, 0, 1, 16, 0, 0, 0, 0) }
    return loadImage(writeChunks([header, { type: 'IDAT', data: zlibSync(Uint8Array.of(0, 0x12, 0x34)) }]))
  },
  jpeg: loadJpeg,
  svg: async () => Object.assign(await loadImage(new Blob([SVG], { type: 'image/svg+xml' })), { width: 2, height: 1 }),
  url: loadImage,
  bitmap: (options: ImageBitmapOptions) => createImageBitmap(new Blob([createPng()]), options),
  linearBitmap: (options: ImageBitmapOptions) =>
    createImageBitmap(new Blob([createPng(STRAIGHT, [LINEAR_GAMMA])]), options),
  /** Like a bitmap from another thread, it is not tracked. */
  clonedBitmap: async (options: ImageBitmapOptions) =>
    structuredClone(await createImageBitmap(createImageData(), options)),
  canvasBitmap: () => createImageBitmap(drawCanvas(createImageData())),
  transferredBitmap: () => drawCanvas(createImageData()).transferToImageBitmap(),
  frame: createFrame,
  stretchedFrame: () => new VideoFrame(createFrame(), { displayWidth: 6, displayHeight: 2 }),
  closedFrame: () => close(createFrame()),
  closedBitmap: async () => close(await createImageBitmap(createImageData())),
  detachedImageData() {
    const imageData = createImageData()
    imageData.data.buffer.transfer()
    return imageData
  },
  emptyImage: () => new Image(),
  emptyVideo: () => document.createElement('video'),
  emptyCanvas: () => new OffscreenCanvas(0, 1),
  lookalike: () => ({ width: 1, height: 1, data: new Uint8ClampedArray(4) }),
}

export type SourceName = keyof typeof SOURCES
export type ReadResult = { width: number; height: number; data: number[] } | { error: string | GLenum }

export async function readSource(
  name: SourceName,
  options: Partial<ImageReadOptions>,
  parameter: never,
): Promise<ReadResult> {
  const source = await SOURCES[name](parameter)
  const defaults = {
    premultiplyAlpha: false,
    colorSpaceConversion: true,
    colorSpace: 'srgb',
    allowFloats: false,
  } as const
  try {
    const { width, height, data } = readImageSource(imageSource(source), { ...defaults, ...options })
    return { width, height, data: [...data] }
  } catch (error) {
    return { error: error instanceof GlError ? error.code : (error as Error).name }
  }
}

export function readSourceInWorker(...parameters: Parameters<typeof readSource>): Promise<ReadResult> {
  const worker = new Worker(import.meta.url, { type: 'module' })
  worker.postMessage(parameters)
  return new Promise<ReadResult>((resolve) => worker.addEventListener('message', ({ data }) => resolve(data))).finally(
    () => worker.terminate(),
  )
}

trackBitmaps(new Patches())
if (!globalThis.document) {
  addEventListener('message', async ({ data }: MessageEvent<Parameters<typeof readSource>>) =>
    postMessage(await readSource(...data)),
  )
}
