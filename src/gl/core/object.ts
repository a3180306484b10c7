import type { Device } from '../../device/device.ts'
import { createHandle, getInterface } from './interfaces.ts'
import { ResourceSet, resourceFinalizer } from './resources.ts'

/** The owner of a context's objects. A lost context gets a new one, which invalidates them. */
export class ObjectOwner {
  readonly device: Device
  readonly resourceSets = new Set<ResourceSet>()

  constructor(device: Device) {
    this.device = device
  }

  destroyResources(): void {
    for (const resources of this.resourceSets) resources.destroyAll()
  }
}

/** The state behind a WebGLObject. No container may refer to one unless GL's state does, so that it can be collected. */
export abstract class GlObject {
  /** Each subclass names its Web IDL interface. */
  declare static readonly interfaceName: string

  readonly owner: ObjectOwner
  /** What users get for this object. */
  readonly handle: object
  /** Whether `delete*` was called. The object lasts until nothing retains it. */
  isDeleted = false
  /** For `is*`, which is false until the first binding. */
  hasBeenBound = false
  private retainCount = 0
  private resourceSet?: ResourceSet

  constructor(owner: ObjectOwner) {
    this.owner = owner
    this.handle = createHandle(this, getInterface(new.target.interfaceName))
  }

  /** Every device resource of this object must be added here. */
  get resources(): ResourceSet {
    if (!this.resourceSet) {
      this.resourceSet = new ResourceSet(this.owner.device, this.owner.resourceSets)
      resourceFinalizer.register(this, this.resourceSet, this.resourceSet)
    }
    return this.resourceSet
  }

  get isDestroyed(): boolean {
    return this.isDeleted && this.retainCount === 0
  }

  /** For a reference that outlasts deletion: an attachment, a vertex array's buffer, or the current program. */
  retain(): void {
    this.retainCount++
  }

  release(): void {
    this.retainCount--
    if (this.isDestroyed) this.destroy()
  }

  markDeleted(): void {
    this.isDeleted = true
    if (this.isDestroyed) this.destroy()
  }

  /** A container overrides this to release what it retains. */
  protected destroy(): void {
    if (!this.resourceSet) return
    this.resourceSet.destroyAll()
    // Otherwise the registry grows until the event loop runs.
    resourceFinalizer.unregister(this.resourceSet)
    this.resourceSet = undefined
  }
}

/** Retains `next`, releases `previous`, and returns `next`. */
export function replaceReference<Next extends GlObject | null>(previous: GlObject | null, next: Next): Next {
  next?.retain()
  previous?.release()
  return next
}
