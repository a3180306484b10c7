import type { Cursor } from '../cursor.ts'
import { getLocation, throwViolation } from '../diagnostic.ts'
import { GLSL } from '../dialect.ts'
import { stringifyTokens } from '../lexer.ts'
import { parseExpression, parseInteger } from '../syntax/parse-expression.ts'
import { Parser } from '../syntax/parser.ts'
import type { Position, SourceRange, Token } from '../token.ts'
import { evaluateNode, replaceDefined } from './condition.ts'
import { type Macro, tokenizeAt, VARIADIC_PARAMETER } from './macros.ts'
import { type Conditional, Preprocessor } from './preprocess.ts'

const CONDITION_TOKEN = /^([a-z_]\w*|(0[0-7]*|[1-9]\d*|0x[\da-f]+)u?|[-+*/%&|^<>!~()]|[<>=!]=|<<|>>|&&|\|\|)$/i
const BEHAVIORS = ['require', 'enable', 'warn', 'disable']

function expectEnd(line: Cursor): void {
  if (!line.isAtEnd) line.throwUnexpected('the end of the directive')
}

const stringifyMacro = ({ parameters, body }: Macro) => JSON.stringify([parameters, stringifyTokens(body)])

/** The preprocessor of GLSL ES, with WebGL's rules. The caller reads the operands of `#version`. */
export class StrictPreprocessor extends Preprocessor {
  /** The subset of `extensions` that is enabled. A directive applies to the whole shader. */
  readonly enabledExtensions = new Set<string>()
  /** The position of `#pragma STDGL invariant(all)`. */
  invariantPragma: Token | undefined
  readonly version: 100 | 300
  private readonly extensions: readonly string[]
  private readonly predefinedNames = new Set(['__LINE__', '__FILE__'])
  /** The effect of each `#line`, in source order. */
  private readonly lineDirectives = [{ physicalLine: 0, lineOffset: 0, fileNumber: 0 }]

  /** The only valid position of the keyword of `#version`. */
  private secondToken: Token | undefined

  /** `extensions` are the supported ones, such as `GL_EXT_frag_depth`. */
  constructor(version: 100 | 300, extensions: readonly string[], origin: Position) {
    super()
    this.version = version
    this.extensions = extensions
    const one = tokenizeAt('1', origin)
    for (const name of ['GL_ES', 'GL_FRAGMENT_PRECISION_HIGH', '__VERSION__', ...extensions]) {
      this.macros.set(name, name === '__VERSION__' ? tokenizeAt(`${version}`, origin) : one)
      this.predefinedNames.add(name)
    }
  }

  override read(range: SourceRange, tokens: readonly Token[]): void {
    this.secondToken = tokens[1]
    super.read(range, tokens)
  }

  /** Applies `#line` to the physical `line`. */
  mapLine(line: number): { line: number; fileNumber: number } {
    const directive = this.lineDirectives.findLast(({ physicalLine }) => physicalLine < line) ?? this.lineDirectives[0]
    return { line: line + directive.lineOffset, fileNumber: directive.fileNumber }
  }

  protected override handleConditional(line: Cursor, stack: Conditional[]): boolean {
    const isInSkippedBlock = stack.at(-2)?.isActive === false
    const hasNoOperands = line.is('endif') || (line.is('else') && !isInSkippedBlock)
    const isConditional = super.handleConditional(line, stack)
    if (hasNoOperands) expectEnd(line)
    return isConditional
  }

  protected override evaluateTest(keyword: string, line: Cursor): boolean {
    if (!keyword.endsWith('def')) return this.evaluateOperands(line, 1)[0] !== 0
    const isActive = super.evaluateTest(keyword, line)
    expectEnd(line)
    return isActive
  }

  protected override handleDirective(line: Cursor): void {
    const keyword = line.peek()
    if (keyword.text === 'error') super.handleDirective(line)
    line.next()
    this.flush()
    if (keyword.text === 'define') this.defineMacro(line)
    else if (keyword.text === 'undef') this.undefineMacro(line)
    else if (keyword.text === 'line') this.setLine(line)
    else if (keyword.text === 'extension') this.setExtensionBehavior(line)
    else if (keyword.text === 'pragma') this.applyPragma(line)
    else if (keyword.text === 'version') {
      if (keyword !== this.secondToken) throwViolation(keyword, 'the directive must precede everything else')
    } else if (keyword.text !== '') throwViolation(keyword, 'invalid directive name')
  }

  /** Evaluates from 1 to `maxCount` expressions, which are all the rest of `line`. */
  private evaluateOperands(line: Cursor, maxCount: number): number[] {
    const origin = line.peek()
    const parser = new Parser(this.macros.expand(replaceDefined(line, this.macros)), origin, GLSL)
    for (const token of parser.tokens) {
      if (token.text === 'defined') throwViolation(token, 'a macro cannot generate this operator')
      const isOverflow = token.kind === 'number' && parseInteger(token.text.replace(/u$/i, '')) > 0xffffffff
      if (isOverflow || !CONDITION_TOKEN.test(token.text)) throwViolation(token, 'invalid in a preprocessor expression')
    }
    const values: number[] = []
    do values.push(evaluateNode(parseExpression(parser), true))
    while (values.length < maxCount && !parser.isAtEnd)
    expectEnd(parser)
    return values
  }

  private defineMacro(line: Cursor): void {
    const name = line.peek()
    if (this.predefinedNames.has(name.text) || name.text.startsWith('GL_') || name.text === 'defined')
      throwViolation(name, 'the macro name is reserved')
    const previous = this.macros.get(name.text)
    this.macros.define(line)
    const macro = this.macros.get(name.text) as Macro
    const { parameters = [] } = macro
    if (new Set(parameters).size < parameters.length || parameters.includes(VARIADIC_PARAMETER))
      throwViolation(name, 'the macro has a duplicate or reserved parameter name')
    if (previous && stringifyMacro(previous) !== stringifyMacro(macro))
      throwViolation(name, 'the macro already has a different definition')
  }

  private undefineMacro(line: Cursor): void {
    const name = line.expectKind('name', 'a macro name')
    if (this.predefinedNames.has(name.text)) throwViolation(name, 'a predefined macro cannot be undefined')
    expectEnd(line)
    this.macros.delete(name.text)
  }

  private setLine(line: Cursor): void {
    const { macros } = this
    const physicalLine = getLocation(line.tokens[line.tokens.length - 1]).line
    const [nextLine, fileNumber = macros.fileNumber] = this.evaluateOperands(line, 2)
    macros.lineOffset = nextLine - physicalLine - 1
    macros.fileNumber = fileNumber
    this.lineDirectives.push({ physicalLine, lineOffset: macros.lineOffset, fileNumber })
  }

  private setExtensionBehavior(line: Cursor): void {
    const name = line.expectKind('name', 'an extension name')
    line.expect(':')
    const behavior = line.next()
    expectEnd(line)
    const isAll = name.text === 'all'
    const isDisable = behavior.text === 'disable'
    if (!BEHAVIORS.includes(behavior.text, isAll ? 2 : 0))
      throwViolation(behavior, `invalid behavior for '${name.text}'`)
    if (this.output.length > 0 && (this.version === 300 || isDisable))
      throwViolation(name, 'the #extension directive must precede all code')
    if (behavior.text === 'require' && !this.extensions.includes(name.text))
      throwViolation(name, 'the extension is not supported')
    for (const extension of this.extensions) {
      if (isAll || extension === name.text) this.enabledExtensions[isDisable ? 'delete' : 'add'](extension)
    }
  }

  /** A pragma of an unknown name or form is ignored. */
  private applyPragma(line: Cursor): void {
    const operands = line.tokens.slice(line.index)
    const text = operands.map((token) => token.text).join(' ')
    if (text === 'STDGL invariant ( all )') this.invariantPragma = operands[1]
    if (/^(optimize|debug)( \( (?!on |off )[A-Za-z_]\w* \))?$/.test(text))
      throwViolation(operands[0], "the value of the pragma must be 'on' or 'off'")
  }
}
