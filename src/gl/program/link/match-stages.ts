// Checks that the declarations of a vertex and a fragment shader agree.

import type { Field, InterfaceBlock, Type, ValidShader } from '../../../compiler/front/index.ts'
import { getTypeEnum, type LeafType } from '../variables.ts'
import { throwLinkError } from './error.ts'

export interface Stages {
  readonly vertex: ValidShader
  readonly fragment: ValidShader
}

const PRECISIONS = ['lowp', 'mediump', 'highp']

/** Each fragment input may be invariant only if its vertex output is. */
const INVARIANT_BUILT_INS = [
  ['gl_FragCoord', 'gl_Position'],
  ['gl_PointCoord', 'gl_PointSize'],
]

function formatType(type: Type, comparedQualifiers: readonly string[]): string {
  if (type.kind === 'array') return `${formatType(type.element, comparedQualifiers)}[${type.length}]`
  if (type.kind !== 'struct') return `${getTypeEnum(type as LeafType)}`
  return `${type.name} { ${type.fields.map((field) => formatDeclaration(field, comparedQualifiers))} }`
}

/** Equal for declarations that have the same name, type and `comparedQualifiers`. */
function formatDeclaration({ name, type, qualifiers }: Field, comparedQualifiers: readonly string[]): string {
  const listed = comparedQualifiers.filter((qualifier) => qualifiers.has(qualifier))
  return `${listed} ${formatType(type, comparedQualifiers)} ${name}`
}

function checkSameDeclaration(kind: string, a: Field, b: Field, comparedQualifiers: readonly string[]): void {
  const isSame = (qualifiers: readonly string[]) =>
    formatDeclaration(a, qualifiers) === formatDeclaration(b, qualifiers)
  if (isSame(comparedQualifiers)) return
  const difference = isSame([]) ? `'${comparedQualifiers.find((qualifier) => !isSame([qualifier]))}'` : 'type'
  throwLinkError(`the ${kind} '${a.name}' differs in ${difference} between the shaders`)
}

export const indexByName = <Named extends { readonly name: string }>(items: readonly Named[]): Map<string, Named> =>
  new Map(items.map((item) => [item.name, item]))

function matchVaryings({ vertex, fragment }: Stages): void {
  const outputs = indexByName(vertex.outputs)
  const isInvariant = (output?: Field) => vertex.isAllInvariant || Boolean(output?.qualifiers.has('invariant'))
  for (const input of fragment.inputs) {
    const output = outputs.get(input.name)
    if (output) checkSameDeclaration('varying', output, input, ['flat'])
    else if (input.isStaticallyUsed) throwLinkError(`the vertex shader does not declare the varying '${input.name}'`)
    if (output && vertex.version === 100 && isInvariant(output) !== input.qualifiers.has('invariant'))
      throwLinkError(`the varying '${input.name}' is invariant in only one shader`)
  }
  for (const [input, output] of INVARIANT_BUILT_INS) {
    if (fragment.builtIns.get(input)?.qualifiers.has('invariant') && !isInvariant(vertex.builtIns.get(output)))
      throwLinkError(`${input} is invariant, but ${output} is not`)
  }
}

function matchUniforms({ vertex, fragment }: Stages): void {
  const uniforms = indexByName(vertex.uniforms)
  for (const uniform of fragment.uniforms) {
    const other = uniforms.get(uniform.name)
    if (other)
      checkSameDeclaration(
        'uniform',
        other,
        uniform,
        other.isStaticallyUsed && uniform.isStaticallyUsed ? PRECISIONS : [],
      )
  }
}

function toDeclaration({ name, members, length }: InterfaceBlock): Field {
  const element: Type = { kind: 'struct', name, fields: members }
  return { name, type: length === undefined ? element : { kind: 'array', element, length }, qualifiers: new Set() }
}

function matchBlocks({ vertex, fragment }: Stages): void {
  const blocks = indexByName(vertex.uniformBlocks)
  for (const block of fragment.uniformBlocks) {
    const other = blocks.get(block.name)
    if (!other) continue
    checkSameDeclaration('uniform block', toDeclaration(other), toDeclaration(block), [...PRECISIONS, 'row_major'])
    if (!other.instanceName !== !block.instanceName)
      throwLinkError(`the uniform block '${block.name}' has an instance name in only one shader`)
  }
}

/** Uniforms, and the members of blocks without instance names, share one namespace in a program. */
function checkUniformNamespace(stages: Stages): void {
  const owners = new Map<string, string>()
  for (const { uniforms, uniformBlocks } of [stages.vertex, stages.fragment]) {
    for (const block of [
      { name: '', members: uniforms },
      ...uniformBlocks.filter(({ instanceName }) => !instanceName),
    ]) {
      for (const { name } of block.members) {
        if ((owners.get(name) ?? block.name) !== block.name)
          throwLinkError(`the shaders declare the uniform '${name}' in different blocks`)
        owners.set(name, block.name)
      }
    }
  }
}

export function matchStages(stages: Stages): void {
  const { vertex, fragment } = stages
  if (vertex.version !== fragment.version)
    throwLinkError(`the vertex shader has version ${vertex.version}, and the fragment shader ${fragment.version}`)
  matchVaryings(stages)
  matchUniforms(stages)
  matchBlocks(stages)
  checkUniformNamespace(stages)
}
