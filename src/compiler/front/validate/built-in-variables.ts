// The built-in variables, constants and default precisions, by version, stage and extension.

import { throwViolation } from '../diagnostic.ts'
import type { Declaration, Variable } from '../syntax/ast.ts'
import type { Token } from '../token.ts'
import { BOOL, FLOAT, INT, type Type, vector } from '../types.ts'
import { Constness, createVariable, type Validator, type VariableSymbol } from './validator.ts'

const VEC4 = vector('float', 4)
const DEPTH_RANGE: Type = {
  kind: 'struct',
  name: 'gl_DepthRangeParameters',
  fields: ['near', 'far', 'diff'].map((name) => ({ name, type: FLOAT, qualifiers: new Set(['highp']) })),
}
const DISTANCE_ARRAYS = ['gl_ClipDistance', 'gl_CullDistance']

type BuiltInVariable = [name: string, type: Type, qualifiers: string, isAvailable: boolean]

function listVariables(validator: Validator): BuiltInVariable[] {
  const { isVertex, limits } = validator
  const isEs3 = validator.version === 300
  const createArray = (element: Type, length: number): Type => ({ kind: 'array', element, length })
  const hasDistances = validator.isEnabled('GL_ANGLE_clip_cull_distance')
  const fragDataLength = validator.isEnabled('GL_EXT_draw_buffers') ? limits.drawBuffers : 1
  return [
    ['gl_DepthRange', DEPTH_RANGE, 'uniform', true],
    ['gl_Position', VEC4, 'out highp', isVertex],
    ['gl_PointSize', FLOAT, 'out highp', isVertex],
    ['gl_VertexID', INT, 'in highp', isVertex && isEs3],
    ['gl_InstanceID', INT, 'in highp', isVertex && isEs3],
    ['gl_DrawID', INT, 'in highp', isVertex && validator.isEnabled('GL_ANGLE_multi_draw')],
    ['gl_FragCoord', VEC4, 'in highp', !isVertex],
    ['gl_FrontFacing', BOOL, 'in', !isVertex],
    ['gl_PointCoord', vector('float', 2), 'in mediump', !isVertex],
    ['gl_FragColor', VEC4, 'out mediump', !isVertex && !isEs3],
    ['gl_FragData', createArray(VEC4, fragDataLength), 'out mediump', !isVertex && !isEs3],
    ['gl_FragDepth', FLOAT, 'out highp', !isVertex && isEs3],
    ['gl_FragDepthEXT', FLOAT, 'out highp', !isVertex && validator.isEnabled('GL_EXT_frag_depth')],
    ...DISTANCE_ARRAYS.map(
      (name): BuiltInVariable => [
        name,
        createArray(FLOAT, limits.clipDistances),
        isVertex ? 'out highp' : 'in highp',
        hasDistances,
      ],
    ),
  ]
}

function getConstants(validator: Validator, hasDrawBuffers: boolean): Record<string, number> {
  const { limits, version } = validator
  return {
    gl_MaxVertexAttribs: limits.vertexAttributes,
    gl_MaxVertexUniformVectors: limits.stageUniformVectors,
    gl_MaxFragmentUniformVectors: limits.stageUniformVectors,
    gl_MaxVertexTextureImageUnits: limits.stageTextureUnits,
    gl_MaxTextureImageUnits: limits.stageTextureUnits,
    gl_MaxCombinedTextureImageUnits: limits.combinedTextureUnits,
    gl_MaxDrawBuffers: hasDrawBuffers ? limits.drawBuffers : 1,
    ...(version === 100 && { gl_MaxVaryingVectors: limits.varyingVectors }),
    ...(version === 300 && {
      gl_MaxVertexOutputVectors: limits.varyingVectors,
      gl_MaxFragmentInputVectors: limits.varyingVectors,
      gl_MinProgramTexelOffset: limits.minTexelOffset,
      gl_MaxProgramTexelOffset: limits.maxTexelOffset,
    }),
    ...(validator.isEnabled('GL_ANGLE_clip_cull_distance') && {
      gl_MaxClipDistances: limits.clipDistances,
      gl_MaxCullDistances: limits.clipDistances,
      gl_MaxCombinedClipAndCullDistances: limits.clipDistances,
    }),
  }
}

/** Fills the built-in scope. `origin` gives the position of the declarations. */
export function declareBuiltIns(validator: Validator, origin: Token, hasDrawBuffers: boolean): void {
  const { symbols, variables, precisions } = validator.builtInScope
  const declareVariable = (name: string, type: Type, qualifiers: string) => {
    const variable = createVariable({ ...origin, text: name }, type, new Set(qualifiers.split(' ')))
    if (DISTANCE_ARRAYS.includes(name)) variable.implicitLength = 0
    symbols.set(name, variable)
    return variable
  }
  for (const [name, type, qualifiers, isAvailable] of listVariables(validator))
    if (isAvailable) declareVariable(name, type, qualifiers)
  for (const [name, value] of Object.entries(getConstants(validator, hasDrawBuffers))) {
    declareVariable(name, INT, 'const mediump').constness = Constness.Constant
    variables.set(name, { type: INT, components: [{ kind: 'constant', type: 'int', value }] })
  }

  precisions.set('sampler2D', 'lowp').set('samplerCube', 'lowp')
  precisions.set('int', validator.isVertex ? 'highp' : 'mediump')
  if (validator.isVertex) precisions.set('float', 'highp')
}

/** Gives `gl_ClipDistance` or `gl_CullDistance` the size of `type`. Returns false if `node` names another variable. */
export function redeclareBuiltIn(
  validator: Validator,
  { token }: Variable,
  type: Type,
  qualifiers: Set<string>,
): boolean {
  const variable = validator.builtInScope.symbols.get(token.text)
  if (variable?.kind !== 'variable' || variable.implicitLength === undefined || validator.currentFunction) return false
  if (type.kind !== 'array' || type.element !== FLOAT || !qualifiers.has(validator.isVertex ? 'out' : 'in'))
    throwViolation(token, 'the redeclaration must keep the type and the storage qualifier')
  if (variable.isStaticallyUsed) throwViolation(token, 'the redeclaration must precede the first use')
  Object.assign(variable, { type, implicitLength: undefined })
  return true
}

/** Checks the rules between built-in variables, and returns those that are used, redeclared or invariant. */
export function finishBuiltIns({ builtInScope, limits }: Validator): Map<string, VariableSymbol> {
  const variables = new Map<string, VariableSymbol>()
  let distanceCount = 0
  for (const [name, variable] of builtInScope.symbols) {
    if (variable.kind !== 'variable') continue
    const isDistanceArray = DISTANCE_ARRAYS.includes(name)
    const isRedeclared =
      variable.qualifiers.has('invariant') || (isDistanceArray && variable.implicitLength === undefined)
    if (!variable.isStaticallyUsed && !isRedeclared) continue
    variables.set(name, variable)
    if (!isDistanceArray || variable.type.kind !== 'array') continue
    const length = Math.max(1, variable.implicitLength ?? variable.type.length)
    variable.type = { ...variable.type, length }
    distanceCount += length
    if (distanceCount > limits.clipDistances)
      throwViolation(
        variable.token,
        `${distanceCount} clip and cull distances exceed the limit of ${limits.clipDistances}`,
      )
  }
  return variables
}

/** The declarations that lowering needs for the built-in `variables`. */
export function createBuiltInDeclarations(
  { builtInScope }: Validator,
  variables: Iterable<VariableSymbol>,
): Declaration[] {
  return [...variables].map(({ token, qualifiers, type: resolved }) => {
    const type = { kind: 'built-in', token, type: resolved } as const
    const value = builtInScope.variables.get(token.text)?.components[0]
    const initializer =
      value?.kind === 'constant' ? ({ kind: 'literal', token, scalar: 'int', value: value.value } as const) : undefined
    const variable = { token, type, qualifiers, qualifierList: [], registers: [], annotations: [], initializer }
    return { kind: 'declaration', token, type, qualifierList: [], variables: [variable] }
  })
}
