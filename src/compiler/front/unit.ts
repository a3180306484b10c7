import { ShaderError, throwTypeError } from './diagnostic.ts'
import { type Dialect, GLSL, HLSL } from './dialect.ts'
import type { Constant, DialectName, Global, Preprocessed, ShaderVariable, Technique } from './interface.ts'
import { evaluateInteger } from './lower/constants.ts'
import { Context, type DeclaredGlobal, Scope, type UnitDeclarations } from './lower/context.ts'
import { declareTypes, lowerInitializer, resolveType } from './lower/declarations.ts'
import { lowerExpression } from './lower/expression.ts'
import { requireConstant } from './lower/operand.ts'
import { SideEffectAnalysis } from './lower/side-effects.ts'
import type { Declaration, Expression, FunctionNode, TopLevel, Variable } from './syntax/ast.ts'
import { parseExpression } from './syntax/parse-expression.ts'
import { parseFile } from './syntax/parse-file.ts'
import { Parser } from './syntax/parser.ts'
import type { Position, Token } from './token.ts'
import { countComponents, isResource, type Type } from './types.ts'

/** A parsed file, with its types and globals resolved. Function bodies are type-checked when they are lowered. */
export class TranslationUnit implements UnitDeclarations {
  readonly globals: Global[] = []
  readonly techniques: Technique[] = []
  readonly shaderVariables: ShaderVariable[] = []
  readonly dialect: Dialect
  /** The structs and typedefs at file scope. */
  readonly scope = new Scope()
  readonly declared = new Map<string, DeclaredGlobal>()
  readonly functions = new Map<string, FunctionNode[]>()
  /** The errors of types and globals that need an unsupported feature, which are thrown on first use. */
  readonly deferredErrors = new Map<string, ShaderError>()
  readonly sideEffects = new SideEffectAnalysis(this.functions)
  /** Calls, types and statements all contain expressions. Recursing through this field avoids an import cycle. */
  readonly lowerExpression = lowerExpression

  constructor(items: readonly TopLevel[], dialect: Dialect) {
    this.dialect = dialect
    for (const item of items) {
      if (item.kind !== 'function') continue
      if (!this.functions.get(item.token.text)?.push(item)) this.functions.set(item.token.text, [item])
    }
    const context = new Context(this)
    for (const item of items) {
      if (item.kind === 'declaration') this.addDeclaration(context, item)
      else if (item.kind === 'uniform-block') for (const part of item.declarations) this.addDeclaration(context, part)
      else if (item.kind === 'shader') this.shaderVariables.push(item)
      else if (item.kind === 'technique') {
        const { token: keyword, name, body } = item
        this.techniques.push({ keyword, name, body, annotations: evaluateAnnotations(context, item.annotations) })
      }
    }
  }

  hasFunction(name: string): boolean {
    return this.functions.has(name)
  }

  /** Parses `tokens`, a range of this file, as an expression. */
  parseTokens(tokens: readonly Token[], position: Position): Expression {
    const parser = new Parser(tokens, position, this.dialect, new Set(this.scope.types.keys()))
    const parseTokens = parseExpression(parser)
    return parser.isAtEnd ? parseTokens : parser.throwUnexpected('the end of the expression')
  }

  private addDeclaration(context: Context, declaration: Declaration): void {
    try {
      for (const node of declareTypes(context, declaration)) this.declareGlobal(context, node)
    } catch (error) {
      if (!(error instanceof ShaderError) || error.code !== 'shader-unsupported') throw error
      for (const { token } of declaration.variables) this.deferredErrors.set(token.text, error)
      if (declaration.type.kind === 'struct') this.deferredErrors.set(declaration.type.name, error)
    }
  }

  private declareGlobal(context: Context, node: Variable): void {
    const { token, qualifiers, semantic, registers, states, block } = node
    const storage = this.getStorageClass(qualifiers)
    const isSized = node.type.kind !== 'array' || node.type.size !== undefined
    const type = isSized || !node.initializer ? resolveType(context, node.type) : lowerInitializer(context, node).type
    if (type.kind === 'void')
      throwTypeError(token, `'${token.text}' cannot be void`, 'Declare it with a non-void type.')
    context.chargeBudget(countComponents(type), token)
    const previous = this.declared.get(token.text)?.global
    if (previous && this.dialect === GLSL)
      throwTypeError(token, `'${token.text}' is already declared`, 'Remove or rename one of them.')
    // An effect's declaration overrides a declaration of the same name in a built-in library.
    if (previous) this.globals.splice(this.globals.indexOf(previous), 1)
    const initializer = storage === 'uniform' && containsNumbers(type) ? node.initializer : undefined
    const global: Global = {
      ...{ name: token.text, position: token, type, storage, qualifiers, semantic, registers, states, block },
      location: node.location && evaluateInteger(context, node.location, 'a location'),
      annotations: evaluateAnnotations(context, node.annotations),
      initial:
        initializer && requireConstant(lowerInitializer(context, node), initializer.token, 'an initial value').values,
    }
    this.declared.set(global.name, { global, node })
    if (type.kind !== 'string') this.globals.push(global)
  }

  private getStorageClass(qualifiers: ReadonlySet<string>): Global['storage'] {
    if (this.dialect === HLSL) return qualifiers.has('static') ? 'private' : 'uniform'
    return (['uniform', 'in', 'out'] as const).find((word) => qualifiers.has(word)) ?? 'private'
  }
}

function containsNumbers(type: Type): boolean {
  return type.kind === 'array' ? containsNumbers(type.element) : !isResource(type) && countComponents(type) > 0
}

/** Annotations are metadata for editors, so those with type errors are ignored. */
function evaluateAnnotations(context: Context, annotations: readonly Variable[]): Map<string, Constant> {
  const values = new Map<string, Constant>()
  for (const node of annotations) {
    try {
      const { initializer, token } = node
      if (!initializer) continue
      const value = initializer.kind === 'string' ? context.lowerValue(initializer) : lowerInitializer(context, node)
      values.set(token.text, requireConstant(value, token, 'an annotation'))
    } catch (error) {
      if (!(error instanceof ShaderError) || error.code !== 'shader-type') throw error
    }
  }
  return values
}

/** Parses preprocessed source, and resolves what is declared at file scope. */
export function parse({ tokens, origin }: Preprocessed, dialectName: DialectName): TranslationUnit {
  const dialect = dialectName === 'hlsl' ? HLSL : GLSL
  return new TranslationUnit(parseFile(new Parser(tokens, origin, dialect)), dialect)
}

/** Evaluates a constant expression, such as a pass state. A uniform evaluates to its initial value. */
export function evaluateConstant(unit: TranslationUnit, expression: readonly Token[], position: Position): Constant {
  return requireConstant(
    new Context(unit).lowerValue(unit.parseTokens(expression, position)),
    expression[0],
    'this value',
  )
}
