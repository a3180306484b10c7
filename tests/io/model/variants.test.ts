import { expect, it } from 'vitest'
import { loadText, matchError } from './helpers.ts'
import { createGltf, VARIANT_FIELDS } from './samples.ts'

const loadVariant = (variant) => loadText(JSON.stringify(createGltf(VARIANT_FIELDS)), {}, { variant })

it.each([
  [undefined, 'red'],
  ['Green', 'green'],
  [0, 'green'],
  ['Unmapped', 'red'],
])('the variant %s has the material %s', async (variant, name) => {
  const { parts, variants, warnings } = await loadVariant(variant)
  expect([parts[0].material.name, variants, warnings]).toEqual([name, ['Green', 'Unmapped', 'Broken'], []])
})

it('only the chosen variant decodes its maps', async () => {
  await expect(loadVariant('Broken')).rejects.toMatchObject(matchError('unknown-format', /texture/))
})

it('an unknown variant is an error that lists the variants', async () => {
  await expect(loadVariant('Gren')).rejects.toMatchObject(
    matchError('invalid-option', /no variant "Gren".*0 \("Green"\)/),
  )
  await expect(loadText('v 0 0 0', {}, { variant: 0 })).rejects.toMatchObject(matchError('invalid-option', /has none/))
})

it('KHR_node_visibility hides the meshes of a subtree', async () => {
  const nodes = [
    { name: 'shown', mesh: 0, children: [1] },
    { mesh: 0, children: [2], extensions: { KHR_node_visibility: { visible: false } } },
    { mesh: 0, extensions: { KHR_node_visibility: { visible: true } } },
  ]
  const { parts } = await loadText(JSON.stringify(createGltf({ nodes })))
  expect(parts.map(({ name }) => name)).toEqual(['shown'])
})
