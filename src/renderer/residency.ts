import type { Resource } from '../base/resource.ts'
import type { Heap } from '../device/memory/heap.ts'
import type { Task } from '../device/task.ts'
import type { CacheStats } from '../scene/types/renderer.ts'

/** One device resource that is derived from a texture or mesh. */
export interface Allocation<Value> {
  readonly value: Value
  readonly byteLength: number
  destroy?(): void
}

/** The device resources of one version of a texture or mesh, by purpose. */
export interface CacheEntry {
  version: number
  /** Infinity pins the entry permanently. */
  lastUseTime: number
  readonly allocations: Map<string, Allocation<unknown>>
}

/** How many evicted ids are kept, to distinguish thrashing from new work. */
const MAX_EVICTED_IDS = 4096
const MIN_RESERVE_BYTES = 7 << 20

/**
 * Keeps uploaded resources within a byte budget. It evicts the least recently used, until an evicted resource is
 * requested again: the working set then exceeds the budget, and evicting the most recently used retains most of it.
 */
export class Residency {
  /** Runs the recorded draws, so that their resources can be evicted. It is set while a pass is recorded. */
  flushDraws: (() => Task) | null = null
  /** Heap memory that the current pass needs in addition to the standard reserve. */
  extraReserveBytes = 0

  private readonly heap: Heap
  private readonly stats: { -readonly [Key in keyof CacheStats]: number }
  /** From least to most recently used. */
  private readonly entries = new Map<string, CacheEntry>()
  private readonly evictedIds = new Set<string>()
  private isThrashing = false
  private time = 0
  /** Entries that were used at or after this time may be read by pending work. */
  private pinnedSinceTime = 0

  constructor(heap: Heap, budgetBytes: number) {
    this.heap = heap
    this.stats = { hits: 0, misses: 0, evictions: 0, residentBytes: 0, budgetBytes }
    heap.onMemoryPressure = () => this.evictEntry()
  }

  getStats(): CacheStats {
    return { ...this.stats }
  }

  /** Starts a draw, or another operation whose resources must be resident together. */
  beginOperation(): void {
    this.time++
  }

  /** Unpins everything that the current operation does not use. */
  unpinEarlierOperations(): void {
    this.pinnedSinceTime = this.time
  }

  /** Unpins everything, and returns to the budget if a single draw exceeded it. */
  trimToBudget(): void {
    this.beginOperation()
    this.unpinEarlierOperations()
    while (this.stats.residentBytes > this.stats.budgetBytes && this.evictEntry());
  }

  /** The resource's entry at any version, unless pending work may read it. */
  findUnpinnedEntry({ id }: Resource): CacheEntry | undefined {
    const entry = this.entries.get(id)
    return entry && entry.lastUseTime < this.pinnedSinceTime ? entry : undefined
  }

  /**
   * Finds or creates the entry of this version of the resource, and pins it. With `keepsAllocations`, the caller brings
   * the allocations of `findUnpinnedEntry` up to date.
   */
  useEntry({ id, version }: Resource, keepsAllocations = false): CacheEntry {
    let entry = this.entries.get(id)
    const isPinned = entry !== undefined && entry.lastUseTime >= this.pinnedSinceTime
    if (entry?.version === version && isPinned) {
      entry.lastUseTime = Math.max(entry.lastUseTime, this.time)
      return entry
    }
    this.entries.delete(id)
    if (entry?.version === version) this.stats.hits++
    else {
      this.stats.misses++
      this.isThrashing = this.evictedIds.delete(id)
      if (entry && isPinned) this.entries.set(`${id} ${this.stats.misses}`, entry)
      else if (entry && !keepsAllocations) this.destroyAllocations(entry)
      entry = { version, lastUseTime: 0, allocations: entry && keepsAllocations ? entry.allocations : new Map() }
    }
    entry.lastUseTime = this.time
    this.entries.set(id, entry)
    return entry
  }

  /**
   * Returns a pinned entry's allocation `key`, after making room for about `byteLength` and creating it if necessary.
   * What the current operation needs is granted even beyond the budget.
   */
  *getAllocation<Value>(
    entry: CacheEntry,
    key: string,
    byteLength: number,
    create: () => Task<Allocation<Value>>,
  ): Task<Value> {
    const existing = entry.allocations.get(key)
    if (existing) return existing.value as Value
    while (!this.hasRoomFor(byteLength)) {
      if (this.evictEntry()) continue
      if (!this.flushDraws || ![...this.entries.values()].some(({ lastUseTime }) => lastUseTime < this.time)) break
      yield* this.flushDraws()
    }
    const allocation = yield* create()
    entry.allocations.set(key, allocation)
    this.stats.residentBytes += allocation.byteLength
    return allocation.value
  }

  destroyAllocations({ allocations }: CacheEntry, keptKey?: string): void {
    for (const [key, allocation] of allocations) {
      if (key === keptKey) continue
      allocation.destroy?.()
      allocations.delete(key)
      this.stats.residentBytes -= allocation.byteLength
    }
  }

  removeEntry(id: string): void {
    const entry = this.entries.get(id)
    if (entry) this.destroyAllocations(entry)
    this.entries.delete(id)
  }

  /** Whatever the budget, part of the heap is reserved for running a pass. */
  private hasRoomFor(byteLength: number): boolean {
    const { usedBytes, maxBytes } = this.heap
    const reserveBytes = Math.max(maxBytes / 4, MIN_RESERVE_BYTES) + this.extraReserveBytes
    return (
      this.stats.residentBytes + byteLength <= this.stats.budgetBytes &&
      usedBytes + byteLength <= maxBytes - reserveBytes
    )
  }

  private evictEntry(): boolean {
    let victimId: string | undefined
    for (const [id, { lastUseTime }] of this.entries) {
      if (lastUseTime >= this.pinnedSinceTime) continue
      victimId = id
      if (!this.isThrashing) break
    }
    if (victimId === undefined) return false
    this.removeEntry(victimId)
    this.stats.evictions++
    this.evictedIds.add(victimId)
    if (this.evictedIds.size > MAX_EVICTED_IDS) this.evictedIds.delete(this.evictedIds.values().next().value as string)
    return true
  }
}
