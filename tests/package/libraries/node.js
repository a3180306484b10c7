// node --import texelith/gl/register node.js LIBRARY [SCENE...]: writes the images of a library's scenes to LIBRARY.json.
import { writeFileSync } from 'node:fs'
import { drawScenes } from './draw-scenes.js'

const [library, ...names] = process.argv.slice(2)
const { default: scenes } = await import(`./scenes/${library}.js`)
writeFileSync(`${library}.json`, JSON.stringify(await drawScenes(scenes, names.length > 0 ? names : undefined)))
