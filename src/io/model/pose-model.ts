import { checkFinite, checkKeys } from '../../base/check.ts'
import { TexelithError } from '../../base/error.ts'
import { drawBounds } from '../../scene/bounds.ts'
import type { Draw, Mat4 } from '../../scene/types/index.ts'
import { checkModel } from './check-model.ts'
import { findIndexByName } from './find-by-name.ts'
import { selectOrigin } from './origin.ts'
import type { MeshInstance, Model, ModelAnimation } from './types.ts'

/** The options of `poseModel`. */
export interface PoseOptions {
  /** An index or a name from `model.animations`, or `false` for none. Default: the first, if `time` is given. */
  animation?: number | string | false
  /** Seconds. Default 0. An animation repeats outside the range from 0 to its `duration`. */
  time?: number
}

/** Evaluates one animation. A part is identified by its stored `world`, which its draw and its copies share. */
export interface Animator {
  /** The parts that move, and the objects that are attached to nodes, at `time`. */
  evaluate(time: number): { instances: Map<Mat4 | undefined, MeshInstance> } & Pick<Model, 'cameras' | 'lights'>
  /** Points whose convex hull contains the moving parts throughout the animation. */
  getEnvelope(): MeshInstance
}

/** Kept outside the model, so that a model is cloneable data. */
const animators = /* @__PURE__ */ new WeakMap<ModelAnimation, Animator>()

/** Creates an entry of `Model.animations`. */
export function registerAnimation({ name, duration }: ModelAnimation, animator: Animator): ModelAnimation {
  const animation = { name, duration }
  animators.set(animation, animator)
  return animation
}

/**
 * Returns the model at one time of an animation, as a static model whose `bounds` cover the whole animation. It shares
 * its materials, and the meshes that do not deform, with `model`.
 *
 * @example
 * const { draws } = poseModel(model, { animation: 'Walk', time: 0.5 })
 */
export function poseModel(model: Model, options: PoseOptions): Model {
  checkModel(model)
  checkKeys(options, ['animation', 'time'], 'poseModel')
  const animation = selectAnimation(model, options)
  if (!animation) return model
  const animator = animators.get(animation)
  if (!animator) {
    const message = 'A cloned model cannot be animated. Load it in this thread, or pass `animation: false`.'
    throw new TexelithError('invalid-option', message)
  }
  const time = wrapTime(checkFinite(options.time ?? 0, 'time'), animation.duration)
  const { instances, ...nodeObjects } = animator.evaluate(time)
  const applyPose = <Instance extends Pick<Draw, 'mesh' | 'world'>>(stored: Instance): Instance => {
    const posed = instances.get(stored.world)
    return posed ? { ...stored, ...posed } : stored
  }
  const envelope = [...model.parts.filter(({ world }) => !instances.has(world)), animator.getEnvelope()]
  const bounds = drawBounds(envelope)
  return {
    ...model,
    ...nodeObjects,
    parts: model.parts.map(applyPose),
    draws: model.draws.map(applyPose),
    envelope,
    bounds,
    origin: selectOrigin(bounds),
    animations: [],
  }
}

function selectAnimation({ animations }: Model, { animation, time }: PoseOptions): ModelAnimation | undefined {
  if (animation === false) return undefined
  if (animation === undefined) return time === undefined ? undefined : animations?.[0]
  const names = animations.map(({ name }) => name)
  return animations[findIndexByName(names, animation, 'animation')]
}

/** `duration` itself maps to the last keyframe, not to the first. */
function wrapTime(time: number, duration: number): number {
  if (duration <= 0 || (time >= 0 && time <= duration)) return time
  const remainder = time % duration
  return remainder < 0 ? remainder + duration : remainder
}
