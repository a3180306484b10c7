// A few bytes of JSON can become kilobytes of JavaScript objects, and an exhausted heap aborts the process. Each charge
// is at least twice the heap that Node was measured to use, so the default budget fits in its default heap.

import type { GLTF } from '@gltf-transform/core'
import type { ModelBudget } from '../budget.ts'

const JSON_VALUE_BYTES = 256
export const OBJECT_BYTES = 8192
const MATERIAL_BYTES = 32768
const REFERENCE_BYTES = 512
const [COMMA, OPEN_BRACKET, OPEN_BRACE] = [0x2c, 0x5b, 0x7b]

/** Charges the result of parsing `text`. Every JSON value but the root follows a comma, `[` or `{`. */
export function chargeJsonText(text: Uint8Array, budget: ModelBudget): void {
  let valueCount = 0
  for (let offset = 0; offset < text.length; offset++) {
    const byte = text[offset]
    if (byte === COMMA || byte === OPEN_BRACKET || byte === OPEN_BRACE) valueCount++
  }
  budget.charge(valueCount * JSON_VALUE_BYTES, `${valueCount} JSON values`)
}

/** Charges the object graph that the library builds from `json`. */
export function chargeObjectGraph(json: GLTF.IGLTF, budget: ModelBudget): void {
  const { accessors, buffers, cameras, images, materials = [], meshes = [], nodes, scenes = [], skins = [] } = json
  const primitives = meshes.flatMap((mesh) => mesh.primitives ?? [])
  const targets = primitives.flatMap((primitive) => primitive.targets ?? [])
  const sumLengths = (lists: (unknown[] | undefined)[]) => lists.reduce((sum, list) => sum + (list?.length ?? 0), 0)

  const objectCount = sumLengths([
    accessors,
    buffers,
    cameras,
    images,
    meshes,
    nodes,
    scenes,
    skins,
    primitives,
    targets,
  ])
  budget.charge(objectCount * OBJECT_BYTES, `${objectCount} nodes, accessors and other objects`)
  budget.charge(materials.length * MATERIAL_BYTES, `${materials.length} materials`)
  const referenceCount = sumLengths([
    ...primitives.map(({ attributes = {} }) => Object.keys(attributes)),
    ...targets.map((target) => Object.keys(target)),
    ...scenes.map((scene) => scene.nodes),
    ...skins.map((skin) => skin.joints),
  ])
  budget.charge(referenceCount * REFERENCE_BYTES, `${referenceCount} references between objects`)
}
