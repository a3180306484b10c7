// Generates a sequence of valid and invalid calls from a seed.

import { EXTENSIONS } from '../../../src/gl/constants/extensions.ts'
import { SequenceBuilder } from './builder.ts'
import { addDraws, type Resources } from './draws.ts'
import { addBlit, addClear, addFramebuffer, addRead, type FramebufferInfo } from './framebuffers.ts'
import type { Sequence } from './sequence.ts'
import { addSingleCall } from './single-calls.ts'
import { addTexture, addTextureUpdate } from './textures.ts'

/** Several tiles, and enough pixels for a pass to wake the workers. */
const [WIDTH, HEIGHT] = [200, 100]
const CALL_COUNT = 600

/** In WebGL 1 these extensions depend on another one. */
const DEPENDENCIES: Record<string, string | undefined> = {
  EXT_color_buffer_half_float: 'OES_texture_half_float',
  WEBGL_color_buffer_float: 'OES_texture_float',
}

function addExtension(builder: SequenceBuilder, name: string): void {
  const dependency = builder.version === 1 && DEPENDENCIES[name]
  for (const text of dependency ? [dependency, name] : [name])
    builder.calls.push({ name: 'getExtension', args: [{ text }] })
}

function addObject(builder: SequenceBuilder): void {
  const kinds = ['Buffer', 'Framebuffer', 'Program', 'Renderbuffer', 'Texture', 'VertexArray'] as const
  const webgl2Kinds = ['Query', 'Sampler', 'Sampler', 'Sync', 'TransformFeedback'] as const
  const kind = builder.pick(builder.version === 1 ? kinds : [...kinds, ...webgl2Kinds])
  if (kind === 'Sync') builder.addCreation(kind, 'fenceSync', 'SYNC_GPU_COMMANDS_COMPLETE', 0)
  else builder.addCreation(kind)
}

/** Usually two different framebuffers with the same kind of color. */
function pickBlitPair(
  builder: SequenceBuilder,
  { framebuffers, textures }: Resources,
): [FramebufferInfo, FramebufferInfo] {
  const source = builder.pick(framebuffers)
  const candidates = framebuffers.filter(
    (other) => (other !== source && other.prefix === source.prefix) || builder.pickBoolean(0.1),
  )
  if (candidates.length > 0) return [source, builder.pick(candidates)]
  const destination = addFramebuffer(builder, textures)
  framebuffers.push(destination)
  return [source, destination]
}

function addStep(builder: SequenceBuilder, resources: Resources, extensionNames: readonly string[]): void {
  const { textures, framebuffers } = resources
  const choice = builder.pickInteger(0, 99)
  // One corrupted call can invalidate the rest of a long step.
  builder.corruptionRate = choice < 69 ? 0.25 : builder.pick(choice < 76 ? [0, 0, 0, 0.1] : [0, 0, 0.25])
  if (choice < 64) addSingleCall(builder)
  else if (choice < 69) addObject(builder)
  else if (choice < 76) addDraws(builder, resources, () => addSingleCall(builder))
  else if (choice < 79) framebuffers.push(addFramebuffer(builder, textures))
  else if (choice < 82) addClear(builder, builder.pick(framebuffers))
  else if (choice < 85) addRead(builder, builder.pick(framebuffers))
  else if (choice < 86) addExtension(builder, builder.pick(extensionNames))
  else if (choice < 90 && builder.version === 2) addBlit(builder, ...pickBlitPair(builder, resources))
  else if (choice < 93 || textures.length === 0) textures.push(addTexture(builder))
  else addTextureUpdate(builder, builder.pick(textures))
}

/** Even seeds give WebGL 2. The sequence ends by reading every framebuffer. */
export function generateSequence(seed: number, excludedExtensions: readonly string[] = []): Sequence {
  const version = seed % 2 === 0 ? 2 : 1
  const builder = new SequenceBuilder(version, seed)
  const extensionNames = Object.entries(EXTENSIONS)
    .filter(([name, { versions }]) => versions.some((other) => other === version) && !excludedExtensions.includes(name))
    .map(([name]) => name)
    .filter((name) => !name.startsWith('STACKGL'))
  const extensionRate = builder.pick([0.3, 0.9, 1, 1])
  for (const text of extensionNames) if (builder.pickBoolean(extensionRate)) addExtension(builder, text)

  const drawingBuffer = { variable: null, width: WIDTH, height: HEIGHT, prefix: '', isFloat: false } as const
  const resources: Resources = { programs: [], textures: [], framebuffers: [drawingBuffer] }
  while (builder.calls.length < CALL_COUNT) addStep(builder, resources, extensionNames)
  builder.corruptionRate = 0
  for (const framebuffer of resources.framebuffers) addRead(builder, framebuffer, 0)
  if (builder.pickBoolean(0.1)) {
    builder.addCall('loseContext')
    for (let count = 0; count < 40; count++) addStep(builder, resources, extensionNames)
  }
  const attributeNames = ['alpha', 'depth', 'stencil', 'antialias', 'premultipliedAlpha', 'preserveDrawingBuffer']
  const attributes = Object.fromEntries(attributeNames.map((name) => [name, builder.pickBoolean(0.6)]))
  return { version, width: WIDTH, height: HEIGHT, attributes, calls: builder.calls }
}
