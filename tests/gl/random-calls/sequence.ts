// A sequence of WebGL calls as serializable data, which replays in Node and in a page.

export type ArrayTypeName = `${'Int' | 'Uint'}${8 | 16 | 32}Array` | 'Float32Array'

/** A typed array of pseudorandom elements: integers from 0 to `max`, or floats from `-max` to `max`. */
export interface ArrayValue {
  readonly array: ArrayTypeName
  readonly length: number
  readonly seed: number
  readonly max: number
}

/** An ImageData of pseudorandom pixels. */
export interface ImageValue {
  readonly image: readonly [width: number, height: number]
  readonly seed: number
}

/**
 * A string is the name of an enum, or a variable such as `$buffer3`. The variables `$foreignBuffer` and so on are
 * objects of another context.
 */
export type Value = number | boolean | null | string | { readonly text: string } | ArrayValue | ImageValue | Value[]

export interface Call {
  /** A method of the context or of an extension. The call is skipped if no enabled extension has it. */
  readonly name: string
  readonly args: readonly Value[]
  /** The variable that receives the result. */
  readonly variable?: string
}

export interface Sequence {
  readonly version: 1 | 2
  readonly width: number
  readonly height: number
  readonly attributes: WebGLContextAttributes
  readonly calls: readonly Call[]
}

export function formatCall({ name, args, variable }: Call): string {
  const argumentList = JSON.stringify(args).slice(1, -1).replaceAll('"', '').replaceAll(',', ', ')
  return `${variable ? `${variable} = ` : ''}${name}(${argumentList})`
}
