import { checkArray } from '../base/check.ts'
import { TexelithError } from '../base/error.ts'
import { LIMITS } from '../base/limits.ts'
import type { MaterialPlan, PassContext, Shading } from './material-plan.ts'
import { captureBinding } from './sampler.ts'
import { getTangentMesh } from './tangent-mesh.ts'
import type { BuiltinMaterialData, BuiltinParameters, BuiltinShader, MeshData, RenderState } from './types/index.ts'

function createMissingAttributeError(name: string): TexelithError {
  const option = name === 'color' ? 'colors' : name === 'uv2' ? 'uvs2' : 'uvs'
  return new TexelithError(
    'missing-attribute',
    `The material reads "${option}", but the mesh was created without them.`,
  )
}

function checkAttributes(surface: BuiltinParameters, { attributes }: MeshData): void {
  for (const name of surface.attributes) {
    if (name === 'position' || name === 'normal' || attributes[name]) continue
    if (name !== 'tangent' || !(attributes.uv ?? attributes.uv2)) throw createMissingAttributeError(name)
  }
  if (surface.vertexColors && !attributes.color) throw createMissingAttributeError('color')
}

/** Below 1, because compressed and resampled maps store alpha 253 or 254 for opaque texels. */
export const MIN_OPAQUE_ALPHA = 0.99

/** The `alphaCutoff` of a material's opaque prepass. Undefined if it has none, or if no fragment could pass it. */
export function getPrepassCutoff(surface: BuiltinParameters, state: RenderState): number | undefined {
  const hasPrepass = surface.opaquePrepass && state.blend && !state.depthWrite && surface.color[3] >= MIN_OPAQUE_ALPHA
  return hasPrepass ? Math.max(surface.alphaCutoff, MIN_OPAQUE_ALPHA) : undefined
}

/** With an opaque prepass, splits `shading` into a depth-writing call for opaque fragments and one for the others. */
function addOpaquePrepass(shading: Shading & { shader: BuiltinShader }): Shading[] {
  const { shader, state } = shading
  const alphaCutoff = getPrepassCutoff(shader.surface, state)
  if (alphaCutoff === undefined) return [shading]
  const prepass: Shading = {
    ...shading,
    shader: { ...shader, surface: { ...shader.surface, alphaCutoff } },
    state: { ...state, depthWrite: true },
    isPrepass: true,
  }
  return [prepass, { ...shading, shader: { ...shader, surface: { ...shader.surface, alphaLimit: MIN_OPAQUE_ALPHA } } }]
}

/** Plans the draws of one built-in material in one pass. */
export function planBuiltinMaterial(
  { surface, state, textures: liveBindings }: BuiltinMaterialData,
  pass: PassContext,
): MaterialPlan {
  if (surface.lighting !== 'none' && !pass.hasLights) {
    throw new TexelithError('missing-lights', 'A phong material needs lights. Add some to the scene, or use unlit.')
  }
  const bindings = liveBindings.length > 0 ? liveBindings.map(captureBinding) : liveBindings
  const supportsShadows = surface.lighting === 'pixel' && pass.shadowMaps.length > 0
  const variants: (readonly Shading[])[] = []

  let checkedMesh: MeshData | undefined

  return (draw, mesh) => {
    if (mesh !== checkedMesh) checkAttributes(surface, mesh)
    checkedMesh = mesh
    const vertexColors = surface.vertexColors ?? mesh.attributes.color !== undefined
    const isShadowed = supportsShadows && draw.receiveShadow !== false
    const variant = (vertexColors ? 1 : 0) + (isShadowed ? 2 : 0)
    variants[variant] ??= addOpaquePrepass({
      shader: {
        type: 'surface',
        surface,
        view: pass.view,
        vertexColors,
        shadowUnit: isShadowed ? bindings.length : null,
      },
      textures: isShadowed
        ? checkArray([...bindings, ...pass.shadowMaps], 'maps and shadows in one draw', LIMITS.textureUnits)
        : bindings,
      state,
    })
    const tangentMap = surface.normalMap ?? surface.bumpMap
    const passMesh = tangentMap ? getTangentMesh(mesh, tangentMap) : mesh
    return passMesh === mesh ? variants[variant] : variants[variant].map((shading) => ({ ...shading, passMesh }))
  }
}
