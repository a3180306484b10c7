import {
  checkBoolean,
  checkFinite,
  checkInteger,
  checkKeys,
  createValueError,
  omitUndefined,
} from '../../base/check.ts'
import { TexelithError } from '../../base/error.ts'
import { LIMITS } from '../../base/limits.ts'
import type * as types from '../../scene/types/index.ts'
import { PBR_LIGHTING_KEYS } from '../pbr/options.ts'
import type { PbrLightingOptions } from '../pbr/types.ts'
import { centerModel } from './center-model.ts'
import { checkModel } from './check-model.ts'
import { createDraws, replaceMaps } from './draws.ts'
import { findIndexByName } from './find-by-name.ts'
import { frameModel, getCameraMatrices } from './framing.ts'
import { createGroundShadow, includeGroundShadow } from './ground-shadow.ts'
import { selectEnvironmentIntensity, selectLights } from './lights.ts'
import { type PoseOptions, poseModel } from './pose-model.ts'
import type { Model, ModelCamera, ModelShading } from './types.ts'

/** The options of `modelScene`. Angles are radians. The lighting options apply to the model's `pbr` materials. */
export interface ModelSceneOptions extends PbrLightingOptions {
  /** Default 1024. */
  width?: number
  /** Default: three quarters of the width. */
  height?: number
  /** Overrides the model's materials: one for all parts, or one per part, as `modelMaterials` returns. */
  material?: types.Material | readonly types.Material[]
  /** Replaces the color map of each of the model's own materials. */
  map?: types.Sampleable
  /** Replaces the filter of each of the model's own maps. */
  filter?: types.Filter
  /** The camera's azimuth, from +z toward +x. Default 35 degrees; 0 for a flat model, and 65 for a long one. */
  yaw?: number
  /** The camera's elevation. Default 20 degrees, or 0 for a flat model. */
  pitch?: number
  /** The vertical field of view. Default 30 degrees. */
  fovY?: number
  /** Magnifies the framed image. Default 1. */
  zoom?: number
  /** Fits the model at every `yaw`, so that its scale is constant as it rotates. */
  turntable?: boolean
  /** One of the model's own cameras, by index or name, instead of automatic framing. */
  camera?: number | string
  /** In linear light. Default dark gray; `[0, 0, 0, 0]` is transparent. */
  background?: types.Color
  /** Whether the main light casts shadows. Default false. */
  shadows?: boolean
  /** Adds a soft shadow on an invisible ground under the model. Default false. */
  groundShadow?: boolean
  /** Default 4. */
  samples?: 1 | 4
  /** One of the model's animations, by index or name, or `false` for none. Default: the first, if `time` is given. */
  animation?: PoseOptions['animation']
  /** Seconds, for the animation and for a `material` that is animated. */
  time?: number
}

const FRAMING_KEYS = ['yaw', 'pitch', 'fovY', 'zoom', 'turntable'] as const
const OTHER_KEYS = [
  'width',
  'height',
  'material',
  'map',
  'filter',
  'camera',
  'background',
  'shadows',
  'groundShadow',
  'samples',
  'animation',
  'time',
]
const DEGREE = Math.PI / 180
const DEFAULT_BACKGROUND = [0.045, 0.05, 0.06, 1]
/** Depth-to-width thresholds: a flat model, such as a sign, is viewed from the front, and a long one from the side. */
const FLAT_DEPTH_RATIO = 0.2
const LONG_DEPTH_RATIO = 1.5

/**
 * A scene that shows a model framed, lit and anti-aliased. The result is a mutable object.
 *
 * @example
 * const scene = modelScene(model, { width: 512, height: 512, yaw: Math.PI, background: [1, 1, 1] })
 */
export function modelScene(source: Model, options: ModelSceneOptions = {}): types.Scene {
  checkModel(source)
  checkKeys(options, [...FRAMING_KEYS, ...PBR_LIGHTING_KEYS, ...OTHER_KEYS], 'modelScene')
  const model = centerModel(poseModel(source, { animation: options.animation, time: options.time }))
  const width = checkInteger(options.width ?? 1024, 'width', 1, LIMITS.side, 'invalid-size')
  const height = checkInteger(options.height ?? Math.ceil(width * 0.75), 'height', 1, LIMITS.side, 'invalid-size')
  const hasGroundShadow = checkBoolean(options.groundShadow ?? false, 'groundShadow')
  const camera = selectCamera(hasGroundShadow ? includeGroundShadow(model) : model, options, width / height)
  const draws = selectDraws(model, options)
  return {
    width,
    height,
    camera,
    lights: selectLights(model, camera.view, options),
    draws: hasGroundShadow ? [...draws, createGroundShadow(model, camera.view)] : draws,
    clear: options.background ?? DEFAULT_BACKGROUND,
    // A custom material determines its own color space, which the default format follows.
    format: options.material ? undefined : 'rgba8unorm-srgb',
    samples: options.samples ?? 4,
    time: options.time,
    sort: true,
  }
}

function selectCamera(model: Model, options: ModelSceneOptions, aspect: number): Required<types.Camera> {
  if (options.camera !== undefined) {
    checkMutuallyExclusive(options, 'camera', FRAMING_KEYS)
    return getCameraMatrices(findCamera(model, options.camera), aspect)
  }
  const { yaw, pitch } = getDefaultAngles(model)
  return frameModel(model, {
    yaw: checkFinite(options.yaw ?? yaw, 'yaw'),
    pitch: checkFinite(options.pitch ?? pitch, 'pitch in radians', -7, 7),
    fovY: checkFinite(options.fovY ?? 30 * DEGREE, 'fovY in radians', 0.001, 3),
    zoom: checkFinite(options.zoom ?? 1, 'zoom', 0.001),
    turntable: checkBoolean(options.turntable ?? false, 'turntable'),
    aspect,
  })
}

/** The default `yaw` and `pitch` for the model's proportions. */
export function getDefaultAngles({ bounds }: Model): { yaw: number; pitch: number } {
  const [width, , depth] = bounds.max.map((max, axis) => max - bounds.min[axis])
  if (depth < FLAT_DEPTH_RATIO * width) return { yaw: 0, pitch: 0 }
  return { yaw: (depth > LONG_DEPTH_RATIO * width ? 65 : 35) * DEGREE, pitch: 20 * DEGREE }
}

function findCamera({ cameras }: Model, indexOrName: number | string): ModelCamera {
  const names = cameras.map(({ name }) => name)
  return cameras[findIndexByName(names, indexOrName, 'camera')]
}

function checkMutuallyExclusive(
  options: ModelSceneOptions,
  key: string,
  others: readonly (keyof ModelSceneOptions)[],
): void {
  const conflict = others.find((other) => options[other] !== undefined)
  if (conflict)
    throw new TexelithError('invalid-option', `\`${conflict}\` has no effect with \`${key}\`. Omit one of them.`)
}

function selectDraws(model: Model, options: ModelSceneOptions): readonly types.Draw[] {
  const { material, map, filter } = options
  if (material) {
    checkMutuallyExclusive(options, 'material', ['map', 'filter', ...PBR_LIGHTING_KEYS])
    const { parts, draws } = model
    if (material instanceof Object && 'type' in material) return draws.map((draw) => ({ ...draw, material }))
    if (material.length === parts.length) return draws.map((draw, index) => ({ ...draw, material: material[index] }))
    throw createValueError('material', material, `a material, or one for each of the model's ${parts.length} parts`)
  }
  const lighting = omitUndefined({
    ...Object.fromEntries(PBR_LIGHTING_KEYS.map((key) => [key, options[key]])),
    environmentIntensity: options.environmentIntensity ?? selectEnvironmentIntensity(model, options),
  })
  if (!map && !filter && Object.keys(lighting).length === 0) return model.draws
  const colorMap = map && { map: { texture: map, sampler: { filter: 'anisotropic' } as const }, color: [1, 1, 1] }
  return createDraws(model.parts, (original) => {
    const changes = { ...colorMap, ...(original.shading === 'pbr' && lighting) }
    const changed = { ...original, options: { ...original.options, ...changes } } as ModelShading
    return filter ? replaceMaps(changed, (input, key) => replaceFilter(input, key, filter)) : changed
  })
}

function replaceFilter(input: types.MapInput, key: string, filter: types.Filter): types.MapInput {
  // Gloss is stored as floats, which have no summed-area table.
  if (key === 'glossMap' && filter === 'summed-area') return input
  const map: types.MapOptions = 'texture' in input ? input : { texture: input }
  const { address, addressModeU, addressModeV } = map.sampler ?? {}
  return { ...map, sampler: { filter, address, addressModeU, addressModeV } }
}
