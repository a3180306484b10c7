// The commands that wrote the drawing buffer since its color was last cleared, which `explainPixel` replays.
//
// An entry refers to the immutable state that the device was given, and copies only the uniform words. Buffers and
// textures are not copied, so a draw can be replayed only while they are unchanged.

import { containsRect, type Rect } from '../../base/values.ts'
import type { PrimitiveRange } from '../../device/buffer/primitive-list.ts'
import type { DrawState } from '../../device/draw/draw-state.ts'
import type { ClearOptions } from '../../device/pass/clear.ts'
import type { Framebuffer } from '../../device/pass/framebuffer.ts'
import type { ApiCall } from '../core/context-base.ts'
import type { Attachment } from '../framebuffer/framebuffer.ts'
import type { Aspect } from '../framebuffer/renderbuffer.ts'
import type { Executable } from '../program/executable.ts'

export interface DrawEntry {
  readonly kind: 'draw'
  readonly call: ApiCall
  readonly drawId: number
  readonly program: WebGLProgram
  readonly executable: Executable
  readonly state: DrawState
  readonly range: PrimitiveRange
  readonly baseVertex: number
  readonly instanceCount: number
  /** The device's `time`. */
  readonly time: number
  /** The journal assigns these two: the index among the frame's draw calls, and that of the first uniform word. */
  index: number
  wordOffset: number
}

export interface ClearEntry {
  readonly kind: 'clear'
  readonly call: ApiCall
  readonly framebuffer: Framebuffer
  readonly options: ClearOptions
}

export interface BlitEntry {
  readonly kind: 'blit'
  readonly call: ApiCall
  readonly aspect: Aspect
  readonly framebuffer: WebGLFramebuffer
  readonly source: Attachment
  readonly sourceRect: Rect
  readonly destinationRect: Rect
  /** The pixels that it writes. */
  readonly scissor: Rect
}

export type TestedAspect = Exclude<Aspect, 'color'>
export type JournalEntry =
  DrawEntry | ClearEntry | BlitEntry | { readonly kind: 'invalidate'; readonly aspect: TestedAspect }

/** Depth and stencil of a new or invalidated drawing buffer. */
export const INITIAL_VALUES = { depth: 1, stencil: 0 } as const

// Past one of these limits, the journal drops its entries and continues. Entries keep their textures from being
// collected, so few frames may accumulate on a canvas that is never cleared.
export const MAX_UNCLEARED_FRAMES = 8
export const MAX_ENTRIES = 1 << 15
const MAX_UNIFORM_WORDS = 1 << 22

/** The mask of the color channels that a clear or a draw leaves as they are, and the mask of those that it writes. */
export function splitColorMask({ colors: [view] }: Framebuffer, colorMask = 15): [kept: number, written: number] {
  return view ? [view.format.channelMask & ~colorMask, view.format.channelMask & colorMask] : [15, 0]
}

/** How much of each pixel's `aspect` a clear replaces. */
export function getClearExtent({ framebuffer, options }: ClearEntry, aspect: Aspect): 'none' | 'partial' | 'full' {
  if (aspect === 'color') {
    const [kept, written] = splitColorMask(framebuffer, options.colorMasks?.[0])
    return !options.colors?.[0] || !written ? 'none' : kept ? 'partial' : 'full'
  }
  if (!framebuffer[aspect] || options[aspect] === undefined) return 'none'
  return aspect === 'depth' || options.stencilMask === 255 ? 'full' : 'partial'
}

/** Whether the draw may change `aspect`. */
export function writesAspect({ framebuffer, pipeline }: DrawState, aspect: Aspect): boolean {
  if (pipeline.rasterizerDiscard) return false
  if (aspect === 'color') return splitColorMask(framebuffer, pipeline.targets[0]?.colorMask)[1] !== 0
  return framebuffer[aspect] !== null && (aspect === 'depth' ? pipeline.depthWrite : pipeline.stencil !== null)
}

const isUnscissored = ({ framebuffer, options }: ClearEntry): boolean =>
  !options.scissor || containsRect(options.scissor, framebuffer.area)

export class FrameJournal {
  entries: JournalEntry[] = []
  /** The value of every pixel before the first entry, or null if pixels may differ. */
  baseValues: Readonly<Record<TestedAspect, number | null>> = INITIAL_VALUES
  /** Whether entries of this frame were dropped. */
  isTruncated = false
  /** Gets each entry as it is added, which for a draw is before the device gets it. */
  listener: ((entry: JournalEntry) => void) | null = null
  private words = new Int32Array(0)
  private wordCount = 0
  private endedFrameCount = 0
  private isFrameEnded = false
  private drawCallCount = 0
  private lastDrawCall: ApiCall | null = null

  /** For a drawing buffer that has its initial contents. */
  reset(): void {
    this.startFrame(INITIAL_VALUES)
  }

  /** Called when the drawing buffer is read or presented. */
  markFrameEnd(): void {
    this.isFrameEnded = true
  }

  getUniformWords({ wordOffset, executable }: DrawEntry): Int32Array {
    return this.words.subarray(wordOffset, wordOffset + executable.uniformWords.length)
  }

  addDraw(entry: DrawEntry): void {
    const { uniformWords } = entry.executable
    this.reserve(uniformWords.length)
    if (entry.call !== this.lastDrawCall) this.drawCallCount++
    this.lastDrawCall = entry.call
    entry.index = this.drawCallCount - 1
    entry.wordOffset = this.wordCount
    this.words.set(uniformWords, this.wordCount)
    this.wordCount += uniformWords.length
    this.append(entry)
  }

  addClear(entry: ClearEntry): void {
    if (getClearExtent(entry, 'color') === 'full' && isUnscissored(entry)) {
      // The entry ends the search for the aspects that it clears.
      this.entries.push(entry)
      this.startFrame(this.findFinalValues())
    }
    this.add(entry)
  }

  add(entry: Exclude<JournalEntry, DrawEntry>): void {
    this.reserve(0)
    this.append(entry)
  }

  private append(entry: JournalEntry): void {
    this.entries.push(entry)
    this.listener?.(entry)
  }

  /** Makes space for one entry with `wordCount` uniform words. */
  private reserve(wordCount: number): void {
    if (this.isFrameEnded) this.endedFrameCount++
    this.isFrameEnded = false
    const isFull = this.entries.length === MAX_ENTRIES || this.wordCount + wordCount > MAX_UNIFORM_WORDS
    if (isFull || this.endedFrameCount === MAX_UNCLEARED_FRAMES) {
      this.dropEntries(this.findFinalValues())
      this.isTruncated = true
    }
    if (this.wordCount + wordCount <= this.words.length) return
    const words = new Int32Array(Math.min(2 * (this.wordCount + wordCount), MAX_UNIFORM_WORDS))
    words.set(this.words)
    this.words = words
  }

  private startFrame(baseValues: FrameJournal['baseValues']): void {
    this.dropEntries(baseValues)
    this.isTruncated = false
    this.drawCallCount = 0
  }

  private dropEntries(baseValues: FrameJournal['baseValues']): void {
    this.entries = []
    this.wordCount = this.endedFrameCount = 0
    this.isFrameEnded = false
    this.baseValues = baseValues
  }

  private findFinalValues(): FrameJournal['baseValues'] {
    return { depth: this.findFinalValue('depth'), stencil: this.findFinalValue('stencil') }
  }

  /** The value of every pixel after the last entry, or null if pixels may differ. */
  private findFinalValue(aspect: TestedAspect): number | null {
    for (let index = this.entries.length - 1; index >= 0; index--) {
      const entry = this.entries[index]
      if (entry.kind === 'draw') {
        if (writesAspect(entry.state, aspect)) return null
      } else if (entry.kind === 'clear') {
        const extent = getClearExtent(entry, aspect)
        if (extent !== 'none')
          return extent === 'full' && isUnscissored(entry) ? (entry.options[aspect] as number) : null
      } else if (entry.aspect === aspect) return entry.kind === 'blit' ? null : INITIAL_VALUES[aspect]
    }
    return this.baseValues[aspect]
  }
}
