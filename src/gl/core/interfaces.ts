// The Web IDL interfaces of WebGL, and the objects that users get as their instances.

import { getOrCreate } from '../../base/get-or-create.ts'

export interface Interface {
  new (): object
  readonly prototype: object
}

const interfaces = new Map<string, Interface>()

/** It is a function, not a class, because V8 takes quadratic time to add properties to the prototype of a class. */
export function createInterface(name: string, parent?: Interface): Interface {
  function created(): never {
    throw new TypeError('Illegal constructor')
  }
  const { prototype } = created
  if (parent) {
    Object.setPrototypeOf(created, parent)
    Object.setPrototypeOf(prototype, parent.prototype)
  } else Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true })
  Object.defineProperties(created, { name: { value: name }, prototype: { writable: false } })
  return created as unknown as Interface
}

/** The host's class of this name, so that `instanceof` works against it, or else a class that stands in for it. */
export function getInterface(name: string): Interface {
  return getOrCreate(interfaces, name, () => Reflect.get(globalThis, name) ?? createInterface(name))
}

/** What users hold instead of an internal object. Its only field is private, so they can add any property. */
class Handle {
  readonly #target: object

  constructor(target: object) {
    this.#target = target
  }

  static unwrap(value: unknown): object | undefined {
    return typeof value === 'object' && value !== null && #target in value ? value.#target : undefined
  }
}

/** An instance of `type` that refers to `target`. */
export const createHandle = (target: object, type: Interface): object => Reflect.construct(Handle, [target], type)

/** The internal object of a handle, or undefined for any other value. */
export const unwrapHandle = Handle.unwrap

/** An instance of the interface `name` with read-only attributes, such as a WebGLActiveInfo. */
export function createRecord<Fields extends object>(name: string, fields: Fields): Readonly<Fields> {
  const descriptors = Object.entries(fields).map(([key, value]) => [key, { value, enumerable: true }])
  return Object.create(getInterface(name).prototype, Object.fromEntries(descriptors))
}
