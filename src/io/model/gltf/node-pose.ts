import type { GLTF, Node, Skin } from '@gltf-transform/core'
import { getOrCreate } from '../../../base/get-or-create.ts'
import { fromQuaternion, identity, multiply } from '../../../base/math/matrix.ts'
import type { Mat4 } from '../../../scene/types/index.ts'
import type { Clip, NodeChannels } from './animation/read-animations.ts'
import { sampleKeyframes } from './animation/sample-keyframes.ts'

/** The stored local matrix of every node, with parents before their children. */
export type Hierarchy = Map<Node, { parent: Node | null; local: Mat4 }>

export function readHierarchy(nodes: Node[], json: GLTF.IGLTF): Hierarchy {
  // The library splits a matrix into translation, rotation and scale, which loses shear and fails on a scale of 0.
  const locals = new Map(nodes.map((node, index) => [node, json.nodes?.[index].matrix ?? node.getMatrix()]))
  const hierarchy: Hierarchy = new Map()
  for (const node of traverseNodes(nodes.filter((node) => !node.getParentNode()))) {
    hierarchy.set(node, { parent: node.getParentNode(), local: locals.get(node) as Mat4 })
  }
  return hierarchy
}

/** Depth-first traversal with an explicit stack, because a node chain can be deeper than the call stack. */
export function* traverseNodes(roots: Node[], isIncluded = (_node: Node) => true): Generator<Node> {
  const stack = roots.toReversed()
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (!isIncluded(node)) continue
    yield node
    for (const child of node.listChildren().reverse()) stack.push(child)
  }
}

/** The world matrices and morph weights of a document's nodes: as stored, or at `time` in `clip`. */
export class NodePose {
  readonly #worlds = new Map<Node | null, Mat4>()
  readonly #joints = new Map<Skin, Mat4[]>()
  readonly #weights = new Map<Node, number[]>()
  readonly #clip: Clip | undefined
  readonly #time: number

  constructor(hierarchy: Hierarchy, clip?: Clip, time = 0) {
    this.#clip = clip
    this.#time = time
    for (const [node, { parent, local }] of hierarchy) {
      const channels = clip?.channels.get(node)
      const matrix = hasTransformChannel(channels) ? sampleTransform(node, channels, time) : local
      this.#worlds.set(node, multiply(this.getWorld(parent), matrix))
    }
  }

  getWorld(node: Node | null): Mat4 {
    return this.#worlds.get(node) ?? identity()
  }

  /** The weights of the morph targets of the node's mesh. */
  getWeights(node: Node): number[] {
    const keyframes = this.#clip?.channels.get(node)?.weights
    if (keyframes) return getOrCreate(this.#weights, node, () => sampleKeyframes(keyframes, this.#time))
    const weights = node.getWeights()
    return weights.length > 0 ? weights : (node.getMesh()?.getWeights() ?? [])
  }

  /** For each joint of the skin, the matrix from the bind pose to the world. */
  getJointMatrices(skin: Skin): Mat4[] {
    return getOrCreate(this.#joints, skin, () => {
      const inverseBinds = skin.getInverseBindMatrices()
      return skin
        .listJoints()
        .map((joint, index) => multiply(this.getWorld(joint), inverseBinds?.getElement(index, []) ?? identity()))
    })
  }
}

export function hasTransformChannel(channels: NodeChannels | undefined): channels is NodeChannels {
  return Boolean(channels?.translation ?? channels?.rotation ?? channels?.scale)
}

function sampleTransform(node: Node, { translation, rotation, scale }: NodeChannels, time: number): Mat4 {
  const matrix = fromQuaternion(rotation ? sampleKeyframes(rotation, time) : node.getRotation())
  const factors = scale ? sampleKeyframes(scale, time) : node.getScale()
  const offset = translation ? sampleKeyframes(translation, time) : node.getTranslation()
  for (let axis = 0; axis < 3; axis++) {
    for (let row = 0; row < 3; row++) matrix[4 * axis + row] *= factors[axis]
    matrix[12 + axis] = offset[axis]
  }
  return matrix
}
