// Checks an engine against the committed hashes of every example. It runs anywhere that texelith does.

import { createRenderer, type RendererInfo } from 'texelith'
import { createCanvas, readCanvas } from 'texelith/gl'
import { hashImage } from 'texelith/testing'
import { hashToUnit } from './assets.ts'
import hashes from './hashes.json' with { type: 'json' }
import { examples } from './index.ts'
import { specialFloatExamples } from './special-floats.ts'
import webglHashes from './webgl/hashes.json' with { type: 'json' }
import { drawExample, webglExamples } from './webgl/index.ts'

/** Every scene that has a hash and a golden image. */
export const checkedScenes = { ...examples, ...specialFloatExamples }

/** The hashed frame: several tiles, partial tiles at the right and bottom edges, and a nonzero time. */
const HASHED_FRAME = { width: 322, height: 201, time: 1.25 }
/** Large enough that a context starts its workers. */
export const WEBGL_FRAME = { width: 642, height: 401 }

/** Options that must not affect the output. */
export interface SelftestOptions {
  threads?: number
  cacheBytes?: number
  /** Seed that shuffles the order of the scenes. */
  shuffleSeed?: number
}

/** The result of {@link verifyHashes}. */
export interface SelftestResult {
  info: RendererInfo
  /** Number of scenes rendered. */
  count: number
  /** Names of the scenes whose hash differs from the committed one. */
  different: string[]
}

/** Renders every scene with one renderer and hashes the images. */
export async function hashScenes({ shuffleSeed, ...options }: SelftestOptions = {}) {
  const scenes = Object.entries(checkedScenes).map(([name, example], index) => ({
    name,
    example,
    sortKey: shuffleSeed === undefined ? index : hashToUnit(index, shuffleSeed),
  }))
  const renderer = await createRenderer(options)
  try {
    // Frames this small would otherwise render on one thread.
    await renderer.startThreads()
    const actual: Record<string, string> = {}
    for (const { name, example } of scenes.sort((a, b) => a.sortKey - b.sortKey)) {
      actual[name] = hashImage(await renderer.render(example.scene(HASHED_FRAME)))
    }
    return { actual, info: renderer.info }
  } finally {
    renderer.dispose()
  }
}

/** Draws every WebGL example on a context of its own, and hashes the images. */
export function hashWebGLExamples({ threads }: SelftestOptions = {}): Record<string, string> {
  const entries = Object.entries(webglExamples).map(([name, example]) => {
    const gl = drawExample(example, createCanvas(WEBGL_FRAME.width, WEBGL_FRAME.height, { threads }))
    return [name, hashImage(readCanvas(gl))]
  })
  return Object.fromEntries(entries)
}

/** Draws every scene and WebGL example, and compares the hashes with the committed table. */
export async function verifyHashes(options?: SelftestOptions): Promise<SelftestResult> {
  const { actual, info } = await hashScenes(options)
  Object.assign(actual, hashWebGLExamples(options))
  const expected: Record<string, string> = { ...hashes, ...webglHashes }
  const names = Object.keys({ ...expected, ...actual })
  return { info, count: Object.keys(actual).length, different: names.filter((name) => actual[name] !== expected[name]) }
}
