// 2D contexts for canvases in Node, from @napi-rs/canvas.

import { getOrCreate } from '../../base/get-or-create.ts'
import { Patches } from '../core/patches.ts'
import { convertAlpha, convertColorSpace, toBytePixels } from '../image/convert-pixels.ts'
import { type Pixels, pixelReaders } from '../image/pixels.ts'
import { readSourcePixels } from '../image/read-stored.ts'
import { CANVAS_PACKAGE_NAME, type CanvasPackage, loadCanvasPackage, type PackageCanvas } from './canvas-package.ts'

interface Canvas {
  readonly width: number
  readonly height: number
}

interface Binding2d {
  readonly context: object
  /** The package's canvas, which stores the pixels. */
  readonly backing?: PackageCanvas
}

// biome-ignore format: a list of names
const DRAWING_METHODS = [
  'arc', 'arcTo', 'beginPath', 'bezierCurveTo', 'clearRect', 'clip', 'closePath', 'drawImage', 'ellipse', 'fill',
  'fillRect', 'fillText', 'lineTo', 'moveTo', 'putImageData', 'quadraticCurveTo', 'rect', 'reset', 'resetTransform',
  'restore', 'rotate', 'roundRect', 'save', 'scale', 'setLineDash', 'setTransform', 'stroke', 'strokeRect',
  'strokeText', 'transform', 'translate',
]
// biome-ignore format: a list of names
const QUERY_METHODS = [
  'createConicGradient', 'createImageData', 'createLinearGradient', 'createPattern', 'createRadialGradient',
  'getImageData', 'getLineDash', 'getTransform', 'isPointInPath', 'isPointInStroke', 'measureText',
]

const bindings2d = new WeakMap<object, Binding2d>()
/** The package's copies of images and bitmaps, whose pixels never change. */
const backingsByPixels = new WeakMap<Pixels, PackageCanvas>()

function throwMissingPackage(): never {
  throw new Error(`A 2D canvas in Node needs the package ${CANVAS_PACKAGE_NAME}: npm install -D ${CANVAS_PACKAGE_NAME}`)
}

/**
 * The context when the package is not installed. Libraries create contexts that they never read, so it fails only when
 * a result is needed: a query's, or the canvas's pixels.
 */
export class PlaceholderContext2d {
  readonly canvas: Canvas

  constructor(canvas: Canvas) {
    this.canvas = canvas
  }

  /** This is the global `CanvasRenderingContext2D`, also for the package's contexts. */
  static [Symbol.hasInstance](value: unknown): boolean {
    return value !== undefined && bindings2d.get(Object(value).canvas)?.context === value
  }
}
for (const name of DRAWING_METHODS) Reflect.set(PlaceholderContext2d.prototype, name, () => {})
for (const name of QUERY_METHODS) Reflect.set(PlaceholderContext2d.prototype, name, throwMissingPackage)

function toPackageImageData(context: CanvasRenderingContext2D, pixels: Pixels): ImageData {
  const imageData = context.createImageData(pixels.width, pixels.height)
  imageData.data.set(toBytePixels(convertAlpha(convertColorSpace(pixels, 'srgb'), false)).data)
  return imageData
}

/** The package draws only its own objects. Null if `source` has no pixels yet. */
function toPackageImage(canvasPackage: CanvasPackage, source: object): object | null {
  if (!pixelReaders.has(source) && !('ownerDocument' in Object(source))) return source
  const existing = bindings2d.get(source)?.backing
  if (existing) return existing
  const pixels = readSourcePixels(source)
  if (!pixels) return null
  return getOrCreate(backingsByPixels, pixels, () => {
    const backing = canvasPackage.createCanvas(pixels.width, pixels.height)
    const context = backing.getContext('2d')
    context.putImageData(toPackageImageData(context, pixels), 0, 0)
    return backing
  })
}

function createPackageBinding(canvasPackage: CanvasPackage, canvas: Canvas, attributes: unknown): Binding2d {
  const backing = canvasPackage.createCanvas(canvas.width, canvas.height)
  const context = backing.getContext('2d', attributes)
  const overrides = new Patches()
  overrides.setProperty(context, 'canvas', canvas)
  for (const name of ['drawImage', 'createPattern']) {
    overrides.interceptMethod(context, name, (method, _, [source, ...rest]) => {
      const image = toPackageImage(canvasPackage, source as object)
      return image && method.call(context, image, ...rest)
    })
  }
  overrides.interceptMethod(context, 'putImageData', (method, _, [source, ...rest]) => {
    const pixels = readSourcePixels(source as object)
    return method.call(context, pixels ? toPackageImageData(context, pixels) : source, ...rest)
  })
  return { context, backing }
}

export const hasContext2d = (canvas: object): boolean => bindings2d.has(canvas)

/** The canvas must not have another kind of context. */
export function getContext2d(canvas: Canvas, attributes: unknown): object {
  return getOrCreate(bindings2d, canvas, () => {
    const canvasPackage = loadCanvasPackage()
    const binding = canvasPackage
      ? createPackageBinding(canvasPackage, canvas, attributes)
      : { context: new PlaceholderContext2d(canvas) }
    pixelReaders.set(canvas, () => readSourcePixels(binding.backing ?? throwMissingPackage()))
    return binding
  }).context
}

/** Clears the canvas and resets its context's state. To be called after its width or height is set. */
export function resizeContext2d(canvas: Canvas): void {
  const backing = bindings2d.get(canvas)?.backing
  if (backing) Object.assign(backing, { width: canvas.width, height: canvas.height })
}
