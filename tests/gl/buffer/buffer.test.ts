import { runInNewContext } from 'node:vm'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { createTestContext, expectError, type Gl } from '../fixtures.ts'

function createBoundBuffer(gl: Gl, target: GLenum, bytes: ArrayLike<number> = []): WebGLBuffer {
  const buffer = gl.createBuffer()
  gl.bindBuffer(target, buffer)
  gl.bufferData(target, Uint8Array.from(bytes), gl.STATIC_DRAW)
  return buffer
}

function readBytes(gl: WebGL2RenderingContext, target: GLenum = gl.ARRAY_BUFFER): number[] {
  const bytes = new Uint8Array(gl.getBufferParameter(target, gl.BUFFER_SIZE))
  gl.getBufferSubData(target, 0, bytes)
  return [...bytes]
}

describe('bindings', () => {
  const targets = [
    'ARRAY',
    'ELEMENT_ARRAY',
    'COPY_READ',
    'COPY_WRITE',
    'PIXEL_PACK',
    'PIXEL_UNPACK',
    'TRANSFORM_FEEDBACK',
    'UNIFORM',
  ] as const

  test.each(targets)('%s_BUFFER keeps a buffer until it is deleted', (name) => {
    const gl = createTestContext(2)
    const buffer = gl.createBuffer()
    expect(gl.isBuffer(buffer)).toBe(false)
    gl.bindBuffer(gl[`${name}_BUFFER`], buffer)
    expect(gl.isBuffer(buffer)).toBe(true)
    expect(gl.getParameter(gl[`${name}_BUFFER_BINDING`])).toBe(buffer)
    gl.deleteBuffer(buffer)
    expect([gl.isBuffer(buffer), gl.getParameter(gl[`${name}_BUFFER_BINDING`])]).toEqual([false, null])
    expectError(gl, gl.INVALID_OPERATION, () => gl.bindBuffer(gl[`${name}_BUFFER`], buffer))
  })

  test("WebGL 1 rejects WebGL 2's targets and usages", () => {
    const gl = createTestContext(1)
    const { UNIFORM_BUFFER, STATIC_READ } = createTestContext(2)
    createBoundBuffer(gl, gl.ARRAY_BUFFER)
    expectError(gl, gl.INVALID_ENUM, () => gl.bindBuffer(UNIFORM_BUFFER, null))
    expectError(gl, gl.INVALID_ENUM, () => gl.bufferData(gl.ARRAY_BUFFER, 4, STATIC_READ))
  })

  test('index buffers and other buffers share only the copy targets', () => {
    const gl = createTestContext(2)
    const indices = createBoundBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, [1])
    const other = createBoundBuffer(gl, gl.COPY_WRITE_BUFFER, [2])
    expectError(gl, gl.INVALID_OPERATION, () => gl.bindBuffer(gl.ARRAY_BUFFER, indices))
    expectError(gl, gl.INVALID_OPERATION, () => gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, indices))
    expectError(gl, gl.INVALID_OPERATION, () => gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, other))
    expectError(gl, gl.NO_ERROR, () => gl.bindBuffer(gl.COPY_READ_BUFFER, indices))
    expectError(gl, gl.INVALID_OPERATION, () =>
      gl.copyBufferSubData(gl.COPY_READ_BUFFER, gl.COPY_WRITE_BUFFER, 0, 0, 1),
    )
  })

  test("another context's buffer cannot be bound", () => {
    const gl = createTestContext(1)
    const buffer = createTestContext(1).createBuffer()
    expectError(gl, gl.INVALID_OPERATION, () => gl.bindBuffer(gl.ARRAY_BUFFER, buffer))
  })

  test.each(['UNIFORM', 'TRANSFORM_FEEDBACK'] as const)('%s_BUFFER has indexed ranges', (name) => {
    const gl = createTestContext(2)
    const target = gl[`${name}_BUFFER`]
    const buffer = gl.createBuffer()
    const getRange = () =>
      (['BINDING', 'START', 'SIZE'] as const).map((field) => gl.getIndexedParameter(gl[`${name}_BUFFER_${field}`], 1))
    gl.bindBufferRange(target, 1, buffer, 256, 8)
    expect(getRange()).toEqual([buffer, 256, 8])
    expect(gl.getParameter(gl[`${name}_BUFFER_BINDING`])).toBe(buffer)
    for (const [index, offset, size] of [
      [1000, 0, 8],
      [1, 2, 8],
      [1, -256, 8],
      [1, 0, 0],
    ])
      expectError(gl, gl.INVALID_VALUE, () => gl.bindBufferRange(target, index, buffer, offset, size))
    gl.bindBufferBase(target, 1, buffer)
    expect(getRange()).toEqual([buffer, 0, 0])
    gl.deleteBuffer(buffer)
    expect(getRange()).toEqual([null, 0, 0])
  })
})

describe('data', () => {
  test('a size gives zeros, also in place of other bytes', () => {
    const gl = createTestContext(2)
    createBoundBuffer(gl, gl.ARRAY_BUFFER, [1, 2, 3])
    gl.bufferData(gl.ARRAY_BUFFER, 3, gl.DYNAMIC_COPY)
    expect(readBytes(gl)).toEqual([0, 0, 0])
    expect(gl.getBufferParameter(gl.ARRAY_BUFFER, gl.BUFFER_USAGE)).toBe(gl.DYNAMIC_COPY)
  })

  test('accepts shared, detached and cross-realm array buffers', () => {
    const gl = createTestContext(2)
    const detached = new ArrayBuffer(4)
    structuredClone(detached, { transfer: [detached] })
    createBoundBuffer(gl, gl.ARRAY_BUFFER)
    const sources = [new SharedArrayBuffer(2), detached, runInNewContext('Uint8Array.of(5, 6, 7).buffer')]
    const contents = sources.map((source) => {
      gl.bufferData(gl.ARRAY_BUFFER, source, gl.STATIC_DRAW)
      return readBytes(gl)
    })
    expect(contents).toEqual([[0, 0], [], [5, 6, 7]])
  })

  test('offsets and lengths of arrays count elements', () => {
    const gl = createTestContext(2)
    const source = Uint16Array.of(1, 2, 3, 4)
    createBoundBuffer(gl, gl.ARRAY_BUFFER)
    gl.bufferData(gl.ARRAY_BUFFER, source, gl.STATIC_DRAW, 1)
    gl.bufferSubData(gl.ARRAY_BUFFER, 2, source, 0, 1)
    expect(readBytes(gl)).toEqual([2, 0, 1, 0, 4, 0])
    gl.getBufferSubData(gl.ARRAY_BUFFER, 2, source, 1, 2)
    expect([...source]).toEqual([1, 1, 4, 4])
    expectError(gl, gl.INVALID_VALUE, () => gl.bufferData(gl.ARRAY_BUFFER, source, gl.STATIC_DRAW, 5))
    expectError(gl, gl.INVALID_VALUE, () => gl.bufferSubData(gl.ARRAY_BUFFER, 0, source, 3, 2))
  })

  test('invalid sizes and data leave the buffer unchanged', () => {
    const gl = createTestContext(2)
    expectError(gl, gl.INVALID_OPERATION, () => gl.bufferData(gl.ARRAY_BUFFER, 4, gl.STATIC_DRAW))
    createBoundBuffer(gl, gl.ARRAY_BUFFER, [1, 2])
    expectError(gl, gl.INVALID_VALUE, () => gl.bufferData(gl.ARRAY_BUFFER, -1, gl.STATIC_DRAW))
    expectError(gl, gl.INVALID_VALUE, () => gl.bufferData(gl.ARRAY_BUFFER, null, gl.STATIC_DRAW))
    expectError(gl, gl.INVALID_VALUE, () => gl.getBufferSubData(gl.ARRAY_BUFFER, 1, new Uint8Array(2)))
    expect(() => gl.bufferSubData(gl.ARRAY_BUFFER, 0, [1] as never)).toThrow(TypeError)
    expect(readBytes(gl)).toEqual([1, 2])
  })

  test('a buffer that exceeds the memory is OUT_OF_MEMORY, and is then empty', () => {
    const gl = createTestContext(2)
    createBoundBuffer(gl, gl.ARRAY_BUFFER, [1])
    expectError(gl, gl.OUT_OF_MEMORY, () => gl.bufferData(gl.ARRAY_BUFFER, 0x7fffffff, gl.STATIC_DRAW))
    expect(readBytes(gl)).toEqual([])
  })

  test('writes and copies match an array, and those out of range or overlapping are INVALID_VALUE', async () => {
    const gl = createTestContext(2)
    const position = fc.integer({ min: -1, max: 17 })
    const operation = fc.tuple(fc.boolean(), position, position, fc.uint8Array({ maxLength: 8 }))
    const property = fc.property(fc.array(operation), (operations) => {
      const expected = new Uint8Array(16)
      createBoundBuffer(gl, gl.ARRAY_BUFFER, expected)
      for (const [isCopy, from, to, data] of operations) {
        const isInside = (offset: number) => offset >= 0 && offset + data.length <= expected.length
        const isValid = isInside(to) && (!isCopy || (isInside(from) && Math.abs(from - to) >= data.length))
        if (isCopy) gl.copyBufferSubData(gl.ARRAY_BUFFER, gl.ARRAY_BUFFER, from, to, data.length)
        else gl.bufferSubData(gl.ARRAY_BUFFER, to, data)
        expectError(gl, isValid ? gl.NO_ERROR : gl.INVALID_VALUE)
        if (isValid) expected.set(isCopy ? expected.slice(from, from + data.length) : data, to)
      }
      expect(readBytes(gl)).toEqual([...expected])
    })
    await fc.assert(property, { seed: 1, numRuns: 50 })
  })
})
