import type {
  Input,
  Lookup,
  Operator,
  Primitive,
  ProgramTexture,
  ProgramUniform,
  ScalarType,
  TextureField,
  Variable,
} from './types.ts'

/** A node's opcode and attributes. Comments list its operands. */
export type NodeKind =
  /** Selects with the same `branch` come from one join point; the scheduler may guard the operands of each side. */
  | { op: Primitive; branch?: number }
  | { op: 'constant'; value: number }
  | { op: 'input'; input: Input }
  | { op: 'textureInfo'; texture: ProgramTexture; field: TextureField }
  /** (index): the scalar at `base + index`. */
  | { op: 'uniform'; uniform: ProgramUniform; base: number }
  /** (index) */
  | { op: 'table'; values: readonly number[] }
  /** (every node of the lookup) */
  | { op: 'sample'; lookup: Lookup<Node> }
  /** (sample) */
  | { op: 'channel'; channel: number }
  /** (initial, next): a loop-carried value. */
  | { op: 'phi'; level: number }
  /** (continue condition): runs at least once. `level` is 2 for an outermost loop; `phis[0]` is its active mask. */
  | { op: 'loop'; level: number; phis: Node[] }
  /** (loop, node): the node's value in the last iteration. */
  | { op: 'result' }
  /** (mask): fails the frame if any lane is set. */
  | { op: 'check'; code: number }
  /** (mask), (previous, index) and (previous, index, value, mask): `previous` orders the accesses to `array`. */
  | { op: 'clear' | 'read' | 'write'; array: Variable }

/** Operands have smaller ids than their users, except for the `next` of a phi. Indices are within bounds. */
export type Node = NodeKind & { readonly id: number; readonly type: ScalarType; readonly args: Node[] }

export type NodeOf<Op extends Node['op']> = Node & { op: Op }

/** The methods of `Graph` that rewrite rules call. `Graph` applies the rules in turn to each node that they create. */
export interface NodeFactory {
  readonly true: Node
  readonly false: Node
  constant(type: ScalarType, number: number): Node
  op(operator: Operator, ...operands: (Node | number)[]): Node
  apply(op: Operator, type: ScalarType, args: Node[], branch?: number): Node
}
