/** Source text. Tokens are cached by object identity, so reuse the object for text that is compiled often. */
export interface SourceFile {
  readonly name: string
  readonly text: string
  /**
   * Only GLSL ES's characters and operators form tokens: any other character, a quote too, is an `invalid` token. The
   * tokens are not cached, so a syntax tree does not retain those of skipped blocks.
   */
  readonly isStrict?: boolean
}

/** A range of a file, such as one CGPROGRAM block. Errors report line numbers relative to the file. */
export interface SourceRange {
  readonly file: SourceFile
  readonly start?: number
  readonly end?: number
}

/** A position in a source file. */
export interface Position {
  readonly file: SourceFile
  readonly offset: number
}

/**
 * `number` is a preprocessing number (`1.5f`, `0x1F`, `2D`); `invalid` is an unknown character or an unclosed string.
 */
export type TokenKind = 'name' | 'number' | 'string' | 'symbol' | 'invalid' | 'end'

/** A lexical token. A token from a macro expansion has the position of the macro invocation. */
export interface Token extends Position {
  readonly kind: TokenKind
  /** The lexeme; a string includes its quotes. */
  readonly text: string
  /** Whitespace or a comment immediately precedes the token. */
  readonly hasLeadingSpace: boolean
  /** No other token comes before it on its line. */
  readonly startsLine: boolean
}

/** The contents of a string token. */
export function unquote(token: Token): string {
  return token.text.slice(1, -1)
}
