// Moves the resources of the least recently used contexts out of the shared memory, into arrays that only their owner
// refers to. Finalizers need the event loop, but the collector frees those arrays even during a synchronous loop that
// abandons a context in each iteration. Unlike a browser's eviction, this loses no context.

import { BUFFER_PADDING_BYTES, DeviceBuffer } from '../../device/buffer/buffer.ts'
import { LEVEL_STRUCT_BYTES, type TextureLevel } from '../../device/texture/level.ts'
import type { ObjectOwner } from './object.ts'

const MAX_RESIDENT_OWNERS = 16
/** Above this much used memory, only `MIN_RESIDENT_OWNERS` stay resident. */
const RESIDENT_BYTES_BUDGET = 256 << 20
const MIN_RESIDENT_OWNERS = 4

type Storage = DeviceBuffer | TextureLevel

/** Least recently used first. The last is the only one that recorded commands can refer to. */
const residentOwners = new Set<ObjectOwner>()
const evictedContents = new WeakMap<ObjectOwner, WeakMap<Storage, Uint8Array>>()

function listStorage({ resourceSets }: ObjectOwner): Storage[] {
  return [...resourceSets]
    .flatMap(({ resources }) => [...resources])
    .flatMap((resource): Storage[] => (resource instanceof DeviceBuffer ? [resource] : resource.levels))
}

/** A level's header contains addresses, so it is written again at the new one. */
const getHeaderBytes = (storage: Storage): number => (storage instanceof DeviceBuffer ? 0 : LEVEL_STRUCT_BYTES)

/** Returns false if only the most recently used owner is resident. */
export function evictOldestOwner(): boolean {
  if (residentOwners.size <= 1) return false
  const [owner] = residentOwners
  const { device } = owner
  const contents = new WeakMap<Storage, Uint8Array>()
  for (const storage of listStorage(owner)) {
    const { address, byteLength } = storage
    if (!address) continue
    contents.set(storage, device.context.heap.bytes.slice(address + getHeaderBytes(storage), address + byteLength))
    if (storage instanceof DeviceBuffer) device.destroyBuffer(storage)
    else storage.free()
  }
  evictedContents.set(owner, contents)
  residentOwners.delete(owner)
  return true
}

/** The device must have no recorded commands of another owner. Throws `out-of-memory` if the resources do not fit. */
export function makeResident(owner: ObjectOwner): void {
  const { heap } = owner.device.context
  residentOwners.delete(owner)
  residentOwners.add(owner)
  while (residentOwners.size > (heap.usedBytes > RESIDENT_BYTES_BUDGET ? MIN_RESIDENT_OWNERS : MAX_RESIDENT_OWNERS))
    evictOldestOwner()

  const contents = evictedContents.get(owner)
  if (!contents) return
  evictedContents.delete(owner)
  for (const storage of listStorage(owner)) {
    const bytes = contents.get(storage)
    if (!bytes || storage.address) continue
    if (storage instanceof DeviceBuffer) storage.address = heap.allocate(storage.byteLength + BUFFER_PADDING_BYTES)
    else storage.allocate(true)
    heap.bytes.set(bytes, storage.address + getHeaderBytes(storage))
  }
}
