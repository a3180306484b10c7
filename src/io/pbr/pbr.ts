// The entry to the `pbr` material. Its implementation includes the shader compiler, so it is imported on demand.

import { TexelithError } from '../../base/error.ts'
import type { PbrMaterial, PbrOptions } from './types.ts'

let implementation: typeof import('./create-material.ts') | undefined

/** Makes {@link createLoadedPbr} available. */
export async function loadPbr(): Promise<void> {
  implementation ??= await import('./create-material.ts')
}

/** `pbr` without a promise, for callers that have awaited {@link loadPbr}. */
export function createLoadedPbr(options: PbrOptions): PbrMaterial {
  if (implementation) return implementation.createPbrMaterial(options)
  throw new TexelithError('not-loaded', 'The pbr material loads on demand. Call `await pbr()` in this thread first.')
}

/**
 * glTF's physically based material, lit by an environment and by the scene's lights.
 *
 * @example
 * const gold = await pbr({ color: [1, 0.77, 0.34], metallic: 1, roughness: 0.3 })
 */
export async function pbr(options: PbrOptions = {}): Promise<PbrMaterial> {
  await loadPbr()
  return createLoadedPbr(options)
}
