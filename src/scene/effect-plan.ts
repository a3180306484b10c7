import { checkArray } from '../base/check.ts'
import { TexelithError } from '../base/error.ts'
import { getPassMesh } from './effect-mesh.ts'
import { bindSceneTexture } from './effect-scene-textures.ts'
import type { EffectMaterialData, EffectPass } from './effect-types.ts'
import { writeUniform } from './effect-uniforms.ts'
import { type DrawContext, evaluateSceneValue, getMainLight, isPerInstance, usesGlRowOrder } from './effect-values.ts'
import type { MaterialPlan, PassContext, Shading } from './material-plan.ts'
import { getMeshAttribute } from './mesh-attributes.ts'
import { mirrorState } from './render-state.ts'
import { captureBinding } from './sampler.ts'
import type { MeshData, Rect } from './types/index.ts'

function checkAttributes({ program }: EffectPass, mesh: MeshData): void {
  for (const { name, fallback } of program.attributes) {
    if (fallback || getMeshAttribute(mesh, name)) continue
    const message = `The shader reads the attribute "${name}", but the mesh has only ${Object.keys(mesh.attributes).join(', ')}.`
    throw new TexelithError('missing-attribute', message)
  }
}

/** Copies `baseWords` and writes the per-instance scene bindings if `isInstanceStage`, or else all the others. */
function applySceneBindings(
  baseWords: Int32Array,
  { bindings }: EffectPass,
  context: DrawContext,
  isInstanceStage: boolean,
): Int32Array {
  const words = baseWords.slice()
  for (const { uniform, element = 0, value } of bindings) {
    if (isPerInstance(value) !== isInstanceStage) continue
    const { size, vectors } = uniform
    const submatrix = evaluateSceneValue(value, context)?.filter((_, index) => index % 4 < size && index < 4 * vectors)
    if (submatrix) writeUniform(words, uniform, submatrix, element * size * vectors)
  }
  return words
}

/** Adapts a pass whose program negates clip y: the winding reverses, and the user's own GLSL no longer matches. */
function toGlRowOrder(pass: EffectPass): EffectPass {
  if (!pass.bindings.some(({ value }) => 'name' in value && value.name === 'clipYSign')) return pass
  const program = { ...pass.program, key: `${pass.program.key} generated`, source: undefined }
  return { ...pass, program, state: mirrorState(pass.state) }
}

/** Plans the draws of one effect material in one pass. */
export function planEffect(material: EffectMaterialData, target: PassContext): MaterialPlan {
  const { view } = target
  const passes = usesGlRowOrder({ target, view }) ? material.passes.map(toGlRowOrder) : material.passes
  const otherLights = view.lights.filter((light) => light !== getMainLight(view))
  const invocations = passes.flatMap((pass) => {
    const { perLight, shadowUnits } = pass
    const textures = pass.textures.map((binding) =>
      'scene' in binding ? bindSceneTexture(binding) : captureBinding(binding),
    )
    const shadowMaps = checkArray(target.shadowMaps, 'lights with shadows', shadowUnits?.length)
    const shadowedTextures = textures.map((binding, unit) => shadowMaps[shadowUnits?.indexOf(unit) ?? -1] ?? binding)
    const lights = perLight ? otherLights.filter(({ type }) => perLight.includes(type)) : [undefined]
    return lights.map((light) => ({ pass, textures, shadowedTextures, light }))
  })
  const splitsInstances = passes.some(({ bindings }) => bindings.some(({ value }) => isPerInstance(value)))
  let viewportCache: { viewport: Rect; words: Int32Array[] } | undefined

  return (draw, mesh, worlds, tints, viewport) => {
    if (viewportCache?.viewport !== viewport) {
      const context = { view, target, viewport, world: worlds }
      viewportCache = {
        viewport,
        words: invocations.map(({ pass, light }) => applySceneBindings(pass.words, pass, { ...context, light }, false)),
      }
    }
    for (const pass of passes) checkAttributes(pass, mesh)
    const shadings: Shading[] = []
    for (let index = 0; index < Math.min(worlds.length / 16, splitsInstances ? Infinity : 1); index++) {
      const world = worlds.subarray(16 * index, 16 * index + 16)
      const tint = tints?.subarray(4 * index, 4 * index + 4)
      for (const [invocationIndex, { pass, textures, shadowedTextures }] of invocations.entries()) {
        const sharedWords = viewportCache.words[invocationIndex]
        const words = splitsInstances
          ? applySceneBindings(sharedWords, pass, { view, target, viewport, world, tint }, true)
          : sharedWords
        const shader = { type: 'effect', program: pass.program, words } as const
        const instance = splitsInstances ? index : undefined
        const drawTextures = draw.receiveShadow === false ? textures : shadowedTextures
        shadings.push({ ...pass, shader, textures: drawTextures, passMesh: getPassMesh(mesh, pass), instance })
      }
    }
    return shadings
  }
}
