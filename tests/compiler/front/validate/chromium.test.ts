import { expect, test } from 'vitest'
import { openPage } from '../../../support/page.ts'
import { CASES } from './cases.ts'

test('Chromium gives each case its expected compile status', async () => {
  const page = await openPage(new URL('./compile-in-page.ts', import.meta.url))
  try {
    const statuses = await page.call<boolean[]>('compileShaders', CASES)
    expect(CASES.filter(({ error }, i) => (error === undefined) !== statuses[i])).toEqual([])
  } finally {
    await page.close()
  }
})
