// `node --expose-gc process.node.ts JOB` prints the job's result as JSON, and must then exit by itself.
import { setImmediate, setTimeout } from 'node:timers/promises'
import { createContext, readCanvas } from 'texelith/gl'
import { getBusyWord } from '../../../src/device/threads/control.ts'
import { acquireDevice } from '../../../src/gl/host/device-options.ts'
import { computeChecksum, drawScene, useSceneProgram } from './scene.ts'

const { heap, pool } = acquireDevice().device.context
const toMebibytes = (byteLength: number) => Math.round(byteLength / 2 ** 20)

function createScene(size: number, threads = 1): WebGLRenderingContext {
  const gl = createContext(size, size, { threads })
  useSceneProgram(gl)
  return gl
}

function renderScene(gl: WebGLRenderingContext, textureSize?: number): Uint8Array {
  drawScene(gl, textureSize)
  return readCanvas(gl).data
}

/** The shared memory never shrinks, so its size is its peak use. */
async function measureFifths(count: number, step: (index: number) => unknown) {
  const samples = { shared: [], collected: [] }
  for (let index = 1; index <= count; index++) {
    const result = step(index)
    if (result instanceof Promise) await result
    if (index % (count / 5) > 0) continue
    samples.shared.push(toMebibytes(heap.bytes.length))
    gc()
    gc()
    const { heapUsed, arrayBuffers } = process.memoryUsage()
    samples.collected.push(toMebibytes(heapUsed + (result instanceof Promise ? 0 : arrayBuffers)))
  }
  return samples
}

const countWorkers = () => Reflect.get(pool, 'workers').length

const jobs = {
  loop() {
    const gl = createScene(128, 3)
    renderScene(gl)
    const countWithoutLoop = countWorkers()
    const body = 'for (int i = 0; i < 256; i++) gl_FragColor += texture2D(map, gl_FragCoord.xy * float(i));'
    useSceneProgram(gl, `precision highp float; uniform sampler2D map; void main() { ${body} }`)
    renderScene(gl)
    return [countWithoutLoop, countWorkers()]
  },
  threads() {
    renderScene(createScene(64, 3))
    const workerCounts = [countWorkers()]
    const gl = createScene(1024, 3)
    const checksums = new Set([computeChecksum(renderScene(createScene(1024, 1)))])
    workerCounts.push(countWorkers())
    // A worker clears its busy word each time it has looked for work.
    const { control } = pool.instance
    checksums.add(computeChecksum(renderScene(gl)))
    Atomics.store(control, getBusyWord(1), -1)
    while (Atomics.load(control, getBusyWord(1)) === -1) checksums.add(computeChecksum(renderScene(gl)))
    return { workerCounts: [...workerCounts, countWorkers()], imageCount: checksums.size }
  },
  async collection() {
    const render = () => {
      const gl = createScene(1024)
      renderScene(gl, 1024)
      return new WeakRef(gl)
    }
    const reference = render()
    const peakMebibytes = toMebibytes(heap.usedBytes)
    for (let round = 0; round < 3; round++) await setTimeout(10).then(() => gc())
    return { isCollected: !reference.deref(), freedMebibytes: peakMebibytes - toMebibytes(heap.usedBytes) }
  },
  contexts: () => measureFifths(1000, () => renderScene(createScene(128), 256)),
  deletingFrames() {
    const gl = createScene(16)
    return measureFifths(10_000, () => {
      renderScene(gl, 64)
      gl.deleteBuffer(gl.getParameter(gl.ARRAY_BUFFER_BINDING))
      gl.deleteTexture(gl.getParameter(gl.TEXTURE_BINDING_2D))
    })
  },
  abandoningFrames() {
    const gl = createScene(16)
    return measureFifths(10_000, (index) => {
      renderScene(gl, index % 2000 < 120 ? 1024 : 16)
      return setImmediate()
    })
  },
}

console.log(JSON.stringify(await jobs[process.argv[2]]()))
