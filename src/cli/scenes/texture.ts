import { FORMATS } from '../../base/formats.ts'
import { identity, scaling } from '../../base/math/matrix.ts'
import { assembleModel } from '../../io/model/draws.ts'
import type { ModelShading } from '../../io/model/types.ts'
import { loadTexture } from '../../io/texture/load-texture.ts'
import { unlit } from '../../scene/material.ts'
import { box, plane, sphere } from '../../scene/shapes.ts'
import type { Mat4, MeshData, SamplerOptions, Texture } from '../../scene/types/index.ts'
import { getBackgroundColor, type SceneFactory, type SceneOptions } from '../scene-options.ts'
import { UsageError } from '../usage-error.ts'
import { createModelSceneFactory } from './model.ts'

/**
 * Loads a texture to display. A 2D texture fills the frame, or is a quad in 3D if the camera moves. A cube map is a
 * skybox around a reflective sphere. A 3D texture is mapped onto a box.
 */
export async function loadTextureScene(path: string, options: SceneOptions): Promise<SceneFactory> {
  if (options.texture) throw new UsageError(`${path} is itself a texture, so --texture does not apply`)
  const texture = await loadTexture(path, { srgb: true })
  const sampler: SamplerOptions = { filter: options.filter, address: 'clamp-to-edge' }
  const createMeshScene = (mesh: MeshData, world: Mat4, shading: ModelShading) =>
    createModelSceneFactory(
      assembleModel([{ name: path, mesh, world, material: { name: path, ...shading } }]),
      options,
      {},
    )

  if (texture.kind === 'cube') {
    const skybox = { texture, sampler }
    const createSphereScene = createMeshScene(sphere(), identity(), {
      shading: 'phong',
      options: { environmentMap: skybox },
    })
    return (frame) => ({ ...createSphereScene(frame), skybox })
  }
  if (texture.kind === '3d') {
    const map = { texture, sampler, offset: [0.5, 0.5, 0.5] }
    return createMeshScene(box(), identity(), { shading: 'phong', options: { map } })
  }

  const createQuadScene = createMeshScene(plane(), scaling([texture.width, texture.height, 1]), {
    shading: 'unlit',
    options: { map: texture, sampler, blend: 'alpha', cull: 'none' },
  })
  const createFullFrameScene = createFullFrameSceneFactory(texture, sampler, options)
  const hasCameraOptions = [options.angle, options.zoom, options.camera].some((option) => option !== undefined)
  return (frame) =>
    (hasCameraOptions || frame.rotationFraction !== undefined ? createQuadScene : createFullFrameScene)(frame)
}

/** Without `--background` or `--size`, the rendered pixels equal the file's texels. */
function createFullFrameSceneFactory(texture: Texture, sampler: SamplerOptions, options: SceneOptions): SceneFactory {
  const { srgb, float } = FORMATS[texture.format]
  const format = srgb || float ? 'rgba8unorm-srgb' : 'rgba8unorm'
  const clear = getBackgroundColor(options, format)
  const material = unlit({ map: texture, sampler, blend: clear ? 'alpha' : 'none' })
  const { width, height } = options.size ?? texture
  const draws = [{ mesh: plane(), material, world: scaling([2, 2, 1]) }]
  return () => ({ width, height, format, clear, alpha: clear ? 'opaque' : 'keep', draws })
}
