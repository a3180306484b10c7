import type { Cursor } from '../cursor.ts'
import { getLocation, ShaderError } from '../diagnostic.ts'
import { stringifyTokens, tokenize } from '../lexer.ts'
import { LIMITS } from '../limits.ts'
import type { Position, Token } from '../token.ts'

export interface Macro {
  /** Absent for an object-like macro. A final `__VA_ARGS__` receives all remaining arguments. */
  readonly parameters?: readonly string[]
  readonly body: readonly Token[]
}

/** An expansion being rescanned. `macro` is disabled until all of `tokens` are consumed. */
interface Frame {
  readonly tokens: readonly Token[]
  readonly macro?: Macro
  index: number
}

export const VARIADIC_PARAMETER = '__VA_ARGS__'

function relocateToken({ kind, text, hasLeadingSpace }: Token, { file, offset }: Position): Token {
  return { kind, text, file, offset, hasLeadingSpace, startsLine: false }
}

/** Tokenizes `text`, and sets the source position of every token. */
export function tokenizeAt(text: string, position: Position): Token[] {
  return tokenize({ file: { name: position.file.name, text } }).map((token) => relocateToken(token, position))
}

function expectsMacroName(tokens: readonly Token[]): boolean {
  return tokens.at(tokens.at(-1)?.text === '(' ? -2 : -1)?.text === 'defined'
}

/** The macro table, and expansion by C's rules. */
export class Macros {
  /** The offset that `#line` adds to `__LINE__`. */
  lineOffset = 0
  /** The value of `__FILE__`. */
  fileNumber = 0
  private readonly table = new Map<string, Macro>()
  private readonly active = new Set<Macro>()
  /** Macro names found inside their own expansion, which are never expanded again. */
  private readonly nonExpandable = new Set<Token>()
  private tokenCount = 0
  private depth = 0
  private isInCondition = false

  has(name: string): boolean {
    return this.table.has(name) || name === '__LINE__' || name === '__FILE__'
  }

  get(name: string): Macro | undefined {
    return this.table.get(name)
  }

  set(name: string, body: readonly Token[]): void {
    this.table.set(name, { body })
  }

  delete(name: string): void {
    this.table.delete(name)
  }

  /** Parses the operands of `#define`. */
  define(line: Cursor): void {
    const name = line.expectKind('name', 'a macro name')
    let parameters: string[] | undefined
    if (!line.peek().hasLeadingSpace && line.accept('(')) {
      parameters = []
      while (!line.accept(')')) {
        if (parameters.length > 0) line.expect(',')
        parameters.push(line.accept('...') ? VARIADIC_PARAMETER : line.expectKind('name', 'a parameter name').text)
      }
    }
    this.table.set(name.text, { parameters, body: line.tokens.slice(line.index) })
  }

  /** Charges `count` tokens against `LIMITS.tokens`, which bounds exponential macro and include expansion. */
  chargeBudget(count: number, position: Position): void {
    this.tokenCount += count
    if (this.tokenCount <= LIMITS.tokens) return
    const reason = `the source expands to more than ${LIMITS.tokens} tokens`
    throw new ShaderError('shader-limit', position, reason, 'Look for macros or includes that each use the next twice.')
  }

  /** Appends the expansion of `tokens` to `output`. */
  expand(tokens: readonly Token[], output: Token[] = []): Token[] {
    if (++this.depth > LIMITS.nesting) {
      const reason = `macro calls are nested more than ${LIMITS.nesting} deep`
      throw new ShaderError('shader-limit', tokens[0], reason, 'Name the inner results with variables.')
    }
    const frames: Frame[] = [{ tokens, index: 0 }]
    for (let token = this.take(frames); token; token = this.take(frames)) {
      const macro = token.kind === 'name' && !this.nonExpandable.has(token) ? this.table.get(token.text) : undefined
      if (this.isInCondition && expectsMacroName(output)) output.push(token)
      else if (!macro) output.push(this.expandBuiltIn(token))
      else if (this.active.has(macro)) output.push(this.markNonExpandable(token))
      else if (macro.parameters && this.peek(frames)?.text !== '(') output.push(token)
      else {
        const args = macro.parameters ? this.takeArguments(frames, token, macro.parameters) : []
        // In GLSL ES, `__LINE__` in a replacement list is the line of the invocation's last token.
        const frame = frames[frames.length - 1]
        const position = macro.parameters && token.file.isStrict ? frame.tokens[frame.index - 1] : token
        frames.push({ tokens: this.substitute(macro, args, position), macro, index: 0 })
        this.active.add(macro)
      }
    }
    this.depth--
    return output
  }

  /** Expands all but the operands of `defined`. */
  expandCondition(tokens: readonly Token[]): Token[] {
    this.isInCondition = true
    const expanded = this.expand(tokens)
    this.isInCondition = false
    return expanded
  }

  private expandBuiltIn(token: Token): Token {
    if (token.text === '__LINE__')
      return { ...token, kind: 'number', text: `${getLocation(token).line + this.lineOffset}` }
    return token.text === '__FILE__' ? { ...token, kind: 'number', text: `${this.fileNumber}` } : token
  }

  private markNonExpandable(token: Token): Token {
    const copy = relocateToken(token, token)
    this.nonExpandable.add(copy)
    return copy
  }

  private peek(frames: Frame[]): Token | undefined {
    while (frames.length > 0) {
      const { tokens, index, macro } = frames[frames.length - 1]
      if (index < tokens.length) return tokens[index]
      if (macro) this.active.delete(macro)
      frames.pop()
    }
    return undefined
  }

  private take(frames: Frame[]): Token | undefined {
    const token = this.peek(frames)
    if (token) frames[frames.length - 1].index++
    return token
  }

  private takeArguments(frames: Frame[], name: Token, parameters: readonly string[]): Token[][] {
    const isVariadic = parameters.at(-1) === VARIADIC_PARAMETER
    const args: Token[][] = [[]]
    this.take(frames)
    for (let depth = 0; ; ) {
      const token = this.take(frames)
      if (!token)
        throw new ShaderError('shader-syntax', name, `this call of '${name.text}' is never closed`, "Add ')'.")
      this.chargeBudget(1, name)
      if (token.text === '(') depth++
      if (token.text === ')' && depth-- === 0) break
      if (token.text === ',' && depth === 0 && !(isVariadic && args.length === parameters.length)) args.push([])
      else args[args.length - 1].push(token)
    }
    if (parameters.length === 0 && args.length === 1 && args[0].length === 0) return []
    if (isVariadic && args.length === parameters.length - 1) args.push([])
    if (args.length === parameters.length) return args
    const reason = `the macro '${name.text}' takes ${parameters.length} arguments, not ${args.length}`
    throw new ShaderError('shader-syntax', name, reason, `It is defined as ${name.text}(${parameters.join(', ')}).`)
  }

  private substitute({ parameters = [], body }: Macro, args: readonly Token[][], invocation: Token): Token[] {
    const result: Token[] = []
    const expanded: Token[][] = []
    let isLeftEmpty = true
    this.chargeBudget(body.length * (1 + (parameters.length >> 4)) + 1, invocation)
    for (let i = 0; i < body.length; i++) {
      if (body[i].text === '##') continue
      const pastes: boolean = body[i - 1]?.text === '##' && !isLeftEmpty
      const stringifiedIndex = body[i].text === '#' ? parameters.indexOf(body[i + 1]?.text) : -1
      const parameterIndex = parameters.indexOf(body[i].text)
      let replacement: Token[]
      if (stringifiedIndex >= 0) {
        replacement = [
          {
            ...relocateToken(body[i++], invocation),
            kind: 'string',
            text: JSON.stringify(stringifyTokens(args[stringifiedIndex])),
          },
        ]
        this.chargeBudget(replacement[0].text.length, invocation)
      } else if (parameterIndex < 0) replacement = [relocateToken(body[i], invocation)]
      else if (args[parameterIndex].length === 0 || body[i - 1]?.text === '##' || body[i + 1]?.text === '##')
        replacement = args[parameterIndex]
      else replacement = expanded[parameterIndex] ??= this.expand(args[parameterIndex])
      this.chargeBudget(replacement.length, invocation)
      isLeftEmpty = replacement.length === 0 && !pastes
      if (pastes && replacement.length > 0) replacement = this.paste(result.splice(-1)[0], replacement, invocation)
      for (const token of replacement) result.push(token)
    }
    return result
  }

  /** A paste that does not form one token, as in `name##.xy`, yields both tokens, as in other shader compilers. */
  private paste(left: Token, right: readonly Token[], invocation: Token): Token[] {
    const text = left.text + right[0].text
    this.chargeBudget(text.length, invocation)
    return text === '/*' ? [left, ...right] : tokenizeAt(text, invocation).concat(right.slice(1))
  }
}
