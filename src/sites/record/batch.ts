// A transaction or a pipeline, as one run holds it until it is judged.
import type { Hole, Place } from '../../keys/pattern.js';
import type { EvaluationContext, Frame, Native } from '../../trace/index.js';
import type { Handle } from './handle.js';
import type { KeyCandidate } from './keys.js';
import type { Reachability } from './reachability.js';
import type { Sent } from './replies.js';

/** `routed` is GLIDE's plain batch, which takes each command to its own node. */
export type BatchKind = 'transaction' | 'pipeline' | 'routed';

export interface Batch {
  readonly handle: Handle;
  kind: BatchKind;
  born: EvaluationContext;
  /** What the code holds it as. */
  value?: Native;
  /** The call that opens it, as the routine under analysis sees it. Absent for another routine's batch. */
  readonly place?: Place;
  readonly keys: KeyCandidate[];
  /** Its commands, in the order of their replies. */
  readonly sent: Sent[];
  /** The keys that were under WATCH when it ran. */
  watched?: readonly KeyCandidate[];
  /** What held where it was opened. */
  readonly given: Reachability;
  executedAt?: Place;
  /** The helpers that were running then. */
  executedIn?: readonly Frame[];
  isNested?: boolean;
  /** MULTI was sent on its own, so the client's next commands are the transaction. */
  isOnConnection?: boolean;
  hasCommands?: boolean;
  doubt?: string;
  /** A callback of unseen code that adds a key of its own each time that it is called. */
  filledIn?: Place;
  /** The unknown function that it was handed to, which callers may supply. */
  filledBy?: readonly Hole[];
}
