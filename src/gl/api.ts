// Assembles the parts of the API into the objects that users get: contexts and their extensions.

import { getOrCreate } from '../base/get-or-create.ts'
import { BUFFER_API } from './buffer/api.ts'
import * as GL from './constants/index.ts'
import * as WEBGL1_CONSTANTS from './constants/webgl1.ts'
import { Context } from './context.ts'
import { createHandle, createInterface, type Interface, unwrapHandle } from './core/interfaces.ts'
import { DRAW_API } from './draw/api.ts'
import { defineExtensionMethods } from './extension-methods.ts'
import { FEEDBACK_API } from './feedback/api.ts'
import { FRAMEBUFFER_API } from './framebuffer/api.ts'
import { CONTEXT_PROPERTIES, HOST_API } from './host/api.ts'
import { type ApiPart, bindMethod, type Method } from './method.ts'
import { defineParameterMethods } from './parameter-methods.ts'
import { PROGRAM_API } from './program/api.ts'
import { QUERY_API } from './query/api.ts'
import { TEXTURE_API } from './texture/api.ts'
import { VERTEX_API } from './vertex/api.ts'

const PARTS: readonly ApiPart[] = [
  BUFFER_API,
  HOST_API,
  DRAW_API,
  FEEDBACK_API,
  FRAMEBUFFER_API,
  PROGRAM_API,
  QUERY_API,
  TEXTURE_API,
  VERTEX_API,
]
const { getIndexedParameter, ...parameterMethods } = defineParameterMethods(PARTS)

/** Makes the type checker report any method of lib.dom's interface that is missing. */
type MethodsOf<Api> = {
  readonly [Name in keyof Api as Api[Name] extends (...parameters: never) => unknown ? Name : never]: Method
}

const WEBGL1_METHODS = {
  ...BUFFER_API.webgl1,
  ...HOST_API.webgl1,
  ...DRAW_API.webgl1,
  ...FRAMEBUFFER_API.webgl1,
  ...PROGRAM_API.webgl1,
  ...TEXTURE_API.webgl1,
  ...VERTEX_API.webgl1,
  ...defineExtensionMethods(PARTS),
  ...parameterMethods,
} satisfies MethodsOf<WebGLRenderingContext>

const WEBGL2_METHODS = {
  ...WEBGL1_METHODS,
  ...BUFFER_API.webgl2,
  ...DRAW_API.webgl2,
  ...FEEDBACK_API.webgl2,
  ...FRAMEBUFFER_API.webgl2,
  ...PROGRAM_API.webgl2,
  ...QUERY_API.webgl2,
  ...TEXTURE_API.webgl2,
  ...VERTEX_API.webgl2,
  getIndexedParameter,
} satisfies MethodsOf<WebGL2RenderingContext>

const VERSIONS = {
  1: { name: 'WebGLRenderingContext', constants: WEBGL1_CONSTANTS, methods: WEBGL1_METHODS },
  2: { name: 'WebGL2RenderingContext', constants: GL, methods: WEBGL2_METHODS },
}

function unwrapContext(receiver: unknown): Context {
  const context = unwrapHandle(receiver)
  if (context instanceof Context) return context
  throw new TypeError('Illegal invocation')
}

/** Where the host has the interface, this is a subclass of it, so that the host's own contexts keep their methods. */
function createContextClass(version: 1 | 2): Interface {
  const { name, constants, methods } = VERSIONS[version]
  const type = createInterface(name, Reflect.get(globalThis, name))
  for (const [key, value] of Object.entries(constants)) {
    for (const target of [type, type.prototype]) Object.defineProperty(target, key, { value, enumerable: true })
  }
  for (const [key, { get, set }] of Object.entries(CONTEXT_PROPERTIES)) {
    Object.defineProperty(type.prototype, key, {
      get() {
        return get(unwrapContext(this))
      },
      set:
        set &&
        function (this: unknown, value) {
          set(unwrapContext(this), value)
        },
      enumerable: true,
      configurable: true,
    })
  }
  for (const [key, method] of Object.entries<Method>(methods))
    Reflect.set(type.prototype, key, bindMethod(key, method, unwrapContext))
  return type
}

const contextClasses = new Map<1 | 2, Interface>()

export const getContextClass = (version: 1 | 2): Interface =>
  getOrCreate(contextClasses, version, () => createContextClass(version))

/** The object that users get for `context`. */
export const createContextHandle = (context: Context): WebGLRenderingContext | WebGL2RenderingContext =>
  createHandle(context, getContextClass(context.version)) as WebGLRenderingContext | WebGL2RenderingContext
