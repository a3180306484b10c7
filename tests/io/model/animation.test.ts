import * as fc from 'fast-check'
import { multiply, transformPoint } from 'texelith'
import { modelScene, poseModel } from 'texelith/io'
import { AnimationMixer, Vector3 } from 'three'
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js'
import { describe, expect, it, vi } from 'vitest'
import { useRenderer } from '../../renderer/fixtures.ts'
import { loadText, matchError, roundValues } from './helpers.ts'
import { createAccessor, createAnimatedGltf } from './samples.ts'

// three.js's FileLoader reports its progress with this browser class.
vi.stubGlobal('ProgressEvent', Event)
// It also warns of each POSITION accessor without `min` and `max`, which only its culling reads.
vi.spyOn(console, 'warn').mockReturnValue()

const renderer = await useRenderer()
const loadAnimated = (channels, fields = {}) => loadText(JSON.stringify(createAnimatedGltf(channels, fields)))
const getTranslation = ({ parts }) => roundValues(parts[0].world.slice(12, 15))
const listWorldPositions = ({ mesh, world }) =>
  Array.from(mesh.indices, (vertex) => transformPoint(world, mesh.attributes.position.data.slice(3 * vertex)))
const SLIDE = { path: 'translation', times: [0, 2], values: [0, 0, 0, 8, 0, 0] }

describe('interpolation, by the formulas of the specification', () => {
  const times = [1, 3, 4]
  const toVectors = (values) => values.flatMap((x) => [x, 0, 0])

  it.each([
    ['STEP', [2, 6, -2], [2, 2, 2, 6, 6, -2]],
    ['LINEAR', [2, 6, -2], [2, 2, 3, 6, 2, -2]],
    // At 1.5: t = 1/4 and the interval is 2, so 27/32 * 2 + 2 * 9/64 * 8 + 5/32 * 6 - 2 * 3/64 * 16.
    // At 3.5: t = 1/2 and the interval is 1, so 6/2 + 4/8 - 2/2 - 12/8.
    ['CUBICSPLINE', [99, 2, 8, 16, 6, 4, 12, -2, 99], [2, 2, 3.375, 6, 1, -2]],
  ])('%s', async (interpolation, values, expected) => {
    const model = await loadAnimated([{ path: 'translation', times, values: toVectors(values), interpolation }])
    expect([0, 1, 1.5, 3, 3.5, 4].map((time) => getTranslation(poseModel(model, { time }))[0])).toEqual(expected)
  })

  it('reaches a STEP keyframe at its decimal time', async () => {
    const model = await loadAnimated([{ ...SLIDE, times: [0, 0.1], interpolation: 'STEP' }])
    expect(getTranslation(poseModel(model, { time: 0.1 }))).toEqual([8, 0, 0])
  })

  it.each([
    ['floats', [0, 0, 0, 1, 0, 0, Math.sqrt(0.75), 0.5]],
    ['a negated quaternion', [0, 0, 0, 1, 0, 0, -Math.sqrt(0.75), -0.5]],
    ['normalized integers', Int16Array.of(0, 0, 0, 32767, 0, 0, 28377, 16384)],
  ])('rotates at a constant rate along the shorter arc, with %s', async (_, values) => {
    const { world } = poseModel(await loadAnimated([{ path: 'rotation', times: [0, 4], values }]), { time: 1 }).parts[0]
    // A quarter of 120 degrees.
    expect(roundValues(world.slice(0, 3))).toEqual([0.866, 0.5, 0])
  })
})

describe('random animations of nodes, joints and morph weights', () => {
  const accessors = [
    createAccessor('VEC4', Uint8Array.of(0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0)),
    createAccessor('VEC4', [1, 0, 0, 0, 0.25, 0.75, 0, 0, 1, 0, 0, 0]),
    createAccessor('VEC3', [0, 0, 1, 0, 2, 0, -1, 0, 0]),
    createAccessor(
      'MAT4',
      [0, -1].flatMap((y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1]),
    ),
  ]
  const targets = [{ POSITION: 4 }, { POSITION: 0 }]
  const fields = {
    accessors,
    scenes: [{ nodes: [0, 3] }],
    nodes: [{ children: [1] }, { children: [2], translation: [0, 1, 0] }, { mesh: 0 }, { mesh: 1, skin: 0 }],
    skins: [{ joints: [0, 1], inverseBindMatrices: 5 }],
    meshes: [{}, { JOINTS_0: 2, WEIGHTS_0: 3 }].map((attributes) => ({
      primitives: [{ attributes: { POSITION: 0, NORMAL: 4, ...attributes }, targets }],
    })),
  }
  const createChannel = (node, path, size, getValue = (value) => value) =>
    fc
      .record({
        interpolation: fc.constantFrom('STEP', 'LINEAR', 'CUBICSPLINE'),
        numbers: fc.array(fc.integer({ min: -99, max: 99 }), { minLength: 9 * size, maxLength: 9 * size }),
      })
      .map(({ interpolation, numbers }) => {
        const values = Array.from({ length: interpolation === 'CUBICSPLINE' ? 9 : 3 }, (_, index) => {
          const element = numbers.slice(index * size, (index + 1) * size).map((value) => getValue((value + 0.5) / 100))
          return path === 'rotation' ? element.map((value) => value / Math.hypot(...element)) : element
        })
        return { node, path, interpolation, times: [0.25, 1, 2], values: values.flat() }
      })
  const channels = fc.tuple(
    createChannel(0, 'translation', 3),
    createChannel(0, 'rotation', 4),
    createChannel(1, 'rotation', 4),
    createChannel(1, 'scale', 3, (value) => 1.5 + value),
    createChannel(2, 'weights', 2),
    createChannel(3, 'weights', 2),
  )
  const times = fc.nat(1999).map((milliseconds) => milliseconds / 1000)

  it("agree with three.js's AnimationMixer", async () => {
    const property = fc.asyncProperty(channels, times, async (channelList, time) => {
      const text = JSON.stringify(createAnimatedGltf(channelList, fields))
      const { scene, animations } = await new GLTFLoader().parseAsync(text, '')
      const mixer = new AnimationMixer(scene)
      mixer.clipAction(animations[0]).play()
      mixer.setTime(time)
      scene.updateMatrixWorld(true)
      const expected = scene
        .getObjectsByProperty('isMesh', true)
        .flatMap((mesh) => [0, 1, 2].flatMap((i) => [...mesh.localToWorld(mesh.getVertexPosition(i, new Vector3()))]))
      const actual = poseModel(await loadText(text), { time }).parts.flatMap(({ mesh, world }) =>
        [0, 3, 6].flatMap((offset) => transformPoint(world, mesh.attributes.position.data.slice(offset))),
      )
      expect(actual).toEqual(expected.map((value) => expect.closeTo(value, 4)))
    })
    await fc.assert(property, { seed: 1, numRuns: 40 })
  })

  it('stay inside the view of one camera', async () => {
    const property = fc.asyncProperty(channels, times, fc.nat(6), async (channelList, time, yaw) => {
      const model = await loadAnimated(channelList, fields)
      const { camera, draws } = modelScene(model, { time, yaw })
      expect(camera).toEqual(modelScene(model, { time: 0, yaw }).camera)
      const matrix = multiply(camera.projection, camera.view)
      const coordinates = draws.flatMap(listWorldPositions).flatMap((position) => transformPoint(matrix, position))
      expect(Math.max(...coordinates.map(Math.abs))).toBeLessThan(1)
    })
    await fc.assert(property, { seed: 2, numRuns: 20 })
  })
})

describe('poseModel', () => {
  it('selects an animation by index or name, and the first once there is a time', async () => {
    const lift = { ...SLIDE, animation: 'Lift', times: [0, 1], values: [0, 4, 0, 0, 6, 0] }
    const model = await loadAnimated([SLIDE, lift], { nodes: [{ mesh: 0, translation: [0, 0, 5] }] })
    expect(model.animations).toEqual([
      { name: '', duration: 2 },
      { name: 'Lift', duration: 1 },
    ])
    for (const [options, expected] of [
      [{}, [0, 0, 5]],
      [{ time: 1 }, [4, 0, 0]],
      [{ animation: 'Lift' }, [0, 4, 0]],
      [{ animation: 1, time: 0.5 }, [0, 5, 0]],
      [{ animation: false, time: 1 }, [0, 0, 5]],
    ]) {
      expect(getTranslation({ parts: modelScene(model, options).draws })).toEqual(expected)
    }
    expect(() => poseModel(model, { animation: 'Lif' })).toThrow(/no animation "Lif". It has 0 \(""\), 1 \("Lift"\)/)
    expect(() => poseModel(model, { time: Number.NaN })).toThrow(/time/)
    expect(() => poseModel(structuredClone(model), { time: 1 })).toThrow(/cloned/)
  })

  it('repeats outside the duration', async () => {
    const model = await loadAnimated([SLIDE])
    expect([2, 2.5, -0.5].map((time) => getTranslation(poseModel(model, { time }))[0])).toEqual([8, 2, 6])
  })

  it('shares materials and rigid meshes, and bounds the whole motion with the static parts', async () => {
    const nodes = [{ mesh: 0 }, { mesh: 0, translation: [0, 3, 0] }]
    const model = await loadAnimated([SLIDE], { nodes, scenes: [{ nodes: [0, 1] }] })
    const { draws, bounds } = poseModel(model, { time: 1 })
    expect(draws[0].mesh).toBe(model.draws[0].mesh)
    expect(draws[0].material).toBe(model.draws[0].material)
    expect(draws[1]).toBe(model.draws[1])
    expect(bounds).toEqual({ min: [0, 0, 0], max: [9, 4, 0] })
  })

  it('moves the cameras and the instances below an animated node', async () => {
    const instancing = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 0 } } }
    const model = await loadAnimated([SLIDE], {
      nodes: [{ children: [1, 2] }, { camera: 0 }, { mesh: 0, extensions: instancing }],
      cameras: [{ type: 'perspective', perspective: { yfov: 1, znear: 1 } }],
    })
    const { camera, draws } = modelScene(model, { time: 1, camera: 0 })
    expect([camera.view[12], ...draws.map(({ world }) => world[12])]).toEqual([-4, 4, 5, 4])
  })

  it('keeps the precision of a distant model', async () => {
    const nodes = [{ children: [1], translation: [1e9, 0, 0] }, { mesh: 0 }]
    const model = await loadAnimated([{ ...SLIDE, node: 1 }], { nodes })
    expect(modelScene(model, { time: 1 }).draws[0].world[12]).toBe(-0.5)
  })

  it("replaces the previous pose in a renderer's cache, yet draws two poses in one scene", async () => {
    const model = await loadAnimated([{ path: 'weights', times: [0, 1], values: [0, 1] }], {
      accessors: [createAccessor('VEC3', [2, 0, 0, 2, 0, 0, 2, 0, 0])],
      primitive: { targets: [{ POSITION: 2 }] },
      materials: [{ extensions: { KHR_materials_unlit: {} } }],
    })
    const createScene = (time) => modelScene(model, { time, width: 32, background: [0, 0, 0, 0] })
    const measureCoverage = async (scene) => (await renderer.render(scene)).data.filter((_, index) => index % 4 === 3)
    const [first, last] = [createScene(0), createScene(1)]
    const firstCoverage = await measureCoverage(first)
    const { residentBytes } = await renderer.cacheStats()
    const lastCoverage = await measureCoverage(last)
    expect((await renderer.cacheStats()).residentBytes).toBe(residentBytes)
    expect(lastCoverage).not.toEqual(firstCoverage)
    expect(await measureCoverage({ ...first, draws: [...first.draws, ...last.draws] })).toEqual(
      firstCoverage.map((alpha, pixel) => alpha + lastCoverage[pixel]),
    )
  })

  it('computes flat normals from the morphed positions', async () => {
    const model = await loadAnimated([{ path: 'weights', times: [0, 1], values: [0, 1] }], {
      accessors: [createAccessor('VEC3', [0, 0, 0, 0, 0, 0, 0, -1, 1])],
      primitive: { targets: [{ POSITION: 2 }] },
    })
    const { normal } = poseModel(model, { time: 1 }).parts[0].mesh.attributes
    expect(roundValues(normal.data.slice(0, 3))).toEqual([0, -1, 0])
  })
})

it.each([
  [/decreasing keyframe times/, { times: [2, 1] }],
  [/not finite/, { values: [0, 0, 0, Number.NaN, 0, 0] }],
  [/6 output values for 2 keyframes/, { interpolation: 'CUBICSPLINE' }],
  [/interpolation SMOOTH/, { interpolation: 'SMOOTH' }],
  [/target "translation" of node 7/, { node: 7 }],
])('an invalid channel is ignored with the warning %s', async (message, fields) => {
  const model = await loadAnimated([{ ...SLIDE, ...fields }])
  expect(model.warnings).toEqual([expect.stringMatching(message)])
  expect(getTranslation(poseModel(model, { time: 1 }))).toEqual([0, 0, 0])
})

it('counts keyframes against the budget', async () => {
  const json = createAnimatedGltf([SLIDE])
  json.accessors[2] = { type: 'SCALAR', componentType: 5121, count: 1e6 }
  const result = loadText(JSON.stringify(json), {}, { maxBytes: 2e6 })
  await expect(result).rejects.toMatchObject(matchError('limit-exceeded', /keyframes/))
})
