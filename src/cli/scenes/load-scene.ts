import { readBytes } from '../../io/source.ts'
import { isTextureFile } from '../../io/texture/load-texture.ts'
import type { SceneFactory, SceneOptions } from '../scene-options.ts'
import { UsageError } from '../usage-error.ts'
import { loadModelScene, warnOfUnusedLighting } from './model.ts'
import { loadShadedModelScene, loadShaderScene, SHADER_FILE_PATTERN } from './shader.ts'
import { loadTextureScene } from './texture.ts'

/** Image extensions, including unsupported formats: the texture loader has the most specific errors for those. */
const IMAGE_FILE_PATTERN = /\.(png|jpe?g|webp|tga|bmp|hdr|dds|ktx2?|astc|basis|gif|tiff?|exr|psd|avif|heic|svg)$/i

const MODEL_OPTIONS = ['animation', 'variant'] as const
const SHADER_OPTIONS = ['set', 'technique', 'pass', 'keyword', 'profile', 'define', 'include'] as const

/** Whether a file is a texture, by its name or else by its content. */
export async function isImageFile(path: string): Promise<boolean> {
  return IMAGE_FILE_PATTERN.test(path) || isTextureFile(await readBytes(path))
}

/**
 * Loads a shader, texture or model, and returns a factory for its scenes. With `isSingleUse`, the caller renders one
 * scene once, on the WASM renderer.
 */
export async function loadScene(path: string, options: SceneOptions, isSingleUse = false): Promise<SceneFactory> {
  const isShader = SHADER_FILE_PATTERN.test(path)
  const isTexture = !isShader && (await isImageFile(path))
  if (isShader || isTexture || options.effect !== undefined) warnOfUnusedLighting(path, options)
  const modelOption = MODEL_OPTIONS.find((name) => options[name] !== undefined && options[name] !== false)
  if (modelOption && (isShader || isTexture)) throw new UsageError(`--${modelOption} needs a glTF model`)
  if (isShader) return loadShaderScene(path, options)
  if (options.effect !== undefined) {
    if (isTexture) throw new UsageError(`to shade an image, write: render ${options.effect} --texture ${path}`)
    return loadShadedModelScene(path, options.effect, options)
  }
  const shaderOption = SHADER_OPTIONS.find((name) => options[name] !== undefined)
  if (shaderOption) throw new UsageError(`--${shaderOption} needs a shader, as the file or as --effect`)
  return isTexture ? loadTextureScene(path, options) : loadModelScene(path, options, isSingleUse)
}
