import { MAX_REPORTED_FRAGMENTS } from '../../base/reports.ts'
import { createPixelObserver } from '../../device/debug/observe.ts'
import type { Task } from '../../device/task.ts'
import { VERTICES_PER_PRIMITIVE } from '../../scene/mesh-indices.ts'
import type { DrawCall, FragmentReport, Frame, PixelReport } from '../../scene/types/index.ts'
import type { RendererContext } from '../context.ts'
import { observeFrame } from './observe-frame.ts'
import { getVaryings } from './reflection.ts'

/** The render area of `frame` must be the pixel (`x`, `y`). */
export function* explainPixel(context: RendererContext, frame: Frame, x: number, y: number): Task<PixelReport> {
  const fragments: FragmentReport[] = []
  const [color, depth] = [new Uint8Array(4), new Float32Array(1)]
  const observer = createPixelObserver<DrawCall>(x, y, (batch, lane, lookups, { drawIndex, mesh, shader }) => {
    const fragment = batch.readFragment(
      lane,
      getVaryings(shader),
      shader.type === 'effect' && shader.program.writesDepth,
    )
    const vertexCount = VERTICES_PER_PRIMITIVE[mesh.topology]
    const vertices = [...mesh.indices.subarray(vertexCount * fragment.triangle, vertexCount * (fragment.triangle + 1))]
    if (fragments.push({ draw: drawIndex, ...fragment, vertices, lookups }) > MAX_REPORTED_FRAGMENTS) fragments.shift()
  })
  yield* observeFrame(context, frame, { color, depth }, observer)
  const [red, green, blue, alpha] = color
  return { x, y, color: [red, green, blue, alpha], depth: depth[0], fragment: fragments.at(-1) ?? null, fragments }
}
