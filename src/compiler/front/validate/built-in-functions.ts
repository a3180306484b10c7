// Which of the GLSL intrinsics a shader has, and which of their overloads. Lowering accepts all versions' at once.

import { throwViolation } from '../diagnostic.ts'
import { GLSL_INTRINSICS } from '../intrinsics/glsl.ts'
import { callIntrinsic } from '../intrinsics/index.ts'
import type { Token } from '../token.ts'
import { isNumeric, type Type } from '../types.ts'
import { inferType } from './type-rules.ts'
import type { Validator } from './validator.ts'

const ES1_FUNCTIONS = new Set(
  `radians degrees sin cos tan asin acos atan pow exp log exp2 log2 sqrt inversesqrt abs sign floor ceil fract mod min max
  clamp mix step smoothstep length distance dot cross normalize faceforward reflect refract matrixCompMult lessThan
  lessThanEqual greaterThan greaterThanEqual equal notEqual any all not texture2D texture2DProj textureCube`.split(
    /\s+/,
  ),
)
const DERIVATIVE = /^(dFdx|dFdy|fwidth)$/
const ES1_LOOKUP = /^texture(2D|Cube)/
const RELATIONAL = /^((less|greater)Than(Equal)?|equal|notEqual|any|all|not)$/

export const isTextureFunction = (name: string): boolean => name.startsWith('tex')

export function isBuiltInFunction(validator: Validator, name: string): boolean {
  const { version, isVertex } = validator
  if (!Object.hasOwn(GLSL_INTRINSICS, name)) return false
  if (DERIVATIVE.test(name)) return !isVertex && (version === 300 || validator.isEnabled('GL_OES_standard_derivatives'))
  if (version === 300) return !ES1_LOOKUP.test(name)
  if (ES1_FUNCTIONS.has(name)) return true
  if (!ES1_LOOKUP.test(name)) return false
  return name.endsWith('EXT')
    ? (!isVertex || name.includes('Grad')) && validator.isEnabled('GL_EXT_shader_texture_lod')
    : isVertex && name.endsWith('Lod')
}

function hasLookupOverload({ isVertex }: Validator, name: string, types: readonly Type[]): boolean {
  const [sampler] = types
  const hasOffset = name.endsWith('Offset')
  const isImplicit = !/Lod|Grad|Fetch|Size/.test(name)
  const hasBias = isImplicit && types.length > 2 + Number(hasOffset)
  if (hasBias && isVertex) return false
  if (sampler?.kind !== 'sampler' || !sampler.shadow || sampler.dimension === '2d') return true
  return !name.includes('Lod') && !(sampler.dimension === '2d-array' && isImplicit && (hasBias || hasOffset))
}

/** Excludes the overloads that only lowering has. */
function hasOverload(validator: Validator, name: string, types: readonly Type[]): boolean {
  if (isTextureFunction(name)) return hasLookupOverload(validator, name, types)
  if (RELATIONAL.test(name)) return types[0]?.kind === 'vector'
  if (validator.version === 100 && types.some((type) => !isNumeric(type) || type.scalar !== 'float')) return false
  if (name === 'abs') return !types.some((type) => isNumeric(type) && type.scalar === 'uint')
  // The two bounds are both scalars or both vectors.
  if (name === 'clamp') return types[1] === types[2]
  return name !== 'smoothstep' || types[0] === types[1]
}

/** Returns the result type of the built-in function `token` for arguments of `types`, or throws if it has no such overload. */
export function inferCallType(validator: Validator, token: Token, types: readonly Type[]): Type {
  const name = token.text
  if (!isBuiltInFunction(validator, name) || !hasOverload(validator, name, types)) {
    const typeNames = types.slice(0, 16).map((type) => validator.formatType(type))
    throwViolation(token, `no matching overloaded function found for (${typeNames.join(', ')})`)
  }
  return inferType(name, types, token, (context, operands) => {
    const args = operands.map((value) => ({
      value,
      target: { type: value.type, components: [], writable: true },
      position: token,
    }))
    return callIntrinsic(context, GLSL_INTRINSICS[name], args, token)
  })
}
