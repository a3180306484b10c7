// What Node's EventTarget lacks of the DOM's events.

import { queueTask } from '../core/queue-task.ts'

/** Defines an `on` + type property for each of `types`. Its function is called as a listener. */
export function defineEventHandlers(prototype: EventTarget, types: readonly string[]): void {
  for (const type of types) {
    const handlers = new WeakMap<EventTarget, unknown>()
    Object.defineProperty(prototype, `on${type}`, {
      configurable: true,
      get() {
        return handlers.get(this) ?? null
      },
      set(this: EventTarget, handler: unknown) {
        if (!handlers.has(this)) {
          this.addEventListener(type, (event) => {
            const current = handlers.get(this)
            if (typeof current === 'function') current.call(this, event)
          })
        }
        handlers.set(this, handler)
      },
    })
  }
}

export class ProgressEvent extends Event {
  readonly lengthComputable: boolean
  readonly loaded: number
  readonly total: number

  constructor(type: string, init: ProgressEventInit = {}) {
    super(type, init)
    this.lengthComputable = init.lengthComputable ?? false
    this.loaded = init.loaded ?? 0
    this.total = init.total ?? 0
  }
}

/**
 * A page's scripts run before its load events, but Node has no such moment. So each listener for one of them is called
 * once, in a later task.
 */
export function emulateLoadEvents<Target extends EventTarget>(target: Target): Target {
  const { addEventListener } = target
  const BaseEvent = Event
  target.addEventListener = (type, listener, options) => {
    const isLoadEvent = type === 'load' || type === 'DOMContentLoaded'
    addEventListener.call(target, type, listener, isLoadEvent ? { once: true } : options)
    if (isLoadEvent) queueTask(() => target.dispatchEvent(new BaseEvent(type)), { keepsProcessAlive: true })
  }
  return target
}

/** The global object's `addEventListener`, `removeEventListener` and `dispatchEvent`. */
export function createWindowEventMethods(): Record<keyof EventTarget, unknown> {
  const target = emulateLoadEvents(new EventTarget())
  return {
    addEventListener: target.addEventListener.bind(target),
    removeEventListener: target.removeEventListener.bind(target),
    dispatchEvent: target.dispatchEvent.bind(target),
  }
}
