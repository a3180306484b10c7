import type { BaseDevice } from '../device/base-device.ts'
import * as core from '../device/generated/layout.ts'
import type { Task } from '../device/task.ts'
import type { DeviceTexture } from '../device/texture/texture.ts'
import type { TextureData } from '../scene/types/texture.ts'
import { CallQueue } from './call-queue.ts'
import { RendererContext } from './context.ts'
import { type AlphaUse, makeTextureResident } from './resident-texture.ts'

let queue: CallQueue | undefined

/** RGBA of slices of a level: bytes for 8-bit formats, with sRGB encoded, and floats for the rest. */
export function* readRgba(
  device: BaseDevice,
  texture: DeviceTexture,
  level: number,
  layer?: number,
): Task<Uint8Array | Float32Array> {
  const {
    box: levelBox,
    storage,
    format: { pixelFormat },
  } = texture.getLevel(level)
  const box = layer === undefined ? levelBox : { ...levelBox, z: layer, depth: 1 }
  const isSrgb = pixelFormat.type === core.ChannelType.Srgb
  const format = isSrgb ? 'rgba8unorm-srgb' : storage === core.Storage.Unorm8 ? 'rgba8unorm' : 'rgba32float'
  const data = new (format === 'rgba32float' ? Float32Array : Uint8Array)(4 * box.width * box.height * box.depth)
  yield* device.tasks.readTexture({ texture, level, box }, data, { format })
  return data
}

/** Every level that the core would sample, as `readRgba` returns it. Other renderers get the same texels and mips from it. */
export function readLevels(
  source: TextureData,
  use: AlphaUse = { alphaWeighted: false, alphaCutoff: 0 },
): Promise<(Uint8Array | Float32Array)[]> {
  queue ??= new CallQueue(new RendererContext({ threads: 1, maxMemory: 0x7fff0000, cacheBytes: 0 }))
  return queue.enqueue(function* (context) {
    const { texture, levelCount } = yield* makeTextureResident(context, source, use)
    const levels = []
    for (let level = 0; level < levelCount; level++) levels.push(yield* readRgba(context.device, texture, level))
    return levels
  })
}
