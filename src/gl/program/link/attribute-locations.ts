import type { NumericType } from '../../../compiler/front/index.ts'
import { GL_LIMITS } from '../../core/limits.ts'
import { throwLinkError } from './error.ts'

/** An attribute that takes one location for each of its columns. */
export interface LinkedAttribute {
  readonly name: string
  readonly type: NumericType
  /** From `layout(location = n)`. */
  readonly location?: number
  readonly isActive: boolean
}

/** Returns the first location of each attribute. `bindings` are those of `bindAttribLocation`. */
export function assignAttributeLocations(
  attributes: readonly LinkedAttribute[],
  bindings: ReadonlyMap<string, number>,
): Map<string, number> {
  const locations = new Map<string, number>()
  const owners = new Array<string>(GL_LIMITS.vertexAttributes).fill('')
  const findOwner = (location: number, { count }: NumericType) => owners.slice(location, location + count).find(Boolean)
  const assignLocation = ({ name, type }: LinkedAttribute, location: number): void => {
    if (location < 0 || location + type.count > owners.length)
      throwLinkError(`the attribute '${name}' does not fit in the ${owners.length} locations`)
    const owner = findOwner(location, type)
    if (owner) throwLinkError(`the attributes '${owner}' and '${name}' have the same location`)
    owners.fill(name, location, location + type.count)
    locations.set(name, location)
  }
  for (const attribute of attributes) {
    const location = attribute.location ?? bindings.get(attribute.name)
    if (location !== undefined) assignLocation(attribute, location)
  }
  for (const attribute of attributes) {
    if (locations.has(attribute.name)) continue
    assignLocation(
      attribute,
      owners.findIndex((_, location) => !findOwner(location, attribute.type)),
    )
  }
  return locations
}
