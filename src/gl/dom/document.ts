import { HeadlessElement } from './element.ts'
import { emulateLoadEvents } from './events.ts'

/** Plays no format. Engines test sources against this class, and ask it which formats to load. */
export class HeadlessVideo extends HeadlessElement {
  constructor() {
    super('video')
  }

  canPlayType(): string {
    return ''
  }
}

/** Draws nothing. Without this class, Babylon.js's loading screen downloads images instead of using inline ones. */
export class HeadlessSvg extends HeadlessElement {
  constructor() {
    super('svg')
  }
}

export class HeadlessDocument extends HeadlessElement {
  readonly documentElement = this.appendChild(new HeadlessElement('html'))
  readonly head = this.documentElement.appendChild(new HeadlessElement('head'))
  readonly body = this.documentElement.appendChild(new HeadlessElement('body'))
  readonly readyState = 'complete'
  readonly visibilityState = 'visible'
  readonly hidden = false
  readonly currentScript = null
  readonly #elementClasses: ReadonlyMap<string, new () => object>

  /** `elementClasses` is by tag name. */
  constructor(elementClasses: ReadonlyMap<string, new () => object>) {
    super('#document')
    this.#elementClasses = elementClasses
    // Libraries assume that a page which runs code has a script element.
    this.head.appendChild(new HeadlessElement('script'))
    emulateLoadEvents(this)
  }

  override get nodeType(): number {
    return 9
  }

  get defaultView(): unknown {
    return globalThis.window
  }

  get location(): Location {
    return globalThis.location
  }

  get baseURI(): string {
    return this.location.href
  }

  get URL(): string {
    return this.baseURI
  }

  createElement(tagName: string): object {
    const localName = tagName.toLowerCase()
    const type = this.#elementClasses.get(localName)
    return type ? new type() : new HeadlessElement(localName)
  }

  createElementNS(_namespace: string | null, tagName: string): object {
    return this.createElement(tagName)
  }

  /** The node has no effect, since there is no layout. */
  createTextNode(data: string): object {
    return Object.assign(new HeadlessElement('#text'), { textContent: data })
  }

  hasFocus(): boolean {
    return true
  }

  getElementById(id: string): HeadlessElement | null {
    return this.querySelectorAll('*').find((element) => element.id === id) ?? null
  }
}
