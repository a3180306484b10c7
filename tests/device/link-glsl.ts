// Links GLSL for the device, without an effect's conventions.
import { getScalarCount, type Program } from '../../src/base/program.ts'
import { compileProgram } from '../../src/compiler/back/index.ts'
import { getNumericShape, lowerEntryPoint, parse, preprocess } from '../../src/compiler/front/index.ts'
import { ProgramBuilder } from '../../src/compiler/ir/builder.ts'

import { createRange, readAttribute } from './fixtures.ts'

const parseGlsl = (text: string) => parse(preprocess([{ file: { name: 'test.glsl', text } }], {}), 'glsl')

/**
 * `text` has one four-component output, whose bits go to the first attachment unchanged. As a vertex shader, its output
 * passes through flat varyings. The attribute `position` is the clip position, and a fragment shader's `in vec2` is the pixel's center.
 */
export function linkGlsl(text: string, stage: 'vertex' | 'fragment' = 'fragment'): Program {
  const builder = new ProgramBuilder()
  const unit = parseGlsl(text)
  const [{ values }] = lowerEntryPoint(
    unit,
    { name: 'main', position: unit.globals[0].position, stage },
    builder[stage],
    {
      input: () => [builder.fragment.system('pixelX'), builder.fragment.system('pixelY')],
      uniform(part) {
        const uniform = builder.uniform({ name: part.path, ...getNumericShape(part.type) })
        return createRange(getScalarCount(uniform)).map((index) => builder[stage].uniform(uniform, index))
      },
      sampler: ({ sampler, dimension, scalar, shadow }) =>
        builder.texture({ name: sampler.path, dimension, type: scalar, shadow }),
    },
  )
  const varyings = new Map(stage === 'vertex' ? values.map((value, index) => [`result.${index}`, value]) : [])
  const results =
    stage === 'vertex' ? [...varyings].map(([key, { type }]) => builder.fragment.varying(key, type, true)) : values
  const colors = [results.map((value) => builder.fragment.bitcast(value, 'float'))]
  const position = readAttribute(builder.vertex, 'position')
  return compileProgram(builder.finish({ position, varyings }, { colors }))
}
