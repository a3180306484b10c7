// Runs draws with the core's observer hooks enabled, and reports each fragment batch while its registers are valid.

import type { LookupReport } from '../../base/reports.ts'
import type { DeviceContext } from '../context.ts'
import type { DrawState } from '../draw/draw-state.ts'
import { withAllocator } from '../memory/linear-allocator.ts'
import type { Task } from '../task.ts'
import { ControlWord } from '../threads/control.ts'
import { JOB_KINDS } from '../threads/core-instance.ts'
import { CoreMemory } from './core-memory.ts'
import { FragmentBatch } from './fragment-batch.ts'
import { LookupBatch, type TextureUnitInfo } from './lookup-batch.ts'

/** The batches are valid only during the call. `Call` is the front end's description of a draw. */
export interface DrawObserver<Call> {
  /** Called for each texture lookup of a batch, before `onBatch`. */
  onLookups(lookups: LookupBatch): void
  onBatch(batch: FragmentBatch, call: Call): void
}

/** `textures` is in the order of the state's. */
type DescribeState<Call> = (state: DrawState) => { call: Call; textures: readonly Omit<TextureUnitInfo, 'binding'>[] }

/** `draw` records and runs the commands. No others may be pending, and no two calls may share an encoded pipeline. */
export function observeDraws<Call>(
  { heap, pool, commands }: DeviceContext,
  describeState: DescribeState<Call>,
  observer: DrawObserver<Call>,
  draw: () => Task,
): Task {
  const { instance } = pool
  const callsByPipeline = new Map<number, Call>()
  const units = new Map<number, TextureUnitInfo>()
  return withAllocator(heap, function* (allocator) {
    const memory = new CoreMemory(instance, allocator)
    commands.onStateEncoded = (state, encoded) => {
      const { call, textures } = describeState(state)
      callsByPipeline.set(encoded.pipelineAddress, call)
      for (const [index, binding] of (state.textures ?? []).entries())
        units.set(encoded.units[index].address, { ...textures[index], binding })
    }
    instance.observer = {
      onLookup(unit, lookup, coordinates, extras, result, quadCount) {
        if (JOB_KINDS[instance.control[ControlWord.kind]] !== 'renderTile') return
        const call = { unit, lookup, coordinates, extras, result, quadCount }
        observer.onLookups(new LookupBatch(memory, units.get(unit) as TextureUnitInfo, call))
      },
      onBatch(packetAddress, quadsAddress, endAddress) {
        const batch = new FragmentBatch(memory, packetAddress, quadsAddress, endAddress)
        observer.onBatch(batch, callsByPipeline.get(batch.pipelineAddress) as Call)
      },
    }
    instance.exports.setObserved(1)
    try {
      yield* draw()
    } finally {
      instance.exports.setObserved(0)
      instance.observer = commands.onStateEncoded = undefined
    }
  })
}

/**
 * Calls `onFragment` for each fragment that writes the pixel (`x`, `y`). The render area must be that pixel, so that
 * every shaded quad contains it in the same lane.
 */
export function createPixelObserver<Call>(
  x: number,
  y: number,
  onFragment: (batch: FragmentBatch, lane: number, lookups: LookupReport[], call: Call) => void,
): DrawObserver<Call> {
  const laneInQuad = (x & 1) + 2 * (y & 1)
  /** The lookups of the current batch, indexed by quad. */
  let pendingLookups: LookupReport[][] = []
  return {
    onLookups(lookups) {
      for (let quad = 0; quad < lookups.laneCount / 4; quad++) {
        pendingLookups[quad] ??= []
        pendingLookups[quad].push(lookups.createReport(4 * quad + laneInQuad))
      }
    },
    onBatch(batch, call) {
      for (let lane = laneInQuad; lane < batch.laneCount; lane += 4)
        if (batch.getCoverage(lane)) onFragment(batch, lane, pendingLookups[lane >> 2] ?? [], call)
      pendingLookups = []
    },
  }
}
