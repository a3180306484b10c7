// Chooses the lights of a model's scene.

import { checkBoolean } from '../../base/check.ts'
import { add, length, scale, subtract } from '../../base/math/vector.ts'
import type { Bounds, Light, Mat4 } from '../../scene/types/index.ts'
import type { PbrLightingOptions } from '../pbr/types.ts'
import { toWorldDirection } from './framing.ts'
import type { Model } from './types.ts'

const SHADOW = { size: 2048 }
/** In view space. */
const KEY_DIRECTION = [0.5, -0.65, -0.7]
/** The most that a file's lights add up to at the model, unless `exposure` is set. White is shown at 1. */
const MAX_TOTAL_INTENSITY = 2
/** The studio's intensity as a fill light, and the total of a file's lights from which it is only that. */
const FILL_STUDIO_INTENSITY = 0.2
const MAIN_LIGHT_INTENSITY = 0.3
/** The widest cone that a shadow map covers. */
const MAX_SHADOW_ANGLE = 1.5

export const hasPbrMaterial = ({ parts }: Model): boolean => parts.some(({ material }) => material.shading === 'pbr')

function createKeyLight(view: Mat4, intensity: number, shadows: boolean): Light {
  return { type: 'directional', direction: toWorldDirection(view, KEY_DIRECTION), intensity, shadow: shadows && SHADOW }
}

/** Key, fill and rim lights fixed in view space, so that the visible side is always lit. */
function createStudioLights(view: Mat4, shadows: boolean): Light[] {
  return [
    createKeyLight(view, 0.8, shadows),
    { type: 'directional', direction: toWorldDirection(view, [-0.85, 0.1, -0.5]), intensity: 0.2 },
    { type: 'directional', direction: toWorldDirection(view, [-0.4, -0.5, 0.8]), intensity: 0.25 },
    { type: 'ambient', intensity: 0.18 },
  ]
}

/**
 * A file's light at the center of `bounds`. One that is inside them is measured at their radius, or with `isLocal` at
 * its range if that is less.
 */
function estimateIntensity(light: Light, { min, max }: Bounds, isLocal = false): number {
  const intensity = (light.intensity ?? 1) * Math.max(...Array.from(light.color ?? [1]))
  if (!('position' in light)) return intensity
  const radius = length(subtract(max, min)) / 2
  const range = light.range ?? Number.POSITIVE_INFINITY
  const centerDistance = Math.max(length(subtract(light.position, scale(add(min, max), 0.5))), radius)
  if (centerDistance >= range + (isLocal ? radius : 0)) return 0
  const distance = Math.min(centerDistance, range)
  return distance > 0 ? intensity / (distance * distance) : 0
}

/** Lights in physical units, such as a sun of 683 lux, would otherwise show the model as plain white. */
function limitIntensity({ lights, bounds }: Model): readonly Light[] {
  const total = lights.reduce((sum, light) => sum + estimateIntensity(light, bounds), 0)
  if (total <= MAX_TOTAL_INTENSITY) return lights
  return lights.map((light) => ({ ...light, intensity: ((light.intensity ?? 1) * MAX_TOTAL_INTENSITY) / total }))
}

/**
 * The default `environmentIntensity`, or undefined for the material's own. A file's lights replace the studio in
 * proportion to their strength, so they keep their contrast, and a model with only faint ones stays lit.
 */
export function selectEnvironmentIntensity({ lights, bounds }: Model, options: PbrLightingOptions): number | undefined {
  if (lights.length === 0 || options.environment !== undefined) return undefined
  const total = lights.reduce((sum, light) => sum + estimateIntensity(light, bounds, true), 0)
  return Math.max(FILL_STUDIO_INTENSITY, 1 - ((1 - FILL_STUDIO_INTENSITY) * total) / MAIN_LIGHT_INTENSITY)
}

/** Gives a shadow to the strongest of the lights that can have one. */
function addMainShadow(lights: readonly Light[], bounds: Bounds): Light[] {
  const [main] = lights
    .filter(
      (light) => light.type === 'directional' || (light.type === 'spot' && (light.outerAngle ?? 0) <= MAX_SHADOW_ANGLE),
    )
    .sort((a, b) => estimateIntensity(b, bounds) - estimateIntensity(a, bounds))
  return lights.map((light) => (light === main ? { ...light, shadow: SHADOW } : light))
}

/** `pbr` materials get the file's lights, or else the key light of their studio. Others get a studio of lights. */
export function selectLights(
  model: Model,
  view: Mat4,
  options: PbrLightingOptions & { shadows?: boolean; material?: unknown },
): readonly Light[] {
  const shadows = checkBoolean(options.shadows ?? false, 'shadows')
  if (options.material || !hasPbrMaterial(model)) return createStudioLights(view, shadows)
  if (model.lights.length > 0) {
    const lights = options.exposure === undefined ? limitIntensity(model) : model.lights
    return shadows ? addMainShadow(lights, model.bounds) : lights
  }
  if (options.environment === null) return createStudioLights(view, shadows)
  return options.environment === undefined || shadows ? [createKeyLight(view, 0.45, shadows)] : []
}
