import { FORMATS } from '../../base/formats.ts'
import { hasPbrMaterial } from '../../io/model/lights.ts'
import { loadModel } from '../../io/model/load-model.ts'
import { getDefaultAngles, type ModelSceneOptions, modelScene } from '../../io/model/model-scene.ts'
import { poseModel } from '../../io/model/pose-model.ts'
import type { Model } from '../../io/model/types.ts'
import { decompressTexture } from '../../io/texture/compress-texture.ts'
import { loadTexture } from '../../io/texture/load-texture.ts'
import { printError } from '../print-error.ts'
import { markMapsAsSingleUse, releaseDecoderMemory } from '../release-memory.ts'
import { getBackgroundColor, type SceneFactory, type SceneOptions } from '../scene-options.ts'
import { UsageError } from '../usage-error.ts'

/** A model in its own materials, or with `--texture` as their color map. */
export async function loadModelScene(path: string, options: SceneOptions, isSingleUse: boolean): Promise<SceneFactory> {
  const [mapPath, ...extraPaths] = options.texture ?? []
  if (extraPaths.length > 0) throw new UsageError('a model takes one --texture, which becomes its colour map')
  const map = mapPath === undefined ? undefined : await loadTexture(mapPath, { srgb: true })
  const model = await loadModelWithWarnings(path, options)
  if (isSingleUse) markMapsAsSingleUse(model)
  releaseDecoderMemory()
  const { filter, exposure, toneMapping } = options
  const environment = await loadEnvironment(options.environment)
  if (!hasPbrMaterial(model)) warnOfUnusedLighting(path, options)
  return createModelSceneFactory(model, options, { map, filter, environment, exposure, toneMapping })
}

async function loadEnvironment(path: string | undefined): Promise<ModelSceneOptions['environment']> {
  if (path === undefined) return undefined
  if (path === 'none') return null
  const texture = await loadTexture(path, { srgb: true })
  return FORMATS[texture.format].storage === 'compressed' ? decompressTexture(texture) : texture
}

/** Reports the options that only `pbr` materials use, for a scene that has none. */
export function warnOfUnusedLighting(path: string, { environment, exposure, toneMapping }: SceneOptions): void {
  for (const [name, value] of Object.entries({ environment, exposure, 'tone-mapping': toneMapping })) {
    if (value !== undefined)
      printError(`texelith: warning: --${name} is ignored, since ${path} is not drawn with glTF's lit materials.`)
  }
}

/** Loads a model and prints its warnings. */
export async function loadModelWithWarnings(path: string, options: SceneOptions): Promise<Model> {
  // `--texture` is often used because the model's own texture is missing.
  const skipMissing = options.skipMissing ?? options.texture !== undefined
  const { root, maxBytes, variant } = options
  const model = await loadModel(path, { skipMissing, root, maxBytes, variant })
  for (const warning of model.warnings) printError(`texelith: warning: ${warning}`)
  return model
}

/** Frames and lights `model` according to `options`. `shading` overrides its materials or textures. */
export function createModelSceneFactory(model: Model, options: SceneOptions, shading: ModelSceneOptions): SceneFactory {
  const format = shading.material ? 'rgba8unorm' : 'rgba8unorm-srgb'
  const { angle, zoom, camera, shadows, groundShadow } = options
  // Every frame has a time, but only these options give one explicitly.
  const hasTime = options.time !== undefined || options.duration !== undefined
  const animation = options.animation ?? (hasTime ? undefined : false)
  return ({ time, rotationFraction }) => {
    const posed = poseModel(model, { animation, time })
    const startYaw = angle?.yaw ?? getDefaultAngles(posed).yaw
    const view =
      rotationFraction === undefined
        ? angle
        : { ...angle, yaw: startYaw - rotationFraction * 2 * Math.PI, turntable: true }
    const background = getBackgroundColor(options, format)
    const samples = options.antialias ? 4 : 1
    const scene = modelScene(posed, {
      ...options.size,
      ...shading,
      ...view,
      zoom,
      camera,
      shadows,
      groundShadow,
      background,
      samples,
      time,
      animation: false,
    })
    return { ...scene, format }
  }
}
