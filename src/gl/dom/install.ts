// The part of the web platform that WebGL libraries use, for Node with or without an emulated DOM.

import { Patches } from '../core/patches.ts'
import { HeadlessCanvas } from '../host/canvas.ts'
import { hasNativeCanvas } from '../image/browser-pixels.ts'
import { installAnimationFrames } from './animation-frames.ts'
import { loadCanvasPackage } from './canvas-package.ts'
import { PlaceholderContext2d } from './context-2d.ts'
import { HeadlessDocument, HeadlessSvg, HeadlessVideo } from './document.ts'
import { HeadlessElement, isHeadlessClass } from './element.ts'
import { installCanvas2d } from './emulated-canvas.ts'
import { createWindowEventMethods, ProgressEvent } from './events.ts'
import { HeadlessFileReader } from './file-reader.ts'
import { installFonts } from './fonts.ts'
import { createImageBitmap, HeadlessImageBitmap } from './image-bitmap.ts'
import { HeadlessImageData } from './image-data.ts'
import { HeadlessImage, installImageLoading } from './image-element.ts'
import { getWorkingDirectoryUrl, installLocalFiles } from './local-files.ts'
import { installObjectUrls } from './object-urls.ts'
import { HeadlessOffscreenCanvas } from './offscreen-canvas.ts'
import { installSandboxGlobals } from './sandbox-globals.ts'
import { installLocalStorage, installWindow, WINDOW_HEIGHT, WINDOW_WIDTH } from './window.ts'
import { HeadlessWorker } from './worker.ts'
import { HeadlessXmlHttpRequest } from './xml-http-request.ts'

const ELEMENT_CLASSES = new Map<string, new () => object>([
  ['canvas', HeadlessCanvas],
  ['img', HeadlessImage],
  ['svg', HeadlessSvg],
  ['video', HeadlessVideo],
])

/** Gives pixels to the images and canvases of jsdom and happy-dom, which have none. */
function completeEmulatedDom(patches: Patches, window: typeof globalThis): void {
  const isEmulated = (type: { prototype: object } | undefined): boolean => !!type && !isHeadlessClass(type)
  if (isEmulated(window.HTMLImageElement)) installImageLoading(patches, window.HTMLImageElement.prototype)
  for (const type of [window.HTMLCanvasElement, window.OffscreenCanvas]) {
    if (isEmulated(type)) installCanvas2d(patches, type.prototype, window)
  }
  patches.setProperty(window, 'ImageBitmap', HeadlessImageBitmap)
  patches.setProperty(window, 'createImageBitmap', createImageBitmap)
}

/** Loading the package takes time, so these globals load it when they are read. Without it they are undefined. */
function addCanvasPackageGlobals(patches: Patches): void {
  for (const name of ['Path2D', 'DOMMatrix', 'DOMPoint', 'DOMRect'] as const) {
    if (name in globalThis) continue
    patches.defineProperty(globalThis, name, {
      get: () => loadCanvasPackage()?.[name],
      set: (value) => patches.setProperty(globalThis, name, value),
    })
  }
}

function addMissingGlobals(patches: Patches): void {
  if (!globalThis.document) installWindow(patches)
  patches.addGlobals({
    window: globalThis,
    self: globalThis,
    document: new HeadlessDocument(ELEMENT_CLASSES),
    location: getWorkingDirectoryUrl(),
    innerWidth: WINDOW_WIDTH,
    innerHeight: WINDOW_HEIGHT,
    devicePixelRatio: 1,
    ...createWindowEventMethods(),
    Element: HeadlessElement,
    HTMLElement: HeadlessElement,
    HTMLCanvasElement: HeadlessCanvas,
    HTMLImageElement: HeadlessImage,
    HTMLVideoElement: HeadlessVideo,
    SVGSVGElement: HeadlessSvg,
    Image: HeadlessImage,
    ImageData: HeadlessImageData,
    OffscreenCanvas: HeadlessOffscreenCanvas,
    CanvasRenderingContext2D: PlaceholderContext2d,
    FileReader: HeadlessFileReader,
    ProgressEvent,
    Worker: HeadlessWorker,
    XMLHttpRequest: HeadlessXmlHttpRequest,
  })
  addCanvasPackageGlobals(patches)
  installAnimationFrames(patches)
  installFonts(patches)
  installLocalStorage(patches)
}

/**
 * Defines the globals that Node lacks, and lets loaders read local files. Another `window`, such as a JSDOM instance's,
 * only gets working images and canvases. Does nothing in a browser. Returns a function that undoes it.
 */
export function installDomGlobals(window: object = globalThis): () => void {
  const patches = new Patches()
  if (hasNativeCanvas() || !globalThis.process?.getBuiltinModule) return patches.undo
  completeEmulatedDom(patches, window as typeof globalThis)
  if (window === globalThis) {
    installSandboxGlobals(patches)
    // It precedes the other globals, because the XMLHttpRequest that is defined next reads local files through `fetch`.
    installLocalFiles(patches)
    installObjectUrls(patches)
    addMissingGlobals(patches)
  }
  return patches.undo
}
