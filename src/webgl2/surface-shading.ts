import { determinant3, multiply } from '../base/math/matrix.ts'
import { getMapTransform } from '../scene/material-map.ts'
import type { BuiltinParameters, BuiltinShader, DrawCall, View } from '../scene/types/index.ts'
import { hasAttenuation, packLightUniform } from './glsl/lighting.ts'
import { generateSurfaceSource, getActiveTerms, isUntransformed, listNamedMaps } from './glsl/surface.ts'
import { memoize } from './memoize.ts'
import type { GlProgram } from './program.ts'
import type { Shading } from './shading.ts'

/** The nominal size of a procedural bump map. */
const PATTERN_SIZE = { width: 1024, height: 1024 }

const getMaps = memoize(listNamedMaps)

const getSurfaceKey = memoize((surface: BuiltinParameters) => {
  const maps = getMaps(surface).map(([name, map]) => [name, map.unit, map.coordinates, isUntransformed(map)])
  const { lighting, highlight, alphaCutoff, environmentUnit, layers } = surface
  return [
    lighting,
    highlight,
    Object.values(getActiveTerms(surface)),
    alphaCutoff > 0,
    surface.alphaLimit,
    surface.centroid,
    environmentUnit,
    maps,
    layers.map(({ blend }) => blend),
  ].join()
})

const getLightsKey = memoize((view: View) =>
  view.lights.map((light) => [light.type, hasAttenuation(light), light.shadow?.slot]).join(),
)

const packMaterialUniform = memoize((surface: BuiltinParameters) => {
  const { color, specular, shininess, emissive, reflectivity, normalScale, alphaCutoff, pointSize } = surface
  return Float32Array.of(
    ...color,
    ...specular,
    shininess,
    ...emissive,
    reflectivity,
    ...normalScale,
    alphaCutoff,
    pointSize,
  )
})

function listAttributes({ surface, vertexColors }: BuiltinShader): string[] {
  return [...new Set(['position', ...surface.attributes, ...(vertexColors ? ['color'] : [])])]
}

/** Draws the built-in materials. */
export const surfaceShading: Shading<BuiltinShader> = {
  hasInstanceAttributes: true,
  getRequirements: () => ({}),
  getAttributes: listAttributes,
  getOutputCount: (_, pass) => (pass.output ? 1 : pass.colors.length),

  getProgramKey({ surface, view, vertexColors, shadowUnit }, { mesh, worlds, tints, state, textures, forceOpaque }) {
    const normals = surface.normalMap && textures[surface.normalMap.unit].texture
    const lightingKey =
      surface.lighting === 'none' ? '' : `${getLightsKey(view)} ${shadowUnit} ${state.cull === 'back'}`
    const options = [vertexColors, mesh.topology === 'points', worlds.length > 16, !tints, forceOpaque]
    return `${getSurfaceKey(surface)} ${lightingKey} ${options} ${normals && normals.type !== 'procedural' && normals.format}`
  },

  generateSources(shader, draw, units, colorTargetCount, conversion) {
    const lookups = units.map((unit) => unit.lookup)
    return [
      generateSurfaceSource({
        shader,
        draw,
        lookups,
        attributes: listAttributes(shader),
        colorTargetCount,
        conversion,
      }),
    ]
  },

  loadUniforms(_, program, shader, draw) {
    if (program.isStale('view', shader.view)) loadView(program, shader.view)
    if (program.isStale('shader', shader)) loadMaterial(program, shader, draw)
    const { worlds, tints } = draw
    if (worlds.length > 16) return program.setMatrix('toClip', shader.view.viewProjection)
    program.setMatrix('toClip', multiply(shader.view.viewProjection, worlds))
    program.setMatrix('world', worlds)
    if (program.getUniformLocation('worldNormalMatrix'))
      program.setMatrix('worldNormalMatrix', computeNormalMatrix(worlds))
    if (tints) program.setVectors('tint', tints)
  },
}

function loadView(program: GlProgram, { eye, ambient, lights }: View): void {
  program.setVectors('eye', eye)
  program.setVectors('ambient', [...ambient, 0])
  for (const [index, light] of lights.entries()) {
    program.setVectors(`light${index}`, packLightUniform(light))
    if (light.shadow) program.setMatrix(`shadow${index}`, light.shadow.matrix)
  }
}

function loadMaterial(program: GlProgram, { surface, view }: BuiltinShader, draw: DrawCall): void {
  program.setVectors('material', packMaterialUniform(surface))
  for (const [name, map] of getMaps(surface)) {
    if (program.getUniformLocation(name)) program.setVectors(name, getMapTransform(map, view.time))
  }
  const { layers, bumpMap, bumpScale } = surface
  if (layers.length > 0)
    program.setVectors(
      'opacities',
      Array.from({ length: 8 }, (_, i) => layers[i]?.opacity ?? 0),
    )
  if (!bumpMap) return
  const { texture } = draw.textures[bumpMap.unit]
  const { width, height } = texture.type === 'procedural' ? PATTERN_SIZE : texture
  program.setVectors('bump', [0.5 / width, 0.5 / height, bumpScale * width, bumpScale * height])
}

/**
 * The cofactor form of the inverse transpose of the upper 3x3 of `m`, which is defined for singular matrices too.
 * Element 15 is -1 if the determinant is negative, else 1.
 */
function computeNormalMatrix(m: Float32Array): Float32Array {
  const result = new Float32Array(16)
  result[15] = determinant3(m) < 0 ? -1 : 1
  for (let column = 0; column < 3; column++) {
    const a = 4 * ((column + 1) % 3)
    const b = 4 * ((column + 2) % 3)
    for (let row = 0; row < 3; row++) {
      const next = (row + 1) % 3
      const last = (row + 2) % 3
      result[4 * column + row] = (m[a + next] * m[b + last] - m[a + last] * m[b + next]) * result[15]
    }
  }
  return result
}
