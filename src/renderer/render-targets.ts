import { getOrCreate } from '../base/get-or-create.ts'
import type { BaseDevice } from '../device/base-device.ts'
import type { Task } from '../device/task.ts'
import type { DeviceTexture } from '../device/texture/texture.ts'
import { ANY_TARGET, onTargetDisposed } from '../scene/render-target.ts'
import type { RenderTargetData } from '../scene/types/texture.ts'
import type { Residency } from './residency.ts'

interface TargetContents {
  readonly texture: DeviceTexture
  readonly isTransient: boolean
  hasStaleMips: boolean
  /** Changes with every pass that draws into it, and is never reused. */
  version: number
  readonly unsubscribe: () => void
}

/** The device textures of render targets. Their contents cannot be recreated, so they are never evicted. */
export class RenderTargets {
  private readonly device: BaseDevice
  private readonly residency: Residency
  private readonly contents = new Map<string, TargetContents>()
  private readonly disposedIds = new Set<string>()
  private unsubscribeFromAll: (() => void) | undefined
  private lastVersion = 0

  constructor(device: BaseDevice, residency: Residency) {
    this.device = device
    this.residency = residency
  }

  getTexture(target: RenderTargetData): DeviceTexture {
    return this.getContents(target).texture
  }

  /** As `getTexture`, with automatic mips brought up to date. */
  *getMipmappedTexture(target: RenderTargetData): Task<DeviceTexture> {
    const contents = this.getContents(target)
    if (contents.hasStaleMips) yield* this.device.tasks.generateMipmaps(contents.texture, { keepsPrecision: true })
    contents.hasStaleMips = false
    return contents.texture
  }

  getVersion(target: RenderTargetData): number {
    return this.getContents(target).version
  }

  markDrawn({ id, autoMipmaps }: RenderTargetData): void {
    const contents = this.contents.get(id)
    if (!contents) return
    contents.hasStaleMips = autoMipmaps
    contents.version = ++this.lastVersion
  }

  /** Destroys a frame's own targets and, if no call is pending, those that the user has disposed of. */
  collectGarbage(isIdle: boolean): void {
    for (const [id, { texture, isTransient, unsubscribe }] of this.contents) {
      if (!isTransient && !(isIdle && this.disposedIds.delete(id))) continue
      this.residency.removeEntry(id)
      this.device.destroyTexture(texture)
      this.contents.delete(id)
      unsubscribe()
    }
    if (!isIdle) return
    this.disposedIds.clear()
    this.unsubscribeFromAll?.()
    this.unsubscribeFromAll = undefined
  }

  /** A pending call may draw into a target that is disposed of meanwhile, so this tracks every disposal until idle. */
  subscribeUntilIdle(): void {
    this.unsubscribeFromAll ??= onTargetDisposed(ANY_TARGET, (id) => this.disposedIds.add(id))
  }

  dispose(): void {
    for (const { unsubscribe } of this.contents.values()) unsubscribe()
  }

  private getContents(target: RenderTargetData): TargetContents {
    const { id, kind, format, width, height, depth, levelCount, transient: isTransient } = target
    return getOrCreate(this.contents, id, () => ({
      texture: this.device.createTexture({ kind, format, width, height, depth, levelCount }),
      isTransient,
      hasStaleMips: false,
      version: ++this.lastVersion,
      unsubscribe: onTargetDisposed(id, () => this.disposedIds.add(id)),
    }))
  }
}
