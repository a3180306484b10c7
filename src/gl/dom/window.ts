// The window of a page without layout, style sheets or input devices. jsdom and happy-dom have their own.

import type { Patches } from '../core/patches.ts'
import { queueTask } from '../core/queue-task.ts'
import { type HeadlessElement, Style } from './element.ts'
import { defineEventHandlers } from './events.ts'

export const WINDOW_WIDTH = 1024
export const WINDOW_HEIGHT = 768

/** A class whose instances report each element once, in a task after `observe`, since no layout changes it later. */
function createObserverClass(createEntry: (target: HeadlessElement) => object) {
  return class {
    readonly #callback: (entries: object[], observer: object) => void
    readonly #pendingTargets = new Set<HeadlessElement>()

    constructor(callback: (entries: object[], observer: object) => void) {
      this.#callback = callback
    }

    observe(target: HeadlessElement): void {
      this.#pendingTargets.add(target)
      queueTask(() => this.#deliverEntries(), { keepsProcessAlive: true })
    }

    unobserve(target: HeadlessElement): void {
      this.#pendingTargets.delete(target)
    }

    disconnect(): void {
      this.#pendingTargets.clear()
    }

    #deliverEntries(): void {
      const entries = Array.from(this.#pendingTargets, createEntry)
      this.disconnect()
      if (entries.length > 0) this.#callback(entries, this)
    }
  }
}

function createResizeEntry(target: HeadlessElement): object {
  const contentRect = target.getBoundingClientRect()
  const getBoxSize = (scale: number) => [
    { inlineSize: Math.round(scale * contentRect.width), blockSize: Math.round(scale * contentRect.height) },
  ]
  const [contentBoxSize, borderBoxSize, devicePixelContentBoxSize] = [1, 1, devicePixelRatio].map(getBoxSize)
  return { target, contentRect, contentBoxSize, borderBoxSize, devicePixelContentBoxSize }
}

function createIntersectionEntry(target: HeadlessElement): object {
  const rect = target.getBoundingClientRect()
  return { target, isIntersecting: true, intersectionRatio: 1, boundingClientRect: rect, intersectionRect: rect }
}

/** No query matches, and so none changes. */
class HeadlessMediaQueryList extends EventTarget {
  readonly matches = false
  readonly media: string

  constructor(media: string) {
    super()
    this.media = media
  }

  addListener(listener: EventListener): void {
    this.addEventListener('change', listener)
  }

  removeListener(listener: EventListener): void {
    this.removeEventListener('change', listener)
  }
}
defineEventHandlers(HeadlessMediaQueryList.prototype, ['change'])

/** The element's inline style, with its layout size. */
function getComputedStyle({ style, clientWidth, clientHeight }: HeadlessElement): Style {
  return Object.assign(new Style(), style, { width: `${clientWidth}px`, height: `${clientHeight}px` })
}

class MemoryStorage {
  readonly #items = new Map<string, string>()

  get length(): number {
    return this.#items.size
  }

  key(index: number): string | null {
    return [...this.#items.keys()][index] ?? null
  }

  getItem(key: string): string | null {
    return this.#items.get(`${key}`) ?? null
  }

  setItem(key: string, value: string): void {
    this.#items.set(`${key}`, `${value}`)
  }

  removeItem(key: string): void {
    this.#items.delete(`${key}`)
  }

  clear(): void {
    this.#items.clear()
  }
}

/** Without `--localstorage-file`, Node's `localStorage` is a getter that is not enumerable, and that prints a warning. */
export function installLocalStorage(patches: Patches): void {
  if (Object.getOwnPropertyDescriptor(globalThis, 'localStorage')?.enumerable) return
  patches.setProperty(globalThis, 'localStorage', new MemoryStorage())
}

export function installWindow(patches: Patches): void {
  const screenSize = { width: WINDOW_WIDTH, height: WINDOW_HEIGHT }
  patches.addGlobals({
    screen: { ...screenSize, availWidth: WINDOW_WIDTH, availHeight: WINDOW_HEIGHT, colorDepth: 24 },
    ...{ scrollX: 0, scrollY: 0, pageXOffset: 0, pageYOffset: 0 },
    focus() {},
    getComputedStyle,
    matchMedia: (media: string) => new HeadlessMediaQueryList(media),
    ResizeObserver: createObserverClass(createResizeEntry),
    IntersectionObserver: createObserverClass(createIntersectionEntry),
  })
  let onload: EventListener | null = null
  const callOnload = (event: Event): void => onload?.(event)
  patches.defineProperty(globalThis, 'onload', {
    get: () => onload,
    set(handler) {
      onload = handler
      addEventListener('load', callOnload)
    },
  })
}
