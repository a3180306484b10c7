import { getOrCreate } from '../../base/get-or-create.ts'
import { identity, multiply, transformPoint, translation } from '../../base/math/matrix.ts'
import { length, scale, subtract } from '../../base/math/vector.ts'
import { adoptMesh } from '../../scene/mesh.ts'
import type { Draw, Mat4, MeshData, Vec3Tuple } from '../../scene/types/index.ts'
import { isFarOffset, isZeroVector, selectOrigin } from './origin.ts'
import type { Model } from './types.ts'

const centeredModels = /* @__PURE__ */ new WeakMap<Model, Model>()

/** The model translated by `-model.origin` in float64, so that rounding its matrices to float32 loses no detail. */
export function centerModel(model: Model): Model {
  const { origin } = model
  const centeredMeshes = new Map<MeshData, MeshData>()
  const toCenter = translation(scale(origin, -1))

  /** Large vertex coordinates that the matrix has to cancel lose precision too, so their offset moves into it. */
  const getMeshOffset = ({ mesh, world = identity() }: Pick<Draw, 'mesh' | 'world'>): Vec3Tuple | undefined => {
    const offset = selectOrigin(mesh.bounds)
    if (isZeroVector(offset)) return undefined
    const distance = length(subtract(transformPoint(world, offset), transformPoint(world, [0, 0, 0])))
    return isFarOffset(distance, model.bounds) ? offset : undefined
  }
  const centerDraw = <Instance extends Pick<Draw, 'mesh' | 'world'>>(instance: Instance): Instance => {
    const world: Mat4 = multiply(toCenter, instance.world ?? identity())
    const offset = getMeshOffset(instance)
    if (!offset) return { ...instance, world }
    const mesh = getOrCreate(centeredMeshes, instance.mesh, () => subtractOffset(instance.mesh, offset))
    return { ...instance, mesh, world: multiply(world, translation(offset)) }
  }

  if (isZeroVector(origin) && !model.parts.some(getMeshOffset)) return model
  return getOrCreate(centeredModels, model, () => ({
    ...model,
    origin: [0, 0, 0],
    parts: model.parts.map(centerDraw),
    draws: model.draws.map(centerDraw),
    envelope: model.envelope?.map(centerDraw),
    bounds: { min: subtract(model.bounds.min, origin), max: subtract(model.bounds.max, origin) },
    lights: model.lights.map((light) =>
      'position' in light ? { ...light, position: subtract(light.position, origin) } : light,
    ),
    cameras: model.cameras.map((camera) => ({ ...camera, view: multiply(camera.view, translation(origin)) })),
  }))
}

function subtractOffset(mesh: MeshData, offset: Vec3Tuple): MeshData {
  const positions = mesh.attributes.position.data.map((value, index) => value - offset[index % 3])
  const { type, id, version, bounds, attributes } = adoptMesh({ positions, topology: 'points', indices: [] })
  const { topology, indices, vertexCount } = mesh
  return {
    type,
    id,
    version,
    bounds,
    topology,
    indices,
    vertexCount,
    attributes: { ...mesh.attributes, ...attributes },
  }
}
