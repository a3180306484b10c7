// The user-visible names of a program's varyings, and their registers.

import { CLIP_W_KEYS, type Program, type ScalarType } from '../../base/program.ts'
import { Register } from '../generated/layout.ts'

export interface NamedVarying {
  readonly name: string
  readonly type: ScalarType
  /** The register index of each component, or null if the shader does not read it. */
  readonly components: (number | null)[]
  /** For `noperspective`: the components are scaled by clip w, and this register contains w or its inverse. */
  readonly scale?: { readonly register: number; readonly isInverse: boolean }
}

/** A scalar's key is `name.component`. In GLSL, `name` always has a subscript: `[0]` if it is not an array. */
export function listProgramVaryings({ varyings: { scalars } }: Pick<Program, 'varyings'>): NamedVarying[] {
  const varyingsByName = new Map<string, NamedVarying>()
  const scales = {
    center: { register: Register.Position + 3, isInverse: true },
    centroid: {
      register: Register.Varying + scalars.findIndex(({ key }) => key === CLIP_W_KEYS.centroid),
      isInverse: false,
    },
  } as const
  for (const [index, { key, type, scaledByW }] of scalars.entries()) {
    if (key.startsWith('#')) continue
    const dotIndex = key.lastIndexOf('.')
    const [subscriptedName, component] = [key.slice(0, dotIndex), Number(key.slice(dotIndex + 1))]
    const baseName = subscriptedName.replace(/\[0\]$/, '')
    const isArray = scalars.some(
      (other) => other.key.startsWith(`${baseName}[`) && !other.key.startsWith(`${baseName}[0]`),
    )
    const name = isArray ? subscriptedName : baseName
    const varying = varyingsByName.get(name) ?? { name, type, components: [], scale: scaledByW && scales[scaledByW] }
    varyingsByName.set(name, varying)
    while (varying.components.length < component) varying.components.push(null)
    varying.components[component] = Register.Varying + index
  }
  return [...varyingsByName.values()]
}
