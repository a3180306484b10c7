import { Cursor } from '../cursor.ts'
import { getLocation, ShaderError } from '../diagnostic.ts'
import type { Preprocessed, PreprocessOptions } from '../interface.ts'
import { stringifyTokens, tokenize } from '../lexer.ts'
import { LIMITS } from '../limits.ts'
import { type SourceFile, type SourceRange, type Token, unquote } from '../token.ts'
import { evaluateCondition } from './condition.ts'
import { Macros, tokenizeAt } from './macros.ts'

/** One `#if` and its branches. */
export interface Conditional {
  readonly token: Token
  /** The current branch is being compiled. */
  isActive: boolean
  /** No later branch can be active. */
  isResolved: boolean
  hasElse: boolean
}

/** The C preprocessor, with the leniency of the effect compilers. */
export class Preprocessor {
  readonly output: Token[] = []
  readonly directives: Token[][] = []
  readonly macros = new Macros()
  private readonly findInclude: PreprocessOptions['include']
  private readonly includeStack: string[] = []
  private readonly includedOnce = new Set<string>()
  /** Tokens are buffered until the macro table changes, so that a macro's arguments can span an `#if`. */
  private pending: Token[] = []

  constructor(findInclude?: PreprocessOptions['include']) {
    this.findInclude = findInclude
  }

  read(range: SourceRange, tokens = tokenize(range)): void {
    const conditionals: Conditional[] = []
    this.macros.chargeBudget(tokens.length + 1, { file: range.file, offset: range.start ?? 0 })
    this.includeStack.push(range.file.name)
    let isActive = true
    for (let i = 0; i < tokens.length; ) {
      const token = tokens[i++]
      if (token.startsLine && token.text === '#') {
        const start = i
        while (i < tokens.length && !tokens[i].startsLine) i++
        const line = new Cursor(tokens.slice(start, i), token)
        if (!this.handleConditional(line, conditionals) && isActive) this.handleDirective(line)
        isActive = conditionals.at(-1)?.isActive ?? true
      } else if (isActive) this.pending.push(token)
    }
    const open = conditionals.at(-1)
    if (open)
      throw new ShaderError('shader-syntax', open.token, `this #${open.token.text} is never closed`, 'Add #endif.')
    this.flush()
    this.includeStack.pop()
  }

  protected flush(): void {
    if (this.pending.length > 0) this.macros.expand(this.pending, this.output)
    this.pending = []
  }

  /** Handles a conditional directive. Returns false for any other directive. */
  protected handleConditional(line: Cursor, stack: Conditional[]): boolean {
    if (!/^(if|ifdef|ifndef|elif|else|endif)$/.test(line.peek().text)) return false
    const keyword = line.next()
    if (keyword.text.startsWith('if')) {
      stack.push({ token: keyword, isActive: false, isResolved: stack.at(-1)?.isActive === false, hasElse: false })
    }
    const top = stack.at(-1)
    if (!top || (top.hasElse && keyword.text !== 'endif')) {
      const reason = top ? `#${keyword.text} comes after #else` : `#${keyword.text} has no #if`
      throw new ShaderError('shader-syntax', keyword, reason, 'Check how the conditions above it pair up.')
    }
    if (keyword.text === 'endif') stack.pop()
    else {
      top.hasElse = keyword.text === 'else'
      top.isActive = !top.isResolved && (top.hasElse || this.evaluateTest(keyword.text, line))
      top.isResolved ||= top.isActive
    }
    return true
  }

  protected evaluateTest(keyword: string, line: Cursor): boolean {
    if (!keyword.endsWith('def')) return evaluateCondition(line, this.macros) !== 0
    return this.macros.has(line.expectKind('name', 'a macro name').text) === (keyword === 'ifdef')
  }

  protected handleDirective(line: Cursor): void {
    const keyword = line.next()
    const rest = line.tokens.slice(1)
    this.flush()
    switch (keyword.text) {
      case '':
      case 'warning':
        break
      case 'define':
        this.macros.define(line)
        break
      case 'undef':
        this.macros.delete(line.expectKind('name', 'a macro name').text)
        break
      case 'include':
      case 'include_with_pragmas':
        this.include(keyword, rest)
        break
      case 'line':
        this.macros.lineOffset = evaluateCondition(line, this.macros) - getLocation(keyword).line - 1
        break
      case 'pragma':
      case 'version':
      case 'extension':
        if (keyword.text === 'version') this.macros.set('__VERSION__', rest.slice(0, 1))
        if (line.is('once')) this.includedOnce.add(keyword.file.name)
        this.directives.push([keyword, ...rest])
        break
      case 'error':
        throw new ShaderError(
          'shader-syntax',
          keyword,
          `#error ${stringifyTokens(rest)}`,
          'The shader may need other `defines`.',
        )
      default: {
        const hint =
          'The directives are #define, #undef, #include, #if, #ifdef, #ifndef, #elif, #else, #endif and #pragma.'
        throw new ShaderError('shader-syntax', keyword, `unknown directive #${keyword.text}`, hint)
      }
    }
  }

  private include(keyword: Token, operand: readonly Token[]): void {
    const line = new Cursor(operand[0]?.kind === 'name' ? this.macros.expand(operand) : operand, keyword)
    const token = line.peek()
    const path = line.is('<')
      ? stringifyTokens(line.readEnclosed('<', '>'))
      : unquote(line.expectKind('string', 'a "file name"'))
    const file: SourceFile | undefined = this.findInclude?.(path, keyword.file)
    if (!file) {
      const hint = 'Save it in the directory of the shader and use loadEffect, or pass it in the `include` option.'
      throw new ShaderError('shader-include', token, `cannot find the included file "${path}"`, hint)
    }
    if (this.includedOnce.has(file.name)) return
    if (this.includeStack.length >= LIMITS.includeDepth) {
      const cycle = [...this.includeStack.slice(this.includeStack.lastIndexOf(file.name)), file.name].join(' -> ')
      const reason = this.includeStack.includes(file.name)
        ? `these includes form a cycle: ${cycle}`
        : `includes are nested more than ${LIMITS.includeDepth} deep`
      throw new ShaderError('shader-limit', token, reason, 'Guard the file with #pragma once or #ifndef.')
    }
    this.read({ file })
  }
}

/** Runs the C preprocessor over `ranges`, one after another with one table of macros. */
export function preprocess(ranges: readonly SourceRange[], options: PreprocessOptions = {}): Preprocessed {
  const last = ranges[ranges.length - 1]
  const origin = { file: last.file, offset: last.start ?? 0 }
  const preprocessor = new Preprocessor(options.include)
  for (const [name, value] of Object.entries(options.defines ?? {})) {
    if (value !== false) preprocessor.macros.set(name, tokenizeAt(value === true ? '1' : String(value), origin))
  }
  for (const range of ranges) preprocessor.read(range)
  return { tokens: preprocessor.output, origin, directives: preprocessor.directives }
}
