import type { Node } from '@gltf-transform/core'
import type { Light as GltfLight } from '@gltf-transform/extensions'
import { LIMITS } from '../../../base/limits.ts'
import { clamp } from '../../../base/math/scalar.ts'
import { length } from '../../../base/math/vector.ts'
import type { Light, Mat4 } from '../../../scene/types/index.ts'

const INVERSE_SQUARE = [0, 0, 1]

function convertLight(light: GltfLight, world: Mat4): Light {
  // An illuminance of pi lux shows a white diffuse surface as 1, which is a scene light's intensity 1.
  const emission = { color: light.getColor(), intensity: light.getIntensity() / Math.PI }
  const axis = [-world[8], -world[9], -world[10]]
  const direction = length(axis) > 0 ? axis : [0, 0, -1]
  if (light.getType() === 'directional') return { type: 'directional', ...emission, direction }
  const position = [world[12], world[13], world[14]]
  const point = { ...emission, position, attenuation: INVERSE_SQUARE, range: light.getRange() || undefined }
  if (light.getType() === 'point') return { type: 'point', ...point }
  const outerAngle = clamp(light.getOuterConeAngle(), 0.001, Math.PI / 2)
  return { type: 'spot', ...point, direction, outerAngle, innerAngle: clamp(light.getInnerConeAngle(), 0, outerAngle) }
}

/** The lights of KHR_lights_punctual on `nodes`, up to the limit of a scene. */
export function readLights(nodes: readonly Node[], getWorld: (node: Node) => Mat4, warnings?: Set<string>): Light[] {
  const lights = nodes.flatMap((node) => {
    const light = node.getExtension<GltfLight>('KHR_lights_punctual')
    return light ? convertLight(light, getWorld(node)) : []
  })
  if (lights.length > LIMITS.lights)
    warnings?.add(`Only the first ${LIMITS.lights} of ${lights.length} lights are used.`)
  return lights.slice(0, LIMITS.lights)
}
