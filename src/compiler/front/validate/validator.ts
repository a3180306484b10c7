import { throwViolation } from '../diagnostic.ts'
import { GLSL } from '../dialect.ts'
import { Context, Scope } from '../lower/context.ts'
import { lowerExpression } from '../lower/expression.ts'
import type { Operand } from '../lower/operand.ts'
import type { Expression } from '../syntax/ast.ts'
import type { Token } from '../token.ts'
import type { Type } from '../types.ts'
import { TranslationUnit } from '../unit.ts'
import type { GlslExtension } from './extensions.ts'
import type { InterfaceBlock, ShaderLimits, ValidationOptions } from './interface.ts'
import { DIALECTS, type Version } from './tokens.ts'

/** How constant an expression is. An operation is as constant as its least constant operand. */
export const Constness = {
  None: 0,
  /** It consists of constants and loop indices: the constant-index-expression of GLSL ES 1.00, Appendix A. */
  LoopIndex: 1,
  Constant: 2,
} as const

/** The static properties of an expression. */
export interface Typed {
  readonly type: Type
  readonly constness: number
  readonly isWritable?: boolean
  /** The variable that the expression is a part of. */
  readonly variable?: VariableSymbol
  /** It has members or elements but no value: a block instance, or an array without a size. */
  readonly isAccessOnly?: boolean
  /** The least constness of the subscripts that lead from `variable` to it. Absent without subscripts. */
  readonly indexConstness?: number
}

export interface VariableSymbol {
  readonly kind: 'variable'
  readonly token: Token
  readonly name: string
  type: Type
  /** The effective qualifiers, as in `InterfaceVariable`. */
  readonly qualifiers: Set<string>
  readonly location?: number
  constness: number
  isWritable: boolean
  isStaticallyUsed: boolean
  /** The block that it is a member or the instance of. */
  readonly block?: { isStaticallyUsed: boolean; readonly instanceName?: string }
  /** For an array that is sized by its constant indices, such as `gl_ClipDistance`: the length that they need. */
  implicitLength?: number
}

export interface Overload {
  readonly token: Token
  readonly result: Type
  readonly parameters: readonly VariableSymbol[]
  /** The first call of each function that it calls. */
  readonly callees: Map<Overload, Token>
  isDefined: boolean
  hasPrototype: boolean
}

export type NameSymbol =
  | VariableSymbol
  | { readonly kind: 'struct'; readonly type: Type }
  | { readonly kind: 'function'; readonly overloads: Map<string, Overload> }
  | { readonly kind: 'block' }

/** Its `variables` are only the constants, which is all that lowering needs to evaluate a constant expression. */
export class SymbolScope extends Scope {
  declare readonly parent: SymbolScope | undefined
  readonly symbols = new Map<string, NameSymbol>()
  /** The default precisions, by `float`, `int` or the name of a sampler type. */
  readonly precisions = new Map<string, string>()
}

/** The state of one validation. */
export class Validator {
  readonly version: Version
  readonly isVertex: boolean
  readonly isWebgl2: boolean
  readonly limits: ShaderLimits
  /** The values of the expressions that have been evaluated, and of every constant `length()`. */
  readonly constants = new Map<Expression, Operand>()
  /** Evaluates constant expressions in the current scope. */
  readonly evaluator: Context
  readonly builtInScope = new SymbolScope()
  readonly globalScope = new SymbolScope(this.builtInScope)
  readonly overloads: Overload[] = []
  readonly uniformBlocks: InterfaceBlock[] = []
  /** Calls, types and statements all contain expressions. Recursing through this field avoids an import cycle. */
  readonly checkObject: (node: Expression) => Typed
  scope = this.globalScope
  currentFunction: Overload | undefined
  hasReturn = false
  private readonly enabledExtensions: ReadonlySet<string>
  private readonly typeIds = new Map<Type, number>()

  constructor(
    { stage, webglVersion, limits }: ValidationOptions,
    version: Version,
    enabledExtensions: ReadonlySet<string>,
    checkExpression: (validator: Validator, node: Expression) => Typed,
  ) {
    this.version = version
    this.isVertex = stage === 'vertex'
    this.isWebgl2 = webglVersion === 2
    this.limits = limits
    this.enabledExtensions = enabledExtensions
    const unit = Object.assign(new TranslationUnit([], GLSL), {
      lowerExpression: (context: Context, node: Expression) =>
        this.constants.get(node) ?? lowerExpression(context, node),
    })
    this.evaluator = new Context(unit)
    this.evaluator.scope = this.scope
    this.checkObject = (node) => this.evaluator.withNesting(node.token, () => checkExpression(this, node))
  }

  /** Checks an expression whose value is used. `checkObject` also accepts what can only be subscripted or selected from. */
  checkExpression(node: Expression): Typed {
    const typed = this.checkObject(node)
    return typed.isAccessOnly ? throwViolation(node.token, 'a block or an array without a size has no value') : typed
  }

  isEnabled(extension: GlslExtension): boolean {
    return this.enabledExtensions.has(extension)
  }

  /** Returns the quoted name of `type`, for an error message. */
  formatType(type: Type): string {
    return this.evaluator.formatType(type)
  }

  /** Returns a key that is equal for equal lists of types. */
  getTypesKey(items: readonly { readonly type: Type }[]): string {
    const getKey = (type: Type): string => {
      if (type.kind === 'array') return `${getKey(type.element)}[${type.length}]`
      if (!this.typeIds.has(type)) this.typeIds.set(type, this.typeIds.size)
      return `${this.typeIds.get(type)}`
    }
    return items.map(({ type }) => getKey(type)).join()
  }

  findSymbol(name: string): NameSymbol | undefined {
    for (let scope: SymbolScope | undefined = this.scope; scope; scope = scope.parent) {
      const symbol = scope.symbols.get(name)
      if (symbol) return symbol
    }
    return undefined
  }

  findPrecision(typeName: string): string | undefined {
    let scope: SymbolScope | undefined = this.scope
    while (scope && !scope.precisions.has(typeName)) scope = scope.parent
    return scope?.precisions.get(typeName)
  }

  /** Checks that a shader may declare the name `token`. */
  checkIdentifier(token: Token): void {
    if (DIALECTS[this.version].keywords.has(token.text)) throwViolation(token, 'a keyword cannot be an identifier')
    if (/^(gl_|_?webgl_)/.test(token.text)) throwViolation(token, 'the prefix of this identifier is reserved')
    // The latest WebGL specification allows these, but Chromium and the reserved-word rule of GLSL ES 1.00 do not.
    if (token.text.includes('__')) throwViolation(token, 'an identifier with two consecutive underscores is reserved')
  }

  declareSymbol(token: Token, symbol: NameSymbol): void {
    this.checkIdentifier(token)
    if (this.scope.symbols.has(token.text)) throwViolation(token, 'redefinition')
    this.scope.symbols.set(token.text, symbol)
  }

  withScope(check: () => void): void {
    const outer = this.scope
    this.evaluator.scope = this.scope = new SymbolScope(outer)
    check()
    this.evaluator.scope = this.scope = outer
  }

  /** Evaluates `node`, which has been checked and found constant. */
  evaluate(node: Expression): Operand {
    const value = this.evaluator.lowerValue(node)
    this.constants.set(node, value)
    return value
  }
}

/** Creates the symbol of a variable. Its effective `qualifiers` decide whether it is writable. */
export function createVariable(token: Token, type: Type, qualifiers: Set<string>): VariableSymbol {
  const isWritable = !qualifiers.has('const') && !qualifiers.has('uniform') && !qualifiers.has('in')
  const name = token.text
  return {
    kind: 'variable',
    token,
    name,
    type,
    qualifiers,
    constness: Constness.None,
    isWritable,
    isStaticallyUsed: false,
  }
}
