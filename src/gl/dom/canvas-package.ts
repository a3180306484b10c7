// The optional package @napi-rs/canvas, which rasterizes 2D canvases and SVG.

export interface PackageCanvas {
  width: number
  height: number
  getContext(contextId: '2d', attributes?: unknown): CanvasRenderingContext2D
}

export interface CanvasPackage {
  createCanvas(width: number, height: number): PackageCanvas
  loadImage(bytes: Uint8Array): Promise<HTMLImageElement>
  readonly Path2D: unknown
  readonly DOMMatrix: unknown
  readonly DOMPoint: unknown
  readonly DOMRect: unknown
  readonly GlobalFonts: {
    register(bytes: Uint8Array, family: string, descriptors: FontFaceDescriptors): object | null
    remove(key: object): boolean
  }
}

export const CANVAS_PACKAGE_NAME = '@napi-rs/canvas'

let cachedPackage: CanvasPackage | null | undefined

function requirePackage(): CanvasPackage | null {
  const nodeModule = globalThis.process?.getBuiltinModule?.('node:module')
  if (!nodeModule) return null
  for (const base of [`${process.cwd()}/`, import.meta.url]) {
    try {
      return nodeModule.createRequire(base)(CANVAS_PACKAGE_NAME)
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error
    }
  }
  return null
}

/** Null if it is installed neither in the working directory's project nor with texelith. */
export function loadCanvasPackage(): CanvasPackage | null {
  if (cachedPackage === undefined) cachedPackage = requirePackage()
  return cachedPackage
}
