import { formatSuggestion } from '../../base/check.ts'
import { TexelithError } from '../../base/error.ts'

/**
 * The index of the entry of `names` that `indexOrName` selects. A number that is not an index may be a name, since the
 * command line cannot tell them apart. The error lists the entries, which are of the kind `noun`.
 */
export function findIndexByName(names: readonly string[], indexOrName: number | string, noun: string): number {
  if (typeof indexOrName === 'number' && names[indexOrName] !== undefined) return indexOrName
  const index = names.indexOf(String(indexOrName))
  if (index >= 0) return index
  const list = names.map((name, index) => `${index} ("${name}")`).join(', ') || 'none'
  const suggestion = formatSuggestion(String(indexOrName), names)
  const message = `The model has no ${noun} ${JSON.stringify(indexOrName)}. It has ${list}.${suggestion}`
  throw new TexelithError('invalid-option', message)
}
