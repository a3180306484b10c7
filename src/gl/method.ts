// How a method of a context or an extension is declared, and the function that users call for it.

import type { ExtensionName } from './constants/extensions.ts'
import type { Context } from './context.ts'
import { Dirty, type Gated } from './core/context-base.ts'
import type { Converter } from './core/idl.ts'
import { activateContext, handleFailure } from './core/shared-device.ts'

export interface MethodOptions {
  /** The bits of `Dirty` that a call sets. Default: all, which is always correct. */
  readonly dirty?: number
  /** Returned after a GL error, and while the context is lost. */
  readonly errorResult?: unknown
  /** Whether the implementation also runs while the context is lost. */
  readonly runsWhenLost?: boolean
  /** Whether it draws, clears or blits. The frame journal then needs its name and arguments. */
  readonly writesPixels?: boolean
}

/** The options of a method that changes nothing, and returns null after an error. */
export const GETTER: MethodOptions = { dirty: Dirty.None, errorResult: null }

/** One overload. */
export interface Signature extends Required<MethodOptions> {
  readonly converters: readonly Converter<unknown>[]
  readonly requiredCount: number
  readonly run: (context: Context, ...parameters: unknown[]) => unknown
}

/** Overloads in ascending order of their argument counts. Spread several methods into one array to combine them. */
export type Method = readonly Signature[]

export type Converted<Converters> = {
  -readonly [Index in keyof Converters]: Converters[Index] extends Converter<infer Value> ? Value : never
}

/** `run` gets the converted arguments. It raises a GL error by throwing, before it changes any state. */
export function defineMethod<const Converters extends readonly Converter<unknown>[]>(
  converters: Converters,
  run: (context: Context, ...parameters: Converted<Converters>) => unknown,
  { dirty = Dirty.All, errorResult, runsWhenLost = false, writesPixels = false }: MethodOptions = {},
): Method {
  const requiredCount = converters.filter(({ isOptional }) => !isOptional).length
  return [{ converters, requiredCount, run: run as Signature['run'], dirty, errorResult, runsWhenLost, writesPixels }]
}

export type Methods = Readonly<Record<string, Method>>

/** The values of `getParameter`, by `pname`. Arrays must be new ones. */
export type ParameterTable = Readonly<Record<GLenum, Gated & { get(context: Context): unknown }>>

/** The values of `getIndexedParameter`, by `target`. `count` is the number of valid indices. */
export type IndexedParameterTable = Readonly<
  Record<GLenum, Gated & { readonly count: number; get(context: Context, index: number): unknown }>
>

/** What one directory of src/gl contributes to the API. */
export interface ApiPart {
  /** Methods of both versions. */
  readonly webgl1?: Methods
  /** Methods that WebGL 2 adds or replaces. */
  readonly webgl2?: Methods
  readonly extensions?: { readonly [Name in ExtensionName]?: Methods }
  readonly parameters?: ParameterTable
  readonly indexedParameters?: IndexedParameterTable
}

function selectOverload(name: string, method: Method, argumentCount: number): Signature {
  const signature = method.find(({ converters }) => argumentCount <= converters.length) ?? method[method.length - 1]
  if (argumentCount >= signature.requiredCount) return signature
  throw new TypeError(
    `Failed to execute '${name}': ${signature.requiredCount} arguments required, but only ${argumentCount} present.`,
  )
}

/** `getContext` finds the context of the call's `this`, or returns null if the call must do nothing. */
export function bindMethod(
  name: string,
  method: Method,
  getContext: (receiver: unknown) => Context | null,
): (...parameters: unknown[]) => unknown {
  const [first] = method
  const isOverloaded = method.length > 1
  const bound = {
    [name](...parameters: unknown[]): unknown {
      const context = getContext(this)
      const { converters, run, dirty, errorResult, runsWhenLost, writesPixels } =
        isOverloaded || parameters.length < first.requiredCount
          ? selectOverload(name, method, parameters.length)
          : first
      for (let index = 0; index < converters.length; index++) parameters[index] = converters[index](parameters[index])
      if (!context) return errorResult
      activateContext(context)
      if (context.isLost && !runsWhenLost) return errorResult
      context.dirty |= dirty
      if (writesPixels) context.call = { method: name, arguments: parameters }
      try {
        return run(context, ...parameters)
      } catch (error) {
        handleFailure(context, name, error)
        return errorResult
      }
    },
  }[name]
  return Object.defineProperty(bound, 'length', { value: first.requiredCount })
}
