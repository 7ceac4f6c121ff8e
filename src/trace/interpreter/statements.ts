// Runs statements, and keeps track of the conditions under which control goes on.
import type * as Oxc from 'oxc-parser';
import { openScope } from '../heap/variables.js';
import type { Scope } from '../values/scope.js';
import { isPastCapture } from './captures.js';
import { assuredBy, callOf, makesSure } from './assertions.js';
import { declarePattern } from './bindings.js';
import { initialValue } from './declared.js';
import { evaluateTest } from './defaults.js';
import { evaluate } from './expressions.js';
import { decide, given, constraintsFor, noteDecision } from '../values/force.js';
import { runBlock, runCountingLoop, runForEach } from './loops.js';
import { runUpToFailure } from './rollbacks.js';
import { evaluateEquality } from './operator-expressions.js';
import { nameOf, placeOf, type Node } from '../../syntax/nodes.js';
import type { Tracer } from '../values/tracer.js';
import {
  constraintOn,
  ABSENT,
  choose,
  freshBoolean,
  conjunction,
  FALSE,
  item,
  TRUE,
  type Constraint,
  type Value,
} from '../values/values.js';

/**
 * How a statement ends. `next` means that control may go on; where it does so only sometimes, the
 * tracer's path has gained the constraints that say when.
 */
export type Completion = 'next' | 'return' | 'break' | 'continue' | 'throw';

export interface BranchEnd {
  readonly completion: Completion;
  readonly constraints: readonly Constraint[];
}

function runSide(tracer: Tracer, test: Value, holds: boolean, run: () => Completion): BranchEnd {
  return tracer.under(given(test, holds), () => {
    const before = tracer.context.path.length;
    return { completion: run(), constraints: tracer.context.path.slice(before) };
  });
}

function constraintsAfter(test: Value, yes: BranchEnd, no: BranchEnd): readonly Constraint[] {
  if (yes.completion === 'next' && no.completion === 'next') {
    const constraints = [...yes.constraints, ...no.constraints];
    if (constraints.length === 0) return [];
    const goesOn = choose(test, conjunction(yes.constraints), conjunction(no.constraints));
    return [{ test: goesOn, holds: true, isAssured: constraints.every(({ isAssured }) => isAssured) }];
  }
  const [survivor, ended] = yes.completion === 'next' ? [yes, no] : [no, yes];
  const taken = constraintsFor(test, survivor === yes).map((own) =>
    constraintOn(own.test, own.holds, ended.completion === 'throw'),
  );
  return [...taken, ...survivor.constraints];
}

export function goOnUnder(tracer: Tracer, constraints: readonly Constraint[]): void {
  if (constraints.length > 0)
    tracer.context = { ...tracer.context, path: [...tracer.context.path, ...constraints] };
}

/** One flow for two sides that both leave. Where they differ, it is the one after which more code runs. */
function commonEnd(yes: Completion, no: Completion): Completion {
  if (yes === no || no === 'throw') return yes;
  if (yes === 'throw') return no;
  return yes === 'continue' || no === 'continue' ? 'continue' : 'break';
}

/** Runs one or both sides of a conditional statement. Writes on each side are guarded, so nothing is merged. */
function fork(tracer: Tracer, test: Value, runYes: () => Completion, runNo: () => Completion): Completion {
  const decided = decide(tracer, test);
  if (decided !== undefined) return decided ? runYes() : runNo();
  const [yes, no] = [runSide(tracer, test, true, runYes), runSide(tracer, test, false, runNo)];
  if (yes.completion !== 'next' && no.completion !== 'next') return commonEnd(yes.completion, no.completion);
  goOnUnder(tracer, constraintsAfter(test, yes, no));
  return 'next';
}

/** Nothing that the function under analysis does after its last watched call matters, unless to a tracked value. */
function isPastLastCall({ context: { frame }, observed, hasTracked }: Tracer, statement: Node): boolean {
  const { isObserved, slice, closure } = frame;
  return (
    isObserved &&
    !hasTracked &&
    closure?.node === observed?.node &&
    statement.start > (slice?.end ?? Infinity)
  );
}

export function executeAll(tracer: Tracer, scope: Scope, statements: readonly Node[]): Completion {
  for (const statement of statements) {
    if (isPastCapture(tracer, scope, statement) || isPastLastCall(tracer, statement)) return 'continue';
    const completion = execute(tracer, scope, statement);
    if (completion !== 'next') return completion;
  }
  return 'next';
}

function executeSwitch(tracer: Tracer, outer: Scope, node: Oxc.SwitchStatement): Completion {
  const subject = evaluate(tracer, outer, node.discriminant);
  const scope = openScope(tracer, node, outer.module, outer);
  const runFrom = (index: number): Completion => {
    const { context } = tracer;
    const { breaks } = context.frame;
    const cases = index < 0 ? [] : node.cases.slice(index);
    const statements = cases.flatMap(({ consequent }) => consequent);
    const completion = executeAll(tracer, scope, statements);
    if (context.frame.breaks === breaks) return completion;
    tracer.context = context;
    return 'next';
  };
  const tryFrom = (start: number): Completion => {
    if (start >= node.cases.length) return runFrom(node.cases.findIndex(({ test }) => !test));
    let matches: Value = FALSE;
    let end = start;
    for (const { test, consequent } of node.cases.slice(start)) {
      if (test)
        matches = choose(evaluateEquality(tracer, scope, node.discriminant, subject, test), TRUE, matches);
      if (consequent.length > 0) break;
      end++;
    }
    tracer.enter();
    return tracer.leave(
      fork(
        tracer,
        matches,
        () => runFrom(end),
        () => tryFrom(end + 1),
      ),
    );
  };
  return tryFrom(0);
}

function executeTry(tracer: Tracer, scope: Scope, node: Oxc.TryStatement): Completion {
  const { block, handler, finalizer } = node;
  const start = tracer.context;
  const attempt = (): Completion => execute(tracer, scope, block);
  const recover = (clause: Oxc.CatchClause): Completion => {
    runUpToFailure(tracer, scope, node, executeAll);
    return execute(tracer, openScope(tracer, clause, scope.module, scope), clause.body);
  };
  const fail = (): Completion => (handler ? recover(handler) : 'throw');
  const completion = fork(tracer, freshBoolean('success'), attempt, fail);
  if (finalizer) tracer.at(start, () => execute(tracer, scope, finalizer));
  return completion;
}

function declareVariables(tracer: Tracer, scope: Scope, node: Oxc.VariableDeclaration): void {
  if (node.declare) return;
  for (const declarator of node.declarations) {
    const isHelper =
      !scope.parent && tracer.semantics.compilerHelper(tracer, nameOf(declarator.id) ?? '') !== undefined;
    if (!isHelper && (declarator.init || node.kind !== 'var'))
      declarePattern(tracer, scope, declarator.id, initialValue(tracer, scope, declarator));
  }
}

export function recordReturn(tracer: Tracer, scope: Scope, argument: Node | null): void {
  const value = argument ? evaluate(tracer, scope, argument) : ABSENT;
  const { returns, start } = tracer.context.frame;
  returns.push(item(value, tracer.since(start), argument ? placeOf(scope.module, argument) : undefined));
}

function executeNode(tracer: Tracer, scope: Scope, node: Node): Completion {
  const run = (child: Node | null): Completion => (child ? execute(tracer, scope, child) : 'next');
  switch (node.type) {
    case 'ExpressionStatement':
      evaluate(tracer, scope, node.expression, true);
      goOnUnder(tracer, assuredBy(tracer, scope, node));
      return 'next';
    case 'VariableDeclaration':
      declareVariables(tracer, scope, node);
      return 'next';
    case 'ReturnStatement':
      recordReturn(tracer, scope, node.argument);
      return 'return';
    case 'ThrowStatement':
      evaluate(tracer, scope, node.argument);
      return 'throw';
    case 'BreakStatement':
      tracer.context.frame.breaks++;
      return 'break';
    case 'ContinueStatement':
      return 'continue';
    case 'BlockStatement':
    case 'StaticBlock':
      return runBlock(tracer, scope, node);
    case 'IfStatement':
      return fork(
        tracer,
        noteDecision(tracer, evaluateTest(tracer, scope, node), node),
        () => run(node.consequent),
        () => run(node.alternate),
      );
    case 'SwitchStatement':
      return executeSwitch(tracer, scope, node);
    case 'TryStatement':
      return executeTry(tracer, scope, node);
    case 'ForOfStatement':
    case 'ForInStatement':
      return runForEach(tracer, scope, node);
    case 'ForStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
      return runCountingLoop(tracer, scope, node);
    case 'LabeledStatement': {
      const completion = tracer.at(tracer.context, () => run(node.body));
      return completion === 'break' ? 'next' : completion;
    }
    case 'ExportNamedDeclaration':
      return run(node.declaration);
    case 'ExportDefaultDeclaration':
      if (!node.declaration.type.endsWith('Declaration')) evaluate(tracer, scope, node.declaration);
      return 'next';
    default:
      return 'next';
  }
}

const HAS_ONLY_EFFECTS = /^(Expression|For|ForIn|ForOf|While|DoWhile)Statement$/;

export function execute(tracer: Tracer, scope: Scope, node: Node): Completion {
  const { slice, isObserved } = tracer.context.frame;
  // A call costs little to put off, and may turn out to set a module's variable.
  const isNoted = isObserved && callOf(node) !== undefined;
  if (slice && !isNoted && HAS_ONLY_EFFECTS.test(node.type) && !slice.has(node) && !makesSure(node)) {
    if (node.type === 'ExpressionStatement') goOnUnder(tracer, assuredBy(tracer, scope, node));
    return 'next';
  }
  tracer.enter();
  return tracer.leave(executeNode(tracer, scope, node));
}
