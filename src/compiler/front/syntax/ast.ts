/** The syntax tree of both languages. Identifiers are unresolved, and array sizes are unevaluated expressions. */
import type { BlockMembership, ShaderVariable } from '../interface.ts'
import type { Token } from '../token.ts'
import type { Scalar, Type } from '../types.ts'

type Node<Kind extends string, Fields = unknown> = Readonly<{ kind: Kind; token: Token } & Fields>

export type TypeNode =
  | Node<'built-in', { type: Type }>
  /** A struct or a typedef, named by `token`. */
  | Node<'named'>
  | Node<'struct', { name: string; fields: readonly Variable[] }>
  /** If `size` is absent, it is inferred from the initializer. */
  | Node<'array', { element: TypeNode; size?: Expression }>
  /** Such as `StructuredBuffer<T>`: an error only where it is used. */
  | Node<'unsupported'>

export type UnaryOperator = '-' | '+' | '!' | '~'

/** For a name, a call, a member and a method, `token` is the name. */
export type Expression =
  | Node<'literal', { scalar: Scalar; value: number }>
  | Node<'string', { text: string }>
  | Node<'name'>
  | Node<'unary', { operator: UnaryOperator; operand: Expression }>
  | Node<'step', { operator: '+' | '-'; isPrefix: boolean; target: Expression }>
  | Node<'binary', { operator: string; left: Expression; right: Expression }>
  /** `operator` is empty for `=`, and `+` for `+=`. */
  | Node<'assign', { operator: string; target: Expression; value: Expression }>
  | Node<'conditional', { test: Expression; whenTrue: Expression; whenFalse: Expression }>
  | Node<'call', { args: readonly Expression[] }>
  | Node<'method', { object: Expression; args: readonly Expression[] }>
  | Node<'construct', { type: TypeNode; args: readonly Expression[] }>
  | Node<'cast', { type: TypeNode; operand: Expression }>
  | Node<'member', { object: Expression }>
  | Node<'index', { object: Expression; index: Expression }>
  | Node<'list', { items: readonly Expression[] }>

export type ExpressionOf<Kind extends Expression['kind']> = Extract<Expression, { kind: Kind }>

/** One entry of `layout(...)`, named by `token`. */
export interface LayoutEntry {
  readonly token: Token
  readonly value?: Expression
}

/** A qualifier as written. Only `layout` has entries. */
export interface Qualifier {
  readonly token: Token
  readonly entries: readonly LayoutEntry[]
}

/** A global, a local, a parameter, a field or an annotation, named by `token`. */
export interface Variable {
  readonly token: Token
  readonly type: TypeNode
  readonly qualifiers: ReadonlySet<string>
  /** In source order, with repetitions. */
  readonly qualifierList: readonly Qualifier[]
  readonly location?: Expression
  readonly semantic?: string
  readonly registers: readonly string[]
  readonly annotations: readonly Variable[]
  readonly initializer?: Expression
  readonly states?: readonly Token[]
  readonly block?: BlockMembership
}

/** `type` is separate from `variables` because it may define a struct. For a typedef, `variables` are the aliases. */
export type Declaration = Node<
  'declaration',
  { type: TypeNode; qualifierList: readonly Qualifier[]; variables: readonly Variable[] }
>

/** `precision highp float;`, where `token` is the precision. Only a strict dialect keeps it. */
export type DefaultPrecision = Node<'precision', { type: TypeNode }>

/** `invariant gl_Position;` or, without names, `layout(std140) uniform;`. */
export type QualifierStatement = Node<'qualifiers', { qualifierList: readonly Qualifier[]; names: readonly Token[] }>

/** A GLSL uniform block, named by `token`. `declarations` has the globals that it declares. */
export type UniformBlock = Node<
  'uniform-block',
  {
    qualifierList: readonly Qualifier[]
    fields: readonly Variable[]
    instance?: Variable
    isRowMajor: boolean
    declarations: readonly Declaration[]
  }
>

export interface SwitchCase {
  readonly token: Token
  /** Absent for `default`. */
  readonly label?: Expression
  readonly body: readonly Statement[]
}

export type Loop = Node<
  'loop',
  { setup?: Statement; test?: Expression | Declaration; step?: Expression; body: Statement; isDoWhile: boolean }
>

export type Statement =
  | Declaration
  | DefaultPrecision
  | Loop
  | Node<'block', { body: readonly Statement[] }>
  | Node<'expression', { expression: Expression }>
  | Node<'if', { test: Expression; whenTrue: Statement; whenFalse?: Statement }>
  | Node<'switch', { selector: Expression; cases: readonly SwitchCase[] }>
  | Node<'return', { value?: Expression }>
  | Node<'break' | 'continue' | 'discard'>

export type StatementOf<Kind extends Statement['kind']> = Extract<Statement, { kind: Kind }>

/** A function, named by `token`; a prototype has no body. */
export type FunctionNode = Node<
  'function',
  {
    result: TypeNode
    qualifierList: readonly Qualifier[]
    semantic?: string
    parameters: readonly Variable[]
    body?: readonly Statement[]
  }
>

export type TechniqueNode = Node<
  'technique',
  { name: string; annotations: readonly Variable[]; body: readonly Token[] }
>

export type TopLevel =
  | Declaration
  | DefaultPrecision
  | QualifierStatement
  | UniformBlock
  | FunctionNode
  | TechniqueNode
  | Node<'shader', ShaderVariable>
