import { installWebGL } from 'texelith/gl'
import { afterAll, beforeAll } from 'vitest'
import { createTestContext, readPixels } from '../fixtures.ts'

/** Installs the globals for the tests of one file. */
export function useInstalledWebGL(): void {
  let uninstall: () => void
  beforeAll(() => {
    uninstall = installWebGL({ threads: 1 })
  })
  afterAll(() => uninstall())
}

/** The texels that `texImage2D` makes of `source`, first row first. */
export function uploadSource(source: TexImageSource, configure?: (gl: WebGL2RenderingContext) => void): number[] {
  const gl = createTestContext(2)
  const texture = gl.createTexture()
  gl.bindTexture(gl.TEXTURE_2D, texture)
  configure?.(gl)
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source)
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer())
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0)
  const { width, height } = source as ImageBitmap
  return readPixels(gl, 0, 0, width, height)
}

export const waitForEvent = (target: EventTarget, type: string): Promise<Event> =>
  new Promise((resolve) => target.addEventListener(type, resolve, { once: true }))
