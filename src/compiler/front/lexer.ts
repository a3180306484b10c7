import { getOrCreate } from '../../base/get-or-create.ts'
import { ShaderError } from './diagnostic.ts'
import { LIMITS } from './limits.ts'
import type { Position, SourceFile, SourceRange, Token, TokenKind } from './token.ts'

const SPLICE = /\\[ \t]*(?:\r\n?|\n)/y
const LINE_END = /(?<!\\)\r|(?<!\\|\\\r)\n|$/g
/**
 * `LINE_END` for text that was not valid UTF-8. In Shift-JIS, GBK and Big5 the second byte of a character can be 0x5C,
 * so a backslash directly after a non-ASCII character does not continue a comment.
 */
const LEGACY_LINE_END = /(?<!(?<![\x80-\uFFFF])\\)\r|(?<!(?<![\x80-\uFFFF])\\\r?)\n|$/g
const NAME = /\w+/y
const NUMBER = /0[xX]\w*|[\d.](?:[eE][+-]|[\w.])*/y
/** The group is empty if the string is never closed. */
const STRING = /"(?:[^"\\\r\n]|\\.){0,65536}("?)/y
const SYMBOL = /<<=|>>=|\.\.\.|\+\+|--|&&|\|\||\^\^|<<|>>|##|::|[-+*/%&|^<>=!]=?|[(){}[\],;:.?~#]/y

/** Replaces the Unicode dashes and spaces of text pasted from web pages with ASCII. Preserves offsets. */
export function normalizeTypography(text: string): string {
  return text
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replace(/[\u00A0\u00AD\u2000-\u200D\u2028\u2029\u202F\u205F\u2060\u3000\uFEFF]/g, ' ')
}

const isDigit = (code: number) => code >= 48 && code <= 57
const isLetter = (code: number) => ((code | 32) >= 97 && (code | 32) <= 122) || code === 95

function getTokenKind(text: string, index: number): 'name' | 'number' | 'string' | 'symbol' {
  const code = text.charCodeAt(index)
  if (isLetter(code)) return 'name'
  if (isDigit(code) || (text[index] === '.' && isDigit(text.charCodeAt(index + 1)))) return 'number'
  return text[index] === '"' ? 'string' : 'symbol'
}

const PATTERNS = { name: NAME, number: NUMBER, string: STRING, symbol: SYMBOL }

/** Returns the end index of a match of `pattern` from `index`, or 0 if there is none. */
function findMatchEnd(pattern: RegExp, text: string, index: number): number {
  pattern.lastIndex = index
  return pattern.test(text) ? pattern.lastIndex : 0
}

function isStringTerminated(text: string, index: number): boolean {
  STRING.lastIndex = index
  return STRING.exec(text)?.[1] === '"'
}

/** Returns the end index of the block comment that starts at `index`. */
function findCommentEnd(text: string, index: number, position: Position): number {
  const close = text.indexOf('*/', index + 2)
  if (close < 0) throw new ShaderError('shader-syntax', position, 'this comment is never closed', "Add '*/'.")
  return close + 2
}

function scan(file: SourceFile, start: number, end: number): Token[] {
  const text = normalizeTypography(file.text.slice(start, end))
  const lineEnd = text.includes('\uFFFD') ? LEGACY_LINE_END : LINE_END
  const tokens: Token[] = []
  let hasLeadingSpace = true
  let startsLine = true
  for (let index = 0; index < text.length; ) {
    const char = text[index]
    if (char <= ' ') {
      if (char === '\n' || char === '\r') startsLine = true
      hasLeadingSpace = true
      index++
    } else if (char === '/' && text[index + 1] === '/') {
      index = findMatchEnd(lineEnd, text, index)
      hasLeadingSpace = startsLine = true
    } else if (char === '/' && text[index + 1] === '*') {
      index = findCommentEnd(text, index, { file, offset: start + index })
      hasLeadingSpace = true
    } else if (char === '\\' && findMatchEnd(SPLICE, text, index)) {
      index = SPLICE.lastIndex
    } else {
      const expected = getTokenKind(text, index)
      const matchEnd = findMatchEnd(PATTERNS[expected], text, index)
      const kind: TokenKind =
        matchEnd && (expected !== 'string' || isStringTerminated(text, index)) ? expected : 'invalid'
      const tokenEnd = matchEnd || index + String.fromCodePoint(text.codePointAt(index) ?? 0).length
      const offset = start + index
      const lexeme = kind === 'string' ? file.text.slice(offset, start + tokenEnd) : text.slice(index, tokenEnd)
      const previous = tokens[tokens.length - 1]
      // Two names or numbers can be adjacent only after a line splice, which joins them.
      if (!hasLeadingSpace && isWord(kind) && isWord(previous.kind) && char !== '.') {
        tokens[tokens.length - 1] = { ...previous, text: previous.text + lexeme }
      } else tokens.push({ kind, text: lexeme, file, offset, hasLeadingSpace, startsLine })
      hasLeadingSpace = startsLine = false
      index = tokenEnd
    }
  }
  return tokens
}

const CONTINUATION = /\\(?:\r\n?|\n)/g
const STRICT_LINE_END = /[\r\n]|$/g
const STRICT_PATTERNS = {
  ...PATTERNS,
  string: /(?!)/y,
  symbol: /<<=|>>=|\+\+|--|&&|\|\||\^\^|<<|>>|[-+*/%&|^<>=!]=?|[(){}[\],;:.?~#]/y,
}

/** Scans by GLSL ES's rules, where a line continuation may split any token or comment delimiter. */
function scanStrictly(file: SourceFile): Token[] {
  const continuations = [...file.text.matchAll(CONTINUATION)]
  const text = file.text.replace(CONTINUATION, '')
  let passedCount = 0
  let removedLength = 0
  /** Maps ascending indices of `text` to offsets in the file. */
  const toOffset = (index: number) => {
    while (passedCount < continuations.length && continuations[passedCount].index <= index + removedLength)
      removedLength += continuations[passedCount++][0].length
    return index + removedLength
  }
  const tokens: Token[] = []
  let hasLeadingSpace = true
  let startsLine = true
  for (let index = 0; index < text.length; ) {
    const code = text.charCodeAt(index)
    if (code === 32 || (code >= 9 && code <= 13)) {
      if (code === 10 || code === 13) startsLine = true
      hasLeadingSpace = true
      index++
    } else if (code === 47 && text[index + 1] === '/') {
      index = findMatchEnd(STRICT_LINE_END, text, index)
      hasLeadingSpace = startsLine = true
    } else if (code === 47 && text[index + 1] === '*') {
      index = findCommentEnd(text, index, { file, offset: toOffset(index) })
      hasLeadingSpace = true
    } else {
      const expected = getTokenKind(text, index)
      const matchEnd = findMatchEnd(STRICT_PATTERNS[expected], text, index)
      const tokenEnd = matchEnd || index + 1
      const kind = matchEnd ? expected : 'invalid'
      tokens.push({
        kind,
        text: text.slice(index, tokenEnd),
        file,
        offset: toOffset(index),
        hasLeadingSpace,
        startsLine,
      })
      hasLeadingSpace = startsLine = false
      index = tokenEnd
    }
  }
  return tokens
}

const isWord = (kind: TokenKind) => kind === 'name' || kind === 'number'

const tokenCache = new WeakMap<SourceFile, Token[]>()

/** Splits source into tokens, dropping comments. Only an unclosed comment is an error at this stage. */
export function tokenize({ file, start = 0, end = file.text.length }: SourceRange): readonly Token[] {
  if (file.text.length > LIMITS.sourceLength) {
    const reason = `the source has ${file.text.length} characters, and the limit is ${LIMITS.sourceLength}`
    throw new ShaderError('shader-limit', { file, offset: 0 }, reason, 'Check that this file is a shader.')
  }
  if (file.isStrict) return scanStrictly(file)
  if (start > 0 || end < file.text.length) return scan(file, start, end)
  return getOrCreate(tokenCache, file, () => scan(file, start, end))
}

/** Joins `tokens` into text, with one space wherever the source had whitespace. */
export function stringifyTokens(tokens: readonly Token[]): string {
  return tokens.map((token, i) => (i > 0 && token.hasLeadingSpace ? ` ${token.text}` : token.text)).join('')
}
