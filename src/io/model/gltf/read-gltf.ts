import type { Camera, Document, GLTF, Node, Primitive } from '@gltf-transform/core'
import type { Visibility } from '@gltf-transform/extensions'
import { TexelithError } from '../../../base/error.ts'
import { determinant3, invert, translation } from '../../../base/math/matrix.ts'
import type { Mat4 } from '../../../scene/types/index.ts'
import type { ModelBudget } from '../budget.ts'
import { adaptMaterialToMesh } from '../draws.ts'
import { MapDecoder } from '../map-decoder.ts'
import type { ModelFiles } from '../model-files.ts'
import { registerAnimation } from '../pose-model.ts'
import { ModelTangents } from '../tangents.ts'
import type { LoadModelOptions, ModelCamera, ModelContents, ModelPart } from '../types.ts'
import { createAnimator, type LoadedUse } from './animation/animator.ts'
import { readAnimations } from './animation/read-animations.ts'
import { GltfMaterials } from './materials.ts'
import { NodePose, readHierarchy, traverseNodes } from './node-pose.ts'
import { computePartMatrices, createPosedMesh, listPrimitiveUses, type PrimitiveUse } from './primitive-use.ts'
import { readDocument } from './read-document.ts'
import { readLights } from './read-lights.ts'
import { readVariants } from './variants.ts'

/** Reads the default scene of a glTF or GLB file in its stored pose, with the materials of `variant`. */
export async function readGltf(
  bytes: Uint8Array,
  files: ModelFiles,
  budget: ModelBudget,
  variant: LoadModelOptions['variant'],
): Promise<ModelContents> {
  try {
    const { document, json } = await readDocument(bytes, files, budget)
    return await readScene(document, json, files, budget, variant)
  } catch (cause) {
    // The library does not validate, so a malformed file can throw any type of error.
    if (cause instanceof TexelithError) throw cause
    const message = `${files.name} is not valid glTF: ${(cause as Error).message}. The glTF Validator can say more.`
    throw new TexelithError('invalid-model', message, { cause })
  }
}

async function readScene(
  document: Document,
  json: GLTF.IGLTF,
  files: ModelFiles,
  budget: ModelBudget,
  variant: LoadModelOptions['variant'],
): Promise<ModelContents> {
  const root = document.getRoot()
  const hierarchy = readHierarchy(root.listNodes(), json)
  const storedPose = new NodePose(hierarchy)
  // The library reads a missing far plane, which means infinity, as 100.
  for (const [index, camera] of root.listCameras().entries()) {
    const perspective = json.cameras?.[index].perspective
    if (perspective) camera.setZFar(perspective.zfar ?? Number.POSITIVE_INFINITY)
  }
  const scene = root.getDefaultScene() ?? root.listScenes()[0]
  const roots = scene?.listChildren() ?? root.listNodes().filter((node) => !node.getParentNode())
  const isVisible = (node: Node) => node.getExtension<Visibility>('KHR_node_visibility')?.getVisible() !== false
  const [nodes, visibleNodes] = [[...traverseNodes(roots)], [...traverseNodes(roots, isVisible)]]
  const readNodeObjects = (pose: NodePose) => ({
    cameras: nodes.flatMap((node) => {
      const camera = node.getCamera()
      return camera ? readCamera(camera, node, pose.getWorld(node)) : []
    }),
    lights: readLights(visibleNodes, (node) => pose.getWorld(node), files.warnings),
  })

  const variants = readVariants(document, variant)
  const clips = readAnimations(document, json, files, budget)
  const primitiveUses = listPrimitiveUses(visibleNodes, storedPose, clips, variants.selectMaterial, budget)
  const { parts, uses } = await loadParts(document, primitiveUses, storedPose, files, budget)
  return {
    parts,
    ...readNodeObjects(storedPose),
    animations: clips.map((clip) =>
      registerAnimation(clip, createAnimator({ hierarchy, uses, readNodeObjects }, clip)),
    ),
    variants: variants.names,
  }
}

async function loadParts(
  document: Document,
  primitiveUses: PrimitiveUse[],
  pose: NodePose,
  files: ModelFiles,
  budget: ModelBudget,
): Promise<{ parts: ModelPart[]; uses: LoadedUse[] }> {
  // Every image is charged before any is decoded.
  const materials = new GltfMaterials(document, new MapDecoder(budget), files.warnings)
  for (const material of new Set(primitiveUses.map((use) => use.material))) {
    if (material) await materials.reserveImages(material)
  }

  const tangents = new ModelTangents(budget)
  const loadMesh = async (use: PrimitiveUse) => {
    const { mesh, origin } = createPosedMesh(use, pose)
    const material = adaptMaterialToMesh(await materials.convert(use.material), mesh, files.warnings)
    const addTangents = await tangents.prepare(mesh, material)
    return { stored: { mesh: addTangents(mesh), origin }, material, addTangents }
  }
  const sharedMeshes = new Map<Primitive, Awaited<ReturnType<typeof loadMesh>>>()
  const parts: ModelPart[] = []
  const uses: LoadedUse[] = []
  for (const use of primitiveUses) {
    const loaded = (use.isMeshShared && sharedMeshes.get(use.primitive)) || (await loadMesh(use))
    if (use.isMeshShared) sharedMeshes.set(use.primitive, loaded)
    const { stored, material, addTangents } = loaded
    const worlds = computePartMatrices(use, pose, stored.origin)
    for (const world of worlds) parts.push({ name: use.node.getName(), mesh: stored.mesh, world, material })
    uses.push({ ...use, stored, worlds, addTangents })
  }
  return { parts, uses }
}

function readCamera(camera: Camera, node: Node, world: Mat4): ModelCamera {
  // A camera inherits its node's translation and rotation, but not its scale. A scale of 0 leaves no rotation.
  const rigid = determinant3(world) ? Array.from(world) : translation(world[12], world[13], world[14])
  for (const column of [0, 4, 8]) {
    const [x, y, z] = rigid.slice(column)
    for (let row = 0; row < 3; row++) rigid[column + row] /= Math.sqrt(x * x + y * y + z * z)
  }
  return {
    name: camera.getName() || node.getName(),
    view: invert(rigid),
    near: camera.getZNear(),
    far: camera.getZFar(),
    lens: camera.getType() === 'perspective' ? { fovY: camera.getYFov() } : { halfHeight: camera.getYMag() },
  }
}
