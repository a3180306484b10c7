/** Runs instead of `method`. */
export type Interceptor<Receiver = unknown, Result = unknown> = (
  method: (...parameters: unknown[]) => Result,
  receiver: Receiver,
  parameters: unknown[],
) => unknown

const isSameProperty = (first?: PropertyDescriptor, second?: PropertyDescriptor): boolean =>
  Object.is(first?.value, second?.value) && first?.get === second?.get && first?.set === second?.set

/** Changes to the properties of the host's objects, which can be undone. */
export class Patches {
  private readonly undoSteps: (() => void)[] = []
  private isUndone = false

  /** An accessor that `descriptor` omits is kept, if it is the target's own. */
  defineProperty(target: object, key: PropertyKey, descriptor: PropertyDescriptor): void {
    const original = Object.getOwnPropertyDescriptor(target, key)
    Object.defineProperty(target, key, { configurable: true, ...descriptor })
    const patched = Object.getOwnPropertyDescriptor(target, key)
    this.onUndo(() => {
      if (!isSameProperty(Object.getOwnPropertyDescriptor(target, key), patched)) return
      if (original) Object.defineProperty(target, key, original)
      else Reflect.deleteProperty(target, key)
    })
  }

  setProperty(target: object, key: PropertyKey, value: unknown): void {
    this.defineProperty(target, key, { value, writable: true })
  }

  /** Defines those of `values` that the global object lacks. */
  addGlobals(values: Record<string, unknown>): void {
    for (const [name, value] of Object.entries(values)) {
      if (Reflect.get(globalThis, name) === undefined) this.setProperty(globalThis, name, value)
    }
  }

  /** Routes calls of `target[key]` through `apply`, if that method exists. Its name and length are kept. */
  interceptMethod<Receiver, Result>(
    target: object | undefined,
    key: string,
    apply: Interceptor<Receiver, Result>,
  ): void {
    const method = target && Reflect.get(target, key)
    if (target && method) this.setProperty(target, key, this.createProxy(method, apply))
  }

  /** As `interceptMethod`, for an own accessor. */
  interceptAccessor<Receiver>(target: object, key: string, kind: 'get' | 'set', apply: Interceptor<Receiver>): void {
    const accessor = Object.getOwnPropertyDescriptor(target, key)?.[kind]
    if (accessor) this.defineProperty(target, key, { [kind]: this.createProxy(accessor, apply) })
  }

  /** As `interceptMethod`, for `new`. The interceptor's `method` constructs an instance. */
  interceptConstructor(globalObject: object, name: string, apply: Interceptor): void {
    const type = Reflect.get(globalObject, name)
    if (!type) return
    const proxy = new Proxy(type, {
      construct: (target, parameters, newTarget) => {
        const construct = (...actual: unknown[]) => Reflect.construct(target, actual, newTarget)
        return this.isUndone ? construct(...parameters) : apply(construct, undefined, parameters)
      },
    })
    this.setProperty(globalObject, name, proxy)
    this.setProperty(type.prototype, 'constructor', proxy)
  }

  onUndo(step: () => void): void {
    this.undoSteps.push(step)
  }

  /** A property that other code has replaced since is left alone, and an interceptor that it wraps no longer runs. */
  readonly undo = (): void => {
    this.isUndone = true
    for (const step of this.undoSteps.splice(0).reverse()) step()
  }

  private createProxy<Receiver, Result>(
    method: (...parameters: unknown[]) => Result,
    apply: Interceptor<Receiver, Result>,
  ): unknown {
    return new Proxy(method, {
      apply: (target, receiver, parameters) => (this.isUndone ? Reflect.apply : apply)(target, receiver, parameters),
    })
  }
}
