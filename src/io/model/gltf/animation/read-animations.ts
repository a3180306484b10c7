import type { Accessor, Document, GLTF, Node } from '@gltf-transform/core'
import { getOrCreate } from '../../../../base/get-or-create.ts'
import type { ModelBudget } from '../../budget.ts'
import type { ModelFiles } from '../../model-files.ts'
import { readFloats } from '../read-floats.ts'
import { INTERPOLATIONS, type Keyframes } from './sample-keyframes.ts'

const PATHS = ['translation', 'rotation', 'scale', 'weights'] as const

/** The animated properties of one node. */
export type NodeChannels = Partial<Record<(typeof PATHS)[number], Keyframes>>

/** A glTF animation. */
export interface Clip {
  name: string
  /** The time of its last keyframe. */
  duration: number
  channels: Map<Node, NodeChannels>
}

/** Reads the channels that target nodes. An invalid one is omitted with a warning, so the stored pose still loads. */
export function readAnimations(document: Document, json: GLTF.IGLTF, files: ModelFiles, budget: ModelBudget): Clip[] {
  const nodes = document.getRoot().listNodes()
  const accessors = document.getRoot().listAccessors()
  const targetCounts = json.meshes?.map(({ primitives }) =>
    primitives.reduce((count, { targets = [] }) => Math.max(count, targets.length), 0),
  )

  // Any number of channels may share an accessor, so each is converted and checked once.
  const checkedAccessors = new Map<Accessor, { values: Float32Array; isFinite: boolean; isSorted: boolean }>()
  const readAccessor = (accessor: Accessor) =>
    getOrCreate(checkedAccessors, accessor, () => {
      budget.charge(4 * accessor.getCount() * accessor.getElementSize(), 'keyframes')
      const values = readFloats(accessor)
      const isSorted = values.every((value, index) => index === 0 || value >= values[index - 1])
      return { values, isFinite: values.every(Number.isFinite), isSorted }
    })

  /** Returns a description of the problem if the sampler is invalid. */
  const readKeyframes = (sampler: GLTF.IAnimationSampler | undefined, size: number, isRotation: boolean) => {
    if (!sampler || !accessors[sampler.input] || !accessors[sampler.output]) return 'a missing sampler or accessor'
    const { interpolation = 'LINEAR' } = sampler
    if (!INTERPOLATIONS.includes(interpolation)) return `the interpolation ${interpolation}`
    const [input, output] = [readAccessor(accessors[sampler.input]), readAccessor(accessors[sampler.output])]
    if (!input.isFinite || !output.isFinite) return 'keyframes that are not finite'
    if (!input.isSorted) return 'decreasing keyframe times'
    const [times, values] = [input.values, output.values]
    const expectedLength = times.length * size * (interpolation === 'CUBICSPLINE' ? 3 : 1)
    if (times.length === 0 || values.length !== expectedLength) {
      return `${values.length} output values for ${times.length} keyframes`
    }
    return { times, values, size, interpolation, isRotation }
  }

  return (json.animations ?? []).map(({ name = '', channels = [], samplers = [] }, index) => {
    const clip: Clip = { name: String(name), duration: 0, channels: new Map() }
    const warn = (problem: string) =>
      files.warnings.add(`${files.name}: a channel of animation ${index} is ignored, because it has ${problem}.`)
    for (const { sampler, target } of channels) {
      // Such a channel is for an extension, which has its own warning.
      if (target?.node === undefined) continue
      const [node, path] = [nodes[target.node], PATHS.find((candidate) => candidate === target.path)]
      if (!node || !path) {
        warn(`the target "${target.path}" of node ${target.node}`)
        continue
      }
      const targetCount = targetCounts?.[json.nodes?.[target.node].mesh ?? -1] ?? 0
      const size = { translation: 3, rotation: 4, scale: 3, weights: targetCount }[path]
      const keyframes = readKeyframes(samplers[sampler], size, path === 'rotation')
      if (typeof keyframes === 'string') {
        warn(keyframes)
        continue
      }
      getOrCreate(clip.channels, node, (): NodeChannels => ({}))[path] = keyframes
      clip.duration = Math.max(clip.duration, keyframes.times[keyframes.times.length - 1])
    }
    return clip
  })
}
