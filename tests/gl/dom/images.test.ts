import { writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { pathToFileURL } from 'node:url'
import jpeg from 'jpeg-js'
import { createCanvas } from 'texelith/gl'
import { describe, expect, test } from 'vitest'
import { loadCanvasPackage } from '../../../src/gl/dom/canvas-package.ts'
import { useTempDirectory } from '../../support/temp-directory.ts'
import { createTestContext, expectError } from '../fixtures.ts'
import { createPng, PREMULTIPLIED, STRAIGHT } from '../image/images.ts'
import { uploadSource, useInstalledWebGL, waitForEvent } from './fixtures.ts'

useInstalledWebGL()
const directory = useTempDirectory()
const pngPath = join(directory, 'a #1%.png')
writeFileSync(pngPath, createPng())

const FLIPPED = [...STRAIGHT.slice(8), ...STRAIGHT.slice(0, 8)]
const createImageData = (rgba = STRAIGHT, width = 2) => new ImageData(Uint8ClampedArray.from(rgba), width)

async function loadImage(src: string): Promise<HTMLImageElement> {
  const image = Object.assign(new Image(), { src })
  await image.decode()
  return image
}

describe('Image', () => {
  test.each([
    ['an absolute path', pngPath],
    ['a relative path', relative(process.cwd(), pngPath)],
    ['a file: URL with a query', `${pathToFileURL(pngPath)}?version=2`],
    ['a data: URL', `data:image/png;base64,${createPng().toBase64()}`],
  ])('loads %s', async (_, src) => {
    const image = document.createElementNS('http://www.w3.org/1999/xhtml', 'img') as HTMLImageElement
    image.src = src
    expect([image.complete, image.width]).toEqual([false, 0])
    await new Promise((resolve) => Object.assign(image, { onload: resolve }))
    expect([image.complete, image.width, image.naturalHeight]).toEqual([true, 2, 2])
    expect(uploadSource(image)).toEqual(STRAIGHT)
  })

  test('loads a blob: URL that is revoked at once', async () => {
    const url = URL.createObjectURL(new Blob([createPng()]))
    const loading = loadImage(url)
    URL.revokeObjectURL(url)
    expect(uploadSource(await loading)).toEqual(STRAIGHT)
  })

  test('decodes a JPEG', async () => {
    const { data } = jpeg.encode({ width: 8, height: 8, data: new Uint8Array(256).fill(90) }, 100)
    const image = await loadImage(`data:image/jpeg;base64,${data.toString('base64')}`)
    expect(uploadSource(image).slice(0, 4)).toEqual([90, 90, 90, 255])
  })

  test('follows the unpack options', async () => {
    const image = await loadImage(pngPath)
    expect(uploadSource(image, (gl) => gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, 1))).toEqual(PREMULTIPLIED)
    expect(uploadSource(image, (gl) => gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, 1))).toEqual(FLIPPED)
    expect(uploadSource(image)).toEqual(STRAIGHT)
  })

  test.each([
    [join(directory, 'absent.png'), /absent\.png: 404/],
    ['data:,text', /No known format/],
    ['', /empty/],
  ])('reports why it cannot load "%s"', async (src, message) => {
    const image = Object.assign(new Image(), { src })
    expect(await waitForEvent(image, 'error')).toMatchObject({ message: expect.stringMatching(message) })
    await expect(image.decode()).rejects.toMatchObject({ name: 'EncodingError' })
    const gl = createTestContext(1)
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture())
    expectError(gl, gl.INVALID_VALUE, () => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image))
  })

  test('a new src supersedes one that is loading', async () => {
    const image = Object.assign(new Image(), { src: 'absent.png', onerror: () => expect.unreachable() })
    const firstDecode = expect(image.decode()).rejects.toThrow('has changed')
    image.setAttribute('src', pngPath)
    await Promise.all([firstDecode, image.decode()])
    expect(image.naturalWidth).toBe(2)
  })
})

describe('createImageBitmap', () => {
  const STRAIGHT_ALPHA = { premultiplyAlpha: 'none' } as const

  test('keeps its creation options, whatever the unpack options are', async () => {
    const configure = (gl: WebGL2RenderingContext) => {
      gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, 1)
      gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, 1)
    }
    const blob = new Blob([createPng()])
    expect(uploadSource(await createImageBitmap(blob))).toEqual(PREMULTIPLIED)
    expect(uploadSource(await createImageBitmap(blob, STRAIGHT_ALPHA), configure)).toEqual(STRAIGHT)
    expect(uploadSource(await createImageBitmap(blob, { ...STRAIGHT_ALPHA, imageOrientation: 'flipY' }))).toEqual(
      FLIPPED,
    )
  })

  test('copies its source at the call', async () => {
    const imageData = createImageData()
    const creating = createImageBitmap(imageData, STRAIGHT_ALPHA)
    imageData.data.fill(0)
    expect(uploadSource(await creating)).toEqual(STRAIGHT)
  })

  test('crops, with transparent black outside the source', async () => {
    const bitmap = await createImageBitmap(createImageData(), 3, 1, -2, 1, STRAIGHT_ALPHA)
    expect(uploadSource(bitmap)).toEqual([...STRAIGHT.slice(12), 0, 0, 0, 0])
  })

  test('resizes', async () => {
    const ramp = createImageData([0, 0, 0, 255, 200, 0, 0, 255])
    const getReds = async (options: ImageBitmapOptions) =>
      uploadSource(await createImageBitmap(ramp, options)).filter((_, index) => index % 4 === 0)
    expect(await getReds({ resizeWidth: 4, resizeHeight: 1 })).toEqual([0, 50, 150, 200])
    expect(await getReds({ resizeWidth: 4, resizeQuality: 'pixelated' })).toEqual([0, 0, 200, 200, 0, 0, 200, 200])
    expect(await getReds({ resizeWidth: 1 })).toEqual([100])
  })

  test('rejects unusable arguments', async () => {
    const closed = await createImageBitmap(createImageData())
    closed.close()
    for (const source of [closed, new Image(), new Blob(['text'])])
      await expect(createImageBitmap(source)).rejects.toMatchObject({ name: 'InvalidStateError' })
    await expect(createImageBitmap(createImageData(), { resizeWidth: 1e6 })).rejects.toThrow('1000000')
    await expect(createImageBitmap(createImageData(), 0, 0, 0, 1)).rejects.toThrow(RangeError)
    await expect(createImageBitmap(null as never)).rejects.toThrow(TypeError)
  })
})

describe('ImageData', () => {
  test('checks its size', () => {
    expect(new ImageData(3, 2).data).toHaveLength(24)
    expect(() => new ImageData(0, 1)).toThrow('0x1')
    expect(() => new ImageData(new Uint8ClampedArray(12), 2)).toThrow('data.length is 12')
  })

  test('is converted to unpackColorSpace', () => {
    const red = createImageData([255, 0, 0, 255], 1)
    expect(uploadSource(red, (gl) => Object.assign(gl, { unpackColorSpace: 'display-p3' }))).toEqual([234, 51, 35, 255])
  })

  test('may be any object with a size and data', () => {
    expect(uploadSource({ width: 2, height: 2, data: Uint8Array.from(STRAIGHT) } as never)).toEqual(STRAIGHT)
  })
})

describe('canvases', () => {
  function clearCanvas(canvas: HTMLCanvasElement | OffscreenCanvas, premultipliedAlpha = true) {
    const gl = canvas.getContext('webgl', { premultipliedAlpha }) as WebGLRenderingContext
    gl.clearColor(0.2, 0, 0, 0.4)
    gl.clear(gl.COLOR_BUFFER_BIT)
    return canvas
  }

  test("a WebGL canvas is converted from its context's alpha form", () => {
    const premultiply = (gl: WebGL2RenderingContext) => gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, 1)
    expect(uploadSource(clearCanvas(createCanvas(1, 1)))).toEqual([128, 0, 0, 102])
    expect(uploadSource(clearCanvas(createCanvas(1, 1)), premultiply)).toEqual([51, 0, 0, 102])
    expect(uploadSource(clearCanvas(createCanvas(1, 1), false))).toEqual([51, 0, 0, 102])
  })

  test('a canvas without a context is transparent, and can still get one', () => {
    const canvas = createCanvas(1, 1)
    expect(uploadSource(canvas)).toEqual([0, 0, 0, 0])
    expect(canvas.getContext('webgl2')).not.toBeNull()
    expect(canvas.getContext('2d')).toBeNull()
  })

  test('transferToImageBitmap moves the frame', () => {
    const canvas = clearCanvas(new OffscreenCanvas(1, 1)) as OffscreenCanvas
    expect(uploadSource(canvas.transferToImageBitmap())).toEqual([51, 0, 0, 102])
    expect(uploadSource(canvas)).toEqual([0, 0, 0, 0])
  })

  test.skipIf(loadCanvasPackage())('without its package, a 2D context fails only when a result is needed', () => {
    const canvas = document.createElement('canvas')
    const context = canvas.getContext('2d') as CanvasRenderingContext2D
    context.fillRect(0, 0, 1, 1)
    expect(context).toBeInstanceOf(CanvasRenderingContext2D)
    expect(canvas.getContext('webgl')).toBeNull()
    for (const read of [() => context.measureText('a'), () => canvas.toDataURL(), () => uploadSource(canvas)])
      expect(read).toThrow('npm install -D @napi-rs/canvas')
  })

  test.runIf(loadCanvasPackage())('with its package, a 2D context draws images and is a source', async () => {
    const canvas = createCanvas(5, 5)
    const context = canvas.getContext('2d') as CanvasRenderingContext2D
    Object.assign(canvas, { width: 3, height: 1 })
    context.drawImage(await loadImage(pngPath), -1, -1)
    context.putImageData(createImageData([1, 2, 3, 255], 1), 1, 0)
    context.fillStyle = 'lime'
    context.fillRect(2, 0, 1, 1)
    expect(context.canvas).toBe(canvas)
    expect(uploadSource(canvas)).toEqual([...STRAIGHT.slice(12), 1, 2, 3, 255, 0, 255, 0, 255])
  })
})
