import type { Node, Skin } from '@gltf-transform/core'
import { getOrCreate } from '../../../../base/get-or-create.ts'
import type { Mat4, MeshData } from '../../../../scene/types/index.ts'
import type { Animator } from '../../pose-model.ts'
import type { MeshInstance, Model } from '../../types.ts'
import { type Hierarchy, hasTransformChannel, NodePose } from '../node-pose.ts'
import type { PosedMesh } from '../primitive-mesh.ts'
import { computePartMatrices, createPosedMesh, type PrimitiveUse } from '../primitive-use.ts'
import { computeEnvelope } from './envelope.ts'
import type { Clip } from './read-animations.ts'

/** A primitive use in the stored pose. */
export interface LoadedUse extends PrimitiveUse {
  stored: PosedMesh
  /** The `world` of each of its parts. */
  worlds: Mat4[]
  addTangents(mesh: MeshData): MeshData
}

/** What the animations of one document share. */
export interface AnimatedScene {
  hierarchy: Hierarchy
  uses: LoadedUse[]
  readNodeObjects(pose: NodePose): Pick<Model, 'cameras' | 'lights'>
}

/** Creates the animator of `clip`. It does no work until it is used, since a file may have hundreds of clips. */
export function createAnimator({ hierarchy, uses, readNodeObjects }: AnimatedScene, clip: Clip): Animator {
  let movingUses: LoadedUse[] | undefined
  let envelope: MeshInstance | undefined
  const getMovingUses = () => {
    movingUses ??= listMovingUses(hierarchy, uses, clip)
    return movingUses
  }
  return {
    evaluate(time) {
      const pose = new NodePose(hierarchy, clip, time)
      const instances = new Map<Mat4, MeshInstance>()
      for (const use of getMovingUses()) {
        const isDeformed = Boolean(use.skin ?? clip.channels.get(use.node)?.weights)
        const posed = isDeformed ? createPosedMesh(use, pose) : use.stored
        const mesh = isDeformed ? toPoseVersion(use.addTangents(posed.mesh), use.stored.mesh) : posed.mesh
        for (const [index, world] of computePartMatrices(use, pose, posed.origin).entries()) {
          instances.set(use.worlds[index], { mesh, world })
        }
      }
      return { instances, ...readNodeObjects(pose) }
    },
    getEnvelope() {
      envelope ??= computeEnvelope(hierarchy, getMovingUses(), clip)
      return envelope
    },
  }
}

let nextPoseVersion = 0

/** Makes the poses of a mesh versions of one resource, so that each replaces the last in a renderer's cache. */
function toPoseVersion(mesh: MeshData, stored: MeshData): MeshData {
  return { ...mesh, id: `${stored.id}-posed`, version: nextPoseVersion++ }
}

function listMovingUses(hierarchy: Hierarchy, uses: LoadedUse[], { channels }: Clip): LoadedUse[] {
  const movingNodes = new Set<Node | null>()
  for (const [node, { parent }] of hierarchy) {
    if (movingNodes.has(parent) || hasTransformChannel(channels.get(node))) movingNodes.add(node)
  }
  const skinResults = new Map<Skin, boolean>()
  const isSkinMoving = (skin: Skin) =>
    getOrCreate(skinResults, skin, () => skin.listJoints().some((joint) => movingNodes.has(joint)))
  return uses.filter(
    ({ node, skin }) => channels.get(node)?.weights || (skin ? isSkinMoving(skin) : movingNodes.has(node)),
  )
}
