// An element of a document without layout or markup: a tree, attributes, a style and events.

import { defineEventHandlers } from './events.ts'

export class Style {
  setProperty(name: string, value: string): void {
    Reflect.set(this, toCamelCase(name), value)
  }

  getPropertyValue(name: string): string {
    return `${Reflect.get(this, toCamelCase(name)) ?? ''}`
  }

  removeProperty(name: string): void {
    Reflect.deleteProperty(this, toCamelCase(name))
  }
}

const toCamelCase = (name: string): string => name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())

/** A view of an element's `className`. */
class ClassList {
  readonly #element: HeadlessElement

  constructor(element: HeadlessElement) {
    this.#element = element
  }

  get #names(): string[] {
    return this.#element.className.match(/\S+/g) ?? []
  }

  contains(name: string): boolean {
    return this.#names.includes(name)
  }

  add(...names: string[]): void {
    this.#element.className = [...new Set([...this.#names, ...names])].join(' ')
  }

  remove(...names: string[]): void {
    this.#element.className = this.#names.filter((name) => !names.includes(name)).join(' ')
  }

  toggle(name: string, isPresent = !this.contains(name)): boolean {
    this[isPresent ? 'add' : 'remove'](name)
    return isPresent
  }
}

/** One compound selector: a tag name, an id and a class, each optional. */
const SELECTOR = /^([\w-]+|\*)?(?:#([\w-]+))?(?:\.([\w-]+))?$/

export class HeadlessElement extends EventTarget {
  readonly localName: string
  readonly style = new Style()
  readonly dataset: Record<string, string> = {}
  /** Independent of the children. */
  textContent = ''
  // Private, so that code that copies or prints an element does not walk the tree.
  readonly #attributes = new Map<string, string>()
  readonly #children: HeadlessElement[] = []
  #parent: HeadlessElement | null = null

  constructor(localName: string) {
    super()
    this.localName = localName
  }

  get nodeType(): number {
    return 1
  }

  get tagName(): string {
    return this.localName.toUpperCase()
  }

  get nodeName(): string {
    return this.tagName
  }

  get id(): string {
    return this.getAttribute('id') ?? ''
  }

  set id(value: string) {
    this.setAttribute('id', value)
  }

  get className(): string {
    return this.getAttribute('class') ?? ''
  }

  set className(value: string) {
    this.setAttribute('class', value)
  }

  get classList(): ClassList {
    return new ClassList(this)
  }

  getAttribute(name: string): string | null {
    return this.#attributes.get(name.toLowerCase()) ?? null
  }

  setAttribute(name: string, value: unknown): void {
    this.#attributes.set(name.toLowerCase(), `${value}`)
  }

  hasAttribute(name: string): boolean {
    return this.getAttribute(name) !== null
  }

  removeAttribute(name: string): void {
    this.#attributes.delete(name.toLowerCase())
  }

  get ownerDocument(): Document | undefined {
    return globalThis.document
  }

  get parentNode(): HeadlessElement | null {
    return this.#parent
  }

  get parentElement(): HeadlessElement | null {
    return this.#parent?.nodeType === 1 ? this.#parent : null
  }

  get children(): HeadlessElement[] {
    return [...this.#children]
  }

  get childNodes(): HeadlessElement[] {
    return this.children
  }

  get firstChild(): HeadlessElement | null {
    return this.#children[0] ?? null
  }

  get nextSibling(): HeadlessElement | null {
    const siblings = this.#parent?.children ?? []
    return siblings[siblings.indexOf(this) + 1] ?? null
  }

  get isConnected(): boolean {
    return this.getRootNode().nodeType === 9
  }

  getRootNode(): HeadlessElement {
    return this.#parent?.getRootNode() ?? this
  }

  contains(node: HeadlessElement | null): boolean {
    return node === this || (node?.parentNode ? this.contains(node.parentNode) : false)
  }

  insertBefore(child: HeadlessElement, reference: HeadlessElement | null): HeadlessElement {
    if (child.contains(this)) throw new DOMException('The new child contains the parent.', 'HierarchyRequestError')
    child.remove()
    const index = reference ? this.#children.indexOf(reference) : -1
    this.#children.splice(index < 0 ? this.#children.length : index, 0, child)
    child.#parent = this
    return child
  }

  appendChild(child: HeadlessElement): HeadlessElement {
    return this.insertBefore(child, null)
  }

  /** Text is dropped. */
  append(...nodes: (HeadlessElement | string)[]): void {
    for (const node of nodes) if (typeof node !== 'string') this.appendChild(node)
  }

  prepend(...nodes: (HeadlessElement | string)[]): void {
    for (const node of nodes.toReversed()) if (typeof node !== 'string') this.insertBefore(node, this.firstChild)
  }

  replaceChild(child: HeadlessElement, oldChild: HeadlessElement): HeadlessElement {
    this.insertBefore(child, oldChild)
    return this.removeChild(oldChild)
  }

  removeChild(child: HeadlessElement): HeadlessElement {
    if (child.#parent !== this) throw new DOMException('The node is not a child of this node.', 'NotFoundError')
    this.#children.splice(this.#children.indexOf(child), 1)
    child.#parent = null
    return child
  }

  cloneNode(isDeep = false): HeadlessElement {
    const clone: HeadlessElement = Reflect.construct(
      this.constructor,
      this.constructor === HeadlessElement ? [this.localName] : [],
    )
    for (const [name, value] of this.#attributes) clone.setAttribute(name, value)
    Object.assign(clone.style, this.style)
    Object.assign(clone.dataset, this.dataset)
    if (isDeep) clone.append(...this.#children.map((child) => child.cloneNode(true)))
    return clone
  }

  remove(): void {
    this.#parent?.removeChild(this)
  }

  /** Supports a tag name, an id and a class. Other selectors match nothing. */
  querySelectorAll(selector: string): HeadlessElement[] {
    const match = SELECTOR.exec(selector.trim())
    if (!match) return []
    const [, tagName = '*', id, className] = match
    const isMatch = (element: HeadlessElement): boolean =>
      (tagName === '*' || element.localName === tagName.toLowerCase()) &&
      (!id || element.id === id) &&
      (!className || element.classList.contains(className))
    return this.#children.flatMap((child) => [...(isMatch(child) ? [child] : []), ...child.querySelectorAll(selector)])
  }

  querySelector(selector: string): HeadlessElement | null {
    return this.querySelectorAll(selector)[0] ?? null
  }

  getElementsByTagName(tagName: string): HeadlessElement[] {
    return this.querySelectorAll(tagName)
  }

  /** The style's size if it is in pixels or percent, or else the element's own `width` or `height`, or else the window's. */
  #getLayoutSize(key: 'width' | 'height', windowSize = 0): number {
    const length = this.style.getPropertyValue(key)
    if (length.endsWith('%')) {
      const parentSize = this.#parent ? this.#parent.#getLayoutSize(key, windowSize) : windowSize
      return Math.round((Number.parseFloat(length) * parentSize) / 100)
    }
    return length.endsWith('px') ? Math.round(Number.parseFloat(length)) : Number(Reflect.get(this, key) ?? windowSize)
  }

  get clientWidth(): number {
    return this.#getLayoutSize('width', globalThis.innerWidth)
  }

  get clientHeight(): number {
    return this.#getLayoutSize('height', globalThis.innerHeight)
  }

  get offsetWidth(): number {
    return this.clientWidth
  }

  get offsetHeight(): number {
    return this.clientHeight
  }

  getBoundingClientRect(): Omit<DOMRectReadOnly, 'toJSON'> {
    const { clientWidth: width, clientHeight: height } = this
    return { x: 0, y: 0, left: 0, top: 0, width, height, right: width, bottom: height }
  }

  // There are no input devices, so focus and pointer capture have no effect.
  focus(): void {}
  blur(): void {}
  setPointerCapture(): void {}
  releasePointerCapture(): void {}
}

// Every element is at the origin, and none is scrolled.
for (const key of ['clientLeft', 'clientTop', 'offsetLeft', 'offsetTop', 'scrollLeft', 'scrollTop'])
  Reflect.set(HeadlessElement.prototype, key, 0)
defineEventHandlers(HeadlessElement.prototype, ['load', 'error'])

export const isHeadlessClass = ({ prototype }: { prototype: object }): boolean => prototype instanceof HeadlessElement
