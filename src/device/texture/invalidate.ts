import type { DeviceContext } from '../context.ts'
import type { DeviceTexture } from './texture.ts'

/** Makes level 0 read as zero and frees its memory. Recorded passes then store nothing that only it could read. */
export function invalidateTexture({ commands }: DeviceContext, texture: DeviceTexture): void {
  const level = texture.getLevel(0)
  if (commands.isWritten(level)) commands.closePass()
  texture.levels[0] = level.createSibling()
  commands.releaseLevel(level)
}
