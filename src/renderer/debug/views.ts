// Each debug view collects per-pixel values from the shaded fragments, and then applies a color map.
import { checkKeys, checkOneOf, createValueError, formatSuggestion } from '../../base/check.ts'
import { normalize } from '../../base/math/vector.ts'
import type { FragmentBatch } from '../../device/debug/fragment-batch.ts'
import type { NamedVarying } from '../../device/debug/varyings.ts'
import { BATCH_QUADS, Register, Temporary } from '../../device/generated/layout.ts'
import type { Task } from '../../device/task.ts'
import {
  DEBUG_VIEWS,
  type DebugImage,
  type DebugView,
  type DebugViewOptions,
  type DrawCall,
  type Frame,
  type Pass,
} from '../../scene/types/index.ts'
import type { RendererContext } from '../context.ts'
import { applyColorMap } from './color-map.ts'
import { withNormals, withUvs } from './material-variants.ts'
import { type FrameObserver, observeFrame } from './observe-frame.ts'
import { getTextureNames, getVaryings } from './reflection.ts'

/** The values of a view: `componentCount` floats for each pixel. */
interface ValueBuffer {
  readonly width: number
  readonly height: number
  readonly componentCount: number
  readonly values: Float32Array
}

const COMPONENT_COUNTS: Partial<Record<DebugView, number>> = { uv: 2, normal: 3 }

/** Calls `visit` for each lane that covers sample 0, with the offset of its pixel in `values`. */
function forEachPixel(
  batch: FragmentBatch,
  { width, height, componentCount }: ValueBuffer,
  visit: (lane: number, offset: number) => void,
): void {
  for (let lane = 0; lane < batch.laneCount; lane++) {
    const [x, y] = [batch.getPixelX(lane), batch.getPixelY(lane)]
    if (batch.getCoverage(lane) & 1 && x < width && y < height) visit(lane, (y * width + x) * componentCount)
  }
}

function createOverdrawObserver(buffer: ValueBuffer): FrameObserver {
  buffer.values.fill(0)
  return { onLookups() {}, onBatch: (batch) => forEachPixel(batch, buffer, (_, offset) => buffer.values[offset]++) }
}

function createLookupObserver(buffer: ValueBuffer, metric: 'lod' | 'anisotropy', texture?: string): FrameObserver {
  const laneValues = new Float32Array(4 * BATCH_QUADS)
  let hasLookup = false
  return {
    onLookups(lookups) {
      const isSelected = texture === undefined ? !lookups.name.startsWith('shadow[') : lookups.name === texture
      if (hasLookup || !isSelected || !lookups.isFiltered) return
      lookups.readMetric(metric, laneValues)
      hasLookup = true
    },
    onBatch(batch) {
      if (!hasLookup) laneValues.fill(Number.NaN)
      forEachPixel(batch, buffer, (lane, offset) => {
        buffer.values[offset] = laneValues[lane]
      })
      hasLookup = false
    },
  }
}

const DEFAULT_VARYING_PATTERNS = { uv: /uv|tex_?coord|\btex/i, normal: /norm/i }
/** A built-in material's normal, after normal and bump mapping. */
const SHADING_NORMAL: NamedVarying = {
  name: 'normal',
  type: 'float',
  components: [0, 1, 2].map((axis) => Register.Temporary + Temporary.Normal + axis),
}

function createVaryingObserver(buffer: ValueBuffer, view: 'uv' | 'normal', varyingName?: string): FrameObserver {
  const findVarying = ({ shader }: DrawCall): NamedVarying | undefined => {
    if (view === 'normal' && shader.type === 'surface' && varyingName === undefined) return SHADING_NORMAL
    const matchesName = (name: string) =>
      varyingName === undefined ? DEFAULT_VARYING_PATTERNS[view].test(name) : name === varyingName
    return getVaryings(shader).find(({ name, type }) => type === 'float' && matchesName(name))
  }
  return {
    onLookups() {},
    onBatch(batch, call) {
      const varying = findVarying(call)
      forEachPixel(batch, buffer, (lane, offset) => {
        const components = varying && batch.readVarying(varying, lane)
        const [x, y, z] = [0, 1, 2].map((axis) => (components ? (components[axis] ?? 0) : Number.NaN))
        if (view === 'uv') buffer.values.set([x, y], offset)
        else buffer.values.set(varying ? normalize([x, y, z]) : [x, y, z], offset)
      })
    },
  }
}

function createObserver(buffer: ValueBuffer, view: DebugView, { texture, varying }: DebugViewOptions): FrameObserver {
  if (view === 'overdraw') return createOverdrawObserver(buffer)
  if (view === 'uv' || view === 'normal') return createVaryingObserver(buffer, view, varying)
  if (view === 'depth') return { onLookups() {}, onBatch() {} }
  return createLookupObserver(buffer, view === 'mip-level' ? 'lod' : 'anisotropy', texture)
}

function checkName(option: string, name: string | undefined, availableNames: string[]): void {
  const names = [...new Set(availableNames)]
  if (name === undefined || names.includes(name)) return
  const error = createValueError(option, name, `one that this scene has (${names.join(', ') || 'none'})`)
  error.message += formatSuggestion(String(name), names)
  throw error
}

function checkOptions(view: DebugView, options: DebugViewOptions, { draws }: Pass): void {
  const keys = { 'mip-level': ['texture'], anisotropy: ['texture'], uv: ['varying'], normal: ['varying'] }
  checkKeys(options, view === 'overdraw' || view === 'depth' ? [] : keys[view], `the ${view} view`)
  checkName('texture', options.texture, draws.flatMap(getTextureNames))
  checkName(
    'varying',
    options.varying,
    draws.flatMap(({ shader }) => getVaryings(shader).map(({ name }) => name)),
  )
}

/** The last pass of the frame must output depth. */
export function* drawDebugView(
  context: RendererContext,
  { passes }: Frame,
  view: DebugView,
  options: DebugViewOptions,
): Task<DebugImage> {
  checkOneOf(view, DEBUG_VIEWS, 'view')
  const outputPass = passes[passes.length - 1]
  const draws =
    view === 'uv'
      ? outputPass.draws.map(withUvs)
      : view === 'normal'
        ? outputPass.draws.map(withNormals)
        : outputPass.draws
  const debugPass = { ...outputPass, draws }
  checkOptions(view, options, debugPass)

  const { width, height } = debugPass
  const componentCount = COMPONENT_COUNTS[view] ?? 1
  const buffer = {
    width,
    height,
    componentCount,
    values: new Float32Array(width * height * componentCount).fill(Number.NaN),
  }
  const data = new Uint8Array(width * height * 4)
  const depth = view === 'depth' ? buffer.values : new Float32Array(width * height)
  const frame = { passes: [...passes.slice(0, -1), debugPass] }
  yield* observeFrame(context, frame, { color: data, depth }, createObserver(buffer, view, options))
  for (let offset = 0; view === 'depth' && offset < depth.length; offset++)
    if (depth[offset] === outputPass.clearDepth) depth[offset] = Number.NaN
  return { width, height, data, values: buffer.values, legend: applyColorMap(view, buffer.values, data) }
}
