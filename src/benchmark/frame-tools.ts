// The `benchmark` command sends the source of these functions to a page, so they must not refer to anything else.

export type Gl = WebGLRenderingContext | WebGL2RenderingContext

/** A drawing buffer as `readPixels` returns it: RGBA8, bottom row first. */
export interface Readback {
  readonly width: number
  readonly height: number
  readonly data: Uint8Array<ArrayBuffer>
  readonly isPremultiplied: boolean
}

/**
 * A replacement for `Math.random`. Each frame gets a sequence of its own, so a library's one-time initialization, which
 * may draw numbers on one driver only, does not shift those of later frames.
 */
export function createSeededRandom(frameIndex: number): () => number {
  let state = Math.imul(frameIndex + 1, 0x9e3779b9)
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return state / 0x100000000
  }
}

/** Reads the whole drawing buffer whatever the GL state, which it restores. It reuses the array of `previous`. */
export function readDrawingBuffer(gl: Gl, previous?: Readback): Readback {
  const { drawingBufferWidth: width, drawingBufferHeight: height } = gl
  const data = previous?.data.length === 4 * width * height ? previous.data : new Uint8Array(4 * width * height)
  const restoreSteps: (() => void)[] = []
  const override = <Value>(pname: GLenum, value: Value, set: (value: Value) => void): void => {
    const saved = gl.getParameter(pname)
    if (saved === value) return
    set(value)
    restoreSteps.push(() => set(saved))
  }
  override(gl.PACK_ALIGNMENT, 4, (value) => gl.pixelStorei(gl.PACK_ALIGNMENT, value))
  if ('READ_FRAMEBUFFER' in gl) {
    override(gl.READ_FRAMEBUFFER_BINDING, null, (value) => gl.bindFramebuffer(gl.READ_FRAMEBUFFER, value))
    override(gl.PIXEL_PACK_BUFFER_BINDING, null, (value) => gl.bindBuffer(gl.PIXEL_PACK_BUFFER, value))
    for (const pname of [gl.PACK_ROW_LENGTH, gl.PACK_SKIP_ROWS, gl.PACK_SKIP_PIXELS])
      override(pname, 0, (value) => gl.pixelStorei(pname, value))
  } else override(gl.FRAMEBUFFER_BINDING, null, (value) => gl.bindFramebuffer(gl.FRAMEBUFFER, value))
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data)
  for (const restore of restoreSteps) restore()
  const attributes = gl.getContextAttributes()
  return { width, height, data, isPremultiplied: Boolean(attributes?.alpha && attributes.premultipliedAlpha) }
}

export function getRendererName(gl: Gl): string {
  return gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER)
}
