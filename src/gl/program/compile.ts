// Compiles shaders, through a cache that the contexts of a thread share.

import { type ValidationOptions, type ValidationResult, validateShader } from '../../compiler/front/index.ts'
import type { ContextBase } from '../core/context-base.ts'
import { GL_LIMITS } from '../core/limits.ts'
import { BoundedCache } from './cache.ts'

export type Stage = ValidationOptions['stage']

export interface CompiledShader {
  /** Identifies this result in the keys of the link cache. */
  readonly id: number
  readonly result: ValidationResult
}

const cache = new BoundedCache<CompiledShader>(128, 2_000_000, (key) => key.length)
let nextId = 0

export function compileSource({ version, features }: ContextBase, stage: Stage, source: string): CompiledShader {
  return cache.getOrCreate(`${stage} ${[...features].sort()}\n${source}`, () => ({
    id: nextId++,
    result: validateShader(source, { stage, webglVersion: version, extensions: features, limits: GL_LIMITS }),
  }))
}
