// `getParameter`, `getIndexedParameter` and `getError`.

import * as GL from './constants/index.ts'
import type { Context } from './context.ts'
import { checkRange } from './core/error.ts'
import { uint } from './core/idl.ts'
import { IMPLEMENTATION_PARAMETERS } from './implementation-parameters.ts'
import {
  type ApiPart,
  defineMethod,
  GETTER,
  type IndexedParameterTable,
  type Method,
  type ParameterTable,
} from './method.ts'

function getError({ errors }: Context): GLenum {
  const [code = GL.NO_ERROR] = errors
  errors.delete(code)
  return code
}

export function defineParameterMethods(
  parts: readonly ApiPart[],
): Record<'getParameter' | 'getIndexedParameter' | 'getError', Method> {
  const parameters: ParameterTable = Object.assign(
    {},
    IMPLEMENTATION_PARAMETERS,
    ...parts.map((part) => part.parameters),
  )
  const indexedParameters: IndexedParameterTable = Object.assign({}, ...parts.map((part) => part.indexedParameters))
  const getIndexedParameter = (context: Context, target: GLenum, index: number): unknown => {
    const parameter = context.lookUpEnum(indexedParameters, 'target', target)
    checkRange('index', index, 0, parameter.count - 1)
    return parameter.get(context, index)
  }
  return {
    getParameter: defineMethod(
      [uint],
      (context, pname) => context.lookUpEnum(parameters, 'pname', pname).get(context),
      GETTER,
    ),
    getIndexedParameter: defineMethod([uint, uint], getIndexedParameter, GETTER),
    getError: defineMethod([], getError, { ...GETTER, runsWhenLost: true }),
  }
}
