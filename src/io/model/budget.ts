import { checkInteger } from '../../base/check.ts'
import { TexelithError } from '../../base/error.ts'
import type { MeshData } from '../../scene/types/index.ts'

const DEFAULT_MAX_BYTES = 4 * (1 << 30)
/** The JavaScript objects of one part, of its draw and of its draw calls, with a margin. */
const PART_BYTES = 4096
/** Parts share meshes, but framing and drawing process each part's vertices again. */
const BYTES_PER_DRAWN_VERTEX = 4

/** The memory limit of one `loadModel` call. Readers charge each allocation before they make it. */
export class ModelBudget {
  readonly #modelName: string
  readonly #maxBytes: number
  #chargedBytes = 0

  constructor(modelName: string, maxBytes = DEFAULT_MAX_BYTES) {
    this.#modelName = modelName
    this.#maxBytes = checkInteger(maxBytes, 'maxBytes', 1, Number.MAX_SAFE_INTEGER)
  }

  /** Adds `byteCount` to the total, and throws `limit-exceeded` if that exceeds `maxBytes`. */
  charge(byteCount: number, description: string): void {
    this.checkAvailable(byteCount, description)
    this.#chargedBytes += byteCount
  }

  /** Throws `limit-exceeded` unless `byteCount` more bytes fit. For memory that is released before the next step. */
  checkAvailable(byteCount: number, description: string): void {
    const totalBytes = this.#chargedBytes + byteCount
    if (totalBytes <= this.#maxBytes) return
    throw new TexelithError(
      'limit-exceeded',
      `${this.#modelName} needs at least ${totalBytes} bytes, ${byteCount} of them for ${description}, but ` +
        `the limit for one model is ${this.#maxBytes}. Reduce the model, or raise \`maxBytes\` (--max-bytes).`,
    )
  }

  /** Charges `partCount` parts that each draw `vertexCount` vertices. */
  chargeParts(partCount: number, vertexCount: number): void {
    const description = `${partCount} ${partCount === 1 ? 'part' : 'instances'} of ${vertexCount} vertices`
    this.charge(partCount * (PART_BYTES + vertexCount * BYTES_PER_DRAWN_VERTEX), description)
  }

  /** Charges a mesh that is already built, and its one part. For formats whose meshes are bounded by the file size. */
  chargeBuiltMesh({ attributes, indices }: MeshData): void {
    const byteCount = Object.values(attributes).reduce((sum, { data }) => sum + data.byteLength, indices.byteLength)
    this.charge(byteCount, 'a mesh')
    this.chargeParts(1, indices.length)
  }
}
