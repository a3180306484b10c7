// `getExtension`, `getSupportedExtensions`, and the extension objects.

import { getOrCreate } from '../base/get-or-create.ts'
import { EXTENSIONS, type ExtensionName } from './constants/extensions.ts'
import type { Context } from './context.ts'
import { string } from './core/idl.ts'
import { type ApiPart, bindMethod, defineMethod, GETTER, type Method } from './method.ts'

interface Extension {
  readonly versions: readonly number[]
  readonly constants: object
  readonly implies?: readonly ExtensionName[]
}

const getDescriptor = (name: ExtensionName): Extension => EXTENSIONS[name]

function listSupportedExtensions({ version }: Context): ExtensionName[] {
  return (Object.keys(EXTENSIONS) as ExtensionName[]).filter((name) => getDescriptor(name).versions.includes(version))
}

function enableExtension(context: Context, name: ExtensionName): void {
  const { versions, implies = [] } = getDescriptor(name)
  if (!versions.includes(context.version)) return
  context.features.add(name)
  for (const implied of implies) enableExtension(context, implied)
}

/** Once the context has been lost and restored, its methods behave as in a lost context. */
function createExtensionObject(context: Context, name: ExtensionName, parts: readonly ApiPart[]): object {
  const prototype = { ...getDescriptor(name).constants, [Symbol.toStringTag]: name }
  const extension = Object.create(prototype)
  for (const [key, method] of parts.flatMap(({ extensions }) => Object.entries(extensions?.[name] ?? {}))) {
    const getContext = (): Context | null =>
      method[0].runsWhenLost || context.extensionObjects.get(name) === extension ? context : null
    Reflect.set(prototype, key, bindMethod(key, method, getContext))
  }
  return extension
}

export function defineExtensionMethods(
  parts: readonly ApiPart[],
): Record<'getExtension' | 'getSupportedExtensions', Method> {
  const getExtension = (context: Context, requestedName: string): object | null => {
    const name = listSupportedExtensions(context).find((name) => name.toLowerCase() === requestedName.toLowerCase())
    if (!name) return null
    enableExtension(context, name)
    return getOrCreate(context.extensionObjects, name, () => createExtensionObject(context, name, parts))
  }
  return {
    getExtension: defineMethod([string], getExtension, { errorResult: null }),
    getSupportedExtensions: defineMethod([], listSupportedExtensions, GETTER),
  }
}
