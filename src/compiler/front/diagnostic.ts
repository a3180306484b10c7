import { formatSuggestion } from '../../base/check.ts'
import { TexelithError } from '../../base/error.ts'
import type { Position, SourceFile, Token } from './token.ts'

/** A source location; `line` and `column` start at 1. */
export interface Location {
  readonly file: string
  readonly line: number
  readonly column: number
  readonly sourceLine: string
}

const LINE_BREAK = /\r\n?|\n/g
/** The maximum number of characters shown on each side of the caret. */
const EXCERPT_RADIUS = 70

const lineStartsByFile = new WeakMap<SourceFile, number[]>()

function getLineStarts(file: SourceFile): number[] {
  let starts = lineStartsByFile.get(file)
  if (!starts) {
    starts = [file.text.startsWith('\uFEFF') ? 1 : 0]
    for (const match of file.text.matchAll(LINE_BREAK)) starts.push(match.index + match[0].length)
    lineStartsByFile.set(file, starts)
  }
  return starts
}

/** Converts `offset` to a line and a column. */
export function getLocation({ file, offset }: Position): Location {
  const starts = getLineStarts(file)
  let low = 0
  for (let high = starts.length; high - low > 1; ) {
    const middle = (low + high) >> 1
    if (starts[middle] <= offset) low = middle
    else high = middle
  }
  const sourceLine = file.text.slice(starts[low], starts[low + 1]).trimEnd()
  return { file: file.name, line: low + 1, column: Math.max(offset - starts[low], 0) + 1, sourceLine }
}

function formatExcerpt({ line, column, sourceLine }: Location): string {
  const from = Math.max(0, column - 1 - EXCERPT_RADIUS)
  const to = column + EXCERPT_RADIUS
  const before = (from > 0 ? '...' : '') + sourceLine.slice(from, column - 1).padEnd(column - 1 - from)
  const after = sourceLine.slice(column - 1, to) + (to < sourceLine.length ? '...' : '')
  const visibleText = (before + after).replace(/\p{Cc}/gu, ' ').trimEnd()
  return `  ${line} | ${visibleText}\n  ${' '.repeat(String(line).length)} | ${' '.repeat(before.length)}^`
}

/**
 * `shader-syntax`: invalid syntax. `shader-type`: an invalid name or type. `shader-include`: a missing file.
 * `shader-unsupported`: valid, but not implemented. `shader-limit`: too large, too deeply nested or recursive.
 */
export type ShaderErrorCode = 'shader-syntax' | 'shader-type' | 'shader-include' | 'shader-unsupported' | 'shader-limit'

/** An error in shader source. The message shows the location, the source line with a caret, and a hint. */
export class ShaderError extends TexelithError implements Location {
  readonly file: string
  readonly line: number
  readonly column: number
  readonly sourceLine: string
  /** The error description, without the location. */
  readonly reason: string
  readonly hint: string | undefined

  constructor(code: ShaderErrorCode, position: Position, reason: string, hint?: string) {
    const location = getLocation(position)
    const heading = `${location.file}:${location.line}:${location.column}: ${reason}`
    super(code, `${heading}\n${formatExcerpt(location)}${hint ? `\n  hint: ${hint}` : ''}`)
    this.file = location.file
    this.line = location.line
    this.column = location.column
    this.sourceLine = location.sourceLine
    this.reason = reason
    this.hint = hint
  }
}

/** Throws a `shader-type` error. */
export function throwTypeError(position: Position, reason: string, hint?: string): never {
  throw new ShaderError('shader-type', position, reason, hint)
}

/** Throws the error of strict validation for a rule that `token` violates. */
export function throwViolation(token: Token, reason: string): never {
  throw new ShaderError('shader-type', token, `'${token.text}' : ${reason}`)
}

/** Throws a `shader-unsupported` error that names `feature`. */
export function throwUnsupported(position: Position, feature: string, hint?: string): never {
  throw new ShaderError('shader-unsupported', position, `${feature} is not supported`, hint)
}

/** Returns a hint with the entry of `knownNames` that is most similar to `word`, or `fallback`. */
export function suggestIdentifier(word: string, knownNames: Iterable<string>, fallback: string): string {
  // Exclude short names, which are substrings of many identifiers by chance.
  const candidates = [...knownNames].filter((name) => 2 * name.length > word.length)
  return formatSuggestion(word, candidates).trim() || fallback
}
