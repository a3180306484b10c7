// The packing algorithm of GLSL ES 1.00, appendix A.7, which WebGL makes a limit.

import { isNumeric } from '../../../compiler/front/index.ts'
import { type Leaf, listLeaves } from '../variables.ts'
import { throwLinkError } from './error.ts'

function getFootprint({ type, length = 1 }: Leaf): { width: number; rowCount: number }[] {
  if (!isNumeric(type)) return []
  const isMat2 = type.count === 2 && type.size === 2
  return [{ width: isMat2 ? 4 : type.size, rowCount: type.count * length }]
}

function canPack(leaves: readonly Leaf[], maxRowCount: number): boolean {
  const footprints = leaves.flatMap(getFootprint).sort((a, b) => b.width - a.width || b.rowCount - a.rowCount)
  // Variables fill each column from its ends, so its free rows stay contiguous.
  const freeRows = [maxRowCount, maxRowCount, maxRowCount, maxRowCount]
  for (const { width, rowCount } of footprints) {
    const candidates = [[0, 1, 2, 3], [0, 2], [0], [0]][width - 1].filter((column) => freeRows[column] >= rowCount)
    if (candidates.length === 0) return false
    if (width === 1) candidates.sort((a, b) => freeRows[a] - freeRows[b])
    for (let column = 0; column < width; column++) freeRows[candidates[0] + column] -= rowCount
  }
  return true
}

/** Throws a link error unless `variables` fit in `maxRowCount` vectors. Samplers take no space. */
export function checkPacking(
  description: string,
  variables: readonly Parameters<typeof listLeaves>[0][],
  maxRowCount: number,
): void {
  if (!canPack(variables.flatMap(listLeaves), maxRowCount))
    throwLinkError(`the ${description} do not fit in ${maxRowCount} vectors`)
}
