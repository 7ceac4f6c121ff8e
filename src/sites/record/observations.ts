// What one run of one routine saw. Each item says whose callers could change it.
import type { Pattern, Place } from '../../keys/pattern.js';
import type { Routine } from '../../syntax/outline.js';
import type { CallChain } from '../../trace/index.js';
import type { Command, Connection, Site } from '../model.js';

export interface Refinable {
  /** Names the same thing in every run of the routine. */
  readonly id: string;
  readonly suppliers: readonly Routine[];
}

export interface SiteObservation extends Refinable {
  readonly site: Omit<Site, 'callers'>;
  /** Routines that supply only ids. Their callers seldom change a verdict, so they are followed less far. */
  readonly idSuppliers: readonly Routine[];
  /** For a queue: routines that supply a part of its name. */
  readonly nameSuppliers?: readonly Routine[];
  /** Set when the keys are a caller's, passed on whole or behind a prefix. */
  readonly passesOn?: 'whole' | 'prefixed';
  /** The receiver may not be Redis at all: drop the site unless callers show that it is. */
  readonly isDoubtful?: boolean;
  /** It is unproved for something that the analysis could not follow, not for something that it saw. */
  readonly isGivenUp?: boolean;
  /** It may fail, and is proved only in that the tests before it cannot all hold. */
  readonly isDormant?: boolean;
  /** It is a command that may run on a cluster, and is proved in that its keys share a slot. */
  readonly isByKeys?: boolean;
}

export interface CommandObservation extends Refinable {
  readonly commands: readonly Command[];
  /** Those of `suppliers` that decide how a key begins, or its client. */
  readonly headSuppliers: readonly Routine[];
  /** Routines that supply the end of a key, which may be a name as well as an id: `lock:${name}`. */
  readonly nameSuppliers: readonly Routine[];
  /** Routines whose callers could say more about how the commands are sent. */
  readonly contextSuppliers: readonly Routine[];
  /** That of the run. */
  readonly callChain: CallChain;
}

/** Something that one file sets up and another uses. */
export interface Definition {
  readonly kind: 'script' | 'library' | 'queue prefix' | 'queue backend';
  readonly name: string;
  /** For a script: its number of keys; absent when the first argument says. */
  readonly count?: number | 'unknown';
  /** The Lua, or the prefix. */
  readonly source?: Pattern;
  readonly place: Place;
  readonly builtThrough: readonly Place[];
}

export interface DefinitionObservation extends Refinable {
  readonly definitions: readonly Definition[];
}

export interface Observations {
  readonly sites: SiteObservation[];
  readonly commands: CommandObservation[];
  readonly definitions: DefinitionObservation[];
  readonly connections: Connection[];
}
