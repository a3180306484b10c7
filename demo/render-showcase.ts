// Redraws docs/images/showcase.png: `npm run script demo/render-showcase.ts`.

import { writeFileSync } from 'node:fs'
import { createRenderer } from 'texelith'
import { encodePng } from 'texelith/io'
import { showcase } from '../examples/techniques/showcase.ts'

const renderer = await createRenderer()
const image = await renderer.render(showcase.scene({ width: 840, height: 400, time: 0.6 }))
renderer.dispose()
writeFileSync(new URL('../docs/images/showcase.png', import.meta.url), await encodePng(image))
