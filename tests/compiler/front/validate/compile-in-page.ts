import type { ShaderCase } from './cases.ts'

/** Returns the browser's compile status for each of `cases`. */
export function compileShaders(cases: readonly ShaderCase[]): boolean[] {
  const contexts = new Map<string, WebGLRenderingContext>()
  return cases.map(({ source, stage, webglVersion, extensions }) => {
    const key = `${webglVersion} ${extensions}`
    const gl = contexts.get(key) ?? new OffscreenCanvas(1, 1).getContext(webglVersion === 1 ? 'webgl' : 'webgl2')
    if (!gl || !('createShader' in gl)) throw new Error(`WebGL ${webglVersion} is unavailable`)
    contexts.set(key, gl)
    for (const name of extensions) gl.getExtension(name)
    const shader = gl.createShader(stage === 'vertex' ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER) as WebGLShader
    gl.shaderSource(shader, source)
    gl.compileShader(shader)
    return gl.getShaderParameter(shader, gl.COMPILE_STATUS)
  })
}
