import type { JSONDocument } from '@gltf-transform/core'
import type { ModelBudget } from '../../budget.ts'
import * as library from '../../generated/meshopt.ts'
import { MeshoptModule } from '../../meshopt-module.ts'
import { type BufferRange, getRangeBytes, isCount } from '../check-structure.ts'
import { addDecodedBuffer, GEOMETRY_DECODER } from './decoded-buffers.ts'
import { MESHOPT_EXTENSIONS } from './extension-names.ts'

interface CompressedView extends BufferRange {
  byteStride: number
  count: number
  mode: string
  filter?: string
}

interface Codec {
  exportName: string
  acceptsStride(byteStride: number): boolean
}

/** A decoder takes (output, count, stride, input, input length) and returns 0 on success. A filter takes the first 3. */
type DecoderExports = Record<string, (...values: number[]) => number>

const isVertexStride = (stride: number) => stride % 4 === 0 && stride >= 4 && stride <= 256
const isIndexStride = (stride: number) => stride === 2 || stride === 4
const isVec4Stride = (stride: number) => stride === 4 || stride === 8

const MODES = new Map<string, Codec>([
  ['ATTRIBUTES', { exportName: 'meshopt_decodeVertexBuffer', acceptsStride: isVertexStride }],
  ['TRIANGLES', { exportName: 'meshopt_decodeIndexBuffer', acceptsStride: isIndexStride }],
  ['INDICES', { exportName: 'meshopt_decodeIndexSequence', acceptsStride: isIndexStride }],
])
const FILTERS = new Map<string, Codec>([
  ['OCTAHEDRAL', { exportName: 'meshopt_decodeFilterOct', acceptsStride: isVec4Stride }],
  ['QUATERNION', { exportName: 'meshopt_decodeFilterQuat', acceptsStride: (stride) => stride === 8 }],
  ['EXPONENTIAL', { exportName: 'meshopt_decodeFilterExp', acceptsStride: isVertexStride }],
  ['COLOR', { exportName: 'meshopt_decodeFilterColor', acceptsStride: isVec4Stride }],
])

/** Points each compressed buffer view at a new buffer with its decoded bytes. */
export async function decodeMeshoptViews(document: JSONDocument, budget: ModelBudget): Promise<void> {
  const module = await MeshoptModule.create<DecoderExports>(library, GEOMETRY_DECODER)
  for (const [index, view] of (document.json.bufferViews ?? []).entries()) {
    const [compressed] = MESHOPT_EXTENSIONS.flatMap((name) => (view.extensions?.[name] as CompressedView) ?? [])
    if (!compressed) continue
    const name = `the meshopt data of buffer view ${index}`
    const { count, byteStride } = compressed
    const { decoder, filter } = selectCodecs(compressed, name)
    const input = getRangeBytes(document, compressed, name)
    // The SIMD filters process four elements at a time.
    const paddedCount = Math.ceil(count / 4) * 4
    const decode = () =>
      module.run(paddedCount * byteStride, [input], (output, [source]) => {
        const status = module.exports[decoder.exportName](output, count, byteStride, source, input.length)
        if (status !== 0) throw new Error(`${name} does not decode (status ${status})`)
        if (filter) module.exports[filter.exportName](output, paddedCount, byteStride)
      })
    Object.assign(view, addDecodedBuffer(document, budget, count * byteStride, decode))
  }
}

/** Checks the parameters, which the decoder itself only asserts in debug builds. */
function selectCodecs({ mode, filter: filterName = 'NONE', count, byteStride }: CompressedView, name: string) {
  const decoder = MODES.get(mode)
  const filter = FILTERS.get(filterName)
  const isFilterValid = filterName === 'NONE' || (mode === 'ATTRIBUTES' && filter?.acceptsStride(byteStride))
  const isCountValid = isCount(count) && (mode !== 'TRIANGLES' || count % 3 === 0)
  if (decoder?.acceptsStride(byteStride) && isFilterValid && isCountValid) return { decoder, filter }
  throw new Error(`${name} has mode ${mode}, filter ${filterName}, count ${count} and byteStride ${byteStride}`)
}
