// Times texelith in Node against native llvmpipe. It needs an external harness directory that contains `scenes.mjs`,
// which defines scenes as raw buffers and GLSL, and `native.mjs`, which renders one through EGL.
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import {
  benchmark,
  type Camera,
  createMesh,
  createRenderer,
  createTexture,
  multiply,
  phong,
  type Renderer,
  type RgbaImage,
  type Scene,
  unlit,
} from 'texelith'
import { compileEffect } from 'texelith/shader'
import { compareImages } from 'texelith/testing'
import { summarizeTimes } from '../src/benchmark/timing.ts'

export interface NativeScene {
  width: number
  height: number
  texture: RgbaImage
  /** Position, normal and UV of each vertex. */
  v: Float32Array
  i: Uint32Array
  camera: Required<Camera>
  shader: 'unlit' | 'phong' | 'ripple'
  /** 0 is bilinear, 1 trilinear, and more is anisotropic. */
  filter: number
}

export interface NativeHarness {
  scenes: Record<string, () => NativeScene>
  VS: string
  FS: Record<string, string>
  drawNative(
    scene: NativeScene,
    options: { mesa?: string; threads: number },
  ): { renderer: string; ms: number; data: Uint8Array }
}

export interface NativeRow {
  scene: string
  material: 'built-in' | 'glsl'
  threads: number
  /** Medians in milliseconds; llvmpipe's is that of the faster Mesa. */
  texelith: number
  llvmpipe: number
  driver: string
  ratio: number
  /** PSNR against the image of the last Mesa. */
  psnr: number
}

const ROUND_COUNT = 16

export function createScenes(nativeScene: NativeScene, { VS, FS }: NativeHarness): [NativeRow['material'], Scene][] {
  const { width, height, camera, v, shader } = nativeScene
  const extractAttribute = (offset: number, size: number) =>
    v.filter((_, index) => index % 8 >= offset && index % 8 < offset + size)
  const mesh = createMesh({
    positions: extractAttribute(0, 3),
    normals: extractAttribute(3, 3),
    uvs: extractAttribute(6, 2),
    indices: nativeScene.i,
  })
  const texture = createTexture(nativeScene.texture)
  const sampler = { filter: (['bilinear', 'trilinear'] as const)[nativeScene.filter] ?? 'anisotropic' }
  const lights: Scene['lights'] = [
    { type: 'ambient', intensity: 0.1 },
    { type: 'directional', direction: [-0.48, -0.6, -0.64] },
  ]
  const values = { mvp: multiply(camera.projection, camera.view), tex: { texture, sampler } }
  const materials = {
    'built-in':
      shader === 'phong'
        ? phong({ map: texture, sampler, specular: [1, 1, 1], shininess: 40 })
        : unlit({ map: texture, sampler }),
    glsl: compileEffect({ vertex: VS, fragment: FS[shader] }).material(values),
  }
  const kinds = shader === 'ripple' ? (['glsl'] as const) : (['built-in', 'glsl'] as const)
  return kinds.map((kind) => [
    kind,
    { width, height, camera, lights, clear: [0, 0, 0, 0], draws: [{ mesh, material: materials[kind] }] },
  ])
}

/** Interleaves texelith and llvmpipe. Each result is the median of the per-round medians. */
async function timeScene(
  name: string,
  harness: NativeHarness,
  renderer: Renderer,
  mesaPrefixes: (string | undefined)[],
): Promise<NativeRow[]> {
  const nativeScene = harness.scenes[name]()
  const scenes = createScenes(nativeScene, harness)
  const { threads } = renderer.info
  const texelithTimes = scenes.map((): number[] => [])
  const baselineRuns = mesaPrefixes.map((): ReturnType<NativeHarness['drawNative']>[] => [])
  for (let round = 0; round < ROUND_COUNT; round++) {
    for (const [index, mesa] of mesaPrefixes.entries())
      baselineRuns[index].push(harness.drawNative(nativeScene, { mesa, threads }))
    for (const step of scenes.keys()) {
      // Rotate the order, so that no variant always runs with the CPU caches that llvmpipe left.
      const index = (round + step) % scenes.length
      texelithTimes[index].push((await benchmark(scenes[index][1], { renderers: [renderer], frames: 15 }))[0].median)
    }
  }
  const drivers = baselineRuns.map((runs) => ({ ...runs[0], ms: summarizeTimes(runs.map(({ ms }) => ms)).median }))
  const [fastest] = drivers.toSorted((a, b) => a.ms - b.ms)
  const reference = { width: nativeScene.width, height: nativeScene.height, data: drivers[drivers.length - 1].data }
  const rows: NativeRow[] = []
  for (const [index, [material, scene]] of scenes.entries()) {
    const texelith = summarizeTimes(texelithTimes[index]).median
    const { psnr } = compareImages(await renderer.render(scene), reference)
    rows.push({
      scene: name,
      material,
      threads,
      texelith,
      llvmpipe: fastest.ms,
      driver: fastest.renderer,
      ratio: fastest.ms / texelith,
      psnr,
    })
  }
  return rows
}

export async function loadHarness(directory: string): Promise<NativeHarness> {
  const importModule = (file: string) => import(pathToFileURL(resolve(directory, file)).href)
  return { ...(await importModule('scenes.mjs')), ...(await importModule('native.mjs')) }
}

/** `mesa` is the installation prefix of a Mesa to time in addition to the system's. */
export async function benchmarkNative(
  harnessDirectory: string,
  threadCounts: number[],
  mesa?: string,
): Promise<NativeRow[]> {
  const harness = await loadHarness(harnessDirectory)
  const rows: NativeRow[] = []
  for (const threads of threadCounts) {
    const renderer = await createRenderer({ threads })
    await renderer.startThreads()
    for (const name of Object.keys(harness.scenes))
      rows.push(...(await timeScene(name, harness, renderer, mesa ? [undefined, mesa] : [undefined])))
    renderer.dispose()
  }
  return rows
}
