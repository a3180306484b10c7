// Runs in Vitest, under jsdom and happy-dom.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { drawScenes } from './draw-scenes.js'

test.each([
  ['three', ['environment', 'transmission', 'draco']],
  ['pixi', ['sprites', 'text']],
])('%s draws as in bare Node', { timeout: 100_000 }, async (library, names) => {
  const { default: scenes } = await import(`./scenes/${library}.js`)
  const expected = JSON.parse(readFileSync(`${library}.json`, 'utf8'))
  const images = await drawScenes(scenes, names)
  expect(names.filter((name) => images[name] !== expected[name])).toEqual([])
})
