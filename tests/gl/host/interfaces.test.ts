import { expect, test } from 'vitest'
import { createHandle, createInterface } from '../../../src/gl/core/interfaces.ts'

test('an interface has a name and a read-only prototype, and cannot be constructed', () => {
  const type = createInterface('WebGLBuffer')
  expect([type.name, type.length]).toEqual(['WebGLBuffer', 0])
  expect(Reflect.set(type, 'prototype', {})).toBe(false)
  expect(`${createHandle({}, type)}`).toBe('[object WebGLBuffer]')
  expect(() => new type()).toThrow(new TypeError('Illegal constructor'))
})

test('an interface inherits from its parent', () => {
  const parent = createInterface('WebGLRenderingContext')
  const type = createInterface('WebGLRenderingContext', parent)
  expect(Object.getPrototypeOf(type)).toBe(parent)
  expect(createHandle({}, type)).toBeInstanceOf(parent)
  expect(createHandle({}, parent)).not.toBeInstanceOf(type)
})
