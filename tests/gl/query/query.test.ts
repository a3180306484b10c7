import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { PROJECT_ROOT } from '../../support/server.ts'
import { createFeedbackBuffer, createFeedbackProgram } from '../feedback/fixtures.ts'
import { createQuadProgram, createTestContext, drawQuad, expectError } from '../fixtures.ts'

const setRealImmediate = setImmediate

async function waitUntil(isDone: () => boolean): Promise<void> {
  while (!isDone()) await new Promise((resolve) => setRealImmediate(resolve))
}

async function readResult(gl: WebGL2RenderingContext, query: WebGLQuery): Promise<number> {
  await waitUntil(() => gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE))
  return gl.getQueryParameter(query, gl.QUERY_RESULT)
}

describe('queries', () => {
  test.each(['ANY_SAMPLES_PASSED', 'ANY_SAMPLES_PASSED_CONSERVATIVE'] as const)(
    '%s has a result in a later task',
    async (target) => {
      const gl = createTestContext(2)
      const query = gl.createQuery()
      createQuadProgram(gl, 'void main() { gl_FragColor = vec4(1); }')
      gl.enable(gl.DEPTH_TEST)
      for (const [z, expected] of [
        [0, 1],
        [0.5, 0],
        [-0.5, 1],
      ]) {
        gl.beginQuery(gl[target], query)
        drawQuad(gl, z)
        gl.endQuery(gl[target])
        gl.finish()
        await Promise.resolve()
        expect(gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE)).toBe(false)
        expect(await readResult(gl, query)).toBe(expected)
      }
    },
  )

  test('TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN counts only captured primitives', async () => {
    const gl = createTestContext(2)
    const query = gl.createQuery()
    createFeedbackProgram(gl, 'out float result; void main() { result = 1.0; }', ['result'])
    createFeedbackBuffer(gl, 18)
    gl.beginQuery(gl.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query)
    gl.drawArrays(gl.TRIANGLES, 0, 3)
    gl.beginTransformFeedback(gl.TRIANGLES)
    gl.drawArraysInstanced(gl.TRIANGLES, 0, 8, 3)
    gl.endQuery(gl.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN)
    expect(await readResult(gl, query)).toBe(6)
  })

  test('a query keeps its target, and the occlusion targets exclude each other', () => {
    const gl = createTestContext(2)
    const { ANY_SAMPLES_PASSED: exact, ANY_SAMPLES_PASSED_CONSERVATIVE: conservative } = gl
    const [query, other] = [gl.createQuery(), gl.createQuery()]
    expectError(gl, gl.INVALID_OPERATION, () => gl.getQueryParameter(query, gl.QUERY_RESULT))
    gl.beginQuery(exact, query)
    expect([exact, conservative].map((target) => gl.getQuery(target, gl.CURRENT_QUERY))).toEqual([query, null])
    expect([gl.isQuery(query), gl.isQuery(other)]).toEqual([true, false])
    expectError(gl, gl.INVALID_OPERATION, () => gl.getQueryParameter(query, gl.QUERY_RESULT))
    expectError(gl, gl.INVALID_OPERATION, () => gl.beginQuery(conservative, other))
    expectError(gl, gl.INVALID_OPERATION, () => gl.endQuery(conservative))
    gl.endQuery(exact)
    expectError(gl, gl.INVALID_OPERATION, () => gl.beginQuery(conservative, query))
    gl.beginQuery(exact, other)
    gl.deleteQuery(other)
    expect(gl.getQuery(exact, gl.CURRENT_QUERY)).toBe(null)
  })
})

describe('fences', () => {
  const createFence = (gl: WebGL2RenderingContext) => gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0) as WebGLSync

  test('a fence is signaled in a later task, also under fake timers', async () => {
    vi.useFakeTimers()
    onTestFinished(() => void vi.useRealTimers())
    const gl = createTestContext(2)
    const sync = createFence(gl)
    gl.finish()
    expect(gl.clientWaitSync(sync, gl.SYNC_FLUSH_COMMANDS_BIT, 0)).toBe(gl.TIMEOUT_EXPIRED)
    expect(gl.getSyncParameter(sync, gl.SYNC_STATUS)).toBe(gl.UNSIGNALED)
    await waitUntil(() => gl.getSyncParameter(sync, gl.SYNC_STATUS) === gl.SIGNALED)
    expect(gl.clientWaitSync(sync, 0, 0)).toBe(gl.ALREADY_SIGNALED)
  })

  test('invalid arguments', () => {
    const gl = createTestContext(2)
    const sync = createFence(gl)
    expectError(gl, gl.INVALID_ENUM, () => gl.fenceSync(0, 0))
    expectError(gl, gl.INVALID_VALUE, () => gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 1))
    expectError(gl, gl.INVALID_OPERATION, () => expect(gl.clientWaitSync(sync, 0, 1)).toBe(gl.WAIT_FAILED))
    expectError(gl, gl.INVALID_VALUE, () => gl.waitSync(sync, 0, 0))
    expectError(gl, gl.NO_ERROR, () => gl.waitSync(sync, 0, gl.TIMEOUT_IGNORED))
    expect(gl.isSync(sync)).toBe(true)
    gl.deleteSync(sync)
    expect(gl.isSync(sync)).toBe(false)
  })

  test('a pending fence does not keep Node running', async () => {
    const script = `import { createContext } from 'texelith/gl'
      const gl = createContext(1, 1, { createWebGL2Context: true })
      console.log(gl.isSync(gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)) ? 'created' : 'failed')`
    const args = ['--import', './scripts/use-source.ts', '--input-type=module', '--eval', script]
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: PROJECT_ROOT, timeout: 60_000 })
    expect(stdout.trim()).toBe('created')
  })
})
