import type { Material, Mesh, Node, Primitive, Skin } from '@gltf-transform/core'
import type { InstancedMesh } from '@gltf-transform/extensions'
import { getOrCreate } from '../../../base/get-or-create.ts'
import { fromQuaternion, multiply, scaling, translation } from '../../../base/math/matrix.ts'
import type { Mat4, Vec3Tuple } from '../../../scene/types/index.ts'
import type { ModelBudget } from '../budget.ts'
import type { Clip } from './animation/read-animations.ts'
import type { NodePose } from './node-pose.ts'
import { createPrimitiveMesh, measurePrimitive, type PosedMesh } from './primitive-mesh.ts'

/** One primitive of one node's mesh. */
export interface PrimitiveUse {
  node: Node
  primitive: Primitive
  material: Material | null
  skin: Skin | null
  /** False if the node poses the mesh, and so needs its own copy. */
  isMeshShared: boolean
}

/** Lists the primitives that `nodes` draw, and charges their meshes and instances. */
export function listPrimitiveUses(
  nodes: Node[],
  pose: NodePose,
  clips: Clip[],
  selectMaterial: (primitive: Primitive) => Material | null,
  budget: ModelBudget,
): PrimitiveUse[] {
  const uses: PrimitiveUse[] = []
  const sharedSizes = new Map<Primitive, ReturnType<typeof measurePrimitive>>()
  const drawablePrimitives = new Map<Mesh, Primitive[]>()
  const materials = new Map<Primitive, Material | null>()
  const morphedNodes = new Set<Node>()
  for (const { channels } of clips) for (const [node, { weights }] of channels) if (weights) morphedNodes.add(node)

  for (const node of nodes) {
    const mesh = node.getMesh()
    if (!mesh) continue
    const weights = pose.getWeights(node)
    const isTargetUsed = (index: number) => morphedNodes.has(node) || Boolean(weights[index])
    const hasOwnWeights = morphedNodes.has(node) || node.getWeights().length > 0
    const instanceCount = countInstances(node)
    const listDrawable = () => mesh.listPrimitives().filter((primitive) => primitive.getAttribute('POSITION'))
    for (const primitive of getOrCreate(drawablePrimitives, mesh, listDrawable)) {
      const skin = primitive.getAttribute('JOINTS_0') ? node.getSkin() : null
      const isMeshShared = !skin && !hasOwnWeights
      const chargeMesh = () => {
        const size = measurePrimitive(primitive, isTargetUsed)
        budget.charge(size.byteCount, `the mesh "${mesh.getName()}"`)
        return size
      }
      const { drawnVertexCount } = isMeshShared ? getOrCreate(sharedSizes, primitive, chargeMesh) : chargeMesh()
      budget.chargeParts(skin ? 1 : Math.max(instanceCount, 1), drawnVertexCount)
      const material = getOrCreate(materials, primitive, () => selectMaterial(primitive))
      uses.push({ node, primitive, material, skin, isMeshShared })
    }
  }
  return uses
}

/** Creates the mesh of `use`, morphed and skinned by `pose`. */
export function createPosedMesh({ node, primitive, skin }: PrimitiveUse, pose: NodePose): PosedMesh {
  return createPrimitiveMesh(primitive, pose.getWeights(node), skin ? pose.getJointMatrices(skin) : undefined)
}

/** A new world matrix for each instance of `use`. `origin` is that of its posed mesh. */
export function computePartMatrices({ node, skin }: PrimitiveUse, pose: NodePose, origin: Vec3Tuple): Mat4[] {
  // The joints of a skinned mesh replace its node's transform.
  if (skin) return [translation(origin)]
  const world = pose.getWorld(node)
  const instances = node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing')
  if (!instances) return [Array.from(world)]
  return Array.from({ length: countInstances(node) }, (_, index) => {
    const readAttribute = (name: string, fallback: number[]) =>
      instances.getAttribute(name)?.getElement(index, fallback) ?? fallback
    return multiply(
      world,
      translation(readAttribute('TRANSLATION', [0, 0, 0])),
      fromQuaternion(readAttribute('ROTATION', [0, 0, 0, 1])),
      scaling(readAttribute('SCALE', [1, 1, 1])),
    )
  })
}

function countInstances(node: Node): number {
  const attributes = node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing')?.listAttributes()
  if (!attributes) return 1
  const [count = 0, ...otherCounts] = new Set(attributes.map((accessor) => accessor.getCount()))
  if (otherCounts.length > 0) throw new Error(`a node has instance attributes of counts ${count} and ${otherCounts[0]}`)
  return count
}
