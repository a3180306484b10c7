import { expect, test } from 'vitest'
import { createTestContext } from '../fixtures.ts'
import { readRed, setPixelPositions, useColorProgram } from './fixtures.ts'

/** The area in pixels that a line from (`x`, `y`) covers. */
function measureLineArea(antialias: boolean, x: number, y: number, deltaX: number, deltaY: number): number {
  const gl = createTestContext(2, { width: 128, height: 128, antialias })
  useColorProgram(gl)
  setPixelPositions(gl, [x, y, x + deltaX, y + deltaY])
  gl.drawArrays(gl.LINES, 0, 2)
  return readRed(gl).reduce((sum, red) => sum + red, 0) / 255
}

// OpenGL ES 3.0, section 3.5.4. The tolerance is for the sampling of the area; a parallelogram has 20% less.
test.each([
  [48, 36],
  [-36, 48],
  [36, -48],
  [-48, -36],
  [60, 0],
  [0, -60],
])('a multisampled line along (%i, %i) is a rectangle one pixel wide', (deltaX, deltaY) => {
  expect(Math.abs(measureLineArea(true, 64.3, 64.1, deltaX, deltaY) - 60)).toBeLessThan(3.5)
})

test('a multisampled line of length 0 covers nothing', () => {
  expect(measureLineArea(true, 64.3, 64.1, 0, 0)).toBe(0)
})

test('a line without multisampling has one pixel for each step along its major axis', () => {
  expect(measureLineArea(false, 64.3, 64.1, 48, 36)).toBe(48)
})
