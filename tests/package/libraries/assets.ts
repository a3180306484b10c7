// The files that the scenes load.

import { cpSync, globSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Document, NodeIO } from '@gltf-transform/core'
import { encodePng } from 'texelith/io'
import { PROJECT_ROOT } from '../../support/server.ts'

type GetTexel = (x: number, y: number) => number[]

const createTexels = (width: number, height: number, getTexel: GetTexel) =>
  Uint8Array.from(
    Array.from({ length: width * height }, (_, index) => getTexel(index % width, Math.floor(index / width))).flat(),
  )

const createPng = (getTexel: GetTexel) => encodePng({ width: 64, height: 64, data: createTexels(64, 64, getTexel) })

/** No flip or rotation maps it onto itself. */
const getTileTexel: GetTexel = (x, y) => [4 * x, 4 * y, (x ^ y) & 16 ? 230 : 40, 255]

function getDiscTexel(x: number, y: number): number[] {
  const distance = Math.sqrt((x - 31.5) * (x - 31.5) + (y - 31.5) * (y - 31.5))
  return [255, 4 * y, 60, Math.max(0, Math.min(255, 24 * (31 - distance)))]
}

/** A blue sky with a bright window above brown ground, in RGBE. */
function getSkyTexel(x: number, y: number): number[] {
  if (x >= 40 && x < 50 && y >= 5 && y < 12) return [255, 230, 190, 131]
  return y < 16 ? [90 + 6 * y, 140 + 4 * y, 255, 128] : [200, 140, 60 + 2 * x, 127]
}

/** A textured pyramid, with its buffer and its image in separate files. */
async function writeModel(path: string): Promise<void> {
  const model = new Document()
  const buffer = model.createBuffer()
  const createAccessor = (type: 'VEC2' | 'VEC3', values: number[]) =>
    model.createAccessor('', buffer).setType(type).setArray(Float32Array.from(values))
  const base = [1, 0, 0, 0, 0, -1, -1, 0, 0, 0, 0, 1, 1, 0, 0]
  const positions = [0, 3, 6, 9].flatMap((offset) => [...base.slice(offset, offset + 6), 0, 1.5, 0])
  const texture = model.createTexture().setImage(createPng(getTileTexel)).setMimeType('image/png')
  const primitive = model
    .createPrimitive()
    .setAttribute('POSITION', createAccessor('VEC3', positions))
    .setAttribute('TEXCOORD_0', createAccessor('VEC2', Array(4).fill([0, 1, 1, 1, 0.5, 0]).flat()))
    .setMaterial(model.createMaterial().setBaseColorTexture(texture).setMetallicFactor(0))
  const scene = model.createScene().addChild(model.createNode().setMesh(model.createMesh().addPrimitive(primitive)))
  model.getRoot().setDefaultScene(scene)
  await new NodeIO().write(path, model)
}

export async function writeAssets(directory: string): Promise<void> {
  mkdirSync(directory, { recursive: true })
  writeFileSync(join(directory, 'tiles.png'), createPng(getTileTexel))
  writeFileSync(join(directory, 'disc.png'), createPng(getDiscTexel))
  const header = Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 32 +X 64\n')
  writeFileSync(join(directory, 'sky.hdr'), Buffer.concat([header, createTexels(64, 32, getSkyTexel)]))
  const [iconFont] = globSync('node_modules/playwright-core/lib/**/codicon*.ttf', { cwd: PROJECT_ROOT })
  cpSync(join(PROJECT_ROOT, iconFont), join(directory, 'icons.ttf'))
  await writeModel(join(directory, 'pyramid.gltf'))
}
