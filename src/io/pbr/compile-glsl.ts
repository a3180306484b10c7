import type { Program } from '../../base/program.ts'
import { getScalarCount } from '../../base/program.ts'
import { compileProgram } from '../../compiler/back/index.ts'
import {
  type Bindings,
  collectVertexOutputs,
  getNumericShape,
  lowerEntryPoint,
  type PreprocessOptions,
  parse,
  preprocess,
  readBuiltInInput,
  readVarying,
} from '../../compiler/front/index.ts'
import { ProgramBuilder } from '../../compiler/ir/builder.ts'

/**
 * Compiles a pair of the package's own shaders, which declare the built-in variables that they use and have their
 * origin at the top left. `fallbacks` has the values of the attributes that a mesh may lack.
 */
export function compileGlsl(
  sources: Record<'vertex' | 'fragment', string>,
  defines: PreprocessOptions['defines'],
  fallbacks: Readonly<Record<string, readonly number[] | undefined>>,
): Program {
  const builder = new ProgramBuilder()
  const lowerStage = (stage: keyof typeof sources, input: Bindings['input']) => {
    const preprocessed = preprocess([{ file: { name: `pbr (${stage})`, text: sources[stage] } }], { defines })
    const entry = { name: 'main', position: preprocessed.origin, stage, isValidated: true }
    return lowerEntryPoint(parse(preprocessed, 'glsl'), entry, builder[stage], {
      input,
      uniform({ path: name, type }) {
        const shape = getNumericShape(type)
        if (!shape) throw new TypeError(`The uniform ${name} is not numeric`)
        const uniform = builder.uniform({ name, ...shape })
        return Array.from({ length: getScalarCount(uniform) }, (_, index) => builder[stage].uniform(uniform, index))
      },
      sampler: ({ sampler, dimension, scalar: type, shadow }) =>
        builder.texture({ name: sampler?.path ?? '', dimension, type, shadow }),
    })
  }

  const { position = [], ...vertexOutputs } = collectVertexOutputs(
    lowerStage('vertex', ({ semantic: name, type }) =>
      Array.from({ length: type.size }, (_, component) =>
        builder.vertex.attribute({ name, fallback: fallbacks[name] }, component),
      ),
    ),
  )
  const colors = lowerStage(
    'fragment',
    (port) => readBuiltInInput(builder.fragment, port) ?? readVarying(builder.fragment, port),
  ).map(({ values }) => [...values])
  return compileProgram(builder.finish({ ...vertexOutputs, position }, { colors }))
}
