// Evaluates the automatic uniforms that are bound to scene state. effect-types.ts describes each.

import { determinant3, invert, multiply, transpose } from '../base/math/matrix.ts'
import { length, normalize, scale } from '../base/math/vector.ts'
import type { SceneMatrix, SceneVector } from './effect-types.ts'
import type { PassContext } from './material-plan.ts'
import type { Mat4, Rect, ResolvedLight, View } from './types/index.ts'

/** The state of one draw call that automatic uniforms read. */
export interface DrawContext {
  readonly view: View
  readonly target: Pick<PassContext, 'width' | 'height' | 'attachments'>
  readonly viewport: Rect
  readonly world: Mat4
  readonly tint?: Iterable<number>
  /** The light of a pass that is drawn for each light. */
  readonly light?: ResolvedLight
}

/** Frames per second, for shaders that count frames. */
export const FRAME_RATE = 60
/** In frames. `index / FRAME_RATE * FRAME_RATE` can round to just below `index`. */
const FRAME_TOLERANCE = 1e-3

/**
 * Whether GLSL pairs draw with clip y = -1 in the first row, as OpenGL does. Other targets are flipped when they are
 * sampled, which seamless filtering rules out for cube faces. A mirroring camera, such as `cubeFaceCamera`, already
 * produces the row order of a cube face.
 */
export function usesGlRowOrder({ target, view }: Pick<DrawContext, 'target' | 'view'>): boolean {
  if (!target.attachments.some((attachment) => attachment.target.kind === 'cube')) return false
  return determinant3(view.view) * view.projection[0] * view.projection[5] > 0
}

export const getMainLight = ({ lights }: View) => lights.find(({ type }) => type === 'directional')

/** Whether the value differs between the instances of a draw. */
export function isPerInstance(value: SceneMatrix | SceneVector): boolean {
  return 'product' in value ? value.product.includes('world') : value.name === 'tint'
}

function evaluateMatrix({ product, inverse, transpose: isTransposed }: SceneMatrix, { view, world }: DrawContext) {
  // A singular world matrix, such as a zero scale, is not an error.
  if (inverse && product.includes('world') && !determinant3(world)) return undefined
  const [first, ...rest] = product.map((name) =>
    typeof name !== 'string' ? name : name === 'world' ? world : view[name],
  )
  const matrix = inverse ? invert(multiply(first, ...rest)) : multiply(first, ...rest)
  return isTransposed ? transpose(matrix) : matrix
}

function getClipPlanes({ projection: p, eye }: View): number[] {
  // The distance at which clip z / w has this value. Without a far plane it is infinite.
  const [near, far] = [-1, 1].map((z) => (p[14] - z * p[15]) / (p[10] - z * p[11]))
  return [near, Number.isFinite(far) ? far : 1e30, 1 / far, 1 - eye[3]]
}

function evaluateLightVector(name: SceneVector['name'], light: ResolvedLight, { view }: View): number[] {
  const { type, direction, position } = light
  if (name === 'lightColor') return [...light.color, 1]
  if (name === 'lightDirection') return [...(type === 'point' ? normalize(scale(position, -1)) : direction), 0]
  if (name === 'lightPosition' || name === 'lightPoint') {
    if (type !== 'directional') return [...position, 1]
    if (name === 'lightPosition') return [...scale(direction, -1), 0]
    return [...scale(direction, -length(invert(view).slice(12, 15)) || -1), 1]
  }
  return name === 'lightCone' ? [light.coneScale, light.coneOffset, 0, 1] : [...light.attenuation, light.inverseRange]
}

function evaluateVector({ name, light: lightSelector = 0 }: SceneVector, context: DrawContext): number[] | undefined {
  const { view } = context
  if (name === 'cameraPosition') return invert(view.view).slice(12)
  if (name === 'clipPlanes') return getClipPlanes(view)
  if (name === 'time') return [view.time, 0, 0, 1]
  if (name === 'frame') return [Math.floor(view.time * FRAME_RATE + FRAME_TOLERANCE), 0, 0, 1]
  if (name === 'isRenderTarget') return [Number(context.target.attachments.length > 0), 0, 0, 1]
  if (name === 'clipYSign') return [usesGlRowOrder(context) ? -1 : 1, 0, 0, 1]
  if (name === 'tint') return [...(context.tint ?? [1, 1, 1, 1])]
  if (name === 'ambient') return view.lights.length > 0 || view.ambient.some(Boolean) ? [...view.ambient, 1] : undefined
  const { width, height } = name === 'size' ? context.viewport : context.target
  if (name === 'size' || name === 'targetSize') return [width, height, 1 / width, 1 / height]
  if (name === 'resolution') return [width, height, 1, width / height]
  if (name.startsWith('shadow')) {
    const index = view.lights.findIndex(({ shadow }) => shadow?.slot === lightSelector)
    const shadow = view.lights[index]?.shadow
    return shadow ? (name === 'shadowLight' ? [index, shadow.normalOffset, 0, 1] : [...shadow.matrix]) : undefined
  }
  const light =
    lightSelector === 'main'
      ? getMainLight(view)
      : lightSelector === 'current'
        ? context.light
        : view.lights[lightSelector]
  return light && evaluateLightVector(name, light, view)
}

/** Returns four or sixteen numbers, or undefined if the scene has no such value. */
export function evaluateSceneValue(value: SceneMatrix | SceneVector, context: DrawContext): number[] | undefined {
  if ('product' in value) return evaluateMatrix(value, context)
  const { transform } = value
  const vector = evaluateVector(value, context)
  if (!vector || !transform) return vector
  return vector.map((_, row) => vector.reduce((sum, x, column) => sum + x * transform[4 * column + row], 0))
}
