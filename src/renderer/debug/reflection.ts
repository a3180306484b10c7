// The user-visible names of a draw call's textures and varyings.

import { listProgramVaryings, type NamedVarying } from '../../device/debug/varyings.ts'
import { Register } from '../../device/generated/layout.ts'
import type { BuiltinShader, DrawCall, Program, Shader } from '../../scene/types/index.ts'
import { assignRegisters } from '../material/material-registers.ts'

const MAP_NAMES = ['map', 'normalMap', 'bumpMap', 'specularMap', 'glossMap', 'emissiveMap'] as const

/** The name of each texture of the draw call, indexed by texture unit. */
export function getTextureNames({ shader, textures }: DrawCall): string[] {
  if (shader.type === 'effect') return shader.program.textures.map(({ name }) => name)
  const { surface, shadowUnit } = shader
  const namedUnits: [name: string, unit?: number | null][] = [
    ...MAP_NAMES.map((name): [string, number?] => [name, surface[name]?.unit]),
    ...surface.layers.map(({ map }, index): [string, number] => [`layers[${index}]`, map.unit]),
    ['environment', surface.environmentUnit],
  ]
  return textures.map(
    (_, index) => namedUnits.find(([, unit]) => unit === index)?.[0] ?? `shadow[${index - (shadowUnit ?? 0)}]`,
  )
}

function listBuiltinVaryings(shader: BuiltinShader): NamedVarying[] {
  const { sources, fields, frame, hasHighlights } = assignRegisters(shader)
  const candidates: [name: string, first: number, size: number][] = [
    ['position', sources.position, 3],
    ['uv', sources.uv, 2],
    ['uv2', sources.uv2, 2],
    ['color', fields.colorVarying, 4],
    ['normal', fields.normalRegister, 3],
    ['worldPosition', fields.positionRegister, 3],
    ['tangent', frame ? frame.frameVarying : 0, 3],
    ['bitangent', frame ? frame.frameVarying + 3 : 0, 3],
    ['diffuseLight', fields.lightVarying, 3],
    ['specularLight', fields.lightVarying && hasHighlights ? fields.lightVarying + 3 : 0, 3],
  ]
  return candidates.flatMap(([name, first, size]) =>
    first && first < Register.Attribute
      ? { name, type: 'float', components: Array.from({ length: size }, (_, index) => first + index) }
      : [],
  )
}

const varyingCache = new WeakMap<BuiltinShader | Program, NamedVarying[]>()

/** The varyings that the fragment stage of `shader` reads, in register order. */
export function getVaryings(shader: Shader): NamedVarying[] {
  const key = shader.type === 'effect' ? shader.program : shader
  const varyings = varyingCache.get(key) ?? ('wasm' in key ? listProgramVaryings(key) : listBuiltinVaryings(key))
  varyingCache.set(key, varyings)
  return varyings
}
