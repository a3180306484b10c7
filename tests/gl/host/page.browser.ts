import { installWebGL, readCanvas } from 'texelith/gl'
import { computeChecksum, drawScene, useSceneProgram } from './scene.ts'

const requestNativeFrame = requestAnimationFrame.bind(globalThis)
const waitForFrame = () => new Promise((resolve) => requestNativeFrame(() => requestNativeFrame(resolve)))

async function withWebGL<Result>(action: () => Result, options = {}): Promise<Result> {
  const uninstall = installWebGL(options)
  try {
    return await action()
  } finally {
    uninstall()
  }
}

const createCanvas = (size = 2) => Object.assign(document.createElement('canvas'), { width: size, height: size })

function clearTo(gl: WebGL2RenderingContext, [red, green, blue, alpha]: number[]): void {
  gl.clearColor(red / 255, green / 255, blue / 255, alpha / 255)
  gl.clear(gl.COLOR_BUFFER_BIT)
}

function getPixel(source: CanvasImageSource, isPattern = false): number[] {
  const context = createCanvas().getContext('2d')
  if (isPattern) Object.assign(context, { fillStyle: context.createPattern(source, 'repeat') }).fillRect(0, 0, 1, 1)
  else context.drawImage(source, 0, 0)
  return [...context.getImageData(0, 0, 1, 1).data]
}

const getBlobPixel = async (blob: Blob) => getPixel(await createImageBitmap(blob))

/** The red channel that each reader sees immediately after a clear to its own value. */
export const readWithEachReader = () =>
  withWebGL(async () => {
    const [element, offscreen] = [createCanvas(), new OffscreenCanvas(2, 2)]
    const contexts = [element.getContext('webgl2'), offscreen.getContext('webgl2')]
    const readers = {
      drawImage: () => getPixel(element),
      createPattern: () => getPixel(offscreen, true),
      createImageBitmap: async () => getPixel(await createImageBitmap(element)),
      toDataURL: async () => getBlobPixel(await (await fetch(element.toDataURL())).blob()),
      toBlob: async () => getBlobPixel(await new Promise((resolve) => element.toBlob(resolve, 'image/webp', 1))),
      convertToBlob: async () => getBlobPixel(await offscreen.convertToBlob()),
      transferToImageBitmap: () => getPixel(offscreen.transferToImageBitmap()),
      VideoFrame() {
        const frame = new VideoFrame(element, { timestamp: 0 })
        const pixel = getPixel(frame)
        frame.close()
        return pixel
      },
      async captureStream() {
        const video = Object.assign(document.createElement('video'), {
          muted: true,
          srcObject: element.captureStream(),
        })
        document.body.append(element)
        await video.play()
        element.remove()
        return getPixel(video)
      },
    }
    const errors = {}
    for (const [index, [name, read]] of Object.entries(readers).entries()) {
      const red = 20 * (index + 1)
      for (const gl of contexts) clearTo(gl, [red, 0, 0, 255])
      errors[name] = (await read())[0] - red
    }
    return errors
  })

/** Shows one canvas over a blue page, with the page's frame callbacks and timers disabled. */
export function showCanvas(color: number[], attributes: WebGLContextAttributes, isTransferred: boolean) {
  const disabled = { requestAnimationFrame, setTimeout, queueMicrotask }
  for (const name in disabled) globalThis[name] = () => 0
  return withWebGL(async () => {
    const canvas = createCanvas(8)
    canvas.style.cssText = 'display: block; background: rgb(0 0 200)'
    document.body.replaceChildren(canvas)
    const gl = (isTransferred ? canvas.transferControlToOffscreen() : canvas).getContext('webgl2', attributes)
    clearTo(gl, color)
    await waitForFrame()
    await waitForFrame()
    const pixel = new Uint8Array(4)
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel)
    return { readPixels: [...pixel], lastFrameRed: readCanvas(gl).data[0] }
  }).finally(() => Object.assign(globalThis, disabled))
}

/** The red channel before and after a clear in each of two frames, while the presentation task is held back. */
export function readInConsecutiveFrames() {
  const { postMessage } = MessagePort.prototype
  const heldMessages = []
  MessagePort.prototype.postMessage = function () {
    heldMessages.push(() => postMessage.call(this, null))
  }
  return withWebGL(async () => {
    const gl = document.body.appendChild(createCanvas()).getContext('webgl2')
    const pixel = new Uint8Array(4)
    const readRed = () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel) ?? pixel[0]
    const values = []
    for (let frame = 0; frame < 2; frame++) {
      await waitForFrame()
      values.push(readRed())
      clearTo(gl, [9, 0, 0, 255])
      for (let index = 0; index < 20; index++) await gl.getError()
      values.push(readRed())
    }
    return values
  }).finally(() => {
    MessagePort.prototype.postMessage = postMessage
    for (const post of heldMessages) post()
  })
}

export const resizeByAttributes = () =>
  withWebGL(async () => {
    const canvas = createCanvas()
    const gl = canvas.getContext('webgl2')
    const widths = []
    canvas.setAttribute('WIDTH', '5')
    widths.push(gl.drawingBufferWidth)
    clearTo(gl, [9, 0, 0, 255])
    await Promise.resolve()
    canvas.width = 5
    const [red] = getPixel(canvas)
    canvas.getAttributeNode('width').value = '6'
    await Promise.resolve()
    widths.push(gl.drawingBufferWidth)
    canvas.removeAttribute('width')
    return { widths: [...widths, gl.drawingBufferWidth], red }
  })

export const describeContext = (options: object) =>
  withWebGL(() => {
    const canvas = createCanvas()
    const gl = canvas.getContext('webgl2')
    const used = createCanvas()
    used.getContext('2d')
    let transferError: string
    try {
      canvas.transferControlToOffscreen()
    } catch (error) {
      transferError = error.name
    }
    return {
      isTexelith: gl.getParameter(gl.RENDERER) === 'texelith',
      isNativeInstance: gl instanceof WebGL2RenderingContext && gl.createBuffer() instanceof WebGLBuffer,
      otherContexts: [canvas.getContext('2d'), canvas.getContext('webgl'), used.getContext('webgl2')],
      transferError,
    }
  }, options)

/** The renderer of a fallback in a browser that has no WebGL. */
export async function getFallbackRenderer() {
  const { prototype } = HTMLCanvasElement
  const { getContext } = prototype
  prototype.getContext = function (contextId, attributes) {
    return contextId.startsWith('webgl') ? null : getContext.call(this, contextId, attributes)
  }
  const renderer = await withWebGL(() => createCanvas().getContext('webgl').getParameter(0x1f01), { fallback: true })
  prototype.getContext = getContext
  return renderer
}

/** The names of the properties that differ after an install and its uninstall. */
export function listLeftoverPatches(): string[] {
  const types = [
    HTMLCanvasElement,
    OffscreenCanvas,
    CanvasRenderingContext2D,
    OffscreenCanvasRenderingContext2D,
    VideoFrame,
  ]
  const targets = [globalThis, Math, ...types.map(({ prototype }) => prototype)]
  const before = targets.map(Object.getOwnPropertyDescriptors)
  installWebGL({ portableMath: true })()
  return targets.flatMap((target, index) =>
    Object.entries(Object.getOwnPropertyDescriptors(target))
      .filter(([name, after]) =>
        Object.entries(after).some(([key, value]) => !Object.is(value, before[index][name]?.[key])),
      )
      .map(([name]) => name),
  )
}

/** The checksum of a frame that is large enough for workers, once they have had time to start. */
export const renderLargeFrame = () =>
  withWebGL(
    async () => {
      const gl = createCanvas(512).getContext('webgl2', { antialias: false })
      useSceneProgram(gl)
      const checksums = new Set()
      for (let frame = 0; frame < 5; frame++) {
        drawScene(gl)
        checksums.add(computeChecksum(readCanvas(gl).data))
        await waitForFrame()
      }
      return [...checksums]
    },
    { threads: 3 },
  )
