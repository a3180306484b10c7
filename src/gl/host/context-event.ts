import { getOrCreate } from '../../base/get-or-create.ts'

type ContextEventClass = typeof WebGLContextEvent

/** The constructors of a canvas's realm. An emulated DOM accepts no events but its own. */
export type Realm = Pick<typeof globalThis, 'Event' | 'Blob'> & { WebGLContextEvent?: ContextEventClass }

const eventClasses = new WeakMap<typeof Event, ContextEventClass>()

function createEventClass(BaseEvent: typeof Event): ContextEventClass {
  const created = class extends BaseEvent {
    readonly #statusMessage: string

    constructor(type: string, init?: WebGLContextEventInit) {
      super(type, init)
      this.#statusMessage = init?.statusMessage ?? ''
    }

    get statusMessage(): string {
      return this.#statusMessage
    }
  }
  return Object.defineProperty(created, 'name', { value: 'WebGLContextEvent' })
}

/** The realm's WebGLContextEvent, or a class that stands in for it. */
export const getContextEventClass = ({ Event, WebGLContextEvent }: Realm): ContextEventClass =>
  WebGLContextEvent && 'statusMessage' in WebGLContextEvent.prototype
    ? WebGLContextEvent
    : getOrCreate(eventClasses, Event, () => createEventClass(Event))

/** Returns whether a listener called `preventDefault`. An emulated OffscreenCanvas may have no events. */
export function fireContextEvent(
  canvas: Partial<EventTarget>,
  realm: Realm,
  type: string,
  statusMessage = '',
): boolean {
  const ContextEvent = getContextEventClass(realm)
  return canvas.dispatchEvent?.(new ContextEvent(type, { cancelable: true, statusMessage })) === false
}
