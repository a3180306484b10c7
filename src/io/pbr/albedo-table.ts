// The directional albedo of the specular and sheen lobes, by the square root of NdotV (columns) and roughness (rows).

import { cos, exp2, mix, pow, sin } from '../../base/math/scalar.ts'
import { adoptTexture } from '../../scene/texture.ts'
import type { TextureData } from '../../scene/types/index.ts'
import { MIN_SHEEN_ROUGHNESS } from './glsl/surface.ts'

export const ALBEDO_TABLE_SIZE = 24
const GGX_SAMPLE_COUNT = 233
const SHEEN_POLAR_STEPS = 32
const SHEEN_AZIMUTH_STEPS = 16
const SHEEN_LAMBDA_STEPS = 256
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5))

const createArray = (length: number, compute: (index: number) => number) =>
  Float64Array.from({ length }, (_, index) => compute(index))

/** The scale and bias of F0, by sampling visible normals as spherical caps (Dupuy and Benyoub, 2023). */
function integrateGgx(NdotV: number, alpha: number, cosines: Float64Array, sines: Float64Array): number[] {
  const alpha2 = alpha * alpha
  const viewX = Math.sqrt(1 - NdotV * NdotV)
  const viewLength = Math.sqrt(alpha2 * viewX * viewX + NdotV * NdotV)
  const stretchedX = (alpha * viewX) / viewLength
  const stretchedZ = NdotV / viewLength
  let scale = 0
  let bias = 0
  for (let index = 0; index < GGX_SAMPLE_COUNT; index++) {
    const capZ = 1 - ((index + 0.5) / GGX_SAMPLE_COUNT) * (1 + stretchedZ)
    const capRadius = Math.sqrt(1 - capZ * capZ)
    const x = alpha * (capRadius * cosines[index] + stretchedX)
    const y = alpha * capRadius * sines[index]
    const z = capZ + stretchedZ
    const inverseLength = 1 / Math.sqrt(x * x + y * y + z * z)
    const VdotH = (viewX * x + NdotV * z) * inverseLength
    const NdotL = 2 * VdotH * z * inverseLength - NdotV
    if (NdotL <= 0) continue
    // G2 / G1, which is at most 1.
    const lightLength = Math.sqrt(alpha2 + (1 - alpha2) * NdotL * NdotL)
    const weight = (NdotL * (NdotV + viewLength)) / (NdotL * viewLength + NdotV * lightLength)
    const complement = 1 - VdotH
    const schlick = complement * complement * complement * complement * complement
    scale += weight * (1 - schlick)
    bias += weight * schlick
  }
  return [scale / GGX_SAMPLE_COUNT, bias / GGX_SAMPLE_COUNT]
}

/** `getSheenLambda` of the shader. */
function getSheenLambda(cosine: number, alpha: number): number {
  const t = (1 - alpha) * (1 - alpha)
  const evaluateFit = (x: number) =>
    mix(21.5473, 25.3245, t) / (1 + mix(3.82987, 3.32435, t) * pow(Math.max(x, 1e-6), mix(0.19823, 0.16801, t))) +
    mix(-1.9776, -1.27393, t) * x +
    mix(-4.32054, -4.85967, t)
  return exp2(Math.LOG2E * (cosine < 0.5 ? evaluateFit(cosine) : 2 * evaluateFit(0.5) - evaluateFit(1 - cosine)))
}

/** Returns the sheen albedo as a function of NdotV, by a quadrature over half vectors. */
function createSheenIntegrator(alpha: number): (NdotV: number) => number {
  const lambdas = createArray(SHEEN_LAMBDA_STEPS, (step) => getSheenLambda((step + 0.5) / SHEEN_LAMBDA_STEPS, alpha))
  const azimuthCosines = createArray(SHEEN_AZIMUTH_STEPS, (step) => cos((Math.PI * (step + 0.5)) / SHEEN_AZIMUTH_STEPS))
  // Strata of equal probability under D * NdotH, whose cumulative distribution is a power of the sine.
  const polarSines = createArray(SHEEN_POLAR_STEPS, (step) =>
    pow((step + 0.5) / SHEEN_POLAR_STEPS, alpha / (2 * alpha + 1)),
  )
  return (NdotV) => {
    const viewX = Math.sqrt(1 - NdotV * NdotV)
    const viewLambda = getSheenLambda(NdotV, alpha)
    let sum = 0
    for (const sine of polarSines) {
      const NdotH = Math.sqrt(1 - sine * sine)
      for (const azimuthCosine of azimuthCosines) {
        const VdotH = viewX * sine * azimuthCosine + NdotV * NdotH
        const NdotL = Math.min(2 * VdotH * NdotH - NdotV, 0.999)
        if (NdotL > 0)
          sum += VdotH / (NdotV * NdotH * (1 + viewLambda + lambdas[Math.floor(NdotL * SHEEN_LAMBDA_STEPS)]))
      }
    }
    // The fitted visibility exceeds 1 at grazing angles.
    return Math.min(sum / (SHEEN_POLAR_STEPS * SHEEN_AZIMUTH_STEPS), 1)
  }
}

function createAlbedoTable(hasSheen: boolean): TextureData {
  const size = ALBEDO_TABLE_SIZE
  const [cosines, sines] = [cos, sin].map((wave) =>
    createArray(GGX_SAMPLE_COUNT, (index) => wave(index * GOLDEN_ANGLE)),
  )
  const data = new Float32Array(size * size * 4)
  for (let row = 0; row < size; row++) {
    const roughness = row / (size - 1)
    const sheenRoughness = Math.max(roughness, MIN_SHEEN_ROUGHNESS)
    const integrateSheen = hasSheen ? createSheenIntegrator(sheenRoughness * sheenRoughness) : () => 0
    for (let column = 0; column < size; column++) {
      const NdotV = Math.max((column * column) / ((size - 1) * (size - 1)), 1e-4)
      const ggx = integrateGgx(NdotV, roughness * roughness, cosines, sines)
      data.set([...ggx, integrateSheen(NdotV), 1], (row * size + column) * 4)
    }
  }
  return adoptTexture({ width: size, height: size, format: 'rgba16float', data })
}

const tables: TextureData[] = []

/** Red and green are the scale and bias of F0 for GGX. Blue is the sheen albedo, or 0 without `hasSheen`. */
export function getAlbedoTable(hasSheen: boolean): TextureData {
  tables[Number(hasSheen)] ??= createAlbedoTable(hasSheen)
  return tables[Number(hasSheen)]
}
