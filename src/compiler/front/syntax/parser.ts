import { Cursor } from '../cursor.ts'
import { ShaderError } from '../diagnostic.ts'
import type { Dialect } from '../dialect.ts'
import { LIMITS } from '../limits.ts'
import type { Position, Token } from '../token.ts'

/** A cursor with the parser's state: the dialect, the user-defined type names and the nesting depth. */
export class Parser extends Cursor {
  readonly dialect: Dialect
  readonly isHlsl: boolean
  readonly isStrict: boolean
  /** Structs and typedefs seen so far. */
  readonly userTypes: Set<string>
  /** The default matrix layout of uniform blocks, which `layout(row_major) uniform;` sets. */
  isRowMajor = false
  private readonly mutableTokens: Token[]
  private depth = 0

  constructor(tokens: readonly Token[], origin: Position, dialect: Dialect, userTypes = new Set<string>()) {
    const mutableTokens = tokens.slice()
    super(mutableTokens, origin)
    this.mutableTokens = mutableTokens
    this.dialect = dialect
    this.isHlsl = dialect.name === 'hlsl'
    this.isStrict = dialect.keywords !== undefined
    this.userTypes = userTypes
  }

  isType(lookahead = 0): boolean {
    const { text } = this.peek(lookahead)
    return this.dialect.types.has(text) || this.userTypes.has(text)
  }

  /** Unless the dialect is strict, a qualifier is a keyword only if another identifier follows it. */
  isQualifier(): boolean {
    if (this.isStrict) return this.dialect.qualifiers.has(this.peek().text)
    if (!this.isHlsl && this.is('layout')) return this.is('(', 1)
    return this.dialect.qualifiers.has(this.peek().text) && this.peek(1).kind === 'name'
  }

  /** Runs a recursive `rule`, and enforces `LIMITS.nesting`. */
  withNesting<Result>(rule: (parser: Parser) => Result): Result {
    if (++this.depth > LIMITS.nesting) {
      const reason = `the code is nested more than ${LIMITS.nesting} deep`
      throw new ShaderError('shader-limit', this.peek(), reason, 'Move the inner parts into variables or functions.')
    }
    const result = rule(this)
    this.depth--
    return result
  }

  /** Consumes a closing `>`, splitting `>=` or `>>` if necessary. */
  acceptClosingAngle(): boolean {
    const token = this.peek()
    if (token.text.length < 2 || token.text[0] !== '>') return this.accept('>')
    this.mutableTokens[this.index] = { ...token, text: token.text.slice(1) }
    return true
  }

  /** Consumes a `;`. A missing one is reported at the end of the previous token, not on the next line. */
  expectSemicolon(): void {
    if (this.accept(';')) return
    const last = this.peek(-1)
    const next = this.peek()
    if (!next.startsLine || next.kind === 'invalid')
      this.throwUnexpected("';'", 'Check for a missing operator, comma or bracket.')
    const position = { file: last.file, offset: last.offset + last.text.length }
    throw new ShaderError('shader-syntax', position, `expected ';' after '${last.text}'`, "End the statement with ';'.")
  }

  /** Parses a comma-separated list, up to and including `close`. */
  parseList<Item>(close: string, parseItem: (parser: Parser) => Item): Item[] {
    const items: Item[] = []
    while (!this.accept(close)) {
      if (items.length > 0 && !this.accept(','))
        this.throwUnexpected(`',' or '${close}'`, 'Check that the brackets pair up.')
      if (close === '}' && this.accept(close)) break
      items.push(parseItem(this))
    }
    return items
  }

  /** Parses the items between `{` and the matching `}`. */
  parseBlock<Item>(parseItem: (parser: Parser) => Item): Item[] {
    const open = this.expect('{')
    const items: Item[] = []
    while (!this.accept('}')) {
      if (this.isAtEnd)
        throw new ShaderError('shader-syntax', open, "this '{' is never closed", "Add the matching '}'.")
      items.push(this.withNesting(parseItem))
    }
    return items
  }

  /** Returns the lookahead distance of the first token, from `lookahead` on, that is not part of `[...]`. */
  skipBrackets(lookahead: number): number {
    let index = lookahead
    // Array sizes are short; the limit prevents quadratic rescanning of nested subscripts.
    for (let depth = 0; (depth > 0 || this.is('[', index)) && index < lookahead + LIMITS.nesting; index++) {
      depth += Number(this.is('[', index)) - Number(this.is(']', index))
    }
    return index
  }
}
