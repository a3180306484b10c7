import * as fc from 'fast-check'
import { createRenderTarget, createTexture, lookAt, orthographic, plane } from 'texelith'
import { pbr } from 'texelith/io'
import { expect } from 'vitest'

export const createRange = (min, max) =>
  fc.integer({ min: 0, max: 1000 }).map((step) => min + ((max - min) * step) / 1000)
export const createColors = (min, max) => fc.tuple(createRange(min, max), createRange(min, max), createRange(min, max))

/** Unit vectors whose z is in a range. */
export const createDirections = (minZ, maxZ) =>
  fc.tuple(createRange(minZ, maxZ), createRange(0, 2 * Math.PI)).map(([z, azimuth]) => {
    const radius = Math.sqrt(1 - z * z)
    return [radius * Math.cos(azimuth), radius * Math.sin(azimuth), z]
  })

export const createConstantTexture = (...rgba) =>
  createTexture({ width: 1, height: 1, format: 'rgba32float', data: rgba })

/** A panorama of `getRadiance(direction)`. */
export function createPanorama(getRadiance, width = 128) {
  const height = width / 2
  const data = Array.from({ length: width * height }, (_, index) => {
    const azimuth = (((index % width) + 0.5) / width - 0.5) * 2 * Math.PI
    const polar = ((Math.floor(index / width) + 0.5) / height) * Math.PI
    const direction = [Math.sin(polar) * Math.sin(azimuth), Math.cos(polar), -Math.sin(polar) * Math.cos(azimuth)]
    return [...getRadiance(direction), 1]
  })
  return createTexture({ width, height, format: 'rgba32float', data: data.flat() })
}

const mesh = plane({ width: 4, height: 4 })
const target = createRenderTarget({ width: 1, height: 1, format: 'rgba32float' })

/** The unclamped radiance toward `V` from the center of a plane that faces +z. `pass` overrides fields of the pass. */
export async function measureRadiance(renderer, options, V, pass = {}) {
  const material = await pbr({ environment: null, toneMapping: 'none', ...options })
  const view = lookAt(V, [0, 0, 0], Math.abs(V[2]) > 0.9 ? [0, 1, 0] : [0, 0, 1])
  const camera = { view, projection: orthographic(-0.01, 0.01, -0.01, 0.01, 0.1, 10) }
  await renderer.renderTo({ target, camera, draws: [{ mesh, material }], ...pass })
  return [...(await renderer.read(target)).data.subarray(0, 3)]
}

export function expectRelativelyClose(actual, expected, tolerance, floor = 1e-2) {
  const errors = expected.map((value, index) => Math.abs(actual[index] - value) / Math.max(value, floor))
  expect(Math.max(...errors), `${actual} against ${expected}`).toBeLessThanOrEqual(tolerance)
}
