// The part of a context that is not GL state: its version, extensions, error flags and objects' owner.

import type { ExtensionName } from '../constants/extensions.ts'
import * as GL from '../constants/index.ts'
import { throwInvalidEnum, throwInvalidOperation, throwInvalidValue } from './error.ts'
import { type GlObject, ObjectOwner } from './object.ts'
import type { TrackingDevice } from './tracking-device.ts'

/** The context's version, or an enabled extension. */
export type Feature = 'webgl1' | 'webgl2' | ExtensionName

/** An entry of a table of enums. It is valid if the context has any of the features, or if it names none. */
export interface Gated {
  readonly requires?: readonly Feature[]
}

/** The parts of the device's draw state that must be derived again before the next draw. */
export const Dirty = {
  None: 0,
  Framebuffer: 1,
  Pipeline: 2,
  Viewport: 4,
  Attributes: 8,
  Textures: 16,
  UniformBuffers: 32,
  All: 63,
} as const

/** A call of a method of the API, with its converted arguments. */
export interface ApiCall {
  readonly method: string
  readonly arguments: readonly unknown[]
}

const MAX_LOGGED_MESSAGES = 32

const ERROR_NAMES: Record<GLenum, string> = {
  [GL.INVALID_ENUM]: 'INVALID_ENUM',
  [GL.INVALID_VALUE]: 'INVALID_VALUE',
  [GL.INVALID_OPERATION]: 'INVALID_OPERATION',
  [GL.INVALID_FRAMEBUFFER_OPERATION]: 'INVALID_FRAMEBUFFER_OPERATION',
  [GL.OUT_OF_MEMORY]: 'OUT_OF_MEMORY',
  [GL.CONTEXT_LOST_WEBGL]: 'CONTEXT_LOST_WEBGL',
}

export abstract class ContextBase {
  readonly version: 1 | 2
  /** Shared with the other contexts of this thread. */
  readonly device: TrackingDevice
  /** The most threads that run this context's commands. */
  readonly threadCount: number
  readonly features: Set<Feature>
  owner: ObjectOwner
  /** Bits of `Dirty`. */
  dirty: number = Dirty.All
  isLost = false
  /** The last call of a method that has the option `writesPixels`. */
  call: ApiCall = { method: '', arguments: [] }
  /** Called when the context becomes the active one, before the operation that needs it. */
  onActivated?: () => void
  /** The error flags that are set, oldest first. */
  readonly errors = new Set<GLenum>()
  private loggedMessageCount = 0

  constructor(version: 1 | 2, device: TrackingDevice, threadCount: number) {
    this.version = version
    this.device = device
    this.threadCount = threadCount
    this.features = new Set([`webgl${version}` as const])
    this.owner = new ObjectOwner(device)
  }

  /** Frees every resource and notifies the canvas. `cause` is logged, and is absent if the user asked for the loss. */
  abstract lose(cause?: string): void

  supports({ requires }: Gated): boolean {
    return !requires || requires.some((feature) => this.features.has(feature))
  }

  /** The entry for `value`, or INVALID_ENUM if it is absent or needs a feature that this context lacks. */
  lookUpEnum<Entry extends Gated>(table: Readonly<Record<GLenum, Entry>>, parameterName: string, value: GLenum): Entry {
    const entry: Entry | undefined = table[value]
    return entry && this.supports(entry) ? entry : throwInvalidEnum(parameterName, value)
  }

  checkOwner(object: GlObject): void {
    if (object.owner !== this.owner) throwInvalidOperation('the object belongs to another context, or to a lost one')
  }

  /** For binding or attaching. `null` is valid. */
  checkObject(object: GlObject | null): void {
    if (!object) return
    this.checkOwner(object)
    if (object.isDeleted) throwInvalidOperation('the object is deleted')
  }

  /** Shaders and programs stay usable after deletion, until they are destroyed. */
  checkProgramOrShader(object: GlObject): void {
    this.checkOwner(object)
    if (object.isDestroyed) throwInvalidValue('the object is deleted')
  }

  recordError(code: GLenum, methodName: string, message: string): void {
    this.errors.add(code)
    this.logWarning(`${ERROR_NAMES[code]}: ${methodName}: ${message}`)
  }

  logWarning(message: string): void {
    if (++this.loggedMessageCount > MAX_LOGGED_MESSAGES) return
    console.warn(`WebGL: ${message}`)
    if (this.loggedMessageCount === MAX_LOGGED_MESSAGES)
      console.warn('WebGL: no more messages are logged for this context.')
  }
}
