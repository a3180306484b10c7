import { TexelithError } from '../../../base/error.ts'
import { ShaderError } from '../../../compiler/front/index.ts'

class LinkError extends Error {}

export function throwLinkError(message: string): never {
  throw new LinkError(message)
}

/** Throws a link error if `count` exceeds `limit`. */
export function checkLimit(description: string, count: number, limit: number): void {
  if (count > limit) throwLinkError(`the number of ${description} is ${count}, and the limit is ${limit}`)
}

/** Returns the result of `link`, or the info log of its failure. */
export function catchLinkError<Result extends object>(link: () => Result): Result | string {
  try {
    return link()
  } catch (error) {
    if (error instanceof ShaderError) return `ERROR: 0:${error.line}: ${error.reason}\n`
    if (error instanceof LinkError || error instanceof TexelithError) return `ERROR: ${error.message}\n`
    throw error
  }
}
