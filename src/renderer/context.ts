import { BaseDevice } from '../device/base-device.ts'
import type { DeviceOptions } from '../device/context.ts'
import { RenderTargets } from './render-targets.ts'
import { Residency } from './residency.ts'

export interface RendererSettings extends DeviceOptions {
  readonly cacheBytes?: number
  /** The block codecs, precompiled. */
  readonly codecsModule?: WebAssembly.Module
}

/** A device, and the device resources of the scenes' textures, meshes and render targets. */
export class RendererContext {
  readonly device: BaseDevice
  readonly residency: Residency
  readonly targets: RenderTargets
  readonly codecsModule?: WebAssembly.Module

  constructor(settings: RendererSettings) {
    this.device = new BaseDevice(settings)
    const { heap } = this.device.context
    this.residency = new Residency(heap, settings.cacheBytes ?? heap.maxBytes / 2)
    this.targets = new RenderTargets(this.device, this.residency)
    this.codecsModule = settings.codecsModule
  }

  dispose(): void {
    this.device.dispose()
    this.targets.dispose()
  }
}
