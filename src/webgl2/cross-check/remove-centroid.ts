import { getOrCreate } from '../../base/get-or-create.ts'
import type { Program } from '../../base/program.ts'
import type { Material, PassContent, Scene } from '../../scene/types/index.ts'
import { removeCentroid } from '../glsl/unsnap.ts'

function usesCentroid(material: Material): boolean {
  if (material.type === 'surface-material') return material.surface.centroid
  return material.passes.some(({ program }) => program.varyings.centroid)
}

function toCenterProgram(program: Program): Program {
  const { key, varyings, glsl, source } = program
  const convert = ({ vertex, fragment }: typeof glsl) => ({
    vertex: removeCentroid(vertex),
    fragment: removeCentroid(fragment),
  })
  const stages = { glsl: convert(glsl), source: source && convert(source) }
  return { ...program, ...stages, key: `${key} center`, varyings: { ...varyings, centroid: 0 } }
}

/** The scene with every varying interpolated at the pixel's center, or undefined if that changes nothing. */
export function toCenterInterpolation(scene: Scene): Scene | undefined {
  const materials = new Map<Material, Material>()
  const programs = new Map<Program, Program>()
  const convertMaterial = (material: Material): Material => {
    if (material.type === 'surface-material') return { ...material, surface: { ...material.surface, centroid: false } }
    const passes = material.passes.map((pass) => ({
      ...pass,
      program: getOrCreate(programs, pass.program, () => toCenterProgram(pass.program)),
    }))
    return { ...material, passes }
  }
  const convertPass = <Content extends PassContent>(content: Content): Content => ({
    ...content,
    draws: content.draws.map((draw) =>
      content.samples === 4 && usesCentroid(draw.material)
        ? { ...draw, material: getOrCreate(materials, draw.material, () => convertMaterial(draw.material)) }
        : draw,
    ),
  })
  const converted = { ...convertPass(scene), passes: scene.passes?.map(convertPass) }
  return materials.size > 0 ? converted : undefined
}
