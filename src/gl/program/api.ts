import * as GL from '../constants/index.ts'
import type { ApiPart } from '../method.ts'
import { INTROSPECTION_METHODS, WEBGL2_INTROSPECTION_METHODS } from './introspection.ts'
import { PROGRAM_METHODS, WEBGL2_PROGRAM_METHODS } from './program-methods.ts'
import { SHADER_METHODS } from './shader-methods.ts'
import { LOCATION_METHODS } from './uniform-location.ts'
import { defineUniformMethods } from './uniform-methods.ts'

export const PROGRAM_API = {
  webgl1: {
    ...SHADER_METHODS,
    ...PROGRAM_METHODS,
    ...INTROSPECTION_METHODS,
    ...LOCATION_METHODS,
    ...defineUniformMethods(1),
  },
  webgl2: { ...WEBGL2_PROGRAM_METHODS, ...WEBGL2_INTROSPECTION_METHODS, ...defineUniformMethods(2) },
  parameters: { [GL.CURRENT_PROGRAM]: { get: ({ programs }) => programs.current?.handle ?? null } },
} satisfies ApiPart
