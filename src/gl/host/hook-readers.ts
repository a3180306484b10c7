// Makes the browser's functions that read a canvas see its current frame.

import type { Interceptor, Patches } from '../core/patches.ts'
import { trackBitmaps } from '../image/read-bitmap.ts'
import { getBinding } from './binding.ts'
import { readFrame } from './frame.ts'
import type { GlobalObject } from './hook-canvas.ts'
import { standaloneCanvases } from './presenter.ts'
import { toImageData } from './surface.ts'

const updateFirstArgument: Interceptor = (method, receiver, parameters) => {
  getBinding(parameters[0])?.presenter.updateSurface()
  return method.apply(receiver, parameters)
}

const updateReceiver: Interceptor = (method, canvas, parameters) => {
  getBinding(canvas)?.presenter.updateSurface()
  return method.apply(canvas, parameters)
}

/** The surface is premultiplied, so it would lose the precision of a drawing buffer that is not. */
const createImageBitmap: Interceptor = (method, receiver, parameters) => {
  const [source, ...otherParameters] = parameters
  const binding = getBinding(source)
  const isStraight = binding && binding.canvas === source && !binding.context.attributes.premultipliedAlpha
  const frame = isStraight && binding.canvas.width && binding.canvas.height && readFrame(binding.context)
  if (!frame) return updateFirstArgument(method, receiver, parameters)
  return method.call(receiver, toImageData(frame), ...otherParameters)
}

/** The canvas still shows its last frame after the implicit clear, but `drawImage` must read the cleared buffer. */
const drawImage: Interceptor = (method, receiver, parameters) => {
  const [source, ...otherParameters] = parameters
  const binding = getBinding(source)
  binding?.presenter.presentIfOverdue()
  if (!binding?.presenter.isCleared || binding.canvas !== source)
    return updateFirstArgument(method, receiver, parameters)
  const cleared = new OffscreenCanvas(binding.canvas.width, binding.canvas.height)
  const context = cleared.getContext('2d')
  if (!binding.context.attributes.alpha) context?.fillRect(0, 0, cleared.width, cleared.height)
  return method.call(receiver, cleared, ...otherParameters)
}

const transferToImageBitmap: Interceptor = (method, canvas, parameters) => {
  const bitmap = updateReceiver(method, canvas, parameters)
  getBinding(canvas)?.resetDrawingBuffer()
  return bitmap
}

export function hookCanvasReaders(patches: Patches, globalObject: GlobalObject): void {
  for (const type of [globalObject.CanvasRenderingContext2D, globalObject.OffscreenCanvasRenderingContext2D]) {
    patches.interceptMethod(type?.prototype, 'drawImage', drawImage)
    patches.interceptMethod(type?.prototype, 'createPattern', updateFirstArgument)
  }
  trackBitmaps(patches)
  patches.interceptMethod(globalObject, 'createImageBitmap', createImageBitmap)
  patches.interceptConstructor(globalObject, 'VideoFrame', updateFirstArgument)
  patches.interceptMethod(globalObject.HTMLCanvasElement?.prototype, 'captureStream', updateReceiver)
  patches.interceptMethod(globalObject.OffscreenCanvas?.prototype, 'transferToImageBitmap', transferToImageBitmap)
  patches.interceptConstructor(globalObject, 'OffscreenCanvas', (construct, _, parameters) => {
    const canvas = construct(...parameters) as OffscreenCanvas
    standaloneCanvases.add(canvas)
    return canvas
  })
}
