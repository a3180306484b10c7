import * as fc from 'fast-check'
import { createTexture } from 'texelith'
import { compressTexture, cubeFromEquirectangular, pbr } from 'texelith/io'
import { describe, expect, it } from 'vitest'
import { getAlbedoTable } from '../../../src/io/pbr/albedo-table.ts'
import { getEnvironment } from '../../../src/io/pbr/environment/environment.ts'
import { evaluateSheen, evaluateSpecular, integrateHemisphere, normalize } from '../../reference/gltf-brdf.ts'
import { matchError, useRenderer } from '../../renderer/fixtures.ts'
import { createDirections, createPanorama, expectRelativelyClose, measureRadiance } from './fixtures.ts'

const renderer = await useRenderer()
const MIRROR = { metallic: 1, roughness: 0 }
const getGradient = (direction) => direction.map((component) => 1 + component / 2)
const gradient = createPanorama(getGradient)

describe('an environment', () => {
  it.each(['panorama', 'cube'])('as a %s is reflected in the mirror direction', async (kind) => {
    const environment = kind === 'cube' ? await cubeFromEquirectangular(renderer, gradient) : gradient
    await fc.assert(
      fc.property(createDirections(0.1, 1), async ([x, y, z]) => {
        const actual = await measureRadiance(renderer, { ...MIRROR, environment }, [x, y, z])
        expectRelativelyClose(actual, getGradient([-x, -y, z]), 0.01)
      }),
      { seed: 23, numRuns: 20 },
    )
  })

  it('is rotated and scaled', async () => {
    const options = { ...MIRROR, environment: gradient, environmentRotation: Math.PI / 2, environmentIntensity: 3 }
    // A quarter rotation about +y takes -x to +z.
    expectRelativelyClose(await measureRadiance(renderer, options, [0, 0, 1]), [1.5, 3, 3], 0.01)
  })

  const sunDirection = normalize([0.3, 0.2, 0.9])
  const getSky = ([x, y, z]) =>
    0.2 + 60 * Math.exp(150 * (x * sunDirection[0] + y * sunDirection[1] + z * sunDirection[2] - 1))
  const sky = createPanorama((direction) => Array(3).fill(getSky(direction)), 256)

  it.each([1, 2, 3])('with a sun has the GGX convolution in level %i', async (level) => {
    const alpha = 2 ** (-1.5 * (3 - level))
    const getWeight = (L) => 1 / (1 + ((1 + L[2]) / 2) * (alpha ** 2 - 1)) ** 2
    const expected = integrateHemisphere((L) => getWeight(L) * getSky(L), 200) / integrateHemisphere(getWeight, 200)
    const [actual] = await renderer.sample(getEnvironment(sky).radiance, [0, 0, 1], { lod: level })
    expectRelativelyClose([actual], [expected], 0.04)
  })

  it('lights a Lambertian surface by its irradiance', async () => {
    const [actual] = await measureRadiance(renderer, { specular: 0, environment: sky }, [0, 0, 1])
    expectRelativelyClose([actual], [integrateHemisphere(getSky, 200) / Math.PI], 0.03)
  })

  it('ignores negative and NaN texels, and follows updates', async () => {
    const environment = createTexture({ width: 1, height: 1, format: 'rgba32float', data: [-1, Number.NaN, 2, 1] })
    expectRelativelyClose(await measureRadiance(renderer, { ...MIRROR, environment }, [0, 0, 1]), [0, 0, 2], 0.001)
    environment.update({ data: [1, 1, 1, 1] })
    expectRelativelyClose(await measureRadiance(renderer, { ...MIRROR, environment }, [0, 0, 1]), [1, 1, 1], 0.001)
  })

  it('must be an uncompressed panorama or cube', async () => {
    const texels = { width: 4, height: 4, data: new Uint8Array(64) }
    for (const [environment, message] of [
      ['sky.hdr', /loadTexture/],
      [createTexture({ ...texels, kind: '3d', depth: 1 }), /panorama/],
      [await compressTexture(createTexture(texels), 'bc1'), /decompressTexture/],
    ])
      await expect(pbr({ environment })).rejects.toMatchObject(matchError('invalid-option', message))
  })
})

it('the albedo table has the integrals of the specular and sheen lobes', () => {
  const { width, levels } = getAlbedoTable(true)
  const table = new Float16Array(levels[0].buffer)
  for (const [column, row] of [10, 16, 23].flatMap((column) => [12, 17, 23].map((row) => [column, row]))) {
    const [cosine, roughness] = [(column / (width - 1)) ** 2, row / (width - 1)]
    const V = [Math.sqrt(1 - cosine ** 2), 0, cosine]
    const getSchlickWeight = (L) => (1 - Math.sqrt((1 + V[0] * L[0] + V[2] * L[2]) / 2)) ** 5
    const expected = [
      (L) => evaluateSpecular(V, L, roughness ** 2) * (1 - getSchlickWeight(L)),
      (L) => evaluateSpecular(V, L, roughness ** 2) * getSchlickWeight(L),
      (L) => evaluateSheen(V, L, roughness),
    ].map((evaluate) => integrateHemisphere(evaluate))
    expectRelativelyClose(table.subarray((row * width + column) * 4), expected, 0.01, 1)
  }
})
