import * as GL from '../constants/index.ts'

/**
 * A GL error. Validation throws one, and the method's wrapper records it and returns. It is not an `Error`, because
 * capturing a stack would dominate the cost of a program that makes an invalid call in each frame.
 */
export class GlError {
  readonly code: GLenum
  readonly message: string

  constructor(code: GLenum, message: string) {
    this.code = code
    this.message = message
  }
}

export const formatEnum = (value: GLenum): string => `0x${value.toString(16).padStart(4, '0')}`

export function throwInvalidEnum(parameterName: string, value: GLenum): never {
  throw new GlError(GL.INVALID_ENUM, `${parameterName} is ${formatEnum(value)}, which is not valid here`)
}

export function throwInvalidValue(message: string): never {
  throw new GlError(GL.INVALID_VALUE, message)
}

export function throwInvalidOperation(message: string): never {
  throw new GlError(GL.INVALID_OPERATION, message)
}

/** Raises INVALID_VALUE unless `min <= value <= max`. */
export function checkRange(parameterName: string, value: number, min: number, max = Infinity): void {
  if (value >= min && value <= max) return
  const expected = max === Infinity ? `at least ${min}` : `from ${min} to ${max}`
  throwInvalidValue(`${parameterName} is ${value}, and must be ${expected}`)
}
