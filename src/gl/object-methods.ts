// The `create*`, `delete*` and `is*` methods, which are alike for every kind of object.

import type { Context } from './context.ts'
import { Dirty } from './core/context-base.ts'
import { instance, nullable } from './core/idl.ts'
import type { GlObject, ObjectOwner } from './core/object.ts'
import { defineMethod, type Method } from './method.ts'

type ObjectClass<Target> = (abstract new (...parameters: never) => Target) & { interfaceName: string }

/** In a lost context it returns an object that is already invalid. */
export function defineCreate(type: new (owner: ObjectOwner) => GlObject): Method {
  return defineMethod([], (context) => new type(context.owner).handle, { dirty: Dirty.None, runsWhenLost: true })
}

/** `unbind` removes the object from the context's bindings, or raises an error if it cannot be deleted now. */
export function defineDelete<Target extends GlObject>(
  type: ObjectClass<Target>,
  unbind?: (context: Context, object: Target) => void,
): Method {
  return defineMethod([nullable(instance(type))], (context, object) => {
    if (!object) return
    context.checkOwner(object)
    if (object.isDeleted) return
    unbind?.(context, object)
    object.markDeleted()
  })
}

export function defineIs<Target extends GlObject>(
  type: ObjectClass<Target>,
  exists = (object: Target): boolean => object.hasBeenBound && !object.isDeleted,
): Method {
  const options = { dirty: Dirty.None, errorResult: false }
  return defineMethod(
    [nullable(instance(type))],
    (context, object) => object?.owner === context.owner && exists(object),
    options,
  )
}
