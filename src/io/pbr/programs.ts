// Compiles the `pbr` shader for one set of features, and binds its uniforms to the scene.

import type { Program } from '../../base/program.ts'
import type { SceneBinding } from '../../scene/effect-types.ts'
import { compileGlsl } from './compile-glsl.ts'
import { createFragmentShader } from './glsl/fragment.ts'
import { VERTEX_SHADER } from './glsl/vertex.ts'
import type { MapLookup } from './maps.ts'

/** Everything that a program depends on. */
export interface Variant {
  readonly defines: Readonly<Record<string, number>>
  readonly lookups: readonly MapLookup[]
  /** Whether a mesh without colors is an error. */
  readonly requiresColors: boolean
}

interface BoundProgram {
  readonly program: Program
  readonly bindings: readonly SceneBinding[]
}

/** By uniform name. Element i of an array is the value of light i, or of shadow map i. */
const SCENE_VALUES: Record<string, SceneBinding['value'] | undefined> = {
  world: { product: ['world'] },
  view: { product: ['view'] },
  viewProjection: { product: ['projection', 'view'] },
  worldViewProjection: { product: ['projection', 'view', 'world'] },
  viewportSize: { name: 'size' },
  ...Object.fromEntries(
    (
      [
        ...['cameraPosition', 'clipPlanes', 'time', 'tint', 'ambient', 'targetSize', 'shadowMatrix', 'shadowLight'],
        ...['lightColor', 'lightPosition', 'lightDirection', 'lightAttenuation', 'lightCone'],
      ] as const
    ).map((name) => [name, { name }]),
  ),
}

const MAX_CACHED_PROGRAMS = 64
/** From least to most recently used. */
const programs = new Map<string, BoundProgram>()

function compileVariant({ defines, lookups, requiresColors }: Variant): BoundProgram {
  const sources = { vertex: VERTEX_SHADER, fragment: createFragmentShader(lookups) }
  const fallbacks = { color: requiresColors ? undefined : [1, 1, 1, 1], tangent: [1, 0, 0, 1] }
  const program = compileGlsl(sources, defines, fallbacks)
  const bindings = program.uniforms.flatMap((uniform): SceneBinding[] => {
    const value = SCENE_VALUES[uniform.name]
    if (!value || !uniform.length) return value ? [{ uniform, value }] : []
    return Array.from({ length: uniform.length }, (_, light) => ({
      uniform,
      element: light,
      value: { ...value, light },
    }))
  })
  return { program, bindings }
}

export function getProgram(variant: Variant): BoundProgram {
  const key = JSON.stringify(variant)
  const bound = programs.get(key) ?? compileVariant(variant)
  programs.delete(key)
  programs.set(key, bound)
  if (programs.size > MAX_CACHED_PROGRAMS) programs.delete(programs.keys().next().value as string)
  return bound
}
