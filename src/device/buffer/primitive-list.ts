// Primitive assembly in the core, and a cache of its results.

import { checkInteger } from '../../base/check.ts'
import type { DeviceContext } from '../context.ts'
import * as core from '../generated/layout.ts'
import { alignUp, type Heap } from '../memory/heap.ts'
import { LinearAllocator } from '../memory/linear-allocator.ts'
import type { DeviceBuffer, PrimitiveList } from './buffer.ts'
import { finishBufferWrites } from './buffer-access.ts'

/** Each topology's `core.Topology`, and its vertices per primitive. */
const TOPOLOGIES = {
  points: [core.Topology.Points, 1],
  lines: [core.Topology.Lines, 2],
  'line-loop': [core.Topology.LineLoop, 2],
  'line-strip': [core.Topology.LineStrip, 2],
  triangles: [core.Topology.Triangles, 3],
  'triangle-strip': [core.Topology.TriangleStrip, 3],
  'triangle-fan': [core.Topology.TriangleFan, 3],
} as const

const INDEX_BYTES = { uint8: 1, uint16: 2, uint32: 4 }

// The budgets of the cache of each index buffer, and of the one for non-indexed draws. The oldest lists are evicted.
const MAX_CACHED_LISTS = 1024
const MIN_CACHE_BYTES = 1 << 20
const NON_INDEXED_CACHE_BYTES = 32 << 20

/** A draw range. Incomplete primitives are dropped. */
export interface PrimitiveRange {
  readonly topology: keyof typeof TOPOLOGIES
  /** How many indices, or vertices if there is no index buffer. */
  readonly count: number
  readonly indices?: {
    readonly buffer: DeviceBuffer
    readonly format: keyof typeof INDEX_BYTES
    /** Default 0. */
    readonly byteOffset?: number
    /** Whether an index with all bits set starts a new strip. */
    readonly hasPrimitiveRestart?: boolean
  }
  /** The pipeline's convention, which decides the vertex order of strips and fans. Default `last`. */
  readonly provokingVertex?: 'first' | 'last'
}

/** Copies the assembler's meshlet to a block of its exact size. */
function storeMeshlet(heap: Heap, source: number, verticesPerPrimitive: number, firstPrimitive: number): number {
  const getField = (offset: number): number => heap.ints[(source + offset) / 4]
  const [vertexCount, primitiveCount] = [getField(core.Meshlet.vertexCount), getField(core.Meshlet.primitiveCount)]
  const indexBytes = 2 * (primitiveCount * verticesPerPrimitive + core.MESHLET_INDEX_PADDING)
  const headerBytes = alignUp(core.Meshlet.bytes, 16)
  const address = heap.allocate(headerBytes + 4 * vertexCount + indexBytes)
  const vertexIndicesAddress = address + headerBytes
  const indicesAddress = vertexIndicesAddress + 4 * vertexCount
  const [sourceVertices, sourceIndices] = [
    getField(core.Meshlet.vertexIndicesAddress),
    getField(core.Meshlet.indicesAddress),
  ]
  heap.bytes.copyWithin(vertexIndicesAddress, sourceVertices, sourceVertices + 4 * vertexCount)
  heap.bytes.copyWithin(indicesAddress, sourceIndices, sourceIndices + indexBytes)
  core.writeMeshlet(heap.view, address, {
    vertexIndicesAddress,
    vertexCount,
    indicesAddress,
    firstPrimitive,
    primitiveCount,
  })
  return address
}

export function assemblePrimitives(context: DeviceContext, range: PrimitiveRange): PrimitiveList {
  const { heap, pool } = context
  const { indices } = range
  const [topology, verticesPerPrimitive] = TOPOLOGIES[range.topology]
  const elementCount = checkInteger(range.count, 'count', 0, 0x7fffffff)
  const elementBytes = INDEX_BYTES[indices?.format ?? 'uint32']
  indices?.buffer.checkRange(indices.byteOffset ?? 0, elementCount * elementBytes)
  if (indices) finishBufferWrites(context, indices.buffer)

  const allocator = new LinearAllocator(heap)
  const meshlets: number[] = []
  let [primitiveCount, vertexCount, byteLength] = [0, 0, 0]
  try {
    const meshlet = allocator.writeStruct(core.MeshletEncoder, {
      vertexIndicesAddress: allocator.allocate(4 * core.MESHLET_VERTICES),
      vertexCount,
      indicesAddress: allocator.allocate(2 * (3 * core.MESHLET_PRIMITIVES + core.MESHLET_INDEX_PADDING)),
      firstPrimitive: 0,
      primitiveCount,
    })
    const assembler = allocator.writeStruct(core.PrimitiveAssemblerEncoder, {
      elementsAddress: indices ? indices.buffer.address + (indices.byteOffset ?? 0) : 0,
      elementBytes,
      elementCount,
      topology,
      verticesPerPrimitive,
      tableAddress: allocator.allocate(core.ASSEMBLER_TABLE_BYTES),
      meshlet,
      position: 0,
      stripStart: 0,
      minVertex: -1,
      maxVertex: 0,
      hasPrimitiveRestart: indices?.hasPrimitiveRestart ?? false,
      provokesFirst: range.provokingVertex === 'first',
    })
    const getWord = (address: number): number => heap.view.getUint32(address, true)
    while (getWord(assembler + core.PrimitiveAssembler.position) <= elementCount) {
      pool.instance.exports.assembleMeshlet(assembler)
      if (getWord(meshlet + core.Meshlet.primitiveCount) === 0) break
      const address = storeMeshlet(heap, meshlet, verticesPerPrimitive, primitiveCount)
      meshlets.push(address)
      primitiveCount += getWord(meshlet + core.Meshlet.primitiveCount)
      vertexCount += getWord(meshlet + core.Meshlet.vertexCount)
      byteLength += heap.getBlockSize(address)
    }
    const minVertex = getWord(assembler + core.PrimitiveAssembler.minVertex)
    const maxVertex = getWord(assembler + core.PrimitiveAssembler.maxVertex)
    return {
      meshlets,
      verticesPerPrimitive,
      primitiveCount,
      vertexCount,
      minVertex,
      maxVertex,
      byteLength,
      readEpoch: -1,
    }
  } catch (error) {
    for (const address of meshlets) heap.free(address)
    throw error
  } finally {
    allocator.reset()
  }
}

/** The list stays valid until the range of the index buffer is written to, or until the next call. */
export function getCachedPrimitives(context: DeviceContext, range: PrimitiveRange): PrimitiveList {
  const { count, indices } = range
  const cache = indices?.buffer.primitiveLists ?? context.nonIndexedPrimitiveLists
  const indexBytes = INDEX_BYTES[indices?.format ?? 'uint32']
  const start = indices?.byteOffset ?? 0
  const end = start + count * indexBytes
  const flags = (range.provokingVertex === 'first' ? 8 : 0) | (indices?.hasPrimitiveRestart ? 16 : 0)
  // The low 8 bits identify the variant, and the rest is a hash of the range.
  const key = ((start * 65599 + count) << 8) | (indexBytes << 5) | flags | TOPOLOGIES[range.topology][0]
  const cached = cache.get(key)
  if (cached?.start === start && cached.end === end) return cached.list

  let freeBytes = indices ? MIN_CACHE_BYTES + 8 * indices.buffer.byteLength : NON_INDEXED_CACHE_BYTES
  for (const { list } of cache.values()) freeBytes -= list.byteLength
  const evict = (evictedKey: number, { list }: { list: PrimitiveList }): void => {
    context.commands.releasePrimitiveList(list)
    cache.delete(evictedKey)
    freeBytes += list.byteLength
  }
  if (cached) evict(key, cached)
  for (const entry of cache) {
    if (freeBytes >= 0 && cache.size < MAX_CACHED_LISTS) break
    evict(...entry)
  }
  const list = assemblePrimitives(context, range)
  cache.set(key, { start, end, list })
  return list
}
