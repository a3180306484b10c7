import * as GL from '../constants/index.ts'
import { Dirty } from '../core/context-base.ts'
import { boolean, instance, int, int64, nullable, uint } from '../core/idl.ts'
import { type ApiPart, defineMethod, GETTER, type Method, type Methods } from '../method.ts'
import { defineCreate, defineDelete, defineIs } from '../object-methods.ts'
import { getVertexAttrib, getVertexAttribOffset, setArrayEnabled, setDivisor, setPointer } from './arrays.ts'
import { defineListSetter, defineScalarSetter } from './current-values.ts'
import { GlVertexArray, GlVertexArrayOes } from './state.ts'

const OPTIONS = { dirty: Dirty.Attributes }

function defineVertexArrayMethods<Suffix extends string>(type: typeof GlVertexArray, suffix: Suffix) {
  return {
    [`createVertexArray${suffix}`]: defineCreate(type),
    [`isVertexArray${suffix}`]: defineIs(type),
    [`deleteVertexArray${suffix}`]: defineDelete(type, ({ vertices }, array) => {
      if (vertices.array === array) vertices.array = vertices.defaultArray
    }),
    [`bindVertexArray${suffix}`]: defineMethod(
      [nullable(instance(type))],
      (context, array) => {
        context.checkObject(array)
        context.vertices.array = array ?? context.vertices.defaultArray
        context.vertices.array.hasBeenBound = true
      },
      OPTIONS,
    ),
  } as Record<`${'create' | 'is' | 'delete' | 'bind'}VertexArray${Suffix}`, Method>
}

/** Chromium lets callers of the extension omit a null argument. */
const withOptionalArguments = (methods: Methods): Methods =>
  Object.fromEntries(Object.entries(methods).map(([name, [signature]]) => [name, [{ ...signature, requiredCount: 0 }]]))

const vertexAttribDivisor = defineMethod([uint, uint], setDivisor, OPTIONS)

export const VERTEX_API = {
  webgl1: {
    enableVertexAttribArray: defineMethod([uint], (context, index) => setArrayEnabled(context, index, true), OPTIONS),
    disableVertexAttribArray: defineMethod([uint], (context, index) => setArrayEnabled(context, index, false), OPTIONS),
    vertexAttribPointer: defineMethod([uint, int, uint, boolean, int, int64], setPointer, OPTIONS),
    getVertexAttrib: defineMethod([uint, uint], getVertexAttrib, GETTER),
    getVertexAttribOffset: defineMethod([uint, uint], getVertexAttribOffset, { ...GETTER, errorResult: 0 }),
    vertexAttrib1f: defineScalarSetter('float', 1),
    vertexAttrib2f: defineScalarSetter('float', 2),
    vertexAttrib3f: defineScalarSetter('float', 3),
    vertexAttrib4f: defineScalarSetter('float', 4),
    vertexAttrib1fv: defineListSetter('float', 1),
    vertexAttrib2fv: defineListSetter('float', 2),
    vertexAttrib3fv: defineListSetter('float', 3),
    vertexAttrib4fv: defineListSetter('float', 4),
  },
  webgl2: {
    ...defineVertexArrayMethods(GlVertexArray, ''),
    vertexAttribDivisor,
    vertexAttribIPointer: defineMethod(
      [uint, int, uint, int, int64],
      (context, index, size, type, stride, offset) =>
        setPointer(context, index, size, type, false, stride, offset, true),
      OPTIONS,
    ),
    vertexAttribI4i: defineScalarSetter('int', 4),
    vertexAttribI4ui: defineScalarSetter('uint', 4),
    vertexAttribI4iv: defineListSetter('int', 4),
    vertexAttribI4uiv: defineListSetter('uint', 4),
  },
  extensions: {
    ANGLE_instanced_arrays: { vertexAttribDivisorANGLE: vertexAttribDivisor },
    OES_vertex_array_object: withOptionalArguments(defineVertexArrayMethods(GlVertexArrayOes, 'OES')),
  },
  parameters: {
    [GL.VERTEX_ARRAY_BINDING]: {
      requires: ['webgl2', 'OES_vertex_array_object'],
      get: ({ vertices }) => (vertices.array === vertices.defaultArray ? null : vertices.array.handle),
    },
  },
} satisfies ApiPart
