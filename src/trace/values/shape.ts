// What a type annotation says, as far as the evaluator reads it.
import type * as Oxc from 'oxc-parser';
import type { Node } from '../../syntax/nodes.js';
import type { Scope } from './scope.js';
import type { Closure, Primitive, Value } from './values.js';

export interface TypeRef {
  readonly node: Node;
  readonly scope: Scope;
}

export interface MappedType {
  readonly node: Oxc.TSMappedType;
  readonly scope: Scope;
  /** The type parameters of its alias, and what they stand for. */
  readonly parameters?: readonly string[];
  readonly bindings?: ReadonlyMap<string, TypeRef>;
}

/** One member of a union. The members of an intersection are listed side by side too. */
export type Shape =
  | { readonly kind: 'primitive'; readonly name: string; readonly result?: TypeRef }
  | { readonly kind: 'literal'; readonly value: Primitive; readonly name?: string }
  | { readonly kind: 'array'; readonly element?: TypeRef }
  | {
      readonly kind: 'members';
      readonly members: readonly Node[];
      readonly scope: Scope;
      readonly name?: string;
    }
  | { readonly kind: 'class'; readonly closure: Closure }
  | { readonly kind: 'external'; readonly packageName: string; readonly name: string; readonly scope: Scope }
  /** `typeof x`, or what such a function returns. */
  | { readonly kind: 'value'; readonly value: Value }
  /** `entry` is what a map or a record holds. */
  | { readonly kind: 'opaque'; readonly entry?: TypeRef; readonly mapped?: MappedType };
