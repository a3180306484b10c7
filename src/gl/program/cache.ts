/** A least-recently-used cache, bounded by its entry count and by the total size of its entries. */
export class BoundedCache<Value> {
  private readonly maxEntryCount: number
  private readonly maxSize: number
  private readonly getSize: (key: string, value: Value) => number
  private readonly entries = new Map<string, Value>()
  private size = 0

  constructor(maxEntryCount: number, maxSize: number, getSize: (key: string, value: Value) => number) {
    this.maxEntryCount = maxEntryCount
    this.maxSize = maxSize
    this.getSize = getSize
  }

  getOrCreate(key: string, create: () => Value): Value {
    const { entries } = this
    const value = entries.get(key) ?? create()
    if (!entries.delete(key)) this.size += this.getSize(key, value)
    entries.set(key, value)
    for (const [oldestKey, oldestValue] of entries) {
      if (entries.size <= this.maxEntryCount && this.size <= this.maxSize) break
      entries.delete(oldestKey)
      this.size -= this.getSize(oldestKey, oldestValue)
    }
    return value
  }
}
