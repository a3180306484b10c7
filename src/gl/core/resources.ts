// Ownership of device memory, so that it is freed on deletion, on context loss and by garbage collection.

import { DeviceBuffer } from '../../device/buffer/buffer.ts'
import type { Device } from '../../device/device.ts'
import type { DeviceTexture } from '../../device/texture/texture.ts'

export type DeviceResource = DeviceBuffer | DeviceTexture

/** The device resources of one object. It must not refer to that object, or to its context. */
export class ResourceSet {
  private readonly device: Device
  /** The context's sets that are not empty. */
  private readonly liveSets: Set<ResourceSet>
  readonly resources = new Set<DeviceResource>()

  constructor(device: Device, liveSets: Set<ResourceSet>) {
    this.device = device
    this.liveSets = liveSets
  }

  add<Resource extends DeviceResource>(resource: Resource): Resource {
    this.resources.add(resource)
    this.liveSets.add(this)
    return resource
  }

  destroy(resource: DeviceResource | null | undefined): void {
    if (!resource || !this.resources.delete(resource)) return
    if (resource instanceof DeviceBuffer) this.device.destroyBuffer(resource)
    else this.device.destroyTexture(resource)
    if (this.resources.size === 0) this.liveSets.delete(this)
  }

  destroyAll(): void {
    for (const resource of this.resources) this.destroy(resource)
  }
}

/** Destroys the resources of each object that becomes unreachable. */
export const resourceFinalizer = new FinalizationRegistry<ResourceSet>((resources) => resources.destroyAll())
