import { checkArray, checkFinite, checkInteger, checkKeys } from '../base/check.ts'
import { LIMITS } from '../base/limits.ts'
import { multiply } from '../base/math/matrix.ts'
import { tan } from '../base/math/scalar.ts'
import { add, length, subtract } from '../base/math/vector.ts'
import { computeBounds, drawBounds, transformBoxCorners } from './bounds.ts'
import { lookAt, orthographic, perspective } from './camera.ts'
import type { EffectMaterialData } from './effect-types.ts'
import { unlit } from './material.ts'
import { getPrepassCutoff } from './plan-builtin.ts'
import { getRenderStates } from './plan-draws.ts'
import { type DirectLight, getDirectLights, getOuterAngle } from './plan-view.ts'
import { describeTarget } from './render-target.ts'
import { bindTexture } from './sampler.ts'
import type {
  Bounds,
  Draw,
  Light,
  Material,
  ResolvedLight,
  ShadowOptions,
  TargetPass,
  TextureBinding,
  View,
} from './types/index.ts'

/** From clip space to a target's u, v and depth. */
const CLIP_TO_TEXTURE = [0.5, 0, 0, 0, 0, -0.5, 0, 0, 0, 0, 0.5, 0, 0.5, 0.5, 0.5, 1]
/** Empty texels around the casters, so that a lookup that is clamped to the map's edge is unshadowed. */
const MARGIN_TEXELS = 2
/** One perspective map cannot cover a cone much wider than this. */
const MAX_SPOT_ANGLE = 1.5

/** The material that draws a caster's depth: without culling, and with its alpha test. */
function createDepthMaterial(material: Material, opaqueMaterial: ReturnType<typeof unlit>): Material {
  if (material.type !== 'surface-material' || !material.surface.alphaCutoff) return opaqueMaterial
  const { color, map, layers, vertexColors, alphaCutoff } = material.surface
  const maps = [...(map ? [map] : []), ...layers.map((layer) => layer.map)]
  const attributes = [...new Set(['position', ...maps.map(({ coordinates }) => coordinates)])]
  const surface = { ...opaqueMaterial.surface, color, map, layers, vertexColors, alphaCutoff, attributes }
  return { ...opaqueMaterial, surface, textures: material.textures.slice(0, maps.length) }
}

/** Unless `castShadow` is set, a draw with an opaque prepass casts the shadow of that prepass. */
function toPrepassCaster(draw: Draw): Draw {
  const { material, castShadow } = draw
  if (castShadow !== undefined || material.type !== 'surface-material') return draw
  const alphaCutoff = getPrepassCutoff(material.surface, material.state)
  if (alphaCutoff === undefined) return draw
  return { ...draw, castShadow: true, material: { ...material, surface: { ...material.surface, alphaCutoff } } }
}

function collectCasters(draws: readonly Draw[]): Draw[] {
  const opaqueMaterial = unlit({ cull: 'none', vertexColors: false })
  const isOpaque = (material: Material) =>
    getRenderStates(material).some(({ blend, depthWrite }) => !blend && depthWrite)
  return draws
    .map((draw) => ({ ...draw, material: (draw.material as EffectMaterialData).shadowCaster ?? draw.material }))
    .map(toPrepassCaster)
    .filter((draw) => draw.castShadow ?? isOpaque(draw.material))
    .map(({ mesh, material, world, instances, tints }) => ({
      mesh,
      material: createDepthMaterial(material, opaqueMaterial),
      world,
      instances,
      tints,
    }))
}

/** Fits a light's camera to `casters`. `texelSize` is in world units, at distance 1 for a spot light. */
function fitCamera(lightOptions: DirectLight, light: ResolvedLight, casters: Bounds, size: number) {
  const view = lookAt(light.position, add(light.position, light.direction))
  const { min, max } = computeBounds(transformBoxCorners(casters, view).flat())
  const depthPadding = length(subtract(max, min)) / 100 || 1
  const [near, far] = [-max[2] - depthPadding, -min[2] + depthPadding]
  const marginScale = size / (size - 2 * MARGIN_TEXELS)

  if (lightOptions.type === 'spot') {
    const angle = checkFinite(
      getOuterAngle(lightOptions),
      'The outerAngle of a light that casts shadows',
      0,
      MAX_SPOT_ANGLE,
    )
    const farDistance = Math.max(far, depthPadding)
    const projection = perspective(2 * angle, 1, Math.max(near, farDistance / 1000), farDistance)
    return { camera: { view, projection }, texel: (2 * tan(angle)) / size }
  }
  const [x, y] = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2]
  const halfExtent = (Math.max(max[0] - min[0], max[1] - min[1], depthPadding) / 2) * marginScale
  const projection = orthographic(x - halfExtent, x + halfExtent, y - halfExtent, y + halfExtent, near, far)
  return { camera: { view, projection }, texel: (2 * halfExtent) / size }
}

function resolveShadowOptions(light: DirectLight): Required<ShadowOptions> | null {
  if (light.type === 'point' || !light.shadow) return null
  const options = light.shadow === true ? {} : light.shadow
  checkKeys(options, ['size', 'bias'], 'shadow')
  return {
    size: checkInteger(options.size ?? 1024, 'shadow.size', 4 * MARGIN_TEXELS, LIMITS.side),
    bias: checkFinite(options.bias ?? 1.5, 'shadow.bias'),
  }
}

/** The passes that draw a view's shadow maps, their bindings, and the view with its lights' shadows filled in. */
export function planShadows(view: View, sceneLights: readonly Light[], draws: readonly Draw[]) {
  const passes: TargetPass[] = []
  const maps: TextureBinding[] = []
  const directLights = getDirectLights(sceneLights)
  const options = directLights.map(resolveShadowOptions)
  if (checkArray(options.filter(Boolean), 'lights with shadows', LIMITS.shadowMaps).length === 0)
    return { view, passes, maps }

  const casters = collectCasters(draws)
  const bounds = drawBounds(casters)
  const lights = view.lights.map((light, index) => {
    if (!options[index]) return light
    const { size, bias } = options[index]
    const slot = maps.length
    // A stable id lets a renderer reuse the map's memory from frame to frame.
    const target = describeTarget({ width: size, height: size, format: 'depth32float' }, `shadow-${slot}-${size}`, true)
    const { camera, texel: texelSize } = fitCamera(directLights[index], light, bounds, size)
    passes.push({ target, camera, time: view.time, draws: casters })
    maps.push(bindTexture(target, { filter: 'bilinear', address: 'clamp-to-edge', compare: 'less-equal' }))
    const matrix = multiply(CLIP_TO_TEXTURE, camera.projection, camera.view)
    return { ...light, shadow: { slot, matrix, normalOffset: bias * texelSize } }
  })
  return { view: { ...view, lights }, passes, maps }
}
